"""Careers as sequences of states, a row for each person and a column for each year, as TraMineR reads them."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from kg.problems import KgError, one_of
from kg.questions import filters
from kg.questions.selection import Selection
from kg.store import database
from kg.store.kinds import TENURE

# These follow `roll_up`, or keep the source's wording. Any other field can be a state too.
_STATES = {"organization": "label", "type": "concept", "title": "title", "place": "place"}
_TAKES = ("period", "grade", "organization_type", "source", "claims", "roll_up", "without", "where")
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
    grade = one_of("grade for sequences", asked.get("grade") or "certain", filters.GRADES[:2])
    chosen = filters.checked("sequences", asked | {"grade": grade}, _TAKES, TENURE.view)
    with database.opened(graph) as connection:
        selection = Selection(connection, chosen)
        selection.choose_claims()
        field = selection.fields.find(state)
        plain = state.strip().lower().replace("organisation", "organization")
        if plain in _STATES and plain not in selection.fields.variables:
            values = f"SELECT id, {_STATES[plain]} AS value FROM chosen LEFT JOIN entities ON entity_id = body"
        else:
            values = field.of_claims()
        selection.rows(f"CREATE TEMP TABLE claim_states AS SELECT id, value FROM ({values}) WHERE value NOTNULL")
        if field.owners != {"organization"}:
            selection.rows(
                "UPDATE chosen SET reason = NULL WHERE reason = 'with no organisation' AND getvariable('types') ISNULL"
            )
        selection.leave_out(f"with no {state}", "id NOT IN (SELECT id FROM claim_states)")
        selection.count("claims")
        [(first, last)] = selection.rows(
            "SELECT coalesce(since(), min(first_year), 0), coalesce(till(), max(certain_until), 0) FROM kept"
        )
        years = range(first, last + 1) if first and last else range(0)
        if len(years) > _MOST_YEARS:
            raise KgError(
                f"The sequences would run from {first} to {last}. Give a period of {_MOST_YEARS} years at most."
            )
        for name, value in {"first": first, "last": last}.items():
            selection.rows(f'SET VARIABLE "{name}" = ?', value)
        selection.run("networks/steps/sequences")
        rows = [
            [id_, label, *map(dict(zip(held, states, strict=True)).get, years)]
            for id_, label, held, states in selection.rows(_CELLS)
        ]
    return Sequences(["person_id", "person", *(f"y{year}" for year in years)], rows, selection.left_out)
