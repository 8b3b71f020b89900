"""Pairs of entities that may be one. DuckDB finds them by shared keys, so that no step looks at all pairs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from kg.identity import body_merging, press, profiles
from kg.identity.clusters import differing_ids
from kg.identity.comparing import Comparer, Comparison, Feature, contested
from kg.identity.profiles import EXACT, ROMANISED, Profile
from kg.store import database, schema
from kg.wording import Lexicon

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# A key that more entities share tells too little.
MAX_BLOCK, MAX_CHINESE_BLOCK, MAX_ROMANISED_BLOCK = 40, 12, 200
THRESHOLDS = {"person": 0.25, "sound": 0.1, "generic": 0.4, "other": 0.5}
CANDIDATES_EACH = 5  # for one romanised name, or one surname in a newspaper
_SURNAME = 0.15
_SAME_NAME = 0.35  # a post adds nothing to names that score less than this

_PAIRS = f"""
WITH sized AS (
    SELECT *, count(*) OVER block AS size, min(number) OVER block AS first,
           CASE WHEN key[1] = '{ROMANISED}' THEN {MAX_ROMANISED_BLOCK}
                WHEN key[1] = '{EXACT}' OR strlen(key) = length(key) THEN {MAX_BLOCK}
                ELSE {MAX_CHINESE_BLOCK} END AS most
    FROM keys WINDOW block AS (PARTITION BY kind, key)
)
SELECT one.number, other.number
FROM sized AS one JOIN sized AS other USING (kind, key)
WHERE one.size <= one.most AND other.size <= other.most AND one.number < other.number
  AND NOT (key[1] = '{ROMANISED}' AND one.in_chinese AND other.in_chinese)
UNION
-- Where very many have one name, each is paired with the first alone.
SELECT first, number FROM sized WHERE size > most AND key[1] = '{EXACT}' AND number <> first
ORDER BY ALL
"""
_SAME_ID = """
SELECT min(entity_id) OVER (PARTITION BY kind, wikidata), entity_id
FROM entities WHERE wikidata NOTNULL AND kind <> 'person'
"""


class _Key(NamedTuple):
    number: int
    kind: str | None
    key: str
    in_chinese: bool


class Suggestion(NamedTuple):
    kind: str | None
    name: str
    other_name: str
    score: float
    evidence: str
    entity_id: str
    other_id: str


class Weighed(NamedTuple):
    suggestion: Suggestion
    is_plain: bool

    @property
    def entities(self) -> tuple[str, str]:
        return self.suggestion.entity_id, self.suggestion.other_id


def _pairs(
    connection: DuckDBPyConnection, known: Sequence[Profile], words: Lexicon
) -> Iterator[tuple[Profile, Profile]]:
    romanised = any(one.kind == "person" and not one.in_chinese and one.full_names for one in known)
    keys = [
        _Key(number, one.kind, key, chinese)
        for number, one in enumerate(known)
        for chinese in [one.in_chinese]
        for key in one.keys(romanised, words)
    ]
    schema.replace_table(connection, "keys", _Key, keys, temporary=True)
    numbers = {one.id: number for number, one in enumerate(known)}
    linked = {(numbers[one], numbers[other]) for one, other in connection.execute(_SAME_ID).fetchall() if one != other}
    for one, other in database.stream(connection.execute(_PAIRS)):
        linked.discard((one, other))
        yield known[one], known[other]
    yield from ((known[one], known[other]) for one, other in sorted(linked))


def _compared(
    connection: DuckDBPyConnection, known: Sequence[Profile]
) -> Iterator[tuple[Profile, Profile, Comparison]]:
    words = database.lexicon(connection)
    by_id, comparer = {one.id: one for one in known}, Comparer(known, words)
    posts = press.fitting_posts(connection, by_id)
    unsure = body_merging.unsure_pairs(connection, words)
    translated = {frozenset((one.chinese.id, one.english.id)): one for one in unsure}
    for one, other in _pairs(connection, known, words):
        post, is_short = posts.get((one.id, other.id)) or posts.get((other.id, one.id)) or (None, False)
        if not is_short and frozenset((one.id, other.id)) not in translated:
            found = comparer.compare(one, other)
            yield one, other, found.with_feature(post) if post and found.score >= _SAME_NAME else found
    for pair in translated.values():
        yield by_id[pair.chinese.id], by_id[pair.english.id], Comparison(pair.score, pair.features)
    by_surname = sorted((-post.weight, pair, post) for pair, (post, is_short) in posts.items() if is_short)
    holders, shown = Counter(mentioned for _, (mentioned, _), _ in by_surname), Counter[str]()
    for _, (mentioned, holder), post in by_surname:
        shown[mentioned] += 1
        if shown[mentioned] <= CANDIDATES_EACH:
            found = Comparison(_SURNAME, [Feature("surname", _SURNAME, "the same surname")]).with_feature(post)
            if holders[mentioned] > 1:
                found = found.with_feature(Feature("rivals", -0.02, f"but {holders[mentioned]} people fit"))
            yield by_id[mentioned], by_id[holder], found


def weigh(connection: DuckDBPyConnection, known: Sequence[Profile]) -> list[Weighed]:
    """The suggestions, the best first."""
    decided = connection.execute(
        "SELECT entity_id, other_id FROM decisions WHERE applied AND other_id NOTNULL"
    ).fetchall()
    # Nobody is his own wife or brother, whatever names they share.
    related = connection.execute("SELECT subject_id, object_id FROM relations WHERE kinship").fetchall()
    settled = set(map(frozenset, [*decided, *related]))
    by_name, by_sound = list[Weighed](), list[Suggestion]()
    for one, other, found in _compared(connection, known):
        if differing_ids(one, other):
            continue
        sort = "person" if one.kind == "person" else "generic" if one.is_local or other.is_local else "other"
        score = round(found.score, 3)
        if score >= THRESHOLDS["sound" if found.by_sound else sort] and frozenset((one.id, other.id)) not in settled:
            one, other = (other, one) if one.in_chinese and not other.in_chinese else (one, other)
            suggestion = Suggestion(one.kind, one.label, other.label, score, found.evidence, one.id, other.id)
            if found.by_sound:
                by_sound.append(suggestion)
            else:
                by_name.append(Weighed(suggestion, found.is_plain))
    every = [*by_name, *(Weighed(one, False) for one in _best_by_sound(by_sound))]
    return sorted(every, key=lambda one: _rank(one.suggestion))


def suggest(connection: DuckDBPyConnection) -> list[Suggestion]:
    return [one.suggestion for one in weigh(connection, profiles.load(connection))]


def _rank(one: Suggestion) -> tuple[float, str, str, str, str]:
    return -one.score, one.name, one.other_name, one.entity_id, one.other_id


def _best_by_sound(found: list[Suggestion]) -> Iterator[Suggestion]:
    best = {one.other_id: one.score for one in sorted(found, key=_rank, reverse=True)}
    shown = Counter[str]()
    for one in sorted((one._replace(score=contested(one.score, best[one.other_id])) for one in found), key=_rank):
        shown[one.entity_id] += 1
        if shown[one.entity_id] <= CANDIDATES_EACH:
            yield one
