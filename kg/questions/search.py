"""Finding entities by a part of any of their names, in characters or in Latin letters."""

import re
from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from kg import resources
from kg.dates.years import PeriodLike, period_of
from kg.names.folding import fold, fold_person
from kg.names.syllables import Syllabary
from kg.problems import one_of
from kg.questions import conditions
from kg.questions.fields import Fields
from kg.questions.filters import organization_types
from kg.questions.lookup import KINDS, GraphDirectory, Name, as_written, candidates
from kg.questions.western_names import WesternName

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_LONGEST_NAME = 100
_NAMES = """
SELECT entity_id, entity_id, kind, label, form, name
FROM (SELECT n, form, name FROM findable WHERE $every OR name_key IN $texts OR name IN $texts
      UNION ALL SELECT n, 'id', entity_id FROM listed WHERE entity_id IN $texts)
JOIN listed USING (n) WHERE kind IN $kinds
"""
_WESTERN = "SELECT entity_id, name FROM findable JOIN listed USING (n) WHERE kind = 'person' AND {}"
_FOUND = """
WITH RECURSIVE fits AS MATERIALIZED (
    SELECT n, name, 0 AS fit
    FROM (SELECT unnest($meant::VARCHAR[]) AS entity_id, unnest($meant_as::VARCHAR[]) AS name)
    JOIN listed USING (entity_id)
    UNION ALL
    SELECT n, name, CASE WHEN name_key IN ($key, $person_key) THEN 0
                         WHEN regexp_full_match(name_key, $usual) THEN 1
                         WHEN starts_with(name_key, $key) THEN 2
                         WHEN regexp_full_match(name_key, $any) THEN 3 ELSE 4 END
    FROM findable
    WHERE $key <> ''
      AND (contains(name_key, $key) OR contains(name_key, $person_key) OR regexp_matches(name_key, $any))
), matched AS (
    SELECT n, min(fit) AS fit, arg_min(name, (fit, name)) AS name FROM fits GROUP BY n
    UNION ALL
    SELECT DISTINCT n, 5, 'the surname only' FROM findable JOIN listed USING (n)
    WHERE regexp_matches(name_key, $surname) AND name = label AND kind = 'person' AND NOT EXISTS (FROM fits)
), places AS (
    SELECT n FROM listed WHERE list_contains($place::VARCHAR[], entity_id)
    UNION SELECT placed.n FROM places JOIN placed ON placed.place = places.n JOIN listed ON listed.n = placed.n
    WHERE kind = 'place'
)
SELECT entity_id, label, nullif(name, label) AS matched, bynames, kind, concept, birth_year, death_year,
       first_year, last_year, documents, main_documents
FROM listed LEFT JOIN matched USING (n)
WHERE ($key = '' OR fit NOTNULL) AND ($kind ISNULL OR kind = $kind)
  AND ($surname ISNULL OR kind = 'person' OR fit NOT IN (1, 3))  -- only people have initials
  AND ($first ISNULL OR last_year >= $first) AND ($last ISNULL OR first_year <= $last)
  AND ($place ISNULL OR n IN (SELECT n FROM placed WHERE place IN (FROM places)))
  AND ($types ISNULL OR n IN (SELECT n FROM typed WHERE list_contains($types, concept)))
  AND ($wanted ISNULL OR entity_id IN (SELECT unnest($wanted::VARCHAR[])))
ORDER BY fit, n
"""


class Search:
    """An index in a connection's temporary tables. It also serves the look-up as a `Directory`."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._connection = connection
        connection.execute(resources.text("questions/search.sql"))
        [(self._characters,)] = connection.execute(
            "SELECT list(DISTINCT c ORDER BY c) FROM (SELECT unnest(string_split(name_key, '')) AS c FROM findable)"
        ).fetchall()

    @cached_property
    def syllabary(self) -> Syllabary:
        return Syllabary(self._characters or ())

    def names(self, kinds: Sequence[str], texts: Sequence[str] | None) -> list[Name]:
        values = {"kinds": [*kinds], "every": texts is None, "texts": [*{*(texts or [""])}]}
        return [Name(*row) for row in self._connection.execute(_NAMES, values).fetchall()]

    def details(self, found: Sequence[Name]) -> list[tuple[str, str, str]]:
        return GraphDirectory(self._connection).details(found)

    def _meant(self, text: str, western: WesternName | None) -> list[tuple[str, str]]:
        """The entities that the look-up would offer, each with the name that it answers to."""
        found = [(one.id, one.text) for one in as_written(self, text, KINDS)] if text else []
        if western and western.surname:
            having = _WESTERN.format(" AND ".join(["contains(name_key, ?)"] * len(western.whole)))
            rows = self._connection.execute(having, [*map(fold, western.whole)]).fetchall()
            found += [(id_, name) for id_, name in rows if western.is_short_for(WesternName.of(name))]
        return found

    def _patterns(self, text: str, western: WesternName) -> dict[str, str | None]:
        """For the characters that a name in Latin letters may spell."""
        spelt = partial(self.syllabary.pattern, usual=False)
        whole = spelt(text)
        # A given name that spells no characters, as in Thomas C. T. Wang, is a Western one.
        chinese = [word for word in western.words if len(word) == 1 or spelt(word)]
        is_western = western.surname is not None and spelt(western.surname) is not None and not whole
        if is_western and len(chinese) > 1:
            text = " ".join(chinese)
        patterns = {"usual": self.syllabary.pattern(text, usual=True), "any": spelt(text), "surname": None}
        if western.initials or is_western:  # these would fit some part of nearly any long name
            surname = western.surname and spelt(western.surname)
            patterns["any"] = patterns["any"] and f"^(?:{patterns['any']})$"
            patterns["surname"] = surname and f"^(?:{surname})"
        return patterns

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
        text = text.strip()
        western = WesternName.of(text[:_LONGEST_NAME]) if re.search("[A-Za-z]", text) else None
        meant = self._meant(text, western)
        places = candidates(self, place, ["place"]) if place else []
        return _FOUND, {
            "key": fold(text),
            "person_key": fold_person(text),
            "meant": [id_ for id_, _ in meant],
            "meant_as": [name for _, name in meant],
            **(self._patterns(text, western) if western else dict.fromkeys(("usual", "any", "surname"))),
            "wanted": self._meeting(where) if where else None,
            "kind": one_of("kind", kind, KINDS) if kind else None,
            "first": first,
            "last": last,
            "place": [one.id for one in places] or None,
            "types": organization_types(self._connection, [organization_type] if organization_type else []),
        }
