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


def between(start: Dating | None, end: Dating | None, open_end_years: int) -> Bounds:
    """A start and an end that are given apart, of which either may be open: "before 1921" to "after 1925".

    Only the years in which the post must have been held are attested. "Before 1921" alone attests none.
    """
    start_earliest = start.first if start and start.shape not in ("before", "until") else None
    start_latest = start.last if start and start.shape != "after" else None
    end_earliest = end.first if end and end.shape != "before" else None
    end_latest = end.last if end and end.shape not in ("after", "since", "ongoing") else None
    begun_by = start.last_year if start and start_latest else None
    lasted_to = end.first_year if end and end_earliest else None
    attested = [begun_by] if begun_by and start_earliest else []
    attested += [lasted_to] if lasted_to and end_latest else []
    attested += [begun_by, lasted_to] if begun_by and lasted_to and begun_by <= lasted_to else []
    named = [one.first_year for one in (start, end) if one]
    return Bounds(
        first_year=min(attested, default=None),
        last_year=max(attested, default=None),
        start_earliest=start_earliest,
        start_latest=start_latest,
        end_earliest=end_earliest,
        end_latest=end_latest,
        certain_until=max(attested, default=None),
        possible_from=min([start_earliest.year, *attested]) if start_earliest else min(named) - open_end_years,
        possible_until=max([end_latest.year, *attested]) if end_latest else max(named + attested) + open_end_years,
    )


def ended_by(period: Period) -> Bounds:
    """曾任: over by the time of writing, and otherwise undated."""
    return Bounds(end_latest=period.last, possible_until=period.last.year)
