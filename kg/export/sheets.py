"""The tables as CSV or xlsx for Excel."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg.export import rdf
from kg.export.options import Options
from kg.export.redaction import without_folders
from kg.formats.tabular.spreadsheets import inert
from kg.problems import KgError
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
MAX_ROWS, MAX_CELL = 1_048_575, 32_767  # Excel's


def rows(connection: "DuckDBPyConnection", table: str) -> Iterator[tuple[Any, ...]]:
    return database.stream(connection.execute(without_folders(table)))


def _table(connection: "DuckDBPyConnection", table: str) -> Iterator[list[Any]]:
    """A table that the user names."""
    names = [
        name
        for (name,) in connection.execute(
            "SELECT table_name FROM duckdb_columns() WHERE database_name = 'graph' GROUP BY 1 ORDER BY 1"
        ).fetchall()
    ]
    if table not in names:
        raise KgError(f"There is no table “{table}”. Use one of: {', '.join(names)}.")
    return flat(connection, table)


def flat(connection: "DuckDBPyConnection", table: str) -> Iterator[list[Any]]:
    """The header, and then the rows with their lists as text."""
    yield [name for name, *_ in connection.execute(f"DESCRIBE FROM {table}").fetchall()]
    yield from (
        [" | ".join(value) if isinstance(value, list) else value for value in row] for row in rows(connection, table)
    )


def write_lines(path: Path, lines: Iterable[Iterable[Any]], compressed: bool = False) -> None:
    with io.TextIOWrapper(rdf.opened(path, compressed), "utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(inert, line) for line in lines)


def write_csv(connection: "DuckDBPyConnection", path: Path, options: Options) -> None:
    write_lines(path, _table(connection, options.table or "tenures"), options.compressed)


def _add_sheets(workbook: Any, table: str, lines: Iterator[list[Any]]) -> None:
    """A table that is too long goes on in further sheets, and a text that is too long says that it was cut."""
    header, bold = next(lines), workbook.add_format({"bold": True})
    for number, line in enumerate(chain([None], lines)):
        page, row = divmod(max(number - 1, 0), MAX_ROWS)
        if number == 0 or (page and not row):
            sheet = workbook.add_worksheet(table + f" {page + 1}" * bool(page))
            for column, name in enumerate(header):
                sheet.write_string(0, column, name, bold)
            sheet.freeze_panes(1, 0)
        for column, value in enumerate(line or ()):
            if isinstance(value, int | float):
                sheet.write(row + 1, column, value)
            elif value is not None:
                text = str(value)
                shown = text if len(text) <= MAX_CELL else text[: MAX_CELL - 30] + "… [cut at Excel's limit]"
                sheet.write_string(row + 1, column, shown)


def write_xlsx(connection: "DuckDBPyConnection", path: Path, options: Options) -> None:
    write_workbook(
        path, ((table, _table(connection, table)) for table in ([options.table] if options.table else TABLES))
    )


def write_workbook(path: Path, tables: Iterable[tuple[str, Iterator[list[Any]]]]) -> None:
    """Each table is a name, and its header followed by its rows."""
    import xlsxwriter

    # On a full disk xlsxwriter fails again in closing. So it packs into memory, and is closed only if all went well.
    packed = io.BytesIO()
    workbook = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    for table, lines in tables:
        _add_sheets(workbook, table, lines)
    workbook.close()
    path.write_bytes(packed.getbuffer())
