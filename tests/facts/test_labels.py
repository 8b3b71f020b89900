"""Labelled links, and the schools and relatives that a biography's wording gives."""

import re

import pytest

from kg.problems import KgError
from kg.settings import load
from tests.making import DATA, SUBJECT, column, needs_data, problem_kinds, rows, tenures

RELATIONS = "SELECT subject, relation, object, kinship FROM relations ORDER BY ALL"
KIN = "SELECT subject, relation, wording, object FROM relations ORDER BY start_char, object"
STUDIES = "SELECT organization, degree, field, first_year, last_year FROM studies ORDER BY start_char, organization"


@pytest.fixture
def linked(folder, built):
    """Spans are `[text|TAG]`, numbered from 1, and each link is "LABEL source target"."""

    def build(markup, *links, settings=""):
        text, lines = "", []
        for plain, name, tag in re.findall(r"([^[]*)(?:\[(.+?)\|(.+?)\])?", markup):
            text += plain + name
            if name:
                lines.append(f"T{len(lines) + 1}\t{tag} {len(text) - len(name)} {len(text)}\t{name}")
        lines += ["R{}\t{} Arg1:T{} Arg2:T{}".format(n, *link.split()) for n, link in enumerate(links, 1)]
        for name, content in {"d.txt": text, "d.ann": "\n".join(lines)}.items():
            (folder / name).write_text(content, encoding="utf-8")
        return built(settings=settings)

    return build


def facts(graph):
    return rows(graph, "SELECT property, value FROM facts WHERE document NOTNULL ORDER BY ALL")


def test_an_unrelated_label_gives_a_title_nothing(linked):
    graph = linked(
        "The wife of the [envoy|TITLE], [Ida Brandt|PER], wrote. The [pilot|TITLE] [Tom Reed|PER] died in the [Great Gale|EVENT].",
        *("SPOUSE 1 2", "WORKS_AS 4 3", "VICTIM_OF 3 5"),
    )
    assert tenures(graph) == [("Tom Reed", "pilot", None, None, None, None)]
    assert rows(graph, RELATIONS) == [("Tom Reed", "VICTIM_OF", "Great Gale", False)]
    assert rows(graph, "SELECT label, role FROM links") == [
        ("SPOUSE", "unused"),
        ("WORKS_AS", "tenure"),
        ("VICTIM_OF", "relation"),
    ]
    assert "“SPOUSE”" in column(graph, "SELECT message FROM problems WHERE kind = 'link not used'")[0]


def test_links_need_no_title(linked):
    graph = linked(
        "[Ida Brandt|PER] ([Otto Brandt|PER]; [Lund|LOC], [1881|DATE]): [Elm College|ORG], [Lund Bank|ORG], [Tory Club|ORG].",
        *("parent_of 2 1", "P19 1 3", "per:date_of_birth 1 4", "educatedAt 1 5", "employs 6 1", "has_member 7 1"),
    )
    assert tenures(graph, "title, organization") == [(None, "Lund Bank"), (None, "Tory Club")]
    assert rows(graph, STUDIES) == [("Elm College", None, None, None, None)]
    assert rows(graph, RELATIONS) == [("Otto Brandt", "child", "Ida Brandt", True)]
    assert (facts(graph), problem_kinds(graph)) == ([("birth_date", "1881"), ("birth_place", "Lund")], [])


@pytest.mark.parametrize(
    ("label", "relation"),
    [("father", "father"), ("son_of", "parent"), ("per:children", "child"), ("父母", "child"), ("P26", "spouse")],
)
def test_kinship_keeps_the_arrow(linked, label, relation):
    graph = linked("[Tom Reed|PER] met [Sam Hill|PER].", f"{label} 1 2")
    assert rows(graph, RELATIONS) == [("Tom Reed", relation, "Sam Hill", True)]


@pytest.mark.parametrize("links", [["WORKPLACE 2 3"], ["WORKPLACE 1 3"], ["WORKPLACE 2 3", "WORKPLACE 1 3"]])
def test_one_post_however_its_body_is_linked(linked, links):
    graph = linked(
        "[Tom Reed|PERSON] was [manager|PROFESSION] of the [Lund Bank|ORGANIZATION]; he left in [1912|DATE], having come in [1905|DATE].",
        *("WORKS_AS 1 2", "END_TIME 2 4", "START_TIME 2 5", *links),
    )
    assert tenures(graph) == [("Tom Reed", "manager", "Lund Bank", None, 1905, 1912)]


@pytest.mark.parametrize(("place", "holder"), [("WORKPLACE", "WORKS_AS"), ("Link", "Link")])
def test_news_that_opens_with_a_name_is_no_biography(linked, place, holder):
    graph = linked(
        "[Sam Hill|PER] opened the pier. The [mayor|TITLE] of [Lund|CITY] spoke. [Tom Reed|PER] is the [pilot|TITLE].",
        *(f"{place} 2 3", f"{holder} 4 5"),
    )
    assert (tenures(graph, "person, title"), column(graph, "SELECT genre FROM documents")) == (
        [("Tom Reed", "pilot")],
        [None],
    )


def test_other_names_merge_and_unknown_labels_never_do(linked):
    graph = linked("[Tom Reed|PER], or [Old Salt|PER], met [Reed|PER].", "ALTERNATIVE_NAME 1 2", "KNOWS 1 3")
    assert column(graph, "SELECT label FROM entities ORDER BY 1") == ["Reed", "Tom Reed"]
    assert rows(graph, RELATIONS) == [("Tom Reed", "KNOWS", "Reed", False)]


def test_settings_give_labels_a_meaning(linked, folder):
    graph = linked("[Tom Reed|PER], [Elm College|ORG].", "pupil 1 2", settings='[links]\npupil = "study"')
    assert rows(graph, STUDIES) == [("Elm College", None, None, None, None)]
    (folder / "kg.toml").write_text('[links]\npupil = "studdy"')
    with pytest.raises(KgError, match="use study"):
        load(folder / "kg.toml")


def test_links_give_field_funding_and_journeys(linked):
    graph = linked(
        "[Tom Reed|PER]: [1901|DATE], [a bursary|FUNDING], [Elm College|ORG], [1902|DATE], [botany|FIELD], [1906|DATE].",
        *("went_abroad 1 2", "funding 1 3", "studied_at 1 4", "start_time 4 5", "field 4 6", "returned 1 7"),
    )
    assert rows(graph, STUDIES) == [("Elm College", None, "botany", 1902, 1902)]
    assert facts(graph) == [("funding", "a bursary"), ("returned", "1906"), ("went_abroad", "1901")]


A, B = "[明遠書院|org.edu #a]", "[澄江大學|org.edu #b]"


@pytest.mark.parametrize(
    ("wording", "studies"),
    [
        (f"初學於{A}。及{B}。", [("明遠書院", None, None, None, None), ("澄江大學", None, None, None, None)]),
        (f"{A}及{B}畢業。", [("明遠書院", None, None, None, None), ("澄江大學", None, None, None, None)]),
        (f"[1905年|time.abs]入{B}。習農學。[1909年|time.abs]畢業。", [("澄江大學", None, "農學", 1905, 1909)]),
        (f"留學[日本|loc.adm.nat]{B}，專攻[法律|comp.field]。", [("澄江大學", None, "法律", None, None)]),
        (f"入{B}。習農學。得[學士|comp.degree >b]。", [("澄江大學", "學士", "農學", None, None)]),
        (f"畢業於{B}，留校任[助教|comp.func >b]。", [("澄江大學", None, None, None, None)]),
        (f"入{B}任教。入{A}任[教員|comp.func >a]。", []),
        (f"畢業於{A}，{B}[教授|comp.func >b]。", [("明遠書院", None, None, None, None)]),
        ("入[華源銀行|org.busi]。", []),
        (f"其子畢業於{B}。", []),
        (f"弟[鶴年|pers.ind]。畢業於{B}。", []),
    ],
)
def test_schools_from_wording(graph_of, wording, studies):
    assert rows(graph_of(SUBJECT + wording, genre="biography"), STUDIES) == studies


def test_journeys_funding_and_service_from_wording(graph_of):
    graph = graph_of(
        f"{SUBJECT}字[松崖|pers.ind]。[1905年|time.abs]。以[官費|comp.funding]遊[美|loc.adm.nat]。[1909年|time.abs]回國。"
        "供職[交通部|org.adm]。[1912年|time.abs]赴[上海|loc.adm.town]。"
    )
    assert facts(graph) == [("funding", "官費"), ("returned", "1909年"), ("went_abroad", "1905年")]
    assert tenures(graph) == [("沈鶴汀", None, "交通部", None, 1909, 1909)]


@pytest.mark.parametrize(
    ("wording", "ties"),
    [
        (
            "父[守拙|pers.ind]，母[林淑|pers.ind]。",
            [("沈鶴汀", "mother", "母", "林淑"), ("沈鶴汀", "father", "父", "沈守拙")],
        ),
        ("子[文|pers.ind]、[武|pers.ind]。", [("沈鶴汀", "son", "子", "沈文"), ("沈鶴汀", "son", "子", "沈武")]),
        ("舅[子安|pers.ind]。", [("沈鶴汀", "uncle", "舅", "子安")]),
        ("為[守拙|pers.ind]之子。", [("沈守拙", "son", "子", "沈鶴汀")]),
        ("娶[林伯安|pers.ind]之女。", []),
        ("師事[林伯安|pers.ind]之弟[仲安|pers.ind]。", [("林伯安", "brother", "弟", "林仲安")]),
        (
            "夫[林伯安|pers.ind]。子[文|pers.ind]。",
            [("沈鶴汀", "spouse", "夫", "林伯安"), ("沈鶴汀", "son", "子", "文")],
        ),
        ("有弟子[林伯安|pers.ind]。", []),
    ],
)
def test_relatives_from_wording(graph_of, wording, ties):
    assert sorted(rows(graph_of(SUBJECT + wording, genre="biography"), KIN)) == sorted(ties)


def test_an_inferred_surname_is_marked(graph_of):
    graph = graph_of(f"{SUBJECT}父[守拙|pers.ind]。", genre="biography")
    assert rows(graph, "SELECT property, value, basis FROM facts") == [("surname", "沈", "inferred")]
    assert "沈守拙" in column(graph, "SELECT label FROM entities")


def test_relatives_in_english(graph_of):
    graph = graph_of(
        "[Ida Brandt|pers.ind], the daughter of [Otto Brandt|pers.ind], met [Tom Reed|pers.ind]'s son [Sam|pers.ind]."
    )
    assert sorted(rows(graph, KIN)) == [
        ("Otto Brandt", "daughter", "daughter", "Ida Brandt"),
        ("Tom Reed", "son", "son", "Sam"),
    ]


def test_a_wife_is_not_her_husband(graph_of):
    graph = graph_of("[沈鶴汀|pers.ind]偕[[沈鶴汀|comp.name][夫人|comp.title]|pers.ind]到滬。")
    assert column(graph, "SELECT label FROM entities ORDER BY 1") == ["沈鶴汀", "沈鶴汀夫人"]


@needs_data
def test_every_relation_of_nerel_is_accounted_for(built):
    corpus = DATA / "brat/nerel"
    graph = built(corpus)
    written = [line for file in corpus.glob("*.ann") for line in file.read_text("utf-8").split("\n") if line[:1] == "R"]
    roles = column(graph, "SELECT role FROM links WHERE label NOTNULL")
    assert len(roles) == len(written)
    assert roles.count("unused") == problem_kinds(graph).count("link not used")
