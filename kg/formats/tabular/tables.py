"""Tables as spreadsheets and R save them: CSV, TSV and xlsx."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, time
from itertools import islice
from typing import NamedTuple

from kg.formats import files
from kg.formats.files import File
from kg.problems import Unreadable

_MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "UNK", "-", "—"})
ROWS_ABOVE_HEADER = 20

Records = Iterator[tuple[int, list[str]]]
# How much a row looks like the header; 0 for not at all.
Score = Callable[[Sequence[str]], int]


class Table(NamedTuple):
    sheet: str | None
    headers: list[str]
    rows: Records  # with the number that a spreadsheet shows


def header_key(header: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header)).casefold()


def value(cell: str) -> str:
    """A cell less its padding, and empty if it says that there is no value."""
    cell = cell.strip(" \t\r\n\u3000\u00a0\u200b\ufeff\0")
    return "" if cell in _MISSING else cell


def whole(cell: str) -> str:
    """
    >>> whole("323.0"), whole("323,00"), whole("v1.0")
    ('323', '323', 'v1.0')
    """
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell) if cell.endswith("0") else cell


def _records(text: str, separator: str) -> Records:
    csv.field_size_limit(files.MAX_FILE_BYTES)
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=separator != "\t", strict=True)
    number = line = 0
    while True:
        position = stream.tell()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            stream.seek(position)
            row = stream.readline()
            # "Tom" Wang, typed by hand, is not quoted as CSV wants it, but can mean only one thing.
            if row.count('"') % 2:
                message = f"a quotation mark is not closed, or the file is cut short ({error}). Mend the row."
                raise Unreadable(message, f"row {number + 1}, line {line + 1}") from None
            cells = next(csv.reader([row], delimiter=separator))
        number, line = number + 1, reader.line_num
        yield number, cells


def _under_header(sheet: str | None, records: Records, score: Score) -> tuple[int, Table] | None:
    top = list(islice(records, ROWS_ABOVE_HEADER))
    best, position = max(((score(cells), -n) for n, (_, cells) in enumerate(top)), default=(0, 0))
    if not best:
        return None
    _, headers = top[-position]
    rows = _rows([*top[1 - position :]], records, headers)
    return best, Table(sheet, [header.strip() for header in headers], rows)


def _rows(first: Iterable[tuple[int, list[str]]], rest: Records, headers: list[str]) -> Records:
    for records in (first, rest):
        for number, cells in records:
            if cells != headers and any(map(value, cells)):
                yield number, cells if len(cells) >= len(headers) else cells + [""] * (len(headers) - len(cells))


def _cell(content: object) -> str:
    if isinstance(content, float) and content.is_integer():
        return str(int(content))
    return str(content.date() if isinstance(content, datetime) and content.time() == time() else content)


def _sheets(file: File) -> Iterator[tuple[str, Records]]:
    from python_calamine import CalamineError, CalamineWorkbook

    if sum(entry.size for entry in file.entries()) > files.MAX_FILE_BYTES:
        raise Unreadable(f"it unpacks to more than {files.MAX_FILE_BYTES >> 20} MB. Save it in parts, or as CSV.")
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.read()))
        for name in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            yield name, ((number, list(map(_cell, cells))) for number, cells in enumerate(rows, 1))
    except CalamineError as error:
        raise Unreadable(f"the workbook is damaged ({error}). Save it again as xlsx or CSV.") from None


def read(file: File, workbook: bool, encoding: str | None, score: Score) -> Iterator[Table | str]:
    """The table in a file or on each sheet, under whichever row and separator make the best header.

    For a sheet with no such header, its name.
    """
    if workbook:
        for name, records in _sheets(file):
            found = _under_header(name, records, score)
            yield found[1] if found else name
        return
    text, candidates, faults = files.decode(file.read(), encoding), list[tuple[int, Table]](), list[Unreadable]()
    for separator in ",;\t|":
        try:
            candidates += filter(None, [_under_header(None, _records(text, separator), score)])
        except Unreadable as error:
            if any(score(line.split(separator)) for line in text.split("\n", ROWS_ABOVE_HEADER)[:ROWS_ABOVE_HEADER]):
                faults.append(error)
    if candidates:
        yield max(candidates, key=lambda candidate: candidate[0])[1]
    elif faults:
        raise faults[0]
