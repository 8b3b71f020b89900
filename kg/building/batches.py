"""The work of one worker: from a batch of sources to Arrow tables."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from kg.facts.extraction import Rows, extract
from kg.formats import reading
from kg.formats.sources import Source
from kg.problems import Problem
from kg.settings import Settings
from kg.store import schema
from kg.workers import garbage_collection_paused


class Extracted(NamedTuple):
    sources: int
    tables: dict[str, Any]
    problems: list[Problem]
    layers: Counter[tuple[str, str]]


def extract_batch(settings: Settings, sources: Sequence[Source]) -> Extracted:
    with garbage_collection_paused():
        return _extract(settings, sources)


def _extract(settings: Settings, sources: Sequence[Source]) -> Extracted:
    rows, layers = Rows(), Counter[tuple[str, str]]()
    for document in reading.read(sources, settings, rows.problems):
        extract(document, settings, rows)
        layers.update(document.layers)
    tables = {name: schema.to_arrow(table) for name, table in vars(rows).items() if table and name != "problems"}
    return Extracted(len(sources), tables, rows.problems, layers)
