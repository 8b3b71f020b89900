"""The work of one worker: from a batch of sources to a pack of rows. Only the sources that changed are read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kg import workers
from kg.annotations.tags import Tags
from kg.building import packs, parts, signatures
from kg.building.cache import Cache, Shelved
from kg.building.packs import Entry, Pack
from kg.building.parts import Part, Run
from kg.facts.extraction import Rows, extract
from kg.formats import files, reading
from kg.formats.inception.layers import LayerUses, summed
from kg.formats.sources import Source
from kg.problems import UNREADABLE
from kg.settings import Settings
from kg.store import schema
from kg.store.packing import Packing

_TABLES = [table for table in schema.ROW_TYPES if table != "problems"]


class Batch(NamedTuple):
    sources: list[Source]
    earlier: Shelved | None  # the pack that may have some of them


class Renewed(NamedTuple):
    data: bytes
    shelved: Shelved
    read: dict[str, int]  # for each source that had to be read, how many documents it gave


class _Placed(NamedTuple):
    """A source's entry, and where its rows lie."""

    entry: Entry
    tables: dict[str, list[Part]]
    starts: dict[str, int]


def name_of(source: Source) -> str:
    return source.copies[0].name


def _placed(entries: Sequence[Entry], tables: dict[str, list[Part]]) -> Iterator[_Placed]:
    starts = dict.fromkeys(_TABLES, 0)
    for entry in entries:
        yield _Placed(entry, tables, starts)
        starts = {table: start + entry.sizes[table] for table, start in starts.items()}


def _extract(sources: Sequence[Source], settings: Settings, uses: LayerUses) -> Iterator[_Placed]:
    """Each source keeps its own evidence on the layers, so that this can be taken out of the sum with the source."""
    tags, rows, entries = Tags(settings.tags), Rows(mentions=Packing(), claims=Packing()), []
    opened = [reading.open_source(source, settings, tags) for source in sources]
    for one, documents in zip(opened, reading.interpret(opened, settings, tags, uses), strict=True):
        before, layered = {table: parts.size_of(getattr(rows, table)) for table in _TABLES}, one.layered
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
        sizes = {table: parts.size_of(getattr(rows, table)) - before[table] for table in _TABLES}
        entries.append(Entry(name_of(one.source), None, None, sizes, rows.problems, layers, own))
    return _placed(entries, {table: parts.of_rows(getattr(rows, table)) for table in _TABLES})


def _runs(sources: Sequence[_Placed], table: str) -> list[Run]:
    runs: list[Run] = []
    for entry, tables, starts in sources:
        if size := entry.sizes[table]:
            start = starts[table]
            goes_on = runs and runs[-1].parts is tables[table] and runs[-1].end == start
            runs.append(Run(tables[table], runs.pop().start if goes_on else start, start + size))
    return runs


def _kept(pack: Pack, uses: LayerUses) -> dict[str, _Placed]:
    return {one.entry.name: one for one in _placed(pack.entries(), pack.tables) if one.entry.uses.agrees_with(uses)}


def _signed(entry: Entry, by_stamps: str | None, by_content: str | None) -> Entry:
    """What could not be read is always tried again, since the cause may lie outside the file."""
    may_stay = by_content and all(one.kind != UNREADABLE for one in entry.problems)
    return entry._replace(by_stamps=by_stamps if may_stay else None, by_content=by_content if may_stay else None)


@workers.garbage_collection_paused()
def renew(cache: Cache, settings: Settings, decided: LayerUses, batch: Batch) -> Renewed:
    """Where nothing is `decided` of a layer, it is read as it was in the earlier pack, or else by its evidence here."""
    pack = Pack(data) if batch.earlier and (data := cache.load(batch.earlier.file)) else None
    before = pack.uses if pack else LayerUses()
    uses = LayerUses(before.entities | decided.entities, before.roles | decided.roles)
    kept = _kept(pack, uses) if pack else {}

    contents, signed, changed = signatures.Contents(), {}, []
    for source in batch.sources:
        name, by_stamps = name_of(source), signatures.by_stamps(source)
        old = kept[name].entry if name in kept else None
        by_content = old.by_content if old and by_stamps and by_stamps == old.by_stamps else contents.signature(source)
        signed[name] = by_stamps, by_content
        if not (old and by_content and by_content == old.by_content):
            changed.append(source)
    fresh = {one.entry.name: one for one in _extract(changed, settings, uses)}
    files.close_all()
    if not contents.still_hold():
        signed |= dict.fromkeys(fresh, (None, None))

    sources = [fresh.get(name) or kept[name] for name in signed]
    entries = [_signed(one.entry, *signed[one.entry.name]) for one in sources]
    data = packs.write(entries, {table: parts.joined(_runs(sources, table)) for table in _TABLES})
    shelved = Shelved(entries[0].name, signatures.joined(entry.by_stamps for entry in entries), cache.add(data))
    return Renewed(data, shelved, {name: one.entry.sizes["documents"] for name, one in fresh.items()})
