"""A whole date expression: either script, ranges, and glosses in brackets."""

import re
from datetime import date, datetime
from functools import lru_cache

from kg.dates import calendars, chinese, western
from kg.dates.periods import Backwards, DateContext, DateError, Dating, Period
from kg.dates.phrases import Phrase, Wording
from kg.dates.reckoning import reckon
from kg.dates.years import FIRST_YEAR
from kg.names.folding import clean
from kg.wording import BUILT_IN

MAX_LENGTH = 100
_CHINESE = re.compile("[\u3007\u3400-\u9fff]")
_GLOSS = re.compile(r"\((?:即|卽)?([^()]+)\)")
_NOTHING_KNOWN = DateContext()
_BEFORE, _AFTER = (
    "|".join(re.escape(word) for word, _ in sorted(BUILT_IN.written(name), key=lambda one: -len(one[0])))
    for name in ("date_doubt_before", "date_doubt_after")
)
_DOUBT = re.compile(rf"^(?:{_BEFORE})(?![a-z])|(?<![a-z])(?:{_AFTER})(?= ?(?:[-–]|$))|(?<=\d{{4}})[?？]", re.IGNORECASE)
_THOUSANDS = re.compile(r"^([12])[,.'\s](\d{3})$")  # a year that a spreadsheet wrote as 1,920
_BARE_YEAR = re.compile(r"(?<![\d./-])(\d{4})(?![\d年./-])")


def parse_date(text: str, on: date | None = None) -> Dating:
    """The days that a date expression covers. Relative dates count from `on`, the date of the document.

    >>> parse_date("光緖三十四年")
    Dating(first=1908-02-02, last=1909-01-21, edtf='1908-02-02/1909-01-21', basis='stated')
    >>> parse_date("上月廿五日", on=date(1947, 1, 4)).first
    datetime.date(1946, 12, 25)

    Raises:
        DateError: a `ValueError` that says why the wording is impossible, ambiguous or no date.
    """
    return read(text, _NOTHING_KNOWN if on is None else _issued(on))


@lru_cache(maxsize=1024)
def _issued(on: date) -> DateContext:
    day = calendars.day_period(on.date() if isinstance(on, datetime) else on)
    return DateContext(day, day._replace(lunar=day.first < calendars.GREGORIAN_FROM), issue_is_earlier=True)


def read(text: str, context: DateContext) -> Dating:
    try:
        dating = _read(clean(text), context)
    except OverflowError:
        raise DateError(f"“{text}” cannot be dated: it lies outside the calendar") from None
    except DateError as fault:
        raise type(fault)(f"“{clean(text)[:MAX_LENGTH]}” cannot be dated: {fault}") from None
    if context.issue_is_earlier and dating.start.basis == "text":
        return dating._replace(start=dating.start._replace(basis="document"))
    return dating


@lru_cache(maxsize=8192)
def stated(text: str) -> Dating | None:
    """The date, if it can be read with nothing else known. Most wordings recur, so this spares reading them again."""
    try:
        dating = read(text, _NOTHING_KNOWN)
    except DateError:
        return None
    # 大同 named older eras too, so only the document's date can show that Manchukuo is meant.
    return None if dating.start.era and dating.start.era.line == "Manchukuo" else dating


def read_cell(text: str, context: DateContext = _NOTHING_KNOWN) -> Dating:
    """A date in a table or in metadata, where 1908-11 is a month, and a year needs no 年.

    >>> [read_cell(cell).edtf for cell in ("約1925", "1921?", "[1921]", "1925以後")]
    ['1925~', '1921~', '1921', '1925/']
    """
    text = _THOUSANDS.sub(r"\1\2", text)
    plain, doubts = _DOUBT.subn("", text.removeprefix("[").removesuffix("]") if text[:1] == "[" else text)
    dating = _read_cell(_BARE_YEAR.sub(r"\1年", plain) if _lacks_unit(plain) else plain.strip() or text, context)
    return dating._replace(approximate=True) if doubts else dating


def _lacks_unit(text: str) -> bool:
    return "年" not in text and bool(_CHINESE.search(text))


def _read_cell(text: str, context: DateContext) -> Dating:
    try:
        if wording := western.in_figures(western.standard(text)):
            # 1908-15 has no such month, so it is left to be read as a range. 190815 cannot be one.
            if wording.month <= 12 or wording.day or len(text) == 6:
                period = reckon(wording, context)
                return Dating(period, period)
    except DateError as fault:
        raise DateError(f"“{text}” cannot be dated: {fault}") from None
    return read(text, context)


def _read(text: str, context: DateContext) -> Dating:
    if not 0 < len(text) <= MAX_LENGTH:
        raise DateError("it is too long to be a date" if text else "it is empty")
    if not text.isascii():
        left, to, right = text.partition("至")
        if left and (first := chinese.plain_date(left)):
            if not to:
                period = reckon(first, context)
                return Dating(period, period)
            if right and (second := chinese.plain_date(right)):
                return _dating((first, second, "range", False), context)
    if text.isascii() or not _CHINESE.search(text):
        text = western.standard(text)
        if phrase := western.phrase(text):
            return _dating(phrase, context)
        raise DateError(western.why_not(text))
    text = chinese.standard(text).strip("。，、,.：:")
    bracketed = "(" in text or ")" in text
    if phrase := chinese.phrase(text.replace("(", "").replace(")", "") if bracketed else text):
        return _dating(phrase, context)
    if bracketed and (gloss := _GLOSS.search(text)):
        rest = text[: gloss.start()] + text[gloss.end() :]
        if rest.startswith(("星期", "禮拜")) and (phrase := chinese.phrase(gloss[1] + rest)):
            return _dating(phrase, context)
        return _glossed(rest, gloss[1], context)
    raise DateError(chinese.why_not(text))


def _glossed(text: str, gloss: str, context: DateContext) -> Dating:
    """民國二十一年（1932）: both must be readable and agree, and the more exact one counts."""
    main = _read(text, context)
    second = _read(
        gloss.replace("至", "-") if not _CHINESE.search(gloss.replace("至", "")) else gloss, DateContext(main.start)
    )
    if second.last < main.first or main.last < second.first:
        raise DateError(f"it comes to {main.edtf}, but its brackets say {second.edtf}")
    exacter = (
        main.shape == "point"
        and second.start.precision != "year"
        and second.last - second.first < main.last - main.first
    )
    return second if exacter else main


def _dating(phrase: Phrase, context: DateContext) -> Dating:
    first, second, shape, approximate = phrase
    start = reckon(first, context)
    return Dating(start, start if second is None else _end(second, start, context), shape, approximate)


def _end(wording: Wording, start: Period, context: DateContext) -> Period:
    """The end of a range. Its wording is filled in with whatever it leaves to the start."""
    if wording.era is None:
        if wording.year is not None and wording.year < 100:
            if start.era is None and (wording.in_figures or start.basis == "stated"):
                year = start.year - start.year % 100 + wording.year
                # 1898-02 runs into the next century, whereas 1924-21 runs backwards.
                wording.year = year + 100 if year + 70 < start.year else year
            wording.in_figures = False
        if wording.lunar is None and (wording.year or 0) < FIRST_YEAR:
            if start.era is None or start.lunar != (start.era.calendar == "lunar"):
                wording.lunar = start.lunar
    after_start = DateContext(context.on, start, start.era, True, start.year, ((start.year, start.year + 59),))
    if wording.year is None and not (wording.unit or wording.cycle):
        weekday, wording.weekday = wording.weekday, None
        if weekday is not None and not wording.day:
            wording.unit, wording.shift, wording.follows_text = "week", weekday < start.first.weekday(), True
        elif reckon(wording, after_start).last < start.first:
            # 十二月至二月 and 廿八日至三日 end in the next year or month.
            wording.unit, wording.shift, wording.follows_text = "year" if wording.month else "month", 1, True
        wording.weekday = weekday
    end = reckon(wording, after_start)
    if end.last < start.first:
        raise Backwards("it ends before it starts")
    return end
