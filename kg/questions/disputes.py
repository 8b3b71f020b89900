"""What several sources say of one person, side by side. The table `disputes` says where they disagree."""

from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_SAID = """
WITH contested AS (SELECT unnest([id, other_id]) AS id FROM disputes WHERE person_id = $id)
SELECT 0 AS part, replace(property, '_', ' ') AS topic, document, value, fact_id, fact_id IN (FROM contested)
FROM facts WHERE subject_id = $id
    AND property IN ('birth_date', 'birth_place', 'native_place', 'death_date', 'death_place', 'age')
UNION ALL
SELECT 1, concat_ws(' · ', body.label, role.label), document, coalesce(date_text, 'undated'), id, true
FROM as_held() JOIN contested USING (id)
LEFT JOIN entities AS body ON entity_id = organization_id LEFT JOIN roles AS role USING (role_id)
WHERE person_id = $id GROUP BY ALL
ORDER BY ALL
"""


class Saying(NamedTuple):
    document: str
    wording: str
    id: str
    disputed: bool


class Topic(NamedTuple):
    name: str
    sayings: list[Saying]

    @property
    def disputed(self) -> bool:
        return any(saying.disputed for saying in self.sayings)


def compare(connection: "DuckDBPyConnection", person_id: str) -> list[Topic]:
    """Each fact of the life, and each post or study on whose dates the sources disagree."""
    rows = connection.execute(_SAID, {"id": person_id}).fetchall()
    return [Topic(name, [Saying(*row[2:]) for row in own]) for name, own in groupby(rows, key=lambda row: row[1])]
