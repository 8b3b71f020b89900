"""Suggestions that are one question: a man in six books, not fifteen pairs."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kg.identity.comparing import NAME_ALONE
from kg.identity.suggesting import Weighed
from kg.names.folding import fold

LIKELY = NAME_ALONE  # the score of one name, with nothing for or against it


class Doubt(NamedTuple):
    members: list[str]  # entities
    score: float  # that of its least alike pair
    evidence: str
    moved: int  # the claims that `same` would bring to the member that has the most

    @property
    def rank(self) -> tuple[int, float]:
        return -self.moved if self.score >= LIKELY else 1, -self.score


def _groups(plain: Mapping[frozenset[str], Weighed]) -> dict[str, tuple[str, ...]]:
    """The group of each entity. Every two members of a group are a plain suggestion, so no chain joins strangers."""
    groups: dict[str, tuple[str, ...]] = {}
    # Namesakes come first, lest one of them be drawn off into a pair that the others cannot join.
    for pair in sorted(plain.values(), key=lambda pair: fold(pair.suggestion.name) != fold(pair.suggestion.other_name)):
        one, other = (groups.get(entity, (entity,)) for entity in pair.entities)
        if one != other and all(frozenset((a, b)) in plain for a in one for b in other):
            groups |= dict.fromkeys(one + other, one + other)
    return {entity: group for entity, group in groups.items() if len(group) > 2}


def questions(ranked: Iterable[Weighed], claims: Mapping[str, int]) -> list[Doubt]:
    """The likely ones first, by how many claims they would move. Between two groups, only the best pair is asked."""
    ranked = list(ranked)
    # Bodies that share only a generic name, such as 財政廳, are unlikely to be all one, and are asked in pairs.
    likely = (pair for pair in ranked if pair.is_plain and pair.suggestion.score >= LIKELY)
    groups = _groups({frozenset(pair.entities): pair for pair in likely})
    asked: dict[frozenset[tuple[str, ...]], list[Weighed]] = {}
    for pair in ranked:
        asked.setdefault(frozenset(groups.get(entity, (entity,)) for entity in pair.entities), []).append(pair)
    found = []
    for sides, pairs in asked.items():
        members, pairs = (list(*sides), pairs) if len(sides) == 1 else (list(pairs[0].entities), pairs[:1])
        counts = [claims.get(member, 0) for member in members]
        weakest = pairs[-1].suggestion
        evidence = weakest.evidence if len(members) == 2 else f"{len(members)} that may be one: {weakest.evidence}"
        found.append(Doubt(members, weakest.score, evidence, sum(counts) - max(counts)))
    return sorted(found, key=lambda question: question.rank)
