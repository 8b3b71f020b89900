"""A relative whom two sources name is one person, so that a family tie is not shown once for each of them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from kg.identity.clusters import Clusters, Constraints
from kg.names.folding import HAN
from kg.names.specificity import is_full_person_name
from kg.wording import Lexicon

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_SEVERAL_SOURCES = "SELECT min(document) <> max(document) FROM claims WHERE kinship"
_TIES = """
WITH ties AS (
    SELECT document, subject_id AS ego, object_id AS record_id, relation, false AS inverted FROM claims WHERE kinship
    UNION SELECT document, object_id, subject_id, relation, true FROM claims WHERE kinship
)
SELECT ties.document, ego, own.name_key, ego IN (SELECT subject_id FROM documents WHERE subject_id NOTNULL),
       relation, inverted, other.record_id, other.name, other.name_key,
       (other.wikidata, other.mcbd, other.nil, other.birth_year, other.birth_year)
FROM ties JOIN distinct_records AS other USING (record_id) JOIN distinct_records AS own ON own.record_id = ego
ORDER BY ALL
"""
_MOST_RELATIVES = 200  # a "person" with more is a heading or a blank


class _Tie(NamedTuple):
    """A tie of kinship as it is seen from one end, the `ego`."""

    document: str
    ego: str
    ego_key: str
    ego_has_entry: bool
    relation: str
    inverted: bool
    record_id: str
    name: str
    name_key: str
    constraints: Constraints


def _is_distinctive(tie: _Tie, words: Lexicon) -> bool:
    """A Chinese name is not used twice in one family, as a Western one is. 王氏 may be both mother and wife."""
    return bool(HAN.search(tie.name)) and is_full_person_name(tie.name, words) and not words.search("{nee}$", tie.name)


def _are_one(tie: _Tie, other: _Tie, words: Lexicon) -> bool:
    """For two relatives of one person."""
    in_one_way = (tie.relation, tie.inverted) == (other.relation, other.inverted)
    if tie.name_key == other.name_key:
        return in_one_way or _is_distinctive(tie, words)
    given, full = sorted((tie.name_key, other.name_key), key=len)
    return in_one_way and bool(HAN.search(given)) and len(given) == 2 and full.endswith(given) and len(full) <= 4


def _naming_each_other(ties: list[_Tie], words: Lexicon) -> Iterator[tuple[str, str]]:
    """Two brothers who each have an entry, and name the other in it."""
    by_names = defaultdict[tuple[str, str], list[_Tie]](list)
    for tie in ties:
        if tie.ego_has_entry and _is_distinctive(tie, words):
            by_names[tie.ego_key, tie.name_key].append(tie)
    for names, own in by_names.items():
        answers = by_names.get(names[::-1], [])
        if len({tie.ego for tie in answers}) == len({tie.ego for tie in own}) == 1 and names[0] != names[1]:
            yield from ((answers[0].ego, tie.record_id) for tie in own if tie.document != answers[0].document)


def _of_one_person(ties: list[_Tie], clusters: Clusters, words: Lexicon) -> Iterator[tuple[str, str]]:
    families = defaultdict[str, list[_Tie]](list)
    for tie in ties:
        families[clusters.root(tie.ego)].append(tie)
    for family in families.values():
        pairs = combinations(family, 2) if len(family) <= _MOST_RELATIVES else ()
        alike = [(a, b) for a, b in pairs if a.document != b.document and _are_one(a, b, words)]
        # One who fits two relatives in the other source joins neither.
        fitting = defaultdict[tuple[str, str], set[str]](set)
        for a, b in alike:
            fitting[a.record_id, b.document].add(b.record_id)
            fitting[b.record_id, a.document].add(a.record_id)
        for a, b in alike:
            if len(fitting[a.record_id, b.document]) == len(fitting[b.record_id, a.document]) == 1:
                yield a.record_id, b.record_id


def join(connection: DuckDBPyConnection, clusters: Clusters, words: Lexicon) -> None:
    """To be called once the people who have entries and rows are merged."""
    if connection.execute(_SEVERAL_SOURCES).fetchall() != [(True,)]:
        return
    ties = list(map(_Tie._make, connection.execute(_TIES).fetchall()))
    for tie in ties:
        clusters.add(tie.record_id, Constraints(*tie.constraints))
    for pair in _naming_each_other(ties, words):
        clusters.merge(pair, "the same name, and two entries name each other's subjects as kin", by_birth=True)
    for pair in _of_one_person(ties, clusters, words):
        clusters.merge(pair, "the same name, and kin of the same person", by_birth=True)
