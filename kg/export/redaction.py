"""What an export leaves out: the user's folders always, and the sources' text on request."""

from typing import TYPE_CHECKING

from kg.facts.rows import ClaimRow
from kg.store.database import quoted
from kg.store.kinds import claim_views

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_CLAIM = (
    "kind claim_id document document_id subject_id subject holder_basis title role_id object_id object place_id place "
    "date_text date_basis verb mention_ids field relation inverse type"
)
# The text columns that an export with no text keeps. They hold ids, names, titles, date wordings and our own words.
# Every other text column is emptied, so a new column or table shows no text until it is listed here.
KEPT = {
    "authority_records": "entity_id authority item label labels other_ids",
    "careers": "person_id person title organization_id organization place documents tenure_ids post_id",
    "corrections": "subject source standard file",
    "decisions": "decision entity_id other_id link",
    "documents": "document document_id date title source genre language subject_id file annotator",
    "entities": "entity_id kind label wikidata link_state concept sector sector_basis",
    "facts": "document document_id fact_id subject_id property object_id value basis mention_id",
    "disputes": "person_id topic id wording document other_id other_wording other_document",
    "folds": "claim_id post_id body_id main_body_id role_id place_id reason",
    "graph_info": "key value",
    "links": "document role source_id target_id",
    "mentions": "document document_id mention_id tag concept entity_id wikidata date inside",
    "merges": "entity_id record_id merged_with reason",
    "names": "document entity_id name type name_key mention_id",
    "places": "entity_id label province country decided precision point_from gazetteer_key",
    "problems": "file document location severity kind",
    "proposals": "entity_id authority candidate label wikidata",
    "records": "document record_id entity_id kind name concept wikidata name_key anchor",
    "redirects": "old_id entity_id",
    "roles": "role_id label name_key",
    "variable_owners": "document name owner basis",
    "variables": "name owner owner_id document",
    "claims": " ".join(one for one in _CLAIM.split() if one in ClaimRow._fields),
    **{
        view.name: " ".join(view.columns[one] for one in _CLAIM.split() if one in view.columns)
        for view in claim_views()
    },
}
# A fact is kept if its value is the name of an entity, or if it has one of these properties.
_KEPT_PROPERTIES = (
    "birth_date",
    "death_date",
    "event_date",
    "age",
    "surname",
    "funding",
    "went_abroad",
    "returned",
    "title",
    "qualifier",
    "demonym",
    "address_number",
    "identifier",
    "described_in",
)
_KEPT_ROWS = {"facts": f"object_id NOTNULL OR property IN {_KEPT_PROPERTIES}"}
# A sector that is not one of our own words is a cell of the user's table.
_OUR_SECTORS = "SELECT sector FROM graph.entities WHERE sector_basis NOT IN ('table', 'parent')"
_KEPT_IN_PART = {("entities", "sector"): f"if(sector_basis <> 'table' AND sector IN ({_OUR_SECTORS}), sector, NULL)"}
_TYPES_WITH_NO_TEXT = ("BOOLEAN", "INTEGER", "BIGINT", "DOUBLE", "DATE")
# The other keys say where files lie.
_PUBLIC_INFO = (
    "format_version",
    "histkg_version",
    "built",
    "base_iri",
    "mcbd_url",
    "open_end_years",
    "sources",
    "dataset",
)
_WITHOUT_FOLDERS = {
    "graph_info": f"FROM graph_info WHERE key IN {_PUBLIC_INFO}",
    "corrections": "SELECT * REPLACE (parse_filename(file) AS file) FROM corrections",
}


def without_folders(table: str) -> str:
    """The query for a table as it may be handed to others."""
    return _WITHOUT_FOLDERS.get(table, f"FROM {table}")


def is_text_hidden(connection: DuckDBPyConnection) -> bool:
    return bool(connection.execute("FROM duckdb_views() WHERE temporary AND view_name = 'documents'").fetchall())


def hide_source_text(connection: DuckDBPyConnection) -> None:
    """Views without the text take the place of all the tables, so that no format can leak it."""
    tables = connection.execute("""
        SELECT table_name, list((column_name, data_type) ORDER BY column_index)
        FROM duckdb_columns() WHERE database_name = 'graph' GROUP BY 1
    """).fetchall()
    for table, columns in tables:
        kept = KEPT.get(table, "").split()
        shown = ", ".join(
            f"{_KEPT_IN_PART.get((table, name), quoted(name))} AS {quoted(name)}"
            if name in kept or type_ in _TYPES_WITH_NO_TEXT
            else f"NULL::{type_} AS {quoted(name)}"
            for name, type_ in columns
        )
        rows = f"graph.{quoted(table)} WHERE {_KEPT_ROWS.get(table, 'true')}"
        connection.execute(f"CREATE TEMP VIEW {quoted(table)} AS SELECT {shown} FROM {rows}")
