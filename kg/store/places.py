"""Locating and nesting the places of a merged graph: the table `places`, and what the gazetteer adds to others."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from typing import TYPE_CHECKING, NamedTuple

from kg.facts.mentions import digest
from kg.gazetteer import Gazetteer, Place, Reading
from kg.gazetteer.places import TOWNS
from kg.names.folding import fold
from kg.store import schema
from kg.store.place_uses import KINDS_OF_TAGS, PlaceUse, inferred_id, read_uses

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

GAZETTEER = "gazetteer"  # the basis of an inferred fact, and the type of an inferred name
_TAGS = {kind: tag for tag, kinds in KINDS_OF_TAGS.items() for kind in kinds}
_PLACES = "SELECT entity_id, label FROM entities WHERE kind = 'place' ORDER BY 1"
_STATED = "SELECT DISTINCT subject_id, object_id FROM facts WHERE property = 'within' AND object_id NOTNULL"
_NAMES = """
SELECT entity_id, name FROM (SELECT entity_id, name FROM records UNION SELECT entity_id, name FROM names)
WHERE entity_id IN (SELECT entity_id FROM entities WHERE kind = 'place')
"""
_LINKED_POINTS = """
UPDATE places SET latitude = linked.latitude, longitude = linked.longitude, point_from = authority,
                  precision = if(precision = 'area', precision, 'town')
FROM (SELECT DISTINCT ON (entity_id) * FROM authority_records WHERE latitude NOTNULL AND longitude NOTNULL
      ORDER BY entity_id, authority) AS linked
WHERE linked.entity_id = places.entity_id AND decided <> 'own'
"""


class PlaceRow(NamedTuple):
    """docs/reference/places.md explains `decided` and `precision`."""

    entity_id: str
    label: str
    province: str | None = None
    country: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    decided: str = "unknown"
    precision: str | None = None
    point_from: str | None = None
    gazetteer_key: str | None = None


class _Entity(NamedTuple):
    entity_id: str
    label: str
    concept: str


class _Name(NamedTuple):
    entity_id: str
    name: str
    type: str
    name_key: str


class _Parent(NamedTuple):
    subject_id: str
    object_id: str
    value: str
    fact_id: str


def _best_reading(uses: list[PlaceUse]) -> Reading:
    """The place that most documents mean, under the parent that most of them state."""
    places, readings = Counter[str | None](), Counter[Reading]()
    for use in uses:
        places[use.key] += len(use.documents)
        readings[use.reading] += len(use.documents)

    def weight(one: Reading) -> tuple[int, bool, int]:
        stated = one.decided in ("own", "parent", "unlisted", "ambiguous")
        return places[one.place.key] if one.place else 0, stated, readings[one]

    return max(readings, key=weight)


def _row(id_: str, label: str, place: Place | None, decided: str) -> PlaceRow:
    if not place:
        return PlaceRow(id_, label, decided=decided)
    precision = "area" if place.kind not in TOWNS else "parent" if decided == "unlisted" else "town"
    return PlaceRow(
        entity_id=id_,
        label=label,
        province=place.province,
        country=place.country,
        latitude=place.latitude,
        longitude=place.longitude,
        decided=decided,
        precision=place.point and precision,
        point_from=place.point and ("own list" if decided == "own" else GAZETTEER),
        gazetteer_key=place.key,
    )


def _inherited(row: PlaceRow, rows: dict[str, PlaceRow], parents: dict[str, list[str]]) -> PlaceRow:
    """A street or a building is where the sources say that it lies, as far as they agree."""
    above = [row.entity_id]
    for id_ in above:
        if not rows[id_].gazetteer_key:
            above += [parent for parent in parents.get(id_, ()) if parent in rows and parent not in above]
    known = [rows[id_] for id_ in above if rows[id_].gazetteer_key]
    if not known:
        return row
    provinces, countries = ({getattr(one, name) for one in known} - {None} for name in ("province", "country"))
    towns = {(one.latitude, one.longitude) for one in known if one.precision in ("town", "parent")}
    if len(towns) == 1:
        latitude, longitude = towns.pop()
        row = row._replace(latitude=latitude, longitude=longitude, precision="parent", point_from=GAZETTEER)
    province, country = (each.pop() if len(each) == 1 else None for each in (provinces, countries))
    return row._replace(province=province, country=country, decided="unlisted")


def _add_missing_parents(
    connection: DuckDBPyConnection, uses: list[PlaceUse], named: Container[str]
) -> dict[str, Place]:
    """The provinces and countries that no source names become entities. Returns them by id."""
    added = {inferred_id(one.key): one for use in uses for one in use.needed_parents if one.key not in named}
    rows = [_Entity(id_, one.label, _TAGS[one.kind]) for id_, one in sorted(added.items())]
    _insert(connection, "entities", rows, "*, 'place' AS kind, 'unlinked' AS link_state")
    return added


def _add_parents(connection: DuckDBPyConnection, found: dict[str, Place], stated: dict[str, list[str]]) -> None:
    """Each place lies in the nearest above it that the graph has. Of several with one key, the last is taken."""
    labels, entities = dict(connection.execute(_PLACES).fetchall()), {one.key: id_ for id_, one in found.items()}
    rows = []
    for id_, place in sorted(found.items()):
        parent = next((entities[one.key] for one in place.parents if one.key in entities), None)
        if parent and parent != id_ and parent not in stated[id_] and id_ not in stated[parent]:
            rows.append(_Parent(id_, parent, labels[parent], "f" + digest(f"{id_} within {parent}")))
    _insert(connection, "facts", rows, f"*, 'within' AS property, '{GAZETTEER}' AS basis")


def _add_names(connection: DuckDBPyConnection, found: dict[str, Place]) -> None:
    listed = {(id_, name) for id_, place in found.items() for name in (place.label, *place.latin_names)}
    new = sorted(listed - set(connection.execute(_NAMES).fetchall()))
    _insert(connection, "names", [_Name(id_, name, GAZETTEER, fold(name)) for id_, name in new], "*")


def _insert(connection: DuckDBPyConnection, table: str, rows: Sequence[tuple[str, ...]], columns: str) -> None:
    if rows:
        connection.register("batch", schema.to_arrow(rows))
        connection.execute(f"INSERT INTO {table} BY NAME SELECT {columns} FROM batch")
        connection.unregister("batch")


def derive(connection: DuckDBPyConnection, gazetteer: Gazetteer, *, nest: bool) -> None:
    """Without `nest`, no row is added to another table."""
    uses, by_entity = read_uses(connection, gazetteer), defaultdict[str, list[PlaceUse]](list)
    for use in uses:
        by_entity[use.id].append(use)
    # Where a decision or two links keep namesakes apart, the one with most documents is the parent of other places.
    by_size = sorted(by_entity, key=lambda id_: sum(len(use.documents) for use in by_entity[id_]))
    readings = {id_: _best_reading(by_entity[id_]) for id_ in by_size}
    found = {id_: reading.place for id_, reading in readings.items() if reading.place}
    stated: dict[str, list[str]] = defaultdict(list)
    for inner, outer in sorted(connection.execute(_STATED).fetchall()):
        stated[inner].append(outer)
    if nest:
        found |= _add_missing_parents(connection, uses, {place.key for place in found.values()})
        _add_parents(connection, found, stated)
        _add_names(connection, found)
    decided = dict.fromkeys(found, "inferred") | {id_: reading.decided for id_, reading in readings.items()}
    rows = {
        id_: _row(id_, label, found.get(id_), decided.get(id_, "unknown"))
        for id_, label in connection.execute(_PLACES).fetchall()
    }
    located = [row if row.gazetteer_key else _inherited(row, rows, stated) for row in rows.values()]
    schema.replace_table(connection, "places", PlaceRow, located)
    take_linked_points(connection)


def take_linked_points(connection: DuckDBPyConnection) -> None:
    """The coordinates of an authority that the user linked to come before the gazetteer's."""
    connection.execute(_LINKED_POINTS)
