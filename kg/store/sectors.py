"""The sector of each body: from a table, its tag, its parent, its name or its students, in that order."""

import re
from typing import TYPE_CHECKING, NamedTuple

from kg.names.folding import HAN
from kg.store import schema
from kg.store.variables import sector_headers
from kg.wording import Lexicon, fold_text

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_OF_TAGS = {
    "org.adm": "government",
    "org.asso": "association",
    "org.busi": "business",
    "org.edu": "education",
    "org.ent": "other",
    "org.ent.pressagency": "press",
    "prod.media": "press",
}
_REMARK = re.compile(r"\s*[(（][^()（）]*[)）]")
# A newspaper is a work, and is a body too once somebody is on its staff.
_BODIES = """
SELECT entity_id, label, concept, stated, parent, filed, entity_id IN (SELECT organization_id FROM studies)
FROM entities
LEFT JOIN (SELECT owner_id AS entity_id, min(value) AS stated FROM variables
           WHERE owner = 'organization' AND lower(name) IN ?
           GROUP BY 1 HAVING count(DISTINCT value) = 1) USING (entity_id)
LEFT JOIN (SELECT subject_id AS entity_id, min(object_id) AS parent, bool_and(basis = 'row') AS filed FROM facts
           WHERE property = 'part_of' GROUP BY 1 HAVING count(DISTINCT object_id) = 1) USING (entity_id)
WHERE kind = 'organization' OR kind = 'work' AND entity_id IN (SELECT organization_id FROM affiliations)
"""


class _Body(NamedTuple):
    id: str
    label: str
    concept: str | None
    stated: str | None
    parent: str | None
    is_filed: bool | None  # under its parent by a column of a table, and not by its own name
    has_students: bool | None


class _Sector(NamedTuple):
    id: str
    found: str
    basis: str


def of_name(name: str, words: Lexicon) -> str | None:
    """A Chinese name ends in the word for its kind. In English that word may come before "of".

    >>> from kg.wording import BUILT_IN
    >>> [of_name(name, BUILT_IN) for name in ("銀行公會", "Yale University Club", "Ministry of Railways", "Yale")]
    ['association', 'association', 'government', None]
    """
    text = fold_text(_REMARK.sub("", name))
    if HAN.match(text[-1:]):
        ending = words.pattern("{sectors}$").search(text)
        return words.meanings("sectors")[ending[0]] if ending else None
    # "Department of Physics, Yale University" names its unit first, so what stands after the last comma leads.
    for part in reversed(text.split(",")):
        for phrase in words.pattern("{sector_joining_words}").split(part):
            if found := words.pattern("{sectors}").findall(phrase):
                return words.meanings("sectors")[found[-1]]
    return None


def derive(connection: DuckDBPyConnection, words: Lexicon) -> None:
    """Add `sector` and `sector_basis` to `entities`."""
    bodies = {row[0]: _Body(*row) for row in connection.execute(_BODIES, [sector_headers(words)]).fetchall()}

    def sector(body: _Body, below: tuple[str, ...] = ()) -> _Sector | None:
        if body.stated:
            return _Sector(body.id, body.stated, "table")
        if body.concept in _OF_TAGS:
            return _Sector(body.id, _OF_TAGS[body.concept], "tag")
        named = of_name(body.label, words)
        # A table may file a bank or a university under the government. Most units have names like those of offices.
        is_of_its_own = body.is_filed and named not in (None, _OF_TAGS["org.adm"])
        if body.parent in bodies and body.parent not in below and not is_of_its_own:
            if inherited := sector(bodies[body.parent], (*below, body.id)):
                return _Sector(body.id, inherited.found, "parent")
        if named:
            return _Sector(body.id, named, "name")
        return _Sector(body.id, _OF_TAGS["org.edu"], "study") if body.has_students else None

    schema.replace_table(connection, "sectors", _Sector, [*filter(None, map(sector, bodies.values()))], temporary=True)
    connection.execute("""
        CREATE OR REPLACE TABLE entities AS
        SELECT entities.*, found AS sector, basis AS sector_basis
        FROM entities LEFT JOIN sectors ON id = entity_id ORDER BY entity_id
    """)
