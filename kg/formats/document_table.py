"""A `DocId, Date, Title, Source` table, which dates and describes documents."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from kg.annotations.document import Metadata
from kg.formats import tables
from kg.formats.files import File
from kg.formats.sources import stem
from kg.problems import Problem, counted

_FIELDS = {"docid": "id", "documentid": "id"} | {name: name for name in Metadata.__slots__}


def _is_header(cells: Sequence[str]) -> bool:
    fields = {_FIELDS.get(tables.header_key(cell)) for cell in cells} - {None}
    return "id" in fields and len(fields) > 1


def _key(name: str) -> str:
    return re.sub(r"(?<=\d)\.0$", "", stem(name.strip())).casefold()


@dataclass
class Catalogue:
    """What the tables among the inputs say of each document."""

    entries: dict[str, Metadata] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)

    def add(self, file: File, problems: list[Problem]) -> bool:
        """Whether the file was such a table."""
        table = tables.read(file, _is_header, problems)
        if table is None:
            return False
        columns = {_FIELDS.get(tables.header_key(header)): n for n, header in reversed(list(enumerate(table.headers)))}
        columns.pop(None, None)
        for number, cells in list(table.rows):
            values = {str(name): cells[n].strip() or None for name, n in columns.items()}
            name, entry = values.pop("id"), Metadata(**values)
            fault = None
            if name is None:
                fault = "this row has no DocId, so it is left out."
            elif any(cells[len(table.headers) :]):
                fault = (
                    "this row has more cells than the header, so it is left out. Put quotes round cells with commas."
                )
            else:
                known = self.entries.get(_key(name), entry)
                self.entries[_key(name)] = known.over(entry)
                self.files.setdefault(_key(name), str(file))
                if entry.date and known.date not in (None, entry.date):
                    fault = f"{name} is dated {entry.date} here but {known.date} before, which counts. Keep one."
            if fault:
                problems.append(Problem("warning", "document table", fault, f"row {number}", str(file), name))
        return True

    def describe(self, name: str) -> Metadata | None:
        if not self.entries:
            return None
        self.used.add(key := _key(name))
        return self.entries.get(key)

    def unused(self) -> list[Problem]:
        names: dict[str, list[str]] = {}
        for key, file in self.files.items():
            if key not in self.used:
                names.setdefault(file, []).append(key)
        return [
            Problem(
                "note",
                "document table",
                f"no document among the inputs has the DocId of {counted(len(keys), 'row')}, such as “{keys[0]}”.",
                file=file,
            )
            for file, keys in names.items()
        ]
