"""The id register: which id each record was given. Rows are only ever added, so an id is never lost or reused."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg.facts.mentions import digest
from kg.formats import spreadsheets
from kg.identity.clusters import Clusters
from kg.problems import KgError
from kg.saving import save

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

HEADERS = ["id", "record", "anchor", "kind", "name"]


class Redirect(NamedTuple):
    old_id: str
    entity_id: str


class Issued(NamedTuple):
    moved: dict[str, str]  # the records whose entity id is not their own id
    redirects: list[Redirect]

    def entity_of(self, record: str | None) -> str | None:
        return record and self.moved.get(record, record)


def _read(path: Path) -> Iterator[list[str]]:
    if not path.exists():
        return
    try:
        with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
            for number, row in enumerate(filter(None, csv.reader(file)), 1):
                if len(row) != len(HEADERS) or not all(cell.isascii() and cell.isalnum() for cell in row[:3]):
                    raise KgError(
                        f"{path}, row {number}: the id register is damaged. Restore it from a copy or from git."
                    )
                if row != HEADERS:
                    yield row
    except (OSError, csv.Error) as error:
        raise KgError(
            f"{path}: the id register cannot be read ({error}). Restore it from a copy or from git."
        ) from None


def issue(connection: "DuckDBPyConnection", clusters: Clusters, path: Path) -> Issued:
    """Each id belongs to the first record that had it and is still there. An entity takes the oldest id among its
    records, and their other ids redirect to it. When a merge is undone, each id so goes back to its record.
    """
    records = connection.execute("SELECT record_id, anchor, kind, name FROM distinct_records ORDER BY ALL").fetchall()
    present, by_anchor = (
        {record for record, *_ in records},
        {anchor: record for record, anchor, *_ in reversed(records)},
    )
    owners: dict[str, str | None] = {}
    listed = set()
    for id_, record, anchor, *_ in _read(path):
        listed.add(record)
        owners[id_] = owners.get(id_) or (record if record in present else by_anchor.get(anchor))
    ids: dict[str, str] = {}
    redirects = []
    for id_, owner in owners.items():
        if owner and (kept := ids.setdefault(clusters.root(owner), id_)) != id_:
            redirects.append(Redirect(id_, kept))
    moved, added = {}, []
    for record, anchor, kind, name in records:
        root = clusters.root(record)
        is_new = root not in ids
        if is_new:
            id_ = root
            while id_ in owners:
                id_ = "e" + digest(id_)
            ids[root], owners[id_] = id_, record
        if is_new or record not in listed:
            added.append((ids[root], record, anchor, kind, name))
        if ids[root] != record:
            moved[record] = ids[root]
    if added:
        new = spreadsheets.as_csv(HEADERS, added)
        before = path.read_bytes().rstrip(b"\r\n") if path.exists() else b""
        save(path, before + new[new.index(b"\r\n") :] if before else new)
    return Issued(moved, sorted(redirects))
