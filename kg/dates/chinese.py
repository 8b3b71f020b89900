"""The grammar of dates in Chinese."""

import re
from functools import lru_cache
from typing import cast

from kg import resources
from kg.dates import eras
from kg.dates.numerals import is_in_figures, number
from kg.dates.periods import DateError, Shape
from kg.dates.phrases import LAST_DAY, Phrase, Wording
from kg.wording import BUILT_IN

_CHARACTERS = {
    **{ord(other): line[0] for line in resources.word_lines("dates/data/characters.txt") for other in line[1:]},
    **{ord("０") + digit: str(digit) for digit in range(10)},
    **dict.fromkeys(map(ord, " \t\u3000\u00a0\u200b\ufeff"), ""),
}

# The words that count from the earlier date in the text, each with its distance from that date.
_FROM_TEXT = {"是": 0, "同": 0, "當": 0, "該": 0, "其": 0, "次": 1, "翌": 1, "翼": 1, "越": 1, "逾": 1}
# By unit: each word's distance, and whether it counts from the earlier date or else from the document's.
_RELATIVE: dict[str, dict[str, tuple[int, bool | None]]] = {
    unit: {word: (shift, False) for word, shift in words.items()} | {w: (s, True) for w, s in _FROM_TEXT.items()}
    for unit, words in {
        "year": {"本": 0, "今": 0, "去": -1, "上": -1, "昨": -1, "客": -1, "前": -2, "下": 1, "來": 1, "後": 2},
        "month": {"本": 0, "今": 0, "上": -1, "去": -1, "前": -1, "客": -1, "下": 1, "來": 1},
        "day": {"本": 0, "今": 0, "昨": -1, "前": -2, "明": 1, "後": 2},
        "week": {"本": 0, "今": 0, "這": 0, "上": -1, "下": 1, "來": 1},
    }.items()
}
_RELATIVE["year"]["明"] = (1, None)  # "next year" in a newspaper, "the year after" in a life story

_CALENDARS = {word: calendar == "lunar" for word, calendar in BUILT_IN.written("date_calendars")}
_LUNAR_MONTHS = {"正": 1, "冬": 11, "臘": 12}
_PARTS = {"上旬": (1, 10), "初旬": (1, 10), "中旬": (11, 20), "下旬": (21, LAST_DAY), "上半": (1, 6), "下半": (7, 12)}
_NAMED_DAYS = {"朔": 1, "望": 15, "晦": LAST_DAY}
# Month, day and whether they are lunar. New Year follows the calendar in use.
_FEASTS = {
    word: (int(month), LAST_DAY if day == "last" else int(day), {"lunar": True, "solar": False}.get(calendar))
    for word, meaning in BUILT_IN.written("date_feasts")
    for calendar, month, day in [meaning.split(".")]
}
_WEEKDAYS = {
    name: day for day, names in enumerate(["一1", "二2", "三3", "四4", "五5", "六6", "日天7"]) for name in names
}

_DIGIT = "0-9〇一二三四五六七八九十廿卅卌"
_N = f"[{_DIGIT}]{{1,4}}+"
_CALENDAR = "|".join(sorted(_CALENDARS, key=len, reverse=True))
_ERA = "|".join(sorted((name for name in eras.BY_NAME if not name.isascii()), key=len, reverse=True))
_CYCLE = f"[{eras.STEMS}][{eras.BRANCHES}]"
_DAYTIME = "[上中下正]午|午[前後間刻時]?|[清早凌侵]?晨|[傍夜]?晚[間上]?|[深半午子]?夜[間半]?|早上?|黎明|黃昏|夕|朝"
_CLOCK = rf"[{_DIGIT}兩]{{1,3}}(?:[時點]|句)鐘?(?:半|[一三]刻|{_N}分?)?鐘?(?:許|餘|左右|正|整)?"
_TIME = f"(?:{_DAYTIME}){{0,2}}(?:{_CLOCK}|[{eras.BRANCHES}][時刻])?"
# From the calendar down to the time of day. Every part may be missing, and `_wording` names the groups in order.
_DATE = re.compile(
    f"""
    [於在]?({_CALENDAR})?
    (?:前清|大清|有清|清(?!晨)|日本|偽滿|滿洲國?)?
    (?: (?: ((?:中華)?民國?(?:紀元)?前|紀元前) | ({_ERA}) )
        (?: ({_N}(?![月日])|元(?![月旦]))(?:年度?|載)? )?
      | ([{_DIGIT}千百]{{1,8}}+|元)(?:年度?|(?<=^一[六七八九][〇一二三四五六七八九]{{2}})$)
      | ([{"".join(_RELATIVE["year"])}])(?:[年歲]度?|(?<=[本今去客明是次翌])(?=[春夏秋冬臘]))
    )?
    (?: (?:歲次|歲在)?({_CYCLE})[年歲]?(?:恩|正)?科? )?
    ({_CALENDAR})?
    (?: 之?(?:[初孟仲季暮]?(?:春|夏|秋|冬(?!月))[季天間初末]?|暑假|寒假)
      | ([上下]半)年
      | 年?(?:初|底|終|末|中|間|內)$ )?
    (?: (閏)?({_N}|[元正冬臘])月份? | ([{"".join(_RELATIVE["month"])}])個?月份? )?
    (?: (?<=[月份])(?: ([上中下初]旬) | (?:初|底|終|末|杪|中|間|內)$ ) )?
    (?: ([{"".join(_RELATIVE["day"])}])(?:[日天]|(?<=[昨今明])(?![年歲月週]|星期(?!.))|(?=[晚晨夜午早夕])) )?
    (?: (初)?(?P<day>{_N})(?![時點句])([日號])? | (?<=月)([朔望晦])日? | ({"|".join(_FEASTS)})[節日]? )?
    (?: ([{"".join(_RELATIVE["week"])}])?(星期|禮拜|週)(?:([{"".join(_WEEKDAYS)}])日?)? )?
    {_TIME}
    """,
    re.VERBOSE,
)
_SHORT_ERA = "|".join(name for name in eras.BY_NAME if len(name) == 2)
# A year that can be picked out of running text: 民國五年, 一九二五年.
YEAR_IN_TEXT = re.compile(f"(?:(?:{_SHORT_ERA})[元{_DIGIT}]{{1,3}}|[一1][八九89][〇一二三四五六七八九0-9]{{2}})年")
_NOTHING = Wording()
_TIME_ALONE = re.compile(_TIME)
_OPENING, _CLOSING = (cast(dict[str, Shape], dict(BUILT_IN.written(name))) for name in ("date_opening", "date_closing"))
_FRAME = re.compile(f"(約)?({'|'.join(_OPENING)})?(.+?)({'|'.join(_CLOSING)}|左右|前後)?")
_UNFINISHED = re.compile(f"[{_DIGIT}元]$")
_FIRST_UNIT = re.compile(f"[{_DIGIT}]([年月日號])")
_TWO_DAYS = re.compile(f"(.*?)({_N})日?[、,，及]({_N})[兩二]?日")
_COUNT = re.compile(f"[{_DIGIT}]{{1,3}}[年月日]")
_DURATION = re.compile(
    f"[個兩半數幾餘]|[{_DIGIT}](?:星期|禮拜|週|小時|天|載|歲)|^[{_DIGIT}]{{1,3}}[年月日][之以]?[前後來內]"
)
_VAGUE = re.compile(f"時期|時代|年間|年代|初年|末年|初葉|中葉|末葉|世紀|日前|近|^(?:清國?|{_ERA})[初末季]$")


def standard(text: str) -> str:
    """The same wording in the characters that the grammar knows."""
    return text.translate(_CHARACTERS)


def _wording(text: str) -> Wording | None:
    found = _DATE.fullmatch(text)
    if found is None:
        return None
    (calendar, before, era, era_year, year, which_year, cycle, later_calendar, half, leap, month, which_month,
     third, which_day, early, day, day_unit, named_day, feast, which_week, week, weekday) = found.groups()  # fmt: skip
    wording = Wording()
    if era:
        if not (era_year or cycle):
            return None
        wording.era = eras.BY_NAME[era]
        wording.year = number(era_year) if era_year else None
    elif year:
        wording.year, wording.in_figures = number(year), is_in_figures(year)
    elif before:
        if not era_year:
            return None
        wording.era, wording.year = eras.REPUBLIC, 1 - number(era_year)
    elif not (cycle or month or day or feast or week or which_year or which_month or which_day):
        return None
    if cycle:
        if cycle not in eras.CYCLE:
            raise DateError(f"{cycle} is not one of the sixty years of the cycle")
        wording.cycle = cycle
    if month:
        wording.month = (_LUNAR_MONTHS.get(month) or number(month)) * (-1 if leap else 1)
        if leap or month in _LUNAR_MONTHS:
            wording.lunar = True
    if day:
        if not (day_unit or early or month or which_month or which_day or week or found.end("day") < len(text)):
            return None
        wording.day = number(day)
        if early:
            wording.lunar = True
    elif named_day:
        wording.day, wording.lunar = _NAMED_DAYS[named_day], True
    elif feast:
        wording.month, wording.day, wording.lunar = _FEASTS[feast]
    if calendar or later_calendar:
        wording.lunar = _CALENDARS[later_calendar or calendar]
    if third or half:
        wording.part = _PARTS[third or half]
    if week:
        if not (weekday or which_week):
            return None
        wording.weekday = _WEEKDAYS.get(weekday)
    if which_year or which_month or which_day or which_week:
        relative = {"year": which_year, "month": which_month, "day": which_day, "week": None if day else which_week}
        units = [unit for unit, word in relative.items() if word]
        if len(units) > 1 or (units and (era or year or before)):
            return None
        if units:
            wording.unit = units[0]
            wording.shift, wording.follows_text = _RELATIVE[units[0]][str(relative[units[0]])]
    return wording


@lru_cache(maxsize=4096)
def _year_part(text: str) -> Wording | None:
    wording = _wording(standard(text) + "年")
    return wording if wording and not (wording.month or wording.part) else None


@lru_cache(maxsize=16384)
def _day_part(text: str) -> Wording | None:
    wording = _wording(standard(text)) if text else _NOTHING
    return wording if wording and wording.year is None and not (wording.cycle or wording.unit) else None


@lru_cache(maxsize=4096)
def _is_time(text: str) -> bool:
    return bool(_TIME_ALONE.fullmatch(standard(text)))


def plain_date(text: str) -> Wording | None:
    """A shortcut for most dates: there are few years, days of the year and times of day, so each is read only once."""
    year, has_year, rest = text.rpartition("年")
    day, has_day, time = rest.partition("日")
    if time and not _is_time(time):
        return None
    try:
        head, tail = _year_part(year) if has_year else _NOTHING, _day_part(day + has_day)
    except DateError:
        return None
    if head is None or tail is None or (head.lunar is not None and tail.lunar is not None):
        return None
    return Wording(
        head.era, head.year, head.cycle, tail.month, tail.day, tail.lunar if head.lunar is None else head.lunar,
        tail.weekday, head.unit, head.shift, head.follows_text, tail.part, head.in_figures,
    )  # fmt: skip


def _range(left: str, right: str) -> tuple[Wording | None, Wording | None]:
    left = left.removesuffix("起")
    if _TIME_ALONE.fullmatch(right):
        return _wording(left), _wording(left)
    # 二至六年: the first number borrows the unit of the second.
    unit = _FIRST_UNIT.search(right)
    start = _wording(left + unit[1]) if unit and _UNFINISHED.search(left) else None
    start = start or _wording(left)
    end = _wording(right)
    if start and not end and _UNFINISHED.search(right):
        end = _wording(right + ("日" if start.day else "月" if start.month else "年"))
    return start, end


def phrase(text: str) -> Phrase | None:
    """The parts of a date that is in `standard` characters, or None if it is not one."""
    if "至" not in text and (wording := _wording(text)):
        return wording, None, "point", False
    if (days := _TWO_DAYS.fullmatch(text)) and number(days[3]) == number(days[2]) + 1:
        text = f"{days[1]}{days[2]}日至{days[3]}日"
    framed = _FRAME.fullmatch(text)
    if framed is None:
        return None
    about, opening, core, closing = framed.groups()
    approximate = bool(about) or closing in ("左右", "前後")
    left, to, right = core.partition("至")
    if to and right:
        start, end = _range(left, right)
        return (start, end, "range", approximate) if start and end else None
    shape = _CLOSING.get(closing) or _OPENING.get(opening) or ("since" if to else "point")
    if _COUNT.fullmatch(left) and (shape in ("before", "after") or closing == "以來"):
        return None
    wording = _wording(left)
    return wording and (wording, None, shape, approximate)


def why_not(text: str) -> str:
    if _VAGUE.search(text) or text in eras.BY_NAME:
        return "it names a period, not a date"
    if _TIME_ALONE.fullmatch(text):
        return "it is a time of day, and names no day"
    if _DURATION.search(text):
        return "it is a length of time, not a date"
    if counted_from := re.match(f"([^{_DIGIT}]{{2,}}?)[{_DIGIT}元]+年$", text):
        return f"it counts years from {counted_from[1]}, which is not a known era"
    return "it is not worded as a date"
