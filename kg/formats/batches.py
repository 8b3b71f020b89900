"""Reading a collection in batches, on every core, as if it had been read all at once.

What layers and links mean is decided from the whole collection, which no worker sees. So each batch is read by its own
evidence, and hands that back. Nearly always the sum agrees with every batch. If not, the work is done again with the
collection's decision.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

from kg import workers
from kg.annotations.document import Document
from kg.display import Progress
from kg.formats import reading
from kg.formats.inception import layers
from kg.formats.inception.layers import LayerUses
from kg.formats.sources import Source
from kg.problems import Problem
from kg.settings import Settings

# Runs in a worker, on the documents of a batch. As they are read, the list gains what could not be read.
type Job[Result] = Callable[[Iterator[Document], list[Problem]], Result]
BATCH_DOCUMENTS = 250
BATCH_BYTES = 8 * 2**20


def divided(sources: Sequence[Source], leeway: float = 1) -> Iterator[Sequence[Source]]:
    """Runs of about equal size. Up to `leeway` times the size of a batch stays in one."""
    cuts, filled = [0], 0.0
    weights = [max(1 / BATCH_DOCUMENTS, sum(copy.size for copy in source.copies) / BATCH_BYTES) for source in sources]
    share = sum(weights) / (int(sum(weights) - 1e-6) + 1)
    for position, weight in enumerate(weights[:-1] if sum(weights) > leeway else (), 1):
        filled += weight
        if filled >= share * len(cuts) - 1e-9:
            cuts.append(position)
    return (sources[start:end] for start, end in pairwise([*cuts, len(sources)]) if end > start)


class ReadAgain(Exception):
    """Some batch read a layer otherwise than the whole collection does."""


def _run[Result](
    job: Job[Result], settings: Settings, decided: LayerUses, sources: Sequence[Source]
) -> tuple[Result, LayerUses]:
    uses, problems = LayerUses(decided.entities, decided.roles), list[Problem]()
    with workers.garbage_collection_paused():
        return job(reading.read(sources, settings, problems, uses), problems), uses


@dataclass
class Collection:
    sources: Sequence[Source]
    settings: Settings
    progress: Progress | None = None
    uses: LayerUses = field(default_factory=LayerUses)

    def process[Result, Outcome](
        self, job: Job[Result], gather: Callable[[Iterator[Result]], Outcome], in_workers: bool = True
    ) -> Outcome:
        """`gather` takes the results in order. It may be broken off at their end and called anew, at most twice."""
        batches = list(divided(self.sources))
        while True:
            run = partial(_run, job, self.settings, LayerUses(self.uses.entities, self.uses.roles))
            with (
                suppress(ReadAgain),
                workers.mapped(run, batches) if in_workers else nullcontext(map(run, batches)) as done,
            ):
                return gather(self._checked(batches, done))

    def _checked[Result](
        self, batches: list[Sequence[Source]], results: Iterator[tuple[Result, LayerUses]]
    ) -> Iterator[Result]:
        used, done, progress = [], 0, self.progress or (lambda done, total: None)
        progress(done, len(self.sources))
        for batch, (result, uses) in zip(batches, results, strict=True):
            used.append(uses)
            yield result
            progress(done := done + len(batch), len(self.sources))
        self.uses = whole = layers.decide(used, self.settings.layers)
        if not all(one.agrees_with(whole) for one in used):
            raise ReadAgain
