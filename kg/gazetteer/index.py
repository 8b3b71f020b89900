"""Places by key and by name. The shipped files are sorted, so they are searched and never parsed whole."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from kg import resources
from kg.gazetteer.places import Place
from kg.names.folding import fold

CHINA = "CN"
# Characters that stand for each other in place names only.
_SAME_IN_PLACES = str.maketrans("邱谿甯寗鍾锺榦", "丘溪宁宁钟钟干")


class Rank(IntEnum):
    """How strong a claim a place has to a name. The lowest wins."""

    OWN = 0
    FAMOUS = 1
    USUAL = 2
    FORMER = 3
    MINOR = 4


class Match(NamedTuple):
    place: Place
    rank: Rank
    needs_context: bool = False
    thousands: int = 0
    also_under: tuple[str, ...] = ()
    """The keys of places other than its parents under which a source may rightly list it."""


@lru_cache(maxsize=65536)
def key_of(name: str) -> str:
    """
    >>> key_of("Ch’üan-chou"), key_of("霍邱") == key_of("霍丘")
    ('chuanchou', True)
    """
    letters = unicodedata.normalize("NFD", fold(name).translate(_SAME_IN_PLACES))
    return "".join(letter for letter in letters if letter.isalnum() and letter != "ʻ")


@cache
def _lines(file: str) -> list[bytes]:
    return (resources.PACKAGE / "gazetteer/data" / file).read_bytes().splitlines()


def _rows(file: str, first: str) -> Iterator[list[str]]:
    lines, start = _lines(file), f"{first}\t".encode(errors="replace")
    for at in range(bisect_left(lines, start), len(lines)):
        if not lines[at].startswith(start):
            return
        yield lines[at].decode().split("\t")


class PlaceIndex:
    """The shipped places, with the user's own laid over them."""

    def __init__(self) -> None:
        self._own: dict[str, Place] = {}
        self._own_names: dict[str, list[str]] = {}
        self._seen: dict[str, Match | None] = {}

    def add(self, place: Place, names: list[str]) -> None:
        self._own[place.key] = place
        self._seen.clear()
        for name in dict.fromkeys(map(key_of, names)):
            self._own_names.setdefault(name, []).append(place.key)

    def place(self, key: str) -> Place | None:
        found = self._entry(key)
        return found.place if found else None

    def named(self, name: str) -> list[Match]:
        """The places that have this name, which is given as a key."""
        found = {
            key: entry._replace(rank=Rank(int(rank)), needs_context=bool(mark))
            for _, key, rank, *mark in _rows("names.tsv", name)
            if (entry := self._entry(key))
        }
        for key in self._own_names.get(name, []):
            if entry := self._entry(key):
                found[key] = entry._replace(rank=Rank.OWN)
        return list(found.values())

    def with_short_name(self, character: str) -> list[Place]:
        return [place for key in _short_names().get(key_of(character), []) if (place := self.place(key))]

    def _entry(self, key: str) -> Match | None:
        if key not in self._seen:
            entry = next((self._parsed(row) for row in _rows("places.tsv", key)), None)
            if own := self._own.get(key):
                entry = entry._replace(place=own) if entry else Match(own, Rank.OWN)
            self._seen[key] = entry
        return self._seen[key]

    def _parsed(self, row: list[str]) -> Match:
        key, label, kind, parent, latitude, longitude, thousands, also, latin, short = row + [""] * (10 - len(row))
        above = self.place(parent) if parent else None
        place = Place(
            key=key,
            label=label,
            kind=kind,
            parents=above.chain if above else (),
            latitude=float(latitude) if latitude else None,
            longitude=float(longitude) if longitude else None,
            latin_names=tuple((latin or label).split("/")) if latin or not key.startswith(CHINA) else (),
            short_names=tuple(short),
        )
        return Match(place, Rank.USUAL, thousands=int(thousands or 0), also_under=tuple(also.split()))


@cache
def _short_names() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for line in _lines("places.tsv"):
        if line.startswith(f"{CHINA}/".encode()) and line.count(b"\t") == 9:
            row = line.decode().split("\t")
            for character in row[-1]:
                found.setdefault(key_of(character), []).append(row[0])
    return found
