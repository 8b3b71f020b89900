"""The build that a server answers from. After a rebuild it keeps to the old one until the new one is ready."""

import asyncio
import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from kg.display import Progress
from kg.problems import KgError
from kg.saving import scratch_folder
from kg.sparql import cache
from kg.sparql.parts import Parts
from kg.sparql.reach import reach_of
from kg.sparql.triple_store import Build, version_of

_SECONDS_BETWEEN_LOOKS = 0.2
# Takes a query and the parts that it needs. Returns the few N-Triples that answer it, or None if it needs a store.
type InScope = Callable[[Build, str, Parts], str | None]


class TripleSource(NamedTuple):
    """Where a query's triples are: in a store on disk, or else here, as N-Triples."""

    prefixes: dict[str, str]
    kept: cache.Kept | None
    triples: str = ""


class Follower:
    def __init__(self, graph: Path, progress: Progress | None = None) -> None:
        self.graph, self._progress = graph, progress
        self._folder = cache.folder_of(graph)
        self._build, self._held = self._hold()
        self._loading, self._is_stopped = asyncio.Lock(), False
        self._renewal: asyncio.Task[None] | None = None
        self._warming: asyncio.Task[None] | None = None
        self._seen, self._failure = self._build.version, ""

    def _advance(self, done: int, total: int) -> None:
        """A thread cannot be interrupted, so a load looks between its steps whether the server has been stopped."""
        if self._is_stopped:
            raise KgError("The server was stopped.")
        if self._progress:
            self._progress(done, total)

    def _hold(self) -> tuple[Build, ExitStack]:
        """The present build, under a second name that a rebuild does not replace. This takes no room until then."""
        with ExitStack() as held:
            path = Build(self.graph, self._folder).graph  # an unreadable graph is refused under its own name
            # Where there can be no such name, the graph's own is used, and requests wait for each new build.
            with suppress(KgError, OSError):
                link = held.enter_context(scratch_folder(self._folder)) / self.graph.name
                os.link(self.graph.resolve(), link)
                path = link
            return Build(path, self._folder), held.pop_all()

    @property
    def _is_held(self) -> bool:
        with suppress(OSError):
            return version_of(self._build.graph) == self._build.version
        return False

    @property
    def path(self) -> Path:
        """The file that pages read. If the graph is gone or unreadable, that is left for them to say."""
        return self._build.graph if self.graph.exists() and self._is_held and not self._failure else self.graph

    def _prepare(self) -> tuple[Build, ExitStack]:
        build, held = self._hold()
        # If the disk is full, the next query that needs the store says so.
        with suppress(KgError):
            if cache.stores(self._folder):
                build.keep({}, self._advance)
        return build, held

    async def _renew(self) -> None:
        async with self._loading:
            try:
                build, held = await asyncio.to_thread(self._prepare)
            except KgError as error:
                self._failure = str(error)
                return
            self._held.close()
            self._build, self._held, self._failure = build, held, ""

    async def follow(self) -> None:
        """Begin to prepare a new build, if there is one. Wait for it only if that is quick, or the old one is gone."""
        while True:
            if not self._renewal or self._renewal.done():
                try:
                    version = version_of(self.graph)
                except OSError:
                    return
                if version == self._seen and (self._is_held or self._failure):
                    return
                self._seen, self._renewal = version, asyncio.create_task(self._renew())
            if self._is_held and not self._build.is_small and not self._failure:
                return
            await asyncio.shield(self._renewal)

    async def watch(self) -> None:
        """Follows rebuilds until it is cancelled, which also ends any load."""
        try:
            while True:
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
                await self.follow()
        finally:
            self._is_stopped = True

    def close(self) -> None:
        self._held.close()

    async def _load(self, needed: Parts) -> None:
        async with self._loading:
            build = self._build
            await asyncio.to_thread(build.keep, build.parts if build.is_small else needed, self._advance)

    async def _warm(self, needed: Parts) -> None:
        with suppress(KgError):
            await self._load(needed)

    @property
    def prefixes(self) -> dict[str, str]:
        return self._build.prefixes

    def must_load_all(self, query: str) -> bool:
        return not self._build.kept(self._build.parts) and reach_of(query, self.prefixes) is None

    async def source_for(self, query: str, in_scope: InScope) -> TripleSource:
        """
        Raises:
            KgError: the graph cannot be read, or its triples cannot be written.
        """
        while True:
            await self.follow()
            if self._failure:
                raise KgError(self._failure)
            build = self._build
            needed = await asyncio.to_thread(build.needs, query)
            if kept := build.kept(needed):
                return TripleSource(build.prefixes, kept)
            try:
                if (triples := await asyncio.to_thread(in_scope, build, query, needed)) is not None:
                    if build.is_much_asked and (not self._warming or self._warming.done()):
                        self._warming = asyncio.create_task(self._warm(needed))
                    return TripleSource(build.prefixes, None, triples)
                await self._load(needed)
            except KgError:
                # The build may have given way to the next meanwhile, or its folder been deleted.
                if (self._is_held and build is self._build) or not self.graph.exists():
                    raise
