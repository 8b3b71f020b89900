"""How alike the names of two bodies or places are, and the keys that bring such names together."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from rapidfuzz.distance import Indel, Levenshtein

from kg.names import specificity
from kg.names.compatibility import alias_of, numbers
from kg.names.folding import HAN, fold
from kg.wording import BUILT_IN, Lexicon

_STATUS = "^{likeness_status}|{likeness_limited}(?={likeness_company}$)"
# How much a word tells one name from another; the more names have it, the less.
type Weight = Callable[[str], float]


@lru_cache(maxsize=65536)
def bare(name: str) -> str:
    """A Chinese name less 國立, 股份有限 and the like, which the same body gains and loses."""
    key = BUILT_IN.pattern(_STATUS).sub("", fold(name))
    return key[:-1] if BUILT_IN.pattern("{likeness_long_kinds}$").search(key) else key


@lru_cache(maxsize=65536)
def words(name: str) -> tuple[str, ...]:
    """The telling words of a name in Latin letters. Y. M. C. A. is one word."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)).casefold()
    plain = re.sub(
        r"(?<!\w)\w\b(?:[. -]+\w\b)+", lambda found: re.sub(r"\W", "", found[0]), re.sub(r"['’]s?\b", "", plain)
    )
    in_full, small = BUILT_IN.meanings("likeness_abbreviations"), BUILT_IN.meanings("likeness_small_words")
    found = (in_full.get(word, word) for word in re.findall(r"[^\W_]+", plain))
    return tuple(word.removesuffix("s") if len(word) > 4 else word for word in found if word not in small)


def keys(name: str) -> set[str]:
    found = {alias_of(name) or fold(name)}
    if not HAN.search(name):
        own = words(name)
        initials = "".join(word[0] for word in own)
        found |= {initials} if len(initials) > 2 else set()
        found |= {*own, "".join(own)[:7], " ".join(sorted(own))}
        return found | {
            " ".join(sorted((one[:4], other[:4]))) for n, one in enumerate(own) for other in own[n + 1 : n + 4]
        }
    key = bare(name)
    found |= {key, BUILT_IN.pattern("(?<=..){likeness_kinds}$").sub("", key)}
    # One character changed, dropped or added; a place put in front; 北大 for 北京大學.
    found |= {key[:n] + key[n + 1 :] for n in range(len(key))} if 4 < len(key) < 20 else set()
    found |= {key[n:] for n in (2, 3, 4) if len(key) - n > 3}
    return found | (
        {key[0] + key[-2], key[0] + key[-1], key[1] + key[-1], key[0] + key[2] + key[-1]} if 3 < len(key) < 9 else set()
    )


def _are_siblings(short: str, full: str) -> bool:
    """Two names that are one character apart, where that character says which faculty: 工學院, 法學院."""
    at = next((n for n, character in enumerate(short) if character != full[n]), len(short))
    faculty = BUILT_IN.pattern("{likeness_subjects}.?{likeness_faculties}")
    return bool(faculty.match(full, at) and (len(short) < len(full) or faculty.match(short, at)))


def _chinese(one: str, other: str, lexicon: Lexicon) -> tuple[float, str]:
    short, full = sorted((bare(one), bare(other)), key=len)
    if short == full:
        return 0.9, "the same name, but for a prefix or ending"
    puppet = BUILT_IN.pattern("{likeness_puppet}")
    if numbers(short) != numbers(full) or bool(puppet.match(short)) != bool(puppet.match(full)):
        return 0, ""
    if full.startswith(short):
        is_kind = BUILT_IN.has("likeness_kinds", full[len(short) :])
        return (0.7, "the same name, less the word for its kind") if is_kind else (0, "")
    if full.endswith(short):
        return 0.4 if specificity.is_generic(
            short, lexicon
        ) else 0.7, "the same name, with a place or other word in front"
    if 2 * len(short) <= len(full) + 1 and specificity.is_short_for(short, full):
        return 0.6, "an abbreviation"
    if len(full) > 4 and Levenshtein.distance(short, full, score_cutoff=1) == 1 and not _are_siblings(short, full):
        return 0.65 if len(short) < len(full) or len(full) > 7 else 0.5, "a near spelling"
    return 0, ""


@lru_cache(maxsize=262144)
def _alike(one: str, other: str) -> float:
    similarity = Indel.normalized_similarity(one, other)
    return similarity if similarity >= 0.75 and not one.isdigit() else 0


def _latin(one: str, other: str, weight: Weight, lexicon: Lexicon) -> tuple[float, str]:
    short, full = sorted((words(one), words(other)), key=len)
    if not short:
        return 0, ""
    if "".join(short) == "".join(full):
        return 0.95, "the same words"
    if len(short) == 1 and len(full) > 2 and short[0] == "".join(word[0] for word in full):
        return 0.7, "an abbreviation"
    shares = []
    for own, others in ((short, full), (full, short)):
        joined = "".join(others)
        # Tsing Hua and Tsinghua part their words differently.
        likenesses = [
            1 if len(word) > 2 and word in joined else max(_alike(word, another) for another in others) for word in own
        ]
        shares.append(
            sum(weight(word) * found for word, found in zip(own, likenesses, strict=True)) / sum(map(weight, own))
        )
    # Most of one name should be in the other, which may add a place or a unit. A generic name fits too many.
    low, high = sorted(shares)
    is_loose = specificity.is_generic(" ".join(short), lexicon) and low < 0.9
    return 0.9 * high**3 * low**0.35 * (0.5 if is_loose else 1), "nearly the same words"


def likeness(one: str, other: str, weight: Weight, lexicon: Lexicon = BUILT_IN) -> tuple[float, str]:
    """From 0 to 1, and why.

    >>> likeness("北大", "國立北京大學", len), likeness("第一中學校", "第二中學校", len)
    ((0.6, 'an abbreviation'), (0, ''))
    """
    if fold(one) == fold(other):
        return 0.95, "the same name"
    if alias_of(one) and alias_of(one) == alias_of(other):
        return 0.8, "a known alias"
    in_chinese = bool(HAN.search(one)), bool(HAN.search(other))
    if all(in_chinese):
        return _chinese(one, other, lexicon)
    return (0, "") if any(in_chinese) else _latin(one, other, weight, lexicon)
