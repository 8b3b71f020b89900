"""Which records are one entity: by the historian's decisions first, and then by the evidence."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from kg.annotations import identifiers
from kg.facts.claims import role_id
from kg.facts.merge_keys import is_local
from kg.formats.tabular import tables
from kg.formats.tabular.corrections import Correction
from kg.identity import body_merging, dividing, locating, merging, parting, relatives, sole_names, successors, table_ids
from kg.identity.clusters import DECIDED, Clusters, Constraints
from kg.identity.decisions import Decision
from kg.identity.ledger import NIL, Ledger, scheme_of
from kg.identity.locating import Index, Known, Unfit
from kg.identity.places import Places
from kg.identity.register import Register
from kg.names.folding import fold
from kg.problems import Problem
from kg.wording import Lexicon

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class Applied(NamedTuple):
    """A decision, with the entities that it is about in this build."""

    row: int
    decision: str
    entity_id: str | None
    other_id: str | None
    link: str | None
    applied: bool


@dataclass
class Resolved:
    clusters: Clusters = field(default_factory=Clusters)
    applied: list[Applied] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)  # by record or role
    place_labels: dict[str, str] = field(default_factory=dict)  # which give way to those
    problems: list[Problem] = field(default_factory=list)
    # The decisions again. Rows that named a person or a generic body now have keys, and so will follow it.
    keyed: list[Decision] = field(default_factory=list)


@dataclass(eq=False)
class _Case:
    """A decision on its way through a build."""

    decision: Decision
    subjects: list[Known] = field(default_factory=list)
    other: str | None = None  # the second record of a pair
    rows_key: str | None = None  # of the rows that it parts from the others
    link: str | None = None
    unfit: str | None = None
    opposed: list[_Case] = field(default_factory=list)

    @property
    def holds(self) -> bool:
        return not (self.unfit or self.opposed)

    @property
    def record(self) -> str:
        return self.subjects[0].record_id


class _Resolver:
    def __init__(
        self,
        connection: DuckDBPyConnection,
        decisions: Sequence[Decision],
        ledger: Ledger,
        register: Register,
        words: Lexicon,
        places: Places,
    ) -> None:
        self.words = words
        self.connection, self.ledger, self.register = connection, ledger, register
        self.places = places
        self.cases = [_Case(one) for one in decisions]
        self.result = Resolved()
        self.conflicts: list[Problem] = []
        self.divided: set[str] = set()

    def follow_register(self) -> None:
        locating.list_records(self.connection, self.ledger.redirects())
        self.register.follow([*locating.sightings(self.connection), *self.places.inferred()])

    def divide_successors(self) -> None:
        """A name is left whole if the user splits it, or decides on it by name alone."""
        decided = ((side, case.decision.verdict) for case in self.cases for side in case.decision.sides)
        names = {fold(side.name) for side, verdict in decided if verdict == "split" or not side.parts}
        if successors.divide(self.connection, self.words, names):
            self.follow_register()

    def locate(self, columns: Sequence[tuple[str, str]]) -> None:
        """Find each decision's records, and divide those that a decision says are two."""
        index = Index(self.connection, self.register)
        # The latest period is divided off first.
        for case in sorted(self.cases, key=lambda one: one.decision.year, reverse=True):
            try:
                self._locate(case, index, columns)
            except Unfit as why:
                case.unfit = str(why)
        if self.divided:
            self.follow_register()

    def _locate(self, case: _Case, index: Index, columns: Sequence[tuple[str, str]]) -> None:
        decision = case.decision
        (side, other_side), verdict = decision.sides, decision.verdict
        if decision.decision and verdict in (None, "undo"):
            raise Unfit(f"“{decision.decision}” is not same, different, unsure or split")
        case.subjects = index.find(side, decision.kind)
        if verdict == "split":
            case.other = self._split(case)
        elif verdict == "different" and parting.is_meant(other_side):
            lines = parting.rows_meant(self.connection, case.subjects, side, other_side)
            case.subjects, case.rows_key = [index.by_id[lines[0].record]], parting.key_of(lines)
            case.other = dividing.by_rows(self.connection, lines)
            self.divided.add(case.other)
        elif other_side.link:
            item = self.ledger.item(other_side.link)
            names = [item.label, *item.names, *item.labels.values()] if item else []
            if names and other_side.name and fold(other_side.name) not in map(fold, names):
                raise Unfit(f"its key is that of “{names[0]}”, not “{other_side.name}”. Use set_wikidata or set_mcbd")
        elif verdict:
            one = index.one(side, decision.kind)
            if verdict == "different" and (
                document := dividing.document_meant(self.connection, self.register, one, decision)
            ):
                case.other = dividing.by_document(self.connection, one.record_id, document, columns)
                self.divided.add(case.other)
                return
            other = index.one(other_side, decision.kind)
            if one.kind != other.kind:
                raise Unfit(f"one is a {one.kind} and the other a {other.kind}")
            if one is other and verdict == "different":
                raise Unfit("both are now one record. To divide it, give no keys, and two documents or some rows")
            case.other = other.record_id

    def _split(self, case: _Case) -> str:
        year = tables.whole(case.decision.year)
        if not (year.isascii() and year.isdecimal() and len(year) == 4):
            raise Unfit("a split needs the year in which the later body begins")
        records = [one.record_id for one in case.subjects]
        later = dividing.by_period(self.connection, records, case.subjects[0].anchor, int(year))
        if later is None:
            raise Unfit(f"“{case.decision.name}” has no post from {year} on")
        self.divided.add(later)
        return later

    def cluster(self, corrections: Sequence[Correction]) -> None:
        self.result.clusters = clusters = Clusters()
        index = Index(self.connection, self.register) if self.cases or corrections else None
        for record in index.by_id.values() if index else ():
            clusters.add(record.record_id, Constraints.of(record))
        paired = {number: (case, case.other) for number, case in enumerate(self.cases, 1) if case.other}
        for number, (case, other) in paired.items():
            if case.decision.verdict in ("different", "split"):
                case.opposed = []
                clusters.keep_apart(number, case.record, other)
        for case, other in paired.values():
            if case.decision.verdict == "same":
                conflict = clusters.merge((case.record, other), "a decision that they are the same", by_name=False)
                case.unfit = (
                    f"they have {conflict}, which must be changed first" if conflict and conflict != DECIDED else None
                )
                case.opposed = [paired[number][0] for number in clusters.kept_apart_by(case.record, other)]
                for opponent in case.opposed:
                    opponent.opposed.append(case)
        if index:
            self._correct(corrections, index)
        self.conflicts = []
        self._keep_parted_rows_apart()
        table_ids.join(self.connection, clusters, self.conflicts)
        kept_names = merging.merge_on_evidence(self.connection, clusters, self.conflicts)
        self.result.labels = kept_names | self.result.labels
        sole_names.join(self.connection, clusters, self.conflicts)
        relatives.join(self.connection, clusters, self.words)
        self.result.place_labels = self.places.merge(clusters, self.conflicts)
        body_merging.merge_bodies(self.connection, clusters, self.words)

    def _keep_parted_rows_apart(self) -> None:
        """Two sets of rows that were each parted from a third are not merged with each other on evidence."""
        clusters = self.result.clusters
        parted = [(case.record, case.other) for case in self.cases if case.rows_key and case.other]
        for number, (one, other) in enumerate(combinations(parted, 2), len(self.cases) + 1):
            if one[0] == other[0] and clusters.root(one[1]) != clusters.root(other[1]):
                clusters.keep_apart(number, clusters.root(one[1]), clusters.root(other[1]))

    def _correct(self, corrections: Sequence[Correction], index: Index) -> None:
        """Bodies and places with one standard name are one. People are only renamed."""
        groups: dict[tuple[str, str], list[str]] = defaultdict(list)
        for one in corrections:
            kinds = (one.subject,) if one.subject else ("organization", "place", "event", "work")
            for record in (*index.by_name.get(fold(one.source), ()), *index.by_name.get(fold(one.standard), ())):
                if record.kind in kinds:
                    self.result.labels[record.record_id] = one.standard
                    if not is_local(record.merge_key):
                        groups[record.kind, one.standard].append(record.record_id)
        for (_, standard), records in groups.items():
            self.result.clusters.merge(records, f"a correction list, as {standard}")

    def refuse_misnamed(self) -> bool:
        """A key with no seal may have come to stand beside another name. Whether that undid a pair."""
        unsealed = [
            (case, side, record)
            for case in self.cases
            if case.subjects and not case.unfit
            for side, record in zip(case.decision.sides, (case.record, case.other), strict=True)
            if record and side.name and side.parts and not side.seal
        ]
        root, names, undone = self.result.clusters.root, defaultdict[str, dict[str, str]](dict), False
        every = "SELECT entity_id, name FROM records UNION SELECT entity_id, name FROM names ORDER BY ALL"
        given = [
            (case.record, case.decision.set_name) for case in self.cases if case.subjects and case.decision.set_name
        ]
        for record, name in (
            [*self.connection.execute(every).fetchall(), *self.result.labels.items(), *given] if unsealed else ()
        ):
            names[root(record)][fold(name)] = name
        for case, side, record in unsealed:
            if fold(side.name) not in (own := names[root(record)]):
                found = next(iter(own.values()))
                case.unfit = f"its key now finds “{found}”, not “{side.name}”. Clear the row's keys to go by name"
                case.other, undone = None, undone or bool(case.other)
        return undone

    def standardise_titles(self, corrections: Sequence[Correction]) -> None:
        standards = {role_id(one.source): one.standard for one in corrections if one.subject in ("title", None)}
        self.result.labels |= {role_id(standard): standard for standard in standards.values()}
        if standards:
            self.connection.execute(
                "UPDATE claims SET role_id = new FROM (SELECT unnest(?) AS old, unnest(?) AS new) WHERE role_id = old",
                [list(standards), list(map(role_id, standards.values()))],
            )

    def _entity_of(self, case: _Case) -> str | None:
        roots = {self.result.clusters.root(one.record_id) for one in case.subjects}
        if len(roots) > 1:
            case.unfit = f"several things are called “{case.decision.name}”, so give its document"
        return None if case.unfit else roots.pop()

    def relink(self) -> bool:
        """Give an entity's records the links that were fixed or confirmed. Whether there were any."""
        wanted, choices = [], list[tuple[Hashable, object, _Case]]()
        for case in self.cases:
            link, verdict = case.decision.sides[1].link, case.decision.verdict
            ids = {} if case.unfit else self._wanted(case)
            if (ids or link) and (entity := self._entity_of(case)):
                found = identifiers.read({name: value for name, value in ids.items() if name != "other"})
                if found.faults:
                    case.unfit = found.faults[0]
                    continue
                new = found.identifiers
                chosen = {name: getattr(new, name) or NIL for name in ("wikidata", "mcbd") if name in ids}
                choices += [((entity, name), value, case) for name, value in chosen.items()]
                choices += [((entity, value), "same", case) for value in {*chosen.values(), *ids.values()}]
                choices += [((entity, link), verdict, case)] * bool(link and verdict == "different")
                wanted += [(case, entity, ids, new)] * bool(ids)
        _oppose(choices)
        members = defaultdict[str, list[str]](list)
        for (record,) in self.connection.execute("SELECT record_id FROM distinct_records").fetchall() if wanted else ():
            members[self.result.clusters.root(record)].append(record)
        for case, entity, ids, new in wanted:
            if not case.opposed:
                if "wikidata" in ids:
                    self.connection.execute(
                        "UPDATE records SET wikidata = ?, nil = ? WHERE record_id IN ?",
                        [new.wikidata, new.nil, members[entity]],
                    )
                if "mcbd" in ids:
                    self.connection.execute(
                        "UPDATE records SET mcbd = ? WHERE record_id IN ?", [new.mcbd, members[entity]]
                    )
                case.link = new.wikidata or next(iter(ids.values()))
        return bool(wanted)

    def _wanted(self, case: _Case) -> dict[str, str]:
        decision, ids = case.decision, dict[str, str]()
        if decision.verdict == "same" and (target := decision.sides[1].link):
            ids[scheme_of(target)] = target
            # An item's second id fills a gap, and never replaces what an annotator chose.
            item = self.ledger.item(target)
            if item and item.mcbd and not any(one.mcbd for one in case.subjects):
                ids.setdefault("mcbd", str(item.mcbd))
        fixes = {"wikidata": decision.set_wikidata, "mcbd": tables.whole(decision.set_mcbd)}
        return ids | {name: value for name, value in fixes.items() if value}

    def rename(self) -> None:
        named = [(entity, case) for case in self.cases if case.decision.set_name and (entity := self._entity_of(case))]
        _oppose((entity, case.decision.set_name, case) for entity, case in named)
        self.result.labels |= {case.record: case.decision.set_name for _, case in named if case.holds}

    def account(self) -> None:
        for case in self.cases:
            decision = case.decision
            if problem := _problem(case):
                self.result.problems.append(problem)
            verdict = "same" if case.link and not case.other else decision.verdict or "fix"
            record, link = case.record if case.subjects else None, case.link or decision.sides[1].link
            self.result.applied.append(Applied(decision.row, verdict, record, case.other, link, case.holds))
            self.result.keyed.append(self._keyed(case))
        self.result.problems += self.conflicts

    def _keyed(self, case: _Case) -> Decision:
        decision, keys = case.decision, {}
        if not case.unfit:
            for column, side, record in zip(
                ("key", "other_key"), decision.sides, (case.record, case.other), strict=True
            ):
                by_name = side.name and (not side.parts or side.document_retyped)
                if by_name and record and (side.document or self.register.needs_key(record)):
                    keys[column] = side.sealed(self.register.key_of(record)).key
            if case.rows_key:
                keys["other_key"] = decision.sides[1].sealed(case.rows_key).key
        return Decision(decision.cells | keys, decision.row)


def _oppose(choices: Iterable[tuple[Hashable, object, _Case]]) -> None:
    """Decisions that give different answers to one question contradict each other."""
    answers: dict[Hashable, list[tuple[object, _Case]]] = defaultdict(list)
    for question, answer, case in choices:
        for other_answer, other in answers[question]:
            if other_answer != answer and other is not case and other not in case.opposed:
                case.opposed.append(other)
                other.opposed.append(case)
        answers[question].append((answer, case))


def _problem(case: _Case) -> Problem | None:
    decision, place = case.decision, f"row {case.decision.row} of the decisions"
    if case.unfit:
        message = f"the decision about “{decision.name}” was not applied, and is kept: {case.unfit}."
        return Problem("warning", "decision not applied", message, place)
    if later := [one.decision for one in case.opposed if one.decision.row > decision.row]:
        others = "; ".join(f"row {one.row} says {one}" for one in later)
        message = (
            f"decisions conflict: this row says {decision}, but {others}. All are kept, and nothing is merged, "
            "linked or renamed on their word. Run kg review, where they come first, and clear the wrong one."
        )
        return Problem("warning", "conflicting decisions", message, place)
    return None


def resolve(
    connection: DuckDBPyConnection,
    decisions: Sequence[Decision],
    corrections: Sequence[Correction],
    ledger: Ledger,
    register: Register,
    columns: Sequence[tuple[str, str]],
    words: Lexicon,
    places: Places,
) -> Resolved:
    """`columns` are the tables and columns that hold record ids."""
    resolver = _Resolver(connection, decisions, ledger, register, words, places)
    resolver.follow_register()
    resolver.divide_successors()
    if decisions:
        resolver.locate(columns)
    resolver.cluster(corrections)
    if resolver.refuse_misnamed():
        resolver.cluster(corrections)
    if resolver.relink():
        locating.list_records(connection, ledger.redirects())
        resolver.cluster(corrections)
    resolver.rename()
    resolver.standardise_titles(corrections)
    resolver.account()
    return resolver.result
