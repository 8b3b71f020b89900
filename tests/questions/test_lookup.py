"""One rule for names, whether a graph file, an endpoint, a network or a form is asked."""

import pytest

import kg
from kg.sparql import remote
from tests.making import BIOGRAPHY, SUBJECT, column, rows, write_corpus


def entry(name, more="", marks=""):
    return BIOGRAPHY.replace("沈鶴汀", name).replace("#s]　", f"#s {marks}]　{more}")


def treasurer(name, province):
    return (
        f"{SUBJECT.replace('沈鶴汀', name)}在[{province}|loc.adm.reg #p]任[財政廳|org.adm #o][科長|comp.func >o >p]。"
    )


ENTRIES = [
    entry("沈鶴汀", "字[雲皋|pers.ind =s]。", "@Q42"),
    entry("沈鶴汀", "", "@Q42").replace("協理", "襄理"),
    "昨日[[同益紗廠|org.busi][董事|comp.func][沈鶴汀|comp.name]|pers.ind]抵[上海|loc.adm.town @Q8686]。",
    entry("於右任").replace("協理", "書記"),
    entry("于右任").replace("協理", "院長"),
    entry("歐陽守拙", "字[退庵|pers.ind =s]。"),
    entry("王克明", "字[子亮|pers.ind =s]。[1870年|time.abs]生。"),
    entry("王克明", "字[伯昭|pers.ind =s]。[1901年|time.abs]生。"),
    treasurer("陸文淵", "浙江"),
    treasurer("程子和", "江蘇"),
]
pytestmark = pytest.mark.filterwarnings("ignore:.*who has a biography")


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    write_corpus(folder := tmp_path_factory.mktemp("in"), ENTRIES)
    return kg.build(folder, tmp_path_factory.mktemp("graph") / "graph.duckdb")


@pytest.fixture(params=["file", "endpoint"])
def asked(request, graph, monkeypatch):
    """The endpoint is the graph's own triples, which are asked in SPARQL alone."""
    monkeypatch.setattr(remote, "ask", lambda url, text, **_: graph.query_rows(text.replace("# parameter", "#")))
    return graph if request.param == "file" else kg.Endpoint("http://127.0.0.1/sparql")


def titles(asked, name):
    return sorted(asked.query("career", person=name).title)


@pytest.mark.parametrize(
    "name", ["沈鶴汀", " 沈鹤汀 ", "雲皋", "沈雲皋", "沈云皋", "Shen Heting", "Ho-t'ing Shen", "Q42", "q42 "]
)
def test_any_name_finds_the_person(asked, graph, name):
    assert titles(asked, name) == ["協理", "襄理"] == sorted(graph.person(name).career.title)


def test_an_id_chooses_among_namesakes(asked, graph):
    [reported] = column(graph, "SELECT person_id FROM tenures WHERE title = '董事'")
    assert titles(asked, reported) == ["董事"]
    with pytest.warns(UserWarning, match=f"(?s)who has a biography.*{reported}"):
        titles(asked, "沈鶴汀")


def test_surnames(asked):
    assert (titles(asked, "於右任"), titles(asked, "于右任")) == (["書記"], ["院長"])
    assert list(asked.query("career", person="歐陽退庵").name) == ["歐陽守拙"]


@pytest.mark.parametrize(
    ("query", "values", "message"),
    [
        ("career", {"person": "沈鶴丁"}, "No person is called “沈鶴丁”. The nearest names are: 沈鶴汀"),
        ("career", {"person": "華源銀行"}, "No person"),
        ("career", {"person": "Q8686"}, "No person"),
        ("career", {"person": " "}, "No person"),
        ("career", {"person": "王克明"}, "also 子亮; biography d7; born 1870"),
        ("staff", {"organization": "財政廳", "year": 1925}, "(?s)names 2 entities.*posts at 浙江"),
        ("successors", {"organization": "財政廳", "title": "科長"}, "(?s)names 2 entities.*posts at 江蘇"),
        ("holders", {"title": "協里", "year": 1925}, "No title is called “協里”.*協理"),
        ("linked-to", {"item": "上海"}, "must be a Wikidata id"),
        *(("staff", {"organization": "華源銀行", "year": year}, "is not a year") for year in (14, 192, 19250)),
        ("staff-in-period", {"organization": "華源銀行", "from": 1928, "until": 1924}, "ends before it starts"),
    ],
)
def test_what_cannot_be_answered_is_refused(asked, query, values, message):
    with pytest.raises(kg.KgError, match=message):
        asked.query(query, values)


def test_an_item_is_tidied(asked):
    assert list(asked.query("linked-to", item="Q8686 ").label) == ["上海"]


def test_networks_go_by_the_same_rule(graph):
    network = graph.network("affiliation", ego="沈雲皋")
    assert sorted(map(network.label, network)) == ["沈鶴汀", "華源銀行"]
    assert sorted(network.evidence("雲皋", "华源银行").title) == ["協理", "襄理"]
    assert "華源銀行" not in dict(graph.network("affiliation", without="Huayuan Yinhang").nodes(data="label")).values()
    with pytest.raises(kg.KgError, match="names 2 entities"):
        graph.network("affiliation", without="財政廳")
    with pytest.raises(kg.KgError, match="is not a year"):
        graph.network("affiliation", period="14-20")


def test_own_queries(graph):
    by_name = '# parameter: who (name)\nSELECT ?one { VALUES ?who { "x" } ?one rdfs:label|skos:hiddenLabel ?who }'
    assert graph.query(by_name, who="沈鹤汀").one.nunique() == 2
    by_entity = "# parameter: who (person)\nSELECT ?title { ?post org:member ?who ; kg:title ?title }"
    assert sorted(graph.query(by_entity, who="雲皋").title) == ["協理", "襄理"]


def test_a_retired_id_still_finds_its_person(graph_of):
    before = column(graph_of(entry("沈鶴汀"), entry("沈雲皋").replace("協理", "襄理")), "SELECT person_id FROM tenures")
    graph = graph_of(entry("沈鶴汀", marks="@Q42"), entry("沈雲皋", marks="@Q42").replace("協理", "襄理"))
    assert [titles(graph, id_) for id_ in set(before)] == [["協理", "襄理"]] * 2


def test_books_that_agree_have_no_dispute_and_one_career(graph_of):
    spells = "".join(
        f"[{year}年|time.abs #d{year}]任[明遠書院|org.edu #o{year}][教員|comp.func >o{year} >d{year}]。"
        for year in (1916, 1925)
    )
    text = f"{SUBJECT}字[雲皋|pers.ind =s]。{spells}"
    graph = graph_of(text, text.replace("教", "敎"))
    assert graph.query("disputed-dates", person="沈鶴汀").empty
    right = [(1916, ["d1", "d2"]), (1925, ["d1", "d2"])]
    assert rows(graph, "SELECT first_year, documents FROM careers") == right
    assert [(post.first_year, post.documents) for post in graph.person("沈鶴汀").posts] == right


def test_the_press_is_searched_for_all_who_bear_a_name(graph_of):
    graph = graph_of(ENTRIES[2], ENTRIES[2].replace("同益紗廠", "華源銀行"), date=1924, genre="newspaper")
    assert list(graph.query_rows("press-mentions", {"name": "沈鶴汀"}).rows) == [(1924, 2)]


def test_a_byname_goes_only_with_its_own_surname(asked):
    with pytest.raises(kg.KgError, match="No person"):
        titles(asked, "王雲皋")


def test_a_usual_reading_comes_before_a_rare_one(graph_of):
    # 沈 is also read chen.
    graph = graph_of(entry("沈鶴汀"), entry("陳鶴汀"))
    assert graph.person("Chen Heting").label == "陳鶴汀"
