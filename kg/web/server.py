"""The web application, and who may talk to it."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import asynccontextmanager, closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kg.display import Progress
from kg.problems import KgError
from kg.web.desk import LOOPBACK, Desk
from kg.web.endpoint import MAX_QUERY_BYTES, SparqlService
from kg.web.following import Follower
from kg.web.pages import documents, entities, maps, networks, overview, questions, review
from kg.web.site import Download, Site, failure
from kg.web.worker import Refusal


class Access(NamedTuple):
    host: str
    port: int
    hosts: Sequence[str]
    origins: Sequence[str]
    review: bool = False


def _in_address(host: str) -> str:
    """An IPv6 address stands in brackets."""
    return f"[{host}]" if ":" in host else host


class _Guard:
    """A page on another site can send requests here, and by changing its DNS can even pose as this site."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._origins = app, access.origins
        self._hosts = {name.lower() for name in (*map(_in_address, LOOPBACK), access.host, *access.hosts)} - {
            "0.0.0.0",
            "::",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["X-Content-Type-Options"] = "nosniff"
            await send(message)

        app = self._app
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            host, origin = headers.get("Host", "").lower(), headers.get("Origin")
            name, _, port = host.rpartition(":")
            if (name if port.isdecimal() else host) not in self._hosts:
                app = PlainTextResponse("This server does not answer to that host name. See --allow-host.", 403)
            elif origin and origin.partition("://")[2] != host and not {origin, "*"} & set(self._origins):
                app = PlainTextResponse("Pages from that origin may not read this graph. See --allow-origin.", 403)
        await app(scope, receive, send_guarded)


class _Following:
    """Gives the pages the same build as the endpoint."""

    def __init__(self, app: ASGIApp, follower: Follower, site: Site) -> None:
        self._app, self._follower, self._site = app, follower, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._follower.follow()
            self._site.graph = self._follower.path
        await self._app(scope, receive, send)


def application(follower: Follower, access: Access, seconds: float, max_rows: int) -> Starlette:
    endpoint, site = SparqlService(follower, seconds, max_rows), Site(follower.graph)
    desk = Desk(follower.graph) if access.review else None
    entity = entities.Entities(site, endpoint).handle

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        await endpoint.pool.warm()
        warming = asyncio.create_task(asyncio.to_thread(site.warm))
        watching = asyncio.create_task(follower.watch())
        yield
        watching.cancel()
        await warming
        await endpoint.pool.close()
        if desk:
            await asyncio.to_thread(desk.close)

    routes = [
        Route("/sparql", endpoint.handle, methods=["GET", "POST"]),
        Route("/", site.route(overview.front)),
        Route("/search", site.route(overview.search)),
        Route("/documents", site.route(overview.documents)),
        Route("/problems", site.route(overview.problems)),
        Route("/map", partial(maps.page, site)),
        Route("/entity/{id}", entity),
        Route("/document/{id:path}", site.route(documents.document)),
        Route("/passage/{id}", site.route(documents.passage)),
        Route("/network", partial(networks.page, site)),
        *questions.Questions(site, endpoint).routes(),
        *(review.Review(site, desk).routes() if desk else ()),
        Mount("/static", StaticFiles(packages=[("kg.web", "static")])),
        # Where base_iri points at this server, an entity's IRI is its address.
        Route("/{base:path}/{id}", entity),
        Route("/{id}", entity),
    ]
    sharing = Middleware(
        CORSMiddleware, allow_origins=access.origins, allow_methods=["GET", "POST"], allow_headers=["*"]
    )
    handlers = dict.fromkeys((KgError, Refusal, Download, HTTPException), partial(failure, follower.graph))
    middleware = [Middleware(_Guard, access), sharing]
    # A decision must show at once, so with a desk the pages do not wait for the endpoint.
    middleware += [] if desk else [Middleware(_Following, follower, site)]
    app = Starlette(False, routes, middleware, handlers, lifespan=lifespan)
    app.state.desk = desk
    return app


def _run(server: uvicorn.Server, listener: socket.socket) -> None:
    """In a thread of its own, since a notebook's main thread has an event loop already."""
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(server.run, [listener])
        try:
            while not wait([running], 0.2).done:  # an endless wait cannot be interrupted on Windows
                pass
        finally:
            server.should_exit = True
        running.result()


def serve(
    graph: Path,
    access: Access,
    seconds: float,
    max_rows: int,
    ready: Callable[[str], None],
    progress: Progress | None = None,
) -> None:
    if access.review and access.host not in LOOPBACK:
        raise KgError(f"With --host {access.host}, others could change your decisions. Leave out --host or --review.")
    access = access._replace(origins=[origin.rstrip("/") for origin in access.origins])
    with closing(Follower(graph, progress)) as follower:
        _listen(application(follower, access, seconds, max_rows), access, ready)


def _listen(app: Starlette, access: Access, ready: Callable[[str], None]) -> None:
    try:
        listener = socket.create_server(
            (access.host, access.port), family=socket.AF_INET6 if ":" in access.host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise KgError(
            f"Cannot listen on {access.host}, port {access.port} ({error}). Choose another with --port."
        ) from None
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        ready(f"http://{_in_address(access.host)}:{listener.getsockname()[1]}")
        # The limit on a request's head leaves room for a query of the largest size in the address.
        config = uvicorn.Config(
            app,
            log_level="warning",
            http="h11",
            h11_max_incomplete_event_size=4 * MAX_QUERY_BYTES,
            timeout_graceful_shutdown=1,
            proxy_headers=False,
        )
        _run(uvicorn.Server(config), listener)
