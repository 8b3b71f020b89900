"""The one client for SPARQL endpoints and web APIs: with a timeout, and with patience for servers that are busy."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from time import sleep
from urllib.error import HTTPError, URLError

import pyoxigraph
from SPARQLWrapper import POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import EndPointInternalError, SPARQLWrapperException

from kg import resources
from kg.export.terms import PREFIXES
from kg.problems import KgError
from kg.sparql.results import ResultRows, as_rows

PROLOGUE = "".join(f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in PREFIXES.items())
TIMEOUT, ATTEMPTS = 70, 5
LONGEST_WAIT = 600
LONGEST_LAG = 1800  # Wikidata's servers may lag for ten minutes or more
_WAIT_IF_TOLD_TO_SLOW_DOWN = 60


class TryAgain(Exception):
    """An answer that is no use, though the next may be."""

    def __init__(self, cause: str, retry_after: str | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class Lagging(TryAgain):
    """The server works, but asks programs to hold back until its copies have caught up."""


def _seconds(retry_after: str | None) -> float | None:
    with suppress(ValueError, TypeError):
        if retry_after and retry_after.strip().isdecimal():
            return int(retry_after)
        return max(0, (parsedate_to_datetime(retry_after or "") - datetime.now(UTC)).total_seconds())
    return None


def _after_lag[T](url: str, request: Callable[[], T]) -> T:
    waited = 0.0
    while True:
        try:
            return request()
        except Lagging as lag:
            # The pauses grow from five seconds to a minute.
            wait = max(_seconds(lag.retry_after) or 0, min(5 + waited / 2, 60))
            if waited + wait > LONGEST_LAG:
                raise KgError(f"{url} has been lagging for too long ({lag}). Try again later.") from None
        if not waited:
            logging.getLogger("kg").warning("%s is lagging. Waiting for up to %d minutes.", url, LONGEST_LAG // 60)
        sleep(wait)
        waited += wait


def persist[T](url: str, request: Callable[[], T], attempts: int = ATTEMPTS) -> T:
    """Ask until there is a whole answer, waiting as long as the server says."""
    for attempt in range(attempts):
        wait: float | None = None
        try:
            return _after_lag(url, request)
        except HTTPError as error:
            if error.code != 429 and error.code < 500:
                raise KgError(
                    f"{url} refused the request: {error.code} {error.read(300).decode(errors='replace')}"
                ) from None
            cause = f"{error.code} {error.reason} {error.read(300).decode(errors='replace')}".strip()
            wait = _seconds(error.headers.get("Retry-After"))
            wait = _WAIT_IF_TOLD_TO_SLOW_DOWN if wait is None and error.code == 429 else wait
        except TryAgain as error:
            cause, wait = str(error), _seconds(error.retry_after)
        except URLError as error:
            raise KgError(f"{url} cannot be reached ({error.reason}). Check the address and the network.") from None
        except (EndPointInternalError, HTTPException, OSError, ValueError, SyntaxError) as error:
            cause = f"a failed or cut answer: {' '.join(str(error).split())[:300]}"
        except SPARQLWrapperException as error:
            raise KgError(f"{url} refused the query: {' '.join(str(error).split())[:500]}") from None
        if attempt + 1 == attempts or (wait or 0) > LONGEST_WAIT:
            break
        sleep(0.25 * 3**attempt if wait is None else wait)
    raise KgError(f"{url} gave no usable answer ({cause}). Try again later.")


def ask(url: str, query: str, agent: str = f"histkg/{resources.VERSION}", attempts: int = ATTEMPTS) -> ResultRows:
    client = SPARQLWrapper(url, agent=agent)
    client.setQuery(query)
    if client.isSparqlUpdateRequest():
        raise KgError("That is an update, and only queries are sent.")
    is_graph = client.queryType in ("CONSTRUCT", "DESCRIBE")
    client.setReturnFormat("turtle" if is_graph else "json")
    client.setOnlyConneg(True)
    client.setMethod(POST)
    client.setTimeout(TIMEOUT)

    def request() -> ResultRows:
        with client.query().response as response:
            body = response.read()
        if is_graph:
            return as_rows([quad.triple for quad in pyoxigraph.parse(body, pyoxigraph.RdfFormat.TURTLE)])
        columns, rows = as_rows(pyoxigraph.parse_query_results(body, pyoxigraph.QueryResultsFormat.JSON))
        return columns, iter(list(rows))

    return persist(url, request, attempts)
