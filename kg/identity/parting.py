"""A decision that some rows of a table are about another person or body than the other rows of that name.

It is written with row numbers, and is then kept by what the rows say, so that it follows them when they are sorted.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from kg.facts import merge_keys
from kg.facts.mentions import digest
from kg.identity.decisions import Side
from kg.identity.locating import Known, Unfit

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_ROWS = re.compile(r"(?:(.*?)[\s,:]+)?rows?\s*(\d{1,7}(?:\s*(?:[,;–-]|and|\s)\s*\d{1,7})*)", re.I)
_KEY = "rows"
# Each line of a table that names one of the records. A row with no claim stands on the line of its number.
_LINES = """
SELECT entity_id, document, start_char,
       (SELECT min(row) FROM claims WHERE claims.document = mentions.document
        AND mentions.start_char BETWEEN claims.start_char AND claims.end_char),
       coalesce(
           (SELECT min(attributes) FROM claims WHERE claims.document = mentions.document
            AND mentions.start_char BETWEEN claims.start_char AND claims.end_char),
           (SELECT min(value) FROM facts WHERE facts.mention_id = mentions.mention_id AND property = 'attributes'), '')
FROM mentions WHERE entity_id IN ? AND document IN (SELECT document FROM documents WHERE genre = 'table') ORDER BY 2, 3
"""


class Line(NamedTuple):
    record: str
    document: str
    number: int
    start: int
    end: int
    cells: str  # a digest of them
    further: str  # a digest of its variables, which may only count the rows


def is_meant(side: Side) -> bool:
    return bool(_ROWS.fullmatch(side.document))


def _lines(connection: DuckDBPyConnection, records: Sequence[Known]) -> list[Line]:
    found = connection.execute(_LINES, [[one.record_id for one in records]]).fetchall()
    names = sorted({row[1] for row in found})
    texts = dict(connection.execute("SELECT document, text FROM documents WHERE document IN ?", [names]).fetchall())
    lines = []
    for record, document, offset, number, further in found:
        text = texts[document]
        start, end = text.rfind("\n", 0, offset) + 1, text.index("\n", offset)
        if number is None and text.startswith("\n"):
            number = text.count("\n", 0, start) + 1
        lines.append(Line(record, document, number or 0, start, end, digest(text[start:end])[:8], digest(further)[:4]))
    return list(dict.fromkeys(lines))


def _by_number(lines: list[Line], document: str, written: str, name: str) -> list[Line]:
    ranges = [(int(first), int(last or first)) for first, last in re.findall(r"(\d+)(?:\s*[–-]\s*(\d+))?", written)]
    own = [one for one in lines if document in ("", one.document)]
    for first, last in ranges:
        if not any(first <= one.number <= last for one in own):
            raise Unfit(f"row {first} of {document or 'its table'} does not name “{name}”")
    return [one for one in own if any(first <= one.number <= last for first, last in ranges)]


def _by_content(lines: list[Line], document: str, key: str, name: str) -> list[Line]:
    left, found = [one for one in lines if one.document == document] or list(lines), []
    for cells, further in re.findall(r"-(\w{8})(\w{4})", key):
        alike = [one for one in left if one.cells == cells]
        same = [one for one in alike if one.further == further]
        if not same and len(alike) != 1:
            raise Unfit(f"a row of “{name}” has changed. Give the rows' present numbers, and clear other_key")
        found.append(line := (same or alike)[0])
        left.remove(line)
    return found


def rows_meant(connection: DuckDBPyConnection, records: Sequence[Known], side: Side, other: Side) -> list[Line]:
    written, lines = _ROWS.fullmatch(other.document), _lines(connection, records)
    assert written
    document = written[1] or side.document
    if other.key.startswith(_KEY) and not other.document_retyped:
        found = _by_content(lines, document, other.key.partition("/")[0], side.name)
    else:
        found = _by_number(lines, document, written[2], side.name)
    if len({one[:2] for one in found}) != 1:
        raise Unfit(f"those rows are not all of one “{side.name}” in one table. Give its document, or a row for each")
    if len(found) == sum(one.record == found[0].record for one in lines) and merge_keys.is_local(records[0].merge_key):
        raise Unfit(f"“{side.name}” has no other rows to part them from")
    return found


def key_of(lines: Sequence[Line]) -> str:
    return "-".join([_KEY, *sorted(one.cells + one.further for one in lines)]) + "/0"
