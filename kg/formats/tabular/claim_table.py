"""A table of claims, people, bodies or places. It becomes one document: a line for each row, a span for each cell."""

import io
import re
from collections import Counter
from collections.abc import Mapping
from functools import cache, partial
from itertools import chain, islice
from typing import Literal

from kg.annotations import identifiers
from kg.annotations.document import Cell, Document, Metadata, Row, Span
from kg.annotations.tags import Tags
from kg.formats.files import File
from kg.formats.tabular import choices, header_words, headers, mending, nodes, row_fields, tables
from kg.formats.tabular.headers import PROVINCES, SEVERAL, TRANSLATED, Layout
from kg.formats.tabular.row_fields import Said
from kg.formats.tabular.tables import Table
from kg.names.folding import HAN, fold, fold_person
from kg.problems import Problem, Severity, at_point, counted
from kg.settings import Settings
from kg.wording import Lexicon, labels

Claim = Literal["tenure", "study", "relation"] | None
SAMPLE = 200  # rows, by which the content of a column is judged
_TAGS = {"title": "comp.func", "degree": "comp.degree"}
_TAGS |= dict.fromkeys(PROVINCES, "loc")
_TAGS |= dict.fromkeys(["start", "end", "date", "birth", "death"], "time")
_TAGS |= {"parent": "org"} | dict.fromkeys(PROVINCES.values(), "loc.adm.reg")
_ONLY_WITH_CLAIM = frozenset({"title", "degree", "place", "province", "start", "end", "date"})
_WITH_IDS = ("organization", "parent", "place", "relative")
_BOUNDS = frozenset(chain(*row_fields.BOUNDS.values()))
# The graph does not show these as they were written, so they are kept as variables too.
_ALSO_KEPT = frozenset({"start_month", "end_month", "node_type", "parent", *PROVINCES.values(), *_BOUNDS})
_LIKE_AN_ID = re.compile(rf"{identifiers.TABLE_ID.pattern}(?:\.0)?")


class _Builder:
    def __init__(self, table: Table, layout: Layout, tags: Tags, words: Lexicon, in_pieces: bool) -> None:
        self.headers, self.columns, self.sort = table.headers, layout.columns, layout.sort
        self.tags, self.words, self.in_pieces = tags, words, in_pieces
        self.document = Document("", metadata=Metadata(genre="table"), columns=layout.fields(table.headers))
        self.text = io.StringIO(newline="")
        # Cells repeat, so each wording is looked at once. What is the same in many rows is one object, to save memory.
        self.value, self.whole = cache(tables.value), cache(tables.whole)
        self.features: dict[tuple[tuple[str, str], ...], dict[str, str]] = {}
        self.no_features, self.no_names = dict[str, str](), list[tuple[str, str]]()
        self.length = self.line_start = 0
        self.line = ""
        self.titles = Counter[str]()
        self.seen: set[int] = set()
        self.repeated: list[int] = []
        self.first_column = 0 if self.headers[0] else 1  # R numbers the rows in a column with no header
        used = {
            n
            for field, columns in self.columns.items()
            if field not in _ALSO_KEPT
            and (len(columns) == 1 or field in SEVERAL)
            and not (field == "relation" and columns[1:])
            for n in columns
        }
        # Headers may repeat, and R's column of row names has none.
        names = [header or f"column {n + 1}" for n, header in enumerate(self.headers)]
        self.variables = [
            (n, name if names.index(name) == n else f"{name} ({n + 1})")
            for n, name in enumerate(names)
            if n not in used
        ]
        keys = list(map(header_words.key, self.headers))
        # After a join in R, Name.y fills the gaps of Name.x.
        self.twins = [
            (first, n)
            for n in layout.further(self.headers)
            if (first := keys.index(keys[n])) in used and self.headers[n] != self.headers[first]
        ]
        self.cell_tags = [(field, tag) for field, tag in _TAGS.items() if self._may_have(field)]
        self.with_ids = [field for field in _WITH_IDS if f"{field}_id" in self.columns]
        self.translated = [field for field in TRANSLATED if len(self.columns.get(field, ())) > 1]
        if self.sort == "nodes":
            self.with_ids = self.translated = ["organization", "place"]
        self.read_columns = [(n, self.headers[n], field) for field, columns in self.columns.items() for n in columns]
        self.has_bounds = bool(self.columns.keys() & _BOUNDS)
        self.has_links = bool(self.columns.keys() & {"wikidata", "mcbd"})
        self.students = words.meanings("student_titles")

    def _may_have(self, field: str) -> bool:
        related = (field, f"{field}_id", f"former_{field}", PROVINCES.get(field))
        return field in row_fields.BOUNDS or any(one in self.columns for one in related)

    def _write(self, text: str) -> None:
        self.line += text
        self.length += self.text.write(text)

    def _span(self, start: int, tag: str) -> Span:
        self.document.spans.append(span := Span(start, self.length, self.no_features, tag, self.tags[tag]))
        return span

    def _cell(self, text: str, tag: str) -> Span:
        start = self._new_cell()
        self._write(text)
        return self._span(start, tag)

    def _new_cell(self) -> int:
        if self.length > self.line_start:
            self._write("\t")
        return self.length

    def _organization(self, name: str, units: list[str]) -> Span:
        start, separator = self._new_cell(), "" if HAN.search(name) else ", "
        self._write(name)
        if units := [unit for unit in dict.fromkeys(units) if not row_fields.is_repeated(unit, name)]:
            self._span(start, "org")
        for unit in units:
            self._write(separator)
            opening = self.length
            self._write(unit.removeprefix(name).lstrip(", "))
            self._span(opening, "comp.lev")
        return self._span(start, "org")

    def _report(self, number: int, severity: Severity, kind: str, message: str) -> None:
        self.document.problems.append(at_point(self.length, severity, kind, message, f"row {number}"))

    def _claim(self, said: Said, number: int) -> Claim:
        if self.sort == "relations":
            if "relative" in said:
                return self._edge(said)
            self._report(number, "warning", "row with no claim", "it names one end of a tie, so only that is kept.")
        elif "title" in said:
            self.titles[title := said["title"][0]] += 1
            return "study" if "organization" in said and fold(title) in self.students else "tenure"
        elif "degree" in said:
            return "study"
        elif "organization" in said or "unit" in said:
            return "study" if self.sort == "studies" else "tenure"
        elif self.sort not in ("people", "nodes"):
            message = "it has no title, degree or organisation, so only its person is kept."
            # A directory lists people with no post, too. A date suggests that a post is missing.
            is_listed = said.keys() & headers.LIFE and not said.keys() & {"start", "end", "date"}
            self._report(number, "note" if is_listed else "warning", "row with no claim", message)
        return None

    def _edge(self, said: Said) -> Claim:
        """An edge that puts a person in a body is a tenure or a study, and its far end becomes the organisation."""
        own = self._labels(said.get("relation", []))
        claim = labels.AFFILIATIONS.get(labels.meaning(own[-1], self.words) or "") if own else None
        if not own and is_body(said["relative"][0], self.words):
            claim = "tenure"
        if not claim or is_body(said.get("person", [""])[0], self.words):
            return "relation"
        said["organization"] = said.pop("relative")
        return claim

    def add(self, number: int, raw: list[str]) -> None:
        cells = list(map(self.value, raw))
        if any(cells[len(self.headers) :]):
            message = (
                "it has more cells than the header, so it is left out. Put quotes round cells that hold the separator."
            )
            return self._report(number, "error", "broken row", message)
        for n in self.columns.get("given_name", ()):
            if len(given := tables.literal(raw[n])) == 1 and HAN.match(given):  # the 無 of 周無 is a name
                cells[n] = given
        for first, twin in self.twins:
            cells[first] = cells[first] or cells[twin]
        said = {
            field: found
            for field, columns in self.columns.items()
            if (found := [cells[n] for n in columns if cells[n]])
        }
        attributes = {name: self.whole(cells[n]) for n, name in self.variables if cells[n]}
        if self.has_bounds:
            row_fields.fill_open_dates(said)
        sort = nodes.sort_of(said.get("node_type", [""])[0], self.tags) if self.sort == "nodes" else self.sort
        if sort is None:
            message = "its type is no person, body or place, so it is left out. [tags] in kg.toml can say which it is."
            return self._report(number, "warning", "row with no type", message)
        if sort in ("bodies", "places"):
            field = "organization" if sort == "bodies" else "place"
            if self.sort == "nodes":
                said = row_fields.as_thing(said, field)
            return self._add_thing(number, field, said, attributes, cells)
        if "former_title" in said or "former_organization" in said:
            former = row_fields.former_post(said, "former_organization" not in self.columns)
            shared = {field for field in former if former[field] is said.get(field)}
            before = cells.copy()
            for n, _, field in self.read_columns:
                if field.startswith("former_"):
                    cells[n] = ""
                elif field not in shared:
                    before[n] = ""
            if not self._add_person(number, former, dict(attributes), before, is_former=True):
                return None
        if self._add_person(number, said, attributes, cells) and self.document.rows[-1].claim:
            if (whole := hash(tuple(cells[self.first_column :]))) in self.seen:
                self.repeated.append(number)
            self.seen.add(whole)
        return None

    def _keep_cells(self, first: Span, cells: list[str], held: Mapping[str, str | None]) -> None:
        """A row's first mention keeps those cells that its claim does not hold as written, for counts by a header."""
        kept = tuple(
            (header, cell)
            for n, header, field in self.read_columns
            if (cell := self.whole(cells[n])) != held.get(field, "")
        )
        first.features = self.features.get(kept) or self.features.setdefault(kept, dict(kept))

    def _details(self, said: Said) -> dict[str, Cell]:
        """The ids and translations of a row's bodies and places. Where there is no name, `said` is given the id."""
        details = {}
        for field in self.translated:
            if field in said:
                said[field] = row_fields.own_name_first(said[field])
                details[field] = Cell(translations=tuple(said[field][1:]))
        for field in self.with_ids:
            if found := said.get(f"{field}_id"):
                own = tables.whole(found[0])
                details[field] = details.get(field, Cell())._replace(id=own)
                said.setdefault(field, [own])
        for town, province in PROVINCES.items():
            if province in said and town not in said:
                said[town] = said.pop(province)
                details |= {town: details.pop(province)} if province in details else {}
        return details

    def _add_person(
        self, number: int, said: Said, attributes: dict[str, str], cells: list[str], is_former: bool = False
    ) -> bool:
        names = row_fields.person_names(said, self.in_pieces)
        cited = tables.whole(said["document"][0]) if "document" in said else None
        person_id = tables.whole(said["person_id"][0]) if "person_id" in said else None
        if self.sort == "relations" and names and not person_id and _LIKE_AN_ID.fullmatch(names[0]):
            person_id, names = tables.whole(names[0]), []
        if not (names or person_id or (cited and not self.columns.keys() & {"person", "surname"})):
            self._report(number, "warning", "row with no person", "it names no person, so it is left out.")
            return False
        details = self._details(said)
        claim, start = self._claim(said, number), self._new_line(number)
        if "relative" in details and "relative" not in said:
            details["organization"] = details.pop("relative")
        name = names[0] if names else str(person_id or cited)
        spans = {"person": self._cell(name, self._tag_of_end(name) if self.sort == "relations" else "pers.ind")}
        if self.has_links:
            self._link(spans["person"], said, attributes, number)
        if "relative" in said:
            if "relative" not in details and _LIKE_AN_ID.fullmatch(said["relative"][0]):
                said["relative"] = [own := tables.whole(said["relative"][0])]
                details["relative"] = Cell(own)
            spans["relative"] = self._cell(said["relative"][0], self._tag_of_end(said["relative"][0]))
        if bodies := said.get("organization", [])[:1] + said.get("unit", []):
            spans["organization"] = self._organization(bodies[0], bodies[1:])
        for field, tag in self.cell_tags:
            if field not in said:
                continue
            is_misplaced = (field, claim) in (("degree", "tenure"), ("title", "study"))
            if is_misplaced or (field in _ONLY_WITH_CLAIM and not claim):
                attributes[self._header(field)] = said[field][0]
            else:
                spans[field] = self._cell(row_fields.with_month(said, field) if tag == "time" else said[field][0], tag)
        if "field" in said and claim != "study":
            attributes[self._header("field")] = said["field"][0]
        if "relation" in said and claim != "relation":
            attributes.setdefault(self._header("relation"), said["relation"][0])
        if person_id:
            attributes["person_id"] = person_id
        held: dict[str, str | None] = {}
        if claim:
            title, body = spans.get("title") or spans.get("degree"), spans.get("organization") or spans.get("relative")
            held = {
                "person": name if names else None,
                "person_id": person_id or "",
                "place": self._text(spans.get("place")),
            }
            held["title"] = held["degree"] = self._text(title)
            held["organization"] = held["relative"] = self._text(body)
        self._keep_cells(spans["person"], cells, held)
        other_names = [(name, "variant") for name in names[1:]] + list(row_fields.further_names(said))
        self._end_row(
            Row(
                number=number,
                start=start,
                end=self.length,
                person_key=f"#{person_id}" if person_id else fold_person(name) if names else f"@{cited}",
                cells=spans,
                claim=claim,
                other_names=other_names or self.no_names,
                cited=cited,
                named=bool(names),
                attributes=attributes,
                field=said["field"][0] if "field" in said and claim == "study" else None,
                labels=self._labels(said["relation"]) if "relation" in said else (),
                details=details or None,
                is_former=is_former,
            )
        )
        return True

    def _text(self, span: Span | None) -> str:
        """Of a span in the row that is being written."""
        return self.line[span.start - self.line_start : span.end - self.line_start] if span else ""

    def _add_thing(self, number: int, field: str, said: Said, attributes: dict[str, str], cells: list[str]) -> None:
        details = self._details(said)
        if field not in said:
            return self._report(number, "warning", "row with no name", "it has no name or id, so it is left out.")
        start, name = self._new_line(number), said[field][0]
        own = self._organization(name, said.get("unit", [])) if field == "organization" else self._cell(name, "loc")
        self._keep_cells(own, cells, {})
        spans = {field: own} | {
            one: self._cell(said[one][0], _TAGS[one]) for one in ("parent", "province") if one in said
        }
        if self.has_links:
            self._link(own, said, attributes, number)
        row = Row(
            number=number,
            start=start,
            end=self.length,
            person_key="",
            cells=spans,
            claim=None,
            other_names=list(row_fields.further_names(said)),
            cited=None,
            named=False,
            attributes=attributes,
            details=details or None,
        )
        return self._end_row(row)

    def _new_line(self, number: int) -> int:
        """Where no claim notes a row's number, the row stands on the line of that number."""
        if self.sort in ("people", "bodies", "places", "nodes"):
            rows = self.document.rows
            self._write("\n" * (number - 1 - (rows[-1].number if rows else 0)))
        self.line, self.line_start = "", self.length
        return self.length

    def _end_row(self, row: Row) -> None:
        self.document.rows.append(row)
        self._write("\n")

    def _header(self, field: str) -> str:
        return self.headers[self.columns[field][0]] if field in self.columns else field

    def _labels(self, cells: list[str]) -> tuple[str, ...]:
        return tuple(cell for cell in cells if not self.words.has("edge_directions", cell))

    def _tag_of_end(self, name: str) -> str:
        return "org" if is_body(name, self.words) else "pers.ind"

    def _link(self, span: Span, said: Said, attributes: dict[str, str], number: int) -> None:
        ids = identifiers.read({field: tables.whole(said[field][0]) for field in ("wikidata", "mcbd") if field in said})
        span.identifiers = ids.identifiers
        attributes.update(ids.rest)
        for fault in ids.faults:
            self._report(number, "warning", "malformed id", f"{fault}. The row is kept without it.")


def _duplicates(numbers: list[int]) -> Problem:
    listed = ", ".join(map(str, numbers[:10])) + " and others" * (len(numbers) > 10)
    message = f"in {counted(len(numbers), 'row')} ({listed}) every cell is as in an earlier row."
    return Problem("note", "duplicates", f"{message} Each row counts, so delete those that are slips.")


def is_body(name: str, words: Lexicon) -> bool:
    """Whether a name that comes with no kind is plainly that of a body."""
    sign = "..{body_endings}$" if HAN.search(name) else r"\b{body_endings}(?:$| of | for )"
    return words.search(sign, name) is not None


def read(file: File, workbook: bool, sheet: str | None, settings: Settings, tags: Tags) -> Document:
    name, words = choices.table_name(file, sheet), settings.lexicon
    score = partial(headers.score, chosen=choices.of_any_sheet(settings.columns, file), name=file.steps[-1])
    table = next(
        one
        for one in tables.read(file, workbook, settings.encoding, score)
        if isinstance(one, Table) and one.sheet == sheet
    )
    chosen = choices.of_table(settings.columns, file, sheet)
    first = list(islice(table.rows, SAMPLE))
    sample = [cells for _, cells in first]
    layout = nodes.layout(table.headers, chosen, name, sample, tags)
    assert layout
    mend = mending.studies(table.headers, layout, sample, name, words) if "title" not in chosen else None
    if mend:
        layout = headers.layout(table.headers, {**chosen, **{key: [one] for key, one in mend.columns.items()}}, name)
        assert layout
    given = layout.columns.get("person", ()) if "person" in chosen else ()
    in_pieces = row_fields.are_pieces([[cells[n] for n in given if cells[n]] for cells in sample])
    builder, count = _Builder(table, layout, tags, words, in_pieces), 0
    for number, cells in chain(first, table.rows):
        builder.add(number, cells)
        count += 1
    document = builder.document
    document.text = builder.text.getvalue()
    if builder.repeated:
        document.problems.append(_duplicates(builder.repeated))
    if layout.sort == "people":
        mend = mending.no_posts(table.headers, layout, sample, words)
        if "node_type" not in chosen:
            mend = nodes.among_people(table.headers, sample, tags) or mend
    elif builder.titles and "title" not in chosen:
        mend = mending.coded_titles(table.headers, layout, builder.titles, sample, words)
    if mend:
        document.problems.append(Problem("warning", mend.kind, mend.message(name)))
    document.layers[file.steps[-1] + (f", sheet {sheet}" if sheet else ""), layout.described(table.headers)] = count
    return document
