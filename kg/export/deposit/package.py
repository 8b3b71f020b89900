"""Writing the files of a deposit, and the descriptor that lists them."""

import hashlib
import json
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from kg import resources
from kg.export import rdf, sheets
from kg.export.deposit import citing, tables
from kg.export.deposit.tables import DepositTable
from kg.export.options import Options
from kg.export.redaction import is_text_hidden
from kg.export.terms import expand
from kg.formats.exports import DESCRIPTOR, SEAL, sealed
from kg.problems import counted
from kg.settings import Dataset
from kg.store import database

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class _File(NamedTuple):
    mediatype: str
    description: str


_FILES = {
    "graph.ttl": _File("text/turtle", "The whole graph as RDF."),
    "ontology.ttl": _File("text/turtle", "The classes, properties and tags that the RDF uses."),
    "void.ttl": _File("text/turtle", "A VoID description of the RDF."),
    "CITATION.cff": _File("text/plain", "The citation, for reference managers."),
    "README.md": _File("text/markdown", "What the data set is, and how to read it."),
}
_ONTOLOGY = ("histkg.ttl", "tags.ttl", "other-tags.ttl")
_GAZETTEER_SOURCES = [
    {"title": "GeoNames (CC BY 4.0), for the gazetteer", "path": "https://www.geonames.org"},
    {"title": "cpca (MIT), for the gazetteer", "path": "https://github.com/DQinYuan/chinese_province_city_area_mapper"},
    {"title": "Unicode CLDR (Unicode licence), for the gazetteer", "path": "https://cldr.unicode.org"},
]
# Each table, and each book or newspaper with the number of its texts.
_SOURCES = """
SELECT coalesce(source, 'No source named'), count(*) FROM documents WHERE genre IS DISTINCT FROM 'table' GROUP BY 1
UNION ALL SELECT document, NULL FROM documents WHERE genre = 'table' ORDER BY 2 DESC NULLS LAST, 1
"""


def _write_rdf(connection: DuckDBPyConnection, folder: Path, dataset: Dataset) -> None:
    from pyoxigraph import Literal, NamedNode, Triple, parse, serialize

    rdf.write(connection, folder / "graph.ttl", Options(), syntax="ttl")
    ontology = "\n".join(resources.text(resources.shipped("ontology") / name) for name in _ONTOLOGY)
    (folder / "ontology.ttl").write_bytes(ontology.encode())

    rdf.write_void(connection, void := folder / "void.ttl", Options())
    prefixes = rdf.prefixes(connection)
    graph = NamedNode(prefixes["id"] + "graph")
    triples = [
        Triple(graph, NamedNode(expand(f"dcterms:{term}")), Literal(text)) for term, text in citing.dublin_core(dataset)
    ]
    # Without the time of the build, a rebuild from the same sources gives the same deposit.
    triples += [one.triple for one in parse(path=void) if one.predicate.value != expand("prov:endedAtTime")]
    serialize(triples, void, prefixes=prefixes)


def _readme(connection: DuckDBPyConnection, dataset: Dataset, written: Sequence[DepositTable]) -> str:
    from jinja2 import Environment, StrictUndefined

    info = database.info(connection)
    [(claims, machine_made)] = connection.execute("SELECT count(*), count_if(machine) FROM claims").fetchall()
    environment = Environment(trim_blocks=True, undefined=StrictUndefined)
    template = environment.from_string(resources.text("export/deposit/readme.md.jinja"))
    return template.render(
        seal=SEAL,
        dataset=dataset,
        missing=citing.missing(dataset),
        citation=citing.citation(dataset),
        sources=connection.execute(_SOURCES).fetchall(),
        claims=claims,
        machine_made=machine_made,
        text_hidden=is_text_hidden(connection),
        tables=written,
        files=_FILES,
        open_end_years=int(info["open_end_years"]),
        version=info["histkg_version"],
        gazetteer_notice=resources.text("gazetteer/data/NOTICE"),
        counted=counted,
    )


def _resource(path: Path, mediatype: str, description: str) -> dict[str, Any]:
    with open(path, "rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return {
        "name": path.stem.lower(),
        "path": path.name,
        "description": description,
        "format": path.suffix[1:],
        "mediatype": mediatype,
        "encoding": "utf-8",
        "bytes": path.stat().st_size,
        "hash": f"sha256:{digest}",
    }


def _table_resource(folder: Path, table: DepositTable) -> dict[str, Any]:
    references = {one.column: one.refers_to.split(".") for one in table.columns if one.refers_to}
    schema = {
        "fields": [{"name": one.column, "type": one.type, "description": one.description} for one in table.columns],
        "primaryKey": table.key and [table.key],
        "foreignKeys": [
            {"fields": [column], "reference": {"resource": other, "fields": [key]}}
            for column, (other, key) in references.items()
        ],
    }
    return _resource(folder / f"{table.name}.csv", "text/csv", table.description) | {
        "profile": "tabular-data-resource",
        # Said outright, since a reader that guesses can be misled by the punctuation in a passage.
        "dialect": {"delimiter": ",", "quoteChar": '"', "doubleQuote": True, "skipInitialSpace": False},
        "schema": {name: value for name, value in schema.items() if value},
    }


def write(connection: DuckDBPyConnection, folder: Path, options: Options) -> None:
    dataset = Dataset.from_json(database.info(connection).get("dataset", "{}"))
    written = list(tables.define(connection, dataset.variables))
    for table in written:
        sheets.write_lines(folder / f"{table.name}.csv", sheets.flat(connection, table.view))
    _write_rdf(connection, folder, dataset)
    (folder / "CITATION.cff").write_bytes(sealed(citing.citation_file(dataset)))
    (folder / "README.md").write_bytes(sealed(_readme(connection, dataset, written)))
    descriptor = {
        "seal": SEAL,
        "profile": "data-package",
        **citing.package_properties(dataset),
        "sources": _GAZETTEER_SOURCES,
        "resources": [
            *(_table_resource(folder, table) for table in written),
            *(_resource(folder / name, *file) for name, file in _FILES.items()),
        ],
    }
    (folder / DESCRIPTOR).write_bytes(sealed(json.dumps(descriptor, ensure_ascii=False, indent=2) + "\n"))
    if citing.missing(dataset):
        warnings.warn(citing.remedy(dataset), stacklevel=1)
