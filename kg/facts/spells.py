"""Who held each position, in which body and place, under which dates: still in terms of mentions."""

from typing import NamedTuple

from kg.annotations.tags import CLAIM_KINDS
from kg.facts.arrows import report_unused, whole
from kg.facts.mentions import Analysis, Arrow, Mention

EMPLOYERS = ("organization", "unit", "work", "event")
# The meanings of labels that date a claim, with what the date then marks. With none, the wording decides.
DATE_MARKS = {"guidelines": None, "date": None, "start": "since", "end": "until"}
# Which of the four lists of `Ends` a mention of each kind goes into.
_SLOTS = {"person": 0, **dict.fromkeys(EMPLOYERS, 1), "place": 2, "time": 3}
# What a labelled link may give to a title or a degree. Any other label gives it nothing.
_SUPPLIES = {
    ("post", "position"): ("person", *EMPLOYERS, "place"),
    ("post", "degree"): ("person",),
    ("employment", "position"): (*EMPLOYERS, "place"),
    ("study", "degree"): ("person", *EMPLOYERS, "place"),
    **{(meaning, kind): ("time",) for meaning in DATE_MARKS for kind in CLAIM_KINDS},
}
_NO_POSITION = (
    "it does not join a position to a person, body, place or date. "
    "Label it, or if it is coreference or discontinuity, say so in kg.toml."
)
type Ends = tuple[list[Mention], list[Mention], list[Mention], list[Mention]]  # holders, employers, places, dates
type LinkedEnds = dict[Mention, dict[int, Ends]]


class Spell(NamedTuple):
    kind: str  # "tenure" or "study"
    position: Mention  # the title or the degree, or with neither, the body
    holder: Mention
    holder_basis: str
    organization: Mention | None
    place: Mention | None
    dates: list[Mention]
    number: int | None
    dates_unassigned: bool  # several dates and several bodies or places, with nothing to pair them
    field: str | None = None

    @property
    def titled(self) -> bool:
        return self.position is not self.organization


def _claim_kind(position: Mention) -> str:
    return "study" if position.kind == "degree" else "tenure"


def _add(linked: LinkedEnds, title: Mention, end: Mention, numbers: tuple[int, ...]) -> None:
    numbered, slot = linked.setdefault(title, {}), _SLOTS[end.kind]
    for number in numbers or (0,):
        ends = numbered.get(number) or numbered.setdefault(number, ([], [], [], []))
        if end not in ends[slot]:
            ends[slot].append(end)


def supplied(arrow: Arrow) -> tuple[Mention, Mention] | None:
    """The title, and the holder, body, place or date that a labelled link gives to it."""
    title, end = arrow.ends(lambda one: one.kind in CLAIM_KINDS)
    return (title, end) if end.kind in _SUPPLIES.get((arrow.meaning or "", title.kind), ()) else None


def _linked(analysis: Analysis, fields: dict[Mention, list[str]]) -> LinkedEnds:
    """For each position, what it is linked to under each number. Unnumbered links are under 0."""
    linked: LinkedEnds = {}
    by_span = analysis.by_span
    for link in analysis.document.links:
        if link.role not in ("position", "other") or link in analysis.uses:
            continue
        position, other = by_span.get(link.source), by_span.get(link.target)
        if other and other.kind in CLAIM_KINDS:
            position, other = other, position
        if link.role == "other" or not position or not other or position.kind not in CLAIM_KINDS:
            report_unused(link, analysis, _NO_POSITION)
            continue
        for end in whole(other) if other.parent or other.completions else (other,):
            if end.kind in _SLOTS:
                for title in position.completions or (position,):
                    _add(linked, title, end, link.numbers)
            elif end.kind == "field" and position.kind == "degree":
                fields.setdefault(position, []).append(end.name)
                analysis.linked_fields.add(end)
            else:
                report_unused(link, analysis, _NO_POSITION)
    for arrow in analysis.arrows:
        if pair := supplied(arrow):
            _add(linked, *pair, arrow.link.numbers)
            if mark := DATE_MARKS.get(arrow.meaning or ""):
                analysis.date_marks[pair] = mark
    _join_workplaces(linked, analysis)
    return linked


def _join_workplaces(linked: LinkedEnds, analysis: Analysis) -> None:
    """Some corpora link both title and body to the person. In "manager of the Tarn Bank" they are one post."""
    for arrow in analysis.arrows:
        person, end = arrow.ends(lambda one: one.kind == "person")
        if arrow.meaning not in ("post", "employment") or _SLOTS.get(end.kind) not in (1, 2):
            continue
        for title in analysis.overlapping(end.start - 12, end.end + 12):
            ends = linked.get(title, {}).get(0)
            if ends and title.kind == "position" and ends[0] == [person] and not ends[_SLOTS[end.kind]]:
                gap = analysis.between(min(title.end, end.end), max(title.start, end.start))
                if analysis.words.fullmatch("(?:{of}|{articles}|{possessive}| )*", gap):
                    _add(linked, title, end, ())
                    analysis.uses[arrow.link] = "tenure"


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
    return [name for one in body for name in whole(one)], sorted(posted or places, key=distance)[:1]


def _spells_of(position: Mention, ends: Ends, number: int | None, analysis: Analysis) -> list[Spell]:
    holders, bodies, places, dates = ends
    basis, enclosing = "linked", position.parent and position.enclosing("person")
    if not holders:
        subject = None if analysis.links_holders else analysis.subject
        basis, holder = ("enclosing", enclosing) if enclosing else ("subject", subject)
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
        Spell(_claim_kind(position), position, holder, basis, body, place, dates, number, unassigned)
        for holder in holders
        for body in bodies or (None,)
        for place in places or (None,)
    ]


def _in_order(*lists: list[Mention]) -> list[Mention]:
    return sorted({mention for mentions in lists for mention in mentions}, key=lambda one: (one.start, one.end))


def find(analysis: Analysis) -> list[Spell]:
    """Numbered links are separate spells, and unnumbered ones apply to each."""
    fields: dict[Mention, list[str]] = {}
    linked, spells = _linked(analysis, fields), []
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
            holders, bodies, places, dates = map(_in_order, own, shared, strict=True)
            spells += _spells_of(position, (holders, bodies, places, dates), number, analysis)
    held = {spell.position for spell in spells} if analysis.arrows else ()
    for arrow in analysis.arrows:
        if (pair := supplied(arrow)) and pair[0] in held:
            analysis.uses[arrow.link] = _claim_kind(pair[0])
    return [one._replace(field="; ".join(fields[one.position])) if one.position in fields else one for one in spells]
