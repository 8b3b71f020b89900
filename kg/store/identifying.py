"""The step of a build that puts each record's entity id in its place, and keeps the reasons."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg.formats.corrections import Correction
from kg.formats.inputs import Inputs
from kg.identity import decisions, register, resolution
from kg.identity.beside import Beside
from kg.identity.ledger import Ledger
from kg.problems import Problem
from kg.settings import Settings
from kg.store import schema

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class _Moved(NamedTuple):
    old_id: str
    new_id: str


class _Merge(NamedTuple):
    entity_id: str | None
    record_id: str
    merged_with: str
    reason: str


class _Label(NamedTuple):
    """A name that a decision or a correction list gives to an entity or a role."""

    id: str
    chosen: str


class Identified(NamedTuple):
    problems: list[Problem]
    decisions: tuple[int, int]  # how many there are, and how many were applied
    ledger: Ledger


def remembered(graph: Path, settings: Settings) -> dict[str, str | None]:
    """What the graph notes of the files beside it, for the commands that read no settings."""
    return {"decisions": settings.decisions and Beside.of(graph, settings).relative(settings.decisions)}


def identify(connection: "DuckDBPyConnection", found: Inputs, graph: Path, settings: Settings) -> Identified:
    beside, problems = Beside.of(graph, settings), list[Problem]()
    decided = decisions.gather(beside, found.sheets, settings.encoding)
    ledger = Ledger.load(beside.links)
    columns = [(table, column) for table in schema.ROW_TYPES for column in schema.entity_columns(table)]
    resolved = resolution.resolve(connection, decided, found.corrections, ledger, columns, problems)
    issued = register.issue(connection, resolved.clusters, beside.ids)
    entity = issued.entity_of
    schema.replace_table(connection, "moved", _Moved, [_Moved(*pair) for pair in issued.moved.items()], temporary=True)
    for table, column in columns if issued.moved else ():
        connection.execute(f"UPDATE {table} SET {column} = new_id FROM moved WHERE {column} = old_id")
    schema.replace_table(connection, "redirects", register.Redirect, issued.redirects)
    schema.replace_table(
        connection, "merges", _Merge, [_Merge(entity(one[0]), *one) for one in resolved.clusters.merges]
    )
    connection.execute("""
        INSERT INTO merges
        SELECT entity_id, record_id, record_id, 'the same name, in ' || count(*) || ' documents'
        FROM records GROUP BY entity_id, record_id HAVING count(*) > 1 ORDER BY ALL
    """)
    applied = [one._replace(entity_id=entity(one.entity_id), other_id=entity(one.other_id)) for one in resolved.applied]
    schema.replace_table(connection, "decisions", resolution.Applied, applied)
    labels = {entity(record) or record: label for record, label in resolved.labels.items()}
    schema.replace_table(connection, "labels", _Label, [_Label(*pair) for pair in labels.items()], temporary=True)
    schema.replace_table(connection, "corrections", Correction, found.corrections)
    return Identified(problems, (len(applied), sum(one.applied for one in applied)), ledger)
