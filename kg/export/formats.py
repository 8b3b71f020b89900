"""Choosing an export format, and writing its files safely."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg.export import deposit, property_graph, quickstatements, rdf, sheets
from kg.export.options import Options
from kg.export.profiles import PROFILES
from kg.export.redaction import hide_source_text
from kg.problems import KgError, one_of
from kg.store import database, overwriting

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def _write_parquet(connection: DuckDBPyConnection, folder: Path, options: Options) -> None:
    property_graph.define_views(connection)
    for table in ("nodes", "edges", *sheets.TABLES):
        connection.execute(f"COPY (FROM {table}) TO {database.literal(folder / f'{table}.parquet')} (FORMAT parquet)")


class ExportFormat(NamedTuple):
    names: tuple[str, ...]  # the first is the file ending
    write: Callable[[DuckDBPyConnection, Path, Options], None]
    takes: tuple[str, ...] = ("compressed",)
    is_folder: bool = False


_RDF = ("compressed", "profile")
FORMATS = [
    ExportFormat(("nt", "ntriples", "n-triples"), rdf.write_ntriples, _RDF),
    ExportFormat(("ttl", "turtle"), partial(rdf.write, syntax="ttl"), _RDF),
    ExportFormat(("jsonld", "json-ld"), partial(rdf.write, syntax="jsonld"), _RDF),
    ExportFormat(("nq", "nquads", "n-quads"), rdf.write_nquads, _RDF),
    ExportFormat(("rdf", "rdfxml", "rdf-xml", "xml"), partial(rdf.write, syntax="rdf"), _RDF),
    ExportFormat(("void",), rdf.write_void),
    ExportFormat(("graphml",), property_graph.write_graphml),
    ExportFormat(("gexf",), property_graph.write_gexf),
    ExportFormat(("cytoscape",), property_graph.write_cytoscape, (), True),
    ExportFormat(("neo4j",), property_graph.write_neo4j, (), True),
    ExportFormat(("parquet",), _write_parquet, (), True),
    ExportFormat(("csv",), sheets.write_csv, ("compressed", "table")),
    ExportFormat(("xlsx",), sheets.write_xlsx, ("table",)),
    ExportFormat(("qs", "quickstatements"), quickstatements.write),
    ExportFormat(("deposit",), deposit.write, (), True),
]


def _choose(out: Path, format: str | None, options: Options) -> ExportFormat:
    name = (format or (out.with_suffix("") if options.compressed else out).suffix).lower().lstrip(".")
    chosen = next((one for one in FORMATS if name in one.names), None)
    if chosen is None:
        fault = (
            f"There is no export format “{format}”" if format else f"The ending of {out.name} names no export format"
        )
        raise KgError(f"{fault}. Use one of: {', '.join(one.names[0] for one in FORMATS)}.")
    for option, value in options._asdict().items():
        if value and option not in chosen.takes:
            raise KgError(
                f"{chosen.names[0]} cannot be {'gzipped' if option == 'compressed' else f'given a {option}'}."
            )
    return chosen


def export(graph: Path, out: Path, format: str | None, options: Options, with_text: bool) -> Path:
    if options.compressed and out.suffix.lower() != ".gz":
        out = out.with_name(out.name + ".gz")
    options = options._replace(compressed=out.suffix.lower() == ".gz")
    chosen = _choose(out, format, options)
    options = options._replace(profile=options.profile and one_of("profile", options.profile, PROFILES))
    writing = (overwriting.filling if chosen.is_folder else overwriting.replacing)(out, graph)
    with database.opened(graph) as connection:
        if not with_text:
            hide_source_text(connection)
        with writing as path:
            chosen.write(connection, path, options)
    return out
