"""Finding entities by a part of any of their names, in characters or in Latin letters."""

from functools import cached_property
from typing import TYPE_CHECKING

from kg import resources
from kg.dates.years import PeriodLike, period_of
from kg.names.folding import fold, fold_person
from kg.names.syllables import Syllabary
from kg.problems import one_of
from kg.questions import conditions
from kg.questions.fields import Fields
from kg.questions.filters import organization_types
from kg.questions.lookup import KINDS, GraphDirectory, candidates

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_FOUND = """
WITH RECURSIVE matched AS (
    SELECT n, min(fit) AS fit, arg_min(name, (fit, name)) AS name FROM (
        SELECT n, name, CASE WHEN name_key IN ($key, $person_key) THEN 0
                             WHEN regexp_full_match(name_key, $usual) THEN 1
                             WHEN starts_with(name_key, $key) THEN 2
                             WHEN regexp_full_match(name_key, $any) THEN 3 ELSE 4 END AS fit
        FROM findable
        WHERE $key <> ''
          AND (contains(name_key, $key) OR contains(name_key, $person_key) OR regexp_matches(name_key, $any)))
    GROUP BY n
), places AS (
    SELECT n FROM listed WHERE list_contains($place::VARCHAR[], entity_id)
    UNION SELECT placed.n FROM places JOIN placed ON placed.place = places.n JOIN listed ON listed.n = placed.n
    WHERE kind = 'place'
)
SELECT entity_id, label, nullif(name, label) AS matched, kind, concept, birth_year, first_year, last_year, documents
FROM listed LEFT JOIN matched USING (n)
WHERE ($key = '' OR fit NOTNULL) AND ($kind ISNULL OR kind = $kind)
  AND ($first ISNULL OR last_year >= $first) AND ($last ISNULL OR first_year <= $last)
  AND ($place ISNULL OR n IN (SELECT n FROM placed WHERE place IN (FROM places)))
  AND ($types ISNULL OR n IN (SELECT n FROM typed WHERE list_contains($types, concept)))
  AND ($wanted ISNULL OR entity_id IN (SELECT unnest($wanted::VARCHAR[])))
ORDER BY fit, n
"""


class Search:
    """An index in a connection's temporary tables."""

    def __init__(self, connection: "DuckDBPyConnection") -> None:
        self._connection = connection
        connection.execute(resources.text("questions/search.sql"))
        [(self._characters,)] = connection.execute(
            "SELECT list(DISTINCT c ORDER BY c) FROM (SELECT unnest(string_split(name_key, '')) AS c FROM findable)"
        ).fetchall()

    @cached_property
    def syllabary(self) -> Syllabary:
        return Syllabary(self._characters or ())

    def _meeting(self, where: conditions.Where) -> list[str]:
        wanted = conditions.entities_meeting(conditions.read(Fields(self._connection), where))
        return [id_ for (id_,) in self._connection.execute(wanted).fetchall()]

    def statement(
        self,
        text: str,
        kind: str | None,
        period: PeriodLike | None,
        place: str | None,
        organization_type: str | None,
        where: conditions.Where | None = None,
    ) -> tuple[str, dict[str, object]]:
        """SQL for the entities found, the best first, and its parameters."""
        first, last = period_of(period) if period else (None, None)
        has_letters = any(character.isascii() and character.isalpha() for character in text)
        places = candidates(GraphDirectory(self._connection), place, ["place"]) if place else []
        return _FOUND, {
            "key": fold(text.strip()),
            "person_key": fold_person(text.strip()),
            "usual": self.syllabary.pattern(text, usual=True) if has_letters else None,
            "any": self.syllabary.pattern(text, usual=False) if has_letters else None,
            "wanted": self._meeting(where) if where else None,
            "kind": one_of("kind", kind, KINDS) if kind else None,
            "first": first,
            "last": last,
            "place": [one.id for one in places] or None,
            "types": organization_types(self._connection, [organization_type] if organization_type else []),
        }
