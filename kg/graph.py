"""The calls of the Python API that start from a graph."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from kg.display import card, frame
from kg.pictures.style import Styled
from kg.problems import KgError
from kg.saving import PathLike, as_path, graph_lock
from kg.store import database

if TYPE_CHECKING:
    import pandas
    import rdflib

    from kg.authorities.linking import Linked
    from kg.building.report import Report
    from kg.dates.years import PeriodLike
    from kg.display import Progress
    from kg.identity.reviewing import Reviewed
    from kg.networks.results import Network
    from kg.pictures.canvas import Picture
    from kg.questions.charts import CountOptions
    from kg.questions.conditions import Where
    from kg.questions.counts import Count
    from kg.questions.filters import Asked
    from kg.questions.maps import Map
    from kg.questions.people import Person
    from kg.sparql.triple_store import TripleStore


class Answer(NamedTuple):
    """The columns of a result, and its rows as they come."""

    columns: list[str]
    rows: Iterator[tuple[Any, ...]]

    def save(self, out: PathLike, graph: Path | None = None) -> None:
        """Write the rows as .csv or .xlsx, safe to open in Excel. No file of `graph` is overwritten."""
        from kg.export import answers

        answers.save(as_path(out), self.columns, self.rows, graph)


class _Answering(ABC):
    def query(
        self, query: str | Path, parameters: Mapping[str, object] | None = None, /, **named: object
    ) -> pandas.DataFrame:
        """Run SPARQL: a ready-made query by its name, a `.rq` file, or the text of a query.

        Raises:
            KgError: there is no such query, it is not valid, a parameter is missing or impossible, or a name is
                unknown or ambiguous.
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
        from kg.sparql import directory, library, remote

        text = library.find(query).bound(parameters or {}, directory.EndpointDirectory(self.url))
        return Answer(*remote.ask(self.url, text, attempts=2))


class Graph(_Answering):
    """A graph file. It is only ever read, and each call sees the latest build."""

    def __init__(self, path: PathLike, report: Report | None = None) -> None:
        self.path = as_path(path).absolute()
        self.report = report
        self._store: TripleStore | None = None

    def _sizes(self) -> str:
        tables = ("documents", "mentions", "entities", "tenures", "studies", "relations", "problems")
        with self.sql_rows("SELECT " + ", ".join(f"(SELECT count(*) FROM {table})" for table in tables)) as answer:
            return ", ".join(f"{size:,} {table}" for size, table in zip(next(answer.rows), tables, strict=True))

    def __repr__(self) -> str:
        return f"<Graph {self.path.name}: {self._sizes()}>"

    def _repr_html_(self) -> str:
        sources = (
            "SELECT source, genre, count(*), min(date), max(date) FROM documents GROUP BY ALL ORDER BY 3 DESC, 1, 2"
        )
        with self.sql_rows(f"{sources} LIMIT 10") as answer:
            return card(
                self.path.name, [self._sizes()], ["main sources", "genre", "documents", "from", "to"], answer.rows
            )

    def __enter__(self) -> Graph:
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

    def sql(self, sql: str, parameters: Sequence[object] | Mapping[str, object] | None = None) -> pandas.DataFrame:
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

    def query_rows(
        self,
        query: str | Path,
        parameters: Mapping[str, object] | None = None,
        *,
        progress: Progress | None = None,
    ) -> Answer:
        """As `query`, but row by row. While triples are loaded, `progress` is told how much is done, of how much."""
        from kg.questions.lookup import GraphDirectory
        from kg.sparql import library, triple_store

        found = library.find(query)
        with database.opened(self.path) as connection:
            text = found.bound(parameters or {}, GraphDirectory(connection))
        if self._store is None or not self.path.exists() or self._store.version != triple_store.version_of(self.path):
            self._store = triple_store.TripleStore(self.path)
        return Answer(*self._store.ask(found.name, text, progress))

    def search(
        self,
        text: str = "",
        *,
        kind: str | None = None,
        period: PeriodLike | None = None,
        place: str | None = None,
        organization_type: str | None = None,
        where: Where | None = None,
    ) -> pandas.DataFrame:
        """Entities with this in any of their names, in any characters or romanisation. The best come first."""
        from kg.questions.search import Search

        with database.opened(self.path) as connection:
            statement = Search(connection).statement(text, kind, period, place, organization_type, where)
            return connection.execute(*statement).df()

    def count(
        self, what: str, by: str | Sequence[str] = (), *, out: PathLike | None = None, **options: Unpack[CountOptions]
    ) -> pandas.DataFrame:
        """Count persons, careers, studies or relations: a column for each field in `by`, then `persons` and `rows`.

        `where`, `period` and `grade` choose what is counted. `attrs["notes"]` says who was counted and how many had no
        value, and `attrs["left_out"]` counts the others.
        With `out`, the table is saved as .csv or .xlsx, or drawn as by `chart` and saved as .png, .svg or .pdf.

        Raises:
            KgError: there is no such field, or it has no such value.
        """
        found = self.count_rows(what, by, out=out, **options)
        table = frame(found.columns, found.rows)
        table.attrs.update(notes=found.notes, left_out=found.left_out)
        return table

    def count_rows(
        self, what: str, by: str | Sequence[str] = (), *, out: PathLike | None = None, **options: Unpack[CountOptions]
    ) -> Count:
        """As `count`, but as plain `columns`, `rows`, `notes` and `left_out`."""
        from kg.questions import charts

        return charts.count(self.path, what, by, None if out is None else as_path(out), options)

    def chart(self, what: str, by: str | Sequence[str], **options: Unpack[CountOptions]) -> Picture:
        """A count as a picture: bars for one field, divided by `color` if that is given, or a shaded table for two.

        `where`, `period` and `grade` are as for `count`, and `title`, `greyscale` and `size` as for any figure.
        """
        from kg.questions import charts

        return charts.chart(self.path, what, by, **options)

    def map(
        self,
        what: str,
        out: PathLike | None = None,
        *,
        by: str = "place",
        where: Where | None = None,
        period: PeriodLike | None = None,
        grade: str | None = None,
        color: str | None = None,
        **styled: Unpack[Styled],
    ) -> Map:
        """Birthplaces (birth), native places (native) or the places of posts (posts), by place or by province.

        The result has a `table` and `notes`, and shows as a picture in Jupyter. It is saved to `out` if that is given.
        `color` is a field that divides each circle. `title`, `greyscale` and `size` are as for any figure.

        Raises:
            KgError: a filter is wrong, or a picture would have nothing on it.
        """
        from kg.questions import maps

        found = maps.locate(self.path, what, by, where, period, grade, color, **styled)
        if out is not None:
            found.save(out)
        return found

    def person(self, name: str) -> Person:
        """One person's names and career, by any name or by id.

        Raises:
            KgError: nobody has the name, or several have it.
        """
        from kg.questions import lookup, people

        with database.opened(self.path) as connection:
            found = lookup.identify(lookup.GraphDirectory(connection), name, ["person"])
            return people.person(connection, found.id, self.path)

    def network(self, kind: str, **filters: Unpack[Asked]) -> Network:
        """A networkx graph: property, affiliation, organizations, colleagues, classmates, places, flows,
        school-to-employer, kinship, relations, hierarchy or comentions. Its `left_out` counts what is not in it.

        The filters are `period`, `grade`, `organization_type`, `source`, `claims`, `roll_up`, `without`,
        `max_members`, `ego`, `radius`, `k`, `of`, `max_ties`, `where` and `largest_component`.
        `color` is a field to colour the nodes by.

        Raises:
            KgError: a filter is wrong or does not apply to the kind, or there would be too many ties.
        """
        from kg.networks import kinds

        return kinds.network(self.path, kind, filters)

    def networks(
        self, kind: str, periods: Mapping[str, PeriodLike] | Iterable[PeriodLike], **filters: Unpack[Asked]
    ) -> dict[str, Network]:
        """A network for each of your own periods, by the period's name."""
        from kg.dates.years import named_periods
        from kg.networks import kinds

        return {
            name: kinds.network(self.path, kind, filters | {"period": period})
            for name, period in named_periods(periods).items()
        }

    def sequences(self, state: str = "organization", **filters: Unpack[Asked]) -> pandas.DataFrame:
        """A row for each person and a column for each year, holding the organization or any other field.
        `attrs["left_out"]` counts the claims that are not in it."""
        from kg.networks.sequences import sequences

        found = sequences(self.path, state, filters)
        table = frame(found.columns, found.rows)
        table.attrs["left_out"] = dict(sorted(found.left_out.items()))
        return table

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

        return export(self.path, as_path(out), format, Options(gzip, profile, table), text)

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
        review: bool = False,
        ready: Callable[[str], None] = print,
        progress: Progress | None = None,
    ) -> None:
        """Serve pages and a read-only SPARQL endpoint until interrupted. `ready` is called with the address.

        With `review`, the pages take decisions on who is who, store them and apply them.
        """
        from kg.web import server

        access = server.Access(host, port, allow_hosts, allow_origins, review)
        server.serve(self.path, access, timeout, max_rows, ready, progress)

    def suggestions(self) -> pandas.DataFrame:
        """Pairs of entities that may be one, the likeliest first, each with its evidence."""
        from kg.identity import suggesting

        with database.opened(self.path) as connection:
            return frame(suggesting.Suggestion._fields, suggesting.suggest(connection))

    def review(self, out: PathLike, *, limit: int = 2000, encoding: str | None = None) -> Reviewed:
        """Write suggestions, proposed links and merges to an xlsx or CSV sheet. The next build applies its marks."""
        from kg import settings
        from kg.identity import reviewing

        encoding = settings.load(None, encoding=encoding).encoding
        with graph_lock(self.path):
            return reviewing.write(self.path, as_path(out), limit, encoding)

    def link(
        self,
        authority: PathLike,
        *,
        config: PathLike | None = None,
        contact: str | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        progress: Progress | None = None,
    ) -> Linked:
        """Propose links to the items of an authority file, or to "wikidata", which uses the network.

        Raises:
            KgError: the authority cannot be read, or Wikidata was asked for with no `contact`.
        """
        from kg import settings
        from kg.authorities import linking

        chosen = settings.load(as_path(config) if config else settings.find([self.path.parent]), encoding=encoding)
        with graph_lock(self.path):
            return linking.link(self.path, authority, chosen, contact, columns or {}, progress)

    def rdflib(self) -> rdflib.Graph:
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
    with database.opened(as_path(path)):
        return Graph(path)
