"""Leaving the sources' text out of an export."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_SOURCE_TEXT = {
    "documents": "text",
    "mentions": "text",
    "tenures": "passage",
    "degrees": "passage",
    "problems": "message",
}


def hide_source_text(connection: "DuckDBPyConnection") -> None:
    """Views without the text take the place of the tables, so that no format can leak it."""
    for table, column in _SOURCE_TEXT.items():
        connection.execute(
            f"CREATE TEMP VIEW {table} AS SELECT * REPLACE (NULL::VARCHAR AS {column}) FROM graph.{table}"
        )
