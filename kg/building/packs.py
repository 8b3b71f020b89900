"""The rows of a batch of sources as bytes, in which they leave a worker and wait for the next build.

A pack holds only JSON and Arrow, so one that came with somebody's folder can run no code.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import orjson

from kg.building.parts import Part
from kg.formats.inception.layers import LayerUses, summed
from kg.formats.inception.link_roles import Sort
from kg.problems import Problem
from kg.store import schema

_ENTRIES = "entries"


class Entry(NamedTuple):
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


def write(entries: Sequence[Entry], tables: Mapping[str, Iterable[Part]]) -> bytes:
    """One line of JSON with the sums over the sources, and then the tables."""
    layers = summed(entry.layers for entry in entries)
    uses = LayerUses(
        entities={key: feature for entry in entries for key, feature in entry.uses.entities.items()},
        roles={sort: role for entry in entries for sort, role in entry.uses.roles.items()},
        span_tally=summed(entry.uses.span_tally for entry in entries),
        link_tally=summed(entry.uses.link_tally for entry in entries),
    )
    problems = [problem for entry in entries for problem in entry.problems]
    listed = [(name, part) for name, parts in tables.items() for part in parts]
    listed.append((_ENTRIES, Part.of(schema.to_arrow([_Written(_json(entries).decode())]))))
    head = _json((problems, layers, uses, [(name, part.size, len(part.data)) for name, part in listed]))
    return b"".join([head, b"\n", *(part.data for _, part in listed)])


class Pack:
    def __init__(self, data: bytes) -> None:
        start = data.index(b"\n") + 1
        problems, layers, uses, listed = orjson.loads(data[:start])
        self.problems, self.layers, self.uses = [*map(Problem._make, problems)], _counter(layers), _uses(*uses)
        self.tables: dict[str, list[Part]] = {}
        for name, size, length in listed:
            self.tables.setdefault(name, []).append(Part(size, memoryview(data)[start : (start := start + length)]))
        (self._entries,) = self.tables.pop(_ENTRIES)

    def entries(self) -> list[Entry]:
        """In the order of their rows."""
        return [
            Entry(name, by_stamps, by_content, sizes, [*map(Problem._make, problems)], _counter(layers), _uses(*uses))
            for name, by_stamps, by_content, sizes, problems, layers, uses in orjson.loads(
                self._entries.unpacked()[0][0].as_py()
            )
        ]
