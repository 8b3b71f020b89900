"""The bodies of a graph as its merges so far have left them: their names, parents, people and places."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from kg.facts.merge_keys import is_local
from kg.gazetteer import Gazetteer, Place
from kg.gazetteer.nearby import is_beside, listed_place, overlap, place_in_front
from kg.identity.clusters import Clusters
from kg.names import body_keys
from kg.names.folding import HAN, fold
from kg.names.known_bodies import KnownBody, known_bodies
from kg.names.translation import glossary
from kg.wording import Lexicon

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_RECORDS = """
WITH bodies AS (
    SELECT entity_id AS id, merge_key, min(name) AS name FROM records WHERE kind = 'organization' GROUP BY ALL
),
parents AS (
    SELECT unit.id, unit.merge_key, arg_max(parent.id, (length(parent.merge_key), parent.id)) AS parent_id,
           max(length(parent.merge_key)) AS parent_length
    FROM facts JOIN bodies AS unit ON unit.id = subject_id JOIN bodies AS parent ON parent.id = object_id
    WHERE property = 'part_of' AND starts_with(unit.merge_key, parent.merge_key) AND unit.merge_key <> parent.merge_key
    GROUP BY ALL
)
SELECT id, name, merge_key, parent_id, merge_key[coalesce(parent_length, 0) + 1:]
FROM bodies LEFT JOIN parents USING (id, merge_key) ORDER BY merge_key, id
"""
_CLAIMS = """
SELECT DISTINCT object_id, subject_id, first_year, coalesce(last_year, first_year), place
FROM claims WHERE kind <> 'relation' AND object_id NOTNULL AND subject_id NOTNULL
"""
_SCRIPTS = r"SELECT DISTINCT regexp_matches(name, '\p{Han}') FROM records WHERE kind = 'organization'"
_PLACE_AFTER = re.compile(r"(.+?) *\((.+)\)")
_PLACE_LENGTHS = range(2, 9)  # characters


class BodyRecord(NamedTuple):
    id: str  # the record's during a build, and its entity's in a finished graph
    name: str
    key: str  # holds the place of a generic name too, if the source gave one
    parent_id: str | None
    own_key: str  # the words that a unit adds to its parent's
    in_chinese: bool

    @property
    def is_local(self) -> bool:
        return is_local(self.key)

    @property
    def wording(self) -> str:
        """What to compare: 江西财政厅 for a 財政廳 that stood in 江西."""
        return self.key if self.in_chinese and not self.is_local else self.name


class Stay(NamedTuple):
    """One claim that a person served or studied in a body."""

    person: str
    first_year: int | None
    last_year: int | None
    place: str | None


class KnownAs(NamedTuple):
    """A name as that of a known body."""

    body: KnownBody
    is_loose: bool
    branch: Place | None  # a place in front that is more than the body's seat


class Bodies:
    def __init__(self, connection: DuckDBPyConnection, clusters: Clusters, words: Lexicon) -> None:
        self._connection, self.clusters, self.words = connection, clusters, words
        self.glossary, self.known, self.gazetteer = glossary(words), known_bodies(words), Gazetteer()
        self.identify, self.leading_place = cache(self._identify), cache(self._leading_place)
        self.place = partial(listed_place, self.gazetteer)
        self.split = cache(partial(place_in_front, self.gazetteer))
        self.records = [
            BodyRecord(id_, name, key, parent_id, own_key, in_chinese=bool(HAN.search(name)))
            for id_, name, key, parent_id, own_key in connection.execute(_RECORDS).fetchall()
        ]

    @cached_property
    def self_standing(self) -> list[BodyRecord]:
        """The records whose names say all that is known of which body they are."""
        return [one for one in self.records if not one.is_local and (one.in_chinese or fold(one.name) == one.key)]

    @cached_property
    def stays(self) -> dict[str, list[Stay]]:
        """By record. People are merged before bodies, so a person is the same in every source."""
        found = defaultdict[str, list[Stay]](list)
        for record, person, *rest in self._connection.execute(_CLAIMS).fetchall():
            found[record].append(Stay(self.clusters.root(person), *rest))
        return found

    def places(self, stays: Iterable[Stay]) -> list[Place]:
        return [place for stay in stays if (place := self.place(stay.place))]

    def _leading_place(self, key: str, length: int) -> Place | None:
        """The place that the first characters of a name are, if they are one."""
        split = self.split(key)
        return self.place(key[:length]) if split and len(split[1]) <= len(key) - length else None

    def _identify(self, name: str) -> list[KnownAs]:
        if listings := self.known.named(name):
            return [KnownAs(one.body, one.is_loose or len(listings) > 1, None) for one in listings]
        for rest, place in self._known_and_placed(name):
            listings, found = self.known.named(rest), []
            for body, is_loose in listings:
                seat, is_shared = self.place(body.seat) if body.seat else None, is_loose or len(listings) > 1
                if seat and _is_seat(place, seat, rest) and not (is_shared and HAN.search(name)):
                    found.append(KnownAs(body, is_shared, branch=None))
                elif not seat or overlap(place, seat) or not body_keys.is_one_site(body_keys.plain(body.name)):
                    found.append(KnownAs(body, is_shared, branch=place))
            return found
        return []

    def _known_and_placed(self, name: str) -> Iterator[tuple[str, Place]]:
        """A listed name with a place before it in Chinese, or in brackets after it in English."""
        if HAN.search(name):
            for length, rest in endings(key := body_keys.plain(name)):
                if self.known.named(rest) and (place := self.leading_place(key, length)):
                    yield rest, place
        elif (found := _PLACE_AFTER.fullmatch(name)) and self.known.named(found[1]) and (place := self.place(found[2])):
            yield found[1], place


def has_both_languages(connection: DuckDBPyConnection) -> bool:
    return len(connection.execute(_SCRIPTS).fetchall()) > 1


def endings(key: str) -> list[tuple[int, str]]:
    """Each length that a place in front of a Chinese name might have, with what follows it."""
    return [(length, key[length:]) for length in _PLACE_LENGTHS if len(key) - length > 1]


def _is_seat(place: Place, seat: Place, name: str) -> bool:
    """Whether a place in front says no more than where the body is. 上海交通大學 may be one campus of several."""
    if seat.kind != "country":
        return seat.is_within(place) or is_beside(place, seat)
    if seat.label == "China":
        return body_keys.is_railway(name) or (place.key == seat.key and body_keys.is_one_site(name))
    return place.key == seat.key or (body_keys.is_one_site(name) and place.is_within(seat))
