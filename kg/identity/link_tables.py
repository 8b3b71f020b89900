"""The tables `proposals` and `authority_records`, from the ledger of link runs."""

from typing import TYPE_CHECKING, NamedTuple

from kg.identity.ledger import Item, Ledger
from kg.store import schema

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Proposals are filed under a record's key. Only a name that means one thing everywhere may be found by its anchor too.
_BY_KEY = "SELECT unnest([split_part(key, '/', 1), if(traits ISNULL, anchor, NULL)]), entity_id FROM records"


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


def fill(connection: DuckDBPyConnection, ledger: Ledger) -> None:
    proposals, described = list[Proposal](), list[AuthorityRecord]()
    if ledger.items or ledger.proposals:
        entities = {
            row[0]: row[1:]
            for row in connection.execute("SELECT entity_id, wikidata, mcbd, link_state FROM entities").fetchall()
        }
        by_key = dict(connection.execute(_BY_KEY).fetchall())
        decided = connection.execute(
            "SELECT entity_id, link, decision FROM decisions WHERE applied AND link NOTNULL"
        ).fetchall()
        rejected, confirmed = ({row[:2] for row in decided if row[2] == verdict} for verdict in ("different", "same"))
        for authority, items in sorted(ledger.items.items()):
            by_id = {one: item for item in items.values() for one in (item.mcbd, item.wikidata, item.id) if one} | items
            own = {entity: items[link] for entity, link in sorted(confirmed) if link in items}
            for entity, (wikidata, mcbd, _) in entities.items():
                if item := own.get(entity) or by_id.get(wikidata) or by_id.get(mcbd):
                    described.append(_described(entity, authority, item))
            settled = set(own)
            for key, candidates in ledger.proposals.get(authority, {}).items():
                entity = next((by_key[part] for part in key.split("/") if part in by_key), "")
                if entity and entity not in settled:
                    settled.add(entity)
                    still_open = [
                        one
                        for one in candidates
                        if (entity, one.id) not in rejected and adds_to(items.get(one.id), *entities[entity])
                    ]
                    for rank, (id_, score, evidence) in enumerate(still_open, 1):
                        item = items.get(id_)
                        label, wikidata, mcbd = (item.label, item.wikidata, item.mcbd) if item else (None, None, None)
                        proposals.append(
                            Proposal(
                                entity, authority, rank, id_, label, wikidata, mcbd, score if item else None, evidence
                            )
                        )
    schema.replace_table(connection, "proposals", Proposal, sorted(proposals, key=lambda one: one[:3]))
    schema.replace_table(connection, "authority_records", AuthorityRecord, described)


def adds_to(item: Item | None, wikidata: str | None, mcbd: int | None, state: str) -> bool:
    """Whether linking would fill a gap without going against an annotator. No item stands for NIL."""
    if item is None:
        return state == "unlinked"
    if (item.wikidata and wikidata and wikidata not in (item.id, item.wikidata)) or (
        item.mcbd and mcbd and item.mcbd != mcbd
    ):
        return False
    if item.wikidata and state == "nil":
        return False
    return bool((item.wikidata and not wikidata) or (item.mcbd and not mcbd) or not (item.wikidata or item.mcbd))
