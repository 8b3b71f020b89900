"""The same meaning in other words or other characters gives the same rows."""

import pytest

import kg
from tests.making import SUBJECT, rows, tenures

BANK = "[華源銀行|org.busi #o]"
BOUNDS = "start_earliest::TEXT, start_latest::TEXT, end_earliest::TEXT, end_latest::TEXT"
IN_1925, UNKNOWN = ("1925-01-01", "1925-12-31"), (None, None)
TAKING = [
    "任",
    "升",
    "陞",
    "調",
    "调",
    "擢",
    "補",
    "被選",
    "被选为",
    "當選",
    "就任",
    "出任",
    "升任",
    "接任",
    "榮任",
    "充任",
    "補授",
    "歷任",
    "曆任",
    "历任",
]
LEAVING = ["辭", "辞", "辭任", "辞任", "離任", "离任", "卸任", "解任", "免去", "辭去"]


def sorted_tenures(graph, columns):
    return sorted(tenures(graph, columns), key=str)


def dated(verb):
    return f"{SUBJECT}[1925年|time.abs #d]{verb}{BANK}[經理|comp.func >o >d]。"


def test_verbs_of_taking_start_a_post_and_verbs_of_leaving_end_it(graph_of):
    graph = graph_of(*map(dated, TAKING + LEAVING))
    right = [(verb, *IN_1925, *UNKNOWN, 1925, 1935) for verb in TAKING]
    right += [(verb, *UNKNOWN, *IN_1925, 1915, 1925) for verb in LEAVING]
    assert sorted_tenures(graph, f"verb, {BOUNDS}, possible_from, possible_until") == sorted(right, key=str)


def test_the_tagger_knows_the_same_verbs_and_the_users_own(tmp_path):
    verbs = ["升", "調", "擢", "補", "被選", "辭任", "離任", "掛冠"]
    (tmp_path / "raw").mkdir()
    for number, verb in enumerate(verbs):
        (tmp_path / f"raw/{number}.txt").write_text(f"沈鶴汀　一九二五年{verb}華源銀行經理。", encoding="utf-8")
    (config := tmp_path / "kg.toml").write_text('[words]\nleaving = ["挂冠"]', encoding="utf-8")
    kg.tag(tmp_path / "raw", tmp_path / "drafts", config=config)
    graph = kg.build(tmp_path / "drafts", tmp_path / "graph.duckdb", config=config)
    right = [(verb, "華源銀行", "經理", number < 5) for number, verb in enumerate(verbs)]
    assert sorted_tenures(graph, "verb, organization, title, end_latest IS NULL") == sorted(right, key=str)


def test_words_that_only_look_like_verbs_are_none(graph_of):
    graph = graph_of(*map(dated, ["調查", "補助", "因為", "任期", "代理人", "辭職後"]))
    assert tenures(graph, f"verb, {BOUNDS}") == [(None, *IN_1925, *UNKNOWN)] * 6


@pytest.mark.parametrize("verb", ["歷任", "曆任", "历任", "歴任"])
def test_of_successive_posts_only_the_last_is_still_held(graph_of, verb):
    graph = graph_of(f"{SUBJECT}{verb}{BANK}[襄理|comp.func >o]、[經理|comp.func >o]。今仍續任。", date="1936")
    assert sorted_tenures(graph, "title, end_earliest::TEXT") == [("經理", "1936-01-01"), ("襄理", None)]


def test_a_further_name_is_no_second_person(graph_of):
    signs = ["筆名", "笔名", "乳名", "别号"]
    graph = graph_of(*(f"{SUBJECT}{sign}[退翁|pers.ind]，生於[1882年|time.abs]。" for sign in signs), genre="biography")
    assert rows(graph, "SELECT name FROM records WHERE kind = 'person'") == [("沈鶴汀",)] * 4
    assert rows(graph, "SELECT type FROM names WHERE name = '退翁' ORDER BY document") == [("other",)] * 3 + [("art",)]
    assert rows(graph, "SELECT birth_year FROM records") == [(1882,)] * 4


def test_a_birth_in_any_characters_and_no_death_from_a_degree(graph_of):
    wordings = ["生於公曆", "生于公历", "生於西元", "Born in ", "d. ", "Ph. D. "]
    graph = graph_of(*(f"{SUBJECT}{wording}[1882|time.abs]。" for wording in wordings), genre="biography")
    right = [("birth_date", "1882")] * 4 + [("death_date", "1882")]
    assert rows(graph, "SELECT property, value FROM facts ORDER BY document") == right


# A title, whether it is acting, and whether it is concurrent.
MANNERS = [
    ("經理", False, False),
    ("代理經理", True, False),
    ("兼經理", False, True),
    ("兼代經理", True, True),
    ("署局長", True, False),
    ("护理督办", True, False),
    ("Acting Manager", True, False),
    ("總代理", False, False),
    ("总代理", False, False),
    ("代理人", False, False),
    ("護理主任", False, False),
    ("署長", False, False),
    ("代理署長", True, False),
    ("代理人事科長", True, False),
    ("代理護理主任", True, False),
]


def test_acting_and_concurrent_titles_in_texts(graph_of):
    graph = graph_of(*(f"{SUBJECT}任{BANK}[{title}|comp.func >o]。" for title, *_ in MANNERS))
    assert sorted_tenures(graph, "title, acting, concurrent") == sorted(MANNERS, key=str)


def test_acting_and_concurrent_titles_in_tables(folder, built):
    lines = [f"沈鶴汀,{title},華源銀行\n" for title, *_ in MANNERS]
    (folder / "posts.csv").write_text("person,title,organization\n" + "".join(lines), encoding="utf-8")
    assert sorted_tenures(built(), "title, acting, concurrent") == sorted(MANNERS, key=str)


def test_an_acting_verb_covers_one_post(graph_of):
    graph = graph_of(f"{SUBJECT}署{BANK}[經理|comp.func >o]、[董事|comp.func >o]。任護理[主任|comp.func >o]。")
    assert sorted_tenures(graph, "title, acting") == [("主任", False), ("經理", True), ("董事", False)]


def test_the_date_of_a_row_ends_a_degree_and_falls_within_a_post(folder, built):
    (folder / "degrees.csv").write_text("person,degree,date\n沈鶴汀,學士,1925\n", encoding="utf-8")
    (folder / "posts.csv").write_text("person,title,date\n沈鶴汀,經理,1925\n", encoding="utf-8")
    assert rows(built(), f"SELECT kind, {BOUNDS} FROM claims ORDER BY kind") == [
        ("study", *UNKNOWN, *IN_1925),
        ("tenure", None, "1925-12-31", "1925-01-01", None),
    ]


@pytest.mark.parametrize(
    ("wording", "bounds"),
    [
        ("辭任{}[經理|comp.func >o]", (*UNKNOWN, None, "1936-12-31")),
        ("現擔任{}[經理|comp.func >o]", (None, "1936-12-31", "1936-01-01", None)),
        ("[1925年|time.abs #d]迄今任{}[經理|comp.func >o >d]", (*IN_1925, "1936-01-01", None)),
        ("[1925年至今|time.abs #d]任{}[經理|comp.func >o >d]", (*IN_1925, "1936-01-01", None)),
        ("[1925年以前|time.abs #d]任{}[經理|comp.func >o >d]", (*UNKNOWN, None, "1925-12-31")),
        ("任{}[經理|comp.func >o >d]，[1925年|time.abs #d]离职", (*UNKNOWN, *IN_1925)),
    ],
)
def test_bounds_in_a_book_of_1936(graph_of, wording, bounds):
    assert tenures(graph_of(SUBJECT + wording.format(BANK) + "。", date="1936"), BOUNDS) == [bounds]


def test_a_child_is_one_year_old_at_birth(graph_of):
    graph = graph_of(f"{SUBJECT}年三十五岁。", date="1936", genre="biography")
    assert rows(graph, "SELECT name, birth_year FROM records") == [("沈鶴汀", 1902)]


def test_a_post_is_where_its_holder_was_posted_and_two_places_are_two_posts(graph_of):
    consul = "[驻[{}|loc.adm.town][美國|loc.adm.nat][領事|comp.func][高思|comp.name]|pers.ind]"
    graph = graph_of(f"{consul.format('上海')}與{consul.format('天津')}。", date="1936", genre="newspaper")
    assert sorted_tenures(graph, "person, title, place") == [("高思", "領事", "上海"), ("高思", "領事", "天津")]
