"""Rows that wait to be stored. Those of a large table would fill the memory, so they are compressed chunk by chunk."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, Self

import pyarrow

from kg.store import schema

CHUNK = 50_000  # rows


class Packing(list[Any]):
    """A list that grows by `+=`. Whenever it holds a whole chunk, those rows move to `packed`."""

    def __init__(self) -> None:
        self.packed: list[bytes] = []

    def __iadd__(self, rows: Iterable[Any]) -> Self:  # type: ignore[misc]
        waiting = iter(rows)
        self.extend(islice(waiting, CHUNK - len(self)))
        while len(self) == CHUNK:
            self.packed.append(bytes(compressed(schema.to_arrow(self), "zstd")))
            self[:] = islice(waiting, CHUNK)
        return self


def compressed(table: Any, codec: str) -> memoryview:
    sink, options = pyarrow.BufferOutputStream(), pyarrow.ipc.IpcWriteOptions(compression=codec, use_threads=False)
    with pyarrow.ipc.new_stream(sink, table.schema, options=options) as stream:
        stream.write_table(table)
    return memoryview(sink.getvalue())
