"""The evidence that two profiles are of one thing. Scores order candidates; they are no probabilities."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from kg.identity.clusters import MAX_BIRTH_GAP
from kg.identity.profiles import Profile
from kg.names import bodies, romanisation
from kg.names.folding import HAN, fold, fold_person
from kg.wording import BUILT_IN, Lexicon

NAME_ALONE = 0.5  # a name alone leaves half of the doubt
_CLOSE = 0.7  # a romanisation that fits less well than this fits loosely
_WORKING_AGE = 12
_LARGE_STAFF = 30


class Feature(NamedTuple):
    """One piece of evidence. Only its name and its weight decide anything; the wording is for the reader."""

    name: str
    weight: float
    wording: str


class Comparison(NamedTuple):
    score: float
    features: Sequence[Feature] = ()

    @property
    def evidence(self) -> str:
        return "; ".join(feature.wording for feature in self.features)

    def with_feature(self, feature: Feature) -> Comparison:
        return Comparison(min(1, self.score + feature.weight), [*self.features, feature])

    @property
    def is_plain(self) -> bool:
        """Whether the names agree as they are written, and nothing speaks against it."""
        return all(one.weight >= 0 and one.name not in ("romanisation", "surname") for one in self.features)

    @property
    def by_sound(self) -> bool:
        """Whether the names agree only through a romanisation, which many names may fit."""
        return any(feature.name == "romanisation" for feature in self.features)


def _names(one: Profile, other: Profile) -> Feature:
    both_chinese = one.in_chinese and other.in_chinese
    pairs = [(a, b) for a, b in product(one.full_names, other.full_names) if not both_chinese or HAN.search(a)]
    for a, b in pairs:
        if fold_person(a) == fold_person(b):
            return Feature("name", NAME_ALONE, "the same name" if a == b else f"the same name, as {a} and {b}")
    for own, another in ((one, other), (other, one)):
        for styled in own.styled_names():
            if fold_person(styled) in map(fold_person, another.names):
                return Feature("styled name", NAME_ALONE + 0.1, f"{styled} is {own.label} by 字 or 號")
    best = Feature("romanisation", 0, "")
    for a, b in () if both_chinese else pairs:
        latin, second = sorted((a, b), key=lambda name: bool(HAN.search(name)))
        fit = romanisation.fit(latin, second) if HAN.search(second) else romanisation.latin_fit(latin, second)
        best = max(
            best,
            Feature("romanisation", 0.98 * NAME_ALONE * fit, f"{latin} fits {second}" + " loosely" * (fit < _CLOSE)),
        )
    return best


def is_spelt_alike(one: Profile, other: Profile) -> bool:
    """Whether two people's names agree syllable for syllable. Where one has characters, it is those that count."""
    if one.in_chinese or other.in_chinese:
        chinese, latin = (one, other) if one.in_chinese else (other, one)
        return any(romanisation.spells(a, b) for a, b in product(latin.full_names, chinese.full_names))
    return any(romanisation.latin_fit(a, b) > _CLOSE for a, b in product(one.full_names, other.full_names))


def _county(place: str) -> str:
    return BUILT_IN.pattern("(?<=.){likeness_county_endings}$").sub("", fold(place))


def _lives(one: Profile, other: Profile) -> Iterator[Feature]:
    if one.courtesy_names and other.courtesy_names:
        if shared := next((name for name in one.courtesy_names if fold(name) in map(fold, other.courtesy_names)), None):
            yield Feature("courtesy name", 0.3, f"the same 字 or 號, {shared}")
        else:
            yield Feature("courtesy name", -0.2, "but another 字 or 號")
    if one.birth_year and other.birth_year:
        gap, years = abs(one.birth_year - other.birth_year), f"born about {one.birth_year} and {other.birth_year}"
        if gap <= MAX_BIRTH_GAP:
            yield Feature("birth", 0.2 if gap < 2 else 0.1, years)
        else:
            yield Feature("birth", -0.25, f"but {years}")
    for own, another in ((one, other), (other, one)):
        if own.first_year and another.birth_year and own.first_year < another.birth_year + _WORKING_AGE:
            yield Feature("life span", -0.4, f"but active in {own.first_year} and born in {another.birth_year}")
        if own.last_year and another.death_year and own.last_year > another.death_year:
            yield Feature("life span", -0.4, f"but active in {own.last_year} and dead in {another.death_year}")
    places = ((a, _county(a), _county(b)) for a, b in product(one.places, other.places))
    if place := next((name for name, a, b in places if a.endswith(b) or b.endswith(a)), None):
        yield Feature("origin", 0.15, f"both from {place}")


def contested(score: float, best: float) -> float:
    """A Chinese name that another romanised name fits better is less likely to be this one."""
    return round(max(score - 0.5 * (best - score), score / 2), 3)


class Comparer:
    """Knows how common each word and each employer is, since what is rare says more."""

    def __init__(self, profiles: Sequence[Profile], lexicon: Lexicon = BUILT_IN) -> None:
        self._lexicon = lexicon
        latin = [name for one in profiles if one.kind != "person" for name in one.names if not HAN.search(name)]
        self._words, self._size = (
            Counter(word for name in latin for word in set(bodies.words(name))),
            max(len(latin), 200),
        )
        self._staff = Counter(employer for one in profiles for employer in one.employers)
        self._labels = {one.id: one.label for one in profiles if one.id in self._staff}

    def _weight(self, word: str) -> float:
        return math.log(1 + self._size / max(1, self._words[word]))

    def _employers(self, one: Profile, other: Profile) -> Iterator[Feature]:
        shared = sorted((self._staff[employer], employer) for employer in set(one.employers) & set(other.employers))
        for staff, employer in shared[:2]:
            yield Feature("employer", 0.15 if staff < _LARGE_STAFF else 0.05, f"both at {self._labels[employer]}")

    def _bodies(self, one: Profile, other: Profile) -> Comparison:
        pairs = product(one.names[:20], other.names[:50])
        score, why = max(bodies.likeness(a, b, self._weight, self._lexicon) for a, b in pairs)
        name = Feature("name", score, why)
        if one.wikidata and one.wikidata == other.wikidata:
            return Comparison(
                max(score, 0.5), [Feature("id", 0.5, f"the same id, {one.wikidata}"), *[name] * bool(score)]
            )
        if one.is_local or other.is_local:
            name = Feature("generic name", min(score, 0.45), f"{why}, but a generic one")
        return Comparison(name.weight, [name])

    def compare(self, one: Profile, other: Profile) -> Comparison:
        """`one` is an entity of the graph."""
        if other.kind not in (None, one.kind) and (other.kind != "other" or one.kind == "person"):
            return Comparison(0)
        if one.kind != "person":
            return self._bodies(one, other)
        if (name := _names(one, other)).weight < 0.05:
            return Comparison(0)
        rest = [*_lives(one, other), *self._employers(one, other)]
        # The rest counts in full only if the name does.
        score = name.weight + sum(feature.weight for feature in rest) * min(1, name.weight / NAME_ALONE)
        return Comparison(min(1, score), [name, *rest])
