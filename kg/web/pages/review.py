"""Deciding who is who: the questions one by one, the decisions so far, and the controls of one entity."""

import json
import secrets
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from kg.identity import deciding, reviewing
from kg.identity.deciding import Subject
from kg.identity.decisions import Decision, Side
from kg.identity.pooling import Change
from kg.identity.reviewing import Row
from kg.problems import KgError, one_of
from kg.questions import people
from kg.sparql.library import Parameter
from kg.web import forms
from kg.web.desk import Desk, is_own
from kg.web.site import Page, Site
from kg.web.worker import Refusal

_SORTS = {"suggestion": "Suggestions", "proposed link": "Proposed links", "automatic merge": "Automatic merges"}
_MOST_PASSAGES, _AROUND = 3, (30, 80)
_MOST_BYTES = 1_000_000
_ENTITY_OF_KEY = "SELECT min(entity_id) FROM records WHERE split_part(key, '/', 1) = ?"
_TIED = """
SELECT entity_id, label, count(*) FROM affiliations JOIN entities ON entity_id = person_id
WHERE $1 IN (organization_id, place_id) AND ($2::TEXT ISNULL OR document = $2) GROUP BY ALL ORDER BY 3 DESC, 2, 1
"""
_UNAPPLIED = """
SELECT location, message FROM problems WHERE kind IN ('decision not applied', 'conflicting decisions') ORDER BY rowid
"""


class Card(NamedTuple):
    """One member of a question."""

    side: Side
    entity: Subject | None = None
    details: str = ""
    passages: Sequence[tuple[str, str]] = ()  # each with its document
    more_documents: int = 0
    posts: Sequence[people.Post] = ()
    people: Sequence[tuple[str, str, int]] = ()  # who worked or studied there

    @property
    def ties(self) -> set[str | None]:
        return ({post.organization_id for post in self.posts} | {id_ for id_, *_ in self.people}) - {None}


class Form:
    def __init__(self, body: bytes) -> None:
        self._values = parse_qs(body.decode(errors="replace"))

    def __getitem__(self, name: str) -> str:
        return self._values.get(name, [""])[0]

    def decoded(self, name: str) -> object:
        try:
            return json.loads(self[name])
        except ValueError:
            raise KgError("Nothing was chosen, so nothing was stored.") from None

    def sides(self, name: str) -> list[Side]:
        """They come back as the page showed them, so no rebuild in between can put others in their place."""
        try:
            sides = [Side(*map(str, json.loads(one))) for one in self._values.get(name, [])]
        except ValueError, TypeError:
            sides = []
        if not sides or not all(side.parts for side in sides):
            raise KgError("Nothing was chosen, so nothing was stored.")
        return sides


def _card(page: Page, side: Side, id_: str | None, alone: bool) -> Card:
    """`alone` keeps to the side's own document, for records that are already one entity."""
    if not id_:
        return Card(side)
    connection = page.connection
    entity, only = deciding.subject(connection, id_), side.document if alone else None
    prose_first = sorted(entity.uses, key=lambda use: use.in_table)
    documents = [only] if only else list(dict.fromkeys(use.side.document for use in prose_first))
    wanted = [(id_, document) for document in documents[:_MOST_PASSAGES]]
    passages = reviewing.passages_of(connection, wanted, _AROUND)
    posts = people.posts_of(connection, id_) if entity.kind == "person" else []
    return Card(
        side=side,
        entity=entity,
        details="" if alone else forms.details(connection, [id_], in_full=True)[id_],
        passages=[(document, passages.get((id_, document), "")) for _, document in wanted],
        more_documents=len(documents) - len(wanted),
        posts=[post for post in posts if not only or only in post.documents],
        people=connection.execute(_TIED, [id_, only]).fetchall(),
    )


def _side_by_side(page: Page, row: Row) -> dict[str, Any]:
    sides = [side for _, side in row.members]
    ids = [page.connection.execute(_ENTITY_OF_KEY, [side.subject]).fetchall()[0][0] for side in sides]
    cards = [_card(page, side, id_, ids.count(id_) > 1) for side, id_ in zip(sides, ids, strict=True)]
    shared = {tie for tie, number in Counter(tie for card in cards for tie in card.ties).items() if number > 1}
    return {"row": row, "cards": cards, "shared": shared}


def _check(request: Request) -> None:
    if not is_own(request):
        raise Refusal(403, "Decisions are made only in this server's own pages, on the machine where it runs.")


class Review:
    def __init__(self, site: Site, desk: Desk) -> None:
        self._site, self._desk = site, desk

    def routes(self) -> list[Route]:
        return [
            Route("/review", self._questions),
            Route("/review/state", self._state),
            Route("/review/decisions", self._page(self._decisions)),
            Route("/review/entity/{id}", self._page(self._controls)),
            Route("/review/do/{action}", self._post, methods=["POST"]),
        ]

    def _page(self, make: Callable[[Page], Response]) -> Callable[[Request], Response]:
        def handle(request: Request) -> Response:
            _check(request)
            return self._site.route(make)(request)

        return handle

    def _state(self, request: Request) -> Response:
        _check(request)
        self._desk.await_effect()
        return JSONResponse(self._desk.state())

    def _questions(self, request: Request) -> Response:
        _check(request)
        listed = self._desk.listed(afresh="at" not in request.query_params)
        with self._site.opened() as opened:
            page = Page(request, opened)
            stored = self._desk.stored(opened.info)
            sorts = {sort: reviewing.unanswered(rows, stored) for sort, rows in listed.sorts.items()}
            first = next((sort for sort, rows in sorts.items() if rows), "suggestion")
            rows = sorts[sort := one_of("sort", page.asked.get("sort", first), list(sorts))]
            # The decisions may have raised new questions, as by leaving a member out.
            if not rows and "at" in page.asked:
                return RedirectResponse(f"/review?{urlencode({'sort': sort})}", 303)
            at = min(max(page.number("at") or 1, 1), len(rows))
            shown = _side_by_side(page, rows[at - 1]) if rows else {"row": None}
            item = listed.ledger.item(rows[at - 1].members[1][1].link or "") if rows else None
            tabs = [(name, _SORTS[name], len(own)) for name, own in sorts.items()]
            return page.render("review", tabs=tabs, sort=sort, at=at, total=len(rows), item=item, **shown)

    def _decisions(self, page: Page) -> Response:
        rows, number = self._desk.stored(page.opened.info)[::-1], page.number("page") or 1
        unapplied = page.connection.execute(_UNAPPLIED).fetchall()
        return page.render("decisions", rows=rows, number=number, unapplied=unapplied)

    def _controls(self, page: Page, fault: tuple[str, str] = ("", ""), form: Form | None = None) -> Response:
        entity = deciding.subject(page.connection, form["id"] if form else page.request.path_params["id"])
        other = forms.FormField(Parameter("other", "entity", "any of its names"), [entity.kind])
        if "other" in page.asked:
            other = other.filled(page.connection, page.asked["other"], but=entity.id)
        if other.found:
            try:
                pair = entity, deciding.subject(page.connection, other.found[0].id)
                deciding.check_mergeable(*pair)
                row = Row(entity.kind, "", [(one.id, one.side) for one in pair])
                return page.render("merging", entity=entity, other=pair[1], item=None, **_side_by_side(page, row))
            except KgError as error:
                other = other._replace(fault=str(error), found=[])
        status = 400 if other.fault or form else 200
        return page.render("controls", status, entity=entity, other=other, fault=fault, form=form or Form(b""))

    async def _post(self, request: Request) -> Response:
        _check(request)
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > _MOST_BYTES:
                raise Refusal(413, "That is too long for a decision.")
        form = Form(body)
        if not secrets.compare_digest(form["token"].encode(), self._desk.token.encode()):
            raise Refusal(403, "This page is not from the running server, so nothing was stored. Load it again.")
        return await run_in_threadpool(self._act, request, form)

    def _act(self, request: Request, form: Form) -> Response:
        desk, action = self._desk, request.path_params["action"]
        if action == "undo":
            address = desk.undo(form["act"])
        elif action == "answer":
            said = form["kind"], form.sides("member"), form["decision"], form["evidence"], form["note"]
            address = "/review?" + urlencode({"sort": form["sort"], "at": form["at"] or 1})
            desk.decide(partial(deciding.answer, *said), address)
        elif action == "take-back":
            desk.decide(
                partial(deciding.take_back, form["about"], form.decoded("marks")), address := "/review/decisions"
            )
        else:
            try:
                entity, change = self._change(action, form)
                desk.decide(change, address := f"/entity/{entity.id}")
            except KgError as error:
                fault = action, desk.said(error)
                return self._site.route(partial(self._controls, fault=fault, form=form))(request)
        if not address.startswith("/review?"):
            desk.await_effect()
        return RedirectResponse(address, 303)

    def _change(self, action: str, form: Form) -> tuple[Subject, Callable[[list[Decision]], Change]]:
        self._desk.await_effect()
        with self._site.opened() as opened:
            entity = deciding.subject(opened.connection, form["id"])
            other = deciding.subject(opened.connection, form["other"]) if action == "merge" else entity
        match action:
            case "merge" if form["decision"] == "same":
                return entity, partial(deciding.merge, entity, other, form["note"])
            case "merge":
                sides = [entity.side, other.side]
                return entity, partial(deciding.answer, entity.kind, sides, form["decision"], "", form["note"])
            case "part":
                return entity, partial(deciding.part, entity, form.sides("source")[0])
            case "rows":
                return entity, partial(deciding.part_rows, entity, form.sides("source")[0], form["rows"])
            case "split":
                return entity, partial(deciding.split, entity, form["year"])
            case "rename":
                return entity, partial(deciding.rename, entity, form["name"])
            case "link":
                return entity, partial(deciding.link, entity, form["wikidata"], form["mcbd"])
        raise Refusal(404, "There is no such decision.")
