"""What a workbook's cell shows of the number in it: a month, a year, or zeros that the number lacks."""

import re
from collections.abc import Callable
from datetime import datetime, time, timedelta
from functools import partial

# The formats for dates and times that a workbook names by their number alone (ECMA-376, 18.8.30).
_DAYS, _TIMES = (14, 15, 16, 22, 28, 29, 30, 31, 51, 53, 54, 58), (18, 19, 20, 21, 32, 33, 34, 35, 45, 46, 47, 55, 56)
BUILT_IN = {2: "0.00", 17: "mmm-yy"} | dict.fromkeys(_DAYS, "yyyy-mm-dd") | dict.fromkeys(_TIMES, "h:mm")
# These show a month in mainland China, and a day in Taiwan and Japan.
BUILT_IN |= dict.fromkeys((27, 36, 50, 52, 57), "yyyy-mm")
_NO_CODES = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]|general|e[+-]', re.IGNORECASE)
_FIGURES = re.compile(r'(?:"([^"]*)")?(0+)(?:\.(0+))?(?:"([^"]*)")?(?:_.|\\? )*')


def plain(number: float) -> str:
    return str(int(number)) if number.is_integer() else f"{number:.15g}"


def _padded(number: float, before: str, digits: str, decimals: str, after: str) -> str:
    """Zeros are added, but nothing is rounded away."""
    whole, _, fraction = plain(number).partition(".")
    return before + whole.zfill(len(digits)) + (f".{fraction.ljust(len(decimals), '0')}" if fraction else "") + after


def _moment(number: float, codes: str, from_1904: bool) -> str:
    # Excel counts a 29 February 1900.
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if 0 < number < 60 else 30)
    try:
        moment = epoch + timedelta(seconds=round(number * 86400))
    except OverflowError:
        return plain(number)
    if not re.search("[yed]", codes) and re.search("[hs]", codes):
        return str(moment.time())
    if "d" not in codes and re.search("[ye]", codes):
        return moment.isoformat()[: 7 if "m" in codes else 4]
    return str(moment.date() if moment.time() == time() else moment)


def display(number_format: str, from_1904: bool) -> Callable[[float], str]:
    """
    >>> [display(code, False)(number) for code, number in [("mmm-yy", 7792.0), ("0.00", 1921.1), ("000", 1.0)]]
    ['1921-05', '1921.10', '001']
    """
    first = number_format.partition(";")[0]
    if re.search("[ymdhse]", codes := _NO_CODES.sub("", first).lower()):
        return partial(_moment, codes=codes, from_1904=from_1904)
    if figures := _FIGURES.fullmatch(first):
        before, digits, decimals, after = figures.groups("")
        return partial(_padded, before=before, digits=digits, decimals=decimals, after=after)
    return plain
