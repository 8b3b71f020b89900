"""What every page shares: the open graph, its tables, and rendering."""

import mimetypes
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

import jinja2
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from kg import resources
from kg.dates.years import Years, period_of
from kg.formats.tabular.spreadsheets import as_csv
from kg.names.folding import clean
from kg.problems import KgError, counted
from kg.questions import repeats
from kg.questions.fields import Fields
from kg.questions.search import Search
from kg.sparql.triple_store import version_of
from kg.store import database
from kg.web.citing import Citations
from kg.web.messages import without_folder
from kg.web.worker import Refusal

PAGE_ROWS = 50
_READ_AHEAD = 400  # rows. Fetching them costs less than running a statement again to count them
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
)
_OFFERED_FIELDS = ("sector", "birth_province", "native_province", "birth_decade", "province", "title", "source")


def _readable(value: object) -> object:
    """Without the line breaks and page marks of a scanned book."""
    return clean(value) if isinstance(value, str) else value


def _spelt(word: str) -> str:
    """Names in the graph have a z, and the pages an s."""
    return word.replace("organiz", "organis")


_STATEMENTS = dict(re.findall(r"^-- (\w+)\n(.*?);$", resources.text("web/tables.sql"), re.M | re.S))
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("kg.web"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters |= {"thousands": "{:,}".format, "counted": counted, "readable": _readable, "spelt": _spelt}


class PagedTable(NamedTuple):
    """A page of rows. A column called `x>` holds the address that the cells of `x` lead to."""

    name: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    total: int
    page: int

    @property
    def headers(self) -> list[str]:
        return [column for column in self.columns if not column.endswith(">")]

    def filled(self) -> PagedTable:
        """Without the columns that are empty in these rows."""
        kept = [n for n in range(len(self.columns)) if any(row[n] is not None for row in self.rows)]
        return self._replace(
            columns=[self.columns[n] for n in kept], rows=[[row[n] for n in kept] for row in self.rows]
        )

    @property
    def cells(self) -> list[list[tuple[Any, str | None]]]:
        rows = (dict(zip(self.columns, row, strict=True)) for row in self.rows)
        return [[(row[header], row.get(f"{header}>")) for header in self.headers] for row in rows]


def attachment(content: bytes, name: str) -> Response:
    saved_as = f'filename="{name}"' if quote(name) == name else f"filename*=UTF-8''{quote(name, safe='')}"
    media_type = "text/csv" if name.endswith(".csv") else mimetypes.guess_type(name)[0] or "application/octet-stream"
    return Response(content, headers={"Content-Disposition": f"attachment; {saved_as}"}, media_type=media_type)


class Download(Exception):
    """The request was for one table of a page as CSV, so the rest of the page need not be made."""

    def __init__(self, table: PagedTable) -> None:
        content = as_csv(table.headers, ([value for value, _ in row] for row in table.cells))
        self.response = attachment(content, f"{table.name}.csv")


class OpenGraph:
    """One build of the graph. It stays open, since DuckDB's cache is what makes pages quick."""

    def __init__(self, path: Path) -> None:
        self.path, self.closing = path, ExitStack()
        self.connection = self.closing.enter_context(database.opened(path))
        self.version, self.info = version_of(path), database.info(self.connection)
        for script in ("questions/grades.sql", "questions/years.sql", "web/macros.sql"):
            self.connection.execute(resources.text(script))
        self._is_indexed = False
        # A statement with no parameters is about the whole graph, and has one answer for the build.
        self.run_once = lru_cache(maxsize=256)(self.run)

    def run(self, sql: str, values: Mapping[str, object] | None = None) -> tuple[list[str], list[tuple[Any, ...]]]:
        result = self.connection.execute(sql, values)
        return [column[0] for column in result.description], result.fetchall()

    def index_entities(self) -> None:
        """Make what the entities' pages read, unless it is made."""
        if not self._is_indexed:
            for script in ("questions/staff.sql", "web/indexes.sql"):
                self.connection.execute(resources.text(script))
            self._is_indexed = True

    @cached_property
    def citations(self) -> Citations:
        return Citations(self.connection)

    @cached_property
    def caveat_on_posts(self) -> str:
        return repeats.caveat(self.connection, "SELECT tenure_id AS claim_id FROM tenures")

    @cached_property
    def field_names(self) -> list[str]:
        """The user's own variables, and the built-in fields that most often filter or colour."""
        own = [one.name for one in Fields(self.connection).variables.values()]
        return [*dict.fromkeys([*sorted(own, key=str.lower), *_OFFERED_FIELDS])]

    @cached_property
    def search(self) -> Search:
        return Search(self.connection)


class Site:
    def __init__(self, graph: Path) -> None:
        self.graph = graph
        self._lock = threading.Lock()
        self._opened: OpenGraph | None = None

    @contextmanager
    def opened(self) -> Iterator[OpenGraph]:
        """The latest build, for one request at a time."""
        with self._lock:
            if not self._opened or (self.graph.exists() and version_of(self.graph) != self._opened.version):
                if self._opened:
                    self._opened.closing.close()
                    self._opened = None
                self._opened = OpenGraph(self.graph)
            yield self._opened

    def warm(self) -> None:
        with suppress(KgError):
            with self.opened() as opened:
                opened.index_entities()
                search, _citations = opened.search, opened.citations
            _ = search.syllabary

    def route(self, make: Callable[[Page], Response]) -> Callable[[Request], Response]:
        def handle(request: Request) -> Response:
            with self.opened() as opened:
                return make(Page(request, opened))

        return handle


class Visit:
    """A request, and the means to answer it."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.asked = {name: value for name, value in request.query_params.items() if value.strip()}

    def conditions(self) -> list[str]:
        """The form's one box holds them all, parted by semicolons."""
        return [one for one in self.asked.get("where", "").split(";") if one.strip()]

    def number(self, name: str) -> int | None:
        if not re.fullmatch(r"\d{0,9}", text := self.asked.get(name, "").strip()):
            raise KgError(f"{name} must be a whole number, and “{text}” is not.")
        return int(text) if text else None

    def period(self) -> Years | None:
        years = self.number("from"), self.number("until")
        return None if years == (None, None) else period_of(years)

    def address(self, **changed: object) -> str:
        """This page's own, with some parameters changed."""
        return "?" + urlencode({name: value for name, value in (self.asked | changed).items() if value is not None})

    def listing(
        self, name: str, columns: Sequence[str], rows: Sequence[Any], cells: Callable[[Any], Sequence[Any]] = tuple
    ) -> PagedTable:
        """`cells` makes a row's cells, so those of other pages are never made."""
        if self.asked.get("csv") == name:
            raise Download(PagedTable(name, columns, [*map(cells, rows)], len(rows), 1))
        page = self.number(f"{name}_page") or 1
        return PagedTable(
            name, columns, [*map(cells, rows[(page - 1) * PAGE_ROWS : page * PAGE_ROWS])], len(rows), page
        )

    def render(self, template: str, status: int = 200, /, **values: object) -> Response:
        shared = {"asked": self.asked, "address": self.address, "path": self.request.url.path, "page_rows": PAGE_ROWS}
        desk = self.request.app.state.desk
        shared["desk"] = desk and desk.shown_to(self.request)
        html = _TEMPLATES.get_template(f"{template}.html").render(shared | values)
        headers = {"Content-Security-Policy": _POLICY, "Referrer-Policy": "same-origin", "Vary": "Accept"}
        return HTMLResponse(html, status, headers)


class Page(Visit):
    """A visit that reads the graph. Statements are named in tables.sql, and take what they need of `values`."""

    def __init__(self, request: Request, opened: OpenGraph) -> None:
        super().__init__(request)
        self.opened, self.connection = opened, opened.connection
        self.values: dict[str, object] = {**request.path_params}

    def _run(self, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        values = {name: self.values[name] for name in re.findall(r"\$(\w+)", sql)}
        return self.opened.run(sql, values) if values else self.opened.run_once(sql)

    def rows(self, name: str) -> list[dict[str, Any]]:
        columns, rows = self._run(_STATEMENTS[name])
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def one(self, name: str, missing: str) -> Mapping[str, Any]:
        if not (rows := self.rows(name)):
            raise Refusal(404, missing)
        return rows[0]

    def table(self, name: str, sql: str | None = None) -> PagedTable:
        sql = sql or _STATEMENTS[name]
        if self.asked.get("csv") == name:
            return self.listing(name, *self.opened.citations.spell_out(*self._run(sql), with_names=True))
        page = self.number(f"{name}_page") or 1
        skipped = (page - 1) * PAGE_ROWS
        columns, rows = self._run(f"{sql} LIMIT {_READ_AHEAD} OFFSET {skipped}")
        is_last = len(rows) < _READ_AHEAD and (rows or not skipped)
        total = skipped + len(rows) if is_last else self._run(f"SELECT count(*) FROM ({sql})")[1][0][0]
        return PagedTable(
            name, *self.opened.citations.spell_out(columns, rows[:PAGE_ROWS], with_names=False), total, page
        )

    def indexed_table(self, name: str, rowids: Sequence[int]) -> PagedTable:
        """For a statement that gives a row for each of `$rowids`. It is given only those of this page."""
        page, is_download = self.number(f"{name}_page") or 1, self.asked.get("csv") == name
        wanted = rowids if is_download else rowids[(page - 1) * PAGE_ROWS : page * PAGE_ROWS]
        self.values["rowids"] = wanted or [-1]
        if is_download:
            return self.table(name)
        columns, rows = self.opened.citations.spell_out(*self._run(_STATEMENTS[name]), with_names=False)
        return PagedTable(name, columns, rows, len(rowids), page)


def failure(graph: Path, request: Request, error: Exception) -> Response:
    if isinstance(error, Download):
        return error.response
    status = getattr(error, "status", None) or getattr(error, "status_code", 400)
    message = without_folder(getattr(error, "detail", None) or str(error), graph)
    return Visit(request).render("failure", status, message=message)
