"""What a date, a verb and a tense claim about the start and the end of a tenure."""

from datetime import date
from functools import lru_cache
from typing import NamedTuple

from kg.dates.periods import Dating, Period


class Bounds(NamedTuple):
    """The years that the source attests, the exact claim, and the years in which the post is certain or possible."""

    first_year: int | None = None
    last_year: int | None = None
    start_earliest: date | None = None
    start_latest: date | None = None
    end_earliest: date | None = None
    end_latest: date | None = None
    certain_until: int | None = None
    possible_from: int | None = None
    possible_until: int | None = None


UNDATED = Bounds()


@lru_cache(maxsize=16384)
def bounds(dating: Dating, shape: str, held_on: Period | None, open_end_years: int) -> Bounds:
    """`shape` is the date's own, or "during" for a time in office. `held_on` is a later time in office."""
    start, end = dating.start, dating.end
    start_earliest, start_latest, end_earliest, end_latest = {
        "point": (start.first, start.last, None, None),
        "since": (start.first, start.last, None, None),
        "ongoing": (start.first, start.last, None, None),
        "after": (start.first, None, None, None),
        "range": (start.first, start.last, end.first, end.last),
        "until": (None, None, end.first, end.last),
        "before": (None, None, None, end.last),
        "during": (None, start.last, end.first, None),
    }[shape]
    first_year, last_year = dating.first_year, dating.last_year
    certain_until = last_year
    if held_on and end_latest is None and held_on.last >= start.first:
        end_earliest, certain_until = max(held_on.first, start.first), max(last_year, held_on.first.year)
    return Bounds(
        first_year=first_year,
        last_year=last_year,
        start_earliest=start_earliest,
        start_latest=start_latest,
        end_earliest=end_earliest,
        end_latest=end_latest,
        certain_until=certain_until,
        possible_from=first_year - (0 if start_earliest else open_end_years),
        possible_until=end_latest.year if end_latest else certain_until + open_end_years,
    )


def ended_by(period: Period) -> Bounds:
    """曾任: over by the time of writing, and otherwise undated."""
    return Bounds(end_latest=period.last, possible_until=period.last.year)
