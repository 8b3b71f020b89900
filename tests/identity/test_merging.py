import random

import networkx
import pytest

from kg.facts.coreference import connected
from kg.identity.clusters import Clusters, Constraints
from tests.making import column, problem_kinds, rows


def man(name="王大吉", style="字[吉人|pers.ind =s]", link="", age=""):
    return f"[{name}|pers.ind #s {link}]　{style}。{age}任[華源銀行|org #o][協理|comp.func >o]。"


def groups(graph, kind):
    """Which documents each entity is in."""
    sql = f"SELECT string_agg(DISTINCT document[2:], '' ORDER BY document[2:]) FROM records WHERE kind = '{kind}' GROUP BY entity_id"
    return sorted(column(graph, sql))


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ([man(style=""), man(style="")], ["1", "2"]),
        ([man(), man()], ["12"]),
        ([man(), man(style="號[吉人|pers.ind]")], ["12"]),
        ([man("黃啟明"), man("黄启明")], ["12"]),
        ([man("於大吉"), man("于大吉")], ["1", "2"]),
        ([man(), man(style="字[利人|pers.ind =s]")], ["1", "2"]),
        ([man(link="@Q1"), man("王吉人", "", "@Q1")], ["12"]),
        ([man(link="@7"), man("T. C. Wang", "", "@7")], ["12"]),
        ([man(style="", link="@NIL"), man(style="", link="@NIL")], ["1", "2"]),
        ([man(link="@Q1"), man(link="@Q2"), man()], ["1", "2", "3"]),
        ([man(link="@Q1 @7"), man(link="@Q2 @7")], ["1", "2"]),
        ([man(age="[1880年|time.abs]生。"), man(age="[1885年|time.abs]生。")], ["12"]),
        ([man(age="[1880年|time.abs]生。"), man(age="[1886年|time.abs]生。")], ["1", "2"]),
        ([man(age="年三十歲。"), man(age="年六十歲。")], ["1", "2"]),
    ],
)
def test_persons(graph_of, entries, expected):
    assert groups(graph_of(*entries, date="1931"), "person") == expected


@pytest.mark.parametrize(
    ("kind", "entries", "expected"),
    [
        ("organization", ["[上海靑年會|org]", "[上海青年会|org]"], ["12"]),
        ("organization", ["[財政部|org]", "[財政部|org]", "[偽財政部|org]"], ["12", "3"]),
        ("organization", ["[財政廳|org]", "[財政廳|org]"], ["1", "2"]),
        ("organization", ["[浙江|loc][財政廳|org]", "[浙江財政廳|org]", "[福建|loc][財政廳|org]"], ["12", "3"]),
        ("organization", ["[上海分行|org]", "[上海分行|org]"], ["1", "2"]),
        ("organization", ["[上海某洋行|org]", "[上海某洋行|org]"], ["1", "2"]),
        ("organization", ["[北京大學|org @Q1]", "[北大|org @Q1]", "[北大|org]"], ["123"]),
        ("organization", ["[北京大學|org @Q1]", "[北京大學法學院|org @Q1]"], ["1", "2"]),
        ("organization", ["[北京大學|org]", "[北大|org]"], ["1", "2"]),
        ("organization", ["[華源銀行|org @NIL]", "[華源銀行|org @NIL]", "[明遠書院|org @NIL]"], ["12", "3"]),
        ("organization", ["[華源銀行|org @NIL]", "[華源銀行|org @Q1]"], ["1", "2"]),
        ("place", ["[漢口|loc @Q1]", "[武昌|loc @Q1]", "[漢陽|loc @Q1]"], ["1", "2", "3"]),
        ("place", ["[漢口|loc @Q1]", "[漢陽|loc @Q1]", "[漢|loc @Q1]", "[Wuhan|loc @Q1]"], ["1", "2", "3", "4"]),
        ("place", ["[上海|loc @Q1]", "[滬|loc @Q1]", "[Schanghai|loc @Q1]", "[上海市|loc @Q1]"], ["1234"]),
        ("place", ["[新安|loc @Q1]", "[新安|loc @Q2]", "[新安|loc]", "[新安|loc @Q1]"], ["14", "2", "3"]),
    ],
)
def test_bodies_and_places(graph_of, kind, entries, expected):
    assert groups(graph_of(*entries), kind) == expected


def test_office_words_can_be_extended(graph_of):
    assert groups(graph_of("[蠶桑局|org]", "[蠶桑局|org]", settings='office_words = ["蠶桑"]'), "organization") == [
        "1",
        "2",
    ]


def test_a_unit_is_keyed_on_its_parent(graph_of):
    graph = graph_of("[華源銀行[上海分行|comp.lev]|org]", "[恆豐銀行[上海分行|comp.lev]|org]", "[華源銀行上海分行|org]")
    assert groups(graph, "organization") == ["1", "13", "2", "2"]


def test_within_a_document_full_names_merge_and_surnames_do_not(graph_of):
    graph = graph_of("[王大吉|pers.ind]、[王大吉|pers.ind]、[王|pers.ind]、[王君|pers.ind]、[王君|pers.ind]")
    assert column(graph, "SELECT count(*) FROM entities") == [4]


def test_two_ids_in_one_chain_are_a_conflict(graph_of):
    graph = graph_of("[王大吉|pers.ind #a @Q1]卽[王吉人|pers.ind =a @Q2]")
    assert set(rows(graph, "SELECT label, wikidata FROM entities")) == {("王大吉", "Q1"), ("王吉人", "Q2")}
    assert problem_kinds(graph) == ["chain with two ids"]


def test_merges_and_conflicts_say_why(graph_of):
    graph = graph_of(man(link="@Q1"), man(), man("李甲", link="@Q2"), man("李甲", link="@Q3"))
    assert set(column(graph, "SELECT reason FROM merges")) == {
        "the same name and the same 字 or 號",
        "the same name, in 4 documents",
    }
    assert "the ids Q2 and Q3" in column(graph, "SELECT message FROM problems")[0]


@pytest.mark.parametrize("seed", range(10))
def test_groups_are_connected_components(seed):
    chance = random.Random(seed)
    blocks = [[f"r{n}" for n in chance.sample(range(60), chance.randint(1, 3))] for _ in range(30)]
    oracle, clusters = networkx.Graph(), Clusters()
    for block in blocks:
        networkx.add_path(oracle, block)
        for record in block:
            clusters.add(record, Constraints(None, None, False, None, None))
        clusters.merge(block, "")
    right = {frozenset(component) for component in networkx.connected_components(oracle)}
    assert {frozenset(one for one in oracle if clusters.root(one) == clusters.root(some)) for some in oracle} == right
    assert sorted(map(sorted, connected(blocks))) == sorted(map(sorted, right))
