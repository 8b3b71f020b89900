"""A table as a run of compressed chunks, so that a large one is never unpacked all at once."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pyarrow

from kg.store import packing, schema

_UNTHREADED = pyarrow.ipc.IpcReadOptions(use_threads=False)


class Chunk(NamedTuple):
    size: int  # in rows
    data: bytes | memoryview

    @classmethod
    def of(cls, table: Any) -> Chunk:
        return cls(len(table), packing.compressed(table, "lz4"))

    def unpacked(self) -> Any:
        return pyarrow.ipc.open_stream(pyarrow.py_buffer(self.data), options=_UNTHREADED).read_all()


class Run(NamedTuple):
    """Some rows of a table that follow each other."""

    chunks: list[Chunk]
    start: int
    end: int


def _packed(rows: list[Any]) -> list[bytes]:
    return rows.packed if isinstance(rows, packing.Packing) else []


def size_of(rows: list[Any]) -> int:
    return len(_packed(rows)) * packing.CHUNK + len(rows)


def of_rows(rows: list[Any]) -> list[Chunk]:
    return [
        *(Chunk(packing.CHUNK, data) for data in _packed(rows)),
        *([Chunk.of(schema.to_arrow(rows))] if rows else []),
    ]


def joined(runs: Sequence[Run]) -> Iterator[Chunk]:
    """Small pieces become one chunk, and a large chunk that stays whole is not unpacked."""
    pieces: list[Any] = []

    def gathered() -> list[Chunk]:
        return [Chunk.of(pyarrow.concat_tables(pieces).combine_chunks())] if pieces else []

    unpacked: dict[int, Any] = {}  # each once, however many runs lie in it
    for chunks, start, end in runs:
        for chunk in chunks:
            if start <= 0 and chunk.size <= end and (chunk.size >= packing.CHUNK or len(runs) == 1):
                yield from (*gathered(), chunk)
                pieces.clear()
            elif start < chunk.size and end > 0:
                if id(chunk) not in unpacked:
                    unpacked[id(chunk)] = chunk.unpacked()
                pieces.append(unpacked[id(chunk)][max(start, 0) : end])
            start, end = start - chunk.size, end - chunk.size
    yield from gathered()
