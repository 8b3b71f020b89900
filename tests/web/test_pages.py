import csv
import html
import io
import random
import re
from xml.etree import ElementTree

import pytest
import rdflib

from kg.export.property_graph import define_views
from kg.questions.disputes import compare
from kg.store import database
from kg.web.pages.documents import marked_up
from tests.making import BIOGRAPHY, SUBJECT, column
from tests.web.serving import send, serving


def table(address, name, **fields):
    return list(csv.DictReader(io.StringIO(send(address, csv=name, **fields)[1].removeprefix("\ufeff"))))


@pytest.mark.parametrize(
    "text",
    [
        "黎秉樞",
        "黎秉枢",
        "拱辰",
        "秉樞",
        "Li Bingshu",
        "libingshu",
        "Bingshu Li",
        "Lí Bǐngshū",
        "Li Ping-shu",
        "gongchen",
    ],
)
def test_search_finds_every_form_of_a_name(example, text):
    assert example.search(text).label[0] == "黎秉樞"


@pytest.mark.parametrize(
    ("text", "label", "is_looked_up"),
    [
        ("顏駿卿", "顏文清", True),
        ("W. W. Yen", "顏文清", True),
        ("Dr. W.W. Yen", "顏文清", True),
        ("Wellesley Koo", "顧少衡", True),
        ("S. H. Wellesley Koo", "顧少衡", True),
        ("W. Y. Lu", "陸文淵", True),
        ("Thomas W Y Lu", "陸文淵", False),
        ("Thomas Lu", "陸文淵", False),
    ],
)
def test_search_finds_names_as_people_know_them(mixed, text, label, is_looked_up):
    found = mixed.search(text)
    assert set(found.label) == {label}
    assert (found.matched[0] == "the surname only") == (text == "Thomas Lu")
    if is_looked_up:
        assert mixed.person(text).label == label


@pytest.mark.parametrize(("place", "label"), [("湖州", "顧少衡"), ("Huzhou", "顧少衡"), ("Shanghai", "顏文清")])
def test_search_filters_by_any_name_of_a_place(mixed, place, label):
    assert list(mixed.search(kind="person", place=place).label) == [label]


def test_a_succession_has_the_years_of_the_fuller_source(site, linked):
    [bank] = column(linked, "SELECT entity_id FROM entities WHERE label = '華源銀行'")
    rows = table(f"{site}/entity/{bank}", "successions")
    held = {(row["holder"], row["years"]) for row in rows} | {
        (row["next known holder"], row["their years"]) for row in rows
    }
    assert ("沈鶴汀", "1930–1934") in held and ("沈鶴汀", "1931") not in held


def test_search_filters(example):
    def found(text="", **filters):
        return set(example.search(text, **filters).label)

    assert found("銀行", kind="organization", place="上海") == {"上海裕通儲蓄銀行"}
    assert found(kind="person", place="浙江") == {"沈鶴汀", "葉景棠", "祝頌堯"}
    assert found(kind="person", period="-1909", organization_type="asso") == {
        "沈鶴汀",
        "顧韞山",
        "程硯農",
        "黎秉樞",
        "龔紹庭",
    }
    assert found("Q8686") == {"上海"} and found("%_(") == set()


def test_every_link_and_download_on_a_walk_through_the_site_answers(site, linked):
    ids = column(linked, "SELECT min(entity_id) FROM entities GROUP BY kind, concept")
    starts = [
        "/",
        "/search",
        "/documents",
        "/map",
        "/network",
        "/queries",
        "/document/alumni-01",
        *(f"/entity/{id_}" for id_ in ids),
    ]
    links = set()
    for path in starts:
        status, text, _ = send(site + path)
        assert status == 200
        found = map(html.unescape, re.findall(r'(?:href|src)="([/?][^"#]*)', text))
        links |= {path + link if link[0] == "?" else link for link in found}
    sorts = {re.sub(r"[0-9a-f]{16}[\d-]*|ids=.*|\d+", "", link): link for link in sorted(links)}
    assert len(sorts) > 70
    assert [link for link in sorts.values() if send(f"{site}{link}{'&_=' if '?' in link else ''}")[0] != 200] == []


def test_colleagues_and_staff_are_those_of_the_ready_made_queries(site, linked):
    [person], [bank] = (
        column(linked, f"SELECT entity_id FROM entities WHERE label = '{name}'") for name in ("祝頌堯", "華源銀行")
    )
    asked = linked.query("colleagues", person="祝頌堯")
    assert {(row["colleague"], row["organisation"]) for row in table(f"{site}/entity/{person}", "colleagues")} == set(
        zip(asked.colleague, asked.organization, strict=True)
    )
    asked = linked.query("staff", organization="華源銀行", year=1925)
    shown = table(f"{site}/entity/{bank}", "staff", year=1925)
    assert {(row["in that year"], row["person"], row["title"]) for row in shown} == set(
        zip(asked.grade, asked.person, asked.title, strict=True)
    )
    # The oldest book leaves his time as 協理 open, but two later ones end it in 1922.
    assert "協理" not in {row["title"] for row in shown}


def test_sources_that_disagree_are_marked(example):
    with database.opened(example.path) as connection:
        define_views(connection)
        topics = {
            name: {one.name: one.disputed for one in compare(connection, example.person(name).id)}
            for name in ("祝頌堯", "陸芷馨")
        }
    assert topics["祝頌堯"] == {"birth date": True, "native place": False}
    assert topics["陸芷馨"]["age"] is False


def test_an_address_gives_rdf_and_follows_a_merge(graph_of, folder, built):
    markups = [BIOGRAPHY, SUBJECT + "任[某銀行|org.busi #o][經理|comp.func >o]。"]
    graph = graph_of(*markups, genre="biography")
    before = column(graph, "SELECT entity_id FROM entities WHERE kind = 'person'")
    with serving(graph) as endpoint:
        address = endpoint.replace("sparql", "entity/")
        assert len(before) == 2 and "某銀行" not in send(address + graph.sql("FROM tenures").person_id[0])[1]
        graph.path.with_suffix(".decisions.csv").write_text(
            "decision,name,document,other_name,other_document\nsame,沈鶴汀,d1,沈鶴汀,d2\n", encoding="utf-8"
        )
        [kept] = column(built(), "SELECT entity_id FROM entities WHERE kind = 'person'")
        for id_ in before:
            assert "某銀行" in send(address + id_, headers={"Accept": "text/html,*/*;q=0.8"})[1]
            for media_type, syntax in (("text/turtle", "turtle"), ("application/rdf+xml", "xml")):
                triples = rdflib.Graph().parse(
                    data=send(address + id_, headers={"Accept": media_type})[1], format=syntax
                )
                assert len(list(triples.subjects(rdflib.ORG.member, rdflib.URIRef(f"urn:histkg:id:{kept}")))) == 2


@pytest.mark.parametrize(
    ("path", "fields", "status", "message"),
    [
        ("/entity/nobody", {}, 404, "Nothing in this graph"),
        ("/a/b/<c>", {}, 404, "no such page"),
        ("/static/missing.js", {}, 404, "Not Found"),
        ("/search", {"from": "soon"}, 400, "whole number"),
        ("/search", {"kind": "<b>"}, 400, "&lt;b&gt;"),
        ("/search", {"q": "[(*" + "an " * 500, "found_page": 999999999}, 200, "Nothing has such a name"),
        ("/network", {"ego": "nobody"}, 200, "No entity is called"),
        ("/queries/staff", {"organization": "x", "year": "soon"}, 400, "whole number"),
        ("/queries/career", {"person": "沈鶴丁"}, 400, ">沈鶴汀</a>"),
        ("/queries/career", {"person": "程硯農"}, 400, "names 2 entities"),
        ("/queries/career", {"person": "Shen Heting"}, 200, "who has a biography"),
        ("/document/alumni-01", {"at": "9000-1", "start": 99999}, 200, "alumni-01"),
    ],
)
def test_wrong_requests_are_explained(site, path, fields, status, message):
    answer = send(site + path.replace("<", "%3C").replace(">", "%3E"), **fields)
    assert answer[0] == status and message in answer[1]


def test_a_download_cannot_run_in_a_spreadsheet(hostile_site, hostile):
    [person, _] = column(hostile, "SELECT person_id FROM tenures")
    assert table(f"{hostile_site}/entity/{person}", "career")[0]["post or degree"].startswith("'=<script>")


@pytest.mark.parametrize("seed", range(30))
def test_spans_that_nest_or_cross_leave_the_text_whole(seed):
    chance = random.Random(seed)
    text = "".join(chance.choices("王𠀀<&ب a\n", k=40))
    extents = sorted((sorted(chance.sample(range(41), 2)) for _ in range(8)), key=lambda pair: (pair[0], -pair[1]))
    plain = dict.fromkeys(("tag", "concept", "entity_id", "label", "date", "machine", "cited", "is_id"))
    spans = [
        plain | {"mention_id": f"m{n}", "start_char": a, "end_char": b}
        for n, (a, b) in enumerate(extents)
        if a < 35 and b > 5
    ]
    tree = ElementTree.fromstring(f"<p>{marked_up(text, spans, 5, 35, (10, 20))}</p>")
    assert "".join(tree.itertext()) == text[5:35]
    assert "".join(mark.text for mark in tree.iter("mark")) == text[10:20]
    assert len(tree.findall(".//*[@class='tag']")) == len(tree.findall(".//span[@id]")) == len(spans)
