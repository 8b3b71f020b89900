import csv

import openpyxl
import pytest
from rdflib import OWL, URIRef

import kg
from tests.identity.test_merging import groups, man
from tests.making import DATA, column, command, needs_data, problem_kinds, rows, write_corpus, xmi

KUNG = [man("孔祥熙", "字[庸之|pers.ind =s]"), man("孔庸之", ""), "[H. H. Kung|pers.ind]", "[孔祥熙|pers.ind]"]


def mark(sheet, name, other, having=None, **marks):
    """As a historian would, in Excel."""
    workbook = openpyxl.load_workbook(sheet)
    headers, *lines = workbook.active.iter_rows()
    place = {cell.value: n for n, cell in enumerate(headers)}
    lines = [one for one in lines if having in (None, one[0].value)]
    line = next(one for one in lines if {one[place["name"]].value, one[place["other_name"]].value} == {name, other})
    for header, value in marks.items():
        line[place[header]].value = value
    workbook.save(sheet)


def decide(tmp_path, *lines):
    header = "decision,name,document,other_name,other_document,set_name,set_wikidata,year"
    (tmp_path / "graph.decisions.csv").write_text("\n".join([header, *lines]), encoding="utf-8")


def ids(graph):
    return dict(rows(graph, "SELECT document, entity_id FROM records WHERE kind = 'person'"))


def test_suggestions_are_ranked_and_explained(graph_of):
    found = graph_of(
        *KUNG, man("王大吉", age="[1880年|time]生。"), man("王大吉", "", age="[1910年|time]生。")
    ).suggestions()
    evidence = {frozenset(pair): why for *pair, why in found[["name", "other_name", "evidence"]].values[::-1]}
    assert evidence[frozenset(["孔祥熙", "孔庸之"])] == "孔庸之 is 孔祥熙 by 字 or 號; both at 華源銀行"
    assert evidence[frozenset(["孔祥熙", "H. H. Kung"])] == "H. H. Kung fits 孔祥熙"
    assert evidence[frozenset(["王大吉"])].startswith("the same name; but born about")
    assert found.score.is_monotonic_decreasing and set(found.iloc[0][["name", "other_name"]]) == {"孔祥熙", "孔庸之"}


@pytest.mark.parametrize(
    ("one", "other", "suggested"),
    [
        ("北京大學", "北大", True),
        ("上海華源銀行", "華源銀行", True),
        ("Y. M. C. A.", "Young Men's Christian Association", True),
        ("江蘇第一師範學校", "江蘇第二師範學校", False),
        ("北京大學", "北京大學法學院", False),
        ("明遠大學工學院", "明遠大學法學院", False),
        ("明遠大學理學院", "明遠大學理工學院", False),
        ("郵政總局", "偽郵政總局", False),
    ],
)
def test_bodies_that_are_only_alike_are_suggested_and_not_merged(graph_of, one, other, suggested):
    graph = graph_of(f"[{one}|org]", f"[{other}|org]")
    assert (len(graph.suggestions()), groups(graph, "organization")) == (suggested, ["1", "2"])


def test_suggest_decide_add_rebuild_undo(graph_of, folder, built, tmp_path):
    graph, sheet = graph_of(*KUNG[:2]), tmp_path / "review.xlsx"
    apart = ids(graph)
    graph.review(sheet)
    mark(sheet, "孔祥熙", "孔庸之", decision="Same", note="from his obituary")

    merged = ids(graph := built())
    assert merged["d1"] == merged["d2"] in apart.values()
    [old] = set(apart.values()) - {merged["d1"]}
    assert (URIRef(f"urn:histkg:id:{old}"), OWL.sameAs, URIRef(f"urn:histkg:id:{merged['d1']}")) in graph.rdflib()
    assert column(graph, "SELECT reason FROM merges WHERE reason LIKE '%decision%'") == [
        "a decision that they are the same"
    ]

    # More documents, one of them re-exported with other offsets and a new link, and the sheet thrown away.
    write_corpus(
        folder, ["<p>9</p>" + man("孔祥熙", "字[庸之|pers.ind =s]", "@Q1"), KUNG[1], man("孔祥熙", "號[庸之|pers.ind]")]
    )
    sheet.unlink()
    assert ids(graph := built()) == merged | {"d3": merged["d1"]}
    assert "from his obituary" in (tmp_path / "graph.decisions.csv").read_text(encoding="utf-8")

    graph.review(sheet)
    mark(sheet, "孔祥熙", "孔庸之", decision=None, note=None)
    assert ids(graph := built()) == apart | {"d3": apart["d1"]}
    assert (rows(graph, "FROM redirects"), problem_kinds(graph)) == ([], [])


def test_different_beats_every_automatic_merge(graph_of, built, tmp_path):
    graph_of(man(link="@Q1"), man(link="@Q1")).review(sheet := tmp_path / "review.xlsx")
    mark(sheet, "王大吉", "王大吉", decision="different")
    graph = built()
    assert (groups(graph, "person"), len(graph.suggestions()), problem_kinds(graph)) == (["1", "2"], 0, [])


def test_a_new_review_keeps_marks_that_no_build_has_seen(graph_of, built, tmp_path):
    graph = graph_of(*KUNG[:2])
    graph.review(sheet := tmp_path / "review.xlsx")
    mark(sheet, "孔祥熙", "孔庸之", decision="same")
    graph.review(sheet)
    assert groups(built(), "person") == ["12"]


def test_a_csv_sheet_saved_by_excel(graph_of, built, tmp_path):
    graph = graph_of("[=孔祥熙|pers.ind]", "[=孔祥熙|pers.ind]")
    assert command("review", graph.path, "-o", sheet := tmp_path / "review.csv").returncode == 0
    assert sheet.read_bytes().startswith(b"\xef\xbb\xbf")
    with open(sheet, encoding="utf-8-sig", newline="") as file:
        header, line = csv.reader(file)
    assert "'=孔祥熙" in line and any("【=孔祥熙】" in cell for cell in line)
    with open(sheet, "w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows([header, ["same", *line[1:]]])
    assert groups(built(), "person") == ["12"]


def test_a_decision_that_no_longer_fits_is_reported_and_kept(graph_of, folder, built, tmp_path):
    decide(tmp_path, "same,孔祥熙,d1,孔庸之,d2", "perhaps,孔祥熙,d1,孔庸之,d2")
    assert problem_kinds(graph_of(KUNG[0])) == ["decision not applied"] * 2
    (folder / "d2.xmi").write_bytes(xmi(KUNG[1]))
    assert groups(built(), "person") == ["12"]


def test_an_unreadable_decisions_file_stops_the_build(graph_of, tmp_path):
    (tmp_path / "graph.decisions.csv").write_bytes("decision,name\nsame,孔".encode("gb18030"))
    with pytest.raises(kg.KgError, match=r"decisions\.csv.*not UTF-8"):
        graph_of(*KUNG)


def test_names_and_links_can_be_fixed(graph_of, tmp_path):
    decide(tmp_path, ",漢口,,,,漢口鎮,Q2")
    graph = graph_of("[漢口|loc @Q1]", "[漢口|loc]")
    assert rows(graph, "SELECT label, wikidata FROM entities") == [("漢口鎮", "Q2")]
    assert column(graph, "SELECT wikidata FROM mentions") == ["Q1", None]
    assert [str(item)[-2:] for item in graph.rdflib().objects(None, OWL.sameAs)] == ["Q2"]


def test_one_name_can_be_divided_by_document_or_by_period(graph_of, tmp_path):
    post = "[{}年|time #{}]任[財政部|org #o{}][科長|comp.func >o{} >{}]。"
    entry = "[王甲|pers.ind]　" + post.format(1920, *"aaaa") + post.format(1930, *"bbbb")
    decide(tmp_path, "different,新安,d2,新安,d3", "split,財政部,,,,,,1930")
    graph = graph_of(entry, "[新安|loc]", "[新安|loc]", "[新安|loc]")
    assert groups(graph, "place") == ["24", "3"]
    assert (
        column(graph, "SELECT count(DISTINCT organization_id) FROM tenures")
        == column(graph, "SELECT count(DISTINCT entity_id) FROM mentions WHERE tag = 'org'")
        == [2]
    )


def test_correction_lists_load_as_they_are(graph_of, folder):
    (folder / "bodies.csv").write_text(
        "Institution_Srce;Institution_Strd\n北大;國立北京大學\n北京大學;國立北京大學\n", encoding="utf-8"
    )
    (folder / "posts.csv").write_text("Position_Srce,Position_Strd\n敎習,教員\n", encoding="utf-8")
    graph = graph_of("[王甲|pers.ind]　任[北大|org #o][敎習|comp.func >o]。任[北京大學|org #p][教員|comp.func >p]。")
    assert rows(graph, "SELECT organization, title, len(tenure_ids) FROM careers") == [("國立北京大學", "教員", 2)]
    assert rows(graph, "SELECT organization, title FROM tenures") == [("北大", "敎習"), ("北京大學", "教員")]


def test_a_correction_list_renames_people_and_generic_bodies_but_merges_none(graph_of, folder):
    (folder / "list.csv").write_text(
        "Name_Srce,Name_Strd,Org_Srce,Org_Strd\n王甲,王家,財政廳,省財政廳\n", encoding="utf-8"
    )
    graph = graph_of("[王甲|pers.ind]任[財政廳|org]", "[王甲|pers.ind]辭[財政廳|org]")
    assert sorted(column(graph, "SELECT label FROM entities")) == ["王家", "王家", "省財政廳", "省財政廳"]


def test_another_courtesy_name_lowers_a_suggestion(graph_of):
    found = graph_of(man(), man(style="字[利人|pers.ind =s]"), man("李甲"), man("李甲", "")).suggestions()
    scores = dict(found[["name", "score"]].values)
    assert scores["王大吉"] < scores["李甲"]


def test_settings_can_move_the_files(graph_of, folder, built):
    graph = graph_of(*KUNG[:2], settings='decisions = "kept/who.decisions.csv"\nids = "kept/who.ids.csv"')
    graph.review(sheet := folder.parent / "review.xlsx")
    mark(sheet, "孔祥熙", "孔庸之", decision="same")
    assert groups(built(), "person") == ["12"]
    assert sorted(path.name for path in (folder / "kept").iterdir()) == ["who.decisions.csv", "who.ids.csv"]


@needs_data
def test_one_man_in_two_books(built):
    graph = built(DATA / "labelled/biographies-xmi")
    claims = "SELECT list_sort(list(DISTINCT document)) FROM tenures WHERE person = ? GROUP BY person_id"
    assert [list(found) for found in graph.sql(claims, ["王祖廉"]).iloc[:, 0]] == [["imh-10-180", "imh-14-215"]]
    # These three entries give no 字, so they are only suggested.
    assert list(graph.suggestions().query("kind == 'person'").name[:3]) == ["潘公展"] * 3
