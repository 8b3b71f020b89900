"""The tables `proposals` and `authority_records`, from the ledger of link runs."""

from typing import TYPE_CHECKING, NamedTuple

from kg.identity.clusters import differing_ids
from kg.identity.ledger import Candidate, Item, Ledger
from kg.store import schema

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Proposals are filed under a record's key. Only a name that means one thing everywhere may be found by its anchor too.
_BY_KEY = "SELECT unnest([split_part(key, '/', 1), if(traits ISNULL, anchor, NULL)]), entity_id FROM records"
_LINKS = "SELECT entity_id, wikidata, mcbd, link_state FROM entities"
_DECIDED = "SELECT entity_id, link, decision FROM decisions WHERE applied AND link NOTNULL"


class Proposal(NamedTuple):
    entity_id: str
    authority: str
    rank: int
    candidate: str
    label: str | None
    wikidata: str | None
    mcbd: int | None
    score: float | None
    evidence: str


class AuthorityRecord(NamedTuple):
    entity_id: str
    authority: str
    item: str
    label: str
    labels: list[str]
    birth_year: int | None
    death_year: int | None
    latitude: float | None
    longitude: float | None
    other_ids: list[str]


def _described(entity: str, authority: str, item: Item) -> AuthorityRecord:
    labels = [f"{language}:{label}" for language, label in item.labels.items()]
    ids = [one for one in (item.wikidata, item.mcbd and f"mcbd:{item.mcbd}") if one and one != item.id]
    life, place = (item.birth_year, item.death_year), (item.latitude, item.longitude)
    return AuthorityRecord(
        entity, authority, item.id, item.label, labels, *life, *place, [*map(str, ids), *item.other_ids]
    )


class _Links(NamedTuple):
    """Those of an entity."""

    wikidata: str | None
    mcbd: int | None
    state: str


def _proposed(entity: str, authority: str, rank: int, candidate: Candidate, item: Item | None) -> Proposal:
    if item is None:
        return Proposal(entity, authority, rank, candidate.id, None, None, None, None, candidate.evidence)
    return Proposal(
        entity, authority, rank, candidate.id, item.label, item.wikidata, item.mcbd, candidate.score, candidate.evidence
    )


def _rows(connection: DuckDBPyConnection, ledger: Ledger) -> tuple[list[Proposal], list[AuthorityRecord]]:
    entities = {entity: _Links(*links) for entity, *links in connection.execute(_LINKS).fetchall()}
    by_key, decided = dict(connection.execute(_BY_KEY).fetchall()), connection.execute(_DECIDED).fetchall()
    rejected, confirmed = ({row[:2] for row in decided if row[2] == verdict} for verdict in ("different", "same"))
    proposals, described = list[Proposal](), list[AuthorityRecord]()
    for authority, items in sorted(ledger.items.items()):
        by_id = {one: item for item in items.values() for one in (item.mcbd, item.wikidata, item.id) if one} | items
        own = {entity: items[link] for entity, link in sorted(confirmed) if link in items}
        for entity, (wikidata, mcbd, _) in entities.items():
            if item := own.get(entity) or by_id.get(wikidata or "") or by_id.get(mcbd or ""):
                described.append(_described(entity, authority, item))
        settled = set(own)
        for key, candidates in ledger.proposals.get(authority, {}).items():
            entity = next((by_key[part] for part in key.split("/") if part in by_key), "")
            if entity and entity not in settled:
                settled.add(entity)
                allowed = (one for one in candidates if (entity, one.id) not in rejected)
                still_open = (one for one in allowed if adds_to(items.get(one.id), *entities[entity]))
                for rank, one in enumerate(still_open, 1):
                    proposals.append(_proposed(entity, authority, rank, one, items.get(one.id)))
    return sorted(proposals, key=lambda one: one[:3]), described


def fill(connection: DuckDBPyConnection, ledger: Ledger) -> None:
    proposals, described = _rows(connection, ledger) if ledger.items else ([], [])
    schema.replace_table(connection, "proposals", Proposal, proposals)
    schema.replace_table(connection, "authority_records", AuthorityRecord, described)


def adds_to(item: Item | None, wikidata: str | None, mcbd: int | None, state: str) -> bool:
    """Whether linking would fill a gap without going against an annotator. No item stands for NIL."""
    if item is None:
        return state == "unlinked"
    # An id that Wikidata has merged into another is still that of the item.
    links = _Links(item.wikidata if wikidata == item.id else wikidata, mcbd, state)
    if differing_ids(item, links) or (item.wikidata and state == "nil"):
        return False
    return bool((item.wikidata and not wikidata) or (item.mcbd and not mcbd) or not (item.wikidata or item.mcbd))
