"""Whether the triples in a store are an earlier publication of this project."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import NamedNode, Quad

from kg.export.mapping import CLASSES
from kg.export.terms import PREFIXES, expand
from kg.identity import register
from kg.identity.side_files import SideFiles
from kg.store import database

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_VOCABULARIES = tuple(PREFIXES.values())
_TYPE, _NAMING = expand("rdf:type"), (expand("rdfs:label"), expand("skos:altLabel"))
_PERSON, _MENTION, _DOCUMENT = map(expand, (CLASSES["person"], "kg:Mention", "kg:Document"))
_ENTITIES = set(map(expand, CLASSES.values()))
_MENTIONS_COMPARED = 10_000
_NAMES_BY_ID = """
WITH named AS (SELECT entity_id, label FROM entities UNION SELECT entity_id, name FROM records)
FROM named UNION ALL SELECT old_id, label FROM redirects JOIN named USING (entity_id)
"""


@dataclass
class _Published:
    """The ids in a store, less the base IRI."""

    persons: set[str] = field(default_factory=set)
    entities: set[str] = field(default_factory=set)
    documents: set[str] = field(default_factory=set)
    mentions: set[str] = field(default_factory=set)
    names: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    triples: int = 0


def _published(triples: Iterable[Quad], base: str) -> _Published | None:
    """None as soon as there is a triple that no dump with this base IRI could hold."""
    found = _Published()
    for triple in triples:
        subject, predicate = triple.subject, triple.predicate.value
        if not (isinstance(subject, NamedNode) and subject.value.startswith(base)):
            return None
        if not predicate.startswith(_VOCABULARIES):
            return None
        found.triples += 1
        if predicate != _TYPE and predicate not in _NAMING:
            continue
        id_, value = subject.value.removeprefix(base), getattr(triple.object, "value", "")
        if predicate in _NAMING:
            found.names[id_].add(value)
        elif value in _ENTITIES:
            found.entities.add(id_)
            if value == _PERSON:
                found.persons.add(id_)
        elif value == _DOCUMENT:
            found.documents.add(id_)
        elif value == _MENTION and len(found.mentions) < _MENTIONS_COMPARED:
            found.mentions.add(id_)
    return found


def _issued(connection: DuckDBPyConnection, graph: Path) -> Iterator[tuple[str, str]]:
    """Each id with each of its names: from the graph, and for ids that are now gone from the register."""
    yield from database.stream(connection.execute(_NAMES_BY_ID))
    for entry in register.read(SideFiles.noted_in(graph, database.info(connection)).ids):
        yield entry.id, entry.sighting.name


def _has_most(connection: DuckDBPyConnection, table: str, column: str, ids: set[str]) -> bool:
    sql = f"SELECT count(*) FROM {table} WHERE {column} IN (SELECT unnest(?::VARCHAR[]))"
    return bool(2 * connection.execute(sql, [list(ids)]).fetchall()[0][0] > len(ids))


def is_empty_or_ours(triples: Iterable[Quad], graph: Path) -> bool:
    """Persons are the evidence, since a body, a place or a document of one name has the same id in every project."""
    with database.opened(graph) as connection:
        base = database.info(connection)["base_iri"]
    published = _published(triples, base)
    if published is None or not published.triples:
        return published is not None
    evidence = published.persons or published.entities
    known, same_name = set[str](), set[str]()
    with database.opened(graph) as connection:
        for id_, name in _issued(connection, graph):
            if id_ in evidence:
                known.add(id_)
                if name in published.names[id_]:
                    same_name.add(id_)
        if known != evidence:
            return False
        if published.persons:
            # Format 1 made a person's id from a file name and a NameID, so two projects may have issued the same one.
            return 2 * len(same_name) > len(evidence)
        if published.mentions:
            return _has_most(connection, "mentions", "mention_id", published.mentions)
        return _has_most(connection, "documents", "document_id", published.documents)
