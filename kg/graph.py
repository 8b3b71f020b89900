"""The Python API: `build`, `open` and `Graph`."""

import os
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from kg.problems import KgError, counted
from kg.store import database

if TYPE_CHECKING:
    import pandas
    import rdflib

    from kg.checking.corpus import Checked
    from kg.conversion.converting import Converted
    from kg.matching.linking import Linked
    from kg.matching.reviewing import Reviewed
    from kg.sparql.triple_store import TripleStore
    from kg.store.report import Report

PathLike = str | os.PathLike[str]


class Answer(NamedTuple):
    """The columns of a result, and its rows as they come."""

    columns: list[str]
    rows: Iterator[tuple[Any, ...]]


def frame(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> "pandas.DataFrame":
    """Whole numbers stay whole where some are missing."""
    import pandas

    return pandas.DataFrame(list(rows), columns=list(columns), dtype=object).convert_dtypes()


class _Answering(ABC):
    def query(
        self, query: str | Path, parameters: Mapping[str, object] | None = None, /, **named: object
    ) -> "pandas.DataFrame":
        """Run SPARQL: a ready-made query by its name, a `.rq` file, or the text of a query.

        Raises:
            KgError: there is no such query, it is not valid, or a parameter is missing or of the wrong type.
        """
        return frame(*self.query_rows(query, {**(parameters or {}), **named}))

    @abstractmethod
    def query_rows(self, query: str | Path, parameters: Mapping[str, object] | None = None) -> Answer:
        """As `query`, but row by row."""


class Endpoint(_Answering):
    """A SPARQL endpoint anywhere, to ask as one asks a graph file."""

    def __init__(self, url: str) -> None:
        self.url = url

    def query_rows(self, query: str | Path, parameters: Mapping[str, object] | None = None) -> Answer:
        from kg.sparql import library, remote

        return Answer(*remote.ask(self.url, library.find(query).bound(parameters or {}), attempts=2))


class Graph(_Answering):
    """A graph file. It is only ever read, and each call sees the latest build."""

    def __init__(self, path: PathLike, report: "Report | None" = None) -> None:
        self.path = Path(path).absolute()
        self.report = report
        self._store: TripleStore | None = None

    def __repr__(self) -> str:
        tables = ("documents", "mentions", "entities", "tenures", "degrees", "problems")
        with self.sql_rows("SELECT " + ", ".join(f"(SELECT count(*) FROM {table})" for table in tables)) as answer:
            sizes = ", ".join(f"{size:,} {table}" for size, table in zip(next(answer.rows), tables, strict=True))
        return f"<Graph {self.path.name}: {sizes}>"

    def __enter__(self) -> "Graph":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the SPARQL store, if a query has loaded it. Nothing else stays open between calls."""
        self._store = None

    @contextmanager
    def _executed(self, sql: str, parameters: Sequence[object] | Mapping[str, object] | None) -> Iterator[Any]:
        import duckdb

        with database.opened(self.path) as connection:
            try:
                if connection.execute(sql, parameters) is None or connection.description is None:
                    raise KgError("The SQL is empty. Try: SHOW TABLES")
                yield connection
            except duckdb.Error as error:
                raise KgError(f"The SQL failed. {error}") from None

    def sql(self, sql: str, parameters: Sequence[object] | Mapping[str, object] | None = None) -> "pandas.DataFrame":
        """Run SQL, with `?` or `$name` for parameters. Years stay whole numbers where some are missing.

        Raises:
            KgError: the SQL is wrong, or tries to change the graph.
        """
        with self._executed(sql, parameters) as result:
            table: pandas.DataFrame = result.df()
        return table

    @contextmanager
    def sql_rows(self, sql: str, parameters: Sequence[object] | Mapping[str, object] | None = None) -> Iterator[Answer]:
        """As `sql`, but row by row, for results too large to hold."""
        with self._executed(sql, parameters) as result:
            yield Answer([column[0] for column in result.description], database.stream(result))

    def query_rows(self, query: str | Path, parameters: Mapping[str, object] | None = None) -> Answer:
        from kg.sparql import library, triple_store

        found = library.find(query)
        text = found.bound(parameters or {})
        if self._store is None or not self.path.exists() or self._store.version != triple_store.version_of(self.path):
            self._store = triple_store.TripleStore(self.path)
        return Answer(*self._store.ask(found.name, text))

    def export(
        self,
        out: PathLike,
        format: str | None = None,
        *,
        gzip: bool = False,
        profile: str | None = None,
        table: str | None = None,
        text: bool = True,
    ) -> Path:
        """Write the graph in the format that `out` ends in, gzipped if that is followed by `.gz`. Returns the path.

        `profile` is crm, oa or nif, for RDF. `table` is for CSV and xlsx. With `text=False` no source text is written.
        """
        from kg.export.formats import export
        from kg.export.options import Options

        return export(self.path, Path(out), format, Options(gzip, profile, table), text)

    def publish(self, url: str, *, named_graph: str | None = None, user: str | None = None, text: bool = True) -> str:
        """Replace a graph in a store with this one, by the Graph Store Protocol. Returns its address there."""
        from kg.sparql.publishing import publish

        return publish(self.path, url, named_graph, user, text)

    def serve(
        self,
        port: int = 8000,
        *,
        timeout: float = 30,
        max_rows: int = 100_000,
        host: str = "127.0.0.1",
        allow_hosts: Sequence[str] = (),
        allow_origins: Sequence[str] = (),
        ready: Callable[[str], None] = print,
    ) -> None:
        """Serve a read-only SPARQL endpoint until interrupted. `ready` is called with the server's address."""
        from kg.web import server

        server.serve(self.path, server.Access(host, port, allow_hosts, allow_origins), timeout, max_rows, ready)

    def suggestions(self) -> "pandas.DataFrame":
        """Pairs of entities that may be one, the likeliest first, each with its evidence."""
        from kg.matching import suggesting

        with database.opened(self.path) as connection:
            return frame(suggesting.Suggestion._fields, suggesting.suggest(connection))

    def review(self, out: PathLike, *, limit: int = 2000) -> "Reviewed":
        """Write suggestions, proposed links and merges to an xlsx or CSV sheet. The next build applies its marks."""
        from kg.matching import reviewing

        return reviewing.write(self.path, Path(out), limit)

    def link(
        self,
        authority: PathLike,
        *,
        config: PathLike | None = None,
        contact: str | None = None,
        columns: Mapping[str, str] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> "Linked":
        """Propose links to the items of an authority file, or to "wikidata", which uses the network.

        Raises:
            KgError: the authority cannot be read, or Wikidata was asked for with no `contact`.
        """
        from kg import settings
        from kg.matching import linking

        chosen = settings.load(Path(config) if config else settings.find([self.path.parent]))
        return linking.link(self.path, authority, chosen, contact, columns or {}, progress)

    def rdflib(self) -> "rdflib.Graph":
        """All the triples as an rdflib graph, held in memory by Oxigraph. Changing it does not change the file."""
        from kg.export import rdf
        from kg.sparql import rdflib_view, triple_store

        with database.opened(self.path) as connection:
            return rdflib_view.view(triple_store.in_memory(connection), rdf.prefixes(connection))


def open(path: PathLike) -> Graph:
    """Open a graph file.

    Raises:
        KgError: there is no such file, it is no graph, or a newer histkg wrote it.
    """
    with database.opened(Path(path)):
        return Graph(path)


def as_paths(inputs: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(one) for one in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]


class IncompleteGraph(UserWarning):
    """Some files could not be read, and the graph was built from the rest."""


def build(
    inputs: PathLike | Iterable[PathLike],
    output: PathLike = "graph.duckdb",
    *,
    config: PathLike | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    strict: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Graph:
    """Build a graph from files, folders and zips. Its `report` says what came in and what came out.

    `columns` gives the header for a field of a table, and `encoding` that of text files that are not Unicode.
    `progress` is called with the number of documents done and the number in all.

    Raises:
        KgError: nothing could be read, or `strict` met an error. An earlier graph is left as it was.
    """
    from kg import settings
    from kg.store import building
    from kg.store.report import Report

    paths = as_paths(inputs)
    report = Report(Path(output), Path(config) if config else settings.find(paths))
    building.build(
        paths, settings.load(report.settings_file, columns, encoding), report, strict=strict, progress=progress
    )
    if report.unread:
        message = f"{counted(report.unread, 'file')} could not be read. The first error: {report.errors[0]}"
        warnings.warn(message, IncompleteGraph, stacklevel=2)
    return Graph(output, report)


def findings(
    inputs: PathLike | Iterable[PathLike], config: PathLike | None, progress: Callable[[int, int], None] | None = None
) -> "Checked":
    from kg import settings
    from kg.checking import corpus

    paths = as_paths(inputs)
    return corpus.check(paths, settings.load(Path(config) if config else settings.find(paths)), progress)


def check(inputs: PathLike | Iterable[PathLike], *, config: PathLike | None = None) -> "pandas.DataFrame":
    """Check annotations against the guidelines. Each row is a finding, with its document and passage."""
    from kg.checking.corpus import Finding

    return frame(Finding._fields, findings(inputs, config).findings)


def convert(
    inputs: PathLike | Iterable[PathLike],
    output: PathLike,
    to: str,
    *,
    config: PathLike | None = None,
    encoding: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> "Converted":
    """Write documents into a folder as xmi, json, tsv, hipe, conll or enamex. The result says what that format lost."""
    from kg import settings
    from kg.conversion import converting

    paths = as_paths(inputs)
    chosen = settings.load(Path(config) if config else settings.find(paths), encoding=encoding)
    return converting.convert(paths, Path(output), to, chosen, progress)
