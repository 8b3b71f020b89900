"""Whether two names that were linked to one id can be names of the same thing."""

import re
import unicodedata
from functools import cache

from kg import resources
from kg.names.folding import HAN, fold
from kg.names.specificity import is_short_for
from kg.wording import BUILT_IN


def numbers(key: str) -> list[str]:
    return BUILT_IN.pattern(r"(?:\d|{likeness_numerals})+").findall(key)


def script(name: str) -> str:
    """The writing system of the first letter, such as CJK, LATIN or ARABIC."""
    letter = next(filter(str.isalpha, name), "?")
    return "CJK" if HAN.search(name) else unicodedata.name(letter, "?").split()[0]


@cache
def _aliases() -> dict[str, str]:
    return {fold(name): fold(line[0]) for line in resources.word_lines("names/data/aliases.txt") for name in line}


def alias_of(name: str) -> str | None:
    """The key that a place's known names share."""
    return _aliases().get(BUILT_IN.pattern("{likeness_place_endings}+$").sub("", fold(name)))


def _is_abbreviation(short: str, full: str) -> bool:
    if not HAN.search(full):
        words = re.findall(r"\w+", full)
        initials = fold("".join(word[0] for word in words if word[0].isupper()))
        return fold(short) == initials or set(re.findall(r"\w+", short.casefold())) < set(map(str.casefold, words))
    _, found, rest = fold(full).partition(fold(short))
    if found and len(found) > 1:
        return not rest or BUILT_IN.has("likeness_kinds", rest)
    return is_short_for(short, full)


def compatibility(one: str, other: str) -> str | None:
    """Why two names agree, or None.

    >>> compatibility("北大", "北京大學"), compatibility("滬", "上海市"), compatibility("漢口", "武昌")
    ('an abbreviation', 'a known alias', None)
    """
    from rapidfuzz.distance import Levenshtein

    short, full = sorted((one, other), key=lambda name: len(fold(name)))
    a, b = fold(short), fold(full)
    if a == b:
        return "the same name"
    if alias_of(short) and alias_of(short) == alias_of(full):
        return "a known alias"
    if _is_abbreviation(short, full):
        return "an abbreviation"
    if numbers(a) == numbers(b) and Levenshtein.normalized_similarity(a, b) >= 0.8:
        return "a near spelling"
    return None
