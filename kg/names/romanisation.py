"""How well a name in Latin letters fits a name in Chinese characters: H. H. Kung and 孔祥熙."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from rapidfuzz.distance import Indel

from kg import resources
from kg.names.folding import HAN, fold
from kg.wording import BUILT_IN

type _Respellings = list[tuple[str, str]]
# Jyutping, respelt as Cantonese names were written in English.
_CANTONESE: _Respellings = [
    ("^j(?=yu)", ""), ("^j", "y"), ("^[zc]", "ch"), ("^b", "p"), ("^d", "t"), ("^g", "k"), ("aa", "a"),
    ("eoi", "ui"), ("eo", "u"), ("oe", "eu"), ("(?<=.)yu", "ue"), ("ou$", "o"), ("(?<=^[fw])u$", "oo"),
]  # fmt: skip
# What is left of a syllable once the differences between systems, and between ears, are taken out.
_SOUND: _Respellings = [
    ("^hs|^sh|^ss|^sz|^x", "s"), ("^ch|^zh|^ts|^tz|^dz|^ds|^[qzj]|^c(?=[ieh])", "c"),
    ("^b", "p"), ("^d", "t"), ("^g", "k"), ("^r", "c"), ("^v", "f"), ("^y(?=i)", ""), ("(?<=.)[hr]+$", ""),
    ("(?<=[ktp])h", ""), ("ee|y$", "i"), ("oo", "u"), ("(?<=[aeo])w", "u"), ("(?<=[^aeiou])w", "u"),
    ("(?<=.)y", "i"), ("ong", "ung"), ("ian$", "ien"), ("uei", "ui"), ("iou|ieu$", "iu"), ("au$", "ao"),
    ("(?<=[^kh])uo$", "o"), ("v", "u"),
]  # fmt: skip
# The letters that may begin each sound.
_INITIALS = {"c": "cjtzq", "s": "shxz", "k": "kgc", "p": "pb", "t": "td", "f": "fv", "i": "yie", "y": "yi"}
_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CANTONESE_WEIGHT = 0.93
_RARE_READING_WEIGHT = 0.85
_INITIAL = 0.72  # what a fitting initial is worth, beside 1 for a whole syllable


class Latin(NamedTuple):
    surname: str
    given: tuple[str, ...]


def _respelt(syllable: str, rules: _Respellings) -> str:
    for pattern, replacement in rules:
        syllable = re.sub(pattern, replacement, syllable)
    return syllable


@lru_cache(maxsize=65536)
def sound(syllable: str) -> str:
    """
    >>> sound("xiang") == sound("hsiang"), sound("kong") == sound("kung"), sound("li") == sound("lee")
    (True, True, True)
    """
    return _respelt(syllable, _SOUND) or syllable


def letters(text: str) -> str:
    return re.sub("[\u0300-\u036f'’‘`ʻ]", "", unicodedata.normalize("NFD", text))


@cache
def spellings(character: str) -> dict[str, float]:
    """Each way to write a character, with how likely it is."""
    import pypinyin
    import ToJyutping

    found: dict[str, float] = {}
    for form in dict.fromkeys((character, fold(character))):
        for style in (pypinyin.Style.NORMAL, pypinyin.Style.WADEGILES):
            for n, reading in enumerate(pypinyin.pinyin(form, style, heteronym=True)[0][:3]):
                spelling = letters(reading).replace("v", "u")
                found[spelling] = max(found.get(spelling, 0), _RARE_READING_WEIGHT if n else 1)
        for reading in ToJyutping.get_jyutping_candidates(form)[0][1][:1]:
            found.setdefault(_respelt(reading.rstrip("123456"), _CANTONESE), _CANTONESE_WEIGHT)
    for spelling, weight in list(found.items()):
        # Postal spelling keeps an older k and h before i: Kiang, Hiang.
        if older := re.match("(?:(j|q)|x)([iu].*)", spelling):
            found.setdefault(("k" if older[1] else "h") + older[2], weight * _RARE_READING_WEIGHT)
    return {spelling: weight for spelling, weight in found.items() if spelling.isascii() and spelling.isalpha()}


@cache
def _surname_spellings(surname: str) -> dict[str, float]:
    found = {"": 1.0}
    for character in surname:
        found = {one + other: a * b for one, a in found.items() for other, b in spellings(character).items()}
    listed = (
        line[1:] for line in resources.word_lines("names/data/surname-spellings.txt") if fold(line[0]) == fold(surname)
    )
    return dict.fromkeys(next(listed, []), _CANTONESE_WEIGHT) | found


def split_chinese(name: str) -> tuple[str, str] | None:
    name = "".join(name.split())
    if not 1 < len(name) < 5 or not all(map(HAN.match, name)):
        return None
    length = 2 if len(name) > 2 and BUILT_IN.has("compound_surnames", name[:2]) else 1
    return name[:length], name[length:]


@lru_cache(maxsize=65536)
def split_latin(name: str) -> list[Latin]:
    """The ways to read a name: its surname is before a comma, or else at either end."""
    name, titles = letters(name), BUILT_IN.meanings("likeness_titles")
    parts = [
        [part.lower() for part in _PARTS.findall(piece) if part.lower() not in titles] for piece in name.split(",", 1)
    ]
    if len(parts) == 2 and all(parts):
        return [Latin("".join(parts[0]), tuple(parts[1]))]
    words = parts[0]
    if len(words) < 2 or not name.isascii():
        return []
    readings = [Latin(words[0], tuple(words[1:])), Latin(words[-1], tuple(words[:-1]))]
    if re.search(r"-\s*\w+\W*$", name):  # it ends in a hyphenated given name
        readings.pop()
    return [reading for reading in readings if len(reading.surname) > 1]


@lru_cache(maxsize=262144)
def _fit(part: str, characters: str, is_surname: bool = False) -> float:
    """From 0 to 1, how well some letters spell one character, or a surname."""
    best = 0.0
    for spelling, weight in (_surname_spellings(characters) if is_surname else spellings(characters)).items():
        if len(part) == 1 and len(spelling) > 1:
            fit = _INITIAL * (1 if part == spelling[0] else 0.8 * (part in _INITIALS.get(sound(spelling)[0], "")))
        else:
            fit = 0.3 * Indel.normalized_similarity(part, spelling) + 0.7 * Indel.normalized_similarity(
                sound(part), sound(spelling)
            )
            fit *= fit * (1 if sound(part)[0] == sound(spelling)[0] or part[0] == spelling[0] else 0.7)
        best = max(best, fit * weight)
    return best


def _given_fit(parts: tuple[str, ...], given: str) -> float:
    """A Western first name may come before the Chinese one, which may be written as one word."""
    if len(given) == 1:
        best = max(_fit(part, given) for part in parts)
        return best * (1 if len(parts) == 1 else 0.7 if len(parts[-2]) > 4 else 0.55)
    one, other = given[-2], given[-1]
    pairs = [(part, later) for n, part in enumerate(parts) for later in parts[n + 1 : n + 3]]
    pairs += [
        (part[:cut], part[cut:])
        for part in parts
        for cut in range(1, len(part))
        if 1 < cut < len(part) - 1 or len(part) < 5
    ]
    fits = [(_fit(part, one) + _fit(later, other)) / 2 for part, later in pairs]
    fits += [0.5 * max(_fit(part, one), _fit(part, other), _fit(part[0], one)) for part in parts]
    return max(fits)


def fit(latin: str, chinese: str) -> float:
    """From 0 to 1.

    >>> [round(fit(name, "孔祥熙"), 1) for name in ("Kong Xiangxi", "K'ung Hsiang-hsi", "H. H. Kung")]
    [1.0, 1.0, 0.8]
    """
    split = split_chinese(chinese)
    if split is None:
        return 0
    fits = ((_fit(one.surname, split[0], True), one.given) for one in split_latin(latin))
    return max(
        (surname**0.7 * (0.25 + 0.75 * _given_fit(given, split[1])) for surname, given in fits if surname > 0.2),
        default=0,
    )


def _spell(parts: tuple[str, ...], given: str) -> bool:
    """Whether the parts are the characters' own syllables or initials, written apart or as one word."""
    if len(parts) == 1 < len(given):
        return any(_spell((parts[0][:cut], parts[0][cut:]), given) for cut in range(2, len(parts[0]) - 1)) or any(
            parts[0] == "".join(syllables) for syllables in product(*map(spellings, given))
        )
    return len(parts) == len(given) and all(
        any(part == one[0] or sound(part) == sound(one) for one in spellings(character))
        for part, character in zip(parts, given, strict=True)
    )


def spells(latin: str, chinese: str) -> bool:
    """Whether every character is there, in some system of spelling. A Western first name may stand before them.

    >>> [spells(name, "孔祥熙") for name in ("Kong Xiangxi", "Daniel H. H. Kung", "Kong Xiangying", "Kong Xi")]
    [True, True, False, False]
    """
    split = split_chinese(chinese)
    return split is not None and any(
        sound(one.surname) in map(sound, _surname_spellings(split[0]))
        and (_spell(one.given, split[1]) or (len(one.given) > 2 and _spell(one.given[1:], split[1])))
        for one in split_latin(latin)
    )


def latin_fit(one: str, other: str) -> float:
    """The same for two names in Latin letters: H. H. Kung and Kung Hsiang-hsi."""
    best = 0.0
    for a in split_latin(one):
        for b in split_latin(other):
            if sound(a.surname) == sound(b.surname):
                if any(len(part) == 1 for part in a.given + b.given):
                    best = max(best, _INITIAL * ([part[0] for part in a.given] == [part[0] for part in b.given]))
                else:
                    best = max(best, Indel.normalized_similarity(*("".join(map(sound, c.given)) for c in (a, b))) ** 3)
    return best


def keys(name: str) -> set[str]:
    """For blocking: the surname's first sound, which is enough among few names, and finer keys for among many."""
    readings: list[tuple[str, list[list[str]]]]
    if split := split_chinese(name):
        readings = [(surname, [list(spellings(one)) for one in split[1]]) for surname in _surname_spellings(split[0])]
    else:
        readings = [(one.surname, [[part] for part in one.given]) for one in split_latin(name)]
    found = set()
    for surname, given in readings:
        own = sound(surname).removesuffix("g") or surname
        found |= {own[0], surname[0], f"{own}|"}
        found |= {f"{own}|{sound(part)}" for parts in given for part in parts if len(part) > 1}
        for firsts, seconds in pairwise(given):
            found |= {f"{own}|{a[0]}.{b[0]}" for a in firsts for b in seconds}
            found |= {f"{own}|{sound(a + b)}" for a in firsts for b in seconds}
    return found
