"""The numerals that occur in dates."""

import re

from kg.dates.periods import DateError

_DIGITS = "〇一二三四五六七八九"
_TO_FIGURES = str.maketrans(_DIGITS, "0123456789")
CHARACTERS = frozenset(_DIGITS + "○零十廿卅百千万")
_THOUSANDS = re.compile("([一二]?)千(?:(.)百)?〇?(.*)")


def _spellings(number: int) -> set[str]:
    tens, units = divmod(number, 10)
    heads = {0: [""], 1: ["十", "一十"], 2: ["二十", "廿"], 3: ["三十", "卅"], 4: ["四十", "卌"]}
    ending = _DIGITS[units] if units else ""
    return {head + ending for head in heads.get(tens, [_DIGITS[tens] + "十"])} | {str(number), f"{number:02}"}


_SMALL = {spelling: number for number in range(1, 100) for spelling in _spellings(number)} | {"元": 1}


def number(numeral: str) -> int:
    """
    >>> [number(numeral) for numeral in ("卅一", "一十五", "元", "一九〇五", "一千九百十二", "25")]
    [31, 15, 1, 1905, 1912, 25]
    """
    if value := _SMALL.get(numeral):
        return value
    figures = numeral.translate(_TO_FIGURES)
    if figures.isdecimal() and (value := int(figures)):
        return value
    if found := _THOUSANDS.fullmatch(numeral):
        thousands, hundreds, rest = (number(part) if part else 0 for part in found.groups())
        if hundreds < 10 and rest < 100:
            return (thousands or 1) * 1000 + hundreds * 100 + rest
    raise DateError(f"{numeral} is not a number that a date can have")


def is_in_figures(numeral: str) -> bool:
    """Spelt digit by digit: 二八, and not 二十八."""
    return len(numeral) == 2 and numeral[0] in _DIGITS and numeral[1] in _DIGITS
