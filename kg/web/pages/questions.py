"""The ready-made queries as forms, and the SPARQL editor."""

from urllib.parse import quote, urlencode

import pyoxigraph
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from kg.problems import KgError
from kg.questions.lookup import GraphDirectory
from kg.sparql import library
from kg.sparql.results import as_rows
from kg.web.endpoint import RESULTS_TYPES, SparqlService
from kg.web.site import Site, Table, View
from kg.web.worker import Refusal

_NAMES = {
    "name",
    "person",
    "colleague",
    "classmate",
    "relative",
    "organization",
    "unit",
    "school",
    "place",
    "from",
    "to",
}
_FIRST_QUERY = """PREFIX kg: <urn:histkg:ontology#>
PREFIX org: <http://www.w3.org/ns/org#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>

SELECT ?person ?title ?organization WHERE {
  ?tenure a kg:Tenure ; kg:title ?title ; org:member/rdfs:label ?person ; org:organization/rdfs:label ?organization .
}
LIMIT 20
"""


def _query(name: str) -> library.Query:
    if not (query := library.ready_made().get(name)):
        raise Refusal(404, "There is no ready-made query of this name.")
    return query


def _lead(column: str, row: dict[str, object]) -> str | None:
    if column in ("passage", "document", "other_document") and (name := row.get(column.replace("passage", "document"))):
        at = f"?{urlencode({'quote': row['passage']})}#passage" if row.get("passage") and "other" not in column else ""
        return f"/document/{quote(str(name), safe='')}{at}"
    if column == "person_id":
        return f"/entity/{quote(str(row[column]))}"
    return f"/search?{urlencode({'q': row[column]})}" if column in _NAMES and isinstance(row[column], str) else None


def _linked(table: Table) -> Table:
    rows = [
        (*row, *(_lead(column, dict(zip(table.columns, row, strict=True))) for column in table.columns))
        for row in table.rows
    ]
    return table._replace(columns=[*table.columns, *(f"{column}>" for column in table.columns)], rows=rows)


def index(request: Request) -> Response:
    return View(request).render("queries", queries=library.ready_made().values())


def _bound(site: Site, query: library.Query, given: dict[str, str], notes: list[str]) -> str:
    with site.opened() as opened:
        return query.bound(given, GraphDirectory(opened.connection), notes.append)


def editor(site: Site, request: Request) -> Response:
    view, text = View(request), _FIRST_QUERY
    if name := view.asked.get("ready"):
        query = _query(name)
        given = {key: view.asked[key] for key in query.parameters if key in view.asked}
        text = _bound(site, query, given, []) if len(given) == len(query.parameters) else query.text
    return view.render("editor", text=text, name=name, queries=library.ready_made().values())


class Forms:
    def __init__(self, site: Site, endpoint: SparqlService) -> None:
        self._site, self._endpoint = site, endpoint

    async def handle(self, request: Request) -> Response:
        view, query = View(request), _query(request.path_params["name"])
        given = {key: view.asked[key] for key in query.parameters if key in view.asked}
        notes: list[str] = []
        shown: dict[str, object] = {
            "query": query,
            "answer": None,
            "notes": notes,
            "in_editor": urlencode({"ready": query.name} | given),
        }
        if len(given) == len(query.parameters):
            try:
                text = await run_in_threadpool(_bound, self._site, query, given, notes)
            except KgError as error:
                return view.render("query", 400, **shown | {"notes": [str(error)]})
            status, _, body = await self._endpoint.ask(text, RESULTS_TYPES[0], None)
            if status != 200:
                raise KgError(body.decode())
            columns, rows = as_rows(pyoxigraph.parse_query_results(body, pyoxigraph.QueryResultsFormat.JSON))
            shown["answer"] = _linked(view.listing(query.name, columns, list(rows)))
        return view.render("query", **shown)
