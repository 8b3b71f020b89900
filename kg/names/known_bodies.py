"""The list of well-known bodies, with the user's additions."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from kg import resources
from kg.names.body_keys import spelling_key, variant_key
from kg.wording import BUILT_IN, Lexicon

_YEARS = re.compile(r"(\d{4})?-(\d{4})?")


class KnownBody(NamedTuple):
    number: int
    name: str
    seat: str
    first_year: int
    last_year: int

    @property
    def is_dated(self) -> bool:
        return (self.first_year, self.last_year) != (0, 9999)


class Listing(NamedTuple):
    """One name of a known body."""

    body: KnownBody
    is_loose: bool  # other bodies bear it too


class KnownBodies:
    def __init__(self, own_lines: list[str]) -> None:
        self._by_spelling, self._by_variant = (defaultdict[str, list[Listing]](list) for _ in range(2))
        seat = ""
        for number, line in enumerate([*resources.lines("names/data/known-bodies.txt"), "@", *own_lines]):
            parts = [part.strip() for part in line.split("|") if part.strip()]
            seats = [part[1:].strip() for part in parts if part[0] == "@"]
            years = next(filter(None, map(_YEARS.fullmatch, parts)), None)
            names = [part for part in parts if part[0] != "@" and not _YEARS.fullmatch(part)]
            if not names:
                seat = "".join(seats)
                continue
            first, last = years.groups() if years else (None, None)
            body = KnownBody(number, names[0].lstrip("~"), [*seats, seat][0], int(first or 0), int(last or 9999))
            # A user's line that begins with a listed name adds to that body.
            if not seat and (listed := [one.body for one in self.named(names[0]) if not one.is_loose]):
                body = listed[0]
            for name in names:
                self._add(name.lstrip("~"), Listing(body, name[0] == "~"))

    def _add(self, name: str, listing: Listing) -> None:
        for listings in (self._by_spelling[spelling_key(name)], self._by_variant[variant_key(name)]):
            listings[:] = [*(one for one in listings if one.body != listing.body), listing]

    def named(self, name: str) -> list[Listing]:
        """The name as it is spelt wins, since Washington University is not the University of Washington."""
        return self._by_spelling.get(spelling_key(name)) or self._by_variant.get(variant_key(name), [])

    def seat_of_namesake(self, stem: str) -> str | None:
        """Where the known university of a name is: 美國 for 哈佛."""
        listings = (one for kind in BUILT_IN.meanings("likeness_university") for one in self.named(stem + kind))
        return next((one.body.seat for one in listings if not one.is_loose), None)

    def successors(self, name: str) -> list[KnownBody]:
        """The bodies that bore a name one after the other, if there are several."""
        dated = [one.body for one in self.named(name) if one.body.is_dated]
        return dated if len(dated) > 1 else []


@cache
def known_bodies(words: Lexicon) -> KnownBodies:
    return KnownBodies([line for line, _ in words.written("known_bodies")])
