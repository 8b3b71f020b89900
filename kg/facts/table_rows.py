"""The facts in a table: each row is one claim, and rows with one key are one person."""

import json
from collections.abc import Iterator

from kg.annotations.document import Row
from kg.facts import claims, cues, merge_keys, table_dates, table_people, table_relations
from kg.facts.mentions import Analysis
from kg.facts.records import Recorder
from kg.facts.rows import ClaimRow
from kg.facts.statements import Statements
from kg.facts.table_dates import Cells
from kg.facts.table_things import Things
from kg.names.folding import fold_person

_as_json = json.JSONEncoder(ensure_ascii=False).encode


def _record_relative(row: Row, cells: Cells, analysis: Analysis, recorder: Recorder, statements: Statements) -> None:
    relative, tie = cells["relative"], table_relations.tie(row.labels, analysis.words)
    name = table_relations.with_surname(relative.name, cells["person"].name, tie, analysis.words)
    own = row.details["relative"].id if row.details and "relative" in row.details else None
    key = merge_keys.of_own_id(analysis.id, own) if own else merge_keys.local(analysis.id, fold_person(name))
    relative.record = record = recorder.add("person", name, key, None, relative.span.identifiers)
    record.concept = relative.span.meaning.concept
    if name != relative.name:
        statements.state(record, "surname", name.removesuffix(relative.name), relative, "inferred")
    elif name != own:
        statements.name(record, name, "variant", relative)


def _state(row: Row, cells: Cells, statements: Statements) -> None:
    """The first cell of a row is what it describes: a person, or else a body or a place."""
    subject = next(iter(cells.values()))
    record = subject.record
    assert record
    for name, type in [(subject.name, "variant")] * row.named + row.other_names:
        statements.name(record, name, type, subject)
    statements.state(record, "described_in", row.cited, subject, "row")
    for event in ("birth", "death"):
        if date := cells.get(event):
            statements.state(record, f"{event}_date", date.name, date, "row", date.dating)
            if event == "birth" and date.dating:
                record.birth_year = date.dating.first_year
    for field in ("birth_place", "native_place"):
        if place := cells.get(field):
            statements.state(record, field, place.record, place, "row")
    if not row.claim:
        statements.state(record, "attributes", _attributes(row), subject, "row")


def _attributes(row: Row) -> str | None:
    return _as_json(row.attributes) if row.attributes else None


def _claim(row: Row, cells: Cells, analysis: Analysis) -> ClaimRow:
    person, title = cells["person"], cells.get("title") or cells.get("degree")
    body, place, timing = cells.get("organization"), cells.get("place"), table_dates.timing(cells, row, analysis)
    body = body or cells.get("relative")
    assert person.record
    employer, where, words = body and body.record, place and place.record, title and title.name
    acting, concurrent = cues.manner("", words or "", analysis.words)
    claim = ClaimRow(
        kind=str(row.claim),
        claim_id=f"t{analysis.digest}-row-{row.number}{'-former' * row.is_former}",
        document=analysis.document.name,
        document_id=analysis.id,
        subject_id=person.record.id,
        subject=person.name if row.named else person.record.name,
        holder_basis="row",
        title=words,
        role_id=claims.role_id(words) if words else None,
        object_id=employer and employer.id,
        object=body and body.name,
        place_id=where and where.id,
        place=place and place.name,
        **timing.bounds._asdict(),
        date_text=timing.text,
        date_basis=timing.basis,
        verb=None,
        acting=acting,
        concurrent=concurrent,
        spell=None,
        row=row.number,
        machine=False,
        passage=analysis.text[row.start : row.end].replace("\t", " | "),
        start_char=row.start,
        end_char=row.end,
        attributes=_attributes(row),
        mention_ids=[str((title or body or person).id)],
        field=row.field,
    )
    if row.claim == "relation":
        tie = table_relations.tie(row.labels, analysis.words)
        return claim._replace(title=tie.wording, relation=tie.relation, kinship=tie.kinship)
    return claim


def read(analysis: Analysis, statements: Statements) -> Iterator[ClaimRow]:
    """The claims of a table, one by one, since there may be millions."""
    analysis.genre, by_span = "table", analysis.by_span
    rows = [(row, {field: by_span[span] for field, span in row.cells.items()}) for row in analysis.document.rows]
    recorder = Recorder(analysis, statements, ((cells.get("organization"), cells.get("place")) for _, cells in rows))
    statements.state(None, "columns", _as_json(analysis.document.columns), None, "row")
    for _, cells in rows:
        table_dates.date_cells(cells, analysis)
    table_people.record(rows, analysis, recorder)
    for row, cells in rows:
        if "relative" in cells and cells["relative"].kind == "person":
            _record_relative(row, cells, analysis, recorder, statements)
    Things(rows, analysis, statements, recorder).record()
    recorder.record_all()
    for row, cells in rows:
        _state(row, cells, statements)
        if row.claim:
            yield _claim(row, cells, analysis)
