"""Rows that cite an entry by its DocId, and mean its subject though they give another name than its heading."""

from typing import TYPE_CHECKING

from kg import resources
from kg.identity.conflicts import placed
from kg.problems import Problem

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_MISNAMED = """
SELECT record_id, name, document, cited, subject_id, subject FROM cited_subjects WHERE misnamed ORDER BY ALL
"""


def find(connection: DuckDBPyConnection, problems: list[Problem]) -> dict[str, str]:
    """Make the temporary table `cited_subjects`. Returns the names that subjects keep against a table's slips."""
    connection.execute(resources.text("identity/cited_subjects.sql"))
    labels, doubts = dict[str, str](), list[tuple[str, Problem]]()
    for record, name, table, cited, subject_id, subject in connection.execute(_MISNAMED).fetchall():
        labels[subject_id] = subject
        message = (
            f"“{name}” is taken for {subject}, the subject of {cited}, since this table has one person for each entry "
            "and nearly all are the subjects. Correct the name or the DocId, or decide with kg review."
        )
        doubts.append((record, Problem("warning", "not the subject's name", message, document=table)))
    problems += placed(connection, doubts)
    return labels
