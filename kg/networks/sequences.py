"""Careers as sequences of states, a row for each person and a column for each year, as TraMineR reads them."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from kg.problems import KgError, one_of
from kg.questions import filters
from kg.questions.selection import Selection
from kg.store import database
from kg.store.kinds import TENURE

STATES = ("organization", "type", "title", "place")
_TAKES = ("period", "grade", "organization_type", "source", "claims", "roll_up", "without")
_MOST_YEARS = 1000
_CELLS = """
SELECT person_id, any_value(label), list(year), list(states)
FROM (SELECT person_id, year, in_order(list(state || if(certain, '', '?')), ' + ') AS states FROM states GROUP BY ALL)
JOIN entities ON entity_id = person_id GROUP BY person_id ORDER BY 2, 1
"""


class Sequences(NamedTuple):
    columns: list[str]
    rows: list[list[str | None]]
    left_out: Counter[str]


def sequences(graph: Path, state: str, asked: filters.Asked) -> Sequences:
    state = one_of("state", state, STATES)
    grade = one_of("grade for sequences", asked.get("grade") or "certain", filters.GRADES[:2])
    chosen = filters.checked("sequences", asked | {"grade": grade}, _TAKES, TENURE.view)
    with database.opened(graph) as connection:
        selection = Selection(connection, chosen)
        selection.choose_claims()
        if state in ("title", "place"):
            selection.rows(
                "UPDATE chosen SET reason = NULL WHERE reason = 'with no organisation' AND getvariable('types') ISNULL"
            )
            selection.leave_out(f"with no {state}", f"{state} ISNULL")
        selection.count("claims")
        [(first, last)] = selection.rows(
            "SELECT coalesce(since(), min(first_year), 0), coalesce(till(), max(certain_until), 0) FROM kept"
        )
        years = range(first, last + 1) if first and last else range(0)
        if len(years) > _MOST_YEARS:
            raise KgError(
                f"The sequences would run from {first} to {last}. Give a period of {_MOST_YEARS} years at most."
            )
        for name, value in {"first": first, "last": last, "state": state}.items():
            selection.rows(f'SET VARIABLE "{name}" = ?', value)
        selection.run("networks/steps/sequences")
        rows = [
            [id_, label, *map(dict(zip(held, states, strict=True)).get, years)]
            for id_, label, held, states in selection.rows(_CELLS)
        ]
    return Sequences(["person_id", "person", *(f"y{year}" for year in years)], rows, selection.left_out)
