"""RDF dumps. DuckDB writes N-Triples, and pyoxigraph streams those into the other syntaxes."""

import gzip
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from kg.export.mapping import mapping
from kg.export.terms import PREFIXES
from kg.store import database

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def prefixes(connection: "DuckDBPyConnection") -> dict[str, str]:
    return PREFIXES | {"id": database.info(connection)["base_iri"]}


def write_ntriples(connection: "DuckDBPyConnection", path: Path, compressed: bool = False) -> None:
    lines = " UNION ALL ".join(triples.select() for triples in mapping(database.info(connection)))
    options = f"FORMAT csv, HEADER false, QUOTE '', ESCAPE '', COMPRESSION {'gzip' if compressed else 'none'}"
    # With more threads, DuckDB holds the lines back to keep them in order, which is slower and takes gigabytes.
    connection.execute(f"SET threads = 1; COPY ({lines}) TO {database.literal(path)} ({options}); RESET threads")


def write(connection: "DuckDBPyConnection", path: Path, compressed: bool, *, syntax: str) -> None:
    """`syntax` is the usual file ending. `path` must lie in a scratch folder."""
    import pyoxigraph

    source = path.with_name(path.name + ".nt")
    write_ntriples(connection, source)
    triples = pyoxigraph.parse(path=source, format=pyoxigraph.RdfFormat.N_TRIPLES, lenient=True)
    with gzip.GzipFile(path, "wb", compresslevel=6, mtime=0) if compressed else open(path, "wb") as stream:
        format_ = pyoxigraph.RdfFormat.from_extension(syntax)
        pyoxigraph.serialize(triples, cast(IO[bytes], stream), format_, prefixes=prefixes(connection))
