"""A graph file's triples in pyoxigraph: in memory if they are few, and otherwise cached beside the file."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pyoxigraph import RdfFormat, Store

from kg import resources
from kg.export import rdf
from kg.problems import KgError
from kg.saving import scratch_folder
from kg.sparql.results import Rows, as_rows
from kg.store import database

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

IN_MEMORY_MENTIONS = 5000


def version_of(graph: Path) -> str:
    """Changes whenever the triples may have."""
    status = graph.stat()
    return f"{resources.VERSION}-{status.st_ino:x}-{status.st_size:x}-{status.st_mtime_ns:x}"


def _load(source: Path, store: Store) -> Store:
    store.bulk_load(path=source, format=RdfFormat.N_TRIPLES, lenient=True)
    source.unlink()
    return store


def in_memory(connection: "DuckDBPyConnection") -> Store:
    with tempfile.TemporaryDirectory() as folder:
        rdf.write_ntriples(connection, source := Path(folder) / "graph.nt")
        return _load(source, Store())


def _is_filled(cached: Path) -> bool:
    return any(cached.glob("*"))


def _find_cache(folder: Path, version: str) -> Path | None:
    return next(filter(_is_filled, sorted(folder.glob(f"{version}-*"))), None)


def _fill_cache(graph: Path, folder: Path, version: str) -> Path:
    """Each filling has a name of its own, so that a process which has a deleted store open can tell it from the new."""
    with scratch_folder(folder) as scratch:
        # Closed before the loading, which needs the memory.
        with database.opened(graph) as connection:
            rdf.write_ntriples(connection, source := scratch / "graph.nt")
        _load(source, Store(scratch / "store")).optimize()
        # Another process may have got there first.
        cached = _find_cache(folder, version) or (scratch / "store").rename(folder / f"{version}-{os.urandom(4).hex()}")
    for old in folder.iterdir():
        if not old.name.startswith((".", f"{version}-")):
            shutil.rmtree(old, ignore_errors=True)
    return cached


class Cached(NamedTuple):
    path: Path
    version: str
    prefixes: dict[str, str]

    @property
    def is_deleted(self) -> bool:
        return not _is_filled(self.path)


def on_disk(graph: Path) -> Cached:
    """The store beside a graph, made now if the graph has changed since, or the store was deleted."""
    version = version_of(graph) if graph.exists() else ""
    folder = graph.with_name(graph.name + ".sparql")
    with database.opened(graph) as connection:
        prefixes = rdf.prefixes(connection)
    return Cached(_find_cache(folder, version) or _fill_cache(graph, folder, version), version, prefixes)


class TripleStore:
    def __init__(self, graph: Path) -> None:
        with database.opened(graph) as connection:
            self.version, self.prefixes = version_of(graph), rdf.prefixes(connection)
            ((mentions,),) = connection.execute("SELECT count(*) FROM mentions").fetchall()
            # A folder that cannot be written to only costs time.
            fits = mentions <= IN_MEMORY_MENTIONS or not os.access(graph.parent, os.W_OK)
            self._graph, self._cached = graph, None if fits else on_disk(graph)
            self.store = Store.read_only(str(self._cached.path)) if self._cached else in_memory(connection)

    def ask(self, name: str, query: str) -> Rows:
        """The columns and rows of an answer. The prefixes of the dumps need not be declared."""
        if self._cached and self._cached.is_deleted:
            self._cached = on_disk(self._graph)
            self.store = Store.read_only(str(self._cached.path))
        try:
            result = self.store.query(query, prefixes=self.prefixes)
        except SyntaxError as error:
            raise KgError(f"{name} is not a valid SPARQL query: {str(error)[:300]}") from None
        except (OSError, RuntimeError) as error:
            raise KgError(f"{name} could not be answered: {error}") from None
        return as_rows(result)
