"""Cells as people fill them."""

import random
import tracemalloc
from datetime import date, datetime, timedelta
from itertools import product

import openpyxl
import pytest
import xlsxwriter

from kg.dates.reader import read_cell
from kg.formats import files
from kg.formats.tabular import excel_ids, tables
from kg.identity import decisions
from tests.making import column, problem_kinds, rows, tenures

HEADER = ["姓名", "職務", "機構", "起", "止"]


@pytest.fixture
def posts(folder, built):
    def build(*lines):
        (folder / "posts.csv").write_text("\n".join([",".join(HEADER), *lines]), encoding="utf-8")
        return built()

    return build


def cells_of(path):
    (table,) = tables.read(files.File(str(path), path.stat().st_size), True, None, lambda cells: "姓名" in cells)
    found = list(table.rows)
    files.close_all()
    return found


def workbook(path, lines, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for line in lines:
        book.active.append(line)
    change(book.active)
    book.save(path)
    return path


@pytest.mark.parametrize("word", ["不詳", "不详", "不明", "無", "Unknown", "?", "n.d.", "（不詳）"])
def test_a_placeholder_is_no_value(posts, word):
    graph = posts(f"王甲,經理,{word},{word},1925")
    assert tenures(graph, "organization, last_year, date_text") == [(None, 1925, "1925")]
    assert problem_kinds(graph) == []


def test_names_that_resemble_placeholders_stay():
    names = ["Na", "Nan", "Do", "NIL", "無錫", "Unknown Soldier"]
    assert list(map(tables.value, names)) == names


def test_an_unknown_courtesy_name_joins_nobody(folder, built):
    for name in "ab":
        (folder / f"{name}.csv").write_text(f"姓名,字,職務\n王甲,不詳,{name}", encoding="utf-8")
    assert column(built(), "SELECT count(DISTINCT person_id) FROM tenures") == [2]


@pytest.mark.parametrize("mark", ["同上", "〃", '""""', "Ditto", "idem", "do."])
def test_a_ditto_mark_repeats_the_cell_above(posts, mark):
    graph = posts("王甲,經理,華源銀行,1920,", f"{mark},董事,{mark},1923,", f"李乙,{mark},{mark},{mark},")
    assert tenures(graph, "person, title, organization, first_year")[1:] == [
        ("王甲", "董事", "華源銀行", 1923),
        ("李乙", "董事", "華源銀行", 1923),
    ]


def test_decisions_are_read_as_typed(tmp_path):
    (tmp_path / "d.csv").write_text("decision,name,note\nsame,None,x\n?,不詳,同上\n", encoding="utf-8")
    found = [(one.verdict, one.name, one.note) for one in decisions.read(tmp_path / "d.csv", None)]
    assert found == [("same", "None", "x"), ("unsure", "不詳", "同上")]


def test_a_merged_cell_stands_in_each_of_its_rows(folder, built):
    def merge(sheet):
        for cells in ("A1:A2", "B1:B2", "C1:C2", "C3:C5", "A4:A5", "B4:B5"):
            sheet.merge_cells(cells)

    lines = [HEADER[:3], [], ["王甲", "經理", "華源銀行"], ["李乙", "協理"], [], ["張丙", "教授"]]
    workbook(folder / "posts.xlsx", lines, merge)
    assert tenures(built(), "person, organization") == [("王甲", "華源銀行"), ("李乙", "華源銀行"), ("張丙", None)]


@pytest.mark.parametrize(
    ("content", "number_format", "first", "last"),
    [
        (datetime(1921, 5, 1), 'yyyy"年"m"月"', "1921-05-01", "1921-05-31"),
        (datetime(1921, 5, 1), "mmm-yy", "1921-05-01", "1921-05-31"),
        (datetime(1921, 1, 1), "yyyy", "1921-01-01", "1921-12-31"),
        (datetime(1921, 5, 1), "yyyy/m/d", "1921-05-01", "1921-05-01"),
        (1921.1, "0.00", "1921-10-01", "1921-10-31"),
        (1921, "0.00", "1921-01-01", "1921-12-31"),
        (10, '"民國"0"年"', "1921-01-01", "1921-12-31"),
    ],
)
def test_a_date_is_what_its_cell_shows(folder, built, content, number_format, first, last):
    lines = [HEADER, ["王甲", "經理", "華源銀行", content]]
    workbook(folder / "posts.xlsx", lines, lambda sheet: setattr(sheet["D2"], "number_format", number_format))
    assert tenures(built(), "start_earliest::TEXT, start_latest::TEXT") == [(first, last)]


@pytest.mark.parametrize("options", [{}, {"constant_memory": True}, {"date_1904": True}])
def test_a_workbook_gives_back_what_was_written(tmp_path, options):
    chance = random.Random(1)
    day = date(1905, 1, 1)
    choices = ["王 <&>", "a\rb", "_x0041_", 7, -2.5, True, ""]
    lines = [[day + timedelta(chance.randrange(20000)), *chance.choices(choices, k=29)] for _ in range(30)]
    with xlsxwriter.Workbook(tmp_path / "t.xlsx", options | {"default_date_format": "d mmm yyyy"}) as book:
        sheet = book.add_worksheet()
        for number, line in enumerate([["姓名"], *lines]):
            sheet.write_row(number, 0, line)
    assert cells_of(tmp_path / "t.xlsx") == [(n, list(map(str, line))) for n, line in enumerate(lines, 2)]


@pytest.mark.parametrize("stray", ["E1048576", "XFD1048576"])
def test_a_stray_space_takes_no_room(tmp_path, stray):
    path = workbook(tmp_path / "t.xlsx", [HEADER, ["王甲", "經理"]], lambda sheet: sheet.__setitem__(stray, " "))
    tracemalloc.start()
    ((number, cells),) = cells_of(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (number, list(filter(None, cells))) == (2, ["王甲", "經理"])
    assert peak < 2_000_000


def test_an_open_date_bounds_its_own_end(posts):
    lines = ["before 1921,after 1925", ",1925年以後", "before 1921,", "after 1921,1925", "1921,1925以前"]
    graph = posts(*(f"王甲,經理,華源銀行,{line}" for line in lines))
    ends = "year(start_earliest), year(start_latest), year(end_earliest), year(end_latest)"
    assert tenures(graph, f"{ends}, first_year, last_year, possible_from, possible_until") == [
        (None, 1921, 1925, None, 1921, 1925, 1911, 1935),
        (None, None, 1925, None, None, None, 1915, 1935),
        (None, 1921, None, None, None, None, 1911, 1931),
        (1921, None, 1925, 1925, 1925, 1925, 1921, 1925),
        (1921, 1921, None, 1925, 1921, 1921, 1921, 1925),
    ]


def test_open_dates_keep_the_order_that_the_shapes_ask_for(posts):
    cells = ["", *(f"{word}{year}" for word in ("", "before ", "after ", "until ", "since ") for year in (1921, 1925))]
    graph = posts(*(f"王甲,經理,華源銀行,{start},{end}" for start, end in product(cells, cells)))
    for years in tenures(graph, "possible_from, first_year, last_year, certain_until, possible_until"):
        assert list(filter(None, years)) == sorted(filter(None, years))
    assert rows(graph, "FROM tenures WHERE start_earliest > end_latest OR end_earliest > end_latest") == []


@pytest.mark.parametrize(
    "cell", ["約1925", "约1925年", "大約1925", "1925左右", "1925?", "1925(?)", "c. 1925", "ca 1925"]
)
def test_an_approximate_year_is_read(cell):
    assert read_cell(cell).edtf == "1925~"


def test_a_year_may_have_a_thousands_separator():
    assert [read_cell(cell).edtf for cell in ("1,920", "1.920", "1\u202f920")] == ["1920"] * 3


def test_early_years_are_dates(posts):
    graph = posts("Anselm,Domherr,Domstift,1397,1419")
    assert graph.sql("FROM tenures")[["first_year", "last_year"]].values.tolist() == [[1397, 1419]]


def test_ids_that_excel_changed_are_explained():
    unused = {"a.csv": ["1", "2", "9"], "b.csv": ["1.92401E+15"], "c.csv": ["9", "x"]}
    zeros, rounded = excel_ids.warnings(unused, ["001", "002"])
    assert (zeros.file, rounded.file) == ("a.csv", "b.csv")
    assert "“1” does not fit the document “001”. Excel drops the zeros" in zeros.message
    assert "Excel has rounded" in rounded.message
