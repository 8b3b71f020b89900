"""The claims behind a tie of a network, each with the grade that it gives the tie."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from kg.dates.years import Years
from kg.questions.filters import GRADES
from kg.questions.people import years_text

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# A claim's `wholes` are the bodies in which it can meet another: its own, and with roll-up those above it.
_GRADED = """
WITH RECURSIVE cited AS MATERIALIZED (
    SELECT claim_id AS id, subject_id, object_id, coalesce(relation, title, field) AS title, passage, document, machine,
           start_earliest, end_latest, first_year, last_year, certain_until, possible_from, possible_until
    FROM claims WHERE claim_id IN $ids
), held AS (
    SELECT cited.* REPLACE (coalesce(post.first_year, cited.first_year) AS first_year,
                            coalesce(post.last_year, cited.last_year) AS last_year,
                            if(post.id ISNULL, cited.certain_until, post.certain_until) AS certain_until,
                            if(post.id ISNULL, cited.possible_from, post.possible_from) AS possible_from,
                            if(post.id ISNULL, cited.possible_until, post.possible_until) AS possible_until)
    FROM cited LEFT JOIN (FROM as_held() WHERE id IN $ids) AS post USING (id)
), wholes AS (
    SELECT id, object_id AS body FROM cited
    UNION SELECT id, object_id FROM wholes JOIN facts ON subject_id = body WHERE property = 'part_of' AND $roll_up
), met AS (
    SELECT a.id, min(overlap_grade(a, b, $since::INTEGER, $till::INTEGER)) AS grade
    FROM held AS a JOIN wholes AS own ON own.id = a.id JOIN wholes AS other USING (body)
    JOIN held AS b ON b.id = other.id
    WHERE a.subject_id <> b.subject_id GROUP BY a.id
)
SELECT id, subject_id, one.label, title, object_id, other.label, first_year, last_year,
       grade_name(CASE $graded WHEN 'overlap' THEN met.grade
                  WHEN 'period' THEN claim_grade(first_year, certain_until, possible_from, possible_until,
                                                 $since::INTEGER, $till::INTEGER) END),
       passage, document, machine
FROM held LEFT JOIN met USING (id)
JOIN entities AS one ON one.entity_id = subject_id JOIN entities AS other ON other.entity_id = object_id
ORDER BY other.label, object_id, one.label, subject_id, first_year, id
"""


class Claim(NamedTuple):
    """A claim, with the years of its post as held."""

    id: str
    subject_id: str
    subject: str
    title: str | None
    object_id: str
    object: str
    first_year: int | None
    last_year: int | None
    grade: str | None
    passage: str | None
    document: str
    machine: bool

    @property
    def years(self) -> str:
        return years_text(self.first_year, self.last_year)


class Group(NamedTuple):
    """The claims about one body, or one relative, with the best of their grades."""

    id: str
    label: str
    grade: str | None
    claims: list[Claim]


def cited(
    connection: DuckDBPyConnection, ids: Sequence[str], graded: str | None, period: Years | None, roll_up: bool
) -> list[Claim]:
    """`graded` is "overlap" for a tie between two people's claims, and "period" for one that is itself a claim.

    The connection must have run grades.sql.
    """
    if not ids:
        return []
    since, till = period or (None, None)
    values = {"ids": [*ids], "graded": graded, "since": since, "till": till, "roll_up": roll_up}
    return list(map(Claim._make, connection.execute(_GRADED, values).fetchall()))


def by_object(claims: Sequence[Claim]) -> list[Group]:
    """The surest first."""
    groups = []
    for (id_, label), own in groupby(claims, key=lambda one: (one.object_id, one.object)):
        found = [*own]
        best = min((one.grade for one in found if one.grade), key=GRADES.index, default=None)
        groups.append(Group(id_, label, best, found))
    return sorted(groups, key=lambda group: GRADES.index(group.grade or GRADES[-1]))
