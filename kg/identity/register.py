"""The id register: which id each record was given. Rows are only ever added, so an id is never lost or reused.

A build's own record ids depend on file names and offsets, and mean nothing in the next build. The register gives each
record a permanent key, made from its content when it is first seen, and notes its traits anew whenever they change.
"""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from sys import intern
from typing import NamedTuple

from kg.facts.mentions import digest
from kg.facts.traits import Sighting
from kg.formats.tabular import spreadsheets
from kg.identity.clusters import Clusters
from kg.identity.recognising import recognise
from kg.problems import KgError
from kg.saving import save

HEADERS = ["id", "record", "anchor", "kind", "name"]
# The third cell is the anchor, and after it a local record's traits.
_KEYS = re.compile(r"\w+,\w+,\w+(?:(?:\.\w*){8}\.\d*\.p?)?", re.ASCII)
_RESTORE = "Restore it from a copy or from git."


class Registration(NamedTuple):
    id: str
    sighting: Sighting  # under the record's permanent key


class Redirect(NamedTuple):
    old_id: str
    entity_id: str


class Issued(NamedTuple):
    entities: dict[str, str]  # the entity id of each record of this build
    redirects: list[Redirect]


def read(path: Path) -> Iterator[Registration]:
    if not path.exists():
        return
    try:
        with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
            for number, row in enumerate(filter(None, csv.reader(file)), 1):
                if len(row) != len(HEADERS) or not _KEYS.fullmatch(",".join(row[:3])):
                    raise KgError(f"{path}, row {number}: the id register is damaged. {_RESTORE}")
                if row != HEADERS:
                    id_, record, anchor_and_traits, kind, name = row
                    anchor, _, traits = anchor_and_traits.partition(".")
                    yield Registration(id_, Sighting(record, intern(kind), spreadsheets.restored(name), anchor, traits))
    except (OSError, csv.Error) as error:
        raise KgError(f"{path}: the id register cannot be read ({error}). {_RESTORE}") from None


class Register:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._added: list[Registration] = []
        self._holders: dict[str, list[str]] = defaultdict(list)  # the keys that had each id, the oldest id first
        self._ids: dict[str, str] = {}  # the id that each key was last given
        self.history: dict[str, list[Sighting]] = defaultdict(list)  # by permanent key
        self.records: dict[str, str] = {}  # from permanent keys to the records of this build
        self._keys: dict[str, str] = {}  # and back
        self._current: dict[str, Sighting] = {}
        for entry in read(path):
            self._note(entry)

    def _note(self, entry: Registration) -> None:
        self._holders[entry.id].append(entry.sighting.record)
        self._ids[entry.sighting.record] = entry.id
        self.history[entry.sighting.record].append(entry.sighting)

    def _add(self, entry: Registration) -> None:
        self._note(entry)
        self._added.append(entry)

    @property
    def lacks_traits(self) -> bool:
        """Whether it is missing, or was last written in format 1."""
        return not any(sightings[-1].traits for sightings in self.history.values())

    def complete(self, entries: Iterable[Registration], redirects: Iterable[Redirect]) -> None:
        """Take in what the earlier graph knew of its records."""
        first_of: dict[str, Sighting] = {}
        for entry in entries:
            known = self.history.get(entry.sighting.record)
            first_of.setdefault(entry.id, entry.sighting)
            if not known or known[-1].traits != entry.sighting.traits:
                self._add(entry._replace(id=self._ids.get(entry.sighting.record, entry.id)))
        for old_id, entity_id in redirects:
            if old_id not in self._holders:
                self._add(Registration(old_id, first_of[entity_id]))

    def follow(self, current: Sequence[Sighting]) -> None:
        """Find the registered records among those of this build, and give the others their permanent keys."""
        self._current = {one.record: one for one in current}
        self.records = recognise(self.history, current)
        self._keys = {record: key for key, record in self.records.items()}
        self._follow_relinked()
        repeats = Counter[str]()
        for one in current:
            if one.record not in self._keys:
                key = fingerprint = one.fingerprint
                while key in self.history or key in self.records:
                    repeats[fingerprint] += 1
                    key = "e" + digest(f"{fingerprint} {repeats[fingerprint]}")
                self.records[key], self._keys[one.record] = one.record, key

    def _follow_relinked(self) -> None:
        """上海 with and without its link are two records of one entity. If only one is left, it stands for both."""
        for keys in self._holders.values() if len(self.records) < len(self.history) else ():
            gone = [key for key in keys if key not in self.records and not self.history[key][-1].traits]
            left = {one.anchor: key for key in keys if key in self.records for one in self.history[key]} if gone else {}
            for key in gone:
                if other := left.get(self.history[key][-1].anchor):
                    self.records[key] = self.records[other]

    def needs_key(self, record: str) -> bool:
        """Whether its name alone could come to mean something else."""
        return bool(self._current[record].traits)

    def key_of(self, record: str) -> str:
        """What a decision holds on to. Its second half serves a colleague who has the sources but another register."""
        return f"{self._keys[record]}/{self._current[record].fingerprint}"

    def issue(self, clusters: Clusters) -> Issued:
        """Each id belongs to the first record that had it and is still there. An entity takes the oldest id among its
        records, and their other ids redirect to it. When a merge is undone, each id so goes back to its record.
        """
        ids: dict[str, str] = {}  # by the root of a cluster
        redirects = []
        for id_, keys in self._holders.items():
            owner = next(filter(None, map(self.records.get, keys)), None)
            if owner and (kept := ids.setdefault(clusters.root(owner), id_)) != id_:
                redirects.append(Redirect(id_, kept))
        entities = {}
        for record, key in sorted(self._keys.items(), key=itemgetter(1)):
            root, now = clusters.root(record), self._current[record]
            known = self.history.get(key)
            if root not in ids:
                id_ = key
                while id_ in self._holders:
                    id_ = "e" + digest(id_)
                ids[root] = id_
                self._add(Registration(id_, now._replace(record=key)))
            elif not known or (known[-1].traits != now.traits and known[-1].version != now.version):
                self._add(Registration(self._ids.get(key, ids[root]), now._replace(record=key)))
            entities[record] = ids[root]
        return Issued(entities, sorted(redirects))

    def save(self) -> None:
        if self._added:
            rows = (
                (id_, one.record, f"{one.anchor}.{one.traits}" if one.traits else one.anchor, one.kind, one.name)
                for id_, one in self._added
            )
            new = spreadsheets.as_csv(HEADERS, rows)
            before = self._path.read_bytes().rstrip(b"\r\n") if self._path.exists() else b""
            save(self._path, before + new[new.index(b"\r\n") :] if before else new)
            self._added = []
