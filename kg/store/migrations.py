"""Bringing a graph of an earlier format up to date. The user's file is never changed: a copy of it is."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from kg.settings import Settings
from kg.store import deriving, describing, schema

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# The start of a path that leads out of the working folder, with its first folder.
_OUTSIDE = re.compile(r"(?:[A-Za-z]:|\.\.)?[/\\][./\\]*[^/\\]*")


class _Traits(NamedTuple):
    described: str
    found: str


def _add_traits(connection: DuckDBPyConnection) -> None:
    """Format 1 knew a record only by where it stood. That stays its permanent key."""
    found = describing.describe(connection, "regexp_matches(merge_key, '^d[0-9a-f]{16}:')")
    schema.replace_table(connection, "found", _Traits, [_Traits(one.record, one.traits) for _, one in found], True)
    connection.execute("""
        ALTER TABLE records ADD COLUMN traits VARCHAR;
        ALTER TABLE records ADD COLUMN key VARCHAR;
        UPDATE records SET key = record_id || '/' || anchor;
        UPDATE records SET traits = found.found FROM found WHERE record_id = described;
    """)


def _forget_folders(connection: DuckDBPyConnection) -> None:
    """Format 1 stored files as they were given, with the user's folders, but not where the inputs began."""
    tables = ("documents", "problems", "corrections")
    listed = " UNION ".join(f"SELECT file FROM {table} WHERE file NOTNULL" for table in tables)
    by_root: dict[str, list[list[str]]] = defaultdict(list)
    for (file,) in connection.execute(listed).fetchall():
        if root := _OUTSIDE.match(file):
            by_root[root[0]].append(re.findall(r"[^/\\]*[/\\]", file.partition("!")[0]))
    for paths in by_root.values():
        # Files that lie together keep their paths from the deepest folder that they share.
        shared = takewhile(lambda folders: len(set(folders)) == 1, zip(*paths, strict=False))
        above = "".join(folders[0] for folders in shared)
        for table, column in (*((table, "file") for table in tables), ("problems", "message")) if above[1:] else ():
            connection.execute(f"UPDATE {table} SET {column} = replace({column}, ?, '')", [above])


def _join_claims(connection: DuckDBPyConnection) -> None:
    """Format 1 had a table for tenures and another for degrees."""
    connection.execute(schema.create_table("claims"))
    for kind, old, title in (("tenure", "tenure", "title"), ("study", "degree", "degree")):
        connection.execute(f"""
            INSERT INTO claims BY NAME
            SELECT '{kind}' AS kind, false AS kinship,
                * RENAME ({old}_id AS claim_id, {title} AS title, person_id AS subject_id,
                person AS subject, organization_id AS object_id, organization AS object)
            FROM {old}s;
            DROP TABLE {old}s;
        """)


def _from_format_1(connection: DuckDBPyConnection) -> None:
    _add_traits(connection)
    _forget_folders(connection)
    _join_claims(connection)
    schema.define_views(connection)
    deriving.derive(connection, Settings(), nest=False)


# Each step takes a graph from that format to the next.
_STEPS: dict[int, Callable[[DuckDBPyConnection], None]] = {1: _from_format_1}


def migrate(connection: DuckDBPyConnection, version: int) -> None:
    while step := _STEPS.get(version):
        step(connection)
        version += 1
    connection.execute("UPDATE graph_info SET value = ? WHERE key = 'format_version'", [str(version)])
