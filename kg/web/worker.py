"""A process that answers SPARQL queries, one at a time. The engine cannot be interrupted, but this can be killed."""

import io
import pickle
import re
import secrets
import signal
import string
import sys
from functools import lru_cache
from typing import IO, NamedTuple, cast

import pyoxigraph
from pyoxigraph import QueryResultsFormat, QueryTriples, RdfFormat, Store

from kg.sparql.damage import is_damage

MAX_ANSWER_BYTES = 256 * 2**20
MAX_MEMORY_BYTES = 4 * 2**30
UNREADABLE = 503  # the status when the store cannot be read
_ESCAPED_LETTER = re.compile(r"\\(?:u00|U000000)([4-7][0-9A-Fa-f])")


class QueryJob(NamedTuple):
    store: str | None  # a folder. With none, the query is asked of `triples`
    triples: str
    query: str
    prefixes: dict[str, str]
    results_type: str | None  # the media types that the client accepts for each sort of answer
    rdf_type: str | None
    max_rows: int
    seconds: float


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def refuse_service(query: str, prefixes: dict[str, str]) -> None:
    """The engine's own parser tells whether SERVICE is a keyword here, so no second parser can disagree with it.

    Each occurrence is replaced by random letters. That is harmless in a literal, an IRI or a name, and a syntax error
    in place of the keyword.
    """
    plain = _ESCAPED_LETTER.sub(
        lambda found: letter if (letter := chr(int(found[1], 16))).isalpha() else found[0], query
    )
    spellings = {
        found: "".join(secrets.choice(string.ascii_lowercase) for _ in found)
        for found in re.findall("(?i)service", plain)
    }
    if spellings:
        try:
            Store().query(re.sub("(?i)service", lambda found: spellings[found[0]], plain), prefixes=prefixes)
        except SyntaxError:
            raise Refusal(400, "The query uses SERVICE, which this endpoint does not allow, or is not valid.") from None


class _Limited(io.BytesIO):
    """Takes an answer in a format with one row to a line."""

    def __init__(self, most: int, headers: int) -> None:
        super().__init__()
        self._most, self._rows = most, -headers

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._rows += bytes(data).count(b"\n")
        if self._rows > self._most or self.tell() > MAX_ANSWER_BYTES:
            limit = f"{self._most:,} rows" if self._rows > self._most else f"{MAX_ANSWER_BYTES >> 20} MB"
            raise Refusal(500, f"The answer has more than {limit}. Add a LIMIT, or use kg query or kg export.")
        return super().write(data)


@lru_cache(maxsize=1)
def _store(path: str) -> Store:
    return Store.read_only(path)


def answer(job: QueryJob) -> tuple[str, bytes]:
    refuse_service(job.query, job.prefixes)
    store = _store(job.store) if job.store else Store()
    if job.triples:
        store.load(job.triples, RdfFormat.N_TRIPLES, lenient=True)
    result = store.query(job.query, prefixes=job.prefixes)
    media_type = job.rdf_type if isinstance(result, QueryTriples) else job.results_type
    if media_type is None:
        raise Refusal(406, "None of the accepted media types can hold this sort of answer.")
    lines = _Limited(job.max_rows, not isinstance(result, QueryTriples))
    if isinstance(result, QueryTriples):
        result.serialize(cast(IO[bytes], lines), RdfFormat.N_TRIPLES)
        triples = pyoxigraph.parse(lines.getvalue(), RdfFormat.N_TRIPLES, lenient=True)
        body = pyoxigraph.serialize(triples, format=RdfFormat.from_media_type(media_type), prefixes=job.prefixes)
    else:
        result.serialize(cast(IO[bytes], lines), QueryResultsFormat.TSV)
        body = pyoxigraph.parse_query_results(lines.getvalue(), QueryResultsFormat.TSV).serialize(
            format=QueryResultsFormat.from_media_type(media_type)
        )
    return media_type, body or b""


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, resource.getrlimit(resource.RLIMIT_DATA)[1]))
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        job = QueryJob(*pickle.load(sys.stdin.buffer))
        if sys.platform != "win32":
            signal.alarm(int(job.seconds) + 5)  # in case the server is no longer there to kill it
        reply: tuple[int, str, bytes]
        try:
            reply = (200, *answer(job))
        except Refusal as error:
            reply = error.status, "text/plain", str(error).encode()
        except SyntaxError as error:
            reply = (
                400,
                "text/plain",
                f"The query is not valid SPARQL, and updates are not offered: {error}"[:1000].encode(),
            )
        except (OSError, RuntimeError, ValueError) as error:
            reply = UNREADABLE if is_damage(error) else 500, "text/plain", f"The query failed: {error}"[:1000].encode()
        if sys.platform != "win32":
            signal.alarm(0)
        sys.stdout.buffer.write(f"{reply[0]} {reply[1]} {len(reply[2])}\n".encode() + reply[2])
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
