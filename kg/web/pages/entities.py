"""The page of a person, an organisation, a place, an event or a work, and its RDF."""

import re
from functools import partial
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from kg.dates.years import year_of
from kg.questions import disputes, people
from kg.web import describing
from kg.web.charts import bars
from kg.web.endpoint import RDF_TYPES, SparqlService, negotiate, respond
from kg.web.site import Page, Site
from kg.web.worker import Refusal

_ENDINGS = dict(zip(("ttl", "nt", "rdf", "jsonld"), RDF_TYPES, strict=True))
_OF_ANY_ENTITY = (
    "variables",
    "names",
    "relatives",
    "relations",
    "facts",
    "named_by",
    "merges",
    "authority",
)


def _person(page: Page, id_: str) -> dict[str, Any]:
    person, topics = people.person(page.connection, id_, page.opened.path), disputes.compare(page.connection, id_)
    citations = page.opened.citations
    sayings = [
        (topic.name, citations[one.document].source, one.document, one.wording, ", ".join(one.matters))
        for topic in topics
        for one in topic.sayings
    ]
    page.listing("sources", ["topic", "source", "document", "wording", "disputed"], sayings)
    page.values["bodies"] = sorted({post.organization_id or "" for post in person.posts}) or [""]
    page.values["shown"] = [topic.name.replace(" ", "_") for topic in topics] or [""]
    return {
        "person": person,
        "topics": topics,
        "unnamed": person.label in citations,
        "documents": sorted({(citations[document].day, source, document) for _, source, document, *_ in sayings}),
        **{name: page.table(name) for name in ("career", "colleagues")},
    }


def _family(page: Page, property_: str) -> None:
    page.values["property"] = property_
    page.values["family"] = [row["id"] for row in page.rows("family")]


def _body(page: Page, id_: str) -> dict[str, Any]:
    _family(page, "part_of")
    page.values["year"] = year_of(page.asked["year"]) if "year" in page.asked else None
    tables = {name: page.table(name) for name in ("units", "staff", "successions", "graduates")}
    return tables | {"staff_by_year": bars(page, "staff_by_year")}


def _place(page: Page, id_: str) -> dict[str, Any]:
    _family(page, "within")
    located = (row for row in page.rows("whereabouts") if row["latitude"] is not None)
    points = [row | {"place": page.values["label"]} for row in located]
    return {"posts_here": page.table("posts_here"), "whereabouts": page.table("whereabouts"), "points": points}


def _html(page: Page) -> Response:
    entity = page.one("entity", "No entity has this id. Try searching for its name.")
    page.values |= {"label": entity["label"], "kind": entity["kind"], "shown": [""]}
    page.opened.index_entities()
    # Newspapers and congresses have staff too.
    template, more = {"person": ("person", _person), "place": ("place", _place)}.get(entity["kind"], ("body", _body))
    particular = more(page, entity["entity_id"])
    tables = {name: page.table(name) for name in _OF_ANY_ENTITY}
    tables["mentions"] = page.indexed_table("mentions", next((row["rowids"] for row in page.rows("mention_rows")), []))
    mcbd_url = page.opened.info.get("mcbd_url", "").replace("{id}", str(entity["mcbd"]))
    return page.render(
        template, entity=entity, namesakes=page.rows("namesakes"), mcbd_url=mcbd_url, **tables, **particular
    )


class Entities:
    def __init__(self, site: Site, endpoint: SparqlService) -> None:
        self._site, self._endpoint = site, endpoint

    def _find(self, request: Request, id_: str, as_html: bool) -> Response | str:
        """A page or a redirect, or else the IRI to describe."""
        with self._site.opened() as opened:
            page = Page(request, opened)
            page.values["id"] = id_
            if page.rows("entity"):
                return _html(page) if as_html else opened.info["base_iri"] + id_
            moved = page.one("elsewhere", "Nothing in this graph has this id. Try searching for its name.")["address"]
        rest = request.path_params["id"].removeprefix(id_) + (page.address() if page.asked else "")
        # Not permanent: a merge can be undone.
        return RedirectResponse(moved + rest, 302)

    async def handle(self, request: Request) -> Response:
        found = re.fullmatch(rf"([\w-]+)(?:\.({'|'.join(_ENDINGS)}))?", request.path_params["id"])
        if not found:
            raise Refusal(404, "There is no such page.")
        media_type = _ENDINGS.get(found[2]) or negotiate(request.headers.get("Accept", ""), ["text/html", *RDF_TYPES])
        answer = await run_in_threadpool(self._find, request, found[1], media_type in ("text/html", None))
        if isinstance(answer, Response):
            return answer
        in_scope = partial(describing.triples, answer)
        return respond(*await self._endpoint.ask(describing.query(answer), None, media_type, in_scope))
