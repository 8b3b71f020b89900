"""Decisions that are made one at a time, as changes to the decisions file.

Whoever decides here sees the graph as it stands, so a new decision takes the place of those that it contradicts.
Each function is given the stored decisions last.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from kg.annotations import identifiers
from kg.dates.years import year_of
from kg.identity import decisions, parting
from kg.identity.clusters import differing_ids
from kg.identity.decisions import Decision, Side
from kg.identity.ledger import NIL, scheme_of
from kg.identity.pooling import Change
from kg.identity.reviewing import side_of
from kg.names.folding import clean
from kg.problems import KgError, one_of

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

ANSWERS = ("same", "different", "unsure")
_USES = """
SELECT key, name, document, genre IS NOT DISTINCT FROM 'table', coalesce(traits, '') = ''
FROM records JOIN documents USING (document) WHERE entity_id = ? ORDER BY document, record_id
"""
type Stored = Sequence[Decision]


class Appearance(NamedTuple):
    """A record in one document."""

    side: Side
    in_table: bool
    is_shared: bool  # by all the documents that have its name


class Subject(NamedTuple):
    """An entity, and the records by which decisions know it."""

    id: str
    kind: str
    label: str
    wikidata: str | None
    mcbd: int | None
    uses: list[Appearance]

    @property
    def side(self) -> Side:
        key, _, document = self.uses[0].side
        return side_of("/".join(key.split("/")[:2]), self.label, document)

    @property
    def records(self) -> set[str]:
        return {use.side.subject for use in self.uses}

    @property
    def partable(self) -> list[Side]:
        """Each record if there are several, and each document's use of a record that several share."""
        by_record = defaultdict[str, list[Side]](list)
        for use in self.uses:
            if use.is_shared or use.side.subject not in by_record:
                by_record[use.side.subject].append(use.side)
        sides = [side for own in by_record.values() for side in own]
        return sorted(sides, key=lambda side: side.document) if len(sides) > 1 else []


def subject(connection: DuckDBPyConnection, id_: str) -> Subject:
    """Also by an id that a merge has retired."""
    found = connection.execute(
        """SELECT entity_id, kind, label, wikidata, mcbd FROM entities
        WHERE entity_id = $1 OR entity_id IN (SELECT entity_id FROM redirects WHERE old_id = $1)""",
        [id_],
    ).fetchall()
    rows = connection.execute(_USES, [found[0][0]]).fetchall() if found else []
    if not rows:
        raise KgError("No entity with a record of its own has this id. Try searching for its name.")
    return Subject._make([*found[0], [Appearance(side_of(*row[:3]), *row[3:]) for row in rows]])


def _row(kind: str, one: Side, other: Side | None = None, **marks: str) -> Decision:
    cells = {"kind": kind, **decisions.pair_cells(one, other or Side("", "", "")), **marks}
    return Decision(dict.fromkeys(decisions.COLUMNS, "") | cells, 0)


def _replacing(added: Sequence[Decision], stored: Stored, outdated: Callable[[Decision], Collection[str]]) -> Change:
    """`outdated` gives the columns to clear in a stored row. Its other marks stay."""
    withdrawn = [one for one in stored if outdated(one)]
    cleared = (Decision(one.cells | dict.fromkeys(outdated(one), ""), 0) for one in withdrawn)
    return Change([*(one for one in cleared if any(one.marks)), *added], withdrawn)


def _is_between(row: Decision, ones: Collection[str], others: Collection[str]) -> bool:
    one, other = (side.subject for side in row.sides)
    return (one in ones and other in others) or (other in ones and one in others)


def answer(kind: str, members: Sequence[Side], verdict: str, evidence: str, note: str, stored: Stored) -> Change:
    """As a mark on a row of the sheet."""
    if len(members) < 2:
        raise KgError("Leave at least two in.")
    marks = {"decision": one_of("decision", verdict, ANSWERS), "evidence": evidence, "note": clean(note)}
    row = _row(kind, members[0], members[1], **marks)
    cluster = Decision(row.cells | decisions.cluster_cells(members), 0)
    added = list(decisions.as_pairs(cluster)) if members[2:] else [row]
    asked = {one.about for one in added}
    return _replacing(
        added, stored, lambda one: ["decision"] * (one.about in asked and one.verdict in set(ANSWERS) - {verdict})
    )


def check_mergeable(one: Subject, other: Subject) -> None:
    if one.id == other.id:
        raise KgError(f"That is {one.label} itself.")
    if one.kind != other.kind:
        raise KgError(f"{one.label} and {other.label} are not of one kind: {one.kind} and {other.kind}.")
    if ids := differing_ids(one, other):
        raise KgError("They are linked to {} and {}. Change one of the links first.".format(*ids))


def merge(one: Subject, other: Subject, note: str, stored: Stored) -> Change:
    check_mergeable(one, other)
    added = [_row(one.kind, one.side, other.side, decision="same", note=clean(note))]
    ones, others = one.records, other.records
    return _replacing(
        added, stored, lambda row: ["decision"] * (row.verdict != "same" and _is_between(row, ones, others))
    )


def part(entity: Subject, leaving: Side, stored: Stored) -> Change:
    """One of `partable` becomes an entity of its own, and the rest stay together."""
    if leaving not in entity.partable:
        raise KgError(f"That source is no longer a part of {entity.label}. Load the page again.")
    if sharing := [one for one in entity.partable if one.subject == leaving.subject and one != leaving]:
        # The new record has no key until a build has made it.
        return Change(
            [_row(entity.kind, sharing[0], Side("", sharing[0].name, leaving.document), decision="different")]
        )
    staying = {use.side.subject: use.side for use in entity.uses[::-1] if use.side.subject != leaving.subject}
    ties = [row for row in stored if row.verdict == "same" and _is_between(row, [leaving.subject], staying)]
    tied = [side for row in ties for side in row.sides if side.subject in staying]
    added = [_row(entity.kind, tied[0], side, decision="same") for side in tied if side.subject != tied[0].subject]
    added += [_row(entity.kind, side, leaving, decision="different") for side in staying.values()]
    return _replacing(added, stored, lambda row: ["decision"] * (row in ties))


def part_rows(entity: Subject, table: Side, numbers: str, _: Stored) -> Change:
    rows = Side("", table.name, f"{table.document} rows {clean(numbers)}")
    if not parting.is_meant(rows):
        raise KgError(f"“{numbers}” are no row numbers. Write them as in 4, 7-9.")
    return Change([_row(entity.kind, table, rows, decision="different")])


def split(entity: Subject, year: str, _: Stored) -> Change:
    return Change([_row(entity.kind, entity.side, decision="split", year=str(year_of(year)))])


def _fix(entity: Subject, fixes: dict[str, str], stored: Stored) -> Change:
    records = entity.records

    def outdated(row: Decision) -> list[str]:
        side, other = row.sides
        if side.subject not in records:
            return []
        link = other.link or ""
        column = f"set_{scheme_of(link)}"
        # An item that was confirmed gives way to another, and one that was rejected gives way to itself.
        is_opposed = column in fixes and (link.removeprefix("mcbd:") == fixes[column]) == (row.verdict == "different")
        return [name for name in fixes if row.cells.get(name)] + ["decision"] * (is_opposed and bool(row.decision))

    return _replacing([_row(entity.kind, entity.side, None, **fixes)], stored, outdated)


def rename(entity: Subject, name: str, stored: Stored) -> Change:
    if not (name := clean(name)) or min(name) < " ":
        raise KgError("Give the new name, in characters that can be seen.")
    return _fix(entity, {"set_name": name}, stored)


def link(entity: Subject, wikidata: str, mcbd: str, stored: Stored) -> Change:
    found = identifiers.read({name: text for name, text in (("wikidata", wikidata), ("mcbd", mcbd)) if text.strip()})
    new = found.identifiers
    fixes = {"set_wikidata": new.wikidata or NIL * new.nil, "set_mcbd": str(new.mcbd or "")}
    if found.faults or not any(fixes.values()):
        fault = f"That is no link: {found.faults[0]}. " if found.faults else ""
        raise KgError(f"{fault}Give a Wikidata id such as Q8686, NIL for none, or an MCBD number.")
    return _fix(entity, {column: value for column, value in fixes.items() if value}, stored)


def take_back(about: str, marks: object, stored: Stored) -> Change:
    """A row is named by what it says, since its number may have changed."""
    return Change(withdrawn=[one for one in stored if one.about == about and list(one.marks) == marks])
