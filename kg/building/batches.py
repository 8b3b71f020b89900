"""The work of one worker: from a batch of sources to a pack of rows. Only the sources that changed are read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kg import workers
from kg.annotations.tags import Tags
from kg.building import chunks, packs, signatures
from kg.building.cache import Cache, Shelved
from kg.building.chunks import Chunk, Run
from kg.building.packs import Pack, Receipt
from kg.facts.extraction import Rows, extract
from kg.formats import files, reading
from kg.formats.inception.layers import LayerUses, summed
from kg.formats.sources import Source
from kg.problems import UNREADABLE
from kg.settings import Settings
from kg.store import schema
from kg.store.packing import Packing

_TABLES = [table for table in schema.ROW_TYPES if table != "problems"]


class Job(NamedTuple):
    sources: list[Source]
    earlier: Shelved | None  # the pack that may have some of them


class Renewed(NamedTuple):
    data: bytes
    shelved: Shelved
    read: dict[str, int]  # for each source that had to be read, how many documents it gave


class _Placed(NamedTuple):
    """A source's receipt, and where its rows lie."""

    receipt: Receipt
    tables: dict[str, list[Chunk]]
    starts: dict[str, int]


def name_of(source: Source) -> str:
    return source.copies[0].name


def _placed(receipts: Sequence[Receipt], tables: dict[str, list[Chunk]]) -> Iterator[_Placed]:
    starts = dict.fromkeys(_TABLES, 0)
    for receipt in receipts:
        yield _Placed(receipt, tables, starts)
        starts = {table: start + receipt.sizes[table] for table, start in starts.items()}


def _extract(sources: Sequence[Source], settings: Settings, uses: LayerUses) -> Iterator[_Placed]:
    """Each source keeps its own evidence on the layers, so that this can be taken out of the sum with the source."""
    tags, rows, receipts = Tags(settings.tags), Rows(mentions=Packing(), claims=Packing()), []
    opened = [reading.open_source(source, settings, tags) for source in sources]
    for one, documents in zip(opened, reading.interpret(opened, settings, tags, uses), strict=True):
        before, layered = {table: chunks.size_of(getattr(rows, table)) for table in _TABLES}, one.layered
        rows.problems = one.problems
        for document in documents:
            extract(document, settings, rows)
        own = LayerUses(
            entities={(folder, layer): uses.entities[folder, layer] for folder, cas in layered for layer in cas.spans},
            roles={sort: uses.roles[sort] for _, cas in layered for sort in cas.link_tally},
            span_tally=summed(cas.span_tally for _, cas in layered),
            link_tally=summed(cas.link_tally for _, cas in layered),
        )
        layers = summed(document.layers for document in documents)
        sizes = {table: chunks.size_of(getattr(rows, table)) - before[table] for table in _TABLES}
        receipts.append(Receipt(name_of(one.source), None, None, sizes, rows.problems, layers, own))
    return _placed(receipts, {table: chunks.of_rows(getattr(rows, table)) for table in _TABLES})


def _runs(sources: Sequence[_Placed], table: str) -> list[Run]:
    runs: list[Run] = []
    for receipt, tables, starts in sources:
        if size := receipt.sizes[table]:
            start = starts[table]
            goes_on = runs and runs[-1].chunks is tables[table] and runs[-1].end == start
            runs.append(Run(tables[table], runs.pop().start if goes_on else start, start + size))
    return runs


def _kept(pack: Pack, uses: LayerUses) -> dict[str, _Placed]:
    return {
        one.receipt.name: one for one in _placed(pack.receipts(), pack.tables) if one.receipt.uses.agrees_with(uses)
    }


def _signed(receipt: Receipt, by_stamps: str | None, by_content: str | None) -> Receipt:
    """What could not be read is always tried again, since the cause may lie outside the file."""
    may_stay = by_content and all(one.kind != UNREADABLE for one in receipt.problems)
    return receipt._replace(by_stamps=by_stamps if may_stay else None, by_content=by_content if may_stay else None)


@workers.garbage_collection_paused()
def renew(cache: Cache, settings: Settings, decided: LayerUses, job: Job) -> Renewed:
    """Where nothing is `decided` of a layer, it is read as it was in the earlier pack, or else by its evidence here."""
    pack = Pack(data) if job.earlier and (data := cache.load(job.earlier.file)) else None
    before = pack.uses if pack else LayerUses()
    uses = LayerUses(before.entities | decided.entities, before.roles | decided.roles)
    kept = _kept(pack, uses) if pack else {}

    contents, signed, changed = signatures.Contents(), {}, []
    for source in job.sources:
        name, by_stamps = name_of(source), signatures.by_stamps(source)
        old = kept[name].receipt if name in kept else None
        by_content = old.by_content if old and by_stamps and by_stamps == old.by_stamps else contents.signature(source)
        signed[name] = by_stamps, by_content
        if not (old and by_content and by_content == old.by_content):
            changed.append(source)
    fresh = {one.receipt.name: one for one in _extract(changed, settings, uses)}
    files.close_all()
    if not contents.still_hold():
        signed |= dict.fromkeys(fresh, (None, None))

    sources = [fresh.get(name) or kept[name] for name in signed]
    receipts = [_signed(one.receipt, *signed[one.receipt.name]) for one in sources]
    data = packs.write(receipts, {table: chunks.joined(_runs(sources, table)) for table in _TABLES})
    shelved = Shelved(receipts[0].name, signatures.joined(receipt.by_stamps for receipt in receipts), cache.add(data))
    return Renewed(data, shelved, {name: one.receipt.sizes["documents"] for name, one in fresh.items()})
