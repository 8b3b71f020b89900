"""Which records are one entity: by the historian's decisions first, and then by the evidence."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from kg.annotations import identifiers
from kg.facts.claims import role_id
from kg.formats import tables
from kg.formats.corrections import Correction
from kg.identity import dividing, merging
from kg.identity.clusters import Claims, Clusters
from kg.identity.decisions import Decision
from kg.identity.ledger import NIL, Ledger
from kg.names.folding import fold, fold_person
from kg.problems import Problem

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# A key with this in front is an item of an authority, not a record.
LINK = "link:"


class Applied(NamedTuple):
    """A decision, with the entities that it is about in this build."""

    row: int
    decision: str
    entity_id: str | None
    other_id: str | None
    link: str | None
    applied: bool


class Known(NamedTuple):
    record_id: str
    anchor: str
    kind: str
    merge_key: str
    name_key: str
    wikidata: str | None
    mcbd: int | None
    nil: bool
    birth_year: int | None


class _Unfit(Exception):
    """A decision that cannot be applied to this build."""


@dataclass
class Resolved:
    clusters: Clusters = field(default_factory=Clusters)
    applied: list[Applied] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)  # by record or role


def _list_records(connection: "DuckDBPyConnection", redirects: dict[str, str]) -> None:
    connection.execute(
        """CREATE OR REPLACE TEMP TABLE distinct_records AS
        SELECT record_id, kind, merge_key, mcbd, nil,
               coalesce(map($old::TEXT[], $new::TEXT[])[wikidata], wikidata) AS wikidata,
               min(anchor) AS anchor, min(name) AS name, min(name_key) AS name_key, min(document) AS document,
               min(birth_year) AS birth_year
        FROM records GROUP BY record_id, kind, merge_key, mcbd, nil, records.wikidata""",
        {"old": list(redirects), "new": list(redirects.values())},
    )


class _Index:
    """The records of this build, for finding those that a decision or a correction means."""

    def __init__(self, connection: "DuckDBPyConnection") -> None:
        self._connection = connection
        rows = connection.execute(f"SELECT {', '.join(Known._fields)} FROM distinct_records ORDER BY ALL").fetchall()
        self.by_id = {row[0]: Known(*row) for row in rows}
        self.by_anchor, self.by_name = defaultdict[str, list[Known]](list), defaultdict[str, list[Known]](list)
        for record in self.by_id.values():
            self.by_anchor[record.anchor].append(record)
            self.by_name[record.name_key].append(record)

    def find(self, key: str, name: str, document: str, kind: str) -> list[Known]:
        record, _, anchor = key.partition("/")
        if found := [self.by_id[record]] if record in self.by_id else self.by_anchor.get(anchor):
            return found
        found = [
            one for form in dict.fromkeys((fold(name), fold_person(name))) for one in self.by_name.get(form, ()) if name
        ]
        found = [one for one in found if kind in ("", one.kind)]
        if document and found:
            inside = self._connection.execute("SELECT record_id FROM records WHERE document = ?", [document]).fetchall()
            found = [one for one in found if (one.record_id,) in inside]
        if not found or (key and not document):
            raise _Unfit(f"nothing is called “{name}”" + (f" in {document}" if document else ""))
        return found

    def one(self, key: str, name: str, document: str, kind: str) -> Known:
        found = self.find(key, name, document, kind)
        if len({(one.kind, one.merge_key) for one in found}) > 1:
            raise _Unfit(f"several things are called “{name}”, so give its document and kind")
        return found[0]


class _Resolver:
    def __init__(self, connection: "DuckDBPyConnection", ledger: Ledger, problems: list[Problem]) -> None:
        self.connection, self.ledger, self.problems = connection, ledger, problems
        self.result = Resolved()
        self.unfit: dict[int, str] = {}
        self.subjects: dict[int, list[Known]] = {}
        self.pairs: dict[int, tuple[str, str]] = {}
        self.links: dict[int, str] = {}

    def locate(self, decisions: Sequence[Decision], columns: Sequence[tuple[str, str]]) -> None:
        """Find each decision's records, and divide those that a decision says are two."""
        index = _Index(self.connection)
        # The latest period is divided off first.
        for decision in sorted(decisions, key=lambda one: one.year, reverse=True):
            try:
                self._locate(decision, index, columns)
            except _Unfit as why:
                self.unfit[decision.row] = str(why)

    def _locate(self, decision: Decision, index: _Index, columns: Sequence[tuple[str, str]]) -> None:
        own, verdict = (decision.key, decision.name, decision.document, decision.kind), decision.verdict
        if decision.decision and verdict is None:
            raise _Unfit(f"“{decision.decision}” is not same, different, unsure or split")
        self.subjects[decision.row] = found = index.find(*own)
        if verdict == "split":
            year = tables.whole(decision.year)
            if not (year.isascii() and year.isdecimal() and len(year) == 4):
                raise _Unfit("a split needs the year in which the later body begins")
            later = dividing.by_period(self.connection, [one.record_id for one in found], found[0].anchor, int(year))
            if later is None:
                raise _Unfit(f"“{decision.name}” has no post from {year} on")
            self.pairs[decision.row] = found[0].record_id, later
        elif verdict and not decision.other_key.startswith(LINK):
            one = index.one(*own)
            other = index.one(decision.other_key, decision.other_name, decision.other_document, decision.kind)
            if one.kind != other.kind:
                raise _Unfit(f"one is a {one.kind} and the other a {other.kind}")
            second = other.record_id
            if one is other and verdict == "different":
                if decision.other_document in ("", decision.document) or decision.key:
                    raise _Unfit("both are now one record, so give two documents and no keys to divide it")
                second = dividing.by_document(self.connection, second, decision.other_document, columns)
            self.pairs[decision.row] = one.record_id, second

    def cluster(self, decisions: Sequence[Decision], corrections: Sequence[Correction]) -> list[Problem]:
        _list_records(self.connection, self.ledger.redirects())
        self.result.clusters = clusters = Clusters()
        index = _Index(self.connection) if decisions or corrections else None
        for record in index.by_id.values() if index else ():
            clusters.add(record.record_id, Claims(*record[5:], record.birth_year))
        paired = [(one, self.pairs[one.row]) for one in decisions if one.row in self.pairs]
        for decision, pair in paired:
            if decision.verdict in ("different", "split"):
                clusters.keep_apart(decision.row, *pair)
        for decision, pair in paired:
            if decision.verdict == "same":
                self.unfit.pop(decision.row, None)
                if conflict := clusters.merge(pair, "a decision that they are the same", by_name=False):
                    self.unfit[decision.row] = f"they have {conflict}, which must be changed first"
        if index:
            self._correct(corrections, index)
        conflicts: list[Problem] = []
        merging.merge_on_evidence(self.connection, clusters, conflicts)
        return conflicts

    def _correct(self, corrections: Sequence[Correction], index: _Index) -> None:
        """Bodies and places with one standard name are one. People are only renamed."""
        groups: dict[tuple[str, str], list[str]] = defaultdict(list)
        for one in corrections:
            kinds = (one.subject,) if one.subject else ("organization", "place", "event", "work")
            for record in (*index.by_name.get(fold(one.source), ()), *index.by_name.get(fold(one.standard), ())):
                if record.kind in kinds:
                    self.result.labels[record.record_id] = one.standard
                    if ":" not in record.merge_key:
                        groups[record.kind, one.standard].append(record.record_id)
        for (_, standard), records in groups.items():
            self.result.clusters.merge(records, f"a correction list, as {standard}")

    def standardise_titles(self, corrections: Sequence[Correction]) -> None:
        standards = {role_id(one.source): one.standard for one in corrections if one.subject in ("title", None)}
        self.result.labels |= {role_id(standard): standard for standard in standards.values()}
        for table in ("tenures", "degrees") if standards else ():
            self.connection.execute(
                f"UPDATE {table} SET role_id = new FROM (SELECT unnest(?) AS old, unnest(?) AS new) "
                "WHERE role_id = old",
                [list(standards), list(map(role_id, standards.values()))],
            )

    def relink(self, decisions: Sequence[Decision]) -> bool:
        """Give an entity's records the links that were fixed or confirmed. Whether there were any."""
        members, root = defaultdict[str, list[str]](list), self.result.clusters.root
        wanted = [one for one in decisions if one.row not in self.unfit and self._wanted(one)]
        for (record,) in self.connection.execute("SELECT record_id FROM distinct_records").fetchall() if wanted else ():
            members[root(record)].append(record)
        for decision in wanted:
            ids, roots = self._wanted(decision), {root(one.record_id) for one in self.subjects[decision.row]}
            found = identifiers.read({name: value for name, value in ids.items() if name != "other"})
            if found.faults or len(roots) > 1:
                self.unfit[decision.row] = (
                    found.faults[0] if found.faults else f"several things are called “{decision.name}”"
                )
                continue
            records, new = members[roots.pop()], found.identifiers
            if "wikidata" in ids:
                self.connection.execute(
                    "UPDATE records SET wikidata = ?, nil = ? WHERE record_id IN ?", [new.wikidata, new.nil, records]
                )
            if "mcbd" in ids:
                self.connection.execute("UPDATE records SET mcbd = ? WHERE record_id IN ?", [new.mcbd, records])
            self.links[decision.row] = new.wikidata or next(iter(ids.values()))
        return bool(wanted)

    def _wanted(self, decision: Decision) -> dict[str, str]:
        ids: dict[str, str] = {}
        if decision.verdict == "same" and decision.other_key.startswith(LINK):
            target = decision.other_key.removeprefix(LINK)
            item = next((own[target] for own in self.ledger.items.values() if target in own), None)
            ids = {
                "mcbd"
                if target.startswith("mcbd:")
                else "wikidata"
                if target == NIL or (target[1:].isdecimal() and target[0] == "Q")
                else "other": target
            }
            # An item's second id fills a gap, and never replaces what an annotator chose.
            if item and item.mcbd and not any(one.mcbd for one in self.subjects[decision.row]):
                ids.setdefault("mcbd", str(item.mcbd))
        fixes = {"wikidata": decision.set_wikidata, "mcbd": tables.whole(decision.set_mcbd)}
        return ids | {name: value for name, value in fixes.items() if value}

    def account(self, decisions: Sequence[Decision]) -> None:
        for decision in decisions:
            row, found = decision.row, self.subjects.get(decision.row, [])
            if decision.set_name and row not in self.unfit:
                if len({self.result.clusters.root(one.record_id) for one in found}) > 1:
                    self.unfit[row] = f"several things are called “{decision.name}”, so give its document"
                else:
                    self.result.labels[found[0].record_id] = decision.set_name
            if row in self.unfit:
                message = f"the decision about “{decision.name}” was not applied, and is kept: {self.unfit[row]}."
                self.problems.append(Problem("warning", "decision not applied", message, f"row {row} of the decisions"))
            one, other = self.pairs.get(row, (found[0].record_id if found else None, None))
            link = self.links.get(row) or (
                decision.other_key.removeprefix(LINK) if decision.other_key.startswith(LINK) else None
            )
            verdict = "same" if row in self.links and not other else decision.verdict or "fix"
            self.result.applied.append(Applied(row, verdict, one, other, link, row not in self.unfit))


def resolve(
    connection: "DuckDBPyConnection",
    decisions: Sequence[Decision],
    corrections: Sequence[Correction],
    ledger: Ledger,
    columns: Sequence[tuple[str, str]],
    problems: list[Problem],
) -> Resolved:
    """`columns` are the tables and columns that hold record ids."""
    resolver = _Resolver(connection, ledger, problems)
    if decisions:
        _list_records(connection, {})
        resolver.locate(decisions, columns)
    conflicts = resolver.cluster(decisions, corrections)
    if resolver.relink(decisions):
        conflicts = resolver.cluster(decisions, corrections)
    resolver.standardise_titles(corrections)
    resolver.account(decisions)
    problems += conflicts
    return resolver.result
