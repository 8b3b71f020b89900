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
        self.facts[key] = FactRow(
            document=analysis.document.name,
            subject_id=subject_id,
            property=property,
            object_id=object_id,
            value=value,
            first_day=dating.first if dating else None,
            last_day=dating.last if dating else None,
            basis=basis,
            mention_id=mention.id if mention else None,
            fact_id="f" + digest(f"{analysis.id}{key}"),
            document_id=analysis.id,
        )

    def replace(self, old: Record, new: Record) -> None:
        """Two records of the document have proved to be one."""
        del self._analysis.records[old.id]
        for mention in self._analysis.mentions:
            if mention.record is old:
                mention.record = new
        self.facts = {k: v._replace(subject_id=new.id) if v.subject_id == old.id else v for k, v in self.facts.items()}
        self.names = {k: v._replace(entity_id=new.id) if v.entity_id == old.id else v for k, v in self.names.items()}

    def name(self, record: Record, name: str, type: str, mention: Mention) -> None:
        if name != record.name:
            row = NameRow(self._analysis.document.name, record.id, name, type, fold(name), mention.id)
            self.names.setdefault((record.id, name, type), row)
