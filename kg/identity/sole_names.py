"""Merges on a name alone, which tables and the headings of wives allow where the name fits one thing only."""

from collections import defaultdict
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from kg.identity.clusters import Clusters, Constraints
from kg.identity.conflicts import placed
from kg.names.specificity import is_full_person_name
from kg.problems import Problem

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Each query gives the names by which records seek another, and the records that bear those names.
# A bearer's rank is 1 for its own name and 2 for a further one. A seeker's is 0.
_ENDS = """
ends AS (
    FROM distinct_records WHERE kind = 'person' AND NOT has_own_id(merge_key) AND record_id IN (
        SELECT unnest([subject_id, object_id]) FROM claims WHERE kind = 'relation' AND row NOTNULL)
),
related AS (
    SELECT unnest([one.name_key, other.name_key]), unnest([other.name_key, one.name_key]) FROM claims
    JOIN ends AS one ON one.record_id = subject_id JOIN ends AS other ON other.record_id = object_id
),
subjects AS (
    SELECT record_id, name_key FROM records JOIN documents USING (document) ANTI JOIN ends USING (record_id)
    WHERE kind = 'person' AND (genre = 'table' OR record_id = subject_id)
      AND record_id NOT IN (SELECT record_id FROM cited_subjects WHERE misnamed)
),
called AS (
    SELECT name_key AS shared, 0 AS rank, record_id FROM ends
    UNION SELECT name_key, 1, record_id FROM subjects
    UNION SELECT names.name_key, 2, record_id FROM subjects JOIN names ON entity_id = record_id
    WHERE NOT is_byname(type)
      -- A wife's row may give her husband's name as a further one. He is not she, even if he has no row.
      AND (names.name_key, subjects.name_key) NOT IN (FROM related)
)"""
_SHEETS = """
people AS (
    SELECT file, document, name_key, record_id, has_own_id(merge_key) AS has_id
    FROM distinct_records JOIN documents USING (document) WHERE kind = 'person' AND genre = 'table'
),
called AS (
    SELECT file || ' ' || name_key AS shared, has_id::INTEGER AS rank, record_id FROM people
    QUALIFY NOT bool_or(has_id) OVER (PARTITION BY document) OR has_id
)"""
_NODES = """
lists AS (SELECT document FROM facts WHERE property = 'columns' AND contains(value, ': "node_type"')),
called AS (
    SELECT name_key AS shared, (document NOT IN (FROM lists) OR has_own_id(merge_key))::INTEGER AS rank, record_id
    FROM distinct_records JOIN documents USING (document) WHERE kind = 'person' AND genre = 'table'
)"""
_BLANK_IDS = """
people AS (
    SELECT document, name_key, record_id, own_id(merge_key) AS id
    FROM distinct_records JOIN documents USING (document) WHERE kind = 'person' AND genre = 'table'
),
blank AS (FROM people WHERE id ISNULL AND document IN (SELECT document FROM people WHERE id NOTNULL)),
partners AS (
    SELECT DISTINCT own.document AS seeking, other.document
    FROM (FROM people SEMI JOIN blank USING (document)) AS own JOIN people AS other USING (id, name_key)
    WHERE own.document <> other.document
),
called AS (
    SELECT document || ' ' || name_key AS shared, 0 AS rank, record_id FROM blank
    -- Where its own table gives the name an id, the row was told apart from that person when it was read.
    ANTI JOIN (FROM people WHERE id NOTNULL) USING (document, name_key)
    UNION SELECT seeking || ' ' || name_key, 1, record_id FROM people JOIN partners USING (document) WHERE id NOTNULL
)"""
_THINGS = """
called AS (
    SELECT kind || ' ' || merge_key AS shared, 0 AS rank, record_id FROM distinct_records
    WHERE kind IN ('organization', 'place') AND merge_key = name_key
    UNION {}
)"""
_UNDER_PARENTS = """
    SELECT kind || ' ' || name_key, 1, record_id FROM records
    WHERE merge_key <> name_key AND (document, record_id) IN (
        SELECT document, subject_id FROM facts WHERE property = 'part_of' AND basis = 'row')"""
_TRANSLATED = """
    SELECT kind || ' ' || names.name_key, 1, record_id
    FROM names JOIN distinct_records ON entity_id = record_id JOIN documents ON documents.document = names.document
    WHERE genre = 'table' AND kind <> 'person' AND names.name_key <> distinct_records.name_key"""
_HUSBANDS = """
called AS (
    SELECT source || ' ' || name_key AS shared, (record_id = subject_id)::INTEGER AS rank, record_id
    FROM records JOIN documents USING (document)
    WHERE source NOTNULL AND (record_id = subject_id OR (record_id, subject_id) IN (
        SELECT subject_id, object_id FROM claims WHERE relation = 'spouse'))
)"""
_CANDIDATES = """
WITH {}
SELECT shared, rank, record_id, name, document, (wikidata, mcbd, nil, birth_year, birth_year), kind
FROM (FROM called WINDOW same AS (PARTITION BY shared) QUALIFY min(rank) OVER same = 0 AND max(rank) OVER same > 0)
JOIN distinct_records USING (record_id) ORDER BY ALL
"""
_HAS_TABLES = "FROM documents WHERE genre = 'table' LIMIT 1"
_HAS_SPOUSES = "FROM claims WHERE relation = 'spouse' LIMIT 1"
_IN_BOOKS = {_HUSBANDS: "his wife's entry has this name, and it is that of one subject of the same book"}
_IN_TABLES = {
    _THINGS.format(_UNDER_PARENTS): "the same name, to which the tables give one parent only",
    _THINGS.format(_TRANSLATED): "a row gives both names, and no row gives this one to anything else",
    _SHEETS: "a sheet with no ids has this name, and it is that of one person in the same workbook",
    _BLANK_IDS: "its id is blank, and a table with the same ids gives this name to one person",
    _NODES: "a list of nodes has this name, and it is that of one person in the other tables",
    _ENDS: "an edge list has this name, and it is that of one person who has a row or an entry",
}


class _Called(NamedTuple):
    shared: str
    rank: int
    record_id: str
    name: str
    document: str
    constraints: tuple[Any, ...]
    kind: str


def join(connection: DuckDBPyConnection, clusters: Clusters, problems: list[Problem]) -> None:
    """To be called after the other merges, which say how many things a name fits."""
    rules: dict[str, str] = {}
    for needed, own in ((_HAS_SPOUSES, _IN_BOOKS), (_HAS_TABLES, _IN_TABLES)):
        rules |= own if connection.execute(needed).fetchall() else {}
    doubts: list[tuple[str, Problem]] = []
    for query, reason in rules.items():
        candidates = map(_Called._make, connection.execute(_CANDIDATES.format(query)).fetchall())
        for _, block in groupby(candidates, key=lambda one: one.shared):
            ranked = defaultdict[int, list[_Called]](list)
            for one in block:
                clusters.add(one.record_id, Constraints(*one.constraints))
                ranked[one.rank].append(one)
            _join(ranked[0], ranked[1] or ranked[2], reason, clusters, doubts)
    problems += placed(connection, doubts)


def _join(
    seekers: list[_Called], bearers: list[_Called], reason: str, clusters: Clusters, doubts: list[tuple[str, Problem]]
) -> None:
    fitting = {clusters.root(one.record_id) for one in bearers}
    # Namesakes whom one table tells apart cannot both be meant.
    in_document = [one.document for one in seekers]
    for one in seekers:
        if one.kind == "person" and (not is_full_person_name(one.name) or in_document.count(one.document) > 1):
            continue
        if len(fitting) == 1:
            clusters.merge((bearers[0].record_id, one.record_id), reason, by_birth=True)
        elif one.kind == "person" and clusters.root(one.record_id) not in fitting:
            message = (
                f"{len(fitting)} people are called “{one.name}”, so this joins none of them. Decide with kg review."
            )
            doubts.append((one.record_id, Problem("warning", "name fits several", message, document=one.document)))
