"""Reading the rows of a table of claims, people, bodies or places."""

from collections.abc import Mapping
from functools import cache
from itertools import chain
from typing import NamedTuple

from kg.annotations import identifiers
from kg.annotations.document import Cell, ClaimKind, Row, Span
from kg.annotations.tags import Tags
from kg.formats.tabular import header_words, headers, nodes, row_fields, tables
from kg.formats.tabular.coded_titles import Codes
from kg.formats.tabular.edges import Edges
from kg.formats.tabular.headers import PROVINCES, SEVERAL, TRANSLATED, Layout
from kg.formats.tabular.row_fields import Said
from kg.formats.tabular.table_text import TableText
from kg.names.folding import HAN, fold
from kg.wording import Lexicon

_TAGS = {"title": "comp.func", "degree": "comp.degree"}
_TAGS |= dict.fromkeys(PROVINCES, "loc")
_TAGS |= dict.fromkeys(["start", "end", "date", "birth", "death"], "time")
_TAGS |= {"parent": "org"} | dict.fromkeys(PROVINCES.values(), "loc.adm.reg")
_ONLY_WITH_CLAIM = frozenset({"title", "degree", "place", "province", "start", "end", "date"})
_MISPLACED = (("degree", "tenure"), ("title", "study"))
_WITH_IDS = ("organization", "parent", "place", "relative")
_LINKS = frozenset({"wikidata", "mcbd"})
_BOUNDS = frozenset(chain(*row_fields.BOUNDS.values()))
# The graph does not show these as they were written, so they are kept as variables too.
_ALSO_KEPT = frozenset({"start_month", "end_month", "node_type", "parent", *PROVINCES.values(), *_BOUNDS})
# What every row of these sorts of table describes.
_DESCRIBED = {"people": "person", "bodies": "organization", "places": "place"}


class _Line(NamedTuple):
    """A row that is being read."""

    number: int
    said: Said
    attributes: dict[str, str]
    written: list[str]  # its cells


def _held_whole(layout: Layout) -> set[int]:
    """The columns that need not be kept as variables."""
    return {
        n
        for field, columns in layout.columns.items()
        if field not in _ALSO_KEPT and (len(columns) == 1 or (field in SEVERAL and field != "relation"))
        for n in columns
    }


def _variable_names(names: list[str]) -> list[str]:
    """Headers may repeat, and R's column of row names has none."""
    names = [header or f"column {n + 1}" for n, header in enumerate(names)]
    return [name if names.index(name) == n else f"{name} ({n + 1})" for n, name in enumerate(names)]


class RowReader:
    def __init__(
        self,
        names: list[str],
        layout: Layout,
        tags: Tags,
        words: Lexicon,
        *,
        in_pieces: bool,
        codes: Codes | None,
        kinds: nodes.Kinds,
    ) -> None:
        self.text = TableText(layout.fields(names), tags)
        self.repeated: list[int] = []  # the rows that are as an earlier one in every cell
        self._headers, self._columns, self._sort = names, layout.columns, layout.sort
        self._tags, self._words, self._in_pieces, self._codes = tags, words, in_pieces, codes
        self._edges = Edges(kinds, words) if layout.sort == "relations" else None
        self._students = words.meanings("student_titles")
        # Cells repeat, so each wording is looked at once. What is the same in many rows is one object, to save memory.
        self._value, self._whole = cache(tables.value), cache(tables.whole)
        self._features: dict[tuple[tuple[str, str], ...], dict[str, str]] = {}
        self._no_names: list[tuple[str, str]] = []
        self._seen: set[int] = set()
        self._first_column = 0 if names[0] else 1  # R numbers the rows in a column with no header
        held, keys = _held_whole(layout), list(map(header_words.key, names))
        self._variables = [(n, name) for n, name in enumerate(_variable_names(names)) if n not in held]
        # After a join in R, Name.y fills the gaps of Name.x.
        self._twins = [
            (first, n)
            for n in layout.further(names)
            if (first := keys.index(keys[n])) in held and names[n] != names[first]
        ]
        self._cell_tags = [(field, tag) for field, tag in _TAGS.items() if self._may_have(field)]
        self._with_ids = [field for field in _WITH_IDS if f"{field}_id" in self._columns or self._edges]
        self._translated = [field for field in TRANSLATED if len(self._columns.get(field, ())) > 1]
        if self._sort == "nodes":
            self._with_ids = self._translated = ["organization", "place"]
        self._read = [(n, names[n], field) for field, columns in self._columns.items() for n in columns]
        self._has_bounds = bool(self._columns.keys() & _BOUNDS)
        self._has_links = bool(self._columns.keys() & _LINKS)
        self._has_claims = self._sort not in (*_DESCRIBED, "nodes")

    def _may_have(self, field: str) -> bool:
        related = (field, f"{field}_id", f"former_{field}", PROVINCES.get(field))
        return field in row_fields.BOUNDS or any(one in self._columns for one in related)

    def add(self, number: int, raw: list[str]) -> None:
        if len(raw) > len(self._headers) and any(map(self._value, raw[len(self._headers) :])):
            message = "it has more cells than the header, so it is left out."
            remedy = "Put quotes round cells that hold the separator."
            return self.text.report(number, "error", "broken row", f"{message} {remedy}")
        line = self._line(number, raw)
        if self._is_total(line.written):
            return self.text.report(number, "note", "row of totals", "it adds up the other rows, so it is left out.")
        if self._sort == "nodes":
            kind: str | None = nodes.kind_of(line.said.get("node_type", [""])[0], self._tags)
        else:
            kind = _DESCRIBED.get(self._sort, "person")
        if kind is None:
            message = "its type is no person, body or place, so it is left out. [tags] in kg.toml can say which it is."
            self.text.report(number, "warning", "row with no type", message)
        elif kind != "person":
            self._add_thing(line._replace(said=row_fields.as_thing(line.said, kind)), kind)
        elif "former_title" in line.said or "former_organization" in line.said:
            if self._add_person(self._former(line), is_former=True):
                self._add_person(line)
        else:
            self._add_person(line)
        return None

    def _is_total(self, written: list[str]) -> bool:
        filled = filter(None, written)
        is_headed = self._words.has("total_rows", next(filled, "").rstrip(":："))
        return is_headed and not any(map(str.isalpha, "".join(filled)))

    def _line(self, number: int, raw: list[str]) -> _Line:
        cells = list(map(self._value, raw))
        for n in self._columns.get("given_name", ()):
            if len(given := tables.literal(raw[n])) == 1 and HAN.match(given):  # the 無 of 周無 is a name
                cells[n] = given
        for first, twin in self._twins:
            cells[first] = cells[first] or cells[twin]
        said = {
            field: found
            for field, columns in self._columns.items()
            if (found := [cells[n] for n in columns if cells[n]])
        }
        if self._has_bounds:
            row_fields.fill_open_dates(said)
        if self._edges:
            self._edges.find_ids(said)
        attributes = {name: self._whole(cells[n]) for n, name in self._variables if cells[n]}
        return _Line(number, said, attributes, cells)

    def _former(self, line: _Line) -> _Line:
        """Takes the post that was left out of a row that also gives the one taken."""
        former = row_fields.former_post(line.said, "former_organization" not in self._columns)
        shared = {field for field in former if former[field] is line.said.get(field)}
        before = line.written.copy()
        for n, _, field in self._read:
            if field.startswith("former_"):
                line.written[n] = ""
            elif field not in shared:
                before[n] = ""
        return _Line(line.number, former, dict(line.attributes), before)

    def _add_person(self, line: _Line, is_former: bool = False) -> bool:
        number, said, attributes, _ = line
        names = row_fields.person_names(said, self._in_pieces)
        cited = tables.whole(said["document"][0]) if "document" in said else None
        person_id = tables.whole(said["person_id"][0]) if "person_id" in said else None
        if not (names or person_id or (cited and not self._columns.keys() & {"person", "surname"})):
            self.text.report(number, "warning", "row with no person", "it names no person, so it is left out.")
            return False
        name, details = names[0] if names else str(person_id or cited), self._details(said)
        claim = self._edge(line, name, details) if self._edges else self._claim(line)
        spans = self._write(line, name, claim)
        if person_id and spans["person"].meaning.kind != "person":
            details["person"] = Cell(person_id)
        elif person_id:
            attributes["person_id"] = person_id
        held = self._held(spans) | {"person": name if names else None, "person_id": person_id or ""} if claim else {}
        self._keep_cells(spans["person"], line.written, held)
        other_names = [(name, "variant") for name in names[1:]] + list(row_fields.further_names(said))
        row = Row(
            number=number,
            start=self.text.line_start,
            end=self.text.length,
            cells=spans,
            claim=claim,
            other_names=other_names or self._no_names,
            person_id=person_id,
            cited=cited,
            named=bool(names),
            attributes=attributes,
            field=said["field"][0] if "field" in said and claim == "study" else None,
            labels=self._edges.labels(said) if self._edges else (),
            details=details or None,
            is_former=is_former,
        )
        self.text.end_line(row)
        if claim and not is_former:
            if (whole := hash(tuple(line.written[self._first_column :]))) in self._seen:
                self.repeated.append(number)
            self._seen.add(whole)
        return True

    def _add_thing(self, line: _Line, field: str) -> None:
        number, said, attributes, written = line
        details, text = self._details(said), self.text
        if field not in said:
            return text.report(number, "warning", "row with no name", "it has no name or id, so it is left out.")
        text.new_line(number)
        name = said[field][0]
        own = text.organization(name, said.get("unit", [])) if field == "organization" else text.cell(name, "loc")
        self._keep_cells(own, written, {})
        outer = {one: text.cell(said[one][0], _TAGS[one]) for one in ("parent", "province") if one in said}
        self._link(own, line)
        row = Row(
            number=number,
            start=text.line_start,
            end=text.length,
            cells={field: own} | outer,
            other_names=list(row_fields.further_names(said)),
            attributes=attributes,
            details=details or None,
        )
        return text.end_line(row)

    def _details(self, said: Said) -> dict[str, Cell]:
        """The ids and translations of a row's bodies and places. Where there is no name, `said` is given the id."""
        details = {}
        for field in self._translated:
            if field in said:
                said[field] = row_fields.own_name_first(said[field])
                details[field] = Cell(translations=tuple(said[field][1:]))
        for field in self._with_ids:
            if found := said.get(f"{field}_id"):
                own = tables.whole(found[0])
                details[field] = details.get(field, Cell())._replace(id=own)
                said.setdefault(field, [own])
        for town, province in PROVINCES.items():
            if province in said and town not in said:
                said[town] = said.pop(province)
                details |= {town: details.pop(province)} if province in details else {}
        return details

    def _claim(self, line: _Line) -> ClaimKind | None:
        said = line.said
        if self._codes and "title" in said and "organization" in said and self._codes.has(said["title"][0]):
            line.attributes[self._header("title")] = said.pop("title")[0]
            if "degree" not in said and self._codes.leaves_open(said["organization"][0]):
                return "relation"
        if "title" in said:
            return "study" if "organization" in said and fold(said["title"][0]) in self._students else "tenure"
        if "degree" in said:
            return "study"
        if "organization" in said or "unit" in said:
            return "study" if self._sort == "studies" else "tenure"
        if self._has_claims:
            message = "it has no title, degree or organisation, so only its person is kept."
            # A directory lists people with no post, too. A date suggests that a post is missing.
            is_listed = said.keys() & headers.LIFE and not said.keys() & {"start", "end", "date"}
            self.text.report(line.number, "note" if is_listed else "warning", "row with no claim", message)
        return None

    def _edge(self, line: _Line, source: str, details: dict[str, Cell]) -> ClaimKind | None:
        """The far end of a tenure or a study becomes its organisation."""
        assert self._edges
        if "relative" not in line.said:
            message = "it names one end of a tie, so only that is kept."
            self.text.report(line.number, "warning", "row with no claim", message)
            return None
        if (claim := self._edges.claim(source, line.said)) != "relation":
            line.said["organization"] = line.said.pop("relative")
            details |= {"organization": details.pop("relative")} if "relative" in details else {}
        return claim

    def _write(self, line: _Line, name: str, claim: ClaimKind | None) -> dict[str, Span]:
        """The spans of a row, by field. A cell for which its claim has no place becomes a variable."""
        (number, said, attributes, _), text = line, self.text
        text.new_line(None if self._has_claims else number)
        spans = {"person": self._end(name)}
        self._link(spans["person"], line)
        if "relative" in said:
            spans["relative"] = self._end(said["relative"][0])
        if bodies := said.get("organization", [])[:1] + said.get("unit", []):
            spans["organization"] = text.organization(bodies[0], bodies[1:])
        for field, tag in self._cell_tags:
            if field not in said:
                continue
            if (field, claim) in _MISPLACED or (field in _ONLY_WITH_CLAIM and not claim):
                attributes[self._header(field)] = said[field][0]
            else:
                spans[field] = text.cell(row_fields.with_month(said, field) if tag == "time" else said[field][0], tag)
        if "field" in said and claim != "study":
            attributes[self._header("field")] = said["field"][0]
        if "relation" in said and claim != "relation":
            attributes.setdefault(self._header("relation"), said["relation"][0])
        return spans

    def _end(self, name: str) -> Span:
        return self.text.cell(name, nodes.TAGS[(self._edges and self._edges.kind(name)) or "person"])

    def _held(self, spans: Mapping[str, Span]) -> dict[str, str | None]:
        """What the claim of a row will hold for some fields."""
        title = self.text.wording(spans.get("title") or spans.get("degree"))
        body = self.text.wording(spans.get("organization") or spans.get("relative"))
        place = self.text.wording(spans.get("place"))
        return {"title": title, "degree": title, "organization": body, "relative": body, "place": place}

    def _keep_cells(self, first: Span, written: list[str], held: Mapping[str, str | None]) -> None:
        """A row's first mention keeps those cells that its claim does not hold as written, for counts by a header."""
        kept = tuple(
            (header, cell)
            for n, header, field in self._read
            if (cell := self._whole(written[n])) != held.get(field, "")
        )
        first.features = self._features.get(kept) or self._features.setdefault(kept, dict(kept))

    def _header(self, field: str) -> str:
        return self._headers[self._columns[field][0]] if field in self._columns else field

    def _link(self, span: Span, line: _Line) -> None:
        if self._has_links:
            given = {field: tables.whole(cells[0]) for field, cells in line.said.items() if field in _LINKS}
            ids = identifiers.read(given)
            span.identifiers = ids.identifiers
            line.attributes.update(ids.rest)
            for fault in ids.faults:
                self.text.report(line.number, "warning", "malformed id", f"{fault}. The row is kept without it.")
