import pytest
import rdflib

import kg
from kg.sparql import library, triple_store
from tests.making import SUBJECT
from tests.questions.test_relations import ON_RELATIONS


@pytest.mark.parametrize("name", ["陸芷馨", "陆芷馨", "蘭畹"])
def test_a_career_by_any_name(example, name):
    career = example.query("career", person=name)
    assert sorted(career.title[:2]) + list(career.title[2:]) == ["看護敎習", "醫師", "醫師", "教授", "院長", "書記"]
    assert all(title in passage for title, passage in zip(career.title, career.passage, strict=True))
    assert career.person_id.nunique() == 1


def test_staff_are_graded(graph_of):
    def entry(name, when):
        return f"{SUBJECT.replace('沈鶴汀', name)}{when}任[華源銀行[總務處|comp.lev]|org #o][科員|comp.func >o{' >d' * ('#d' in when)}]。"

    graph = graph_of(
        entry("王甲", "[民國十年至十五年|time #d]"),
        entry("王乙", "[民國五年|time #d]"),
        entry("王丙", "[民國三年|time #d]"),
        entry("王丁", ""),
        entry("王戊", "[民國五年|time #d]") + "卒於[民國九年|time]。",
        entry("王己", "[民國十五年|time #d]"),
    )
    staff = graph.query("staff", organization="華源銀行", year=1925)
    assert list(zip(staff.grade, staff.person, strict=True)) == [
        ("certain", "王甲"),
        ("possible", "王乙"),
        ("undated", "王丁"),
    ]


@pytest.fixture(scope="module")
def with_ties(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ties")
    (folder / "ties.csv").write_text("ego,relative,relation\n沈鶴汀,祝頌堯,cousin\n", encoding="utf-8")
    (folder / "posts.csv").write_text(
        "Name,Position,Institution\n沈鶴汀,經理,華源銀行\n祝頌堯,協理,華源銀行\n", encoding="utf-8"
    )
    return kg.build(folder, tmp_path_factory.mktemp("graph") / "graph.duckdb")


@pytest.mark.parametrize("name", library.ready_made())
def test_each_runs_unchanged_on_rdflib(example, with_ties, tmp_path, name):
    query, example = library.find(name), with_ties if name in ON_RELATIONS else example
    ours = list(triple_store.TripleStore(example.path).ask(name, query.text)[1])
    theirs = rdflib.Graph().parse(example.export(tmp_path / "graph.nt")).query(query.text)
    assert ours and query.question
    assert [[None if value is None else str(value) for value in row] for row in ours] == [
        [None if value is None else str(value) for value in row] for row in theirs
    ]


@pytest.mark.parametrize("value", ['" } ?s ?p ?o { "', "\\", "\\u0022 } #", "a\nb", "{0}"])
def test_a_value_is_never_syntax(example, value):
    with pytest.raises(kg.KgError, match="No person is called"):
        example.query("career", person=value)
    assert list(example.query("SELECT ?x WHERE { }", x=value).x) == [value]


def test_own_queries_take_parameters_and_the_usual_prefixes(example, tmp_path):
    (path := tmp_path / "own.rq").write_text(
        "# WHERE {\nSELECT ?title WHERE { ?t kg:firstYear ?year ; kg:title ?title }"
    )
    assert sorted(example.query(path, year="1919").title) == ["襄理", "記者"]
    assert list(example.query("ASK { ?t a kg:Tenure }").answer) == [True]


@pytest.mark.parametrize(
    ("query", "values", "message"),
    [
        ("carer", {}, "Try career"),
        ("career", {}, "needs person"),
        ("career", {"who": "x"}, "no parameter “who”"),
        ("staff", {"organization": "x", "year": "soon"}, "whole number"),
        ("SELECT { ", {}, "not a valid SPARQL query"),
        ("DELETE WHERE { ?s ?p ?o }", {}, "not a valid SPARQL query"),
    ],
)
def test_mistakes_are_explained(example, query, values, message):
    with pytest.raises(kg.KgError, match=message):
        example.query(query, values)
