"""Whether two names that were linked to one id can be names of the same thing."""

import re
import unicodedata
from functools import cache

from kg import resources
from kg.names.folding import HAN, fold
from kg.names.specificity import is_short_for

# What may follow a name without making it the name of a part: 上海市, 光華大學, but not 北京大學法學院.
KIND_WORD = re.compile("特别市|市|省|县|州|府|城|国|大学|学校|学堂|学院|校|银行|股份有限公司|有限公司|公司|馆|社")
NUMBER = re.compile(r"[\d一二三四五六七八九十]+")


def script(name: str) -> str:
    """The writing system of the first letter, such as CJK, LATIN or ARABIC."""
    letter = next(filter(str.isalpha, name), "?")
    return "CJK" if HAN.search(name) else unicodedata.name(letter, "?").split()[0]


@cache
def _aliases() -> dict[str, str]:
    return {fold(name): fold(line[0]) for line in resources.word_lines("names/data/aliases.txt") for name in line}


def alias_of(name: str) -> str | None:
    """The key that a place's known names share."""
    return _aliases().get(fold(name).rstrip("市省"))


def _is_abbreviation(short: str, full: str) -> bool:
    if not HAN.search(full):
        words = re.findall(r"\w+", full)
        initials = fold("".join(word[0] for word in words if word[0].isupper()))
        return fold(short) == initials or set(re.findall(r"\w+", short.casefold())) < set(map(str.casefold, words))
    _, found, rest = fold(full).partition(fold(short))
    if found and len(found) > 1:
        return not rest or bool(KIND_WORD.fullmatch(rest))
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
    if NUMBER.findall(a) == NUMBER.findall(b) and Levenshtein.normalized_similarity(a, b) >= 0.8:
        return "a near spelling"
    return None
