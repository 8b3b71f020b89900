"""What several sources say of one person, side by side. The table `disputes` says where they disagree."""

from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_CONTESTED = """
SELECT id, list_sort(list(DISTINCT topic))
FROM (SELECT unnest([id, other_id]) AS id, topic FROM disputes WHERE person_id = ?) GROUP BY id
"""
_LIFE = """
SELECT replace(property, '_', ' '), document, value, fact_id FROM facts
WHERE subject_id = ? AND is_of_a_life(property)
ORDER BY ALL
"""
# A disputed post comes with every source that claims it, whichever side that takes.
_POSTS = """
SELECT concat_ws(' · ', body.label, role.label), document, coalesce(date_text, 'undated'), id
FROM as_held() LEFT JOIN entities AS body ON entity_id = post_body LEFT JOIN roles AS role USING (role_id)
WHERE person_id = ? QUALIFY bool_or(list_contains(?, id)) OVER (PARTITION BY post_id)
ORDER BY ALL
"""


class Saying(NamedTuple):
    document: str
    wording: str
    id: str
    matters: list[str]  # on which another source contradicts it: "start", "end", "age" and so on

    @property
    def disputed(self) -> bool:
        return bool(self.matters)


class Topic(NamedTuple):
    name: str
    sayings: list[Saying]

    @property
    def disputed(self) -> bool:
        return any(saying.disputed for saying in self.sayings)

    @property
    def matters(self) -> list[str]:
        return sorted({matter for saying in self.sayings for matter in saying.matters})


def compare(connection: DuckDBPyConnection, person_id: str) -> list[Topic]:
    """Each fact of the life, and each post or study on whose dates the sources disagree."""
    contested = dict(connection.execute(_CONTESTED, [person_id]).fetchall())
    rows = connection.execute(_LIFE, [person_id]).fetchall()
    if contested:
        rows += connection.execute(_POSTS, [person_id, [*contested]]).fetchall()
    return [
        Topic(name, [Saying(document, wording, id_, contested.get(id_, [])) for _, document, wording, id_ in own])
        for name, own in groupby(rows, key=lambda row: row[0])
    ]
