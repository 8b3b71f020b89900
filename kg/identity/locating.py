"""Finding the records of this build that a decision is about."""

from collections import defaultdict
from functools import cached_property
from sys import intern
from typing import TYPE_CHECKING, NamedTuple

from kg.facts.traits import Sighting
from kg.identity.decisions import Side
from kg.identity.register import Register
from kg.names.folding import fold, fold_person
from kg.store.database import stream

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class Unfit(Exception):
    """A decision that cannot be applied to this build."""


class Known(NamedTuple):
    """A row of the temporary table `distinct_records`."""

    record_id: str
    anchor: str
    kind: str
    merge_key: str
    name: str
    name_key: str
    wikidata: str | None
    mcbd: int | None
    nil: bool
    birth_year: int | None
    traits: str

    @property
    def sighting(self) -> Sighting:
        return Sighting(self.record_id, self.kind, self.name, self.anchor, self.traits)


def list_records(connection: DuckDBPyConnection, redirects: dict[str, str]) -> None:
    """One row for each record, however many documents have it. `redirects` are those of Wikidata."""
    connection.execute(
        """CREATE OR REPLACE TEMP TABLE distinct_records AS
        SELECT record_id, kind, merge_key, mcbd, nil,
               coalesce(map($old::TEXT[], $new::TEXT[])[wikidata], wikidata) AS wikidata,
               min(anchor) AS anchor, min(name) AS name, min(name_key) AS name_key, min(document) AS document,
               min(birth_year) AS birth_year, coalesce(min(traits), '') AS traits
        FROM records GROUP BY record_id, kind, merge_key, mcbd, nil, records.wikidata""",
        {"old": list(redirects), "new": list(redirects.values())},
    )


def sightings(connection: DuckDBPyConnection) -> list[Sighting]:
    rows = connection.execute("SELECT record_id, kind, name, anchor, traits FROM distinct_records ORDER BY document, 1")
    return [Sighting(record, intern(kind), name, anchor, traits) for record, kind, name, anchor, traits in stream(rows)]


class Index:
    def __init__(self, connection: DuckDBPyConnection, register: Register) -> None:
        self._connection, self._register = connection, register
        rows = connection.execute(f"SELECT {', '.join(Known._fields)} FROM distinct_records ORDER BY ALL").fetchall()
        self.by_id = {row[0]: Known._make(row) for row in rows}

    @cached_property
    def by_name(self) -> dict[str, list[Known]]:
        found = defaultdict[str, list[Known]](list)
        for record in self.by_id.values():
            found[record.name_key].append(record)
        return found

    @cached_property
    def _by_sign(self) -> dict[str, list[Known]]:
        found = defaultdict[str, list[Known]](list)
        for record in self.by_id.values():
            for sign in {record.sighting.fingerprint, record.record_id, record.anchor}:
                found[sign].append(record)
        return found

    def _in_document(self, records: list[Known], document: str) -> list[Known]:
        if not (document and records):
            return records
        inside = self._connection.execute(
            "SELECT record_id FROM records WHERE record_id IN ? AND document = ?",
            [[one.record_id for one in records], document],
        ).fetchall()
        return [one for one in records if (one.record_id,) in inside]

    def _by_key(self, side: Side) -> list[Known]:
        key = side.parts[0]
        if key in self._register.history:
            record = self._register.records.get(key)
            return [self.by_id[record]] if record in self.by_id else []
        # The key is from another register.
        found = next((self._by_sign[part] for part in side.parts if part in self._by_sign), [])
        if len(found) > 1 and key in self._register.records:
            return [self.by_id[self._register.records[key]]]
        return found if len(found) == 1 else self._in_document(found, side.document) or found

    def _by_name(self, side: Side, kind: str) -> list[Known]:
        forms = dict.fromkeys((fold(side.name), fold_person(side.name))) if side.name else ()
        named = [one for form in forms for one in self.by_name.get(form, ()) if kind in ("", one.kind)]
        return self._in_document(named, side.document)

    def find(self, side: Side, kind: str) -> list[Known]:
        """By the key if there is one. A row that was retyped goes by what it shows."""
        place = f" in {side.document}" if side.document else ""
        if not side.parts:
            if found := self._by_name(side, kind):
                return found
            raise Unfit(f"nothing is called “{side.name}”{place}")
        if found := (side.document_retyped and self._by_name(side, kind)) or self._by_key(side):
            return found
        raise Unfit(
            f"the “{side.name}” that was{place or ' there'} is gone, or its source changed too much to be sure of it. "
            "Decide again in a new sheet, or clear the row's keys to go by name and document"
        )

    def one(self, side: Side, kind: str) -> Known:
        found = self.find(side, kind)
        if len({(one.kind, one.merge_key) for one in found}) > 1:
            raise Unfit(f"several things are called “{side.name}”, so give its document and kind")
        return found[0]
