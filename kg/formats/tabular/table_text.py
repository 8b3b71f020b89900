"""The document that a table becomes: a line for each row, and a span for each cell."""

import io
from collections.abc import Sequence

from kg.annotations.document import Document, Metadata, Row, Span
from kg.annotations.tags import Tags
from kg.formats.tabular import row_fields
from kg.names.folding import HAN
from kg.problems import Severity, at_point


class TableText:
    def __init__(self, columns: dict[str, str], tags: Tags) -> None:
        self._document = Document("", metadata=Metadata(genre="table"), columns=columns)
        self._tags, self._text = tags, io.StringIO(newline="")
        self._no_features = dict[str, str]()  # one object for all spans, to save memory
        self._line, self.line_start, self.length = "", 0, 0

    def _write(self, text: str) -> None:
        self._line += text
        self.length += self._text.write(text)

    def _span(self, start: int, tag: str) -> Span:
        self._document.spans.append(span := Span(start, self.length, self._no_features, tag, self._tags[tag]))
        return span

    def new_line(self, number: int | None) -> None:
        """With a `number`, lines are left empty so that the row stands on the line of that number."""
        if number:
            rows = self._document.rows
            self._write("\n" * (number - 1 - (rows[-1].number if rows else 0)))
        self._line, self.line_start = "", self.length

    def cell(self, text: str, tag: str) -> Span:
        self._write("\t" + text if self._line else text)
        return self._span(self.length - len(text), tag)

    def organization(self, name: str, units: Sequence[str]) -> Span:
        head = self.cell(name, "org")
        if not (units := [unit for unit in dict.fromkeys(units) if not row_fields.is_repeated(unit, name)]):
            return head
        separator = "" if HAN.search(name) else ", "
        for unit in units:
            self._write(separator)
            opening = self.length
            self._write(unit.removeprefix(name).lstrip(", "))
            self._span(opening, "comp.lev")
        return self._span(head.start, "org")

    def wording(self, span: Span | None) -> str:
        """Of a span in the line that is being written."""
        return self._line[span.start - self.line_start : span.end - self.line_start] if span else ""

    def end_line(self, row: Row) -> None:
        self._document.rows.append(row)
        self._write("\n")

    def report(self, number: int, severity: Severity, kind: str, message: str) -> None:
        self._document.problems.append(at_point(self.length, severity, kind, message, f"row {number}"))

    def finished(self) -> Document:
        self._document.text = self._text.getvalue()
        return self._document
