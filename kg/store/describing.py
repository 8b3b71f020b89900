"""Traits from a graph's tables, for records that were given none while their document was read."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from kg.facts import traits
from kg.facts.traits import Sighting

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_RECORDS = """
WITH wanted AS (FROM records WHERE {condition}),
placed AS (
    SELECT document, entity_id, list_sort(list(start_char)) AS starts
    FROM mentions SEMI JOIN wanted USING (document, entity_id) WHERE start_char NOTNULL GROUP BY ALL
),
styled AS (
    SELECT document, entity_id, list(name_key) AS styles FROM names WHERE is_byname(type) GROUP BY ALL
),
described AS (
    SELECT document, list({{wanted: wanted, starts: starts, styles: styles}} ORDER BY record_id) AS records
    FROM wanted LEFT JOIN placed USING (document, entity_id) LEFT JOIN styled USING (document, entity_id) GROUP BY ALL
)
SELECT document, coalesce(text, document), genre = 'table', records FROM described JOIN documents USING (document)
ORDER BY document
"""


def describe(connection: DuckDBPyConnection, condition: str, *values: Any) -> Iterator[tuple[str, Sighting]]:
    """Each row of `records` that meets an SQL condition: its document, and the record as that document shows it."""
    for document, text, is_table, records in connection.execute(
        _RECORDS.format(condition=condition), values
    ).fetchall():
        source = traits.TraitFinder(document, text, is_table=bool(is_table))
        for one in records:
            record = one["wanted"]
            described = traits.Described(
                kind=record["kind"],
                name_key=record["name_key"],
                merge_key=record["merge_key"],
                links=traits.links(record["wikidata"], record["mcbd"], record["nil"]),
                starts=one["starts"] or (),
                styles=one["styles"] or (),
                born=record["birth_year"],
            )
            written = str(source.traits(described))
            yield document, Sighting(record["record_id"], record["kind"], record["name"], record["anchor"], written)
