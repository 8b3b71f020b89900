"""Dates as the sources word them: reigns, lunar months, relative days, ranges."""

from kg.dates.periods import DateError, Dating
from kg.dates.reader import parse_date

__all__ = ["DateError", "Dating", "parse_date"]
