"""Merging the names of one body, in the order that lets each rule build on the last. See docs/bodies.md."""

from typing import TYPE_CHECKING

from kg.identity import body_translations, body_variants
from kg.identity.body_records import Bodies
from kg.identity.body_translations import Pair, Translations
from kg.identity.clusters import Clusters, Constraints
from kg.wording import BUILT_IN, Lexicon

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_IDS = "SELECT record_id, wikidata, mcbd, nil FROM distinct_records WHERE kind = 'organization'"

def merge_bodies(connection: "DuckDBPyConnection", clusters: Clusters, words: Lexicon) -> None:
    """To be called once people are merged."""
    for record, wikidata, mcbd, nil in connection.execute(_IDS).fetchall():
        clusters.add(record, Constraints(wikidata, mcbd, nil, None, None))
    bodies = Bodies(connection, clusters, words)
    body_variants.merge_spellings(bodies)
    body_variants.merge_known(bodies)
    body_variants.merge_placed(bodies)
    body_variants.merge_units(bodies)
    body_translations.merge(bodies)
    body_variants.merge_units(bodies)


def unsure_pairs(connection: "DuckDBPyConnection", words: Lexicon = BUILT_IN) -> list[Pair]:
    """In a finished graph, the Chinese and English bodies that may be one, the likeliest first."""
    return Translations(Bodies(connection, Clusters(), words)).pairs()
