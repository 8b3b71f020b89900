"""The keys on which records merge.

A name that means the same everywhere (交通部) is its own key. Any other key is local: it is the id of a document,
a colon, and what tells the record from others there. That may be an id of a table's own, which follows `#`.
"""

_OWN_ID = ":#"

# The same readings, for the steps in SQL. A tab begins what parts two people to whom a table gives one id.
MACROS = rf"""
CREATE TEMP MACRO is_local(merge_key) AS contains(merge_key, ':');
CREATE TEMP MACRO has_own_id(merge_key) AS contains(merge_key, '{_OWN_ID}');
CREATE TEMP MACRO own_id(merge_key) AS nullif(regexp_extract(merge_key, '{_OWN_ID}([^\t]*)', 1), '');
CREATE TEMP MACRO is_named_by_id(merge_key, name) AS ends_with(merge_key, '{_OWN_ID}' || name);
"""


def is_local(merge_key: str) -> bool:
    """Whether a record's name needs its document to mean one thing, as every person's does."""
    return ":" in merge_key


def of_own_id(document_id: str, own_id: str) -> str:
    return document_id + _OWN_ID + own_id
