"""A deposit's tables, and the codebook that describes them."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from kg import resources
from kg.display import SEVERAL
from kg.export import attributes
from kg.export.redaction import without_folders
from kg.formats.tabular.spreadsheets import inert
from kg.store.database import column_types, quoted

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_TYPES = {"INTEGER": "integer", "BIGINT": "integer", "DOUBLE": "number", "BOOLEAN": "boolean", "DATE": "date"}
_VARIABLES = """
SELECT min(name), min(owner), array_to_string(list_sort(list(DISTINCT document)), ', ')
FROM variables WHERE value NOTNULL AND owner_id IN (SELECT id FROM {view}) GROUP BY lower(name) ORDER BY 1
"""


class Column(NamedTuple):
    """A row of the codebook."""

    table: str
    column: str
    type: str
    description: str
    refers_to: str | None  # as "persons.person_id"
    filled: int


class DepositTable(NamedTuple):
    name: str
    description: str
    key: str | None
    view: str
    columns: list[Column]
    rows: int


@cache
def _codebook() -> dict[str, Any]:
    return tomllib.loads(resources.text("export/deposit/codebook.toml"))


def _refers_to(table: str, column: str) -> str | None:
    tables, other = _codebook()["tables"], _codebook()["references"].get(column)
    if other in (None, table) or column in tables[table].get("unchecked", ()):
        return None
    return f"{other}.{tables[other]['key']}"


def _described(connection: DuckDBPyConnection, name: str, view: str, variables: Mapping[str, str]) -> DepositTable:
    """`variables` describes the columns that are the user's own."""
    entry = _codebook()["tables"][name]
    descriptions = _codebook()["columns"] | entry.get("columns", {}) | variables
    [(rows, *filled)] = connection.execute(f"SELECT count(*), count(COLUMNS(*)) FROM {view}").fetchall()
    columns = [
        Column(
            table=name,
            column=column,
            type=_TYPES.get(type_, "string"),
            description=descriptions[column],
            refers_to=None if column in variables else _refers_to(name, column),
            filled=number,
        )
        for (column, type_), number in zip(column_types(connection, view).items(), filled, strict=True)
    ]
    return DepositTable(name, entry["description"], entry.get("key"), view, columns, rows)


def _with_variables(connection: DuckDBPyConnection, name: str, meanings: Mapping[str, str]) -> DepositTable:
    """The table with a column for each variable that one of its rows has. The user's `meanings` describe those."""
    view = f"deposit_{name}"
    taken = list(column_types(connection, view))
    if "id" not in taken:
        return _described(connection, name, view, {})
    own = [column for column in taken if column != "id"]
    headers, descriptions, of_claims = {}, {}, False
    for header, owner, documents in connection.execute(_VARIABLES.format(view=view)).fetchall():
        column = attributes.free_name(str(inert(" ".join(header.split()))), taken)
        taken.append(column.lower())
        headers[column], of_claims = header, owner == "claim"
        origin = f"A variable of the {owner}, from the column “{header}” of {documents}."
        several = f"Several values are parted by “{SEVERAL}”." * (not of_claims)
        descriptions[column] = " ".join(filter(None, (meanings.get(header.lower()), origin, several)))
    rows = (
        attributes.joined(view, own, headers, of_claims)
        if headers
        else f"SELECT {', '.join(map(quoted, own))} FROM {view}"
    )
    connection.execute(f"CREATE TEMP VIEW wide_{name} AS {rows}")
    return _described(connection, name, f"wide_{name}", descriptions)


def define(connection: DuckDBPyConnection, meanings: Mapping[str, str]) -> Iterator[DepositTable]:
    """Each table as a view. The last is the codebook of the others."""
    from kg.store import schema  # here, since every other export would pay for its import

    connection.execute("CREATE TEMP VIEW origins AS " + resources.text("questions/homes.sql"))
    connection.execute(
        resources.text("export/deposit/tables.sql").format(corrections=without_folders("corrections"), several=SEVERAL)
    )
    meanings = {header.lower(): meaning for header, meaning in meanings.items()}
    *names, last = _codebook()["tables"]
    columns = []
    for name in names:
        yield (table := _with_variables(connection, name, meanings))
        columns += table.columns
    schema.replace_table(connection, "deposit_codebook", Column, columns, temporary=True)
    yield _described(connection, last, "deposit_codebook", {})
