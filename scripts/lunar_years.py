"""Write kg/dates/data/lunar-years.csv from lunar_python."""

from pathlib import Path

from lunar_python import LunarYear, Solar

lines = [
    "# Chinese lunar years, computed with lunar_python (6tail, MIT licence) by scripts/lunar_years.py.",
    "# `leap` is the month that the leap month follows. `lengths` has a digit a month: 0 for 29 days, 1 for 30.",
    "year,new_year,leap,lengths",
]
for year in range(1600, 2051):
    months = [month for month in LunarYear.fromYear(year).getMonths() if month.getYear() == year]
    new_year = Solar.fromJulianDay(months[0].getFirstJulianDay()).toYmd()
    leap = next((-month.getMonth() for month in months if month.isLeap()), 0)
    lines.append(f"{year},{new_year},{leap},{''.join(str(month.getDayCount() - 29) for month in months)}")
(Path(__file__).parents[1] / "kg/dates/data/lunar-years.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
