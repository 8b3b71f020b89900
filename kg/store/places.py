"""The table `places`, from what the sources say of where each place lies."""

from typing import TYPE_CHECKING, NamedTuple

from kg.store import schema
from kg.wording import Lexicon, fold_text

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_PLACES = """
SELECT entity_id, label, concept, parents FROM entities
LEFT JOIN (SELECT subject_id AS entity_id, list(DISTINCT object_id) AS parents FROM facts
           WHERE property = 'within' GROUP BY 1) USING (entity_id)
WHERE kind = 'place' ORDER BY entity_id
"""
_PROVINCE, _COUNTRY = "loc.adm.reg", "loc.adm.nat"


class Place(NamedTuple):
    entity_id: str
    label: str
    province: str | None
    country: str | None
    latitude: float | None = None
    longitude: float | None = None


def derive(connection: "DuckDBPyConnection", words: Lexicon) -> None:
    """A place that the sources put in two provinces is given neither."""
    rows = connection.execute(_PLACES).fetchall()
    parents = {id_: above or [] for id_, _, _, above in rows}
    known = {fold_text(name): (name, level) for name, level in words.written("places")}
    names: dict[str, dict[str, str]] = {_PROVINCE: {}, _COUNTRY: {}}
    for id_, label, concept, _ in rows:
        bare = label[: ending.start()].strip() if (ending := words.search("{province_word}$", label)) else label
        name, level = known.get(fold_text(bare), (bare, None))
        if (level := _PROVINCE if ending else level or (concept == _COUNTRY and concept)) in names:
            names[level][id_] = name

    def place(id_: str, label: str) -> Place:
        around = [id_]
        for one in around:
            around += [parent for parent in parents.get(one, ()) if parent not in around]
        found = ({of_level[one] for one in around if one in of_level} for of_level in names.values())
        province, country = (each.pop() if len(each) == 1 else None for each in found)
        return Place(id_, label, province, country)

    schema.replace_table(connection, "places", Place, [place(id_, label) for id_, label, *_ in rows])
