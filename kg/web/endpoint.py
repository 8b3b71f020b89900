"""The SPARQL 1.1 Protocol, read-only."""

import asyncio
import io
from collections.abc import Sequence
from urllib.parse import parse_qs

import pyoxigraph
from starlette.requests import Request
from starlette.responses import Response

from kg.export.streams import XmlStream
from kg.problems import KgError
from kg.sparql.triple_store import Build
from kg.web.following import Follower, InScope
from kg.web.messages import without_folder
from kg.web.pool import Pool
from kg.web.worker import UNREADABLE, QueryJob, Refusal

MAX_QUERY_BYTES = 100_000
RESULTS_TYPES = [
    "application/sparql-results+json",
    "application/sparql-results+xml",
    "text/csv",
    "text/tab-separated-values",
]
RDF_TYPES = ["text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json"]
_ALSO_CALLED = {
    "application/json": (RESULTS_TYPES[0], RDF_TYPES[3]),
    "application/xml": (RESULTS_TYPES[1], RDF_TYPES[2]),
    "application/turtle": (RDF_TYPES[0],),
    "text/n3": (RDF_TYPES[0],),
}
_FORMATS = [
    "SPARQL_Results_JSON",
    "SPARQL_Results_XML",
    "SPARQL_Results_CSV",
    "SPARQL_Results_TSV",
    "Turtle",
    "N-Triples",
    "RDF_XML",
    "JSON-LD",
]
_DESCRIPTION = f"""@prefix sd: <http://www.w3.org/ns/sparql-service-description#> .
<> a sd:Service ; sd:endpoint <> ; sd:supportedLanguage sd:SPARQL11Query ;
    sd:resultFormat {", ".join(f"<http://www.w3.org/ns/formats/{name}>" for name in _FORMATS)} ;
    sd:defaultDataset <#dataset> .
<#dataset> a sd:Dataset ; sd:defaultGraph <#graph> .
<#graph> a sd:Graph .
"""


def negotiate(accept: str, offered: Sequence[str]) -> str | None:
    """
    >>> negotiate("text/*;q=0.5, application/sparql-results+xml;q=0.9", RESULTS_TYPES)
    'application/sparql-results+xml'
    >>> negotiate("image/png", RDF_TYPES)
    """
    wishes: dict[str, float] = {}
    for wish in (accept or "*/*").lower().replace(" ", "").split(","):
        name, *parameters = wish.split(";")
        try:
            quality = next((float(one[2:]) for one in parameters if one.startswith("q=")), 1)
        except ValueError:
            continue
        wishes[name] = quality
        wishes = dict.fromkeys(_ALSO_CALLED.get(name, ()), quality * 0.99) | wishes

    def liking(name: str) -> tuple[float, int]:
        forms = (name, name.partition("/")[0] + "/*", "*/*")
        return next(((wishes[form], -n) for n, form in enumerate(forms) if form in wishes), (0, 0))

    best = max(offered, key=liking)
    return best if liking(best)[0] > 0 else None


def respond(status: int, media_type: str, body: bytes) -> Response:
    if media_type.endswith("xml"):
        XmlStream(safe := io.BytesIO()).write(body)
        body = safe.getvalue()
    return Response(body, status, {"Content-Type": f"{media_type}; charset=utf-8", "Vary": "Accept"})


async def _body(request: Request) -> bytes:
    body = b""
    async for chunk in request.stream():
        body += chunk
        # A form spells each byte with up to three.
        if len(body) > 3 * MAX_QUERY_BYTES + 1000:
            raise Refusal(413, f"A query may have {MAX_QUERY_BYTES:,} bytes at most.")
    return body


async def _query(request: Request) -> str | None:
    try:
        values = parse_qs(request.scope["query_string"].decode(), errors="strict")
        if request.method == "POST":
            sort = request.headers.get("Content-Type", "").partition(";")[0].strip().lower()
            if sort == "application/sparql-query":
                values["query"] = [(await _body(request)).decode()]
            elif sort == "application/x-www-form-urlencoded":
                values |= parse_qs((await _body(request)).decode(), errors="strict")
            elif sort == "application/sparql-update":
                values["update"] = []
            else:
                raise Refusal(415, "Send the query as application/sparql-query, or as a form.")
    except UnicodeDecodeError:
        raise Refusal(400, "The query is not UTF-8.") from None
    if "update" in values:
        raise Refusal(403, "This endpoint is read-only.")
    if values.keys() & {"default-graph-uri", "named-graph-uri"}:
        raise Refusal(400, "This endpoint has one default graph, and takes no other dataset.")
    queries = values.get("query", [])
    if len(queries) > 1 or (not queries and request.method == "POST"):
        raise Refusal(400, "Send exactly one query.")
    if queries and len(queries[0].encode()) > MAX_QUERY_BYTES:
        raise Refusal(413, f"A query may have {MAX_QUERY_BYTES:,} bytes at most.")
    return next(iter(queries), None)


class SparqlService:
    def __init__(self, follower: Follower, seconds: float, max_rows: int) -> None:
        self._follower, self._graph, self._seconds, self._max_rows = follower, follower.graph, seconds, max_rows
        self.pool = Pool()

    async def ask(
        self, query: str, results_type: str | None, rdf_type: str | None, in_scope: InScope = Build.in_scope
    ) -> tuple[int, str, bytes]:
        job = QueryJob(None, "", query, self._follower.prefixes, results_type, rdf_type, self._max_rows, self._seconds)
        # What is refused on an empty store is refused before any triples are loaded for it.
        if self._follower.must_load_all(query) and (reply := await self.pool.run(job))[0] in (400, 406):
            return reply
        for _ in range(2):
            try:
                prefixes, kept, triples = await self._follower.source_for(query, in_scope)
            except KgError as error:
                raise Refusal(503, without_folder(str(error), self._graph)) from None
            except asyncio.CancelledError:
                raise Refusal(503, "The server was stopped while it loaded the triples for this query.") from None
            job = job._replace(store=kept.store if kept else None, triples=triples, prefixes=prefixes)
            status, media_type, body = await self.pool.run(job)
            if not (kept and status == UNREADABLE):
                break
            kept.discard()  # it is damaged, or was deleted while the query ran
        if status != 200:
            body = without_folder(body.decode(errors="replace"), self._graph).encode()
        return status, media_type, body

    async def handle(self, request: Request) -> Response:
        accept = request.headers.get("Accept", "")
        try:
            query = await _query(request)
            if query is None:
                media_type = negotiate(accept, RDF_TYPES) or RDF_TYPES[0]
                triples = pyoxigraph.parse(
                    _DESCRIPTION, pyoxigraph.RdfFormat.TURTLE, base_iri=str(request.url.replace(query=""))
                )
                return respond(
                    200,
                    media_type,
                    pyoxigraph.serialize(triples, format=pyoxigraph.RdfFormat.from_media_type(media_type)) or b"",
                )
            return respond(*await self.ask(query, negotiate(accept, RESULTS_TYPES), negotiate(accept, RDF_TYPES)))
        except Refusal as refusal:
            return respond(refusal.status, "text/plain", str(refusal).encode())
