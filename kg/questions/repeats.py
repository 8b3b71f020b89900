"""The caveat of every count, map, network and timeline whose posts or studies come from several sources."""

from typing import TYPE_CHECKING

from kg.problems import counted
from kg.store.kinds import STUDY, TENURE

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_NOUNS = {TENURE.name: ("post", "posts"), STUDY.name: ("study", "studies")}
# Where one source gives all of a person's posts, it has told them apart. Otherwise two of them may be one.
_PIECED_TOGETHER = """
WITH said AS (
    SELECT kind, subject_id, document, (coalesce(post_id, claim_id), {body}) AS post
    FROM claims JOIN ({claims}) AS chosen USING (claim_id) LEFT JOIN folds USING (claim_id) WHERE kind IN {kinds}
    WINDOW own AS (PARTITION BY kind, subject_id) QUALIFY min(document) OVER own <> max(document) OVER own
)
SELECT count(DISTINCT subject_id), list(DISTINCT kind) FROM (
    SELECT kind, subject_id, count(DISTINCT post) AS posts FROM said GROUP BY ALL
) ANTI JOIN (
    SELECT kind, subject_id, count(DISTINCT post) AS posts FROM said GROUP BY kind, subject_id, document
) USING (kind, subject_id, posts)
"""


def caveat(connection: DuckDBPyConnection, claims: str, *, whom: str = "", by_body: bool = False) -> str:
    """For the claims whose `claim_id` the SQL `claims` selects. It is empty if nothing among them can count twice.

    With `by_body`, that also selects their `body`, and a post that two sources file under different bodies is two.
    """
    sql = _PIECED_TOGETHER.format(kinds=[*_NOUNS], claims=claims, body="chosen.body" if by_body else "0")
    [(persons, kinds)] = connection.execute(sql).fetchall()
    if not persons:
        return ""
    one, several = (" or ".join(_NOUNS[kind][number] for kind in _NOUNS if kind in kinds) for number in (0, 1))
    return (
        f"Several sources give unmatched {several} to {whom or counted(persons, 'person')}. "
        f"A {one} counts twice where they give its body, title or dates too differently."
    )
