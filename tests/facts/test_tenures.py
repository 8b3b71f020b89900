import pytest

from tests.making import BIOGRAPHY, DATA, SUBJECT, column, f1, needs_data, problem_kinds, rows, tenures

BANK = "[華源銀行|org.busi #o]"
BOUNDS = "first_year, last_year, start_earliest::TEXT, start_latest::TEXT, end_earliest::TEXT, end_latest::TEXT"


@pytest.mark.parametrize(
    ("wording", "bounds"),
    [
        ("[1932年|time.abs #d]任{}", (1932, 1932, "1932-01-01", "1932-12-31", None, None)),
        (
            "[一九三二至一九三七年|time.abs #d]任{}",
            (1932, 1937, "1932-01-01", "1932-12-31", "1937-01-01", "1937-12-31"),
        ),
        (
            "[民國二十一年|time.rel #d]至[二十六年|time.rel]任{}",
            (1932, 1937, "1932-01-01", "1932-12-31", "1937-01-01", "1937-12-31"),
        ),
        ("任{}[至1937年|time.abs #d]", (1937, 1937, None, None, "1937-01-01", "1937-12-31")),
        ("任{}至[1937年|time.abs #d]", (1937, 1937, None, None, "1937-01-01", "1937-12-31")),
        ("[1937年|time.abs #d]辭{}職", (1937, 1937, None, None, "1937-01-01", "1937-12-31")),
        ("[1935年|time.abs #d]時任{}", (1935, 1935, None, "1935-12-31", "1935-01-01", None)),
        ("[1932年|time.abs #d]任{}。今仍續任", (1932, 1932, "1932-01-01", "1932-12-31", "1936-01-01", None)),
        ("[光緖三十四年|time.rel #d]任{}", (1908, 1908, "1908-02-02", "1909-01-21", None, None)),
        ("現任{}", (1936, 1936, None, "1936-12-31", "1936-01-01", None)),
        ("現\n<p>2</p>充{}", (1936, 1936, None, "1936-12-31", "1936-01-01", None)),
        ("曾任{}", (None, None, None, None, None, "1936-12-31")),
        ("任{}。現仍此職", (None, None, None, None, "1936-01-01", None)),
        ("歷任{}", (None,) * 6),
    ],
)
def test_what_a_wording_claims(graph_of, wording, bounds):
    post = f"{BANK}[協理|comp.func >o{' >d' * ('#d' in wording)}]"
    assert tenures(graph_of(SUBJECT + wording.format(post) + "。", date="1936"), BOUNDS) == [bounds]


def test_now_covers_its_list_and_no_further(graph_of):
    markup = f"{SUBJECT}現任{BANK}[主任|comp.func >o]、[董事|comp.func >o]，曾任[襄理|comp.func >o]。現爲[協理|comp.func >o]。爲[顧問|comp.func >o]。"
    assert tenures(graph_of(markup, date="1936"), "first_year") == [(1936,), (1936,), (None,), (1936,), (None,)]


def test_now_in_an_undated_book_is_reported(graph_of):
    graph = graph_of(f"{SUBJECT}現任{BANK}[協理|comp.func >o]。")
    assert (tenures(graph, "first_year"), problem_kinds(graph)) == ([(None,)], ["document undated"])


def test_verbs_mark_acting_and_concurrent_posts(graph_of):
    graph = graph_of(
        f"{SUBJECT}歷任{BANK}[協理|comp.func >o]兼[主任|comp.func >o]、[董事|comp.func >o]。署理[經理|comp.func >o]。"
    )
    assert tenures(graph, "verb, acting, concurrent") == [
        ("歷任", False, False),
        ("兼", False, True),
        ("歷任", False, False),
        ("署理", True, False),
    ]


def test_the_holder_is_linked_or_enclosing_or_the_subject(graph_of):
    graph = graph_of(
        BIOGRAPHY
        + "父[守拙|pers.ind #f]。[知縣|comp.func >f]。從[[部長|comp.func][王甲|comp.name]|pers.ind]。[氏|pers.ind #p =s]爲[董事|comp.func >p]。"
    )
    assert tenures(graph, "person, holder_basis") == [
        ("沈鶴汀", "subject"),
        ("守拙", "linked"),
        ("王甲", "enclosing"),
        ("沈鶴汀", "linked"),
    ]


def test_no_holder_is_guessed_outside_a_biography(graph_of):
    graph = graph_of(f"昨[沈鶴汀|pers.ind]訪{BANK}[協理|comp.func >o]。")
    assert (tenures(graph), problem_kinds(graph)) == ([], ["no holder"])


def test_arrows_may_point_either_way_and_to_parts(graph_of):
    markup = (
        SUBJECT
        + "[[民國|time.rel.ref][五年|time.rel.year >p]|time.rel]任[[滬濱日報|comp.name >p]|prod.media][主筆|comp.func #p]。"
    )
    assert tenures(graph_of(markup)) == [("沈鶴汀", "主筆", "滬濱日報", None, 1916, 1916)]


TWICE = f"{SUBJECT}[民國元年|time.rel #a]在[南京|loc #n]，[三年|time.rel #b]在[北京|loc #p]，任{BANK}"


def test_numbered_links_are_separate_spells(graph_of):
    graph = graph_of(TWICE + "[協理|comp.func >o >a:1 >n:1 >b:2 >p:2]。")
    assert tenures(graph, "organization, place, first_year, spell") == [
        ("華源銀行", "南京", 1912, 1),
        ("華源銀行", "北京", 1914, 2),
    ]


def test_unnumbered_dates_are_never_crossed_with_places(graph_of):
    graph = graph_of(TWICE + "[協理|comp.func >o >a >n >b >p]。")
    assert tenures(graph, "place, first_year") == [("南京", None), ("北京", None)]
    assert problem_kinds(graph) == ["unnumbered links"]


def test_a_place_inside_the_employer_is_not_the_place_of_the_post(graph_of):
    graph = graph_of(SUBJECT + "任[[上海|loc #p]華源銀行|org #o][協理|comp.func >o >p]。")
    assert tenures(graph, "organization, place") == [("上海華源銀行", None)]


@pytest.mark.parametrize(
    ("wording", "names"),
    [
        ("[安定|org #a +t][宗文|org #b +t]兩[中學堂|org #t][敎員|comp.func >a >b]", ["安定中學堂", "宗文中學堂"]),
        ("[安定|org #a][宗文|org #b]兩[中學堂|org #t +a +b][敎員|comp.func >t]", ["安定中學堂", "宗文中學堂"]),
        ("[滬寗|org #a +b]及[滬杭甬鐵路|org #b][書記|comp.func >a >b]", ["滬寗鐵路", "滬杭甬鐵路"]),
        (
            "[明遠大學|org +a +b]之[文學院|org #a]與[法學院|org #b][敎授|comp.func >a >b]",
            ["明遠大學文學院", "明遠大學法學院"],
        ),
    ],
)
def test_discontinuous_names(graph_of, wording, names):
    graph = graph_of(f"{SUBJECT}任{wording}。")
    assert [name for (name,) in tenures(graph, "organization")] == names
    assert set(column(graph, "SELECT label FROM entities WHERE kind = 'organization'")) == set(names)


def test_units_form_a_hierarchy_under_the_full_name(graph_of):
    graph = graph_of(
        f"{SUBJECT}入{BANK}。任[[該行|org =o][漢口分\n行|comp.lev][儲蓄部|comp.lev]|org #u][主任|comp.func >u]。"
    )
    assert tenures(graph, "organization") == [("華源銀行漢口分行儲蓄部",)]
    parts = (
        "SELECT label, value FROM facts JOIN entities ON entity_id = subject_id WHERE property = 'part_of' ORDER BY 1"
    )
    assert rows(graph, parts) == [("華源銀行漢口分行", "華源銀行"), ("華源銀行漢口分行儲蓄部", "華源銀行漢口分行")]


def test_careers_fold_matching_claims(example):
    folded = "SELECT documents FROM careers WHERE person = '程硯農' AND title = '處長'"
    assert column(example, folded) == [["notables-03"]]


def test_two_books_give_two_tenures_and_one_career_line(graph_of):
    entry = BIOGRAPHY.replace("　", "　字[雲皋|pers.ind =s]。")
    graph = graph_of(entry, entry.replace("華源銀行", "华源银行"))
    assert (len(tenures(graph)), column(graph, "SELECT documents FROM careers")) == (2, [["d1", "d2"]])


def test_each_tenure_has_its_passage(graph_of):
    graph = graph_of(BIOGRAPHY.replace("　", "　已婚。") + "子一。")
    assert tenures(graph, "passage, start_char, end_char") == [("民國五年任華源銀行協理。", 7, 19)]


@needs_data
@pytest.mark.parametrize("form", ["xmi", "json"])
def test_the_labelled_biographies(built, form):
    graph = built(DATA / "labelled" / f"biographies-{form}")
    assert f1(graph, "(FROM tenures WHERE title NOTNULL)", DATA / "labelled/biographies-tenures.csv") >= 0.98
    assert f1(graph, "degrees", DATA / "labelled/biographies-degrees.csv") >= 0.95


@needs_data
def test_xmi_and_json_give_the_same_triples(built, tmp_path):
    dumps = [
        built(DATA / "labelled" / f"biographies-{form}").export(tmp_path / f"{form}.nt") for form in ("xmi", "json")
    ]
    assert dumps[0].read_bytes() == dumps[1].read_bytes()
