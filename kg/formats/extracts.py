"""Taking from each document of a collection only what a job needs, on every core."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from kg.annotations.document import Document
from kg.formats import inputs, reading
from kg.formats.batches import Collection
from kg.formats.sources import Source
from kg.problems import KgError, Problem
from kg.settings import Settings


def _of_batch[Extract](
    take: Callable[[Document], Extract], read: Iterable[Document], unread: list[Problem]
) -> tuple[list[Extract], list[Problem], list[Problem]]:
    documents = list(read)
    within = [one._replace(file=document.file) for document in documents for one in document.problems]
    return list(map(take, documents)), unread, within


def every[Extract](
    sources: Sequence[Source], settings: Settings, problems: list[Problem], take: Callable[[Document], Extract]
) -> list[Extract]:
    """`take` runs in the workers. `problems` gains those of whole files first, and then those within documents."""
    batches = Collection(sources, settings).process(partial(_of_batch, take), list)
    problems += [one for _, unread, _ in batches for one in unread]
    problems += [one for _, _, within in batches for one in within]
    return [one for taken, _, _ in batches for one in taken]


def whole[Extract](
    paths: Sequence[Path], settings: Settings, notes: list[str], take: Callable[[Document], Extract]
) -> list[Extract]:
    """For work whose result would mislead if a file were missing."""
    found = inputs.find(paths, settings)
    taken = every(found.sources, settings, found.problems, take)
    reading.refuse_unread(found.problems, notes)
    if not taken:
        raise KgError(f"There are no documents in {', '.join(map(str, paths))}. Check the path.")
    return taken
