"""What a server that takes decisions keeps between requests, and who may give it one."""

import importlib
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

from starlette.requests import Request

from kg import workers
from kg.identity import decisions, pooling, side_files
from kg.identity.decisions import Decision
from kg.identity.ledger import Ledger
from kg.identity.pooling import Change
from kg.identity.reviewing import Agenda, Row
from kg.identity.side_files import SideFiles
from kg.problems import KgError, counted
from kg.saving import graph_lock
from kg.sparql.triple_store import version_of
from kg.store import database
from kg.web.messages import without_folder

LOOPBACK = ("localhost", "127.0.0.1", "::1")
_AFTER_NEXT_BUILD = "Your decisions are stored, but the pages will show them only after the next kg build."


class Listed(NamedTuple):
    """The questions of one build."""

    version: str
    agenda: Agenda
    stored: list[Decision]
    sorts: dict[str, list[Row]]  # those that were open when they were listed
    ledger: Ledger


class Act(NamedTuple):
    """What one key or button did, and all that is needed to go back to before it."""

    id: str
    change: Change
    address: str
    listed: Listed | None

    def __str__(self) -> str:
        verb, rows = ("Stored", self.change.added) if self.change.added else ("Took back", self.change.withdrawn)
        return f"{verb} {rows[-1]}" + (f", with {len(rows) - 1:,} more." if rows[1:] else ".")


def is_own(request: Request) -> bool:
    """Whether it comes from this machine and one of this server's pages. --allow-host and --allow-origin add none."""
    own = f"http://{request.headers.get('Host')}"
    # A browser names the origin of every POST, and of any other request whose answer another site could read.
    origin = request.headers.get("Origin", None if request.method == "POST" else own)
    return (
        bool(request.client and request.client.host in LOOPBACK) and request.url.hostname in LOOPBACK and origin == own
    )


def _get_ready() -> None:
    """Spares the first decision the wait for these."""
    for module in ("kg.building.writing", "pandas", "pydantic"):
        importlib.import_module(module)


@workers.garbage_collection_paused()
def _applied(graph: Path) -> tuple[str, str]:
    """The build that has the decisions, and what it lacks of them."""
    from kg.building import writing  # here, since the server itself would start the slower for it

    with graph_lock(graph):
        writing.apply_decisions(graph)
        with database.opened(graph) as connection:
            [(unfit,)] = connection.execute("SELECT count(*) FROM decisions WHERE NOT applied").fetchall()
        notice = f"{counted(unfit, 'decision')} could not be applied. “Your decisions” says why." if unfit else ""
        return version_of(graph), notice


class Desk:
    def __init__(self, graph: Path) -> None:
        self.graph, self.token = graph, secrets.token_urlsafe()
        self.acts: list[Act] = []
        self._listed: Listed | None = None
        self._listing, self._changing = threading.Lock(), threading.Lock()
        self._thread = ThreadPoolExecutor(1)
        self._applying: Future[None] | None = None
        self._notice = "", ""  # a build, and what it lacks of the decisions
        self._checked_files()
        # In the server's own process, applying decisions would hold up the next question.
        self._process = workers.started_afresh(1)
        self._process.submit(_get_ready)

    def _checked_files(self) -> tuple[SideFiles, str | None]:
        """Where the decisions are, and in which encoding. A build may have changed both."""
        with database.opened(self.graph) as connection:
            info = database.info(connection)
            files = SideFiles.noted_in(self.graph, info)
            side_files.refuse_if_parted(connection, self.graph, files)
        if files.decisions.suffix.lower() == ".xlsx":
            raise KgError(f"Decisions are stored as CSV. Save {files.decisions.name} so, and name that in kg.toml.")
        return files, info.get("encoding")

    def shown_to(self, request: Request) -> Desk | None:
        return self if is_own(request) else None

    def said(self, error: Exception) -> str:
        return without_folder(str(error), self.graph)

    def stored(self, info: dict[str, str]) -> list[Decision]:
        rows = decisions.read(SideFiles.noted_in(self.graph, info).decisions, info.get("encoding"))
        return [one for one in rows if any(one.marks)]

    def listed(self, afresh: bool) -> Listed:
        """The questions keep their order while they are gone through, though each decision makes a new build."""
        if afresh:
            self.await_effect()
        with self._listing:
            if (old := self._listed) and not afresh:
                return old
            version = version_of(self.graph)
            with database.opened(self.graph) as connection:
                info = database.info(connection)
                old = old if old and old.version == version else None
                agenda = old.agenda if old else Agenda(connection)
            stored = self.stored(info)
            sorts = old.sorts if old and old.stored == stored else agenda.still_open(stored)
            ledger = Ledger.load(SideFiles.noted_in(self.graph, info).links)
            self._listed = Listed(version, agenda, stored, sorts, ledger)
            return self._listed

    def _store(self, change: Callable[[list[Decision]], Change]) -> Change:
        with graph_lock(self.graph):
            made = pooling.amend(*self._checked_files(), change)
        if any(made):
            if self._applying:
                self._applying.cancel()  # if it has not begun, the next turn does its work too
            self._applying = self._thread.submit(self._apply)
        return made

    def _apply(self) -> None:
        with self._changing:
            try:
                self._notice = self._process.submit(_applied, self.graph).result()
            except Exception as error:
                self._notice = version_of(self.graph), f"{_AFTER_NEXT_BUILD} {self.said(error)}"

    def decide(self, change: Callable[[list[Decision]], Change], address: str) -> None:
        with self._changing:
            if any(made := self._store(change)):
                self.acts.append(Act(secrets.token_hex(8), made, address, self._listed))

    def undo(self, id_: str) -> str:
        """Returns the address at which it was decided."""
        with self._changing:
            if not self.acts or self.acts[-1].id != id_:
                raise KgError("That is no longer the last decision. Take it back in the list of decisions.")
            self._store(lambda _: self.acts[-1].change.reversed())
            act = self.acts.pop()
        self._listed = act.listed
        return act.address

    def await_effect(self) -> None:
        wait([self._applying] if self._applying else [], 30)

    def state(self) -> dict[str, object]:
        """How far the pages show the decisions."""
        if self._applying and not self._applying.done():
            return {"settled": False, "notice": "Bringing the pages up to date…"}
        version, notice = self._notice
        return {"settled": True, "notice": notice if self.graph.exists() and version == version_of(self.graph) else ""}

    def close(self) -> None:
        self._thread.shutdown()
        self._process.shutdown()
