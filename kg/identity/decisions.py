"""What a historian decided, in the decisions file and in the sheets that feed it. Both have the same columns."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from kg.facts.mentions import digest
from kg.formats.files import File
from kg.formats.tabular import spreadsheets, tables
from kg.names.folding import fold_person
from kg.problems import KgError, Unreadable
from kg.saving import save
from kg.wording import BUILT_IN

MARKS = ["decision", "set_name", "set_wikidata", "set_mcbd", "year", "note"]
HIDDEN = ["key", "other_key", "issued", "member_keys"]
COLUMNS = [
    "decision", "kind", "name", "other_name", "score", "evidence", "passage", "other_passage", "document",
    "other_document", *MARKS[1:], "leave_out", "claims_moved", *HIDDEN,
]  # fmt: skip
# Passages may be licensed, and the decisions file is meant for git.
_ONLY_IN_SHEETS = ("score", "passage", "other_passage", "issued", "member_keys", "leave_out", "claims_moved")
_NAMES = ("name", "other_name")
# A key with this in front is an item of an authority, not a record.
LINK = "link:"
VERDICTS = dict(BUILT_IN.written("cell_verdicts"))
type Marks = tuple[str, ...]  # the cells of MARKS


@lru_cache(maxsize=2**16)
def _seal(text: str) -> str:
    return digest(fold_person(text))[:4]


class Side(NamedTuple):
    """One of the two things in a row. Its key is sealed with the name and document shown, so that retyping shows."""

    key: str
    name: str
    document: str

    def sealed(self, key: str) -> Side:
        return self._replace(key=f"{key}/{_seal(self.name)}{_seal(self.document)}")

    @property
    def seal(self) -> str:
        """Keys of format 1 have none."""
        return "".join(self.key.split("/")[2:3]) if not self.link else ""

    @property
    def link(self) -> str | None:
        return self.key.removeprefix(LINK) if self.key.startswith(LINK) else None

    @property
    def parts(self) -> list[str]:
        """The record's permanent key and its fingerprint; nothing if the row has no key or a retyped name."""
        return self.key.split("/")[:2] if self.key and self.seal[:4] in ("", _seal(self.name)) else []

    @property
    def document_retyped(self) -> bool:
        return self.seal[4:] not in ("", _seal(self.document))

    @property
    def shown(self) -> str:
        return f"{self.name}@{self.document}"

    @property
    def subject(self) -> str:
        return self.key if self.link else self.parts[0] if self.parts and not self.document_retyped else self.shown


class Decision(NamedTuple):
    cells: dict[str, str]
    row: int

    def __getattr__(self, column: str) -> str:
        if column not in COLUMNS:
            raise AttributeError(column)
        return self.cells.get(column, "")

    @property
    def verdict(self) -> str | None:
        return VERDICTS.get(self.decision.lower().rstrip("."))

    @property
    def marks(self) -> Marks:
        """In one spelling, however they were typed or saved."""
        return self.verdict or self.decision, *(tables.whole(self.cells.get(column, "")) for column in MARKS[1:])

    @property
    def sides(self) -> tuple[Side, Side]:
        return Side(self.key, self.name, self.document), Side(self.other_key, self.other_name, self.other_document)

    @property
    def about(self) -> str:
        """The same for every row about the same pair."""
        return " ".join(sorted(side.subject for side in self.sides))

    @property
    def about_as_shown(self) -> str:
        """What `about` was before a row of the user's own was given its keys."""
        return " ".join(sorted(side.key if side.link else side.shown for side in self.sides))

    def covers(self, marks: Marks) -> bool:
        """Whether it says all that those marks say."""
        return all(other in ("", own) for own, other in zip(self.marks, marks, strict=True))

    def __str__(self) -> str:
        """As a message quotes it: “same” for 王甲 and 王乙."""
        said = [
            mark if column == "decision" else f"{column} {mark}"
            for column, mark in zip(MARKS, self.marks, strict=True)
            if mark
        ]
        return f"“{', '.join(said)}” for {' and '.join(filter(None, (self.name, self.other_name)))}"


def pair_cells(one: Side, other: Side) -> dict[str, str]:
    return one._asdict() | {f"other_{column}": cell for column, cell in other._asdict().items()}


def cluster_cells(members: Sequence[Side]) -> dict[str, str]:
    """The first member stands on one side, and all the others on the other."""
    first, *others = members
    names, documents = (" | ".join(dict.fromkeys(column)) for column in list(zip(*others, strict=True))[1:])
    return pair_cells(first, Side("", names, documents)) | {"member_keys": json.dumps(members, ensure_ascii=False)}


def _members(row: Decision) -> list[Side]:
    """None if the row's names were retyped, so that it goes by what it shows."""
    with suppress(ValueError, TypeError):
        members = [Side(*map(str, member)) for member in json.loads(row.member_keys)]
        shown = cluster_cells(members)
        if all(fold_person(shown[column]) == fold_person(row.cells.get(column, "")) for column in _NAMES):
            return members
    return []


def as_pairs(row: Decision) -> Iterator[Decision]:
    """A mark on a cluster is kept as marks on pairs. `same` ties each member to the first; others go for every two."""
    if not (row.member_keys and (members := _members(row))):
        yield row
        return
    numbered = {str(number): member for number, member in enumerate(members, 1)}
    left_out = set(re.findall(r"\w+", tables.whole(row.leave_out)))
    kept = [member for number, member in numbered.items() if number not in left_out]
    if left_out - numbered.keys() or len(kept) < 2:
        message = f"leave_out is “{row.leave_out}”. Give numbers from 1 to {len(members)}, and leave at least two in."
        raise Unreadable(message, f"row {row.row}")
    every_two = row.verdict in ("different", "unsure", "undo")
    for one, other in combinations(kept, 2) if every_two else ((kept[0], other) for other in kept[1:]):
        # A new name or link is for the first member alone.
        fixes = dict.fromkeys(("set_name", "set_wikidata", "set_mcbd") * ((one, other) != (kept[0], kept[1])), "")
        yield Decision(row.cells | pair_cells(one, other) | fixes | {"member_keys": ""}, row.row)


def read(path: Path, encoding: str | None) -> list[Decision]:
    """Every row, marked or not. A file that cannot be read stops the work, so that no decision is passed over."""
    if not path.exists():
        return []
    file = File(str(path), path.stat().st_size)
    try:
        found = tables.read(
            file,
            file.read(2) == b"PK",
            encoding,
            lambda cells: "decision" in map(tables.header_key, cells) and len(cells),
            dittos=False,
        )
        sheets = [one for one in found if isinstance(one, tables.Table)]
        if not sheets and file.read().strip():
            raise Unreadable("it has no column called decision. Put the header back, or use another file.")
        return [pair for table in sheets for row in _rows(table) for pair in as_pairs(row)]
    except Unreadable as error:
        raise KgError(f"{error.problem(str(path))} No decision was changed.") from None


def _rows(table: tables.Table) -> list[Decision]:
    known = {tables.header_key(column): column for column in COLUMNS}
    headers = [known.get(tables.header_key(header), header) for header in table.headers]
    return [
        Decision(
            {
                header: spreadsheets.restored(cell.strip())
                for header, cell in zip(headers, cells, strict=False)
                if header
            },
            number,
        )
        for number, cells in table.rows
    ]


def write(path: Path, decisions: Sequence[Decision]) -> None:
    """The columns stay in the order that the user gave them."""
    columns = dict.fromkeys([*(column for one in decisions for column in one.cells), *COLUMNS])
    headers = [column for column in columns if column not in _ONLY_IN_SHEETS]
    save(path, spreadsheets.as_csv(headers, ([one.cells.get(header) for header in headers] for one in decisions)))
