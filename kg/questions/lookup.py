"""From what a user types to the entity that is meant."""

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING

from kg.names.folding import fold, fold_person
from kg.problems import KgError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_NAMED = """
SELECT entity_id, label, birth_year, (SELECT min(document) FROM records WHERE entity_id = entities.entity_id),
       entity_id IN (SELECT subject_id FROM documents WHERE subject_id NOTNULL)
FROM entities
WHERE kind IN $kinds AND ($name IN (entity_id, label, wikidata) OR entity_id IN (
    SELECT entity_id FROM redirects WHERE old_id = $name
    UNION ALL SELECT entity_id FROM records WHERE name_key IN $keys
    UNION ALL SELECT entity_id FROM names WHERE name_key IN $keys))
ORDER BY label, entity_id
"""
KINDS = ("person", "organization", "place", "event", "work")


def identify(connection: "DuckDBPyConnection", name: str, kinds: Sequence[str] = KINDS) -> str:
    """The id of the one entity with this name in any of its forms, this id or this QID.

    Of several namesakes, the only one with a biography is taken, with a warning.

    Raises:
        KgError: there is none, or there are several.
    """
    name = name.strip()
    asked = {"name": name, "keys": [fold(name), fold_person(name)], "kinds": list(kinds)}
    found = connection.execute(_NAMED, asked).fetchall()
    if len(found) == 1:
        return str(found[0][0])
    if not found:
        what = " or ".join(kinds) if len(kinds) < len(KINDS) else "entity"
        raise KgError(f"No {what} is called “{name}”. The table `entities` has every name and id.")
    choices = "; ".join(
        f"{id_} ({label}{f', born {born}' if born else ''}, in {document})"
        for id_, label, born, document, _ in found[:10]
    ) + "; …" * (len(found) > 10)
    if len(subjects := [id_ for id_, *_, has_biography in found if has_biography]) == 1:
        message = f"“{name}” is taken as {subjects[0]}, who has a biography. To choose, give an id: {choices}"
        warnings.warn(message, stacklevel=3)
        return str(subjects[0])
    raise KgError(f"“{name}” names {len(found):,} entities. Give the id of one: {choices}")


def organization_types(connection: "DuckDBPyConnection", asked: Sequence[str]) -> list[str] | None:
    """The graph's types that are these, or lie under them. `org.` may be left off."""
    if not asked:
        return None
    rows = connection.execute("SELECT DISTINCT concept FROM entities WHERE kind = 'organization' ORDER BY 1").fetchall()
    known, chosen = [one for (one,) in rows if one], []
    for wording in asked:
        type_ = f"org.{wording.strip().lower().removeprefix('org').strip('.')}".strip(".")
        if not (fitting := [one for one in known if f"{one}.".startswith(f"{type_}.")]):
            raise KgError(f"No organisation has the type “{wording}”. This graph has: {', '.join(known)}.")
        chosen += fitting
    return chosen
