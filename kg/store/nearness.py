"""Whether two claims that do not name one body may still be about one post. See docs/reference/meaning.md."""

from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum
from functools import cache, cached_property
from typing import NamedTuple

from kg.gazetteer import Gazetteer, Place
from kg.gazetteer.nearby import listed_place, overlap, place_in_front
from kg.names.folding import HAN, fold
from kg.names.resemblance import Renderings, Resemblance
from kg.store import sectors
from kg.wording import Lexicon


class Bond(IntEnum):
    """What ties the bodies of two claims together, the weakest first."""

    NONE = 0
    NO_BODY = 1
    PARTLY = 2
    WITHIN = 3
    UNIT = 4
    ONE_BODY = 5


class Nearness(NamedTuple):
    bond: Bond
    depth: int = 0  # of two bodies above a unit, the nearer has the longer name


class Seat(NamedTuple):
    """Where a claim puts its post."""

    body_id: str | None
    body: str | None
    place: str | None
    title: str

    def is_worded_like(self, other: Seat) -> bool:
        """Whether their titles are in one script, and so are their bodies."""
        pairs = (self.title, other.title), (self.body, other.body)
        return all(bool(HAN.search(one)) == bool(HAN.search(another)) for one, another in pairs if one and another)


class Neighbours:
    def __init__(self, units: Iterable[tuple[str, str, str]], gazetteer: Gazetteer, words: Lexicon) -> None:
        """`units` has each unit with a body that its name includes, and that body's name."""
        self._gazetteer, self._words = gazetteer, words
        self._above = defaultdict[str | None, dict[str | None, int]](dict)
        for unit, whole, name in units:
            self._above[unit][whole] = len(name)
        self.nearness = cache(self._nearness)

    @cached_property
    def _renderings(self) -> Renderings:
        return Renderings(self._words, self._gazetteer.latin_names)

    def is_unit(self, body_id: str | None, of: str | None) -> bool:
        return of in self._above.get(body_id, ())

    def is_membership(self, title: str) -> bool:
        """A member of a committee of the government is no member of the government."""
        return self._words.search("{likeness_memberships}$", title) is not None

    def of_units(self, one: Seat, other: Seat) -> Nearness:
        for unit, whole in ((one, other), (other, one)):
            if self.is_unit(unit.body_id, whole.body_id):
                return Nearness(Bond.UNIT, self._above[unit.body_id][whole.body_id])
        return Nearness(Bond.NONE)

    def _nearness(self, one: Seat, other: Seat) -> Nearness:
        """Of two seats that are worded in different languages."""
        if (found := self.of_units(one, other)).bond:
            return found
        if not (one.body and other.body):
            bare, full = (other, one) if one.body else (one, other)
            return Nearness(Bond.NO_BODY if full.body and self._may_be_in(bare, full) else Bond.NONE)
        if bool(HAN.search(one.body)) == bool(HAN.search(other.body)):
            return Nearness(Bond.NONE)
        return Nearness(self._translated(*((one, other) if HAN.search(one.body) else (other, one))))

    def _split(self, name: str | None) -> tuple[Place | None, str]:
        return place_in_front(self._gazetteer, name or "") or (None, name or "")

    def _is_elsewhere(self, place: Place | None, seat: Seat) -> bool:
        stated = listed_place(self._gazetteer, seat.place)
        return bool(place and stated and not overlap(place, stated))

    def _may_be_in(self, bare: Seat, full: Seat) -> bool:
        """A title with no body may name its field or place itself: 司法總長, 駐英公使."""
        body = full.body or ""
        if not HAN.search(bare.title):
            return True
        if HAN.search(body):
            return fold(bare.title).removesuffix(fold(full.title)) in fold(body + (full.place or ""))
        place, _ = self._split(self._words.pattern("^.*{posted_to}").sub("", bare.title))
        return not (self._is_elsewhere(place, full) or self._renderings.clash(bare.title, f"{full.title}, {body}"))

    def _translated(self, chinese: Seat, english: Seat) -> Bond:
        """One name may give the province where the other gives the town, so places are compared as places."""
        name, rendering = chinese.body or "", english.body or ""
        found = self._renderings.resemblance(name, rendering, same_place=False)
        place, rest = self._split(name)
        named, rendered_rest = self._split(rendering)
        there = [one for one in (named, listed_place(self._gazetteer, english.place)) if one]
        if place and there and not self._renderings.is_known(name):
            if not any(overlap(place, one) for one in there):
                return Bond.NONE
            is_placed = named and overlap(place, named) and not self._renderings.is_known(rendering)
            unplaced = self._renderings.resemblance(rest, rendered_rest if is_placed else rendering, same_place=True)
            found = max(found, unplaced)
        # A bank's club has the bank's name within its own.
        are_of_a_kind = len({sectors.of_name(one, self._words) for one in (name, rendering)} - {None}) < 2
        return Bond.WITHIN if found == Resemblance.WITHIN and are_of_a_kind else Bond.PARTLY if found else Bond.NONE
