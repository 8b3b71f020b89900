import json

import duckdb
import pytest

import kg
from kg import settings
from tests.making import column, xmi

SHEN = "[[沈鶴汀|comp.name]|pers.ind #s @Q1]　"
NAME = ["Q1", "Azh", '"沈鶴汀"']
TITLED = ["沈協理", "沈君", "沈先生", "沈鶴汀君", "協理沈鶴汀", "沈老闆", "沈管棧", "Mr. Shen", "General Shen"]
PARTS = ["沈", "沈某", "老沈", "鶴汀", "雲皋", "Shen"]


def commands(graph, **options):
    text = graph.export(graph.path.with_name("out.qs"), **options).read_text("utf-8")
    return [line.split("\t") for line in text.splitlines()]


def table(folder, *lines, name="posts.csv"):
    (folder / name).write_text("\n".join(lines), encoding="utf-8")


def changed(graph, sql, *values):
    with duckdb.connect(graph.path) as connection:
        connection.execute(sql, values)
    return graph


def with_bank_linked(built):
    built().path.with_suffix(".decisions.csv").write_text("decision,name,set_wikidata\n,華源銀行,Q2\n", "utf-8")
    return built()


@pytest.mark.parametrize("written", [*TITLED, *PARTS, "該氏", "渠", "P17"])
def test_what_is_no_full_name_is_no_alias(graph_of, written):
    graph = graph_of(SHEN + "任[華源銀行|org.busi #o][管棧|comp.func >o]。", f"昨[{written}|pers.ind @Q1]到滬。")
    assert len(column(graph, "SELECT entity_id FROM entities WHERE kind = 'person'")) == 1
    assert commands(graph) == [NAME]


@pytest.mark.parametrize("written", ["沈協理", "沈君", "雲皋", "歐陽"])
def test_nor_is_it_when_there_is_no_better_name(graph_of, written):
    assert commands(graph_of(f"昨[{written}|pers.ind @Q1]到滬。")) == []


def test_full_names_are_aliases_but_a_courtesy_name_or_an_id_is_not(folder, built):
    table(folder, "NameID,Name,Name_en,Zi,Alias,Wikidata", "1,沈鶴汀,Ho-ting Shen,沈之,沈鴻,Q1", "張甲乙,,,,,Q3")
    assert commands(built()) == [["Q1", "Aen", '"Ho-ting Shen"'], ["Q1", "Azh", '"沈鴻"'], NAME]


@pytest.mark.parametrize(
    "wordings, value",
    [
        (["1882年3月5日"], "+1882-03-05T00:00:00Z/11"),
        (["1882年3月"], "+1882-03-00T00:00:00Z/10"),
        (["1882年", "1882年3月5日"], "+1882-03-05T00:00:00Z/11"),
        (["光緒二十四年八月初六日"], "+1898-09-21T00:00:00Z/11"),
        (["光緒二十四年八月"], "+1898-00-00T00:00:00Z/9"),
        (["光緒二十四年"], "+1898-00-00T00:00:00Z/9 P1319 +1898-01-22T00:00:00Z/11 P1326 +1899-02-09T00:00:00Z/11"),
        (["光緒二十四年十一月"], None),
        (["1882年", "1883年"], None),
        (["1882年3月5日", "1882年3月6日"], None),
        (["c. 1882"], None),
        (["1882-1884"], None),
    ],
)
def test_a_birth_date_is_as_exact_as_its_sources(graph_of, wordings, value):
    graph = graph_of(*(f"{SHEN}生於[{wording}|time]。" for wording in wordings), genre="biography")
    assert len(column(graph, "SELECT first_day FROM facts WHERE first_day NOTNULL")) == len(wordings)
    assert commands(graph)[1:] == ([["Q1", "P569", *value.split()]] if value else [])


@pytest.mark.parametrize(
    "spells, dates",
    [
        (["1920-03-05,1925-06"], "P580 +1920-03-05T00:00:00Z/11 P582 +1925-06-00T00:00:00Z/10"),
        (["1920-03,", "1920,1925"], "P580 +1920-00-00T00:00:00Z/9"),
        (["1912,1914", "1920,1925"], ""),
        (["c. 1920,"], ""),
    ],
)
def test_a_post_has_the_dates_that_fit_all_its_claims(folder, built, spells, dates):
    table(folder, "Name,Wikidata,Position,Institution,Start,End", *(f"沈鶴汀,Q1,協理,華源銀行,{one}" for one in spells))
    assert commands(with_bank_linked(built)) == [NAME, ["Q1", "P108", "Q2", *dates.split()]]


@pytest.mark.parametrize(
    "machine_made, left",
    [("false", ["Azh", "P569", "P108"]), ("true", []), ("tag = 'time'", ["Azh"]), ("tag LIKE 'org%'", ["Azh", "P569"])],
)
def test_nothing_rests_on_a_machine_made_span(folder, built, machine_made, left):
    entry = SHEN + "生於[1882年|time]。[1916年|time #d]任[華源銀行|org.busi #o][協理|comp.func >o >d]。"
    (folder / "d1.xmi").write_bytes(xmi(entry))
    table(folder, "DocId,Genre", "d1,biography", name="documents.csv")
    graph = changed(with_bank_linked(built), f"UPDATE mentions SET machine = ({machine_made})")
    assert [command[1] for command in commands(graph)] == left


def test_a_draft_gives_nothing_even_of_a_person_whom_a_decision_links(tmp_path, built):
    (tmp_path / "a.txt").write_text("沈鶴汀　字雲皋。生於1882年3月5日。民國五年任華源銀行協理。", encoding="utf-8")
    kg.tag(tmp_path / "a.txt", tmp_path / "in")
    decisions = "decision,name,set_wikidata\n,沈鶴汀,Q1\n,華源銀行,Q2\n"
    built().path.with_suffix(".decisions.csv").write_text(decisions, "utf-8")
    graph = built()
    assert column(graph, "SELECT wikidata FROM entities WHERE kind = 'person'") == ["Q1"]
    assert commands(graph) == []


def test_each_source_with_an_item_is_a_reference_for_what_it_says(folder, graph_of):
    table(folder, "DocId,Source,Genre", *(f"d{n},{s}錄,biography" for n, s in enumerate("甲乙丙丁", 1)), name="d.csv")
    born = SHEN + "生於[1882年3月5日|time]。"
    graph = graph_of(born + "見[乙錄|prod.media @Q20]。", born, born, SHEN + "生於[1882年|time]。")
    date = ["Q1", "P569", "+1882-03-05T00:00:00Z/11"]
    assert commands(graph) == [NAME, [*date, "S248", "Q20"]]
    changed(graph, "INSERT INTO graph_info VALUES ('sources', ?)", json.dumps({"甲录": "Q10", "丁錄": "Q40"}))
    assert commands(graph) == commands(graph, text=False) == [NAME, [*date, "S248", "Q10"], [*date, "S248", "Q20"]]


def test_a_source_takes_only_a_wikidata_id(tmp_path):
    (path := tmp_path / "kg.toml").write_text('[sources]\n"甲錄" = "12"', encoding="utf-8")
    with pytest.raises(kg.KgError, match="甲錄: “12” is not"):
        settings.load(path)
