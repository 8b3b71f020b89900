"""Groups of records that grow by merging, but never across a contradiction."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

MAX_BIRTH_GAP = 5
DECIDED = "a decision that they are different"


class Linked(Protocol):
    @property
    def wikidata(self) -> str | None: ...
    @property
    def mcbd(self) -> int | None: ...


class Constrained(Linked, Protocol):
    @property
    def nil(self) -> bool: ...
    @property
    def birth_year(self) -> int | None: ...


def differing_ids(one: Linked, other: Linked) -> tuple[str, str] | None:
    """Two things with different ids of one authority are never one."""
    pairs = (one.wikidata, other.wikidata), (one.mcbd, other.mcbd)
    return next(((str(own), str(others)) for own, others in pairs if own and others and own != others), None)


class Constraints(NamedTuple):
    """What the records of a group say that could contradict another group."""

    wikidata: str | None
    mcbd: int | None
    nil: bool
    born_from: int | None
    born_until: int | None
    # Each decision that two things are different marks one side with its number, and the other with that negated.
    sides: frozenset[int] = frozenset()

    @classmethod
    def of(cls, record: Constrained) -> Constraints:
        return cls(record.wikidata, record.mcbd, record.nil, record.birth_year, record.birth_year)

    def conflict(self, other: Constraints, by_name: bool, by_birth: bool) -> str | None:
        if any(-side in other.sides for side in self.sides):
            return DECIDED
        if ids := differing_ids(self, other):
            return "the ids {} and {}".format(*sorted(ids))
        if by_name and ((self.nil and other.wikidata) or (other.nil and self.wikidata)):
            return f"the id {self.wikidata or other.wikidata} and NIL"
        joint = self.joined(other)
        if by_birth and self.born_from and other.born_from and joint.born_until and joint.born_from:
            if joint.born_until - joint.born_from > MAX_BIRTH_GAP:
                return f"the birth years {joint.born_from} and {joint.born_until}"
        return None

    def joined(self, other: Constraints) -> Constraints:
        years = [year for year in (self.born_from, self.born_until, other.born_from, other.born_until) if year]
        wikidata = self.wikidata or other.wikidata
        nil = not wikidata and (self.nil or other.nil)
        born_from, born_until = min(years, default=None), max(years, default=None)
        return Constraints(wikidata, self.mcbd or other.mcbd, nil, born_from, born_until, self.sides | other.sides)


class Merge(NamedTuple):
    record_id: str
    merged_with: str
    reason: str


class Clusters:
    """Union-find over the records that have a candidate. The smallest id of a group is its root."""

    def __init__(self) -> None:
        self._parent: dict[str, str] = {}
        self._constraints: dict[str, Constraints] = {}
        self.merges: list[Merge] = []

    def add(self, record: str, constraints: Constraints) -> None:
        if record not in self._parent:
            self._parent[record], self._constraints[record] = record, constraints

    def keep_apart(self, number: int, one: str, other: str) -> None:
        """To be called before any merge."""
        for record, side in ((one, number), (other, -number)):
            constraints = self._constraints[record]
            self._constraints[record] = constraints._replace(sides=constraints.sides | {side})

    def kept_apart_by(self, one: str, other: str) -> list[int]:
        """The numbers of the decisions that stand between two records."""
        sides, other_sides = (self._constraints[self.root(record)].sides for record in (one, other))
        return sorted(abs(side) for side in sides if -side in other_sides)

    def root(self, record: str) -> str:
        parent = self._parent
        while parent.get(record, record) != record:
            parent[record] = parent[parent[record]]
            record = parent[record]
        return record

    def merge(self, records: Iterable[str], reason: str, *, by_name: bool = True, by_birth: bool = False) -> str | None:
        """Merge records that share some evidence, and return what kept any of them apart.

        Where some contradict each other, a record that could go with either side goes with neither.
        """
        sides: dict[Constraints, list[str]] = {}
        for record in records:
            constraints = self._constraints[self.root(record)]
            sides.setdefault(
                constraints if by_birth else constraints._replace(born_from=None, born_until=None), []
            ).append(record)
        conflicts = {
            one: {other: why for other in sides if other is not one and (why := one.conflict(other, by_name, by_birth))}
            for one in sides
        }
        alike: dict[frozenset[Constraints], list[str]] = {}
        for constraints, members in sides.items():
            alike.setdefault(frozenset(conflicts[constraints]), []).extend(members)
        for first, *others in alike.values():
            for other in others:
                self._unite(first, other, reason)
        return next((why for found in conflicts.values() for why in found.values()), None)

    def _unite(self, one: str, other: str, reason: str) -> None:
        kept, absorbed = sorted((self.root(one), self.root(other)))
        if kept != absorbed:
            self._parent[absorbed] = kept
            self._constraints[kept] = self._constraints[kept].joined(self._constraints.pop(absorbed))
            self.merges.append(Merge(other, one, reason))
