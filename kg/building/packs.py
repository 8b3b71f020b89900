"""The rows of a batch of sources as bytes, in which they leave a worker and wait for the next build.

A pack holds only JSON and Arrow, so one that came with somebody's folder can run no code.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import orjson

from kg.building.chunks import Chunk
from kg.formats.inception.layers import LayerUses, summed
from kg.formats.inception.link_roles import Sort
from kg.problems import Problem
from kg.store import schema

_RECEIPTS = "receipts"


class Receipt(NamedTuple):
    """What one source gave, apart from the rows themselves."""

    name: str
    by_stamps: str | None  # this and the next are explained in `kg.building.signatures`
    by_content: str | None
    sizes: dict[str, int]  # how many rows of each table are its own
    problems: list[Problem]
    layers: Counter[tuple[str, str]]
    uses: LayerUses  # its evidence, and what its layers and links were taken for


class _Written(NamedTuple):
    json: str


def _plain(value: object) -> object:
    """JSON has only text for keys, so the mappings whose keys are tuples become lists of pairs."""
    if isinstance(value, LayerUses):
        return [list(one.items()) for one in (value.entities, value.roles, value.span_tally, value.link_tally)]
    if isinstance(value, Counter):
        return list(value.items())
    if isinstance(value, tuple):
        return tuple(value)
    raise TypeError


def _json(value: object) -> bytes:
    return orjson.dumps(value, _plain, orjson.OPT_PASSTHROUGH_DATACLASS | orjson.OPT_PASSTHROUGH_SUBCLASS)


def _counter(pairs: Iterable[Any]) -> Counter[Any]:
    return Counter({tuple(key): number for key, number in pairs})


def _uses(entities: Any, roles: Any, spans: Any, links: Any) -> LayerUses:
    return LayerUses(
        entities={tuple(key): feature for key, feature in entities},
        roles={Sort(*sort): role for sort, role in roles},
        span_tally=_counter(spans),
        link_tally=Counter({Sort(*sort): number for sort, number in links}),
    )


def write(receipts: Sequence[Receipt], tables: Mapping[str, Iterable[Chunk]]) -> bytes:
    """One line of JSON with the sums over the sources, and then the tables."""
    layers = summed(receipt.layers for receipt in receipts)
    uses = LayerUses(
        entities={key: feature for receipt in receipts for key, feature in receipt.uses.entities.items()},
        roles={sort: role for receipt in receipts for sort, role in receipt.uses.roles.items()},
        span_tally=summed(receipt.uses.span_tally for receipt in receipts),
        link_tally=summed(receipt.uses.link_tally for receipt in receipts),
    )
    problems = [problem for receipt in receipts for problem in receipt.problems]
    listed = [(name, chunk) for name, chunks in tables.items() for chunk in chunks]
    listed.append((_RECEIPTS, Chunk.of(schema.to_arrow([_Written(_json(receipts).decode())]))))
    head = _json((problems, layers, uses, [(name, chunk.size, len(chunk.data)) for name, chunk in listed]))
    return b"".join([head, b"\n", *(chunk.data for _, chunk in listed)])


class Pack:
    def __init__(self, data: bytes) -> None:
        start = data.index(b"\n") + 1
        problems, layers, uses, listed = orjson.loads(data[:start])
        self.problems, self.layers, self.uses = [*map(Problem._make, problems)], _counter(layers), _uses(*uses)
        self.tables: dict[str, list[Chunk]] = {}
        for name, size, length in listed:
            self.tables.setdefault(name, []).append(Chunk(size, memoryview(data)[start : (start := start + length)]))
        (self._receipts,) = self.tables.pop(_RECEIPTS)

    def receipts(self) -> list[Receipt]:
        """In the order of their rows."""
        return [
            Receipt(name, by_stamps, by_content, sizes, [*map(Problem._make, problems)], _counter(layers), _uses(*uses))
            for name, by_stamps, by_content, sizes, problems, layers, uses in orjson.loads(
                self._receipts.unpacked()[0][0].as_py()
            )
        ]
