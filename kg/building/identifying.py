"""The step of a build that puts each record's entity id in its place, and keeps the reasons."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg.building import loading
from kg.facts.traits import Sighting
from kg.formats.finds import Inputs
from kg.formats.tabular.corrections import Correction
from kg.gazetteer import Gazetteer
from kg.identity import decisions, pooling, register, resolution, side_files
from kg.identity.ledger import Ledger
from kg.identity.places import Places
from kg.identity.register import Redirect, Register, Registration
from kg.identity.side_files import SideFiles
from kg.problems import KgError, Problem
from kg.settings import Settings
from kg.store import database, schema

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_EARLIER_RECORDS = """
SELECT entity_id, split_part(key, '/', 1), min(kind), min(name), min(anchor), coalesce(min(traits), '')
FROM records GROUP BY entity_id, key ORDER BY entity_id <> split_part(key, '/', 1), 1, 2
"""


class _Identity(NamedTuple):
    old_id: str
    new_id: str
    new_key: str


class _Merge(NamedTuple):
    entity_id: str
    record_id: str
    merged_with: str
    reason: str


class _Label(NamedTuple):
    """A name that a decision or a correction list gives to an entity or a role."""

    id: str
    chosen: str


class Beside(NamedTuple):
    """What the files beside a graph hold."""

    files: SideFiles
    register: Register
    pooled: pooling.Pooled
    ledger: Ledger
    problems: list[Problem]


class Identified(NamedTuple):
    problems: list[Problem]
    decisions: tuple[int, int]  # how many there are, and how many were applied
    ledger: Ledger


def remembered(graph: Path, settings: Settings) -> dict[str, str | None]:
    """What the graph notes of the files beside it, for the commands that read no settings."""
    files = SideFiles.of(graph, settings)
    moved = {"decisions": settings.decisions, "ids": settings.ids}
    return {name: files.relative(path) for name, path in moved.items() if path} | {"encoding": settings.encoding}


def _open_register(graph: Path, files: SideFiles, problems: list[Problem]) -> Register:
    """The graph that this build replaces makes up for a register that is missing, or of format 1."""
    kept = Register(files.ids)
    if kept.lacks_traits and graph.is_file() and graph.stat().st_size:
        with database.opened(graph) as earlier:
            side_files.refuse_if_parted(earlier, graph, files)
            entries = (
                Registration(id_, Sighting(*rest)) for id_, *rest in earlier.execute(_EARLIER_RECORDS).fetchall()
            )
            kept.complete(entries, map(Redirect._make, earlier.execute("FROM redirects").fetchall()))
    elif not files.ids.exists() and not files.decisions.exists():
        for orphan in side_files.orphans(graph):
            if orphan.decisions.exists():
                message = f"{orphan} belong to no graph, and were not used. To use them, name the graph after them."
                problems.append(Problem("warning", "decisions not used", message))
    return kept


def read_beside(found: Inputs, graph: Path) -> Beside:
    files, problems = SideFiles.of(graph, found.settings), list[Problem]()
    kept = _open_register(graph, files, problems)
    pooled, ledger = pooling.gather(files, found.sheets, found.settings.encoding), Ledger.load(files.links)
    return Beside(files, kept, pooled, ledger, problems)


def identify(connection: DuckDBPyConnection, found: Inputs, beside: Beside) -> Identified:
    settings = found.settings
    files, kept, pooled, ledger, problems = beside
    columns = [(table, column) for table in schema.ROW_TYPES for column in schema.entity_columns(table)]
    places = Places(connection, Gazetteer(settings.gazetteer), kept.history)
    places.divide(columns)
    resolved = resolution.resolve(
        connection, pooled.decisions, found.corrections, ledger, kept, columns, settings.lexicon, places
    )
    issued = kept.issue(resolved.clusters)
    kept.save()
    if resolved.keyed != pooled.decisions and files.decisions.suffix == ".csv":
        with suppress(KgError):  # a file that is read-only goes on by name
            decisions.write(files.decisions, resolved.keyed)
    _store_ids(connection, kept, issued)
    _store_reasons(connection, resolved, issued.entities)
    schema.replace_table(connection, "corrections", Correction, found.corrections)
    counts = len(resolved.applied), sum(one.applied for one in resolved.applied)
    return Identified([*problems, *pooled.problems, *resolved.problems], counts, ledger)


def _store_ids(connection: DuckDBPyConnection, kept: Register, issued: register.Issued) -> None:
    identities = [_Identity(record, entity, kept.key_of(record)) for record, entity in issued.entities.items()]
    schema.replace_table(connection, "identities", _Identity, identities, temporary=True)
    # Rows are updated many times faster in their own order, so the planner must not turn these joins round.
    connection.execute("SET disabled_optimizers = 'join_order,build_side_probe_side'")
    for table in schema.ROW_TYPES:
        changes = [
            f"SET {column} = new_id FROM identities WHERE {column} = old_id AND old_id <> new_id"
            for column in schema.entity_columns(table)
        ]
        if table == "records":
            changes.append("SET key = new_key FROM identities WHERE record_id = old_id")
        if changes:
            loading.update(connection, table, changes)
    connection.execute("RESET disabled_optimizers")
    schema.replace_table(connection, "redirects", Redirect, issued.redirects)


def _store_reasons(connection: DuckDBPyConnection, resolved: resolution.Resolved, entities: dict[str, str]) -> None:
    merges = [_Merge(entities[one.record_id], *one) for one in resolved.clusters.merges]
    schema.replace_table(connection, "merges", _Merge, merges)
    connection.execute("""
        INSERT INTO merges
        SELECT entity_id, record_id, record_id, 'the same name, in ' || count(*) || ' documents'
        FROM records GROUP BY entity_id, record_id HAVING count(*) > 1 ORDER BY ALL
    """)
    applied = [
        one._replace(entity_id=entities.get(one.entity_id or ""), other_id=entities.get(one.other_id or ""))
        for one in resolved.applied
    ]
    schema.replace_table(connection, "decisions", resolution.Applied, applied)
    chosen = (*resolved.place_labels.items(), *resolved.labels.items())
    labels = {entities.get(record, record): label for record, label in chosen}
    schema.replace_table(connection, "labels", _Label, [_Label(*pair) for pair in labels.items()], temporary=True)
