"""A table of posts, degrees or people. It becomes one document: a line for each row, a span for each cell."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Literal

from kg.annotations import identifiers
from kg.annotations.document import Document, Metadata, Row, Span
from kg.annotations.tags import Tags
from kg.formats.files import File
from kg.formats.tabular import headers, tables
from kg.formats.tabular.headers import Layout
from kg.formats.tabular.tables import Table
from kg.names.folding import HAN, fold, fold_person
from kg.problems import Problem, Severity
from kg.settings import Settings

_TAGS = {"relative": "pers.ind", "title": "comp.func", "degree": "comp.degree"}
_TAGS |= dict.fromkeys(["place", "birth_place", "native_place"], "loc")
_TAGS |= dict.fromkeys(["start", "end", "date", "birth", "death"], "time")
_NAME_TYPES = {"courtesy_name": "courtesy", "art_name": "art", "other_name": "other"}
_ONLY_WITH_CLAIM = frozenset({"title", "degree", "place", "start", "end", "date"})


class _Builder:
    def __init__(self, table: Table, layout: Layout, tags: Tags) -> None:
        self.headers, self.columns, self.layout, self.tags = table.headers, layout.columns, layout, tags
        self.document = Document("", metadata=Metadata(genre="table"))
        self.pieces: list[str] = []
        self.length = 0
        used = {n for field, columns in self.columns.items() for n in columns if not field.endswith("_month")}
        # Headers may repeat, and R's column of row names has none.
        names = [header or f"column {n + 1}" for n, header in enumerate(self.headers)]
        self.unused = [
            (n, name if names.index(name) == n else f"{name} ({n + 1})")
            for n, name in enumerate(names)
            if n not in used
        ]

    def _write(self, text: str) -> None:
        self.pieces.append(text)
        self.length += len(text)

    def _span(self, start: int, tag: str) -> Span:
        self.document.spans.append(span := Span(start, self.length, {}, tag, self.tags[tag]))
        return span

    def _cell(self, text: str, tag: str) -> Span:
        start = self.length
        self._write(text)
        span = self._span(start, tag)
        self._write("\t")
        return span

    def _organization(self, name: str, units: list[str]) -> Span:
        start, separator = self.length, "" if HAN.search(name) else ", "
        self._write(name)
        if units := [unit for unit in dict.fromkeys(units) if fold(unit) != fold(name)]:
            self._span(start, "org")
        for unit in units:
            self._write(separator)
            opening = self.length
            self._write(unit.removeprefix(name).lstrip(", "))
            self._span(opening, "comp.lev")
        span = self._span(start, "org")
        self._write("\t")
        return span

    def _report(self, number: int, severity: Severity, kind: str, message: str) -> None:
        self.document.problems.append(Problem(severity, kind, message, f"row {number}"))

    def _claim(self, said: dict[str, list[str]], number: int) -> Literal["tenure", "study", "relation"] | None:
        if self.layout.sort == "relations":
            if "relative" in said:
                return "relation"
            self._report(number, "warning", "row with no claim", "it names one end of a tie, so only that is kept.")
            return None
        if "title" in said or "degree" in said:
            return "tenure" if "title" in said else "study"
        if "organization" in said or "unit" in said:
            return "study" if self.layout.education else "tenure"
        if self.layout.sort == "posts":
            message = "it has no title, degree or organisation, so only its person is kept."
            self._report(number, "warning", "row with no claim", message)
        return None

    def add(self, number: int, raw: list[str]) -> None:
        cells = list(map(tables.value, raw))
        if any(cells[len(self.headers) :]):
            message = (
                "it has more cells than the header, so it is left out. Put quotes round cells that hold the separator."
            )
            return self._report(number, "error", "broken row", message)
        said = {
            field: found
            for field, columns in self.columns.items()
            if (found := [cells[n] for n in columns if cells[n]])
        }
        names, cited = said.get("person", []), tables.whole(said["document"][0]) if "document" in said else None
        person_id = tables.whole(said["person_id"][0]) if "person_id" in said else None
        if not (names or person_id or (cited and "person" not in self.columns)):
            return self._report(number, "warning", "row with no person", "it names no person, so it is left out.")
        claim, start = self._claim(said, number), self.length
        attributes = {name: tables.whole(cells[n]) for n, name in self.unused if cells[n]}
        spans = {"person": self._cell(names[0] if names else str(person_id or cited), "pers.ind")}
        ids = identifiers.read({field: tables.whole(said[field][0]) for field in ("wikidata", "mcbd") if field in said})
        spans["person"].identifiers = ids.identifiers
        attributes.update(ids.rest)
        for fault in ids.faults:
            self._report(number, "warning", "malformed id", f"{fault}. The row is kept without it.")
        if bodies := said.get("organization", []) + said.get("unit", []):
            spans["organization"] = self._organization(bodies[0], bodies[1:])
        for field, tag in _TAGS.items():
            if field not in said:
                continue
            if (field in _ONLY_WITH_CLAIM and not claim) or (field == "degree" and claim == "tenure"):
                attributes[field] = said[field][0]
            else:
                spans[field] = self._cell(_with_month(said, field) if tag == "time" else said[field][0], tag)
        other_names = [(name, "variant") for name in names[1:]] + list(_further_names(said))
        if "field" in said and claim != "study":
            attributes[self.headers[self.columns["field"][0]]] = said["field"][0]
        if person_id:
            attributes["person_id"] = person_id
        key = f"#{person_id}" if person_id else fold_person(names[0]) if names else f"@{cited}"
        row = Row(
            number=number,
            start=start,
            end=self.length - 1,
            person_key=key,
            cells=spans,
            claim=claim,
            other_names=other_names,
            cited=cited,
            named=bool(names),
            attributes=attributes,
            field=said["field"][0] if "field" in said and claim == "study" else None,
            labels=tuple(said.get("relation", ())),
        )
        self.document.rows.append(row)
        self.pieces[-1] = "\n"
        return None


def _with_month(said: dict[str, list[str]], field: str) -> str:
    date = tables.whole(said[field][0])
    month = said.get("end_month" if field == "end" else "start_month" if field in ("start", "date") else "")
    if not month or not re.fullmatch(r"\d{4}", date) or (field == "date" and "start" in said):
        return date
    number = tables.whole(month[0]).removesuffix("月")
    if number.isdecimal():
        return f"{date}-{int(number):02}" if 1 <= int(number) <= 12 else date
    return f"{date}年{number}月" if HAN.search(number) else f"{month[0]} {date}"


def _further_names(said: dict[str, list[str]]) -> Iterator[tuple[str, str]]:
    for field, type in _NAME_TYPES.items():
        for cell in said.get(field, ()):
            yield from ((name.strip(), type) for name in re.split("[|、;；]", cell) if name.strip())


def read(file: File, workbook: bool, sheet: str | None, settings: Settings, tags: Tags) -> Document:
    score = partial(headers.score, chosen=settings.columns)
    table = next(
        one
        for one in tables.read(file, workbook, settings.encoding, score)
        if isinstance(one, Table) and one.sheet == sheet
    )
    layout = headers.layout(table.headers, settings.columns)
    assert layout
    builder, count = _Builder(table, layout, tags), 0
    for number, cells in table.rows:
        builder.add(number, cells)
        count += 1
    document = builder.document
    document.text = "".join(builder.pieces)
    document.layers[file.steps[-1] + (f", sheet {sheet}" if sheet else ""), layout.described(table.headers)] = count
    return document
