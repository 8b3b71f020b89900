"""Nodes and edges, streamed as GraphML, GEXF, or the tables that Cytoscape and Neo4j import."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from xml.sax import saxutils

from kg import resources
from kg.export import attributes, sheets, streams
from kg.export.options import Options
from kg.formats.tabular.spreadsheets import inert_row
from kg.store import kinds
from kg.store.database import column_types

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_TYPES = {"INTEGER": "int", "BIGINT": "long", "BOOLEAN": "boolean", "DOUBLE": "double"}
_SPELT_OUT = {bool, list}  # which the csv module would write as Python does
_NO_END = 10_000
# What XML gives as attributes of a node or an edge itself.
_OWN = {"node": ("id",), "edge": ("id", "source", "target")}
# Most names and values repeat a recent one.
_escaped, _quoted = lru_cache(4096)(saxutils.escape), lru_cache(4096)(saxutils.quoteattr)


class Elements(NamedTuple):
    """The nodes or the edges. `years` ("1916/1920 1925/") or a `first_year` on edges makes a GEXF file dynamic."""

    types: dict[str, str]
    rows: Callable[[], Iterable[dict[str, Any]]]


class PropertyGraph(NamedTuple):
    nodes: Elements
    edges: Elements
    directed: bool = True


def define_views(connection: DuckDBPyConnection) -> None:
    connection.execute(resources.text("export/property_graph.sql").format(edge_type=kinds.edge_type()))
    for view in ("nodes", "edges"):
        rows = attributes.widened(connection, f"plain_{view}", of_claims=view == "edges")
        connection.execute(f"CREATE OR REPLACE TEMP VIEW {view} AS {rows}")


def part(connection: DuckDBPyConnection, table: str) -> Elements:
    types = {name: _TYPES.get(type_, "string") for name, type_ in column_types(connection, table).items()}
    return Elements(
        types,
        lambda: (
            {name: value for name, value in zip(types, row, strict=True) if value is not None}
            for row in sheets.rows(connection, table)
        ),
    )


def whole(connection: DuckDBPyConnection) -> PropertyGraph:
    define_views(connection)
    return PropertyGraph(part(connection, "nodes"), part(connection, "edges"))


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else " ".join(value) if isinstance(value, list) else str(value)


def _own(element: str, row: dict[str, Any]) -> str:
    return " ".join(f"{name}={_quoted(str(row[name]))}" for name in _OWN[element] if name in row)


@cache
def _key(element: str, name: str) -> str:
    """A user's header may hold characters that an XML id cannot."""
    return f"{element}_" + re.sub(r"[^A-Za-z0-9_]", lambda found: f".{ord(found[0]):x}.", name)


def _with_kinds(edges: Elements) -> Elements:
    """Gephi merges edges that have the same ends and `kind`. So parallel ones are "tenure", "tenure 2" and so on."""

    def rows() -> Iterator[dict[str, Any]]:
        seen = Counter[int]()  # of hashes, since the ids of a large graph would fill the memory
        for row in edges.rows():
            seen[key := hash((row["source"], row["target"], row["type"]))] += 1
            yield row | {"kind": row["type"] if seen[key] == 1 else f"{row['type']} {seen[key]}"}

    return Elements(edges.types | {"kind": "string"}, rows) if "type" in edges.types else edges


def _with_direction(edges: Elements, directed: bool) -> Elements:
    """Gephi takes the rows of a table as directed, unless a column `type` says that they are not."""
    if directed:
        return edges
    return Elements(edges.types | {"type": "string"}, lambda: (row | {"type": "undirected"} for row in edges.rows()))


def graphml(network: PropertyGraph) -> Iterator[str]:
    parts = {"node": network.nodes, "edge": _with_kinds(network.edges)}
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for element, one in parts.items():
        for name, type_ in one.types.items():
            if name not in _OWN[element]:
                declared = f'attr.name={_quoted(name)} attr.type="{type_}"'
                yield f'<key id="{_key(element, name)}" for="{element}" {declared}/>'
    yield f'<graph edgedefault="{"directed" if network.directed else "undirected"}">'
    for element, one in parts.items():
        for row in one.rows():
            data = (
                f'<data key="{_key(element, name)}">{_escaped(_text(value))}</data>'
                for name, value in row.items()
                if name not in _OWN[element]
            )
            # In GraphML, Gephi reads an edge's kind from here.
            kind = _given({"label": row.get("kind")}) if element == "edge" else ""
            yield f"<{element} {_own(element, row)}{kind}>{''.join(data)}</{element}>"
    yield "</graph></graphml>"


def _given(attributes: dict[str, Any]) -> str:
    return "".join(f" {name}={_quoted(str(value))}" for name, value in attributes.items() if value not in (None, ""))


def _spells(row: dict[str, Any]) -> list[dict[str, Any]]:
    """Gephi refuses spells that overlap, so those are joined.

    >>> _spells({"years": "/1912 1910/1915 1920/"})
    [{'start': None, 'end': 1915}, {'start': 1920, 'end': None}]
    """
    if "years" not in row:
        return [{"start": row.get("first_year"), "end": row.get("certain_until", row.get("last_year"))}]
    spans = (years.split("/") for years in row["years"].split())
    joined: list[list[int]] = []
    for start, end in sorted((int(start or 0), int(end or _NO_END)) for start, end in spans):
        if joined and start <= joined[-1][1] + 1:
            joined[-1][1] = max(joined[-1][1], end)
        else:
            joined.append([start, end])
    return [{"start": start or None, "end": None if end == _NO_END else end} for start, end in joined]


def _colour(row: dict[str, Any]) -> str:
    if "color" not in row:
        return ""
    red, green, blue = bytes.fromhex(row["color"][1:])
    return f'<viz:color r="{red}" g="{green}" b="{blue}"/>'


def gexf(network: PropertyGraph) -> Iterator[str]:
    """An edge lasts for the years that are attested, and an undated one for all time."""
    parts = {"node": network.nodes, "edge": _with_kinds(network.edges)}
    mode = (
        'mode="dynamic" timeformat="integer"' if {"years", "first_year"} & {*network.edges.types} else 'mode="static"'
    )
    yield '<gexf xmlns="http://www.gexf.net/1.2draft" xmlns:viz="http://www.gexf.net/1.2draft/viz" version="1.2">'
    yield f'<graph defaultedgetype="{"directed" if network.directed else "undirected"}" {mode}>'
    beside_own = {"node": ("label", "weight"), "edge": ("label", "weight", "kind")}
    plain = {element: (*_OWN[element], *beside_own[element]) for element in parts}
    for element, one in parts.items():
        declared = (
            f'<attribute id={_quoted(name)} title={_quoted(name)} type="{type_.replace("int", "integer")}"/>'
            for name, type_ in one.types.items()
            if name not in plain[element]
        )
        yield f'<attributes class="{element}" mode="static">{"".join(declared)}</attributes>'
    for element, one in parts.items():
        yield f"<{element}s>"
        for row in one.rows():
            spells = _spells(row)
            said = {name: row.get(name) for name in beside_own[element]} | (spells[0] if len(spells) == 1 else {})
            extra = _given(said)
            several = f"<spells>{''.join(f'<spell{_given(one)}/>' for one in spells)}</spells>" * (len(spells) > 1)
            values = (
                f"<attvalue for={_quoted(name)} value={_quoted(_text(value))}/>"
                for name, value in row.items()
                if name not in plain[element]
            )
            inside = f"<attvalues>{''.join(values)}</attvalues>{several}{_colour(row)}"
            yield f"<{element} {_own(element, row)}{extra}>{inside}</{element}>"
        yield f"</{element}s>"
    yield "</graph></gexf>"


def write_xml(lines: Iterable[str], path: Path, compressed: bool = False) -> None:
    with streams.opened(path, compressed) as stream:
        output = streams.XmlStream(stream)
        for line in chain(['<?xml version="1.0" encoding="UTF-8"?>'], lines):
            output.write(f"{line}\n".encode())


def write_graphml(connection: DuckDBPyConnection, path: Path, options: Options) -> None:
    write_xml(graphml(whole(connection)), path, options.compressed)


def write_gexf(connection: DuckDBPyConnection, path: Path, options: Options) -> None:
    write_xml(gexf(whole(connection)), path, options.compressed)


def _lines(one: Elements) -> Iterator[list[Any]]:
    for row in one.rows():
        cells = [*map(row.get, one.types)]
        if _SPELT_OUT.isdisjoint(map(type, cells)):
            yield cells
        else:
            yield [_text(cell) if type(cell) in _SPELT_OUT else cell for cell in cells]


def write_table(one: Elements, path: Path, headers: dict[str, str], safe: bool = True, encoding: str = "utf-8") -> None:
    """People open Cytoscape's tables in Excel too, whereas Neo4j must get the values as they are."""
    lines = chain([[headers.get(name, name) for name in one.types]], _lines(one))
    with open(path, "w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows(map(inert_row, lines) if safe else lines)


def write_edge_list(network: PropertyGraph, path: Path) -> None:
    write_table(_with_direction(_with_kinds(network.edges), network.directed), path, {}, encoding="utf-8-sig")


def write_cytoscape_tables(network: PropertyGraph, folder: Path) -> None:
    write_table(network.nodes, folder / "nodes.csv", {})
    write_table(network.edges, folder / "edges.csv", {"type": "interaction"})


def write_cytoscape(connection: DuckDBPyConnection, folder: Path, options: Options) -> None:
    write_cytoscape_tables(whole(connection), folder)


def write_neo4j(connection: DuckDBPyConnection, folder: Path, options: Options) -> None:
    network = whole(connection)
    own = {
        "nodes": {"id": "id:ID", "kind": ":LABEL"},
        "relationships": {"source": ":START_ID", "target": ":END_ID", "type": ":TYPE"},
    }
    for (name, headers), one in zip(own.items(), network[:2], strict=True):
        write_table(
            one,
            folder / f"{name}.csv",
            {column: f"{column.replace(':', '_')}:{type_}" for column, type_ in one.types.items()} | headers,
            False,
        )
