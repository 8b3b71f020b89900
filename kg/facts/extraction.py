"""The steps from a document to its rows."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from kg.annotations.document import Document
from kg.dates import Dating
from kg.facts import (
    arrows,
    coreference,
    genre,
    lives,
    merge_keys,
    naming,
    nesting,
    relations,
    relatives,
    repeats,
    schooling,
    spells,
    table_rows,
    timeline,
    traits,
    untitled,
    wives,
)
from kg.facts.claims import ClaimMaker
from kg.facts.mentions import Analysis, Mention, Record
from kg.facts.records import Recorder, anchor
from kg.facts.rows import BYNAMES, ClaimRow, DocumentRow, FactRow, LinkRow, MentionRow, NameRow, RecordRow
from kg.facts.statements import Statements
from kg.names.folding import fold, fold_person
from kg.problems import Problem, counted
from kg.settings import Settings
from kg.wording.kinship import standard_word

_is_positional = lru_cache(maxsize=1024)(re.compile(r"person_id|column \d+").fullmatch)


@dataclass
class Rows:
    """One list for each table that documents fill."""

    documents: list[DocumentRow] = field(default_factory=list)
    mentions: list[MentionRow] = field(default_factory=list)
    links: list[LinkRow] = field(default_factory=list)
    records: list[RecordRow] = field(default_factory=list)
    names: list[NameRow] = field(default_factory=list)
    claims: list[ClaimRow] = field(default_factory=list)
    facts: list[FactRow] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def extract(document: Document, settings: Settings, rows: Rows) -> Analysis:
    analysis = Analysis(document, settings)
    statements = Statements(analysis)
    date = genre.date_document(analysis)
    rows.claims += table_rows.read(analysis, statements) if document.rows else _read_text(analysis, statements)
    nesting.state_all(analysis, statements)
    _report_tags(analysis)

    rows.facts += statements.facts.values()
    rows.names += statements.names.values()
    rows.documents.append(_document_row(analysis, date))
    rows.mentions += (_mention_row(one, own_id, analysis) for one in analysis.mentions if (own_id := one.id))
    rows.links += _link_rows(analysis)
    rows.records += _record_rows(analysis, statements.names.values())
    rows.problems += [one._replace(file=one.file or document.file, document=document.name) for one in analysis.problems]
    return analysis


def _read_text(analysis: Analysis, statements: Statements) -> list[ClaimRow]:
    """The claims of an annotated text."""
    for mention in analysis.mentions:
        if mention.children and mention.kind == "person":
            naming.name_person(mention, analysis)
    naming.tell_wives_apart(analysis)
    naming.complete(analysis)
    arrows.collect(analysis)
    coreference.resolve(coreference.find_groups(analysis), analysis)
    wives.give_own_names(analysis)
    genre.classify(analysis)
    held = spells.find(analysis)
    recorder = Recorder(analysis, statements, ((spell.organization, spell.place) for spell in held))
    recorder.record_all()
    kin = relatives.find(analysis)
    relatives.give_surnames(kin, analysis, statements)
    held = schooling.with_fields(held + untitled.find(analysis, held, {one.named for one in kin}), analysis)

    subject = analysis.subject and analysis.subject.record
    if subject and (age := lives.stated_age(analysis)):
        statements.state(subject, "age", str(age), analysis.subject, "wording")
        # A child is one year old at birth.
        subject.birth_year = analysis.date.year - age + 1 if analysis.date else None
    events = list(lives.events(analysis))
    births = {mention for person, event, mention in events if event == "birth" and person.record is subject}
    wordings = timeline.date_all(analysis, births, subject.birth_year if subject else None)
    linked = relations.from_links(analysis, held, recorder, statements)
    schooling.state_all(analysis, statements)
    lives.state_all(analysis, events, recorder, statements)
    claims = repeats.fold_together(ClaimMaker(analysis, wordings).rows(held), analysis) if held else []
    arrows.account(analysis)
    return [row for _, row in claims] + relations.rows(linked, [_tie(one, analysis) for one in kin], analysis)


def _tie(kin: relatives.Kin, analysis: Analysis) -> relations.Tie:
    relation = standard_word(kin.wording, analysis.words) or "relative"
    basis = "subject" if kin.ego is analysis.subject else "enclosing"
    return relations.Tie(kin.ego, relation, kin.relative, kin.wording, True, basis)


def _report_tags(analysis: Analysis) -> None:
    unknown = [mention for mention in analysis.mentions if not mention.span.meaning.known and mention.id]
    counts = Counter(mention.span.tag for mention in unknown)
    for mention in unknown:
        if count := counts.pop(tag := mention.span.tag, 0):
            fault = f"the tag “{tag}” is not in the tag set" if tag else "no tag is set"
            outcome = (
                f"read as {mention.span.meaning.concept}" if mention.span.meaning.concept else "kept as a mention only"
            )
            remedy = "Correct it, or map it under [tags] in kg.toml." if tag else "Tag it."
            analysis.report(
                mention, "warning", "unknown tag", f"{fault} ({counted(count, 'span')}, {outcome}). {remedy}"
            )


def _document_row(analysis: Analysis, date: str | None) -> DocumentRow:
    document, metadata, period = analysis.document, analysis.document.metadata, analysis.date
    subject = analysis.subject and analysis.subject.record
    return DocumentRow(
        document=document.name,
        text=None if document.placed_until == 0 else document.text[: document.placed_until],
        date=date,
        title=metadata.title,
        source=metadata.source,
        genre=analysis.genre,
        language=metadata.language,
        subject_id=subject and subject.id,
        first_day=period.first if period else None,
        last_day=period.last if period else None,
        file=document.file,
        annotator=document.annotator,
        document_id=analysis.id,
    )


@lru_cache(maxsize=8192)
def _edtf(dating: Dating) -> str:
    return dating.edtf


def _mention_row(mention: Mention, mention_id: str, analysis: Analysis) -> MentionRow:
    span, until, identifiers = mention.span, analysis.document.placed_until, mention.span.identifiers
    placed = until is None or span.end <= until
    return MentionRow(
        document=analysis.document.name,
        start_char=span.start if placed else None,
        end_char=span.end if placed else None,
        tag=span.tag,
        text=analysis.text[span.start : span.end],
        entity_id=mention.record and mention.record.id,
        wikidata=identifiers.wikidata,
        mcbd=identifiers.mcbd,
        nil=identifiers.nil,
        machine=span.machine,
        concept=span.meaning.concept,
        date=mention.dating and _edtf(mention.dating),
        attributes=json.dumps(span.features, ensure_ascii=False, sort_keys=True) if span.features else None,
        inside=mention.parent and mention.parent.id,
        mention_id=mention_id,
        document_id=analysis.id,
    )


def _link_rows(analysis: Analysis) -> list[LinkRow]:
    """A labelled link has the role that it was taken for. Other coreference is an arrow to the best name."""
    name, by_span, rows = analysis.document.name, analysis.by_span, []
    for link in analysis.document.links:
        source, target = by_span.get(link.source), by_span.get(link.target)
        if use := analysis.uses.get(link):
            rows.append(LinkRow(name, use, source and source.id, target and target.id, link.label))
        elif link.role != "coreference":
            label = ",".join(map(str, link.numbers)) if link.numbers else link.label
            label = None if link.role == "discontinuity" else label
            rows.append(LinkRow(name, link.role, source and source.id, target and target.id, label))
    drawn = {end for arrow in analysis.arrows if analysis.uses[arrow.link] == "coreference" for end in arrow[2:]}
    for mention in analysis.mentions:
        if mention.group and mention.id and mention is not mention.group[0] and mention not in drawn:
            rows.append(LinkRow(name, "coreference", mention.id, mention.group[0].id, None))
    return rows


def _traits(analysis: Analysis, names: Iterable[NameRow]) -> dict[str, str]:
    """Of the records that need them, by id."""
    document = analysis.document
    local = {one.id: one for one in analysis.records.values() if merge_keys.is_local(one.key)}
    if not local:
        return {}
    starts: dict[str, list[int]] = defaultdict(list)
    styles: dict[str | None, list[str]] = defaultdict(list)
    further: dict[str, list[str]] = defaultdict(list)
    for mention in analysis.mentions:
        if mention.record and mention.record.id in local and mention.id:
            starts[mention.record.id].append(mention.start)
    for name in names:
        if name.type in BYNAMES:
            styles[name.entity_id].append(name.name_key)
    for row in document.rows:
        # Row numbers and a NameID say where a row stands, not what it is.
        values = [cell for header, cell in row.attributes.items() if not _is_positional(header)]
        for span in row.cells.values() if values else ():
            if (record := analysis.by_span[span].record) and record.id in local:
                further[record.id] += values
    # Where only the mentions of a document were given, its DocId is all that there is to know it by.
    text = document.text[: document.placed_until] or document.name
    source = traits.TraitFinder(document.name, text, is_table=bool(document.rows))
    described = {
        id_: traits.Described(
            kind=one.kind,
            # As written, so that an inferred surname changes no id.
            name_key=fold_person(one.name.removeprefix(one.inferred_surname))
            if one.inferred_surname
            else _name_key(one),
            merge_key=one.key,
            links=traits.links(one.identifiers.wikidata, one.identifiers.mcbd, one.identifiers.nil),
            starts=starts[id_],
            styles=styles[id_],
            born=one.birth_year,
            further=further[id_],
        )
        for id_, one in local.items()
    }
    return {id_: str(source.traits(one)) for id_, one in described.items()}


def _name_key(record: Record) -> str:
    return fold_person(record.name) if record.kind == "person" else fold(record.name)


def _record_rows(analysis: Analysis, names: Iterable[NameRow]) -> list[RecordRow]:
    subject, described = analysis.subject and analysis.subject.record, _traits(analysis, names)
    return [
        RecordRow(
            document=analysis.document.name,
            entity_id=one.id,
            kind=one.kind,
            name=one.name,
            concept=one.concept,
            wikidata=one.identifiers.wikidata,
            mcbd=one.identifiers.mcbd,
            nil=one.identifiers.nil,
            birth_year=one.birth_year,
            name_key=_name_key(one),
            merge_key=one.key,
            anchor=anchor(one.kind, analysis.id if one is subject else one.key),
            record_id=one.id,
            traits=described.get(one.id),
        )
        for one in analysis.records.values()
    ]
