"""Workbooks, against the same cells written by xlsxwriter alone, and read back by two other libraries."""

import datetime
import random
from xml.etree import ElementTree
from zipfile import ZipFile

import openpyxl
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from kg.export import workbooks

PIECES = ["王", "𠀀", "a", "=1+1", " ", "\u3000", "\n", "\r", "\t", "\x01", "\uffff", "&", "<", ">", '"', "_x0041_ "]
OTHERS = [None, True, False, 0, 1, -1912, 10**17, 0.1, 1e-20, 121.4737, datetime.date(1850, 1, 2)]


def written(tmp_path, **tables):
    workbooks.write(tmp_path / "ours.xlsx", [(name, iter(lines)) for name, lines in tables.items()])
    return tmp_path / "ours.xlsx"


def cells(path):
    root = ElementTree.fromstring(ZipFile(path).read("xl/worksheets/sheet1.xml"))
    under_header = root.findall("{*}sheetData/{*}row")[1:]
    return [ElementTree.tostring(element) for element in (root.find("{*}dimension"), *under_header)]


@pytest.mark.parametrize("seed", range(3))
def test_cells_are_those_of_xlsxwriter(tmp_path, seed):
    chance, header = random.Random(seed), [f"column {n}" for n in range(30)]
    values = [*OTHERS, *("".join(chance.choices(PIECES, k=chance.randrange(5))) for _ in range(30))]
    lines = [header, *(chance.choices(values, k=len(header)) for _ in range(20))]
    with xlsxwriter.Workbook(tmp_path / "theirs.xlsx", {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        for row, line in enumerate(lines):
            for column, value in enumerate(line):
                if isinstance(value, str | datetime.date):
                    sheet.write_string(row, column, str(value))
                else:
                    sheet.write(row, column, value)
    assert cells(written(tmp_path, table=lines)) == cells(tmp_path / "theirs.xlsx")


def test_text_that_looks_like_markup_stays_text(tmp_path):
    lines = [["=name", "=name"], ["<r><t>x</t></r>", "_x0041_x0042_"], ["</sheetData>", "007"]]
    book = CalamineWorkbook.from_path(written(tmp_path, table=lines))
    assert book.get_sheet_by_name("table", load_merged_cells=False).to_python() == lines


def test_a_long_table_goes_on_under_the_same_header(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_ROWS", 2)
    path = written(tmp_path, odd=[["n"], [1], [2], [3]], empty=[["n"]], even=[["n"], [1], [2], [3], [4]])
    book = openpyxl.load_workbook(path)
    assert {sheet.title: [cell.value for cell in sheet["A"]] for sheet in book} == {
        "odd": ["n", 1, 2],
        "odd 2": ["n", 3],
        "empty": ["n"],
        "even": ["n", 1, 2],
        "even 2": ["n", 3, 4],
    }
    assert all(sheet["A1"].font.bold and sheet.freeze_panes == "A2" for sheet in book)


def test_a_long_text_says_that_it_was_cut(tmp_path):
    sheet = openpyxl.load_workbook(written(tmp_path, table=[["text"], ["王" * 32_767], ["王" * 32_768]]))["table"]
    assert sheet["A2"].value == "王" * 32_767
    assert len(sheet["A3"].value) <= 32_767 and sheet["A3"].value.endswith("[cut at Excel's limit]")
