"""The claims behind a tie, each with the grade that it gives the tie. The network's own steps of SQL grade them."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from kg.dates.years import Years
from kg.questions.filters import GRADES, Filters
from kg.questions.selection import Selection
from kg.store import database

_OVERLAPS = "SELECT unnest(string_split(ids, ' ')) AS id, grade FROM meetings"
_GRADES = {"colleagues": _OVERLAPS, "classmates": _OVERLAPS, "affiliation": "SELECT id, grade FROM chosen"}
_CITED = """
SELECT claim_id, subject_id, one.label,
       concat_ws(' · ', if(body <> object_id, own.label, NULL), coalesce(relation, claims.title, field)),
       other.entity_id, other.label,
       if(chosen.id ISNULL, years(claims.first_year, claims.last_year), years(chosen.first_year, chosen.last_year)),
       grade_name(best), passage, claims.document, machine
FROM claims LEFT JOIN chosen ON chosen.id = claim_id
LEFT JOIN (SELECT id, min(grade) AS best FROM ({}) GROUP BY id) AS graded ON graded.id = claim_id
JOIN entities AS one ON one.entity_id = subject_id JOIN entities AS own ON own.entity_id = object_id
JOIN entities AS other ON other.entity_id = coalesce(body, object_id)
WHERE claim_id IN ?
ORDER BY other.label, other.entity_id, one.label, subject_id, coalesce(chosen.first_year, claims.first_year), claim_id
"""


class CitedClaim(NamedTuple):
    id: str
    subject_id: str
    subject: str
    title: str  # after its unit, where that counts as its parent
    object_id: str
    object: str
    years: str  # of its post as held
    grade: str | None
    passage: str | None
    document: str
    machine: bool


class Ground(NamedTuple):
    """One body or relative through which a tie runs, with its claims and the best of their grades."""

    id: str
    label: str
    grade: str | None
    claims: list[CitedClaim]


def grounds(graph: Path, kind: str, ids: Sequence[str], period: Years | None, roll_up: bool) -> list[Ground]:
    """Those of the tie that rests on the claims `ids`, in a network of this kind. The surest come first."""
    if not ids:
        return []
    with database.opened(graph) as connection:
        selection = Selection(connection, Filters(period=period, roll_up=roll_up))
        selection.choose_claims(among=ids)
        selection.run("questions/years")
        if (grades := _GRADES.get(kind, "SELECT id, NULL::TINYINT AS grade FROM chosen")) == _OVERLAPS:
            selection.run("networks/steps/spells")
            selection.run("networks/steps/overlaps")
        claims = map(CitedClaim._make, selection.rows(_CITED.format(grades), [*ids]))
    found = []
    for (id_, label), [*own] in groupby(claims, key=lambda one: (one.object_id, one.object)):
        best = min((one.grade for one in own if one.grade), key=GRADES.index, default=None)
        found.append(Ground(id_, label, best, own))
    return sorted(found, key=lambda one: GRADES.index(one.grade or GRADES[-1]))
