"""Years, months and days of the Gregorian and the Chinese lunar calendar, as Gregorian days."""

from calendar import monthrange
from datetime import date, timedelta
from functools import cache

from kg import resources
from kg.dates.periods import DateError, Period

type Days = tuple[date, date]
# Chinese sources count months by the moon until the Republic.
GREGORIAN_FROM = date(1912, 1, 1)


@cache
def _lunar_years() -> dict[int, dict[str, str]]:
    return {int(row["year"]): row for row in resources.table("dates/data/lunar-years.csv")}


@cache
def months(year: int, lunar: bool) -> dict[int, Days]:
    """The first and last day of each month, in order. A leap month has its number negated."""
    if not lunar:
        if not 1 <= year <= 9999:
            raise DateError(f"there is no year {year}")
        return {n: (date(year, n, 1), date(year, n, monthrange(year, n)[1])) for n in range(1, 13)}
    row = _lunar_years().get(year)
    if row is None:
        raise DateError(f"lunar dates are converted from {min(_lunar_years())} to {max(_lunar_years())} only")
    numbers = list(range(1, 13))
    if leap := int(row["leap"]):
        numbers.insert(leap, -leap)
    found, first = {}, date.fromisoformat(row["new_year"])
    for number, long in zip(numbers, row["lengths"], strict=True):
        following = first + timedelta(29 + int(long))
        found[number], first = (first, following - timedelta(1)), following
    return found


def month_days(year: int, month: int, lunar: bool) -> Days:
    days = months(year, lunar).get(month)
    if days is None:
        which = f"leap month {-month}" if month < 0 else f"month {month}"
        raise DateError(f"the {'lunar ' if lunar else ''}year {year} has no {which}")
    return days


def locate(day: date, lunar: bool) -> tuple[int, int, int]:
    """The year, month and day number of a day in either calendar."""
    if not lunar:
        return day.year, day.month, day.day
    year = day.year - (day < months(day.year, True)[1][0])
    return next((year, n, (day - first).days + 1) for n, (first, last) in months(year, True).items() if day <= last)


def month_after(year: int, month: int, steps: int, lunar: bool) -> tuple[int, int]:
    for _ in range(abs(steps)):
        first, last = month_days(year, month, lunar)
        year, month, _ = locate(last + timedelta(1) if steps > 0 else first - timedelta(1), lunar)
    return year, month


def day_period(day: date) -> Period:
    return Period(day, day, "day", day.year, day.month)
