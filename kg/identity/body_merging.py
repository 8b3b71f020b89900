"""Merging the names of one body, in the order that lets each rule build on the last. See docs/reference/bodies.md."""

from collections import Counter
from typing import TYPE_CHECKING

from kg.identity import body_translations, body_variants, shared_posts
from kg.identity.body_records import Bodies, has_both_languages
from kg.identity.body_translations import BodyPair, Translations
from kg.identity.clusters import Clusters, Constraints
from kg.identity.comparing import Feature
from kg.wording import Lexicon

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_RIVAL = Feature("rival", -0.05, "but another name fits too")
_IDS = "SELECT record_id, wikidata, mcbd, nil FROM distinct_records WHERE kind = 'organization'"


def merge_bodies(connection: DuckDBPyConnection, clusters: Clusters, words: Lexicon) -> None:
    """To be called once people are merged."""
    for record, wikidata, mcbd, nil in connection.execute(_IDS).fetchall():
        clusters.add(record, Constraints(wikidata, mcbd, nil, None, None))
    shared_posts.merge(connection, clusters, words)
    bodies = Bodies(connection, clusters, words)
    body_variants.merge_spellings(bodies)
    body_variants.merge_known(bodies)
    body_variants.merge_placed(bodies)
    body_variants.merge_units(bodies)
    if has_both_languages(connection):
        body_translations.merge(bodies, bodies.records)
        body_variants.merge_units(bodies)
        # The units of bodies that have just become one can now be compared by their own words.
        paired = _in_both_languages(bodies)
        units = [one for one in bodies.records if one.parent_id and clusters.root(one.id) not in paired]
        body_translations.merge(bodies, units)
    vars(bodies).clear()  # its caches refer back to it, so it would keep its memory until the build ends


def unsure_pairs(connection: DuckDBPyConnection, words: Lexicon) -> list[BodyPair]:
    """In a finished graph, the Chinese and English bodies that may be one, with what speaks for and against."""
    if not has_both_languages(connection):
        return []
    bodies = Bodies(connection, Clusters(), words)
    paired = _in_both_languages(bodies)
    records = [one for one in bodies.records if one.in_chinese or one.id not in paired]
    pairs = Translations(bodies, records).pairs()
    fits = Counter([*paired, *(one.id for pair in pairs for one in (pair.chinese, pair.english))])
    return [
        pair._replace(features=[*pair.features, _RIVAL])
        if max(fits[pair.chinese.id], fits[pair.english.id]) > 1
        else pair
        for pair in pairs
    ]


def _in_both_languages(bodies: Bodies) -> set[str]:
    chinese = {bodies.clusters.root(one.id) for one in bodies.records if one.in_chinese}
    return chinese & {bodies.clusters.root(one.id) for one in bodies.records if not one.in_chinese}
