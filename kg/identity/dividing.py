"""Dividing a record that one name has made of two things: by document, or by period."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kg.facts.mentions import digest

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_NEW_RECORD = "$new AS record_id, $new AS entity_id, 'a' || $new[2:] AS anchor, $new || ':' AS merge_key"


def by_document(
    connection: "DuckDBPyConnection", record: str, document: str, columns: Sequence[tuple[str, str]]
) -> str:
    """Give one document's use of a name a record of its own."""
    values = {"new": "e" + digest(f"{record} in {document}"), "old": record, "document": document}
    own = "WHERE record_id = $old AND document = $document"
    connection.execute(f"INSERT INTO records SELECT * REPLACE ({_NEW_RECORD}) FROM records {own}", values)
    connection.execute(f"DELETE FROM records {own}", {"old": record, "document": document})
    for table, column in columns:
        connection.execute(f"UPDATE {table} SET {column} = $new WHERE {column} = $old AND document = $document", values)
    return values["new"]


def by_period(connection: "DuckDBPyConnection", records: Sequence[str], anchor: str, year: int) -> str | None:
    """Posts that begin in or after a year go to a new, unlinked body, with the mentions that they rest on."""
    values = {"new": (new := "e" + digest(f"{anchor} from {year}")), "old": records}
    for table in ("tenures", "degrees"):
        connection.execute(
            f"UPDATE {table} SET organization_id = $new WHERE organization_id IN $old AND first_year >= {year}", values
        )
    later = " UNION ALL ".join(
        f"SELECT document, start_char, end_char FROM {table} WHERE organization_id = $new"
        for table in ("tenures", "degrees")
    )
    connection.execute(
        f"""UPDATE mentions SET entity_id = $new WHERE entity_id IN $old AND EXISTS (
            FROM ({later}) AS claim WHERE claim.document = mentions.document
            AND mentions.start_char BETWEEN claim.start_char AND claim.end_char - 1)""",
        values,
    )
    ((added,),) = connection.execute(
        f"""INSERT INTO records
            SELECT DISTINCT ON (document) * REPLACE ({_NEW_RECORD}, NULL AS wikidata, NULL AS mcbd)
            FROM records WHERE record_id IN $old AND document IN (SELECT document FROM ({later}))
            ORDER BY document, name""",
        values,
    ).fetchall()
    return new if added else None
