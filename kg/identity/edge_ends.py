"""An edge list has only names, so each of its ends joins the one person who goes by that full name elsewhere."""

from collections import defaultdict
from typing import TYPE_CHECKING

from kg.identity.clusters import Clusters, Constraints
from kg.names.specificity import is_full_person_name
from kg.problems import Problem

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_CANDIDATES = """
WITH ends AS (
    FROM distinct_records WHERE kind = 'person' AND NOT contains(merge_key, ':#') AND record_id IN (
        SELECT unnest([subject_id, object_id]) FROM claims WHERE kind = 'relation' AND row NOTNULL)
),
subjects AS (
    SELECT record_id, name_key FROM records JOIN documents USING (document) ANTI JOIN ends USING (record_id)
    WHERE kind = 'person' AND (genre = 'table' OR record_id = subject_id)
),
called AS (
    SELECT record_id, name_key, 'end' AS standing FROM ends
    UNION SELECT record_id, name_key, 'own name' FROM subjects
    UNION SELECT record_id, names.name_key, 'further name' FROM subjects JOIN names ON entity_id = record_id
    WHERE type NOT IN ('courtesy', 'art')
)
SELECT called.name_key, standing, record_id, name, document, wikidata, mcbd, nil, birth_year
FROM called JOIN distinct_records USING (record_id) WHERE called.name_key IN (SELECT name_key FROM ends) ORDER BY ALL
"""
_REASON = "an edge list has this name, and it is that of one person who has a row or an entry"


def join(connection: "DuckDBPyConnection", clusters: Clusters, problems: list[Problem]) -> None:
    """To be called after the other merges, which say how many people a name fits."""
    called = defaultdict[tuple[str, str], list[str]](list)
    ends = []
    for key, standing, record, name, document, *ids, nil, born in connection.execute(_CANDIDATES).fetchall():
        clusters.add(record, Constraints(ids[0], ids[1], nil, born, born))
        called[key, standing].append(record)
        if standing == "end" and is_full_person_name(name):
            ends.append((key, record, name, document))
    for key, record, name, document in ends:
        # A wife's row may give her husband's name as a further one.
        fitting = called[key, "own name"] or called[key, "further name"]
        people = {clusters.root(one) for one in fitting}
        if len(people) == 1:
            clusters.merge((fitting[0], record), _REASON, by_birth=True)
        elif people and clusters.root(record) not in people:
            message = f"{len(people)} people are called “{name}”, so its ties join none of them. Decide with kg review."
            problems.append(Problem("warning", "name fits several", message, document=document))
