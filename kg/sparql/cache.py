"""The triples that are kept beside a graph, in GRAPH.sparql.

A store there is never changed. To add parts, or to follow a rebuild, a copy of it is changed and then moved into
place. The copy shares its files with the original, so it costs next to nothing.
"""

import shutil
from collections.abc import Collection
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pyoxigraph import NamedNode, RdfFormat, Store

from kg.display import Progress
from kg.formats.files import TRIPLES_ENDING
from kg.saving import scratch_folder
from kg.sparql import parts
from kg.sparql.parts import Parts
from kg.store import database
from kg.store.database import literal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# To replace a subject's triples takes several times as long as to load them, so beyond this share all are loaded anew.
_MOST_CHANGED = 0.15
_STORE, _CONTENTS, _DIGESTS = "store", "contents.txt", "digests.parquet"


def _seal(folder: Path) -> str:
    """The name of a store's folder. It no longer fits once a file in it is changed or deleted."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    listing = [(path.name, (status := path.stat()).st_size, status.st_mtime_ns) for path in files]
    return blake2b(repr(listing).encode() + (folder / _CONTENTS).read_bytes(), digest_size=12).hexdigest()


class Kept(NamedTuple):
    folder: Path
    version: str  # of the graph that it was made from
    keys: frozenset[str]  # of the parts that it holds

    @property
    def store(self) -> str:
        return str(self.folder / _STORE)

    @property
    def is_intact(self) -> bool:
        with suppress(OSError):
            return _seal(self.folder) == self.folder.name
        return False

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def folder_of(graph: Path) -> Path:
    return graph.with_name(graph.name + TRIPLES_ENDING)


def stores(folder: Path) -> list[Kept]:
    """Those that are intact, the fullest first."""
    found = []
    for path in folder.glob(f"[!.]*/{_CONTENTS}"):
        with suppress(OSError, ValueError):
            version, *keys = path.read_text(encoding="ascii").split()
            found.append(Kept(path.parent, version, frozenset(keys)))
    return sorted((one for one in found if one.is_intact), key=lambda one: -len(one.keys))


def load(connection: DuckDBPyConnection, store: Store, wanted: Parts, progress: Progress | None) -> None:
    for batch in parts.batches(connection, [one.select() for one in parts.joined(wanted.values())], progress):
        store.bulk_load(batch, RdfFormat.N_TRIPLES, lenient=True)


def _write_digests(connection: DuckDBPyConnection, held: Parts, path: Path) -> None:
    """For each subject, a number that changes when any of its triples does."""
    lines = " UNION ALL ".join(["SELECT '' AS lines", *(one.select() for one in parts.joined(held.values()))])
    connection.execute(f"""
        COPY (SELECT split_part(lines, ' ', 1) AS subject, (sum(md5_number_lower(lines)) % {2**63})::BIGINT AS digest
              FROM ({lines}) WHERE lines <> '' GROUP BY 1)
        TO {literal(path)} (FORMAT parquet)""")


def _catch_up(connection: DuckDBPyConnection, old: Kept, held: Parts, new: Path) -> Store | None:
    """A copy of the old store, with the triples of each changed subject replaced. None if too many have changed."""
    _write_digests(connection, held, new / _DIGESTS)
    before, after = literal(old.folder / _DIGESTS), literal(new / _DIGESTS)
    connection.execute(f"""
        CREATE OR REPLACE TEMP TABLE changed_subjects AS
        SELECT subject FROM read_parquet({before}) AS a FULL JOIN read_parquet({after}) AS b USING (subject)
        WHERE a.digest IS DISTINCT FROM b.digest""")
    sizes = f"SELECT (SELECT count(*) FROM changed_subjects), (SELECT count(*) FROM read_parquet({after}))"
    ((changed, subjects),) = connection.execute(sizes).fetchall()
    if changed > _MOST_CHANGED * subjects:
        return None
    store = _copy(old, new)
    for (subject,) in database.stream(connection.execute("FROM changed_subjects")):
        for quad in list(store.quads_for_pattern(NamedNode(subject[1:-1]), None, None)):
            store.remove(quad)
    selects = [
        one._replace(rows=f"(FROM (FROM {one.rows}) WHERE {one.subject.spelled} IN (FROM changed_subjects))").select()
        for one in parts.joined(held.values())
    ]
    for batch in parts.batches(connection, selects):
        store.load(batch, RdfFormat.N_TRIPLES, lenient=True)
    return store


def _copy(old: Kept, new: Path) -> Store:
    Store.read_only(old.store).backup(new / _STORE)
    return Store(new / _STORE)


def _fill(
    connection: DuckDBPyConnection,
    version: str,
    every: Parts,
    wanted: Parts,
    old: Kept | None,
    new: Path,
    progress: Progress | None,
) -> None:
    import duckdb

    store, missing = None, wanted
    # If the old store cannot be read after all, or another process removes it, everything is loaded anew.
    with suppress(OSError, RuntimeError, duckdb.Error):
        if old and old.keys <= every.keys():
            held = {key: part for key, part in every.items() if key in old.keys}
            store = _copy(old, new) if old.version == version else _catch_up(connection, old, held, new)
            missing = {key: part for key, part in wanted.items() if key not in held}
    if store is None:
        shutil.rmtree(new / _STORE, ignore_errors=True)
        store, missing = Store(new / _STORE), wanted
    if missing or not (new / _DIGESTS).exists():
        load(connection, store, missing, progress)
        store.optimize()
        _write_digests(connection, wanted, new / _DIGESTS)
    store.flush()
    (new / _CONTENTS).write_text("\n".join([version, *wanted]), encoding="ascii")


def renewed(
    connection: DuckDBPyConnection,
    folder: Path,
    version: str,
    every: Parts,
    needed: Collection[str],
    progress: Progress | None = None,
) -> Kept:
    """A new store for this build of the graph, with the parts that are needed and all that were kept before.

    Raises:
        KgError: the folder cannot be written to, or the disk is full.
    """
    earlier = list(folder.glob("[!.]*"))
    old = min(stores(folder), key=lambda one: one.version != version, default=None)
    wanted = {key: part for key, part in every.items() if key in needed or (old and key in old.keys)}
    connection.execute(f"SET memory_limit = '{database.MEMORY_LIMIT}'")
    with scratch_folder(folder) as scratch:
        (new := scratch / "new").mkdir()
        _fill(connection, version, every, wanted, old, new, progress)
        kept = Kept(new.rename(folder / _seal(new)), version, frozenset(wanted))
    for path in earlier:
        shutil.rmtree(path, ignore_errors=True)
    return kept
