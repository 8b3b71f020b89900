"""The mapping cut into parts that can be loaded alone. Each is one predicate of one table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple

from kg.display import Progress
from kg.export.mapping import mapping
from kg.export.terms import Always, Term, Triples, constant
from kg.sparql.reach import TYPE, Reach
from kg.store import database

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_BATCH_CHARACTERS = 32 * 2**20


class Part(NamedTuple):
    rows: str  # a table, or a subquery in brackets
    subject: Term
    predicate: Term
    object: Term
    is_optional: bool

    def is_within(self, reach: Reach) -> bool:
        return any(map(self.predicate.may_be, reach.predicates)) or (
            self.predicate.may_be(TYPE) and any(map(self.object.may_be, reach.classes))
        )


type Parts = Mapping[str, Part]


def every_part(info: dict[str, str]) -> Parts:
    """Each under a key that changes when its definition does."""
    parts = (
        Part(one.rows, one.subject, constant(name) if isinstance(name, str) else name, value, is_optional)
        for one in mapping(info)
        for is_optional, said in ((False, one.always), (True, one.optional))
        for name, value in said
    )
    return {blake2b(repr(part).encode(), digest_size=8).hexdigest(): part for part in parts}


def within(parts: Parts, reach: Reach | None) -> Parts:
    return {key: part for key, part in parts.items() if reach is None or part.is_within(reach)}


def joined(parts: Iterable[Part]) -> list[Triples]:
    """Parts that share their rows, put together again, so that the rows are read once."""
    found: dict[tuple[str, Term], tuple[Always, Always]] = {}
    for part in parts:
        always, optional = found.setdefault((part.rows, part.subject), ([], []))
        (optional if part.is_optional else always).append((part.predicate, part.object))
    return [Triples(rows, subject, always, optional) for (rows, subject), (always, optional) in found.items()]


def batches(connection: DuckDBPyConnection, selects: Sequence[str], progress: Progress | None = None) -> Iterator[str]:
    """The N-Triples that some statements spell, in pieces of a bounded size. Progress is counted in rows."""
    if not selects:
        return
    lines = " UNION ALL ".join(selects)
    total = connection.execute(f"SELECT count(*) FROM ({lines})").fetchall()[0][0] if progress else 0
    # With more threads, DuckDB holds the lines back to keep them in order.
    connection.execute("SET threads = 1")
    batch: list[str] = []
    size = 0
    for done, (text,) in enumerate(database.stream(connection.execute(lines))):
        if size > _BATCH_CHARACTERS:
            if progress:
                progress(done - len(batch), total)
            yield "".join(batch)
            batch, size = [], 0
        batch.append(text)
        size += len(text)
    connection.execute("RESET threads")
    yield "".join(batch)
