"""A table as a run of compressed parts, so that a large one is never unpacked all at once."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pyarrow

from kg.store import packing, schema

_QUICKLY = pyarrow.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
_UNTHREADED = pyarrow.ipc.IpcReadOptions(use_threads=False)


class Part(NamedTuple):
    size: int  # in rows
    data: bytes | memoryview

    @classmethod
    def of(cls, table: Any) -> Part:
        sink = pyarrow.BufferOutputStream()
        with pyarrow.ipc.new_stream(sink, table.schema, options=_QUICKLY) as stream:
            stream.write_table(table)
        return cls(len(table), memoryview(sink.getvalue()))

    def unpacked(self) -> Any:
        return pyarrow.ipc.open_stream(pyarrow.py_buffer(self.data), options=_UNTHREADED).read_all()


class Run(NamedTuple):
    """Some rows of a table that follow each other."""

    parts: list[Part]
    start: int
    end: int


def _packed(rows: list[Any]) -> list[bytes]:
    return rows.packed if isinstance(rows, packing.Packing) else []


def size_of(rows: list[Any]) -> int:
    return len(_packed(rows)) * packing.PART + len(rows)


def of_rows(rows: list[Any]) -> list[Part]:
    return [*(Part(packing.PART, data) for data in _packed(rows)), *([Part.of(schema.to_arrow(rows))] if rows else [])]


def joined(runs: Sequence[Run]) -> Iterator[Part]:
    """Small pieces become one part, and a large part that stays whole is not unpacked."""
    pieces: list[Any] = []

    def gathered() -> list[Part]:
        return [Part.of(pyarrow.concat_tables(pieces).combine_chunks())] if pieces else []

    unpacked: dict[int, Any] = {}  # each once, however many runs lie in it
    for parts, start, end in runs:
        for part in parts:
            if start <= 0 and part.size <= end and (part.size >= packing.PART or len(runs) == 1):
                yield from (*gathered(), part)
                pieces.clear()
            elif start < part.size and end > 0:
                if id(part) not in unpacked:
                    unpacked[id(part)] = part.unpacked()
                pieces.append(unpacked[id(part)][max(start, 0) : end])
            start, end = start - part.size, end - part.size
    yield from gathered()
