"""Dividing a record that one name has made of two things: by document, by rows, or by period."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kg.facts.mentions import digest
from kg.identity.decisions import Decision
from kg.identity.locating import Known
from kg.identity.parting import Line, key_of
from kg.identity.recognising import recognise
from kg.identity.register import Register
from kg.names.folding import fold
from kg.store import describing

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_NEW_RECORD = "$new AS record_id, $new AS entity_id, 'a' || $new[2:] AS anchor, $new || ':' AS merge_key"


def document_meant(connection: DuckDBPyConnection, register: Register, record: Known, decision: Decision) -> str | None:
    """For a decision that a name means something else in one document, that document, whatever it is called by now."""
    side, other = decision.sides
    if record.traits or fold(other.name) != fold(side.name):
        return None
    if other.parts and not other.document_retyped:
        key = other.parts[0]
        if key in register.records or (key not in register.history and not other.seal):
            return None
        uses = [
            one._replace(record=name)
            for name, one in describing.describe(connection, "record_id = ?", record.record_id)
        ]
        if key in register.history:
            return recognise({key: register.history[key]}, uses).get(key)
        return next((one.record for one in uses if one.fingerprint == other.parts[-1]), None)
    used = connection.execute("FROM records WHERE record_id = ? AND document = ?", [record.record_id, other.document])
    return other.document if used.fetchall() and other.document != side.document else None


def by_document(connection: DuckDBPyConnection, record: str, document: str, columns: Sequence[tuple[str, str]]) -> str:
    """Give one document's use of a name a record of its own."""
    values = {"new": "e" + digest(f"{record} in {document}"), "old": record, "document": document}
    described = describing.describe(connection, "record_id = ? AND document = ?", record, document)
    traits = next((sighting.traits for _, sighting in described), None)
    own = "WHERE record_id = $old AND document = $document"
    connection.execute(
        f"INSERT INTO records SELECT * REPLACE ({_NEW_RECORD}, $traits AS traits) FROM records {own}",
        values | {"traits": traits},
    )
    connection.execute(f"DELETE FROM records {own}", {"old": record, "document": document})
    for table, column in columns:
        connection.execute(f"UPDATE {table} SET {column} = $new WHERE {column} = $old AND document = $document", values)
    return values["new"]


def by_rows(connection: DuckDBPyConnection, lines: Sequence[Line]) -> str:
    """Give some rows of a table a record of their own, with all that those rows say."""
    old, document = lines[0].record, lines[0].document
    new = "e" + digest(f"{old} {key_of(lines)}")
    values = {"new": new, "old": old, "document": document}
    inside = " OR ".join(f"start_char BETWEEN {one.start} AND {one.end}" for one in lines)
    in_rows = f"document = $document AND ({inside})"
    said_there = f"mention_id IN (SELECT mention_id FROM mentions WHERE {in_rows})"
    for table, columns, condition in (
        ("mentions", ["entity_id"], in_rows),
        ("claims", ["subject_id", "object_id", "place_id"], in_rows),
        ("facts", ["subject_id", "object_id"], said_there),
        ("names", ["entity_id"], said_there),
    ):
        for column in columns:
            connection.execute(f"UPDATE {table} SET {column} = $new WHERE {column} = $old AND {condition}", values)
    connection.execute(
        f"""INSERT INTO records SELECT * REPLACE ({_NEW_RECORD}, NULL AS wikidata, NULL AS mcbd)
        FROM records WHERE record_id = $old AND document = $document""",
        values,
    )
    connection.execute(
        """UPDATE records SET birth_year = (
            SELECT min(year(first_day)) FROM facts WHERE subject_id = record_id AND property = 'birth_date')
        WHERE record_id IN ($old, $new) AND document = $document""",
        values,
    )
    ((_, sighting),) = describing.describe(connection, "record_id = ?", new)
    connection.execute("UPDATE records SET traits = ? WHERE record_id = ?", [sighting.traits, new])
    return new


def by_period(
    connection: DuckDBPyConnection, records: Sequence[str], anchor: str, year: int, until: int = 9999
) -> str | None:
    """Posts that begin from one year until another go to a new, unlinked body, with the mentions that they rest on."""
    values = {"new": (new := "e" + digest(f"{anchor} from {year}")), "old": records}
    connection.execute(
        f"UPDATE claims SET object_id = $new WHERE object_id IN $old AND first_year BETWEEN {year} AND {until}", values
    )
    later = "SELECT document, start_char, end_char FROM claims WHERE object_id = $new"
    connection.execute(
        f"""UPDATE mentions SET entity_id = $new WHERE entity_id IN $old AND EXISTS (
            FROM ({later}) AS claim WHERE claim.document = mentions.document
            AND mentions.start_char BETWEEN claim.start_char AND claim.end_char - 1)""",
        values,
    )
    ((added,),) = connection.execute(
        f"""INSERT INTO records
            SELECT DISTINCT ON (document) * REPLACE ({_NEW_RECORD}, NULL AS wikidata, NULL AS mcbd, NULL AS traits)
            FROM records WHERE record_id IN $old AND document IN (SELECT document FROM ({later}))
            ORDER BY document, name""",
        values,
    ).fetchall()
    return new if added else None
