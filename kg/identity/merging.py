"""Merging records on evidence. DuckDB finds the candidates, and each set of them is then weighed here."""

from collections.abc import Iterator
from itertools import combinations, count, groupby
from typing import TYPE_CHECKING, NamedTuple

from kg import resources
from kg.identity import cited_subjects
from kg.identity.clusters import DECIDED, Clusters, Constraints
from kg.identity.conflicts import placed
from kg.names.compatibility import compatibility, script
from kg.names.folding import fold
from kg.problems import Problem
from kg.store import database

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_FIRST_FREE_NUMBER = 10**9  # those below it mark decisions


class Member(NamedTuple):
    """A record in a block: a set of records that share some evidence."""

    rule: str
    kind: str
    shared: str
    record_id: str
    name: str
    document: str
    wikidata: str | None
    mcbd: int | None
    nil: bool
    birth_year: int | None
    row_key: str | None  # of a person in a table


def merge_on_evidence(connection: DuckDBPyConnection, clusters: Clusters, problems: list[Problem]) -> dict[str, str]:
    """Returns the names that some records keep, whatever other documents call them."""
    kept_names = cited_subjects.find(connection, problems)
    candidates = map(Member._make, database.stream(connection.execute(resources.text("identity/blocks.sql"))))
    numbers, doubts = count(_FIRST_FREE_NUMBER), list[tuple[str, Problem]]()
    for (rule, _, shared), members in groupby(candidates, key=lambda candidate: candidate[:3]):
        block = list(members)
        for one in block:
            clusters.add(one.record_id, Constraints.of(one))
        records = [one.record_id for one in block]
        if rule in ("document", "subject", "courtesy name"):
            _part_namesakes(block, clusters, numbers)
        if rule == "name":
            evidence, conflict = "the same name", clusters.merge(records, "the same name")
        elif rule == "id":
            evidence = f"the same id, {shared}"
            conflict = clusters.merge(records, evidence, by_name=False)
        elif rule == "document":
            evidence = f"the same name in the same document, {shared.rpartition(' ')[0]}"
            conflict = clusters.merge(records, evidence)
        elif rule == "subject":
            evidence = f"a row's DocId, which stands for the subject of {shared}"
            conflict = clusters.merge(records, evidence)
        elif rule == "courtesy name":
            evidence = "the same name and the same 字 or 號"
            conflict = clusters.merge(records, evidence, by_birth=True)
        else:
            evidence, conflict = f"the same id, {shared}", _merge_compatible(block, clusters)
        if conflict and conflict != DECIDED:
            documents = list(dict.fromkeys(one.document for one in block))
            listed = ", ".join(documents[:4]) + " and others" * (len(documents) > 4)
            message = f"“{block[0].name}” in {listed}: records with {evidence} have {conflict}, so they are kept apart."
            doubts.append((records[0], Problem("warning", "identity conflict", message, document=documents[0])))
    problems += placed(connection, doubts)
    return kept_names


def _part_namesakes(block: list[Member], clusters: Clusters, numbers: Iterator[int]) -> None:
    """People whom one table tells apart stay apart, though they share a 字 or a DocId."""
    by_table: dict[str, list[Member]] = {}
    for one in block:
        if one.row_key:
            by_table.setdefault(one.document, []).append(one)
    for members in by_table.values():
        for one, other in combinations(members, 2):
            roots = clusters.root(one.record_id), clusters.root(other.record_id)
            if one.row_key != other.row_key and roots[0] != roots[1]:
                clusters.keep_apart(next(numbers), *roots)


def _merge_compatible(block: list[Member], clusters: Clusters) -> str | None:
    """One id is not enough, since the guidelines link 漢口 and 武昌 alike to 武漢.

    Names are taken longest first, and each joins the one group that it agrees with. If it agrees with two, as 漢
    does with 漢口 and 漢陽, it joins neither.
    """
    conflicts = []

    def merge(members: list[Member], why: str) -> None:
        conflicts.append(
            clusters.merge([one.record_id for one in members], f"the same id, {block[0].shared}, and {why}")
        )

    by_name: dict[str, list[Member]] = {}
    for one in block:
        by_name.setdefault(fold(one.name), []).append(one)
    groups: list[list[Member]] = []
    for key in sorted(by_name, key=lambda key: (-len(key), key)):
        first = by_name[key][0]
        merge(by_name[key], "the same name")
        agreeing = []
        for group in groups:
            reasons = ((other, compatibility(first.name, other.name)) for other in group)
            if found := next(((group, other, why) for other, why in reasons if why), None):
                agreeing.append(found)
        if len(agreeing) == 1:
            group, other, why = agreeing[0]
            merge([other, first], why)
            group.append(first)
        else:
            groups.append([first])
    scripts = [script(group[0].name) for group in groups]
    if len(set(scripts)) == len(groups) > 1:
        merge([group[0] for group in groups], "a name in another script")
    return next(filter(None, conflicts), None)
