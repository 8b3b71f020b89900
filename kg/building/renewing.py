"""The rows of all sources in order: from the cache where nothing has changed, and from the workers elsewhere.

The rows are the same and in the same order whichever way they come, so a rebuilt graph equals a fresh one.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby

from kg import workers
from kg.building import signatures
from kg.building.batches import Job, Renewed, name_of, renew
from kg.building.cache import Cache, Shelved
from kg.building.packs import Pack
from kg.building.signatures import by_stamps
from kg.display import Progress
from kg.formats.batches import ReadAgain, divided
from kg.formats.inception import layers
from kg.formats.inception.layers import LayerUses
from kg.formats.sources import Source
from kg.settings import Settings
from kg.store import schema


class Renewal:
    def __init__(self, cache: Cache, shelved: Sequence[Shelved], sources: Sequence[Source], settings: Settings) -> None:
        self._cache, self._settings, self._total = cache, settings, len(sources)
        self._jobs: list[Job] = []
        self._due: list[bool] = []  # whether each job needs a new pack
        self._read: dict[str, int] = {}
        self.documents_read = 0
        self.uses = LayerUses()
        # Sources and packs are both in order of name, so each source has one pack in which it would lie.
        firsts = [one.first for one in shelved[1:]]
        for number, group in groupby(sources, lambda source: bisect_right(firsts, name_of(source))):
            some, earlier = list(group), shelved[number] if shelved else None
            is_intact = earlier and earlier.signature and earlier.signature == signatures.joined(map(by_stamps, some))
            # A pack may double before it is divided, so that one more document stays one small job.
            parts = [some] if is_intact else list(map(list, divided(some, leeway=2 if earlier else 1)))
            self._jobs += [Job(part, earlier) for part in parts]
            self._due += [not is_intact] * len(parts)

    @property
    def shelved(self) -> list[Shelved]:
        return [job.earlier for job in self._jobs if job.earlier]

    @property
    def uses_workers(self) -> bool:
        return sum(self._due) > 1

    def process[Outcome](self, gather: Callable[[Iterator[Pack]], Outcome], progress: Progress | None) -> Outcome:
        """`gather` may be broken off at the end of the packs and called anew, as `kg.formats.batches` explains."""
        while True:
            run = partial(renew, self._cache, self._settings, LayerUses(self.uses.entities, self.uses.roles))
            due = [job for job, is_due in zip(self._jobs, self._due, strict=True) if is_due]
            if self.uses_workers:
                schema.warm_up()  # once here, and not in every worker
            with suppress(ReadAgain), workers.mapped(run, due) as renewed:
                return gather(self._packs(run, renewed, progress or (lambda done, total: None)))

    def _packs(self, run: Callable[[Job], Renewed], renewed: Iterator[Renewed], progress: Progress) -> Iterator[Pack]:
        used = []
        progress(done := 0, self._total)
        for number, job in enumerate(self._jobs):
            data = None if self._due[number] or not job.earlier else self._cache.load(job.earlier.file)
            if not data:
                data, shelved, read = next(renewed) if self._due[number] else run(job)
                self._jobs[number] = job._replace(earlier=shelved)
                self._read |= read
            used.append((pack := Pack(data)).uses)
            yield pack
            progress(done := done + len(job.sources), self._total)
        self.uses = layers.decide(used, self._settings.layers)
        self._due = [not one.agrees_with(self.uses) for one in used]
        if any(self._due):
            raise ReadAgain
        self.documents_read = sum(self._read.values())
        # Merging comes next, and needs the memory that the list of sources takes.
        self._read.clear()
        for job in self._jobs:
            job.sources.clear()
