"""What a date means: the days that it covers, and how they were arrived at."""

from datetime import date
from typing import Literal, NamedTuple

from kg.dates.eras import Era
from kg.problems import KgError

# Stated outright, reckoned from an earlier date in the text, or reckoned from the document's date.
Basis = Literal["stated", "text", "document"]
Precision = Literal["year", "month", "day", "days"]
Shape = Literal["point", "range", "since", "after", "until", "before", "ongoing"]


class DateError(KgError, ValueError):
    """The wording gives no date that can be trusted. The message says why."""


class Backwards(DateError):
    """A range that ends before it starts."""


class Period(NamedTuple):
    """A year, month, day or run of days. `year` and `month` count in its own calendar; a leap month is negative."""

    first: date
    last: date
    precision: Precision
    year: int
    month: int = 0
    lunar: bool = False
    era: Era | None = None
    basis: Basis = "stated"

    def iso(self, day: date) -> str:
        """One of its two ends, no more exact than the Gregorian calendar allows."""
        if self.precision == "year" and (self.first.month, self.first.day, self.last.day) == (1, 1, 31):
            return day.isoformat()[:4]
        return day.isoformat()[: 7 if self.precision == "month" and not self.lunar else 10]


class Dating(NamedTuple):
    """A date or a range. An open range (民國三年以還, until 1937) covers only the end that it names."""

    start: Period
    end: Period
    shape: Shape = "point"
    approximate: bool = False

    @property
    def first(self) -> date:
        return self.start.first

    @property
    def last(self) -> date:
        return self.end.last

    @property
    def first_year(self) -> int:
        return self.start.first.year

    @property
    def last_year(self) -> int:
        """A lunar year is counted under the Western year in which it begins."""
        return self.end.first.year

    @property
    def basis(self) -> Basis:
        return self.start.basis

    @property
    def edtf(self) -> str:
        """The Extended Date/Time Format (ISO 8601-2), in the Gregorian calendar."""
        mark = "~" if self.approximate else ""
        first, last = self.start.iso(self.first) + mark, self.end.iso(self.last) + mark
        if self.shape in ("since", "after", "ongoing"):
            return first + ("/.." if self.shape == "ongoing" else "/")
        if self.shape in ("until", "before"):
            return "/" + last
        return first if first == last else f"{first}/{last}"

    def __repr__(self) -> str:
        return f"Dating(first={self.first}, last={self.last}, edtf={self.edtf!r}, basis={self.basis!r})"


class DateContext(NamedTuple):
    """What a reader knows on reaching a date."""

    on: Period | None = None  # the document's date
    earlier: Period | None = None  # the date before this one in the text
    era: Era | None = None  # the era that the text last named
    narrative: bool = False  # a biography tells events in order; a newspaper speaks of the days around its issue
    floor: int = 0  # a year with no era cannot lie before this one
    windows: tuple[tuple[int, int], ...] = ()  # runs of years that narrow down a sexagenary year, in turn
    issue_is_earlier: bool = False  # with no text around it, the document's date stands in for the earlier date
