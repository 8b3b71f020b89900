"""Two tables that give a person the same post in a body of one name mean one body, however they file it."""

from typing import TYPE_CHECKING, NamedTuple

from kg.identity.clusters import Clusters
from kg.names import body_keys
from kg.names.compatibility import compatibility
from kg.names.folding import fold
from kg.names.specificity import is_generic
from kg.wording import Lexicon

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# The posts in tables whose title and body another table has too, but as another record.
_POSTS = """
WITH posts AS (
    SELECT document, subject_id, role_id, object, object_id, first_year, place FROM claims
    WHERE row NOTNULL AND kind = 'tenure' AND role_id NOTNULL AND object_id NOTNULL
),
doubled AS (
    SELECT role_id, object FROM posts GROUP BY ALL
    HAVING min(document) <> max(document) AND min(object_id) <> max(object_id)
)
SELECT document, subject_id, role_id, object, object_id, first_year, place, parent
FROM posts SEMI JOIN doubled USING (role_id, object)
LEFT JOIN (SELECT document, subject_id AS object_id, min(value) AS parent FROM facts
           WHERE property = 'part_of' GROUP BY ALL) USING (document, object_id)
ORDER BY ALL
"""
_REASON = "the same name, and two tables give one person the same post there"


class _Post(NamedTuple):
    table: str
    person: str
    role: str
    name: str
    body: str
    year: int | None
    place: str | None
    parent: str | None


def _can_be_one(one: _Post, other: _Post, words: Lexicon) -> bool:
    """A man may be secretary in the 秘書處 of two ministries, so a generic name needs parents that agree."""
    if one.year and other.year and one.year != other.year:
        return False
    if one.place and other.place and fold(one.place) != fold(other.place):
        return False
    if not is_generic(one.name, words) or not (one.parent or other.parent):
        return True
    return bool(one.parent and other.parent and _agree(one.parent, other.parent))


def _agree(parent: str, other: str) -> bool:
    """One may lack 國立, and its last character may have been cut off."""
    short, full = sorted(map(body_keys.plain, (parent, other)), key=len)
    return bool(compatibility(parent, other)) or short == full or (len(short) > 2 and short == full[:-1])


def merge(connection: DuckDBPyConnection, clusters: Clusters, words: Lexicon) -> None:
    """To be called once people are merged. A post that fits two bodies of another table shows nothing."""
    alike: dict[tuple[str, str, str], list[_Post]] = {}
    for post in map(_Post._make, connection.execute(_POSTS).fetchall()):
        alike.setdefault((clusters.root(post.person), post.role, post.name), []).append(post)
    for posts in alike.values():
        if len({(one.table, one.body) for one in posts}) == len({one.table for one in posts}) > 1:
            if all(_can_be_one(one, other, words) for one in posts for other in posts if one.table < other.table):
                clusters.merge([one.body for one in posts], _REASON)
