"""The bodies and places in a table's rows, where another cell says more of them: an id, a parent, a translation."""

from collections import defaultdict

from kg.annotations.document import Cell, Row
from kg.annotations.identifiers import TABLE_ID
from kg.facts import merge_keys
from kg.facts.mentions import Analysis, Mention, Record
from kg.facts.records import Recorder
from kg.facts.statements import Statements
from kg.facts.table_dates import Cells
from kg.names import specificity
from kg.names.folding import fold, join

# Each field with the field of what it lies in, the outer ones first.
_FIELDS = {
    "parent": None,
    "province": None,
    "birth_province": None,
    "native_province": None,
    "organization": "parent",
    "place": "province",
    "birth_place": "birth_province",
    "native_place": "native_province",
}
# In an edge list, either end may be a body or a place.
_ENDS = ("person", "relative")
_NOTHING = Cell()


def _head(mention: Mention) -> Mention:
    """The body that a row names, without its units."""
    return mention.children[0] if mention.children else mention


class Things:
    def __init__(
        self, rows: list[tuple[Row, Cells]], analysis: Analysis, statements: Statements, recorder: Recorder
    ) -> None:
        self._rows, self._analysis, self._statements, self._recorder = rows, analysis, statements, recorder
        # By the kind and the key of a name: the ids that the table gives it, and what it is said to lie in.
        self._ids = defaultdict[tuple[str, str], set[str]](set)
        self._outer = defaultdict[tuple[str, str], set[str]](set)
        # By the key of a name in the column of parents: the places of its rows.
        self._seats = defaultdict[str, set[str]](set)
        taken = {*analysis.document.columns.values()}
        has_edges = bool(taken & {"relative", "relative_id"})
        taken |= {"organization"} if has_edges else set()
        taken |= {"organization", "place"} if "node_type" in taken else set()
        self._fields = [(field, outer) for field, outer in _FIELDS.items() if {field, f"{field}_id", outer} & taken]
        self._fields += [(end, None) for end in _ENDS if has_edges]
        has_outer = bool(taken & {*_FIELDS.values(), "parent_id"})
        for row, cells in rows:
            if row.details or has_outer:
                self._survey(row, cells)

    def _survey(self, row: Row, cells: Cells) -> None:
        if "parent" in cells:
            self._seats[fold(cells["parent"].name)].update([fold(cells["place"].name)] if "place" in cells else [])
        for field, outer in self._fields:
            if field in cells and cells[field].kind != "person":
                if row.details and (own := row.details.get(field, _NOTHING).id):
                    self._ids[cells[field].kind, fold(_head(cells[field]).name)].add(own)
                if outer in cells and (key := fold(_head(cells[field]).name)) != fold(cells[outer].name):
                    self._outer[cells[field].kind, key].add(fold(cells[outer].name))

    def record(self) -> None:
        for row, cells in self._rows:
            if "parent" in cells and not (row.details and "parent" in row.details and row.details["parent"].id):
                self._record_parent(cells)
            for field, outer in self._fields:
                if field in cells and cells[field].kind != "person":
                    cell = row.details.get(field, _NOTHING) if row.details else _NOTHING
                    mention, around = _head(cells[field]), cells.get(outer) if outer else None
                    if around or cell is not _NOTHING or mention.name[-1:].isdecimal():
                        self._record(
                            mention, cell, around if around and fold(around.name) != fold(mention.name) else None
                        )

    def _record_parent(self, cells: Cells) -> None:
        """A generic name by which a table groups its rows (軍政府) is one body there, or one for each of its places."""
        parent, words = cells["parent"], self._analysis.words
        if not specificity.is_generic(parent.name, words):
            return
        key, seat = fold(parent.name), ""
        if len(self._seats[key]) > 1 or words.search("{local_levels}", parent.name):
            if "place" not in cells:
                return
            seat = fold(cells["place"].name)
        own = merge_keys.local(self._analysis.id, seat + key)
        parent.record = self._recorder.add("organization", parent.name, own, parent, parent.span.identifiers)
        if "organization" in cells and fold((body := _head(cells["organization"])).name) == key:
            body.record = parent.record

    def _record(self, mention: Mention, cell: Cell, around: Mention | None) -> None:
        recorder, statements, name = self._recorder, self._statements, mention.name
        outer = around and recorder.of(around)
        own = cell.id or (name if TABLE_ID.fullmatch(name) else None)
        is_generic = specificity.is_generic(name, self._analysis.words)
        if own and (name == cell.id or name.isdecimal() or is_generic or len(self._ids[mention.kind, fold(name)]) > 1):
            key = merge_keys.of_own_id(self._analysis.id, own)
            mention.record = recorder.add(mention.kind, name, key, mention, mention.span.identifiers)
        elif outer and not own:
            mention.record = self._under(outer, mention, is_generic)
        record = recorder.of(mention)
        statements.state(record, "table_id", own, mention, "row")
        if outer:
            statements.state(record, "within" if mention.kind == "place" else "part_of", outer, mention, "row")
        for translation in cell.translations:
            statements.name(record, translation, "variant", mention)

    def _under(self, outer: Record, mention: Mention, is_generic: bool) -> Record | None:
        """A body is keyed on its parent, as a unit is. It joins the body of its bare name later, if that is safe."""
        name, key = mention.name, fold(mention.name)
        is_shared = is_generic or len(self._outer[mention.kind, key]) > 1
        if key.startswith(fold(outer.name)) or (mention.kind == "place" and not is_shared):
            return None
        if is_shared and mention.kind == "organization":
            name = join(outer.name, name) if not name.isascii() else f"{outer.name}, {name}"
        record = self._recorder.add(mention.kind, name, outer.key + key, None, mention.span.identifiers)
        record.concept = record.concept or mention.span.meaning.concept
        return record
