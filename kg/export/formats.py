"""Choosing an export format, and writing its file safely."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg.export import rdf
from kg.problems import KgError
from kg.saving import replacing
from kg.store import database

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class Format(NamedTuple):
    names: tuple[str, ...]  # the first is the file ending
    write: Callable[["DuckDBPyConnection", Path, bool], None]


FORMATS = [
    Format(("nt", "ntriples", "n-triples"), rdf.write_ntriples),
    Format(("ttl", "turtle"), partial(rdf.write, syntax="ttl")),
    Format(("jsonld", "json-ld"), partial(rdf.write, syntax="jsonld")),
]


def export(graph: Path, out: Path, format: str | None, compressed: bool) -> Path:
    if compressed and out.suffix.lower() != ".gz":
        out = out.with_name(out.name + ".gz")
    compressed = out.suffix.lower() == ".gz"
    name = (format or (out.with_suffix("") if compressed else out).suffix).lower().lstrip(".")
    chosen = next((one for one in FORMATS if name in one.names), None)
    if chosen is None:
        fault = (
            f"There is no export format “{format}”" if format else f"The ending of {out.name} names no export format"
        )
        raise KgError(f"{fault}. Use one of: {', '.join(one.names[0] for one in FORMATS)}.")
    if out.exists() and graph.exists() and out.samefile(graph):
        raise KgError(f"{out} is the graph itself. Give another name for the export.")
    with database.opened(graph) as connection, replacing(out) as path:
        chosen.write(connection, path, compressed)
    return out
