"""Rows that wait to be stored. Those of a large table would fill the memory, so they are compressed part by part."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, Self

import pyarrow

from kg.store import schema

PART = 50_000  # rows


class Packing(list[Any]):
    """A list that grows by `+=`. Whenever it holds a whole part, those rows move to `packed`."""

    def __init__(self) -> None:
        self.packed: list[bytes] = []

    def __iadd__(self, rows: Iterable[Any]) -> Self:  # type: ignore[misc]
        waiting = iter(rows)
        self.extend(islice(waiting, PART - len(self)))
        while len(self) == PART:
            self.packed.append(_pack(schema.to_arrow(self)))
            self[:] = islice(waiting, PART)
        return self


def _pack(table: Any) -> bytes:
    sink, options = pyarrow.BufferOutputStream(), pyarrow.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with pyarrow.ipc.new_stream(sink, table.schema, options=options) as stream:
        stream.write_table(table)
    return bytes(sink.getvalue())
