"""The grammar of dates in figures, and in English, French and German."""

import re
import unicodedata
from typing import cast

from kg.dates import eras
from kg.dates.periods import DateError, Shape
from kg.dates.phrases import Phrase, Wording
from kg.wording import BUILT_IN


def _any(word_list: str) -> str:
    """The words as written, since folding them would load OpenCC for every date."""
    return "|".join(re.escape(word) for word, _ in BUILT_IN.written(word_list))


_MONTHS = {name: int(month) for name, month in BUILT_IN.written("date_months")}
_WEEKDAYS = {name: int(day) - 1 for name, day in BUILT_IN.written("date_weekdays")}
# Each word's unit and distance, and whether it counts from the earlier date in the text.
_RELATIVE = {
    word: (meaning.partition(".")[0], int(meaning.partition(".")[2]), from_text)
    for word_list, from_text in (("date_from_document", False), ("date_from_text", True))
    for word, meaning in BUILT_IN.written(word_list)
}
_FILLERS = dict(BUILT_IN.written("date_fillers"))
_SHAPES = cast(dict[str, Shape], dict(BUILT_IN.written("date_shapes")))
_TOKEN = re.compile(rf"(\d{{1,8}})(?: ?(?:st|nd|rd|th|er|me|ten)\b)?|({'|'.join(_RELATIVE)})\b|([^\W\d_]+)|([^\s,.'’])")
_FIGURES = re.compile(
    r"(?:(?P<year>\d{4})(?:(?P<by>[-/.]?)(?P<month>\d\d|(?<=\D)\d)(?:(?P=by)(?P<day>\d\d|(?<=\D)\d))?)??(?:[.,]0+)?"
    r"|(?P<one>\d\d?)[-/.] ?(?P<other>\d\d?)[-/.] ?(?P<last>\d{4}))(?:[t ]\d\d?:\d\d\S*(?: [ap]m)?)?"
)
_YEARS = re.compile(r"(\d{4}) ?[-/] ?(\d\d|\d{4})")
_FRAME = re.compile(
    rf"({_any('date_about')})? ?({_any('date_shapes')}|{_any('date_between')})?\b ?(.+?)"
    rf"(-|(?:-| (?:{_any('date_to')}) )(?:{_any('date_present')}))?"
)
_TO = re.compile(rf"-|\b(?:{_any('date_to')}|{_any('date_and')})\b")
_AND, _BETWEEN = re.compile(f" (?:{_any('date_and')}) "), re.compile(_any("date_between"))
_DASHES = re.compile("-{2,}|[‐‑‒–—―−~]")


def standard(text: str) -> str:
    if not text.isascii():
        text = re.sub("[\\u0660-\\u0669\\u06f0-\\u06f9]", "?", text)  # years in these digits are of the Hijri calendars
    if not text.isascii() or "--" in text or "~" in text:
        text = _DASHES.sub("-", unicodedata.normalize("NFKC", text))
    return text.lower().strip(" .,;()")


def in_figures(text: str) -> Wording | None:
    """1931, 1931-05, 19310514, 1931/5/14, 14.05.1931, and 1931.0 as a spreadsheet writes a year."""
    found = _FIGURES.fullmatch(text)
    if found is None:
        return None
    year, _, month, day, one, other, last = found.groups()
    if year:
        if day and not int(month) and int(day):
            raise DateError("it has a day but no month")
        return Wording(None, int(year), None, int(month or 0), int(day or 0), False)
    low, high = sorted((int(one), int(other)))
    if low == 0:
        raise DateError("there is no day or month 0")
    if low != high <= 12:
        raise DateError("its day and month could be either way round; write it as year-month-day")
    return Wording(None, int(last), None, low, high, False)


def _wording(text: str) -> Wording | None:
    wording, small = Wording(lunar=False), []
    for figures, relative, word, other in _TOKEN.findall(text):
        if figures:
            if len(figures) == 4 and wording.year is None:
                wording.year = int(figures)
            else:
                small.append(int(figures))
        elif relative:
            wording.unit, wording.shift, wording.follows_text = _RELATIVE[relative]
        elif word in _MONTHS and not wording.month:
            wording.month = _MONTHS[word]
        elif word in _WEEKDAYS:
            wording.weekday = _WEEKDAYS[word]
        elif word in eras.BY_NAME:
            wording.era, wording.lunar = eras.BY_NAME[word], None
        elif other or word not in _FILLERS:
            return None
    if len(small) > 1 or (small and not 0 < small[0] < 100) or (wording.unit and wording.year):
        return None
    if wording.era:
        return Wording(wording.era, small[0]) if small and not (wording.month or wording.year) else None
    wording.day = small[0] if small else 0
    return wording if wording.year or wording.month or wording.day or wording.unit else None


def _point(text: str) -> Wording | None:
    wording = in_figures(text) or _wording(text)
    return wording if wording and (wording.month or wording.unit or not wording.day) else None


def phrase(text: str) -> Phrase | None:
    """The parts of a date that is in `standard` form, or None if it is not one."""
    # Who's Who entries shorten ranges, so 1908-11 is four years. 1921-05 cannot be a range, and is a month.
    if (years := _YEARS.fullmatch(text)) and (int(years[2]) > min(12, int(years[1][2:])) or years[2] == "00"):
        last = Wording(None, int(years[2]), lunar=False, in_figures=len(years[2]) == 2)
        return Wording(None, int(years[1]), lunar=False), last, "range", False
    if wording := _point(text):
        return wording, None, "point", False
    framed = _FRAME.fullmatch(text)
    if framed is None:
        return None
    about, opening, core, closing = framed.groups()
    if _AND.search(core) and not _BETWEEN.fullmatch(opening or ""):
        return None
    if len(core) == 21 and core[10] == "/":  # 1921-05-03/1921-06-01
        core = core.replace("/", " to ")
    # Each dash or "to" may be where the range divides, unless the whole is one date in figures.
    for to in reversed(list(_TO.finditer(core))) if not in_figures(core) or _YEARS.fullmatch(core) else ():
        left, right = core[: to.start()].strip(), core[to.end() :].strip()
        start, end = in_figures(left) or _wording(left), in_figures(right) or _wording(right)
        if start and start.year and not start.day and len(right) == 2 and right.isdecimal():
            end = Wording(None, int(right), lunar=False, in_figures=True)
        if start and end:
            if start.year is None:  # Jan.-Mar. 1921, 3-5 May 1921
                start.year, start.month = end.year, start.month or end.month
            if end.day and not end.month:  # May 3-5, 1921
                end.month = start.month
            return start, end, "range", bool(about)
    wording = _point(core.strip())
    shape: Shape = ("since" if closing == "-" else "ongoing") if closing else _SHAPES.get(opening, "point")
    return wording and (wording, None, shape, bool(about))


def why_not(text: str) -> str:
    if re.search(rf"\b(?:{_any('date_lengths')})\b|\d year", text):
        return "it is a length of time, not a date"
    if re.search(rf"\d'?s\b|{_any('date_centuries')}", text):
        return "it names a period, not a date"
    return "it is not worded as a date"
