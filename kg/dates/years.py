"""The periods that a user chooses, in whole years."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from kg.problems import KgError

type PeriodLike = str | int | Sequence[int | None]
FIRST_YEAR, LAST_YEAR = 1000, 2100  # no other number is taken for a Western year
_YEARS = re.compile(r"\s*(\d{1,9})?\s*(?:(-|–|—|/|:|\.\.|~|to)\s*(\d{1,9})?\s*)?")


class Years(NamedTuple):
    """Whole years, both included. None leaves an end open."""

    first: int | None
    last: int | None

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first or ''}-{self.last or ''}"


def year_of(given: object) -> int:
    """A year that a user asks about. One of an era, or one with a digit too many or too few, is refused."""
    if not re.fullmatch(r"\d{4}(\.0)?", text := str(given).strip()) or not FIRST_YEAR <= float(text) <= LAST_YEAR:
        raise KgError(f"“{text}” is not a year. Give a whole number from {FIRST_YEAR} to {LAST_YEAR}, such as 1925.")
    return int(float(text))


def period_of(given: PeriodLike) -> Years:
    """
    >>> period_of("1912–1927"), period_of(1925), str(period_of((None, 1911)))
    (Years(first=1912, last=1927), Years(first=1925, last=1925), '-1911')
    """
    ends = given if isinstance(given, tuple | list) else [given]
    text = "-".join("" if end is None else str(end) for end in ends)
    found = _YEARS.fullmatch(text)
    if not found or not (found[1] or found[3]):
        raise KgError(f"“{given}” is not a period. Give years, such as 1912-1927, 1925, 1928- or -1911.")
    first, last = (int(year) if year else None for year in (found[1], found[3] if found[2] else found[1]))
    if first is not None and last is not None and first > last:
        raise KgError(f"The period {text} ends before it starts. Give both years in full, such as 1912-1927.")
    return Years(*(None if year is None else year_of(year) for year in (first, last)))


def named_periods(periods: Mapping[str, PeriodLike] | Iterable[PeriodLike]) -> dict[str, Years]:
    """
    >>> list(named_periods(["Beiyang=1912-1927", (1928, 1937)]))
    ['Beiyang', '1928-1937']
    """
    if isinstance(periods, Mapping):
        return {str(name): period_of(years) for name, years in periods.items()}
    named: dict[str, Years] = {}
    for one in [periods] if isinstance(periods, str) else periods:
        name, _, years = one.rpartition("=") if isinstance(one, str) else ("", "", one)
        if (name := name.strip() or str(period_of(years))) in named:
            raise KgError(f"Two periods are called {name}. Give each once.")
        named[name] = period_of(years)
    return named
