"""Reigns and other eras, and the cycle of sixty years."""

from dataclasses import dataclass
from datetime import date

from kg import resources


@dataclass(frozen=True, slots=True, eq=False)
class Era:
    name: str
    romanised: str
    spellings: tuple[str, ...]
    year_one: int
    years: int
    calendar: str
    line: str
    bounds: tuple[date, date] | None


ALL = [
    Era(
        row["era"],
        row["romanised"],
        tuple(row["spellings"].split()),
        int(row["year_one"]),
        int(row["years"]),
        row["calendar"],
        row["line"],
        (date.fromisoformat(row["first_day"]), date.fromisoformat(row["last_day"])) if row["first_day"] else None,
    )
    for row in resources.table("dates/data/eras.csv")
]
BY_NAME = {name.lower(): era for era in ALL for name in (era.name, era.romanised, *era.spellings)}
REPUBLIC = BY_NAME["民國"]

STEMS, BRANCHES = "甲乙丙丁戊己庚辛壬癸", "子丑寅卯辰巳午未申酉戌亥"
# Each name of the cycle, with the remainder that its years leave when divided by 60.
CYCLE = {STEMS[step % 10] + BRANCHES[step % 12]: (step + 4) % 60 for step in range(60)}


def current_in(year: int) -> Era | None:
    """The era in which a Chinese source of that year counts."""
    return next((era for era in ALL if era.line == "China" and 0 <= year - era.year_one < era.years), None)


def successors(era: Era) -> list[Era]:
    return [later for later in ALL if later.line == era.line and later.year_one > era.year_one]
