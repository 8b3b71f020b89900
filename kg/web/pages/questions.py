"""The ready-made queries as forms, and the SPARQL editor."""

import re
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote, urlencode

import pyoxigraph
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from kg.dates.years import period_of, year_of
from kg.export import rdf
from kg.problems import KgError
from kg.questions.lookup import KINDS, GraphDirectory
from kg.sparql import library
from kg.sparql.library import ENTITY_OF
from kg.sparql.results import as_rows
from kg.web import forms
from kg.web.endpoint import RESULTS_TYPES, SparqlService
from kg.web.forms import FormField
from kg.web.site import PAGE_ROWS, Download, Page, PagedTable, Site, Visit
from kg.web.worker import Refusal

_PAGE_OF_ID = """
SELECT '/entity/' || $1 FROM entities WHERE entity_id = $1
UNION ALL SELECT '/entity/' || $1 FROM redirects WHERE old_id = $1
UNION ALL SELECT '/document/' || $1 FROM documents WHERE document_id = $1
UNION ALL SELECT '/passage/' || $1 FROM claims WHERE claim_id = $1
UNION ALL SELECT '/passage/' || $1 FROM facts WHERE fact_id = $1
UNION ALL SELECT '/passage/' || $1 FROM mentions WHERE mention_id = $1
"""
_ABOUT_IRI = """SELECT ?subject ?property ?value WHERE {
  { IRI ?property ?value }
  UNION { ?subject ?property IRI }
  UNION { ?subject IRI ?value }
}
LIMIT 200
"""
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


def _form(page: Page, query: library.Query) -> list[FormField]:
    """Blank until something has been typed."""
    form = {name: FormField(one, one.kinds) for name, one in query.parameters.items()}
    if form.keys() & page.asked.keys():
        form = {name: one.filled(page.connection, page.asked.get(name, "")) for name, one in form.items()}
        if "from" in form and "until" in form and not (form["from"].fault or form["until"].fault):
            try:
                period_of((year_of(form["from"].text), year_of(form["until"].text)))
            except KgError as error:
                form["until"] = form["until"]._replace(fault=str(error))
    return list(form.values())


def _bound(page: Page, query: library.Query, form: Sequence[FormField]) -> str | None:
    if not all(one.text and not one.fault for one in form):
        return None
    given = {one.parameter.name: one.text for one in form}
    return query.bound(given, GraphDirectory(page.connection), lambda _: None)  # the form has said it


def _editable(page: Page, text: str, field: FormField) -> str:
    """The name stands once and without its IRI, so that typing another over it asks about that one alone."""
    block = re.search(rf"VALUES \(\?{field.parameter.name} (\?\w+)\) .*\}}", text)
    if not block:
        return text
    labels = list(dict.fromkeys(one.label for one in field.found))
    answering = GraphDirectory(page.connection).names([*KINDS, "title"], labels)
    others = sorted({one.iri for one in answering} - {one.iri for one in field.found})
    plain = f"VALUES ?{field.parameter.name} {{ {' '.join(str(pyoxigraph.Literal(one)) for one in labels)} }}"
    if others:
        plain += f"\n       FILTER ({block[1]} NOT IN ({', '.join(f'<{iri}>' for iri in others)}))  # namesakes"
    return text.replace(block[0], plain)


def _document(column: str, row: Mapping[str, Any]) -> str | None:
    if column in ("passage", "document", "other_document") and (name := row.get(column.replace("passage", "document"))):
        at = f"?{urlencode({'quote': row['passage']})}#passage" if row.get("passage") and "other" not in column else ""
        return f"/document/{quote(str(name), safe='')}{at}"
    return None


def _answer(page: Page, query: library.Query, columns: list[str], rows: Sequence[Sequence[Any]]) -> PagedTable:
    """The rows of the query as it stands, where each name leads to what it names."""
    shown = [column for column in columns if not column.endswith(ENTITY_OF)]
    is_distinct, base = "\nSELECT DISTINCT" in query.text, page.opened.info["base_iri"]
    # Rows that differ only in whom they name are one row of a DISTINCT answer.
    alike: dict[object, list[Sequence[Any]]] = {}
    for number, row in enumerate(rows):
        alike.setdefault(row[: len(shown)] if is_distinct else number, []).append(row)
    table = page.listing(query.name, shown, [(*same[0][: len(shown)],) for same in alike.values()])
    first = (table.page - 1) * PAGE_ROWS
    groups = [
        [dict(zip(columns, row, strict=True)) for row in same] for same in [*alike.values()][first : first + PAGE_ROWS]
    ]

    def ids(column: str, same: Sequence[Mapping[str, Any]]) -> set[str]:
        cells = (row.get(column + ENTITY_OF) or row.get("entity" if column == "label" else column) for row in same)
        return {iri.removeprefix(base) for cell in cells for iri in str(cell).split()}

    named = sorted({id_ for same in groups for column in shown for id_ in ids(column, same)})
    known = page.connection.execute(
        "SELECT entity_id FROM entities WHERE entity_id IN (SELECT unnest(?::TEXT[]))", [named]
    )
    entities = {id_ for (id_,) in known.fetchall()}

    def lead(column: str, same: Sequence[Mapping[str, Any]]) -> str | None:
        match sorted(ids(column, same) & entities):
            case []:
                return _document(column, same[0])
            case [id_]:
                return f"/entity/{id_}"
        return f"/search?{urlencode({'q': same[0][column]})}"

    linked = [(*row, *(lead(column, same) for column in shown)) for row, same in zip(table.rows, groups, strict=True)]
    return table._replace(columns=[*shown, *(f"{column}>" for column in shown)], rows=linked)


def _index(request: Request) -> Response:
    return Visit(request).render("queries", queries=library.ready_made().values())


def _editor(page: Page) -> Response:
    text, name = _FIRST_QUERY, page.asked.get("ready")
    if name:
        form = _form(page, query := _query(name))
        if any(one.fault for one in form):
            return RedirectResponse(f"/queries/{name}{page.address(ready=None)}", 303)
        text = _bound(page, query, form) or query.text
        for field in form:
            text = _editable(page, text, field)
    queries = library.ready_made().values()
    return page.render("editor", text=text, name=name, queries=queries, prefixes=rdf.prefixes(page.connection))


def _open_iri(page: Page) -> Response:
    """The page of an entity, a claim or a document. Of anything else, the editor shows what the graph says."""
    iri = page.asked.get("iri", "")
    found = page.connection.execute(_PAGE_OF_ID, [iri.removeprefix(page.opened.info["base_iri"])]).fetchall()
    try:
        node = pyoxigraph.NamedNode(iri)
    except ValueError:
        raise KgError(f"“{iri}” is not an IRI.") from None
    query = _ABOUT_IRI.replace("IRI", str(node))
    return RedirectResponse(found[0][0] if found else f"/editor#{urlencode({'query': query})}", 302)


class Questions:
    def __init__(self, site: Site, endpoint: SparqlService) -> None:
        self._site, self._endpoint = site, endpoint

    def routes(self) -> list[Route]:
        return [
            Route("/queries", _index),
            Route("/queries/{name}", self._ask),
            Route("/completions", self._site.route(forms.completions)),
            Route("/editor", self._site.route(_editor)),
            Route("/editor/open", self._site.route(_open_iri)),
            Route("/editor/answer.csv", self._download),
        ]

    async def _rows(self, text: str) -> tuple[list[str], list[tuple[object, ...]]]:
        status, _, body = await self._endpoint.ask(text, RESULTS_TYPES[0], None)
        if status != 200:
            raise Refusal(status, body.decode())
        columns, rows = as_rows(pyoxigraph.parse_query_results(body, pyoxigraph.QueryResultsFormat.JSON))
        return columns, list(rows)

    async def _download(self, request: Request) -> Response:
        columns, rows = await self._rows(request.query_params.get("query", ""))
        return Download(PagedTable("answer", columns, rows, len(rows), 1)).response

    def _read(self, request: Request, query: library.Query) -> tuple[list[FormField], str | None]:
        with self._site.opened() as opened:
            form = _form(page := Page(request, opened), query)
            return form, _bound(page, query.with_entities(), form)

    async def _ask(self, request: Request) -> Response:
        query = _query(request.path_params["name"])
        form, text = await run_in_threadpool(self._read, request, query)
        status, failure, found = 400 if any(one.fault for one in form) else 200, "", None
        try:
            found = await self._rows(text) if text else None
        except Refusal as refusal:
            status, failure = refusal.status, str(refusal)

        def render(page: Page) -> Response:
            given = {one.parameter.name: one.text for one in form if text}
            answer, in_editor = found and _answer(page, query, *found), urlencode({"ready": query.name} | given)
            return page.render(
                "query", status, query=query, form=form, answer=answer, failure=failure, in_editor=in_editor
            )

        return await run_in_threadpool(self._site.route(render), request)
