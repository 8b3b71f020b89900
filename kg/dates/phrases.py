"""The parts of one date as written, before any calendar is consulted."""

from dataclasses import dataclass
from typing import final

from kg.dates.eras import Era
from kg.dates.periods import Shape

LAST_DAY = 99  # 晦 and 除夕: whichever day ends the month


@final
@dataclass(slots=True)
class Wording:
    era: Era | None = None
    year: int | None = None  # of the era (0 and less before it), Western, or a bare number
    cycle: str | None = None
    month: int = 0  # negative for a leap month
    day: int = 0
    lunar: bool | None = None  # None where the wording does not say
    weekday: int | None = None  # Monday is 0
    # 去年, 下月, 昨日, 上星期: how many of which unit away from the document's date, or from the earlier date.
    unit: str | None = None
    shift: int = 0
    follows_text: bool | None = False  # None where that depends on the genre
    part: tuple[int, int] | None = None  # 上旬 as days of the month, or 上半年 as months of the year
    in_figures: bool = False  # the year is spelt digit by digit (二八), as the end of a Western year is


# One date or the two ends of a range, the shape, and whether it is approximate.
type Phrase = tuple[Wording, Wording | None, Shape, bool]
