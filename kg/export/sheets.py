"""The tables as CSV or xlsx for Excel."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg.export import streams
from kg.export.options import Options
from kg.export.redaction import without_folders
from kg.formats.tabular.spreadsheets import inert_row
from kg.problems import one_of
from kg.store import database
from kg.store.kinds import claim_views

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

TABLES = [
    *(view.name for view in claim_views() if view.name != "affiliations"),
    "careers",
    "entities",
    "names",
    "facts",
    "variables",
    "places",
    "documents",
    "mentions",
    "problems",
]


def rows(connection: DuckDBPyConnection, table: str) -> Iterator[tuple[Any, ...]]:
    return database.stream(connection.execute(without_folders(table)))


def _table(connection: DuckDBPyConnection, table: str) -> Iterator[Sequence[Any]]:
    """A table that the user names."""
    listed = "SELECT table_name FROM duckdb_columns() WHERE database_name = 'graph' GROUP BY 1 ORDER BY 1"
    names = [name for (name,) in connection.execute(listed).fetchall()]
    return flat(connection, one_of("table", table, names))


def flat(connection: DuckDBPyConnection, table: str) -> Iterator[Sequence[Any]]:
    """The header, and then the rows with their lists as text."""
    types = database.column_types(connection, table)
    columns = (
        f"in_one_cell({database.quoted(name)})" if type_.endswith("[]") else database.quoted(name)
        for name, type_ in types.items()
    )
    yield list(types)
    yield from database.stream(connection.execute(f"SELECT {', '.join(columns)} FROM ({without_folders(table)})"))


def write_lines(path: Path, lines: Iterable[Sequence[Any]], compressed: bool = False) -> None:
    with io.TextIOWrapper(streams.opened(path, compressed), "utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(inert_row, lines))


def write_csv(connection: DuckDBPyConnection, path: Path, options: Options) -> None:
    write_lines(path, _table(connection, options.table or "tenures"), options.compressed)


def write_xlsx(connection: DuckDBPyConnection, path: Path, options: Options) -> None:
    from kg.export import workbooks  # here, since every other export would pay for its import

    workbooks.write(
        path, ((table, _table(connection, table)) for table in ([options.table] if options.table else TABLES))
    )
