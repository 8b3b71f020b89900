"""What the gazetteer is asked with, and what it answers."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

# The kinds of place that are a point on a map. The others are areas.
TOWNS = ("county", "town", "place")

Decided = Literal["only", "dominant", "parent", "country", "nearby", "own", "unlisted", "ambiguous", "unknown"]


@dataclass(frozen=True, slots=True)
class Place:
    """One place. Two readings are of the same place when their keys are equal."""

    key: str
    label: str
    kind: str
    """country, region, province, state, prefecture, county, town, or place if nothing more is known."""
    parents: tuple[Place, ...] = ()
    """From the nearest up to the country."""
    latitude: float | None = None
    longitude: float | None = None
    latin_names: tuple[str, ...] = ()
    """The postal spelling first, if one is listed."""
    short_names: tuple[str, ...] = ()
    """Names of one character, as in the names of railways: 滬, 寧, 漢."""

    @property
    def chain(self) -> tuple[Place, ...]:
        return self, *self.parents

    @property
    def province(self) -> str | None:
        """The Chinese province, in traditional characters and without 省."""
        return next((place.label for place in self.chain if place.kind == "province"), None)

    @property
    def country(self) -> str | None:
        """Today's country, in English."""
        return next((place.label for place in self.chain if place.kind == "country"), None)

    @property
    def point(self) -> tuple[float, float] | None:
        return None if self.latitude is None or self.longitude is None else (self.latitude, self.longitude)

    def is_within(self, other: Place) -> bool:
        """Whether this is the other place, or a part of it."""
        return any(place.key == other.key for place in self.chain)


class Context(NamedTuple):
    """What else the source tells about a name."""

    parent: str | None = None
    """What the source says the place lies in, such as the row's province. It wins over the gazetteer."""
    country: str | None = None
    """The country that the source is mostly about. It decides between namesakes, and rules nothing out."""
    language: str | None = None
    """The source's language. Chinese (`zh`, `lzh`) counts as the country China."""
    nearby: tuple[str, ...] = ()
    """The other place names of the same text or column."""
    kinds: tuple[str, ...] = ()
    """The kinds of place that its tag allows. They tell the town 吉林 from the province, and rule nothing out."""


class Reading(NamedTuple):
    """What a name was taken to mean, and why. docs/reference/places.md explains each decision."""

    place: Place | None
    decided: Decided
    parts: tuple[str, ...] = ()
    """The name cut into the places that it states, as written, the largest first."""
    candidates: tuple[Place, ...] = ()
    """The places that an ambiguous name fits."""


def kilometres(one: tuple[float, float], other: tuple[float, float]) -> float:
    """Near enough for distances within a province."""
    return 111 * math.hypot(one[0] - other[0], (one[1] - other[1]) * math.cos(math.radians(one[0])))
