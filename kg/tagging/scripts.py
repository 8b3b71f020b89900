"""The script in which a text is written, which is as much of its language as can be told for sure."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache

_LOOKED_AT = 5000
_NAMES = {"CJK": "Chinese", "HIRAGANA": "Japanese", "KATAKANA": "Japanese", "HANGUL": "Korean"}
# Formal Japanese is mostly in Chinese characters, with about this share of kana at the least.
_KANA_SHARE = 0.04
# An alphabet needs about this many letters to say what one Chinese character does.
_LETTERS_TO_A_CHARACTER = 3
_LEARNT_SHARE = 0.02
_LATIN_PASSAGE = re.compile(r"(?:[A-Za-z][A-Za-z'.,;:()-]*+[\s\d.,;-]++){30}")


@cache
def _script(character: str) -> str | None:
    if not character.isalpha():
        return None
    word = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "CJK").partition(" ")[0]
    return _NAMES.get(word, word.title())


def shares(text: str) -> dict[str, float]:
    """How much of a text is in each script."""
    weights: dict[str, float] = {}
    for character, count in Counter(text).items():
        if script := _script(character):
            weight = count if script in _NAMES.values() else count / _LETTERS_TO_A_CHARACTER
            weights[script] = weights.get(script, 0) + weight
    total = sum(weights.values())
    return {script: weight / total for script, weight in weights.items()}


def main_script(text: str) -> str | None:
    """
    >>> [main_script(text) for text in ("華源銀行經理", "華源銀行ニ勤務ス", "Manager of 華源", "1922")]
    ['Chinese', 'Japanese', 'Latin', None]
    """
    found = shares(text[:_LOOKED_AT])
    script = max(found, key=found.__getitem__, default=None)
    return "Japanese" if script == "Chinese" and found.get("Japanese", 0) > _KANA_SHARE else script


def learnt_from(names: Iterable[str]) -> set[str]:
    """The scripts that are more than a trace among a model's names."""
    return {script for script, share in shares("".join(names)).items() if share > _LEARNT_SHARE}


def has_latin_passage(text: str) -> bool:
    return _LATIN_PASSAGE.search(text) is not None
