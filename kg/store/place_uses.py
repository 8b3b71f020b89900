"""What each document means by its place names, as the gazetteer reads them in their context."""

from typing import TYPE_CHECKING, NamedTuple

from kg.facts.mentions import digest
from kg.gazetteer import Context, Gazetteer, Place, Reading
from kg.gazetteer.places import TOWNS
from kg.names.folding import HAN

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

KINDS_OF_TAGS = {"loc.adm.town": TOWNS, "loc.adm.reg": ("province", "state", "region"), "loc.adm.nat": ("country",)}
# The gazetteer has no streets, buildings or rivers, and a name such as 本縣 means nothing outside its document.
# A place that a table tells from its namesakes by an id does have a proper name.
_READABLE = """
FROM records WHERE kind = 'place' AND (NOT is_local(merge_key) OR has_own_id(merge_key))
AND (coalesce(concept, 'loc') IN ('loc', 'loc.unk') OR starts_with(concept, 'loc.adm'))
"""
# A consul in Shanghai is no reason to bring 江蘇 into the graph of a French newspaper.
_IN_LIVES = r"""
SELECT object_id FROM facts WHERE property IN ('birth_place', 'native_place', 'death_place') AND object_id NOTNULL
UNION SELECT place_id FROM claims JOIN documents USING (document)
WHERE place_id NOTNULL AND (genre IS DISTINCT FROM 'newspaper' OR regexp_matches(place, '\p{Han}'))
"""
_USES = f"""
WITH stated AS (
    SELECT document, subject_id AS entity_id, list(DISTINCT value ORDER BY value) AS parents
    FROM facts WHERE property = 'within' GROUP BY ALL
)
SELECT entity_id, name, merge_key, concept, coalesce(parents, []), language, list(document ORDER BY document),
       entity_id IN ({_IN_LIVES})
FROM ({_READABLE}) JOIN documents USING (document) LEFT JOIN stated USING (document, entity_id)
GROUP BY entity_id, name, merge_key, concept, parents, language ORDER BY ALL
"""
_NEARBY = f"SELECT document, list(DISTINCT name ORDER BY name) FROM ({_READABLE}) GROUP BY 1"


class PlaceUse(NamedTuple):
    """A name, and the documents that mean one thing by it."""

    id: str  # of its record before merging, and of its entity afterwards
    name: str
    merge_key: str
    reading: Reading
    documents: list[str]
    in_a_life: bool  # whether a birth, a post or the like is there, or the place is only mentioned

    @property
    def key(self) -> str | None:
        return self.reading.place.key if self.reading.place else None

    @property
    def needed_parents(self) -> list[Place]:
        """The places above it that the graph has even if no source names them."""
        above = self.reading.place.parents if self.reading.place and self.in_a_life else ()
        return [place for place in above if place.kind not in ("prefecture", "region")]


def inferred_id(key: str) -> str:
    """The id of a place that only the gazetteer supplies."""
    return "e" + digest(f"gazetteer|{key}")


def _depth(reading: Reading) -> tuple[bool, int]:
    return reading.decided != "unlisted" and bool(reading.place), len(reading.place.chain) if reading.place else 0


def _could_change(name: str, reading: Reading) -> bool:
    """Whether the other places of a document could decide otherwise. Asking for every name would slow the build."""
    return reading.decided == "ambiguous" or (reading.decided in ("unknown", "dominant") and not HAN.search(name))


def read_uses(connection: DuckDBPyConnection, gazetteer: Gazetteer) -> list[PlaceUse]:
    uses: list[PlaceUse] = []
    nearby: dict[str, tuple[str, ...]] = {}
    for id_, name, key, tag, parents, language, documents, in_a_life in connection.execute(_USES).fetchall():
        plain = Context(language="zh" if HAN.search(name) else language, kinds=KINDS_OF_TAGS.get(tag, ()))
        contexts = [plain._replace(parent=parent) for parent in parents] or [plain]
        context = max(contexts, key=lambda one: _depth(gazetteer.read(name, one)))
        meant = {(reading := gazetteer.read(name, context)): documents}
        if _could_change(name, reading):
            nearby = nearby or {one: tuple(names) for one, names in connection.execute(_NEARBY).fetchall()}
            meant = {}
            for document in documents:
                meant.setdefault(gazetteer.read(name, context._replace(nearby=nearby[document])), []).append(document)
        uses += [PlaceUse(id_, name, key, reading, among, in_a_life) for reading, among in meant.items()]
    return uses
