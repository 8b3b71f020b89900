"""Tables join on the ids that they give to people, bodies and places, where the names bear the ids out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, groupby
from typing import TYPE_CHECKING, NamedTuple

from kg import resources
from kg.identity.clusters import DECIDED, Clusters, Constraints
from kg.identity.conflicts import placed
from kg.names.agreement import agree
from kg.problems import Problem, counted

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Tables of posts whose ids only number their rows. It takes several names to show that two of them share those numbers.
_NUMBERED = """
SELECT document FROM (SELECT document, kind, row, try_cast(attributes ->> 'person_id' AS BIGINT) AS id FROM claims
                      WHERE document IN ?)
GROUP BY document HAVING bool_and(kind = 'tenure' AND id NOTNULL) AND min(id) = 1 AND min(row - id) = max(row - id)
"""
_BEYOND_CHANCE = 4


class _Bearer(NamedTuple):
    """A record with an id that a table gives it."""

    kind: str
    id: str
    table: str
    record_id: str
    names: list[str]  # none where the table has only the id
    wikidata: str | None
    mcbd: int | None
    nil: bool
    birth_year: int | None


class _Joiner:
    def __init__(
        self, blocks: list[list[_Bearer]], numbered: set[str], clusters: Clusters, problems: list[Problem]
    ) -> None:
        self.numbered = numbered
        self.agreeing = defaultdict[tuple[str, str], set[str]](set)  # the names, for two numbered tables
        self.blocks, self.clusters, self.problems = blocks, clusters, problems
        self.doubts: list[tuple[str, Problem]] = []  # each with the record that it is about
        # For each kind and two tables: how many ids they share, and for how many the names agree or do not.
        self.shared = Counter[tuple[str, str, str]]()
        self.verdicts = defaultdict[tuple[str, str, str], Counter[bool | None]](Counter)
        for one, other in self._pairs():
            self.shared[one.kind, one.table, other.table] += 1
            self.shared[one.kind, other.table, one.table] += 1
            if one.names and other.names:
                self.verdicts[one.kind, one.table, other.table][(verdict := self._agree(one, other))] += 1
                if verdict and one.kind == "person" and one.table in numbered and other.table in numbered:
                    self.agreeing[one.table, other.table].add(one.names[0])

    def _pairs(self) -> Iterator[tuple[_Bearer, _Bearer]]:
        for block in self.blocks:
            yield from combinations(block, 2)

    @staticmethod
    def _agree(one: _Bearer, other: _Bearer) -> bool | None:
        return one.record_id == other.record_id or agree(one.names, other.names, one.kind == "person")

    def _merge(self, one: _Bearer, other: _Bearer, why: str) -> None:
        for bearer in (one, other):
            self.clusters.add(bearer.record_id, Constraints.of(bearer))
        tables = " and ".join(dict.fromkeys((one.table, other.table)))
        conflict = self.clusters.merge(
            (one.record_id, other.record_id), f"the id {one.id} in {tables}, {why}", by_name=False
        )
        if conflict and conflict != DECIDED:
            self._report(one, "identity conflict", f"the rows with the id {one.id} in {tables} have {conflict}")

    def _report(self, one: _Bearer, kind: str, fault: str) -> None:
        message = f"{fault}, so they are kept apart."
        self.doubts.append((one.record_id, Problem("warning", kind, message, document=one.table)))

    def _share_ids(self, one: _Bearer, other: _Bearer) -> bool:
        """Two tables that both merely count 1, 2, 3 have other names for most of their ids."""
        verdicts = self.verdicts[one.kind, one.table, other.table]
        if one.table == other.table:
            return True
        if one.kind == "person" and one.table in self.numbered and other.table in self.numbered:
            if len(self.agreeing[one.table, other.table]) < _BEYOND_CHANCE:
                return False
        if one.kind != "person" and verdicts.keys() == {None}:
            return not one.id.isdecimal()  # a translation cannot be checked
        return 2 * verdicts[True] >= verdicts.total() + one.id.isdecimal()

    def join_named(self) -> None:
        for one, other in self._pairs():
            # The people of one table were told apart when it was read.
            if not (one.names and other.names) or (one.table == other.table and one.kind == "person"):
                continue
            if not self._share_ids(one, other):
                continue
            if self._agree(one, other) is not False:
                self._merge(one, other, "whose names bear it out")
            elif self.clusters.root(one.record_id) != self.clusters.root(other.record_id):
                fault = f"the id {one.id} is “{one.names[0]}” in {one.table} but “{other.names[0]}” in {other.table}"
                self._report(one, "one id, two names", fault)

    def join_unnamed(self) -> None:
        """An id with no name is looked up in the table that has most of its own table's ids."""
        unsure = Counter[str]()
        for block in self.blocks:
            named = [one for one in block if one.names]
            for one in block:
                if one.names:
                    continue
                fit = {other.table: self.shared[one.kind, one.table, other.table] for other in named}
                own = [other for other in named if other.table == one.table]
                best = own or [other for other in named if fit[other.table] == max(fit.values())]
                if len({self.clusters.root(other.record_id) for other in best}) > 1:
                    unsure[one.table] += 1
                elif best:
                    self._merge(best[0], one, "one of which has no name for it")
                elif not one.id.isdecimal():
                    self._merge(block[0], one, "neither of which has a name for it")
        for table, count in unsure.items():
            message = (
                f"{counted(count, 'id')} with no name could mean several of those in the other tables. Add the names."
            )
            self.problems.append(Problem("warning", "id fits several", message, document=table))


def join(connection: DuckDBPyConnection, clusters: Clusters, problems: list[Problem]) -> None:
    bearers = map(_Bearer._make, connection.execute(resources.text("identity/table_ids.sql")).fetchall())
    blocks = [list(block) for _, block in groupby(bearers, key=lambda one: one[:2])]
    if not blocks:
        return
    tables = sorted({one.table for block in blocks for one in block if one.id.isdecimal()})
    numbered = {table for (table,) in connection.execute(_NUMBERED, [tables or [""]]).fetchall()}
    joiner = _Joiner(blocks, numbered, clusters, problems)
    joiner.join_named()
    joiner.join_unnamed()
    problems += placed(connection, joiner.doubts)
