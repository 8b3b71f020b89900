"""What every page shares: the open graph, its tables, and rendering."""

import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import jinja2
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from kg import resources
from kg.formats.tabular.spreadsheets import as_csv
from kg.problems import KgError, counted
from kg.questions.search import Search
from kg.sparql.triple_store import version_of
from kg.store import database
from kg.store.kinds import TENURE
from kg.web.messages import without_folder
from kg.web.worker import Refusal

PAGE_ROWS = 50
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
)
_STATEMENTS = dict(re.findall(r"^-- (\w+)\n(.*?);$", resources.text("web/tables.sql"), re.M | re.S))
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("kg.web"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters |= {"thousands": "{:,}".format, "counted": counted}


class Table(NamedTuple):
    """A page of rows. A column called `x>` holds the address that the cells of `x` lead to."""

    name: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    total: int
    page: int

    @property
    def headers(self) -> list[str]:
        return [column for column in self.columns if not column.endswith(">")]

    def filled(self) -> "Table":
        """Without the columns that are empty in these rows."""
        kept = [n for n in range(len(self.columns)) if any(row[n] is not None for row in self.rows)]
        return self._replace(
            columns=[self.columns[n] for n in kept], rows=[[row[n] for n in kept] for row in self.rows]
        )

    @property
    def cells(self) -> list[list[tuple[Any, str | None]]]:
        rows = (dict(zip(self.columns, row, strict=True)) for row in self.rows)
        return [[(row[header], row.get(f"{header}>")) for header in self.headers] for row in rows]


class Download(Exception):
    """The request was for one table of a page as CSV, so the rest of the page need not be made."""

    def __init__(self, table: Table) -> None:
        content = as_csv(table.headers, ([value for value, _ in row] for row in table.cells))
        saved_as = {"Content-Disposition": f'attachment; filename="{table.name}.csv"'}
        self.response = Response(content, headers=saved_as, media_type="text/csv")


class Opened:
    """One build of the graph. It stays open, since DuckDB's cache is what makes pages quick."""

    def __init__(self, path: Path) -> None:
        self.closing = ExitStack()
        self.connection = self.closing.enter_context(database.opened(path))
        self.version, self.info = version_of(path), database.info(self.connection)
        for script in ("questions/grades.sql", "web/macros.sql"):
            self.connection.execute(resources.text(script))

    @cached_property
    def search(self) -> Search:
        return Search(self.connection)


class Site:
    def __init__(self, graph: Path) -> None:
        self.graph = graph
        self._lock = threading.Lock()
        self._opened: Opened | None = None

    @contextmanager
    def opened(self) -> Iterator[Opened]:
        """The latest build, for one request at a time."""
        with self._lock:
            if not self._opened or (self.graph.exists() and version_of(self.graph) != self._opened.version):
                if self._opened:
                    self._opened.closing.close()
                    self._opened = None
                self._opened = Opened(self.graph)
            yield self._opened

    def warm(self) -> None:
        with suppress(KgError):
            with self.opened() as opened:
                search = opened.search
            _ = search.syllabary

    def route(self, make: "Callable[[Page], Response]") -> Callable[[Request], Response]:
        def handle(request: Request) -> Response:
            with self.opened() as opened:
                return make(Page(request, opened))

        return handle


class View:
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

    def address(self, **changed: object) -> str:
        """This page's own, with some parameters changed."""
        return "?" + urlencode({name: value for name, value in (self.asked | changed).items() if value is not None})

    def listing(self, name: str, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> Table:
        if self.asked.get("csv") == name:
            raise Download(Table(name, columns, rows, len(rows), 1))
        page = self.number(f"{name}_page") or 1
        return Table(name, columns, rows[(page - 1) * PAGE_ROWS : page * PAGE_ROWS], len(rows), page)

    def render(self, template: str, status: int = 200, /, **values: object) -> Response:
        shared = {"asked": self.asked, "address": self.address, "path": self.request.url.path, "page_rows": PAGE_ROWS}
        desk = self.request.app.state.desk
        shared["desk"] = desk and desk.shown_to(self.request)
        html = _TEMPLATES.get_template(f"{template}.html").render(shared | values)
        headers = {"Content-Security-Policy": _POLICY, "Referrer-Policy": "same-origin", "Vary": "Accept"}
        return HTMLResponse(html, status, headers)


class Page(View):
    """A view that reads the graph. Statements are named in tables.sql, and take what they need of `values`."""

    def __init__(self, request: Request, opened: Opened) -> None:
        super().__init__(request)
        self.opened, self.connection = opened, opened.connection
        self.values: dict[str, object] = {"post": TENURE.name, **request.path_params}

    def _run(self, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        result = self.connection.execute(sql, {name: self.values[name] for name in re.findall(r"\$(\w+)", sql)})
        return [column[0] for column in result.description], result.fetchall()

    def rows(self, name: str) -> list[dict[str, Any]]:
        columns, rows = self._run(_STATEMENTS[name])
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def one(self, name: str, missing: str) -> Mapping[str, Any]:
        if not (rows := self.rows(name)):
            raise Refusal(404, missing)
        return rows[0]

    def table(self, name: str, sql: str | None = None) -> Table:
        sql = sql or _STATEMENTS[name]
        if self.asked.get("csv") == name:
            return self.listing(name, *self._run(sql))
        page = self.number(f"{name}_page") or 1
        columns, rows = self._run(f"{sql} LIMIT {PAGE_ROWS} OFFSET {(page - 1) * PAGE_ROWS}")
        whole = page == 1 and len(rows) < PAGE_ROWS
        return Table(
            name, columns, rows, len(rows) if whole else self._run(f"SELECT count(*) FROM ({sql})")[1][0][0], page
        )


def failure(graph: Path, request: Request, error: Exception) -> Response:
    if isinstance(error, Download):
        return error.response
    status = getattr(error, "status", None) or getattr(error, "status_code", 400)
    message = without_folder(getattr(error, "detail", None) or str(error), graph)
    return View(request).render("failure", status, message=message)
