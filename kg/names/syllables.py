"""From a name typed in Latin letters to a pattern for the Chinese names that it may spell."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from kg import resources
from kg.names.folding import HAN, fold
from kg.names.romanisation import letters, spellings

_LONGEST_SYLLABLE, _MOST_READINGS, _MOST_LETTERS = 7, 24, 60
_BARE_INITIAL = re.compile(r"(?<![\w-])([^aeiou\W])(?![\w.-])")  # a vowel alone may be a syllable


class Syllabary:
    """Which of some characters each syllable may stand for, in pinyin, Wade-Giles, Cantonese or postal spelling."""

    def __init__(self, characters: Iterable[str]) -> None:
        self._usual: dict[str, str] = defaultdict(str)
        self._any: dict[str, str] = defaultdict(str)
        for character in filter(HAN.match, characters):
            for syllable, weight in spellings(character).items():
                self._any[syllable] += character
                self._usual[syllable] += character * (weight == 1)
                self._any[f"{syllable[0]}."] += character
                self._usual[f"{syllable[0]}."] += character * (weight == 1)
        for surname, *syllables in resources.word_lines("names/data/surname-spellings.txt"):
            for syllable in syllables if len(surname) == 1 else ():
                self._any[syllable] += fold(surname)

    def pattern(self, text: str, *, usual: bool) -> str | None:
        """The surname may come first or last, beside initials too.

        `usual` keeps to each character's main Mandarin reading.

        >>> Syllabary("王汪景春").pattern("Wang Ching-ch'un", usual=True)
        '(?:[王汪])(?:[景])(?:[春])|(?:[春])(?:[王汪])(?:[景])'
        >>> Syllabary("王汪景春").pattern("C. C. Wang", usual=True).split("|")[1]
        '(?:[王汪])(?:[景春])(?:[景春])'
        """
        known = self._usual if usual else self._any
        words = re.findall(r"[a-z]\.|[a-z]+", _BARE_INITIAL.sub(r"\1.", letters(text).lower()))
        words = [word if word.endswith(".") else word.replace("v", "u") for word in words]
        if HAN.search(text) or all("." in word for word in words) or sum(map(len, words)) > _MOST_LETTERS:
            return None

        @cache
        def readings(word: str) -> list[str]:
            sizes = range(min(len(word), _LONGEST_SYLLABLE), 0, -1)
            found = (f"[{known[word[:n]]}]{rest}" for n in sizes if known.get(word[:n]) for rest in readings(word[n:]))
            return [*found][:_MOST_READINGS] if word else [""]

        if not all(map(readings, words)):
            return None
        parts = [f"(?:{'|'.join(readings(word))})" for word in words]
        return "|".join(dict.fromkeys(map("".join, (parts, parts[-1:] + parts[:-1]))))
