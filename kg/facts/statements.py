"""Collecting the facts and further names of one document, each once."""

from kg.dates.periods import Dating
from kg.facts.mentions import Analysis, Mention, Record, digest
from kg.facts.rows import FactRow, NameRow
from kg.names.folding import fold


class Statements:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self.facts: dict[object, FactRow] = {}
        self.names: dict[object, NameRow] = {}

    def state(
        self,
        subject: Record | None,
        property: str,
        what: Record | str | None,
        mention: Mention | None,
        basis: str,
        dating: Dating | None = None,
    ) -> None:
        """A subject of None is the document. `basis` says how the fact follows from the annotations."""
        subject_id = subject.id if subject else None
        object_id, value = (what.id, what.name) if isinstance(what, Record) else (None, what)
        key = (subject_id, property, object_id or value)
        if what is None or key in self.facts or (subject and subject is what):
            return
        analysis = self._analysis
        first, last = (dating.first, dating.last) if dating else (None, None)
        self.facts[key] = FactRow(
            analysis.document.name, subject_id, property, object_id, value, first, last, basis,
            mention.id if mention else None, "f" + digest(f"{analysis.id}{key}"), analysis.id,
        )  # fmt: skip

    def name(self, record: Record, name: str, type: str, mention: Mention) -> None:
        if name != record.name:
            row = NameRow(self._analysis.document.name, record.id, name, type, fold(name), mention.id)
            self.names.setdefault((record.id, name, type), row)
