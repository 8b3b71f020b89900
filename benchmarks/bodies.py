"""What a graph's bodies merged with, for reading: python benchmarks/bodies.py GRAPH

It prints every body that has several names, and then the bodies that three or more people share between Chinese
and English. Whether a pair is right can be told only by reading it.
"""

import sys
from pathlib import Path

from kg.store import database

NAMES = """
SELECT string_agg(DISTINCT name, ' = ' ORDER BY name) FROM records WHERE kind = 'organization'
GROUP BY entity_id HAVING count(DISTINCT name_key) > 1 ORDER BY ALL
"""
SHARED = r"""
WITH stays AS (
    SELECT DISTINCT subject_id AS person, object_id AS body, label, regexp_matches(object, '\p{Han}') AS in_chinese
    FROM claims JOIN entities ON entity_id = object_id WHERE entities.kind = 'organization'
),
pairs AS (
    SELECT english.body, english.label, chinese.body = english.body AS merged, chinese.label AS other,
           count(*) AS people
    FROM stays AS english JOIN stays AS chinese USING (person) WHERE chinese.in_chinese AND NOT english.in_chinese
    GROUP BY english.body, english.label, chinese.body, chinese.label HAVING people >= 3
)
SELECT bool_or(merged), label, string_agg(other || ' ' || people, ', ' ORDER BY people DESC, other)
FROM pairs GROUP BY body, label ORDER BY ALL
"""


def main(graph: Path) -> None:
    with database.opened(graph) as connection:
        names, shared = connection.execute(NAMES).fetchall(), connection.execute(SHARED).fetchall()
    print(*(line for (line,) in names), sep="\n")
    print(f"{len(names)} bodies have several names.\n")
    for merged, label, others in shared:
        if not merged:
            print(f"{label} shares people with {others}")
    merged = sum(row[0] for row in shared)
    print(
        f"{len(shared)} English names share three or more people with a Chinese one, and {merged} are merged with it."
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
