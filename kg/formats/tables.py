"""Tables as spreadsheets and R save them."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from kg.formats import files
from kg.problems import Problem, Unreadable

_MISSING = frozenset({"", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "UNK", "<NA>"})
_ROWS_ABOVE_HEADER = 20
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "cp1252"]


class Table(NamedTuple):
    headers: list[str]
    rows: Iterator[tuple[int, list[str]]]  # with the number that a spreadsheet shows; a missing value is ""


def header_key(header: str) -> str:
    return re.sub(r"[\W_]+", "", header).casefold()


def _encoding(data: bytes) -> str:
    """Excel saves in the code page of its country, and does not say which."""
    import chardet

    return chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"] or "utf-8"


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(files.MAX_FILE_BYTES)
    reader, number, line = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True), 0, 0
    try:
        for number, cells in enumerate(reader, 1):
            line = reader.line_num
            yield number, cells
    except csv.Error as error:
        message = f"a quotation mark is not closed, or the file is cut short ({error}). Mend the row and save it again."
        raise Unreadable(message, f"row {number + 1}, line {line + 1}") from None


def read(file: files.File, is_header: Callable[[Sequence[str]], bool], problems: list[Problem]) -> Table | None:
    """The rows under the first one that is a header, with whichever separator makes it one."""
    data = file.read()
    encoding = _encoding(data)
    text = files.decode(data, encoding)
    for separator in ",;\t|":
        records = _records(text, separator)
        try:
            headers = next((cells for _, cells in islice(records, _ROWS_ABOVE_HEADER) if is_header(cells)), None)
        except Unreadable:
            continue
        if headers is not None:
            if not encoding.lower().startswith(("utf", "ascii")):
                message = f"it is not UTF-8, and was read as {encoding}. If its text looks wrong, save it as UTF-8."
                problems.append(Problem("note", "encoding", message, file=str(file)))
            return Table([header.strip() for header in headers], _rows(records, len(headers)))
    return None


def _rows(records: Iterator[tuple[int, list[str]]], width: int) -> Iterator[tuple[int, list[str]]]:
    for number, cells in records:
        cells = ["" if cell.strip() in _MISSING else cell for cell in cells]
        if any(cells):
            yield number, cells + [""] * (width - len(cells))
