"""Facts that follow from one span lying inside another, or from its tag alone."""

from itertools import pairwise

from kg.facts.mentions import Analysis, Mention
from kg.facts.statements import Statements

_EXTENT = {
    "loc.adm.sup": 6,
    "loc.adm.nat": 5,
    "loc.adm.reg": 4,
    "loc.adm.town": 3,
    "loc.adm.dist": 2,
    "loc.oro": 1,
    "loc.fac": 1,
}
_IN_EVENTS = {"organization": "involves", "person": "involves", "place": "event_place"}


def _extent(place: Mention) -> int:
    return _EXTENT.get(place.span.meaning.concept or "", 0)


def places_in(mention: Mention, statements: Statements) -> list[Mention]:
    """The places directly inside a mention. Of two side by side (江蘇 丹徒), the smaller lies within the larger."""
    places = [child for child in mention.children if child.kind == "place" and child.record]
    for one, other in pairwise(places):
        inner, outer = sorted((one, other), key=_extent)
        if _extent(outer) > max(_extent(inner), 1) and _extent(inner):
            statements.state(inner.record, "within", outer.record, mention, "nesting")
    return places


def smallest(places: list[Mention]) -> Mention:
    return min(reversed(places), key=lambda place: _extent(place) or 9)


def _of_place(place: Mention, statements: Statements) -> None:
    parts = places_in(place, statements)
    if (place.span.meaning.concept or "").startswith("loc.add"):
        for part in parts:
            statements.state(
                place.record, "within" if _extent(part) > 1 else "address_part", part.record, part, "nesting"
            )
    else:
        larger = [part for part in parts if _extent(part) > max(_extent(place), 1)]
        # 滇緬路 is named after two places, and lies within neither.
        if larger and len({_extent(part) for part in larger}) == len(larger):
            statements.state(place.record, "within", smallest(larger).record, place, "nesting")
    for child in place.children:
        if child.kind == "address_number":
            statements.state(place.record, "address_number", child.name, child, "nesting")


def state_all(analysis: Analysis, statements: Statements) -> None:
    for mention in analysis.mentions:
        record, concept = mention.record, mention.span.meaning.concept
        if record is None or mention.kind != record.kind:
            continue
        if concept == "pers.ind.articleauthor":
            statements.state(None, "author", record, mention, "tag")
        elif concept == "org.ent.pressagency" and analysis.genre != "biography":
            statements.state(None, "press_agency", record, mention, "tag")
        if not mention.children:
            continue
        if mention.kind == "place":
            _of_place(mention, statements)
            continue
        for child in mention.children:
            if mention.kind == "person":
                if child.kind in ("title", "qualifier"):
                    statements.state(record, child.kind, child.name, child, "nesting")
            elif mention.kind == "event":
                if child.kind == "time":
                    statements.state(record, "event_date", child.name, child, "nesting", child.dating)
                elif child.kind in _IN_EVENTS:
                    statements.state(record, _IN_EVENTS[child.kind], child.record, child, "nesting")
            elif child.kind == "organization" == mention.kind:
                # A parent at the start of the name has been dealt with, level by level.
                before = analysis.between(mention.start, child.start)
                if child.start > mention.start and not analysis.words.has("body_status", before):
                    statements.state(record, "part_of", child.record, mention, "nesting")
            elif child.kind in ("place", "person", "organization"):
                statements.state(record, "name_includes", child.record, child, "nesting")
