"""Who held each position, in which body and place, under which dates: still in terms of mentions."""

from typing import NamedTuple

from kg.annotations.document import Link
from kg.annotations.tags import CLAIM_KINDS
from kg.facts.mentions import Analysis, Mention

_SLOTS = {"person": 0, "organization": 1, "unit": 1, "work": 1, "event": 1, "place": 2, "time": 3}
Ends = tuple[list[Mention], list[Mention], list[Mention], list[Mention]]  # holders, employers, places, dates


class Spell(NamedTuple):
    position: Mention
    holder: Mention
    holder_basis: str
    organization: Mention | None
    place: Mention | None
    dates: list[Mention]
    number: int | None
    dates_unassigned: bool  # several dates and several bodies or places, with nothing to pair them


def _whole(mention: Mention) -> list[Mention]:
    """What a link to this mention means: the entity round a name, the date round a year, or completed names."""
    if mention.kind == "name" and mention.parent:
        mention = mention.parent
    while mention.kind == "time" and mention.parent and mention.parent.kind == "time":
        mention = mention.parent
    return mention.completions or [mention]


def _linked(analysis: Analysis) -> dict[Mention, dict[int, Ends]]:
    """For each position, what it is linked to under each number. Unnumbered links are under 0."""
    linked: dict[Mention, dict[int, Ends]] = {}
    by_span = analysis.by_span
    for link in analysis.document.links:
        if link.role not in ("position", "other"):
            continue
        position, other = by_span.get(link.source), by_span.get(link.target)
        if other and other.kind in CLAIM_KINDS:
            position, other = other, position
        if link.role == "other" or not position or not other or position.kind not in CLAIM_KINDS:
            _report_unused(link, analysis)
            continue
        for end in _whole(other) if other.parent or other.completions else (other,):
            slot = _SLOTS.get(end.kind)
            if slot is None:
                _report_unused(link, analysis)
                continue
            for title in position.completions or (position,):
                numbered = linked.setdefault(title, {})
                for number in link.numbers or (0,):
                    ends = numbered.get(number) or numbered.setdefault(number, ([], [], [], []))
                    if end not in ends[slot]:
                        ends[slot].append(end)
    return linked


def _report_unused(link: Link, analysis: Analysis) -> None:
    source, target = (analysis.between(end.start, min(end.end, end.start + 40)) for end in (link.source, link.target))
    label = f" “{link.label}”" if link.label else ""
    message = (
        f"the link{label} from “{source}” to “{target}” gives no fact: it does not join a position to a person, "
        "body, place or date. If it is coreference or discontinuity, say so in kg.toml."
    )
    analysis.report(link.source, "note", "link not used", message)


def _beside(position: Mention, person: Mention | None, analysis: Analysis) -> tuple[list[Mention], list[Mention]]:
    """The body and the place that stand with a title inside a person's span (上海市市長吳鐵成), or inside the title."""
    bodies, places = [], []
    waiting = list((person or position).children)
    while waiting:
        mention = waiting.pop()
        if mention.kind in ("organization", "work", "event"):
            if mention.start < position.end:
                bodies.append(mention)
        elif mention.kind == "place":
            places.append(mention)
        elif mention is position or mention.contains(position):
            waiting += mention.children

    def distance(mention: Mention) -> tuple[int, int]:
        return max(position.start - mention.end, mention.start - position.end, -1), mention.start

    posted = [
        one for one in places if analysis.words.search("{posted_to}$", analysis.between(one.start - 12, one.start))
    ]
    body = sorted(bodies, key=distance)[:1]
    return [whole for one in body for whole in _whole(one)], sorted(posted or places, key=distance)[:1]


def _spells_of(position: Mention, ends: Ends, number: int | None, analysis: Analysis) -> list[Spell]:
    holders, bodies, places, dates = ends
    basis, enclosing = "linked", position.parent and position.enclosing("person")
    if not holders:
        basis, holder = ("enclosing", enclosing) if enclosing else ("subject", analysis.subject)
        if holder is None:
            claim = "degree" if position.kind == "degree" else "tenure"
            message = f"“{position.name}” has no holder, so it gives no {claim}. Link it to a person."
            analysis.report(position, "warning", "no holder", message)
            return []
        holders = [holder]
    if enclosing or position.children:
        body, place = _beside(position, enclosing, analysis)
        bodies, places = bodies or body, places or (place if enclosing else [])
    if places and bodies:
        places = [place for place in places if not any(body.contains(place) for body in bodies)]
        if len(places) > 1 and len(bodies) > 1:
            message = (
                f"“{position.name}” has several bodies and several places, so it was given no place. Number the links."
            )
            analysis.report(position, "warning", "unnumbered links", message)
            places = []
    unassigned = len(bodies) > 1 or len(places) > 1
    return [
        Spell(position, holder, basis, body, place, dates, number, unassigned)
        for holder in holders
        for body in bodies or (None,)
        for place in places or (None,)
    ]


def _in_order(*lists: list[Mention]) -> list[Mention]:
    return sorted({mention for mentions in lists for mention in mentions}, key=lambda one: (one.start, one.end))


def find(analysis: Analysis) -> list[Spell]:
    """Numbered links are separate spells, and unnumbered ones apply to each."""
    linked, spells = _linked(analysis), []
    for position in analysis.mentions:
        if position.kind not in CLAIM_KINDS or position.completions:
            continue
        numbered = linked.get(position, {})
        shared = numbered.pop(0, ([], [], [], []))
        for mentions in shared:
            if len(mentions) > 1:
                mentions[:] = _in_order(mentions)
        if not numbered:
            spells += _spells_of(position, shared, None, analysis)
        for number, own in sorted(numbered.items()):
            holders, bodies, places, dates = map(_in_order, own, shared)
            spells += _spells_of(position, (holders, bodies, places, dates), number, analysis)
    return spells
