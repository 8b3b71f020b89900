"""Taking the marks of review sheets into the decisions file.

Marks only accumulate. A blank cell says nothing, since the sheet may be a colleague's copy. A decision is withdrawn
only by the word `undo`, or by changing it in a sheet that was issued with that decision filled in.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from kg.facts.mentions import digest
from kg.identity import decisions
from kg.identity.decisions import COLUMNS, MARKS, Decision, Marks
from kg.identity.side_files import SideFiles, load_json, save_json
from kg.problems import Problem, Severity

# The hidden column `issued`: the sheet's number, and the row's marks as a JSON list.
_ISSUED = re.compile(r'sheet (\d+)(?: (\[(?:"(?:[^"\\]|\\["\\nrtbf]|\\u[0-9a-f]{4})*"(?:, (?=")|(?=\])))+\]))?')


def _token(*parts: object) -> str:
    return digest(json.dumps(parts))


@dataclass
class _Log:
    """What `GRAPH.reviews.json` holds."""

    editions: int = 0  # how many sheets were issued
    sheets: dict[str, dict[str, list[Marks]]] = field(default_factory=dict)  # each sheet's marks when last read
    taken: set[str] = field(default_factory=set)  # marks that were acted on, so that a copy of a sheet adds nothing
    undone: set[str] = field(default_factory=set)

    @classmethod
    def parse(cls, content: dict[str, Any]) -> _Log:
        if content.get("format_version") == 1:
            return cls._from_format_1(content["sheets"])
        sheets = {
            name: {about: list(map(tuple, marks)) for about, marks in own.items()}
            for name, own in content.get("sheets", {}).items()
        }
        return cls(content.get("editions", 0), sheets, set(content.get("taken", ())), set(content.get("undone", ())))

    @classmethod
    def _from_format_1(cls, sheets: dict[str, dict[str, list[str]]]) -> _Log:
        log = cls()
        for name, own in sheets.items():
            log.sheets[name] = {}
            for old_about, cells in own.items():
                row = Decision(dict(zip(MARKS, cells, strict=True)), 0)
                about = re.sub(r"/a[0-9a-f]{16}", "", old_about).removesuffix(f" {row.year}")
                log.sheets[name][about] = [row.marks]
                log.taken.add(_token(name, about, row.marks))
        return log

    def save(self, path: Path) -> None:
        save_json(path, vars(self) | {"taken": sorted(self.taken), "undone": sorted(self.undone)})


class Pooled(NamedTuple):
    decisions: list[Decision]
    problems: list[Problem]
    unstored: dict[Path, list[Decision]]  # of each sheet, the rows that would be lost with it


class Change(NamedTuple):
    added: Sequence[Decision] = ()
    withdrawn: Sequence[Decision] = ()

    def reversed(self) -> Change:
        return Change(added=self.withdrawn, withdrawn=self.added)


def _issued_with(row: Decision, last_read: Sequence[Marks]) -> Marks | None:
    """The decision that was filled in when the sheet was written."""
    if stamp := _ISSUED.fullmatch(row.issued):
        return tuple(json.loads(stamp[2], strict=False)) if stamp[2] else None
    # Sheets of format 1 have no stamp, but show earlier decisions with neither score nor passage.
    is_earlier = "passage" in row.cells and "issued" not in row.cells and not (row.score or row.passage)
    return last_read[0] if is_earlier and last_read else None


class _Pool:
    def __init__(self, files: SideFiles, encoding: str | None) -> None:
        self.files, self.encoding = files, encoding
        self.log = load_json(files.reviews, _Log.parse)
        self.stored = [one for one in decisions.read(files.decisions, encoding) if any(one.marks)]
        self.problems: list[Problem] = []
        self._file_is_gone = not files.decisions.exists()
        self._by_subject: dict[str, list[Decision]] = defaultdict(list)
        self._removed: set[int] = set()
        for one in self.stored:
            self._index(one)

    @property
    def kept(self) -> list[Decision]:
        return [one for one in self.stored if id(one) not in self._removed]

    def _index(self, decision: Decision) -> None:
        for about in {decision.about, decision.about_as_shown}:
            self._by_subject[about].append(decision)

    def _about_the_same(self, row: Decision) -> list[Decision]:
        return [one for one in self._by_subject[row.about] if id(one) not in self._removed]

    def _is_stored(self, row: Decision) -> bool:
        return any(one.covers(row.marks) for one in self._about_the_same(row))

    def _withdraw(self, decision: Decision) -> None:
        self._removed.add(id(decision))
        self.log.undone |= {_token(about, decision.marks) for about in (decision.about, decision.about_as_shown)}

    def _add(self, row: Decision) -> None:
        self.log.undone.discard(_token(row.about, row.marks))
        if not self._is_stored(row):
            for one in self._about_the_same(row):
                is_mistyped = one.decision and not one.verdict and row.verdict
                if row.covers(one.marks) or (is_mistyped and row.covers(("", *one.marks[1:]))):
                    self._withdraw(one)
            self.stored.append(row)
            self._index(row)

    def _act_on(self, row: Decision, issued_with: Marks | None) -> None:
        for one in self._about_the_same(row):
            if row.verdict == "undo" or row.marks != one.marks == issued_with:
                self._withdraw(one)
        if any(row.marks) and row.verdict != "undo":
            self._add(row)

    def make(self, change: Change) -> Change:
        """Returns what that came to, since a mark may be there already, or take the place of a lesser one."""
        before = self.kept
        for row in change.withdrawn:
            # A row that lacked a key may since have been given it by a build.
            lacks_key = any(side.name and not side.key for side in row.sides)
            for one in self._by_subject[row.about_as_shown if lacks_key else row.about]:
                if one.marks == row.marks:
                    self._withdraw(one)
        for row in change.added:
            self._add(Decision(*row))
        added = [one for one in self.stored[len(before) :] if id(one) not in self._removed]
        return Change(added, withdrawn=[one for one in before if id(one) in self._removed])

    def take_in(self, name: str, path: Path) -> list[Decision]:
        """Returns the rows that hold something which the decisions file does not."""
        rows, log = decisions.read(path, self.encoding), self.log
        edition = next((stamp[1] for row in rows if (stamp := _ISSUED.fullmatch(row.issued))), name)
        last_read, now, unstored = log.sheets.get(name, {}), defaultdict[str, list[Marks]](list), []
        for row in rows:
            about, marks = row.about, row.marks
            before = last_read.get(about, [])
            issued_with = _issued_with(row, before)
            if not any(marks) and not issued_with:
                if any(cell for column, cell in row.cells.items() if column not in COLUMNS):
                    unstored.append(row)
                if kept := next((one for one in self._about_the_same(row) if one.marks in before), None):
                    message = f"this row is now blank, but {kept} is kept. To take it back, write undo in the row."
                    self._report("note", "decision kept", message, path, row)
                continue
            now[about].append(marks)
            token, undone = _token(edition, about, marks), _token(about, marks) in log.undone
            is_new = token not in log.taken and not (undone and marks == issued_with)
            if is_new or (before and marks not in before):
                log.taken.add(token)
                self._act_on(row, issued_with)
            elif any(marks) and row.verdict != "undo" and not undone and not self._is_stored(row):
                if self._file_is_gone:
                    self._add(row)
                else:
                    unstored.append(row)
                    message = (
                        f"{row} was deleted from {self.files.decisions.name}, so it is not applied. Clear it here too, "
                        "or else mark it again in a new sheet."
                    )
                    self._report("warning", "mark not applied", message, path, row)
        log.sheets[name] = dict(now)
        return unstored

    def _report(self, severity: Severity, kind: str, message: str, path: Path, row: Decision) -> None:
        self.problems.append(Problem(severity, kind, message, f"row {row.row}", path.name))


def gather(files: SideFiles, sheets: Sequence[Path] = (), encoding: str | None = None) -> Pooled:
    """The decisions, after taking in the marks of these sheets and of all that were issued or read before."""
    pool, unstored = _Pool(files, encoding), {}
    before, logged = list(pool.stored), repr(pool.log)
    for name in sorted({*pool.log.sheets, *map(files.relative, sheets)}):
        path = files.links.parent / name
        if path.exists() and not (files.decisions.exists() and path.samefile(files.decisions)):
            unstored[path.resolve()] = pool.take_in(name, path)
    if (kept := pool.kept) != before:
        decisions.write(files.decisions, kept)
        kept = [Decision(one.cells, number) for number, one in enumerate(kept, 2)]
    if repr(pool.log) != logged:
        pool.log.save(files.reviews)
    return Pooled(kept, pool.problems, unstored)


def amend(files: SideFiles, encoding: str | None, change: Callable[[list[Decision]], Change]) -> Change:
    """Change the decisions file with no sheet. What is withdrawn here does not come back from a sheet that has it."""
    if not files.decisions.exists():
        gather(files, encoding=encoding)  # the sheets can restore a lost file only while there is none
    pool = _Pool(files, encoding)
    logged, made = repr(pool.log), pool.make(change(pool.kept))
    if any(made):
        decisions.write(files.decisions, pool.kept)
    if repr(pool.log) != logged:
        pool.log.save(files.reviews)
    return made


def issue_sheet(
    files: SideFiles, sheet: Path, rows: Sequence[Decision], write: Callable[[list[Decision]], None]
) -> None:
    """Stamp each row with the sheet's number and the marks that it starts with, and have builds look at the sheet."""
    log = load_json(files.reviews, _Log.parse)
    log.editions += 1
    marked, stamped = defaultdict[str, list[Marks]](list), []
    for row in rows:
        stamp = f"sheet {log.editions}"
        if any(row.marks):
            stamp += " " + json.dumps(row.marks, ensure_ascii=False)
            marked[row.about].append(row.marks)
            log.taken.add(_token(str(log.editions), row.about, row.marks))
        stamped.append(Decision(row.cells | {"issued": stamp}, row.row))
    write(stamped)
    log.sheets[files.relative(sheet)] = dict(marked)
    log.save(files.reviews)
