"""From the views `points` and `ties` to a networkx graph, a column at a time."""

from collections import deque
from collections.abc import Mapping
from itertools import compress, repeat
from operator import setitem
from typing import TYPE_CHECKING, Any

import pyarrow
from networkx import MultiGraph

from kg.networks.results import Network
from kg.store.kinds import claim_views
from kg.workers import garbage_collection_paused

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# These hardly ever repeat, so there is nothing to share.
_UNIQUE = ("id", "ids", "passage", *(view.name for view in claim_views()))


def _values(table: pyarrow.Table, name: str) -> list[Any]:
    """The values that a column has. Equal ones are one Python object."""
    column = table[name].drop_null()
    if name in _UNIQUE:
        return list(column.to_numpy())
    coded = column.combine_chunks().dictionary_encode()
    distinct = coded.dictionary.to_numpy(zero_copy_only=False).astype(object)
    values: list[Any] = distinct[coded.indices.to_numpy()].tolist()
    return values


def _set(rows: list[dict[str, Any]], table: pyarrow.Table, renamed: Mapping[str, str]) -> list[dict[str, Any]]:
    """Give each dictionary its row. A missing value is left out, since GraphML and GEXF cannot write None."""
    for name in table.column_names:
        column = table[name]
        having = compress(rows, column.is_valid().to_numpy().tolist()) if column.null_count else rows
        deque(map(setitem, having, repeat(renamed.get(name, name)), _values(table, name)), maxlen=0)
    return rows


def _attributes(table: pyarrow.Table, renamed: Mapping[str, str]) -> list[dict[str, Any]]:
    return _set([{} for _ in range(table.num_rows)], table, renamed)


def _table(connection: DuckDBPyConnection, view: str) -> Any:
    return connection.sql(f"FROM {view}").to_arrow_table()


def fill(network: Network, connection: DuckDBPyConnection, renamed: Mapping[str, str]) -> Network:
    points, ties = _table(connection, "points"), _table(connection, "ties")
    with garbage_collection_paused():
        network.add_nodes_from(zip(_values(points, "id"), _attributes(points.drop_columns("id"), {}), strict=True))
        ends = _values(ties, "source"), _values(ties, "target")
        ties = ties.drop_columns(["source", "target"])
        if isinstance(network, MultiGraph):
            for source, target, one in zip(*ends, _attributes(ties, renamed), strict=True):
                network.add_edge(source, target, one.pop("id"), **one)
        else:
            # networkx would copy each tie's attributes, so the ties are added bare and filled in afterwards.
            network.add_edges_from(zip(*ends, strict=True))
            neighbours: dict[str, Any] = dict(network.adjacency())
            _set([neighbours[source][target] for source, target in zip(*ends, strict=True)], ties, renamed)
    return network
