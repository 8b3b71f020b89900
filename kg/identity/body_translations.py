"""A Chinese and an English name of one body. Only names that share a person are compared, and never all pairs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import NamedTuple

from kg.gazetteer import Place
from kg.gazetteer.nearby import overlap
from kg.identity.body_records import Bodies, BodyRecord, Stay
from kg.identity.comparing import Feature
from kg.names import body_keys
from kg.names.known_bodies import KnownBody
from kg.names.translation import PLACE, SOUND, SPELLING, WORD, Piece, are_homophones

_YEARS_APART = 2  # sources date one post a year or two apart
_MOST_BODIES = 60  # of one person in one language; a "person" with more is a heading or a blank
_CLEAR_LEAD = 2  # how many times as many people a pair must share as its rival
_WEIGHTS = {"known body": 0.6, WORD: 0.55, PLACE: 0.55, SPELLING: 0.55, SOUND: 0.45}
_BRANCH = Feature("place in front", -0.05, "")


@dataclass(eq=False)
class _Side:
    """The records of one body in one language."""

    root: str
    records: list[BodyRecord] = field(default_factory=list)
    stays: dict[str, list[Stay]] = field(default_factory=lambda: defaultdict(list))  # by person

    @property
    def all_stays(self) -> list[Stay]:
        return [stay for stays in self.stays.values() for stay in stays]


class _Fit(NamedTuple):
    """How two names agree."""

    chinese: BodyRecord
    english: BodyRecord
    name: Feature
    place: Place | None = None  # in front of the Chinese name only
    is_loose: bool = False  # the English name could be that of many bodies
    known: KnownBody | None = None


class BodyPair(NamedTuple):
    chinese: BodyRecord
    english: BodyRecord
    features: Sequence[Feature]
    people: int
    is_sure: bool
    known: KnownBody | None

    @property
    def score(self) -> float:
        return round(sum(feature.weight for feature in self.features), 3)

    @property
    def evidence(self) -> str:
        return "; ".join(feature.wording for feature in self.features if feature.wording)


class Translations:
    def __init__(self, bodies: Bodies, records: Sequence[BodyRecord]) -> None:
        self._records = records
        self._bodies, self._latin_names = bodies, cache(bodies.gazetteer.latin_names)
        self._chinese_keys = {body_keys.plain(one.key) for one in bodies.self_standing if one.in_chinese}

    def pairs(self) -> list[BodyPair]:
        """Every pair of bodies, not yet one, that share a person and whose names may agree. The likeliest is first."""
        sharing = self._sharing()
        fits = {sides: found for sides in sharing if (found := list(self._listed(*sides)))}
        # Where the list has paired a body, there is no need to read the words of its name.
        listed = {side for sides, found in fits.items() for side in sides if not all(fit.place for fit in found)}
        for chinese, english in sharing:
            if (chinese, english) not in fits and listed.isdisjoint((chinese, english)):
                fits[chinese, english] = self._by_words(chinese, english)
        pairs = [self._pair(*sides, sharing[sides], found) for sides, found in fits.items() if found]
        return sorted(pairs, key=lambda one: (-one.score, -one.people, one.chinese, one.english))

    def _sharing(self) -> dict[tuple[_Side, _Side], list[str]]:
        bodies, sides = self._bodies, dict[tuple[str, bool], _Side]()
        for one in self._records:
            root = bodies.clusters.root(one.id)
            side = sides.setdefault((root, one.in_chinese), _Side(root))
            for stay in bodies.stays.get(one.id, ()):
                side.stays[stay.person].append(stay)
            side.records.append(one)
        of_person = defaultdict[str, tuple[list[_Side], list[_Side]]](lambda: ([], []))
        for (_, in_chinese), side in sides.items():
            for person in side.stays:
                of_person[person][not in_chinese].append(side)
        shared = defaultdict[tuple[_Side, _Side], list[str]](list)
        for person, (in_one, in_other) in of_person.items():
            for chinese, english in (
                product(in_one, in_other) if max(len(in_one), len(in_other)) <= _MOST_BODIES else ()
            ):
                if chinese.root != english.root:
                    shared[chinese, english].append(person)
        return shared

    def _pair(self, chinese: _Side, english: _Side, people: list[str], fits: list[_Fit]) -> BodyPair:
        fit = min(fits, key=lambda one: (one.place is not None, -one.name.weight, one.is_loose))
        timely = sum(_can_coincide(chinese.stays[person], english.stays[person]) for person in people)
        who = "1 person" if len(people) == 1 else f"{len(people)} people"
        features = [fit.name, Feature("people", 0.1 + 0.05 * min(timely, 5), f"{who} in both")]
        features += [_BRANCH] * bool(fit.place)
        doubts = [Feature(name, -0.1, wording) for name, wording in self._doubts(fit, chinese, english, timely)]
        return BodyPair(fit.chinese, fit.english, [*features, *doubts], timely, is_sure=not doubts, known=fit.known)

    def _doubts(self, fit: _Fit, chinese: _Side, english: _Side, timely: int) -> Iterator[tuple[str, str]]:
        fewer, more = sorted((len(chinese.stays), len(english.stays)))
        if not timely:
            yield "years", "but in other years"
        elif fit.name.name == SOUND and timely < 2 and fewer > 1:
            yield "few people", "but the names only sound alike, and most of their people differ"
        elif fit.is_loose and 4 * timely < fewer:
            yield "few people", "but the English name is a common one, and most of their people differ"
        if fit.place:
            places = self._bodies.places(english.all_stays)
            there = sum(overlap(place, fit.place) for place in places)
            if self._is_also_unplaced(fit.chinese):
                yield "place", f"but the sources also name it without {fit.place.label}"
            elif there < len(places):
                yield "place", f"but the English name is also used outside {fit.place.label}"
            elif not places and not body_keys.is_one_site(body_keys.plain(fit.chinese.key)) and 2 * timely <= more:
                yield "place", f"but the one in {fit.place.label} may be a branch"
        elif fit.is_loose and fit.known:
            countries = [place.country for place in self._bodies.places(english.all_stays)]
            seats = [self._bodies.place(one.body.seat) for one in self._bodies.identify(fit.chinese.wording)]
            if all(seat and 2 * countries.count(seat.country) < len(countries) for seat in seats):
                yield "place", "but the English name is mostly used in another country"
        years = [stay.first_year for stay in english.all_stays if stay.first_year]
        successors = self._bodies.known.successors(fit.english.name)
        for body, *_ in self._bodies.identify(fit.chinese.wording):
            if body in successors and not all(body.first_year <= year <= body.last_year for year in years):
                yield "successor", f"but the English name is also used outside the years of {body.name}"

    def _is_also_unplaced(self, record: BodyRecord) -> bool:
        split = self._bodies.split(body_keys.plain(record.key))
        return split is not None and split[1] in self._chinese_keys

    def _is_known(self, side: _Side) -> bool:
        return any(not found.is_loose for one in side.records for found in self._bodies.identify(one.wording))

    def _listed(self, chinese: _Side, english: _Side) -> Iterator[_Fit]:
        identify = self._bodies.identify
        for one, other in product(chinese.records, english.records):
            for own, rendered in product(identify(one.wording), identify(other.name)):
                if own.body == rendered.body and rendered.branch in (None, own.branch):
                    name = Feature(
                        "known body", _WEIGHTS["known body"], f"names of {own.body.name} in the list of known bodies"
                    )
                    yield _Fit(one, other, name, None if rendered.branch else own.branch, rendered.is_loose, own.body)

    def _by_words(self, chinese: _Side, english: _Side) -> list[_Fit]:
        fits = [fit for one, other in product(chinese.records, english.records) for fit in self._worded(one, other)]
        return [] if fits and self._is_known(chinese) and self._is_known(english) else fits

    def _worded(self, chinese: BodyRecord, english: BodyRecord) -> Iterator[_Fit]:
        bodies, root = self._bodies, self._bodies.clusters.root
        key = body_keys.plain(chinese.key)
        if chinese.is_local or english.is_local or not bodies.glossary.agree_in_kind(key, english.name):
            return
        readings: list[tuple[str, str, Place | None]] = [(key, english.name, None)]
        if chinese.parent_id and english.parent_id and root(chinese.parent_id) == root(english.parent_id):
            readings = [(chinese.own_key, english.name.rpartition(",")[2], None)]
        elif english.parent_id:
            return
        elif split := bodies.split(key):
            readings.append((split[1], english.name, split[0]))
        for words, rendering, place in readings:
            pieces = bodies.glossary.align(words, rendering, self._latin_names)
            if pieces and all(self._may_be_foreign(chinese, piece) for piece in pieces if piece.how == SOUND):
                is_loose = all(piece.how == WORD for piece in pieces)
                yield _Fit(chinese, english, _feature(pieces), place, is_loose)
                return

    def _may_be_foreign(self, record: BodyRecord, piece: Piece) -> bool:
        """The name of a place in China, in either language, or of a known body there, is no transliteration."""
        split = self._bodies.split(record.key)
        seats = [found.body.seat for found in self._bodies.identify(record.key) if not found.is_loose]
        places = (split and split[0], *map(self._bodies.place, (" ".join(piece.english), *seats)))
        return not any(place and place.country == "China" for place in places)


def _feature(pieces: list[Piece]) -> Feature:
    how = next(way for way in (SOUND, SPELLING, PLACE, WORD) if any(piece.how == way for piece in pieces))
    wording = "the names sound alike" if how == SOUND else "the names agree word for word"
    return Feature(how, _WEIGHTS[how], wording)


def _can_coincide(stays: list[Stay], others: list[Stay]) -> bool:
    return any(
        not (one.first_year and other.first_year)
        or max(one.first_year, other.first_year) - min(one.last_year or 0, other.last_year or 0) <= _YEARS_APART
        for one, other in product(stays, others)
    )


def _outranks(pair: BodyPair, rival: BodyPair) -> bool:
    """By a better fit of the names, with no place left over, or else by many more people."""
    own, other = ((_BRANCH not in one.features, one.known is not None) for one in (pair, rival))
    return own > other or (own == other and pair.people >= _CLEAR_LEAD * max(rival.people, 1))


def merge(bodies: Bodies, records: Sequence[BodyRecord]) -> None:
    """Merge the sure pairs that have no rival.

    A name joins one body in the other language at most, so that an English name cannot fuse two Chinese bodies.
    """
    root, pairs = bodies.clusters.root, Translations(bodies, records).pairs()
    rivals = defaultdict[str, list[BodyPair]](list)
    for pair in pairs:
        if pair.is_sure:
            rivals[root(pair.chinese.id)].append(pair)
            rivals[root(pair.english.id)].append(pair)

    def prevails(pair: BodyPair) -> bool:
        others = [one for one in rivals[root(pair.english.id)] if not _are_one_name(pair, one)]
        # The list may give one body several English names.
        others += [one for one in rivals[root(pair.chinese.id)] if not (one.known and one.known == pair.known)]
        return all(one is pair or _outranks(pair, one) for one in others)

    for pair in [pair for pair in pairs if pair.is_sure and prevails(pair)]:
        bodies.clusters.merge((pair.chinese.id, pair.english.id), pair.evidence)


def _are_one_name(pair: BodyPair, other: BodyPair) -> bool:
    """Two spellings of one foreign name, or a known body's generic name in two documents, are no rivals."""
    if pair.features[0].name == other.features[0].name == SOUND:
        return are_homophones(body_keys.plain(pair.chinese.key), body_keys.plain(other.chinese.key))
    return pair.chinese.name == other.chinese.name and pair.known is not None and pair.chinese.is_local
