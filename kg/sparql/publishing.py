"""Loading a graph into a store that the user runs, by the Graph Store Protocol."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from urllib import request
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit

from kg.export import formats
from kg.export.options import Options
from kg.export.terms import PREFIXES
from kg.problems import KgError

PASSWORD_VARIABLE = "KG_PASSWORD"
TIMEOUT = 3600  # a store may load for a long time before it answers


class _Body:
    """A file that can be sent again, since a password is given only when the store asks for it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __iter__(self) -> Iterator[bytes]:
        with open(self._path, "rb") as file:
            yield from iter(lambda: file.read(2**20), b"")


def _holds_other_data(opener: request.OpenerDirector, address: str) -> bool:
    with suppress(OSError, HTTPException):
        with opener.open(request.Request(address, headers={"Accept": "application/n-triples"}), timeout=60) as answer:
            start = answer.read(2**16)
            return bool(start.strip()) and PREFIXES["kg"].encode() not in start
    return False


def publish(graph: Path, url: str, named_graph: str | None, user: str | None, with_text: bool) -> str:
    """Returns the address that now holds the graph. PUT replaces what was there, so nothing stale is left."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.username:
        raise KgError(
            "Give the store's Graph Store address, such as http://localhost:7878/store, and any user with --user."
        )
    passwords = request.HTTPPasswordMgrWithDefaultRealm()
    if user:
        passwords.add_password(None, url.partition("?")[0], user, os.environ.get(PASSWORD_VARIABLE, ""))
    opener = request.build_opener(request.HTTPDigestAuthHandler(passwords), request.HTTPBasicAuthHandler(passwords))
    address = (
        f"{url}{'&' if parts.query else '?'}graph={quote(named_graph, safe='')}"
        if named_graph
        else url + "?default" * (not parts.query)
    )
    if address != url and not named_graph and _holds_other_data(opener, address):
        raise KgError(
            f"The default graph at {url} holds other data. Use --named-graph IRI, or replace it with {address}"
        )
    with tempfile.TemporaryDirectory() as folder:
        dump = formats.export(graph, Path(folder) / "graph.nt", None, Options(), with_text)
        # N-Triples is also Turtle, which every store takes.
        headers = {"Content-Type": "text/turtle", "Content-Length": str(dump.stat().st_size)}
        try:
            opener.open(request.Request(address, _Body(dump), headers, method="PUT"), timeout=TIMEOUT).close()
        except HTTPError as error:
            remedy = (
                f"Give --user, with the password in {PASSWORD_VARIABLE}."
                if error.code in (401, 403)
                else "Check that this is its Graph Store address."
            )
            raise KgError(f"{address} refused the graph: {error.code} {error.reason}. {remedy}") from None
        except (OSError, HTTPException, ValueError) as error:
            raise KgError(
                f"{address} did not take the graph ({getattr(error, 'reason', error)}). Is the store running?"
            ) from None
    return address
