"""Tables and Arrow batches, both derived from the row types."""

from collections.abc import Sequence
from datetime import date
from functools import cache
from typing import Any, Literal, get_args, get_origin, get_type_hints

import pyarrow

from kg.facts.extraction import Rows
from kg.facts.rows import EntityId
from kg.store import kinds

ROW_TYPES: dict[str, Any] = {table: get_args(rows)[0] for table, rows in get_type_hints(Rows).items()}
# These hardly ever repeat, so trying a dictionary on them is wasted time.
_UNIQUE = {("mentions", "mention_id"), ("links", "source_id"), ("links", "target_id"), ("documents", "text")}
_UNIQUE |= {("claims", "claim_id"), ("claims", "passage"), ("claims", "mention_ids")}
_TYPES = {
    str: ("VARCHAR", pyarrow.string()),
    int: ("INTEGER", pyarrow.int32()),
    float: ("DOUBLE", pyarrow.float64()),
    bool: ("BOOLEAN", pyarrow.bool_()),
    date: ("DATE", pyarrow.date32()),
    list[str]: ("VARCHAR[]", pyarrow.list_(pyarrow.string())),
}


def _type(name: str, hint: Any) -> tuple[str, Any]:
    if name == "mcbd":
        return "BIGINT", pyarrow.int64()
    if get_origin(hint) is Literal:
        return _TYPES[str]
    return _TYPES[hint] if hint in _TYPES else _TYPES[get_args(hint)[0]]


@cache
def _types(row_type: Any) -> dict[str, tuple[str, Any]]:
    return {name: _type(name, hint) for name, hint in get_type_hints(row_type).items()}


def create_table(table: str) -> str:
    types = _types(ROW_TYPES[table])
    first = ["file", "document", "location"] if table == "problems" else []
    columns = (
        f'"{name}" {types[name][0]}' + " USING COMPRESSION uncompressed" * ((table, name) in _UNIQUE)
        for name in dict.fromkeys([*first, *types])
    )
    return f"CREATE TABLE {table} ({', '.join(columns)})"


def define_views(connection: Any) -> None:
    for view in kinds.claim_views():
        connection.execute(f"CREATE OR REPLACE VIEW {view.name} AS {view.query}")


def entity_columns(table: str) -> list[str]:
    return [name for name, hint in get_type_hints(ROW_TYPES[table], include_extras=True).items() if hint == EntityId]


def warm_up() -> None:
    """pyarrow imports pandas for its first array, which is slow. This lets a caller choose the moment."""
    pyarrow.array([0])


def to_arrow(rows: Sequence[tuple[Any, ...]]) -> Any:
    """Rows of one named tuple type, of which there must be some, as an Arrow table."""
    fields = [(name, kind) for name, (_, kind) in _types(type(rows[0])).items()]
    return pyarrow.Table.from_struct_array(pyarrow.array(rows, pyarrow.struct(fields)))


def insert(connection: Any, table: str, rows: Any) -> None:
    """`rows` is an Arrow table."""
    connection.register("batch", rows)
    connection.execute(f"INSERT INTO {table} BY NAME FROM batch")
    connection.unregister("batch")


def replace_table(
    connection: Any, table: str, row_type: Any, rows: Sequence[tuple[Any, ...]], temporary: bool = False
) -> None:
    columns = ", ".join(f'"{name}" {types[0]}' for name, types in _types(row_type).items())
    connection.execute(f"CREATE OR REPLACE {'TEMP ' * temporary}TABLE {table} ({columns})")
    if rows:
        insert(connection, table, to_arrow(rows))
