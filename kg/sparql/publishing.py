"""Loading a graph into a store that the user runs, by the Graph Store Protocol."""

import os
import re
import tempfile
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from urllib import request
from urllib.error import HTTPError
from urllib.parse import parse_qs, quote, urlsplit

import pyoxigraph

from kg.export import formats
from kg.export.options import Options
from kg.problems import KgError
from kg.sparql.ownership import is_empty_or_ours

PASSWORD_VARIABLE = "KG_PASSWORD"
TOKEN_VARIABLE = "KG_TOKEN"
TIMEOUT = 3600  # a store may load for a long time before it answers
CHECK_TIMEOUT = 60
_LOG_IN = f"Give --user, with the password in {PASSWORD_VARIABLE}, or put the store's access token in {TOKEN_VARIABLE}."
# Turtle and its subset N-Triples, under all the names that stores give them.
_TURTLE = ("application/n-triples", "text/turtle", "application/x-turtle", "text/plain")


class _Body:
    """A file that can be sent again, since a password is given only when the store asks for it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __iter__(self) -> Iterator[bytes]:
        with open(self._path, "rb") as file:
            yield from iter(lambda: file.read(2**20), b"")


class _NoRedirects(request.HTTPRedirectHandler):
    """What another address holds, or lacks, says nothing about the graph that would be replaced."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def _opener(url: str, user: str | None) -> request.OpenerDirector:
    """It logs in as the user, if one is given, or else sends the access token, if there is one."""
    passwords = request.HTTPPasswordMgrWithDefaultRealm()
    opener = request.build_opener(
        _NoRedirects, request.HTTPDigestAuthHandler(passwords), request.HTTPBasicAuthHandler(passwords)
    )
    if user:
        passwords.add_password(None, url.partition("?")[0], user, os.environ.get(PASSWORD_VARIABLE, ""))
    elif token := os.environ.get(TOKEN_VARIABLE, "").strip():
        if not re.fullmatch("[ -~]+", token):
            raise KgError(f"{TOKEN_VARIABLE} holds a line break or a character that is not ASCII. Copy it again.")
        opener.addheaders.append(("Authorization", f"Bearer {token}"))
    return opener


def _objection(opener: request.OpenerDirector, address: str, graph: Path) -> str | None:
    """Why the graph at an address must not be replaced unasked. Whatever cannot be read may be someone's data."""
    asking = request.Request(address, headers={"Accept": "application/n-triples, text/turtle;q=0.9"})
    try:
        with opener.open(asking, timeout=CHECK_TIMEOUT) as answer:
            media_type = answer.headers.get_content_type()
            if answer.status not in (200, 204) or media_type not in _TURTLE:
                return f"could not be checked: the answer was {answer.status}, {media_type}, and not its triples."
            if not is_empty_or_ours(pyoxigraph.parse(answer, pyoxigraph.RdfFormat.TURTLE, lenient=True), graph):
                return "holds other data than this project's. Publish to another graph with --named-graph IRI."
            return "could not be checked: the answer was cut short. Try again." if answer.length else None
    except HTTPError as error:
        remedy = _LOG_IN if error.code in (401, 403) else "Check the address, or try again later."
        return None if error.code == 404 else f"could not be checked: {error.code} {error.reason}. {remedy}"
    except SyntaxError:
        return "could not be checked: the answer was not valid Turtle. Check the address."
    except (OSError, HTTPException, ValueError) as error:
        return f"could not be checked ({getattr(error, 'reason', error)}). Is the store running?"


def publish(graph: Path, url: str, named_graph: str | None, user: str | None, with_text: bool) -> str:
    """Returns the address that now holds the graph. PUT replaces what was there, so nothing stale is left."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.username:
        raise KgError(
            "Give the store's Graph Store address, such as http://localhost:7878/store, and any user with --user."
        )
    opener = _opener(url, user)
    address = url.partition("#")[0]
    # An address that names its graph is the user's word that this graph is to be replaced, whatever it holds.
    if not parse_qs(parts.query, keep_blank_values=True).keys() & {"default", "graph"}:
        chosen = f"graph={quote(named_graph, safe='')}" if named_graph else "default"
        address = f"{address.rstrip('?')}{'&' if parts.query else '?'}{chosen}"
        if objection := _objection(opener, address, graph):
            which = f"The graph {named_graph}" if named_graph else "The default graph"
            raise KgError(
                f"{which} at {url} {objection} Nothing was changed. "
                f"To replace whatever it holds, give this as the URL{', with no --named-graph' * bool(named_graph)}: "
                f"{address}"
            )
    elif named_graph and parse_qs(parts.query).get("graph") != [named_graph]:
        raise KgError(f"{url} names one graph, and --named-graph another. Give only one of them.")
    with tempfile.TemporaryDirectory() as folder:
        dump = formats.export(graph, Path(folder) / "graph.nt", None, Options(), with_text)
        # N-Triples is also Turtle, which every store takes.
        headers = {"Content-Type": "text/turtle", "Content-Length": str(dump.stat().st_size)}
        try:
            opener.open(request.Request(address, _Body(dump), headers, method="PUT"), timeout=TIMEOUT).close()
        except HTTPError as error:
            remedy = _LOG_IN if error.code in (401, 403) else "Check that this is its Graph Store address."
            raise KgError(f"{address} refused the graph: {error.code} {error.reason}. {remedy}") from None
        except (OSError, HTTPException, ValueError) as error:
            raise KgError(
                f"{address} did not take the graph ({getattr(error, 'reason', error)}). Is the store running?"
            ) from None
    return address
