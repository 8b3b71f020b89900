"""Which rows of one table are about the same person."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from kg.annotations.document import COURTESY, Row
from kg.facts import merge_keys
from kg.facts.mentions import Analysis
from kg.facts.records import Recorder, joint_identifiers
from kg.facts.table_dates import Cells
from kg.names.agreement import agree
from kg.names.folding import fold, fold_person

type TableRows = list[tuple[Row, Cells]]
# With the same 字, births this far apart are one man's, reckoned in two ways.
_BIRTH_SLIP = 2


@dataclass(slots=True)
class _Marks:
    """What some rows say that tells a person from a namesake."""

    styles: frozenset[str]  # 字
    births: frozenset[int]
    rows: TableRows = field(default_factory=list)

    @property
    def mark(self) -> str:
        return f"{min(self.styles, default='')}{min(self.births, default='')}"

    def differs(self, other: _Marks) -> bool:
        if self.styles and other.styles and not self.styles & other.styles:
            return True
        slip = _BIRTH_SLIP if self.styles & other.styles else 0
        return bool(self.births and other.births) and all(abs(a - b) > slip for a in self.births for b in other.births)


def _marks(rows: TableRows) -> list[_Marks]:
    """The rows by what they say, the fullest first."""
    found: dict[tuple[frozenset[str], frozenset[int]], TableRows] = {}
    for row, cells in rows:
        born = cells["birth"].dating if "birth" in cells else None
        styles = frozenset(fold(name) for name, type in row.other_names if type == COURTESY)
        births = frozenset(range(born.first_year, born.last.year + 1) if born else ())
        found.setdefault((styles, births), []).append((row, cells))
    order = sorted(found, key=lambda said: (not said[0], not said[1], sorted(said[0]), sorted(said[1])))
    return [_Marks(*said, found[said]) for said in order]


def _by_life(key: str, rows: TableRows, analysis: Analysis) -> dict[str, TableRows]:
    """Rows of one name are several people if their 字 or birth differ. A row that fits two goes with neither."""
    people: list[_Marks] = []
    unsure: TableRows = []
    for marks in _marks(rows):
        fitting = [one for one in people if not one.differs(marks)]
        if len(fitting) > 1:
            unsure += marks.rows
        elif fitting:
            fitting[0].styles |= marks.styles
            fitting[0].births |= marks.births
            fitting[0].rows += marks.rows
        else:
            people.append(marks)
    if len(people) == 1:
        return {key: rows}
    person = (unsure or rows)[0][1]["person"]
    message = f"the rows of “{person.name}” differ in 字 or birth, so they are taken for {len(people)} people."
    message += " Those that could be either's are taken for one more. Decide with kg review." * bool(unsure)
    analysis.report(person, "warning" if unsure else "note", "namesakes", message)
    found = {merge_keys.parted(key, one.mark): one.rows for one in people}
    return found | ({key: unsure} if unsure else {})


def _names(row: Row, cells: Cells) -> tuple[str, ...]:
    return (cells["person"].name, *(name for name, type in row.other_names if type in ("variant", "other")))


def _by_name(key: str, rows: TableRows, analysis: Analysis) -> dict[str, TableRows]:
    """Rows of one id are several people if their names cannot be one person's."""
    if len({cells["person"].name for row, cells in rows if row.named}) < 2:
        return {key: rows}
    spellings: dict[tuple[str, ...], TableRows] = {}
    for row, cells in rows:
        spellings.setdefault(_names(row, cells) if row.named else (), []).append((row, cells))
    unnamed, people = spellings.pop((), []), list[tuple[list[str], TableRows]]()
    for names in sorted(spellings, key=lambda names: (-len(names), -len(names[0]), names)):
        same = next((one for one in people if agree(names, one[0], True) is not False), None)
        if same is None:
            people.append(same := ([], []))
        same[0].extend(names)
        same[1].extend(spellings[names])
    if len(people) == 1:
        return {key: rows}
    listed = " and ".join(f"“{names[0]}”" for names, _ in people)
    message = f"the id {rows[0][0].person_id} is given to {listed}, who are kept apart."
    message += " Correct it, or decide that they are the same."
    analysis.report(people[1][1][0][1]["person"], "warning", "one id, two names", message)
    found = {merge_keys.parted(key, fold_person(names[0])): own for names, own in people}
    return found | ({key: unnamed} if unnamed else {})


def _fill_missing_ids(people: dict[str, TableRows], document_id: str) -> None:
    """A row whose id was left blank goes with the one id that the table gives to its name."""
    bearers = {key: set[str]() for key, rows in people.items() if rows[0][0].named and not rows[0][0].person_id}
    for key, rows in people.items() if bearers else ():
        for _, cells in rows if rows[0][0].person_id else ():
            if (name := merge_keys.local(document_id, fold_person(cells["person"].name))) in bearers:
                bearers[name].add(key)
    for name, keys in bearers.items():
        if len(keys) == 1:
            own = people[keys.pop()]
            if not any(one.differs(other) for one in _marks(own) for other in _marks(people[name])):
                own += people.pop(name)


def _key(row: Row, name: str, document_id: str) -> str | None:
    if row.person_id:
        return merge_keys.of_own_id(document_id, row.person_id)
    if not row.named:
        return merge_keys.of_cited(document_id, name)
    return merge_keys.local(document_id, folded) if (folded := fold_person(name)) else None


def _people(rows: TableRows, analysis: Analysis) -> Iterable[tuple[str, TableRows]]:
    people: dict[str, TableRows] = {}
    for pair in rows:
        person = pair[1].get("person")
        if person and person.kind == "person" and (key := _key(pair[0], person.name, analysis.id)):
            people.setdefault(key, []).append(pair)
    _fill_missing_ids(people, analysis.id)
    has_marks = bool({"birth", "courtesy_name"} & {*analysis.document.columns.values()})
    for key, own in people.items():
        first = own[0][0]
        if len(own) > 1 and first.person_id:
            yield from _by_name(key, own, analysis).items()
        elif len(own) > 1 and has_marks and first.named:
            yield from _by_life(key, own, analysis).items()
        else:
            yield key, own


def record(rows: TableRows, analysis: Analysis, recorder: Recorder) -> None:
    """A person goes by the first name given, and has the links of all rows unless they disagree."""
    for key, own in _people(rows, analysis):
        mentions = [cells["person"] for _, cells in own]
        name = next((cells["person"].name for row, cells in own if row.named), mentions[0].name)
        linked = {mention.span.identifiers for mention in mentions}
        wikidata, mcbd = {one.wikidata for one in linked} - {None}, {one.mcbd for one in linked} - {None}
        agreed = len(wikidata) < 2 and len(mcbd) < 2
        joint = joint_identifiers(mentions)
        for (row, _), mention in zip(own, mentions, strict=True):
            ids = joint if agreed else mention.span.identifiers
            mention.record = recorder.add("person", name, key, mention if row.named else None, ids)
            mention.record.concept = mention.span.meaning.concept
