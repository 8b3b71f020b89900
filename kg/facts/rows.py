"""The rows that a document adds to the graph. Their fields are the columns of the tables."""

from datetime import date
from typing import Annotated, NamedTuple

from kg.annotations.document import ART, COURTESY

# Holds a record's id until records are merged across documents, and its entity's id from then on.
EntityId = Annotated[str | None, "entity"]
Day = date | None
# These names have no surname, so alone they tell nobody from anyone else.
BYNAMES = (COURTESY, ART)


class DocumentRow(NamedTuple):
    document: str
    text: str | None
    date: str | None
    title: str | None
    source: str | None
    genre: str | None
    language: str | None
    subject_id: EntityId
    first_day: Day
    last_day: Day
    file: str
    annotator: str | None
    document_id: str


class MentionRow(NamedTuple):
    document: str
    start_char: int | None
    end_char: int | None
    tag: str | None
    text: str
    entity_id: EntityId
    wikidata: str | None
    mcbd: int | None
    nil: bool
    machine: bool
    concept: str | None
    date: str | None
    attributes: str | None
    inside: str | None
    mention_id: str
    document_id: str


class LinkRow(NamedTuple):
    document: str
    role: str
    source_id: str | None
    target_id: str | None
    label: str | None


class RecordRow(NamedTuple):
    document: str
    entity_id: EntityId
    kind: str
    name: str
    concept: str | None
    wikidata: str | None
    mcbd: int | None
    nil: bool
    birth_year: int | None
    name_key: str
    merge_key: str
    anchor: str
    record_id: str
    traits: str | None
    key: str | None = None  # given by the id register


class NameRow(NamedTuple):
    document: str
    entity_id: EntityId
    name: str
    type: str
    name_key: str
    mention_id: str | None


class ClaimRow(NamedTuple):
    """One source's word that two entities are tied. `kg.store.kinds` says what its ends are for each kind."""

    kind: str
    document: str
    subject_id: EntityId
    subject: str
    title: str | None
    object_id: EntityId
    object: str | None
    place: str | None
    first_year: int | None
    last_year: int | None
    start_earliest: Day
    start_latest: Day
    end_earliest: Day
    end_latest: Day
    certain_until: int | None
    possible_from: int | None
    possible_until: int | None
    date_text: str | None
    date_basis: str | None
    place_id: EntityId
    role_id: str | None
    verb: str | None
    acting: bool
    concurrent: bool
    holder_basis: str
    spell: int | None
    row: int | None
    machine: bool
    passage: str
    start_char: int | None
    end_char: int | None
    attributes: str | None
    mention_ids: list[str]
    claim_id: str
    document_id: str
    field: str | None = None  # of a study
    relation: str | None = None  # a standard word for kinship, or else the link's own label
    kinship: bool = False


class FactRow(NamedTuple):
    document: str
    subject_id: EntityId
    property: str
    object_id: EntityId
    value: str | None
    first_day: Day
    last_day: Day
    basis: str
    mention_id: str | None
    fact_id: str
    document_id: str
