"""The work of one worker: from a batch of documents to Arrow tables."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from kg.annotations.document import Document
from kg.facts.extraction import Rows, extract
from kg.problems import Problem
from kg.settings import Settings
from kg.store import packing, schema


class Extracted(NamedTuple):
    tables: dict[str, Any]
    problems: list[Problem]
    layers: Counter[tuple[str, str]]
    packed: dict[str, list[bytes]]  # where there are very many rows, those that come before the ones in `tables`

    def parts(self) -> Iterator[tuple[str, Any]]:
        yield from ((name, packing.unpack(part)) for name, parts in self.packed.items() for part in parts)
        yield from self.tables.items()


def extract_batch(settings: Settings, documents: Iterable[Document], unread: list[Problem]) -> Extracted:
    mentions, claims = packing.Packing(), packing.Packing()
    rows, layers = Rows(mentions=mentions, claims=claims, problems=unread), Counter[tuple[str, str]]()
    for document in documents:
        extract(document, settings, rows)
        layers.update(document.layers)
    tables = {name: schema.to_arrow(table) for name, table in vars(rows).items() if table and name != "problems"}
    return Extracted(tables, rows.problems, layers, {"mentions": mentions.packed, "claims": claims.packed})
