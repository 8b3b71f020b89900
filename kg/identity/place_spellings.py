"""A table's second column for a place may hold another place, as in 美國 beside Hawaii. That is not its name."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from kg.gazetteer import Context, Gazetteer, Place
from kg.gazetteer.index import key_of
from kg.identity.conflicts import placed
from kg.problems import Problem
from kg.store.place_uses import PlaceUse

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_SECOND_NAMES = """
SELECT DISTINCT document, entity_id, names.name
FROM names JOIN records USING (document, entity_id) JOIN documents USING (document)
WHERE kind = 'place' AND genre = 'table' AND names.name_key <> records.name_key ORDER BY ALL
"""


def _is_of_another(name: str, place: Place, gazetteer: Gazetteer) -> bool:
    """Whether the gazetteer knows a name, and never as that of this place. Suzhou may well be 宿州."""
    alone = gazetteer.read(name)
    if alone.decided in ("unknown", "unlisted") or key_of(name) in map(key_of, place.latin_names):
        return False
    if place.kind == "prefecture" and alone.place and place in alone.place.parents:  # it goes by the name of its seat
        return False
    in_parents = (gazetteer.read(name, Context(parent=parent.label)).place for parent in place.parents)
    return place not in (alone.place, *alone.candidates, *in_parents)


def drop_false(connection: DuckDBPyConnection, uses: Iterable[PlaceUse], gazetteer: Gazetteer) -> list[Problem]:
    """Takes such names out of `names`, so that nothing is merged or found by them."""
    named = connection.execute(_SECOND_NAMES).fetchall()
    meant = defaultdict[tuple[str, str], list[PlaceUse]](list)
    for use in uses if named else ():
        if use.reading.place and use.reading.decided != "unlisted":
            for document in use.documents:
                meant[document, use.id].append(use)
    doubts = []
    for document, record, name in named:
        places = [use.reading.place for use in meant[document, record] if use.reading.place]
        if places and all(_is_of_another(name, place, gazetteer) for place in places):
            delete = "DELETE FROM names WHERE document = ? AND entity_id = ? AND name = ?"
            connection.execute(delete, [document, record, name])
            first = meant[document, record][0].name
            message = (
                f"a row gives “{first}” and “{name}” for one place, but the gazetteer has them as two. "
                f"The row counts for “{first}”, and “{name}” is kept only as a variable."
            )
            doubts.append((record, Problem("warning", "names of two places", message, document=document)))
    return placed(connection, doubts)
