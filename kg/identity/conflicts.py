"""Giving a doubt about a record its place in the text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kg.problems import Problem

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Until records are merged, a mention's `entity_id` is the id of its record.
_FIRST_MENTIONS = """
SELECT entity_id, document, min([start_char, end_char]) FROM mentions
WHERE entity_id IN (SELECT unnest(?)) AND start_char NOTNULL GROUP BY ALL
"""


def placed(connection: DuckDBPyConnection, doubts: Sequence[tuple[str, Problem]]) -> list[Problem]:
    """Each problem comes with a record's id, and gets the place where its document first names that record."""
    rows = connection.execute(_FIRST_MENTIONS, [[record for record, _ in doubts]]).fetchall() if doubts else []
    places = {(record, document): {"start_char": start, "end_char": end} for record, document, (start, end) in rows}
    return [problem._replace(**places.get((record, problem.document), {})) for record, problem in doubts]
