"""A document with its annotations drawn on the text, and the way from a fact to its passage."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from markupsafe import Markup, escape
from starlette.responses import RedirectResponse, Response

from kg.web.site import Page

WINDOW = 20_000  # characters on one page
Span = Mapping[str, Any]
_OPENING = Markup('<span class="mention {}{}"{}>')
_LABEL = Markup('<a class="tag" href="/entity/{0}" data-tag="{1}" aria-label="{1}: {2}"></a>')
_PLAIN_LABEL = Markup('<span class="tag" data-tag="{}"></span>')


def marked_up(text: str, spans: Sequence[Span], start: int, end: int, passage: tuple[int, int]) -> Markup:
    """Spans come outermost first. One that crosses another is drawn in pieces, and labelled at its end."""
    opening: dict[int, list[Span]] = defaultdict(list)
    for span in spans:
        opening[max(span["start_char"], start)].append(span)
    edges = {start, end, *passage, *opening, *(span["end_char"] for span in spans)}
    html: list[str] = []
    inside: list[Span] = []

    def begin(span: Span, is_first: bool) -> None:
        inside.append(span)
        family = re.split(r"\W", span["concept"] or "other")[0]
        id_ = Markup(' id="{}"').format(span["mention_id"]) if is_first else ""
        html.append(_OPENING.format(family, "".join(f" {mark}" for mark in ("machine", "cited") if span[mark]), id_))

    for here, there in pairwise(sorted(edge for edge in edges if start <= edge <= end)):
        for span in opening[here]:
            begin(span, True)
        piece = escape(text[here:there])
        if passage[0] <= here < passage[1]:
            piece = Markup(
                '<mark id="passage">{}</mark>' if here == max(passage[0], start) else "<mark>{}</mark>"
            ).format(piece)
        html.append(piece)
        ended = [depth for depth, span in enumerate(inside) if min(span["end_char"], end) <= there]
        closed, inside[:] = inside[min(ended, default=len(inside)) :], inside[: min(ended, default=len(inside))]
        for span in reversed(closed):
            html.append(_label(span, text) * (min(span["end_char"], end) <= there) + Markup("</span>"))
        for span in closed:
            if min(span["end_char"], end) > there:
                begin(span, False)
    return Markup("".join(html))


def _label(span: Span, text: str) -> Markup:
    tag = " ".join(filter(None, (span["tag"] or "no tag", span["date"])))
    if span["entity_id"]:
        return _LABEL.format(span["entity_id"], tag, text[span["start_char"] : span["end_char"]][:80])
    return _PLAIN_LABEL.format(tag)


def _passage_asked(page: Page) -> tuple[int, int]:
    if found := re.fullmatch(r"(\d{1,9})-(\d{1,9})", page.asked.get("at", "")):
        return int(found[1]), int(found[2])
    page.values["quoted"] = page.asked.get("quote")
    quoted = page.rows("quoted_passage") if page.values["quoted"] else []
    return (quoted[0]["start_char"] or 0, quoted[0]["end_char"] or 0) if quoted else (0, 0)


def document(page: Page) -> Response:
    found = page.one("document", "No document has this name or id.")
    text = found["text"] or ""
    page.values |= {"document": found["document"], "document_id": found["document_id"], "kind": None}
    passage, start = _passage_asked(page), page.number("start")
    if start is None:
        start = 0 if passage[1] <= WINDOW else max(0, passage[0] - WINDOW // 20)
    start, end = min(start, len(text)), min(start + WINDOW, len(text))
    page.values |= {"start": start, "end": end}
    tables = {name: page.table(name) for name in ("claims", "stated_relations", "links", "annotations", "problems")}
    cited = page.asked.get("on", "").split()
    spans = [span | {"cited": span["mention_id"] in cited} for span in page.rows("spans")]
    shown = {span["mention_id"] for span in spans}
    arrows = [arrow for arrow in page.rows("arrows") if {arrow["source_id"], arrow["target_id"]} <= shown]
    body = marked_up(text, spans, start, end, passage)
    return page.render(
        "document",
        document=found,
        body=body,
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
