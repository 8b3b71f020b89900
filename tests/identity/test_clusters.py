"""One row of a review sheet for many records, its place in the sheet, and people in newspapers."""

import csv

import pytest

import kg
from tests.identity.test_merging import groups, man
from tests.identity.test_review import mark
from tests.making import problem_kinds, write_corpus

FOUR = [man("王大吉", "")] * 4


def sheet_rows(graph, tmp_path):
    graph.review(tmp_path / "look.csv")
    with open(tmp_path / "look.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_one_man_in_four_books_is_one_row(graph_of, built, tmp_path):
    graph = graph_of(*FOUR)
    (row,) = sheet_rows(graph, tmp_path)
    assert sorted([row["document"], *row["other_document"].split(" | ")]) == ["d1", "d2", "d3", "d4"]
    graph.review(sheet := tmp_path / "review.xlsx")
    mark(sheet, "王大吉", "王大吉", decision="same")
    graph = built()
    assert (groups(graph, "person"), problem_kinds(graph)) == (["1234"], [])
    assert [row["decision"] for row in sheet_rows(graph, tmp_path)] == ["same"] * 3
    mark(sheet, "王大吉", "王大吉", decision="undo")
    assert groups(built(), "person") == ["1", "2", "3", "4"]


def test_different_parts_every_two(graph_of, built, tmp_path):
    graph_of(*FOUR).review(sheet := tmp_path / "review.xlsx")
    mark(sheet, "王大吉", "王大吉", decision="different")
    graph = built()
    assert (len(groups(graph, "person")), len(graph.suggestions()), problem_kinds(graph)) == (4, 0, [])


def test_a_member_can_be_left_out_and_is_asked_again(graph_of, built, tmp_path):
    graph = graph_of(*FOUR)
    (row,) = sheet_rows(graph, tmp_path)
    graph.review(sheet := tmp_path / "review.xlsx")
    mark(sheet, "王大吉", "王大吉", decision="same", leave_out=9)
    with pytest.raises(kg.KgError, match=r"row 2.*from 1 to 4"):
        built()
    mark(sheet, "王大吉", "王大吉", leave_out=1)
    graph, first = built(), row["document"][1]
    assert set(groups(graph, "person")) == {first, "1234".replace(first, "")}
    assert len(graph.suggestions()) == 1


def test_namesakes_who_disagree_are_in_no_cluster(graph_of, tmp_path):
    born = [man("王大吉", "", age=f"[{year}年|time]生。") for year in (1850, 1901)]
    assert [row["member_keys"] for row in sheet_rows(graph_of(*born, FOUR[0]), tmp_path)] == [""] * 3


def test_a_better_pair_does_not_break_up_namesakes(graph_of, tmp_path):
    found = sheet_rows(graph_of(man(), *FOUR[:2], man("王吉人", "")), tmp_path)
    assert sorted(row["other_document"].count("d") for row in found) == [1, 2]


def test_tables_are_quoted_by_row_and_ordered_by_claims(folder, built, tmp_path):
    for name in "ab":
        lines = ["姓名,職務,機構", "王甲,經理,華源銀行", *(f"李乙,{name}{n}," for n in range(3))]
        (folder / f"{name}.csv").write_text("\n".join(lines), encoding="utf-8")
    first, second = sheet_rows(built(), tmp_path)
    assert (first["name"], first["claims_moved"], second["claims_moved"]) == ("李乙", "3", "1")
    assert second["score"] > first["score"]
    assert second["passage"] == "【王甲】 | 華源銀行 | 經理"


@pytest.mark.parametrize(
    ("news", "year", "fits"),
    [
        ("[[孔|comp.name][部長|comp.func]|pers.ind]昨抵滬", 1935, True),
        ("[孔部長|pers.ind]昨抵滬", 1935, True),
        ("[財政部長|comp.func >k][孔氏|pers.ind #k]昨抵滬", 1935, True),
        ("[財政部|org #o][部長|comp.func >o >k][孔大吉|pers.ind #k]昨抵滬", 1935, True),
        ("[孔部長|pers.ind]昨抵滬", 1925, False),
        ("[宋部長|pers.ind]昨抵滬", 1935, False),
        ("[外交部|org #o][部長|comp.func >o >k][孔氏|pers.ind #k]昨抵滬", 1935, False),
        ("[部長|comp.func >k][孔小凶|pers.ind #k]昨抵滬", 1935, False),
    ],
)
def test_a_newspaper_mention_is_suggested_by_its_post(folder, built, news, year, fits):
    write_corpus(folder, [news], f"{year}-05-01", "newspaper")
    (folder / "posts.csv").write_text("姓名,職務,機構,起,止\n孔大吉,部長,財政部,1933,1944", encoding="utf-8")
    found = built().suggestions().query("kind == 'person'")
    assert [why.endswith("部長 at 財政部 in 1935") for why in found.evidence] == [True] * fits
