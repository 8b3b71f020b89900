"""The facts in a table: each row is one claim, and rows with one key are one person."""

import json

from kg.annotations.document import Row
from kg.facts import claims, cues, table_dates, table_relations
from kg.facts.mentions import Analysis, Mention
from kg.facts.records import Recorder, joint_identifiers
from kg.facts.rows import ClaimRow
from kg.facts.statements import Statements
from kg.facts.table_dates import Cells
from kg.names.folding import fold_person


def _record_people(rows: list[tuple[Row, Cells]], analysis: Analysis, recorder: Recorder) -> None:
    """A person goes by the first name given, and has the ids of all rows unless they disagree."""
    people: dict[str, list[tuple[Row, Mention]]] = {}
    for row, cells in rows:
        people.setdefault(row.person_key, []).append((row, cells["person"]))
    for key, own in people.items():
        name = next((mention.name for row, mention in own if row.named), own[0][1].name)
        linked = {mention.span.identifiers for _, mention in own}
        wikidata, mcbd = {one.wikidata for one in linked} - {None}, {one.mcbd for one in linked} - {None}
        agreed = len(wikidata) < 2 and len(mcbd) < 2
        joint = joint_identifiers([mention for _, mention in own])
        for _, mention in own:
            ids = joint if agreed else mention.span.identifiers
            mention.record = recorder.add("person", name, f"{analysis.id}:{key}", mention, ids)


def _record_relative(row: Row, cells: Cells, analysis: Analysis, recorder: Recorder) -> None:
    relative, tie = cells["relative"], table_relations.tie(row.labels, analysis.words)
    name = table_relations.with_surname(relative.name, cells["person"].name, tie, analysis.words)
    key = f"{analysis.id}:{fold_person(name)}"
    relative.record = recorder.add("person", name, key, None, relative.span.identifiers)


def _state(row: Row, cells: Cells, statements: Statements) -> None:
    person = cells["person"]
    record = person.record
    assert record
    for name, type in [(person.name, "variant")] * row.named + row.other_names:
        statements.name(record, name, type, person)
    statements.state(record, "described_in", row.cited, person, "row")
    for event in ("birth", "death"):
        if date := cells.get(event):
            statements.state(record, f"{event}_date", date.name, date, "row", date.dating)
            if event == "birth" and date.dating:
                record.birth_year = date.dating.first_year
    for field in ("birth_place", "native_place"):
        if place := cells.get(field):
            statements.state(record, field, place.record, place, "row")
    if not row.claim:
        statements.state(record, "attributes", _attributes(row), person, "row")


def _attributes(row: Row) -> str | None:
    return json.dumps(row.attributes, ensure_ascii=False) if row.attributes else None


def _claim(row: Row, cells: Cells, analysis: Analysis) -> ClaimRow:
    person, title = cells["person"], cells.get("title") or cells.get("degree")
    body, place, timing = cells.get("organization"), cells.get("place"), table_dates.timing(cells, row, analysis)
    body = body or cells.get("relative")
    assert person.record
    employer, where, words = body and body.record, place and place.record, title and title.name
    acting, concurrent = cues.manner("", words or "", analysis.words)
    claim = ClaimRow(
        kind=str(row.claim),
        claim_id=f"t{analysis.digest}-row-{row.number}",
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


def read(analysis: Analysis, statements: Statements) -> list[ClaimRow]:
    """The claims of a table."""
    analysis.genre, by_span = "table", analysis.by_span
    rows = [(row, {field: by_span[span] for field, span in row.cells.items()}) for row in analysis.document.rows]
    recorder = Recorder(analysis, statements, ((cells.get("organization"), cells.get("place")) for _, cells in rows))
    _record_people(rows, analysis, recorder)
    for row, cells in rows:
        if "relative" in cells:
            _record_relative(row, cells, analysis, recorder)
    recorder.record_all()
    found = []
    for row, cells in rows:
        table_dates.date_cells(cells, analysis)
        _state(row, cells, statements)
        if row.claim:
            found.append(_claim(row, cells, analysis))
    return found
