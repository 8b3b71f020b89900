"""What several sources say of one person, and where they disagree. queries/disputed-*.rq say the same in SPARQL."""

from collections import defaultdict
from collections.abc import Container
from datetime import date
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_SAID = """
SELECT replace(property, '_', ' ') AS topic, document, value, fact_id, object_id,
       -- An age is compared by the birth that it implies, give or take a year.
       if(property = 'age', documents.first_day - to_years(try_cast(value AS INTEGER) + 1), facts.first_day)::DATE,
       if(property = 'age', documents.last_day - to_years(try_cast(value AS INTEGER) - 1), facts.last_day)::DATE,
       NULL AS post
FROM facts JOIN documents USING (document)
WHERE facts.subject_id = $id
    AND property IN ('birth_date', 'birth_place', 'native_place', 'death_date', 'death_place', 'age')
UNION ALL
SELECT min(concat_ws(' · ', organization, title)) OVER (PARTITION BY organization_id, role_id), document, date_text,
       id, NULL, start_earliest, start_latest, organization_id || role_id AS post
FROM affiliations WHERE person_id = $id AND date_text NOTNULL AND start_earliest NOTNULL AND post NOTNULL
ORDER BY post NULLS FIRST, topic, document, 4
"""
_WITHIN = """
WITH RECURSIVE nested(part, whole) AS (
    SELECT subject_id, object_id FROM facts WHERE property = 'within' AND subject_id IN ?
    UNION SELECT part, object_id FROM nested JOIN facts ON subject_id = whole WHERE property = 'within'
) FROM nested
"""


class Saying(NamedTuple):
    document: str
    wording: str
    id: str
    place_id: str | None
    first: date | None
    last: date | None


class Topic(NamedTuple):
    name: str
    sayings: list[Saying]
    disputed: bool


def _agree(one: Saying, other: Saying, within: Container[tuple[str | None, str | None]]) -> bool:
    """Two wordings of one date, or a town and its province, do not disagree."""
    if one.place_id and other.place_id:
        places = one.place_id, other.place_id
        return one.place_id == other.place_id or places in within or places[::-1] in within
    return not any(a.last and b.first and a.last < b.first for a, b in ((one, other), (other, one)))


def compare(connection: "DuckDBPyConnection", person_id: str) -> list[Topic]:
    """Each fact of the life, and each post on whose start the sources disagree."""
    said: dict[tuple[str | None, str], list[Saying]] = defaultdict(list)
    for topic, *saying, post in connection.execute(_SAID, {"id": person_id}).fetchall():
        said[post, topic].append(Saying(*saying))
    places = [one.place_id for sayings in said.values() for one in sayings if one.place_id]
    within = set(connection.execute(_WITHIN, [places]).fetchall() if places else ())
    topics = []
    for (post, topic), sayings in said.items():
        # A source that gives two spells agrees with another if either of them does.
        disputed = any(
            not any(_agree(a, b, within) for a in sayings if a.document == one for b in sayings if b.document == other)
            for one, other in combinations({saying.document for saying in sayings}, 2)
        )
        if disputed or not post:
            topics.append(Topic(topic, sayings, disputed))
    return topics
