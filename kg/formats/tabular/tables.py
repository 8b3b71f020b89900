"""Tables as spreadsheets and R save them: CSV, TSV and xlsx."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import NamedTuple

from kg.formats import files
from kg.formats.files import File
from kg.formats.tabular import workbooks
from kg.problems import Unreadable
from kg.wording import BUILT_IN

_MISSING, _UNKNOWN, _DITTO = (
    frozenset(word for word, _ in BUILT_IN.written(name)) for name in ("cell_missing", "cell_unknown", "cell_ditto")
)
_PADDING = " \t\r\n\u3000\u00a0\u200b\ufeff\0"
_BRACKETS = "()[]（）〔〕【】"
# A text that is quoted in one of these columns may well be 同上.
_QUOTING = frozenset({"text", "matched"})
# A table that was pasted from Markdown brings along its fence, or the rule under its header.
_MARKUP = re.compile(r"\s*(?:```+|~~~+)\s*|[ :]*---[ :-]*")
ROWS_ABOVE_HEADER = 20

type Sample = Sequence[Sequence[str]]  # the cells of some rows
type Records = Iterator[tuple[int, list[str]]]
# How much a row looks like the header; 0 for not at all.
type Score = Callable[[Sequence[str]], int]


class Table(NamedTuple):
    sheet: str | None
    headers: list[str]
    rows: Records  # with the number that a spreadsheet shows


def shown_name(file: File, sheet: str | None) -> str:
    """What the report of a build calls a table."""
    return file.steps[-1] + (f", sheet {sheet}" if sheet else "")


def header_key(header: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header)).casefold()


def literal(cell: str) -> str:
    """A cell less its padding, and empty if a program wrote it for a missing value."""
    cell = cell.strip(_PADDING)
    return "" if cell in _MISSING else cell


def value(cell: str) -> str:
    """The same, and empty too if a person wrote that there is no value.

    >>> value("不詳"), value("[Unknown]"), value("NA"), value("Na"), value("無錫")
    ('', '', '', 'Na', '無錫')
    """
    cell = literal(cell)
    return "" if cell.strip(_BRACKETS).lower() in _UNKNOWN else cell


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


def _under_header(sheet: str | None, records: Records, score: Score, dittos: bool) -> tuple[int, Table] | None:
    top = list(islice(records, ROWS_ABOVE_HEADER))
    best, position = max(((score(cells), -n) for n, (_, cells) in enumerate(top)), default=(0, 0))
    if not best:
        return None
    (_, headers), below = top[-position], top[1 - position :]
    if sheet and below:
        # A header that is merged with the cell below it is no value of that row.
        number, cells = below[0]
        below[0] = number, ["" if headers[n : n + 1] == [cell] else cell for n, cell in enumerate(cells)]
    rows = _rows(chain(below, records), headers)
    return best, Table(sheet, [header.strip() for header in headers], _repeated(rows, headers) if dittos else rows)


def _rows(records: Records, headers: list[str]) -> Records:
    for number, cells in records:
        if cells != headers and any(map(literal, cells)) and not _MARKUP.fullmatch("".join(cells)):
            yield number, cells if len(cells) >= len(headers) else cells + [""] * (len(headers) - len(cells))


def _repeated(rows: Records, headers: list[str]) -> Records:
    """Each ditto mark gives way to the cell above it."""
    quoting = {n for n, header in enumerate(headers) if header_key(header) in _QUOTING}
    above = [""] * len(headers)
    for number, cells in rows:
        plain = list(map(str.lower, map(str.strip, cells[: len(headers)], repeat(_PADDING))))
        if not _DITTO.isdisjoint(plain):
            for n, cell in enumerate(plain):
                if cell in _DITTO and n not in quoting:
                    cells[n] = above[n]
        above = cells.copy()
        yield number, cells


def read(
    file: File, workbook: bool, encoding: str | None, score: Score, *, dittos: bool = True
) -> Iterator[Table | str]:
    """The table in a file or on each sheet, under whichever row and separator make the best header.

    For a sheet with no such header, its name. Without `dittos`, a ditto mark stays as it was typed.
    """
    if workbook:
        for name, records in workbooks.sheets(file):
            found = _under_header(name, records, score, dittos)
            yield found[1] if found else name
        return
    text, candidates, faults = files.decode(file.read(), encoding), list[tuple[int, Table]](), list[Unreadable]()
    for separator in ",;\t|":
        try:
            candidates += filter(None, [_under_header(None, _records(text, separator), score, dittos)])
        except Unreadable as error:
            if any(score(line.split(separator)) for line in text.split("\n", ROWS_ABOVE_HEADER)[:ROWS_ABOVE_HEADER]):
                faults.append(error)
    if candidates:
        yield max(candidates, key=lambda candidate: candidate[0])[1]
    elif faults:
        raise faults[0]
