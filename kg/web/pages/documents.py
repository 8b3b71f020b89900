"""A document with its annotations drawn on the text, and the way from a fact to its passage."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from markupsafe import Markup, escape
from starlette.responses import RedirectResponse, Response

from kg.names.folding import PAGE_MARK, clean
from kg.web.site import Page

WINDOW = 20_000  # characters on one page
type ShownMention = Mapping[str, Any]
# What the colours of mentions stand for, by the first part of their concept.
FAMILIES = {"pers": "person", "org": "organisation", "loc": "place", "time": "date", "event": "event", "prod": "work"}
_OPENING = Markup('<span class="mention {}{}"{}>')
_LINK = Markup('<a href="/entity/{}" title="{}">{}</a>')
_LABEL = Markup('<a class="tag" href="/entity/{0}" data-tag="{1}" aria-label="{1}: {2}"></a>')
_PLAIN_LABEL = Markup('<span class="tag" data-tag="{}"></span>')
_PAGE_NUMBER = Markup('<span class="page-number">p. {}</span>')
_GAP = Markup('<mark id="passage" class="gap"></mark>')


def _family(span: ShownMention) -> str:
    return re.split(r"\W", span["concept"] or "other")[0]


def marked_up(
    text: str, spans: Sequence[ShownMention], start: int, end: int, passage: tuple[int, int] | None
) -> Markup:
    """Spans come outermost first. One that crosses another is drawn in pieces, and labelled at its end.

    A passage of no length marks where something is missing.
    """
    marked_from, marked_to = passage or (-1, -1)
    page_marks = {found.start(): found for found in re.compile(PAGE_MARK).finditer(text, start, end)}
    hidden = {at for found in page_marks.values() for at in range(*found.span())}
    opening: dict[int, list[ShownMention]] = defaultdict(list)
    for span in spans:
        opening[max(span["start_char"], start)].append(span)
    edges = {start, end, marked_from, marked_to, *opening, *(span["end_char"] for span in spans)}
    edges |= {at for found in page_marks.values() for at in found.span()}
    html: list[str] = []
    inside: list[ShownMention] = []

    def begin(span: ShownMention, is_first: bool) -> None:
        inside.append(span)
        id_ = Markup(' id="{}"').format(span["mention_id"]) if is_first else ""
        marks = "".join(f" {mark}" for mark in ("machine", "cited") if span[mark])
        html.append(_OPENING.format(_family(span), marks, id_))

    for here, there in pairwise(sorted(edge for edge in edges if start <= edge <= end)):
        html.append(_GAP * (here == marked_from == marked_to))
        for span in opening[here]:
            begin(span, True)
        piece = escape("" if here in hidden else text[here:there])
        if here in page_marks:
            piece = _PAGE_NUMBER.format(re.sub("<.*?>", "", page_marks[here][0]))
        elif piece.strip() and (named := next((span for span in reversed(inside) if span["entity_id"]), None)):
            # A table may give a DocId for a person, and a reader wants the name.
            title, words = (piece, named["label"]) if named["is_id"] else (named["label"], piece)
            piece = _LINK.format(named["entity_id"], title, words)
        if marked_from <= here < marked_to:
            piece = Markup(
                '<mark id="passage">{}</mark>' if here == max(marked_from, start) else "<mark>{}</mark>"
            ).format(piece)
        html.append(piece)
        ended = [depth for depth, span in enumerate(inside) if min(span["end_char"], end) <= there]
        closed, inside[:] = inside[min(ended, default=len(inside)) :], inside[: min(ended, default=len(inside))]
        for span in reversed(closed):
            html.append(_label(span, text) * (min(span["end_char"], end) <= there) + Markup("</span>"))
        for span in closed:
            if min(span["end_char"], end) > there:
                begin(span, False)
    return Markup("".join(html)) + _GAP * (marked_from == marked_to >= end == len(text))


def _label(span: ShownMention, text: str) -> Markup:
    tag = " ".join(filter(None, (span["tag"] or "no tag", span["date"])))
    if span["entity_id"]:
        return _LABEL.format(span["entity_id"], tag, clean(text[span["start_char"] : span["end_char"]])[:80])
    return _PLAIN_LABEL.format(tag)


def _passage_asked(page: Page, problem: Mapping[str, Any] | None) -> tuple[int, int] | None:
    if found := re.fullmatch(r"(\d{1,9})-(\d{1,9})", page.asked.get("at", "")):
        return int(found[1]), int(found[2])
    page.values["quoted"] = page.asked.get("quote")
    place = next(iter(page.rows("quoted_passage")), None) if page.values["quoted"] else problem
    return (place["start_char"], place["end_char"]) if place and place["start_char"] is not None else None


def document(page: Page) -> Response:
    found = page.one("document", "No document has this name or id.")
    text = found["text"] or ""
    page.values |= {"document": found["document"], "document_id": found["document_id"], "kind": None}
    page.values["problem"] = page.number("problem")
    problem = next(iter(page.rows("problem")), None) if "problem" in page.asked else None
    passage, start = _passage_asked(page, problem), page.number("start")
    if start is None:
        start = max(0, passage[0] - WINDOW // 20) if passage and passage[1] > WINDOW else 0
    start, end = min(start, len(text)), min(start + WINDOW, len(text))
    page.values |= {"start": start, "end": end}
    tables = {name: page.table(name) for name in ("claims", "stated_relations", "links", "annotations", "problems")}
    cited = page.asked.get("on", "").split()
    ids = page.opened.citations if found["genre"] == "table" else {}
    spans = [span | {"cited": span["mention_id"] in cited, "is_id": span["text"] in ids} for span in page.rows("spans")]
    shown = {span["mention_id"] for span in spans}
    arrows = [arrow for arrow in page.rows("arrows") if {arrow["source_id"], arrow["target_id"]} <= shown]
    body = marked_up(text, spans, start, end, passage)
    return page.render(
        "document",
        document=found,
        heading=page.opened.citations[found["document"]].entry,
        body=body,
        problem=problem,
        families={one: name for one, name in FAMILIES.items() if one in map(_family, spans)},
        has_ids=any(span["is_id"] for span in spans),
        by_machine=any(span["machine"] for span in spans),
        arrows=arrows,
        start=start,
        end=end,
        length=len(text),
        window=WINDOW,
        **tables,
    )


def passage(page: Page) -> Response:
    """From the id of a claim, a fact or a mention to the place in its document."""
    sort = {"f": "fact", "m": "mention"}.get(str(page.values["id"])[:1], "claim")
    found = page.one(f"{sort}_passage", "This passage is no longer in the graph.")
    if found.get("mention_id"):
        page.values["id"] = found["mention_id"]
        found = next(iter(page.rows("mention_passage")), found)
    cited = f"&on={'+'.join(found['mention_ids'][:20])}" if found.get("mention_ids") else ""
    at = f"?at={found['start_char']}-{found['end_char']}{cited}#passage" if found.get("start_char") is not None else ""
    return RedirectResponse(f"/document/{found['document_id']}{at}", 302)
