"""The cells of an xlsx workbook, as its sheets show them.

A sheet is read as the list of its filled cells, so a stray one far from the table costs no more than any other.
"""

import io
import posixpath
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from xml.etree.ElementTree import Element, ParseError, fromstring, iterparse
from zipfile import BadZipFile, ZipFile

from kg.formats import files
from kg.formats.files import File
from kg.formats.tabular import number_formats
from kg.problems import Unreadable

_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]+(\d+)""")
_ESCAPED = re.compile("_x(00[0-9A-Fa-f]{2})_")
_FILLED = re.compile(rb""" r=["']([A-Z]{1,3})\d[^>/]*>""")
_MOST_COLUMNS, _WIDEST_TABLE = 16384, 256


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ParseError, LookupError, ValueError) as error:
        raise Unreadable(f"the workbook is damaged ({error}). Save it again as xlsx or CSV.") from None


@cache
def _column(letters: str) -> int:
    """A is 0."""
    number = sum((ord(letter) - 64) * 26**n for n, letter in enumerate(reversed(letters.upper())))
    if not 0 < number <= _MOST_COLUMNS:
        raise ValueError(f"there is no column {letters[:9]}")
    return number - 1


def _each(xml: bytes, tag: str) -> Iterator[Element]:
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag.endswith("}" + tag):
            yield element
            element.clear()


def _text(string: Element) -> str:
    """Its runs of text, without the phonetic guides."""
    runs = (part.findtext("{*}t") if part.tag.endswith("}r") else part.text for part in string if part.tag[-2] == "}")
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), "".join(filter(None, runs)))


class _Workbook:
    def __init__(self, archive: ZipFile) -> None:
        parts = {name.replace("\\", "/").lower(): partial(archive.read, name) for name in archive.namelist()}
        book = fromstring(parts["xl/workbook.xml"]())
        links = list(fromstring(parts["xl/_rels/workbook.xml.rels"]()))
        paths = {one.get("Id"): posixpath.join("/xl", one.attrib["Target"]).lower() for one in links}
        by_id = {id_: parts.get(posixpath.normpath(path)[1:]) for id_, path in paths.items()}
        by_type = {one.attrib["Type"].rpartition("/")[2]: by_id[one.get("Id")] for one in links}
        self.sheets = {
            sheet.attrib["name"]: by_id[id_]
            for sheet in book.iterfind("{*}sheets/{*}sheet")
            for attribute, id_ in sheet.items()
            if attribute.endswith("}id") and id_
        }
        strings, styles = by_type.get("sharedStrings"), by_type.get("styles")
        self._strings = [_text(one) for one in _each(strings(), "si")] if strings else []
        from_1904 = any(one.get("date1904") in ("1", "true") for one in book.iterfind("{*}workbookPr"))
        self._displays = _displays(fromstring(styles()), from_1904) if styles else {}

    def _shown(self, cell: Element) -> str:
        kind, content = cell.get("t", "n"), None
        for part in cell:
            if part.tag.endswith("}is"):
                return _text(part)
            if part.tag.endswith("}v"):
                content = part.text
        if not content or kind == "e":
            return ""
        if kind == "s":
            return self._strings[int(content)]
        if kind == "n":
            return self._displays.get(cell.get("s", "0"), number_formats.plain)(float(content))
        if kind == "b":
            return str(content in ("1", "true"))
        return content.removesuffix("T00:00:00") if kind == "d" else content

    def _filled(self, xml: bytes) -> Iterator[tuple[int, dict[int, str]]]:
        number = 0
        for row in _each(xml, "row"):
            number, column, cells = int(row.get("r", number + 1)), -1, {}
            for cell in row:
                column = _column(place.rstrip("0123456789")) if (place := cell.get("r")) else column + 1
                if (shown := self._shown(cell)) and not shown.isspace():
                    cells[column] = shown
            if cells:
                yield number, cells

    def rows(self, xml: bytes) -> Iterator[tuple[int, list[str]]]:
        """A cell that is merged over several rows stands in each of them that has anything of its own."""
        with _explained():
            last_rows = {(int(top), _column(left.decode())): int(last) for left, top, last in _MERGED.findall(xml)}
            # A column need not have a header, so every row is as wide as the sheet's last filled column.
            width = 1 + max(map(_column, map(bytes.decode, set(_FILLED.findall(xml)))), default=0)
            running: dict[int, tuple[int, str]] = {}
            for number, cells in self._filled(xml):
                if last_rows:
                    running = {column: merged for column, merged in running.items() if merged[0] >= number}
                    running |= {n: (last_rows[number, n], cells[n]) for n in cells if (number, n) in last_rows}
                    cells |= {column: shown for column, (_, shown) in running.items()}
                row = [""] * max(min(width, _WIDEST_TABLE), max(cells) + 1)
                for column, shown in cells.items():
                    row[column] = shown
                yield number, row


def _displays(styles: Element, from_1904: bool) -> dict[str, Callable[[float], str]]:
    """How each style shows a number."""
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = number_formats.BUILT_IN | {int(one.attrib["numFmtId"]): one.get("formatCode", "") for one in own}
    return {
        str(n): number_formats.display(codes.get(int(style.get("numFmtId", 0)), ""), from_1904)
        for n, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    }


def sheets(file: File) -> Iterator[tuple[str, Iterator[tuple[int, list[str]]]]]:
    """Each sheet's name and its rows, with the numbers that a spreadsheet shows."""
    if sum(entry.size for entry in file.entries()) > files.MAX_FILE_BYTES:
        raise Unreadable(f"it unpacks to more than {files.MAX_FILE_BYTES >> 20} MB. Save it in parts, or as CSV.")
    with _explained():
        workbook = _Workbook(ZipFile(io.BytesIO(file.read())))
        for name, sheet in workbook.sheets.items():
            if sheet is None:
                raise ValueError(f"its sheet {name} is missing")
            yield name, workbook.rows(sheet())
