"""The keys on which records merge.

A name that means the same everywhere (交通部) is its own key. Any other key is local: it is the id of a document,
a colon, and what tells the record from others there. That may be an id of a table's own, which follows `#`.
"""

import re

_OWN_ID = ":#"
_STRETCH = re.compile(r":(\d+)-\d+")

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


def local(scope: str, key: str) -> str:
    """`scope` is the id of a document, or a key that is local to one."""
    return f"{scope}:{key}"


def of_own_id(document_id: str, own_id: str) -> str:
    return document_id + _OWN_ID + own_id


def of_cited(document_id: str, cited: str) -> str:
    """Of a person whom a table knows only by the DocId of an entry."""
    return local(document_id, f"@{cited}")


def of_stretch(document_id: str, start: int, end: int) -> str:
    """Of something that only its place in the text tells from its namesakes."""
    return local(document_id, f"{start}-{end}")


def start_of_stretch(merge_key: str) -> int | None:
    return int(found[1]) if (found := _STRETCH.search(merge_key)) else None


def parted(merge_key: str, mark: str) -> str:
    """Of one of several people to whom a table gives one id or one name."""
    return f"{merge_key}\t{mark}"
