"""Marks only accumulate."""

import shutil

import openpyxl
import pytest

import kg
from tests.identity.test_merging import groups, man
from tests.identity.test_review import decide, mark
from tests.making import column, command, problem_kinds, rows

WANG, LI = ("王大吉", "王大吉"), ("李小利", "李小利")


@pytest.fixture
def sheets(graph_of, tmp_path):
    """My sheet, and a colleague's copy of it. Both suggest d1 with d2, and d3 with d4."""
    entries = [man(name, "").replace("協理", title) for name in (WANG[0], LI[0]) for title in ("協理", "經理")]
    graph_of(*entries).review(mine := tmp_path / "review.xlsx")
    return mine, shutil.copy(mine, tmp_path / "hers.xlsx")


def outcome(graph):
    return groups(graph, "person"), problem_kinds(graph)


def test_a_colleagues_copy_saved_over_mine_adds_to_it(sheets, built):
    mine, hers = sheets
    mark(mine, *WANG, decision="same")
    mark(hers, *LI, decision="same")
    built()
    shutil.move(hers, mine)
    assert outcome(built()) == (["12", "34"], ["decision kept"])
    assert outcome(built()) == (["12", "34"], [])


@pytest.mark.parametrize("saved_over", [False, True])
def test_a_conflict_is_reported_with_both_sides_until_one_is_cleared(sheets, built, folder, tmp_path, saved_over):
    mine, hers = sheets
    mark(mine, *WANG, decision="different")
    mark(hers, *WANG, decision="same")
    built()
    shutil.move(hers, mine if saved_over else folder / "review - 副本.xlsx")
    assert outcome(graph := built()) == (["1", "2", "3", "4"], ["conflicting decisions"])
    [message] = column(graph, "SELECT message FROM problems")
    assert "“different” for 王大吉" in message and "“same” for 王大吉" in message
    assert rows(graph, "SELECT decision, applied FROM decisions") == [("different", False), ("same", False)]
    graph.review(mine)
    mark(mine, *WANG, having="different", decision=None)
    assert outcome(built()) == (["12", "3", "4"], [])


def test_undo_holds_against_stale_copies_and_can_itself_be_undone(sheets, built, folder):
    mine, _ = sheets
    mark(mine, *WANG, decision="same")
    built()
    shutil.copy(mine, stale := mine.with_name("stale.xlsx"))
    mark(mine, *WANG, decision="undo")
    assert outcome(built()) == outcome(built(folder, stale)) == (["1", "2", "3", "4"], [])
    mark(mine, *WANG, decision="same")
    assert outcome(built()) == (["12", "3", "4"], [])


def test_a_decision_shown_in_a_new_sheet_can_be_changed_there(sheets, built):
    mine, _ = sheets
    mark(mine, *WANG, decision="different")
    built().review(mine)
    mark(mine, *WANG, decision="same")
    assert outcome(graph := built()) == (["12", "3", "4"], []) and graph.report.decisions == (1, 1)


def test_a_mistyped_mark_is_replaced_by_its_correction(sheets, built):
    mark(sheets[0], *WANG, decision="smae")
    assert problem_kinds(built()) == ["decision not applied"]
    mark(sheets[0], *WANG, decision="same")
    assert outcome(built()) == (["12", "3", "4"], [])


def test_two_rows_about_one_body_both_apply_unless_they_disagree(graph_of, folder, built):
    lines = "decision,name,set_name,set_wikidata\n,華源銀行,,Q7\n,華源銀行,Huayuan Bank,\n"
    (folder / "fixes.csv").write_text(lines, encoding="utf-8")
    bank = "SELECT label, wikidata FROM entities WHERE kind = 'organization'"
    assert rows(graph := graph_of(man()), bank) == [("Huayuan Bank", "Q7")] and graph.report.decisions == (2, 2)
    (folder / "fixes.csv").write_text(lines + ",華源銀行,,Q8\n", encoding="utf-8")
    assert (rows(graph := built(), bank), problem_kinds(graph)) == ([("Huayuan Bank", None)], ["conflicting decisions"])


def test_a_row_of_ones_own_is_taken_in_once(graph_of, folder, built):
    (folder / "fixes.csv").write_text("decision,name,set_wikidata\n,王大吉,Q7\n", encoding="utf-8")
    graph_of(man())
    assert (built().report.decisions, problem_kinds(built())) == ((1, 1), [])


def test_a_sheet_restores_a_deleted_decisions_file(sheets, built, folder, tmp_path):
    mark(sheets[0], *WANG, decision="same")
    built()
    (tmp_path / "graph.decisions.csv").unlink()
    assert outcome(built(folder, sheets[0])) == (["12", "3", "4"], [])


def test_a_sheet_whose_marks_are_nowhere_else_is_not_replaced(sheets, built, tmp_path):
    mark(sheets[0], *WANG, decision="same")
    built()
    decide(tmp_path)
    assert outcome(graph := built()) == (["1", "2", "3", "4"], ["mark not applied"])
    before = sheets[0].read_bytes()
    with pytest.raises(kg.KgError, match="not replaced"):
        graph.review(sheets[0])
    assert sheets[0].read_bytes() == before


def test_a_sheet_never_replaces_the_decisions_or_a_source(sheets, built, folder, tmp_path):
    (folder / "posts.csv").write_text("Name,Position,Decision\n王甲,科長,\n", encoding="utf-8")
    graph = built()
    for path in (tmp_path / "graph.decisions.csv", tmp_path / "graph.ids.csv", folder / "posts.csv"):
        with pytest.raises(kg.KgError):
            graph.review(path)


def test_retyped_names_go_by_what_is_visible(sheets, built):
    mark(sheets[0], *WANG, decision="same")
    workbook = openpyxl.load_workbook(sheets[0])
    headers, *lines = workbook.active.iter_rows()
    line = {
        header.value: cell for header, cell in zip(headers, next(one for one in lines if one[0].value), strict=True)
    }
    line["name"].value = line["other_name"].value = "李小利"
    workbook.save(sheets[0])
    assert outcome(built()) == (["1", "2", "3", "4"], ["decision not applied"])
    line["document"].value, line["other_document"].value = "d3", "d4"
    workbook.save(sheets[0])
    assert groups(built(), "person") == ["1", "2", "34"]


def test_a_colleague_with_the_same_sources_can_use_my_sheet(sheets, folder, tmp_path):
    mark(sheets[0], *WANG, decision="same")
    assert outcome(kg.build([folder, sheets[0]], tmp_path / "hers/graph.duckdb")) == (["12", "3", "4"], [])


def test_a_sheet_saved_as_gbk(sheets, built, tmp_path):
    built().review(sheet := tmp_path / "review.csv")
    header, first, *rest = sheet.read_text(encoding="utf-8-sig").splitlines()
    sheet.write_text("\n".join([header, "same" + first, *rest]), encoding="gb18030")
    assert "--encoding" in command("review", tmp_path / "graph.duckdb", "-o", sheet).stderr
    assert command("review", tmp_path / "graph.duckdb", "-o", sheet, "--encoding", "gbk").returncode == 0
    assert built().report.decisions == (1, 1)
