"""The evidence that two profiles are of one thing. Scores order candidates; they are no probabilities."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import product

from kg.identity.clusters import MAX_BIRTH_GAP
from kg.identity.profiles import Profile
from kg.names import bodies, romanisation
from kg.names.folding import HAN, fold, fold_person

Evidence = tuple[float, str]
_NAME = 0.5  # a name alone leaves half of the doubt
_WORKING_AGE = 12


def _names(one: Profile, other: Profile) -> Evidence:
    both_chinese = one.in_chinese and other.in_chinese
    pairs = [(a, b) for a, b in product(one.full_names, other.full_names) if not both_chinese or HAN.search(a)]
    for a, b in pairs:
        if fold_person(a) == fold_person(b):
            return _NAME, "the same name" if a == b else f"the same name, as {a} and {b}"
    for own, another in ((one, other), (other, one)):
        for styled in own.styled_names():
            if fold_person(styled) in map(fold_person, another.names):
                return _NAME + 0.1, f"{styled} is {own.label} by 字 or 號"
    best: Evidence = (0, "")
    for a, b in () if both_chinese else pairs:
        latin, second = sorted((a, b), key=lambda name: bool(HAN.search(name)))
        fit = romanisation.fit(latin, second) if HAN.search(second) else romanisation.latin_fit(latin, second)
        best = max(best, (0.98 * _NAME * fit, f"{latin} fits {second}" + " loosely" * (fit < 0.7)))
    return best


def _lives(one: Profile, other: Profile) -> list[Evidence]:
    found: list[Evidence] = []
    if one.courtesy_names and other.courtesy_names:
        shared = next((name for name in one.courtesy_names if fold(name) in map(fold, other.courtesy_names)), None)
        found.append((0.3, f"the same 字 or 號, {shared}") if shared else (-0.2, "but another 字 or 號"))
    if one.birth_year and other.birth_year:
        gap, years = abs(one.birth_year - other.birth_year), f"{one.birth_year} and {other.birth_year}"
        found.append(
            (0.2 if gap < 2 else 0.1, f"born about {years}")
            if gap <= MAX_BIRTH_GAP
            else (-0.25, f"but born about {years}")
        )
    for own, another in ((one, other), (other, one)):
        if own.first_year and another.birth_year and own.first_year < another.birth_year + _WORKING_AGE:
            found.append((-0.4, f"but active in {own.first_year} and born in {another.birth_year}"))
        if own.last_year and another.death_year and own.last_year > another.death_year:
            found.append((-0.4, f"but active in {own.last_year} and dead in {another.death_year}"))
    places = ((a, fold(a).rstrip("县市"), fold(b).rstrip("县市")) for a, b in product(one.places, other.places))
    if place := next((name for name, a, b in places if a.endswith(b) or b.endswith(a)), None):
        found.append((0.15, f"both from {place}"))
    return found


class Comparer:
    """Knows how common each word and each employer is, since what is rare says more."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        latin = [name for one in profiles if one.kind != "person" for name in one.names if not HAN.search(name)]
        self._words, self._size = (
            Counter(word for name in latin for word in set(bodies.words(name))),
            max(len(latin), 200),
        )
        self._staff = Counter(employer for one in profiles for employer in one.employers)
        self._labels = {one.id: one.label for one in profiles if one.id in self._staff}

    def _weight(self, word: str) -> float:
        return math.log(1 + self._size / max(1, self._words[word]))

    def compare(self, one: Profile, other: Profile) -> Evidence:
        """`one` is an entity of the graph."""
        if other.kind not in (None, one.kind) and (other.kind != "other" or one.kind == "person"):
            return 0, ""
        if one.kind != "person":
            score, why = max(bodies.likeness(a, b, self._weight) for a, b in product(one.names[:20], other.names[:50]))
            if one.wikidata and one.wikidata == other.wikidata:
                return max(score, 0.5), f"the same id, {one.wikidata}" + f"; {why}" * bool(score)
            if one.is_local or other.is_local:
                return min(score, 0.45), f"{why}, but a generic one"
            return score, why
        found = [_names(one, other)]
        if found[0][0] < 0.05:
            return 0, ""
        found += _lives(one, other)
        if shared := sorted(
            set(one.employers) & set(other.employers), key=lambda employer: (self._staff[employer], employer)
        )[:2]:
            found += [
                (0.15 if self._staff[employer] < 30 else 0.05, f"both at {self._labels[employer]}")
                for employer in shared
            ]
        # The rest counts for as much as the name does.
        name = found[0][0]
        return min(1, name + sum(score for score, _ in found[1:]) * min(1, name / _NAME)), "; ".join(
            why for _, why in found
        )
