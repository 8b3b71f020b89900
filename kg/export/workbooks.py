"""Writing tables as an xlsx workbook.

xlsxwriter makes the workbook, with the header of each sheet. The rows under it are written here, as xlsxwriter would
write them, since it takes five times as long over each cell.
"""

import io
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter
from xlsxwriter.utility import xl_col_to_name, xl_range

MAX_ROWS, MAX_CELL = 1_048_575, 32_767  # Excel's
_END_OF_ROWS = b"</sheetData>"
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
# Excel reads _x0001_ as a control character, so the first _ of a text that looks like that is itself written so.
_ESCAPED = re.compile("[&<>\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class _Sheet(NamedTuple):
    name: str
    header: Sequence[str]
    rows: IO[bytes]  # as XML
    length: int


def _escape(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0]) or f"_x{ord(found[0]):04X}_"


@lru_cache(maxsize=4096)  # most cells repeat a recent one
def _text_cell(text: str) -> str:
    """Text is never a formula, and one that is too long says that it was cut."""
    if len(text) > MAX_CELL:
        text = text[: MAX_CELL - 30] + "… [cut at Excel's limit]"
    text = _ESCAPED.sub(_escape, text)
    spaces = "" if text == text.strip() else ' xml:space="preserve"'
    return f' t="inlineStr"><is><t{spaces}>{text}</t></is></c>'


def _cell(value: object) -> str:
    """A cell's XML after its address."""
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v></c>'
    return f"><v>{value:.16G}</v></c>" if isinstance(value, (int, float)) else _text_cell(str(value))


def _write_rows(file: IO[bytes], width: int, lines: Iterable[Sequence[Any]]) -> int:
    """Returns how many there were."""
    letters, length = [xl_col_to_name(column) for column in range(width)], 0
    for length, line in enumerate(lines, 1):
        row = str(length + 1)
        cells = [
            f'<c r="{letter}{row}"{_cell(value)}'
            for letter, value in zip(letters, line, strict=True)
            if value is not None
        ]
        file.write(f'<row r="{row}">{"".join(cells)}</row>'.encode())
    return length


def _pages(lines: Iterator[Sequence[Any]]) -> Iterator[Iterable[Sequence[Any]]]:
    """A table that is too long goes on in further sheets, and an empty one has a sheet too."""
    yield islice(lines, MAX_ROWS)
    for first in lines:
        yield chain([first], islice(lines, MAX_ROWS - 1))


def _without_rows(sheets: Iterable[_Sheet]) -> ZipFile:
    with xlsxwriter.Workbook(packed := io.BytesIO(), {"in_memory": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        for sheet in sheets:
            added = workbook.add_worksheet(sheet.name)
            for column, name in enumerate(sheet.header):
                added.write_string(0, column, name, bold)
            added.freeze_panes(1, 0)
    return ZipFile(packed)


def _pack(path: Path, sheets: Sequence[_Sheet]) -> None:
    by_part = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(sheets, 1)}
    with _without_rows(sheets) as empty, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=3) as whole:
        for part in empty.namelist():
            if not (sheet := by_part.get(part)):
                whole.writestr(part, empty.read(part))
                continue
            start, end = empty.read(part).split(_END_OF_ROWS)
            extent = xl_range(0, 0, sheet.length, len(sheet.header) - 1).encode()
            # Only a sheet that nears 2 GB is packed as ZIP64, which some spreadsheets cannot open.
            with whole.open(part, "w", force_zip64=sheet.rows.tell() > 2e9) as file:
                file.write(re.sub(rb'(?<=<dimension ref=")[^"]*', extent, start))
                sheet.rows.seek(0)
                shutil.copyfileobj(sheet.rows, file)
                file.write(_END_OF_ROWS + end)


def write(path: Path, tables: Iterable[tuple[str, Iterator[Sequence[Any]]]]) -> None:
    """Each table is a name, and its header followed by its rows. `path` must lie in a scratch folder."""
    sheets = []
    with ExitStack() as files:
        for table, lines in tables:
            header = next(lines)
            for number, page in enumerate(_pages(lines), 1):
                rows = files.enter_context(tempfile.TemporaryFile(dir=path.parent))
                name = table if number == 1 else f"{table} {number}"
                sheets.append(_Sheet(name, header, rows, _write_rows(rows, len(header), page)))
        _pack(path, sheets)
