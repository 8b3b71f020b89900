"""Cases that random sources seldom have."""

import duckdb

from kg.questions.disputes import compare
from kg.store import database
from tests.making import BIOGRAPHY, SUBJECT


def test_those_who_share_one_day_are_colleagues(folder, built):
    lines = ["person,organization,title,start,end", "Ada Voss,Acme Bank,Clerk,1920-05-02,1922"]
    lines += ["Emil Wren,Acme Bank,Clerk,1918,1920-05-02", "Karl Holt,Acme Bank,Clerk,1918,1920-05-01"]
    (folder / "posts.csv").write_text("\n".join(lines))
    graph = built()
    assert list(graph.query("colleagues", person="Ada Voss").colleague) == ["Emil Wren"]
    assert sorted(graph.query("colleagues", person="Emil Wren").colleague) == ["Ada Voss", "Karl Holt"]
    assert list(graph.query("colleagues", person="Karl Holt").colleague) == ["Emil Wren"]
    network = graph.network("colleagues")
    assert [network.label(one) for one in network[network.node("Ada Voss")]] == ["Emil Wren"]


def test_each_state_of_a_link_is_counted(graph_of):
    marks = {"王克明": "@NIL", "陸文淵": "@NIL", "程子和": "@323", "方靜之": ""}
    graph = graph_of(*(f"[[{name}|comp.name]|pers.ind {mark}]" for name, mark in marks.items()))
    assert list(graph.query_rows("link-coverage").rows) == [("person", 4, 0, 1, 2, 1)]


def test_sources_agree_if_any_of_their_spells_do(graph_of):
    def book(*years):
        post = "[{0}年|time.abs #d{0}]任[明遠書院|org.edu #o{0}][教員|comp.func >o{0} >d{0}]。"
        return f"{SUBJECT}字[雲皋|pers.ind =s]。{''.join(map(post.format, years))}"

    graph = graph_of(book(1916, 1925), book(1925, 1930))
    assert graph.query("disputed-dates", person="雲皋").empty
    with database.opened(graph.path) as connection:
        assert compare(connection, graph.person("雲皋").id) == []


def test_a_unit_with_two_parents_does_not_roll_up(graph_of):
    graph = graph_of(BIOGRAPHY.replace("華源銀行", "華源銀行[總務處|comp.lev]") + "[同益紗廠|org.busi]。")
    with duckdb.connect(graph.path) as connection:
        connection.execute(
            "INSERT INTO facts SELECT facts.* REPLACE (entity_id AS object_id) FROM facts, entities"
            " WHERE property = 'part_of' AND label = '同益紗廠'"
        )
    network = graph.network("affiliation", roll_up=True)
    assert [network.label(body)[-3:] for body, side in network.nodes(data="bipartite") if side] == ["總務處"]
