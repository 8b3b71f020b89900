"""A graph file's triples in pyoxigraph. A query loads those that it can touch, and no others."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import RdfFormat, Store

from kg import resources
from kg.display import Progress
from kg.export import rdf
from kg.problems import KgError
from kg.sparql import cache, parts, scopes
from kg.sparql.damage import is_damage
from kg.sparql.parts import Parts
from kg.sparql.reach import reach_of
from kg.sparql.results import ResultRows, as_rows
from kg.store import database

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

IN_MEMORY_MENTIONS = 5000  # a graph with no more mentions than this counts as small
# To answer one query from its scope takes about as long as to load its parts for a graph with this many mentions.
_MENTIONS_PER_SCOPE = 2000


def version_of(graph: Path) -> str:
    """Changes whenever the triples may have."""
    return f"{resources.VERSION}-{database.stamp(graph)}"


def in_memory(connection: DuckDBPyConnection) -> Store:
    cache.load(connection, store := Store(), parts.every_part(database.info(connection)), None)
    return store


class Rebuilt(KgError):
    """The graph file is no longer the build that was opened."""


class Build:
    """One build of a graph, and the ways to its triples. `folder` is where they are kept."""

    def __init__(self, graph: Path, folder: Path) -> None:
        self.graph, self.folder = graph, folder
        self.version = version_of(graph) if graph.exists() else ""
        with database.opened(graph) as connection:
            self.prefixes, self.parts = rdf.prefixes(connection), parts.every_part(database.info(connection))
            self._mentions: int = connection.execute("SELECT count(*) FROM mentions").fetchall()[0][0]
        self._scopes_loaded = 0

    @property
    def is_small(self) -> bool:
        return self._mentions <= IN_MEMORY_MENTIONS

    @property
    def is_much_asked(self) -> bool:
        """Whether scopes have by now cost as much as the whole parts would."""
        return self._scopes_loaded * _MENTIONS_PER_SCOPE > self._mentions

    @contextmanager
    def opened(self) -> Iterator[DuckDBPyConnection]:
        with database.opened(self.graph) as connection:
            if version_of(self.graph) != self.version:
                raise Rebuilt(f"{self.graph} was rebuilt just as the query began. Ask again.")
            yield connection

    @contextmanager
    def loading(self, progress: Progress | None) -> Iterator[DuckDBPyConnection]:
        """A connection to load from. `progress` is told of the start and the end, unless the graph is small."""
        with self.opened() as connection:
            if not progress or self.is_small:
                yield connection
                return
            progress(0, 1)
            yield connection
            progress(1, 1)

    def needs(self, query: str) -> Parts:
        return parts.within(self.parts, reach_of(query, self.prefixes))

    def kept(self, needed: Parts) -> cache.Kept | None:
        """A store on disk that has these parts already."""
        current = (one for one in cache.stores(self.folder) if one.version == self.version)
        return next((one for one in current if needed.keys() <= one.keys <= self.parts.keys()), None)

    def keep(self, needed: Parts, progress: Progress | None = None) -> cache.Kept:
        if kept := self.kept(needed):
            return kept
        with self.loading(progress) as connection:
            return cache.renewed(connection, self.folder, self.version, self.parts, needed, progress)

    def in_scope(self, query: str, needed: Parts) -> str | None:
        """The N-Triples of a query's scope. None if it has none, or one too large to hold."""
        if not (scoped := scopes.scope_of(query)):
            return None
        self._scopes_loaded += 1
        with self.opened() as connection:
            return scoped.triples(connection, self.prefixes["id"], needed)


class TripleStore:
    """Answers from the cheapest source that has the triples: memory, a store on disk, a scope, or a new load."""

    def __init__(self, graph: Path) -> None:
        self._start(graph)

    def _start(self, graph: Path) -> None:
        self._build = Build(graph, cache.folder_of(graph))
        self.version = self._build.version
        self._memory, self._keys_in_memory = Store(), set[str]()
        self._disk: tuple[cache.Kept, Store] | None = None
        self._asked: cache.Kept | None = None  # the store of the latest query
        # A folder that cannot be written to only costs time.
        self._uses_disk = not self._build.is_small and os.access(graph.parent, os.W_OK)

    def _opened(self, kept: cache.Kept) -> Store:
        self._asked = kept
        if not self._disk or self._disk[0] != kept:
            self._disk = kept, Store.read_only(kept.store)
        return self._disk[1]

    def _store_for(self, query: str, progress: Progress | None) -> Store:
        build, self._asked = self._build, None
        if (needed := build.needs(query)).keys() <= self._keys_in_memory:
            return self._memory
        if kept := build.kept(needed):
            return self._opened(kept)
        if not build.is_much_asked and (triples := build.in_scope(query, needed)) is not None:
            (store := Store()).load(triples, RdfFormat.N_TRIPLES, lenient=True)
            return store
        if self._uses_disk:
            try:
                return self._opened(build.keep(needed, progress))
            except Rebuilt:
                raise
            except KgError as error:
                warnings.warn(f"{error} The triples are held in memory instead.", stacklevel=1)
                self._uses_disk = False
        missing = {key: part for key, part in needed.items() if key not in self._keys_in_memory}
        with build.loading(progress) as connection:
            cache.load(connection, self._memory, missing, progress)
        self._keys_in_memory |= missing.keys()
        return self._memory

    def _begin(self, query: str, progress: Progress | None) -> ResultRows:
        """The first row is fetched here, since most of what can fail does so by then."""
        columns, rows = as_rows(self._store_for(query, progress).query(query, prefixes=self._build.prefixes))
        return columns, chain(list(islice(rows, 1)), rows)

    def _discards(self, error: Exception) -> bool:
        """Throws the store on disk away, if the error says that it is damaged or gone."""
        if not (self._asked and is_damage(error)):
            return False
        self._asked.discard()
        return True

    def _rows(self, name: str, rows: Iterator[tuple[object, ...]]) -> Iterator[tuple[object, ...]]:
        try:
            yield from rows
        except (OSError, RuntimeError) as error:
            advice = ". The damaged triples were thrown away, so ask again." if self._discards(error) else ""
            raise KgError(f"{name} could not be answered to the end: {error}{advice}") from None

    def ask(self, name: str, query: str, progress: Progress | None = None) -> ResultRows:
        """The columns and rows of an answer. The prefixes of the dumps need not be declared."""
        try:
            # A mistake should not come to light only after a long load. SERVICE would ask another server twice.
            if self._build.needs(query) == self._build.parts and "SERVICE" not in query.upper():
                Store().query(query, prefixes=self._build.prefixes)
            try:
                columns, rows = self._begin(query, progress)
            except (Rebuilt, OSError, RuntimeError) as error:
                if not (isinstance(error, Rebuilt) or self._discards(error)):
                    raise
                self._start(self._build.graph)
                columns, rows = self._begin(query, progress)
        except SyntaxError as error:
            raise KgError(f"{name} is not a valid SPARQL query: {str(error)[:300]}") from None
        except (OSError, RuntimeError) as error:
            raise KgError(f"{name} could not be answered: {error}") from None
        return columns, self._rows(name, rows)
