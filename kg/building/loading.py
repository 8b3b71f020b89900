"""Putting rows into the new graph on a thread of its own, so that Python can go on with other work."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pyarrow

from kg.store import schema

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Amounts of rows, in bytes.
_FEWEST_INSERTED = 8 * 2**20  # at one time, since each statement has a fixed cost
_MOST_WAITING = 256 * 2**20  # beyond this, Python waits for the thread
_COMMITTED_AT_ONCE = 256 * 2**20  # rows stay in memory, uncompressed, until they are committed
# A number of rows. Changes stay in memory until they are written, and cannot spill to disk.
_UPDATED_AT_ONCE = 1_000_000
_WRITE_OUT = "COMMIT; CHECKPOINT graph; BEGIN"


class Loader:
    def __init__(self, connection: DuckDBPyConnection, thread: Executor) -> None:
        self._connection, self._thread = connection, thread
        self._waiting = defaultdict[str, list[Any]](list)
        self._size = self._uncommitted = 0
        self.running: Future[None] = thread.submit(lambda: None)

    def add(self, table: str, rows: Any) -> None:
        self._waiting[table].append(rows)
        self._size += rows.get_total_buffer_size()
        if self._size > (_FEWEST_INSERTED if self.running.done() else _MOST_WAITING):
            self.running.result()
            self.start()

    def start(self) -> None:
        """Hand all that waits to the thread."""
        self.running = self._thread.submit(self._insert, self._waiting, self._size, self.running)
        self._waiting, self._size = defaultdict(list), 0

    def _insert(self, tables: dict[str, list[Any]], size: int, before: Future[None]) -> None:
        before.result()  # which passes its error on
        while tables:
            table, parts = tables.popitem()
            schema.insert(self._connection, table, pyarrow.concat_tables(parts))
        self._uncommitted += size
        if self._uncommitted > _COMMITTED_AT_ONCE:
            self._connection.execute(_WRITE_OUT)
            self._uncommitted = 0


@contextmanager
def loader(connection: DuckDBPyConnection, *, beside_workers: bool) -> Iterator[Loader]:
    """The connection is the loader's until the end of the block, when all rows are in."""
    if beside_workers:
        connection.execute("SET threads = 1")  # they need the cores
    with ThreadPoolExecutor(1) as thread:
        yield (loading := Loader(connection, thread))
        loading.start()
        loading.running.result()
    connection.execute("RESET threads")


def update(connection: DuckDBPyConnection, table: str, changes: Sequence[str]) -> None:
    """Each change is the part of an UPDATE from SET to a WHERE clause. A large table is changed stretch by stretch."""
    ((size,),) = connection.execute(f"SELECT count(*) FROM {table}").fetchall()
    if size <= _UPDATED_AT_ONCE:
        for change in changes:
            connection.execute(f"UPDATE {table} {change}")
        return
    connection.execute(_WRITE_OUT)  # which also settles the numbers of the rows
    ((last,),) = connection.execute(f"SELECT max(rowid) FROM {table}").fetchall()
    for first in range(0, last + 1, _UPDATED_AT_ONCE):
        stretch = f"{table}.rowid BETWEEN {first} AND {first + _UPDATED_AT_ONCE - 1}"
        for change in changes:
            connection.execute(f"UPDATE {table} {change} AND {stretch}")
        connection.execute(_WRITE_OUT)
