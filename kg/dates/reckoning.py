"""From the parts of a date, and what is known around it, to the days that it covers."""

from datetime import date, timedelta

from kg.dates import calendars, eras
from kg.dates.eras import Era
from kg.dates.periods import Basis, DateContext, DateError, Period
from kg.dates.phrases import LAST_DAY, Wording
from kg.dates.years import FIRST_YEAR, LAST_YEAR

_WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_DAYS = [timedelta(days) for days in range(31)]
# Japan kept a lunar calendar of its own until then.
_JAPAN_GREGORIAN_FROM = 1873


def reckon(wording: Wording, context: DateContext) -> Period:
    if wording.year is not None or wording.cycle:
        period = _within(wording, *_year(wording, context))
    elif wording.unit:
        period = _relative(wording, context)
    elif context.narrative:
        period = _continued(wording, _anchor(context, True))
    else:
        period = _nearest(wording, _anchor(context, False))
    if wording.weekday is not None and period.first.weekday() != wording.weekday:
        actual, claimed = _WEEKDAYS[period.first.weekday()], _WEEKDAYS[wording.weekday]
        raise DateError(f"{period.first} was a {actual}, not a {claimed}")
    return period


def _within(wording: Wording, year: int, lunar: bool, era: Era | None, basis: Basis, month: int = 0) -> Period:
    """The part of a known year that the wording picks out."""
    month, day = month or wording.month, wording.day
    if era and era.calendar == "own":
        return _within(Wording(), year, True, None, basis)._replace(era=era)
    if month:
        first, last = calendars.month_days(year, month, lunar)
        if day:
            length = (last - first).days + 1
            if length < day != LAST_DAY:
                raise DateError(f"{'lunar ' if lunar else ''}month {abs(month)} of {year} has only {length} days")
            first = last = first + _DAYS[(day if day < length else length) - 1]
        elif wording.part:
            first, last = first + timedelta(wording.part[0] - 1), min(last, first + timedelta(wording.part[1] - 1))
        period = Period(
            first, last, "day" if day else "days" if wording.part else "month", year, month, lunar, era, basis
        )
    elif day or wording.weekday is not None:
        raise DateError("it has a day but no month")
    else:
        opening, closing = wording.part or (1, 12)
        months = calendars.months(year, lunar)
        last = months.get(-closing, months[closing])[1]
        period = Period(months[opening][0], last, "days" if wording.part else "year", year, 0, lunar, era, basis)
    return _bounded(period, era.name, *era.bounds) if era and era.bounds else period


def _bounded(period: Period, era: str, first: date, last: date) -> Period:
    if period.last < first or period.first > last:
        raise DateError(f"{era} ran from {first} to {last}")
    if period.month and period.year < _JAPAN_GREGORIAN_FROM:
        raise DateError(f"months of the Japanese calendar before {_JAPAN_GREGORIAN_FROM} cannot be converted")
    if first <= period.first and period.last <= last:
        return period
    return period._replace(first=max(first, period.first), last=min(last, period.last), precision="days")


def _year(wording: Wording, context: DateContext) -> tuple[int, bool, Era | None, Basis]:
    era, count, cycle = wording.era, wording.year, wording.cycle
    basis: Basis = "stated"
    if count is None:
        assert cycle
        year, basis = (_cycle_of_era(cycle, era), basis) if era else _cycle_near(cycle, context)
        return year, wording.lunar is not False, era, basis
    if era is None and count >= FIRST_YEAR:
        if count > LAST_YEAR:
            raise DateError(f"{count} is not a likely year")
        year = count
    else:
        if era is None:
            era, basis = _implied_era(wording, count, context)
        if count > era.years:
            raise DateError(f"{era.name} has only {era.years} years")
        year = era.year_one + count - 1
        # 大同 named older eras too, which a source from before Manchukuo must mean.
        if era.line == "Manchukuo" and context.on and context.on.year < era.year_one:
            raise DateError(f"the document is older than the {era.name} era of Manchukuo")
    if cycle and eras.CYCLE[cycle] != year % 60:
        raise DateError(f"{year} was not a {cycle} year")
    lunar = bool(era and era.calendar == "lunar") if wording.lunar is None else wording.lunar
    return year, lunar, era, basis


def _implied_era(wording: Wording, count: int, context: DateContext) -> tuple[Era, Basis]:
    """The era of a bare 十四年: the one that the text last named, or else that of the document's date."""
    if wording.in_figures or count > 99:
        raise DateError("its year could be a year of an era or the end of a Western year")
    horizon = context.on.year + 2 if context.on else 9999

    def fits(era: Era, floor: int) -> bool:
        return count <= era.years and floor <= era.year_one + count - 1 <= horizon

    if named := context.era:
        if fits(named, 0 if named is eras.REPUBLIC else context.floor):
            return named, "text"
        later = [era for era in eras.successors(named) if fits(era, context.floor)]
        if context.narrative and later:
            if len(later) > 1:
                raise DateError(f"it names no era, and could be a year of {' or '.join(era.name for era in later)}")
            return later[0], "text"
        if context.narrative and context.on and fits(named, 0) and not fits(eras.REPUBLIC, 0):
            return named, "text"  # told out of order
    if context.on is None:
        raise DateError("it names no era, and neither an earlier date nor the document's date gives one")
    era = eras.current_in(context.on.year)
    if era is None or not fits(era, 0):
        raise DateError(f"it names no era, and no such year had come by {context.on.year}")
    return era, "document"


def _cycle_of_era(cycle: str, era: Era) -> int:
    last = min(era.year_one + era.years, era.year_one + 60 if era is eras.REPUBLIC else 9999)
    years = [year for year in range(era.year_one, last) if year % 60 == eras.CYCLE[cycle]]
    if len(years) != 1:
        raise DateError(f"{era.name} has {'two years' if years else 'no year'} called {cycle}")
    return years[0]


def _cycle_near(cycle: str, context: DateContext) -> tuple[int, Basis]:
    remainder = eras.CYCLE[cycle]
    years: list[int] = []
    for low, high in context.windows:
        fitting = range(low + (remainder - low) % 60, high + 1, 60)
        years = [year for year in years if year in fitting] or years or list(fitting)
        if len(years) == 1:
            return years[0], "text"
    if years:
        raise DateError(f"{cycle} could be {' or '.join(map(str, years))}")
    if context.on is None:
        raise DateError(f"{cycle} comes round every sixty years, and no date nearby says which is meant")
    latest = context.on.year + (not context.narrative)
    return latest - (latest - remainder) % 60, "document"


def _anchor(context: DateContext, follows_text: bool) -> Period:
    """The date to count from, with the basis that it gives."""
    anchor = context.earlier if follows_text else context.on
    if anchor is None:
        raise DateError(
            "it counts from an earlier date in the text, and none could be read"
            if follows_text
            else "it counts from the document's date, which is not known"
        )
    first, last, precision, year, month, lunar, era, _ = anchor
    if follows_text:
        return Period(first, last, precision, year, month, lunar, era, "text")
    return Period(first, last, precision, year, month, first < calendars.GREGORIAN_FROM, None, "document")


def _position(wording: Wording, anchor: Period, needed: str) -> tuple[int, int, bool]:
    """The anchor's year and month, in the calendar of the wording."""
    lunar = anchor.lunar if wording.lunar is None else wording.lunar
    if anchor.precision == "day":
        return (*calendars.locate(anchor.first, lunar)[:2], lunar)
    same_calendar = lunar == (anchor.lunar and anchor.basis == "text")
    if needed == "day" or (needed == "month" and not (anchor.month and same_calendar)):
        raise DateError(f"it counts from a date whose {needed} is not known")
    return anchor.year, anchor.month, lunar


def _relative(wording: Wording, context: DateContext) -> Period:
    follows_text = wording.follows_text
    if follows_text is None:
        follows_text = context.narrative and context.earlier is not None
    anchor, unit = _anchor(context, follows_text), wording.unit
    year, month, lunar = _position(wording, anchor, "day" if unit == "week" else str(unit))
    if unit == "year":
        return _within(wording, year + wording.shift, lunar, None, anchor.basis)
    if unit == "month":
        year, month = calendars.month_after(year, month, wording.shift, lunar)
        return _within(wording, year, lunar, None, anchor.basis, month)
    if unit == "week":
        first = anchor.first + timedelta(7 * wording.shift - anchor.first.weekday() + (wording.weekday or 0))
        if wording.weekday is None:
            return Period(first, first + timedelta(6), "days", first.year, basis=anchor.basis)
    else:
        first = anchor.first + timedelta(wording.shift)
    year, month, day = calendars.locate(first, lunar)
    if wording.day not in (0, day) or wording.month not in (0, month):
        raise DateError(f"it comes to {first}, which is not the day that it names")
    return Period(first, first, "day", year, month, lunar, None, anchor.basis)


def _continued(wording: Wording, anchor: Period) -> Period:
    """A month or day in the year or month of the earlier date."""
    if not (wording.month or wording.day):
        raise DateError("a weekday alone names no day")
    year, month, lunar = _position(wording, anchor, "year" if wording.month else "month")
    return _within(wording, year, lunar, None, anchor.basis, wording.month or month)


def _nearest(wording: Wording, anchor: Period) -> Period:
    """The month, day or weekday of that name which is closest to the document's date."""
    year, month, lunar = _position(wording, anchor, "month" if wording.month else "day")
    if not (wording.month or wording.day):
        assert wording.weekday is not None
        day = anchor.first + timedelta((wording.weekday - anchor.first.weekday() + 3) % 7 - 3)
        return calendars.day_period(day)._replace(basis=anchor.basis)
    found, faults = [], []
    gap = abs(wording.month) - abs(month)
    for step in (-1, 0, 1) if wording.month and gap > 6 else (1, 0, -1) if wording.month and gap < -6 else (0, -1, 1):
        near = (year + step, wording.month) if wording.month else calendars.month_after(year, month, step, lunar)
        try:
            found.append(_within(wording, near[0], lunar, None, anchor.basis, near[1]))
        except DateError as fault:
            faults.append(fault)
            continue
        # Nothing in another year or month can be closer than this.
        if abs((found[-1].first - anchor.first).days) < (170 if wording.month else 14):
            return found[-1]
    nearest = min(found, key=lambda one: max(one.first - anchor.first, anchor.first - one.last), default=None)
    # 二月廿九日 in February of a common year is a mistake, not last year's leap day.
    if nearest is None or (faults and wording.month > 0 and abs((nearest.first - anchor.first).days) > 200):
        raise faults[0]
    return nearest
