"""Knowing our own exports by their content, so that they are not read back and may be written again."""

import hashlib
import io
import re
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

from kg import resources
from kg.formats import answers, sniffing
from kg.formats.files import File

# "extended" is an export to which somebody has added columns or words.
State = Literal["as written", "extended"]

_OUR_VALUE = re.compile(r"\b(?:[a-z][0-9a-f]{16}|format_version)\b")
_YEAR = re.compile(r"^y-?\d*$")
_FEWEST_HEADERS = 3
_DISTINCTIVE = 9  # so many of our headers do not meet in a table by chance
# Formats that we write and never read: Turtle, N-Triples, JSON-LD, the XML ones, Parquet, GeoJSON and QuickStatements.
_NEVER_READ = re.compile(
    rb'@prefix \w+: <|<\w+:[^\s>]+> <\w+:[^\s>]+> |\[\{"@id":|<\?xml[^>]*>\s*<(?:rdf:RDF|graphml|gexf)\b|PAR1\x15'
    rb'|\{"type": "FeatureCollection", "generator": "histkg"'
    rb'|Q\d+\t(?:P\d+\t|[ALD][a-z]{2,3}(?:-\w+)?\t")'
)
_PICTURE = re.compile(rb"\x89PNG|%PDF|<\?xml[^>]*>\s*<!DOCTYPE svg")

DESCRIPTOR = "datapackage.json"  # of a deposit
# A text that people may edit, such as a deposit's README, bears a seal near its start: a digest of all the rest.
SEAL = "histkg-seal:"
_SEALED = re.compile(SEAL.encode() + rb"([0-9a-f]{32})")


def sealed(text: str) -> bytes:
    """The text with its digest after the first `SEAL` in it."""
    return text.replace(SEAL, SEAL + answers.digest(text.encode()), 1).encode()


@cache
def _tables() -> list[tuple[str, list[str]]]:
    return [(name, list(headers)) for name, *headers in resources.word_lines("formats/data/exports.txt")]


def table_state(headers: Sequence[str], rows: str | None = None) -> State | None:
    """`rows` is the text under the header. Where a header could be anybody's, they must be empty or look ours."""
    headers = list(dict.fromkeys(_YEAR.sub("yYEAR", header) for header in headers))
    rows_are_ours = rows is not None and (not rows.strip() or bool(_OUR_VALUE.search(rows)))
    for _, ours in _tables():
        if ours[-1] == "…" or len(ours) < _FEWEST_HEADERS:
            if rows_are_ours and ours in (headers, [*headers[: len(ours) - 1], "…"]):
                return "as written"
        elif headers == ours:
            return "as written"
    if len(headers) > _DISTINCTIVE and any(len(ours) >= _DISTINCTIVE and {*ours} < {*headers} for _, ours in _tables()):
        return "extended"
    return None


def _workbook_state(file: File) -> State | None:
    from python_calamine import CalamineError, CalamineWorkbook

    if sniffing.IN_EVERY_WORKBOOK not in {entry.members[-1] for entry in file.entries()}:
        return None
    states, names = list[State | None](), {name for name, _ in _tables()}
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.read()))
        for sheet in workbook.sheet_names:
            if sheet.rstrip(" 0123456789") not in names:
                return None
            header, *rows = workbook.get_sheet_by_name(sheet, load_merged_cells=False).to_python(nrows=2) or [[]]
            states.append(table_state(list(map(str, header)), " ".join(map(str, rows))))
    except CalamineError:
        return None
    return None if None in states else "extended" if "extended" in states else "as written"


def _is_changed_in_deposit(file: File) -> bool:
    """A deposit's tables may end in any columns, so only their checksums show that somebody has added one."""
    path = Path(file.path)
    try:
        listed = path.with_name(DESCRIPTOR).read_bytes()
    except OSError:
        return False
    return (
        f'"path": "{path.name}"'.encode() in listed and hashlib.sha256(file.read()).hexdigest().encode() not in listed
    )


def state(file: File, head: bytes) -> State | None:
    """Whether a file, which begins with `head`, is one of our exports.

    Raises:
        Unreadable: it cannot be opened.
    """
    if answers.is_answer(file):
        return "as written"
    if seal := _SEALED.search(head):
        is_whole = answers.digest(file.read().replace(seal[1], b"", 1)) == seal[1].decode()
        return "as written" if is_whole else "extended"
    if head.startswith(b"\x1f\x8b"):
        try:
            head = zlib.decompressobj(wbits=31).decompress(head, sniffing.HEAD_BYTES)
        except zlib.error:
            return None
    elif head.startswith(b"PK\x03"):
        return _workbook_state(file)
    if _PICTURE.match(head):
        # A scan is a historian's source. A PDF names its maker at the end.
        return "as written" if b"Matplotlib" in (file.read() if head.startswith(b"%PDF") else head) else None
    if _NEVER_READ.match(head):
        return "as written"
    header, *rows = sniffing.plain(head).decode(errors="replace").splitlines() or [""]
    # A spreadsheet may have saved it again, with quotation marks or another separator.
    headers = [cell.strip('"') for cell in re.split("[,;\t]", header)]
    found = table_state(headers, "\n".join(rows)) if len(headers) > 1 else None
    return "extended" if found and _is_changed_in_deposit(file) else found
