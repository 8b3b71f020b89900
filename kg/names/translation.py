"""Whether an English name renders a Chinese one, word for word: by sense, by place or by sound."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from rapidfuzz.distance import Indel

from kg import resources
from kg.names.bodies import words
from kg.names.body_keys import stem_of_school
from kg.names.folding import HAN, fold
from kg.names.romanisation import sound, spellings
from kg.wording import Lexicon

# How a piece of a Chinese name is rendered, the surest first.
WORD, PLACE, SPELLING, SOUND = "word", "place", "spelling", "sound"
_LONGEST_PLACE, _LONGEST_PIECE, _LONGEST_NAME = 5, 7, 24  # characters
_MOST_WORDS = 10
_LIKE_SOUND = 0.7
# The consonants of a foreign name, in the classes that a transliteration keeps apart.
_CONSONANTS = [
    ("ph|v", "f"), ("c(?=[eiy])|[cstz]h|ts|[xzjq]", "s"), ("ck|[cg]", "k"), ("b", "p"), ("d", "t"),
    ("r(?![aeiouy])", ""), ("r", "l"), ("nk|m(?![aeiouy])", "n"), (r"(.)\1+", r"\1"), ("[aeiouyhw]", ""),
]  # fmt: skip

type Words = tuple[str, ...]
type LatinNames = Callable[[str], Iterable[str]]  # of the places that some characters can mean


class Piece(NamedTuple):
    chinese: str
    english: Words
    how: str


class Overlap(NamedTuple):
    shared: list[Piece]
    only_chinese: list[str]
    only_english: Words


@lru_cache(maxsize=65536)
def _consonants(letters: str) -> str:
    for pattern, replacement in _CONSONANTS:
        letters = re.sub(pattern, replacement, letters)
    return letters


@cache
def _syllable(character: str) -> str:
    """Its usual reading, as a foreign name uses it: 爾 for l, and 康 for con."""
    return re.sub("ng$", "n", re.sub("^er$", "le", next(iter(spellings(character)), "")))


def _heard(syllable: str) -> str:
    """The lower Yangzi does not tell -in from -ing, or -en from -eng: San Sing is 三新."""
    return re.sub("(?<=[ie]n)g$", "", sound(syllable))


@lru_cache(maxsize=65536)
def _spells(letters: str, characters: str) -> bool:
    """Whether some letters are a romanisation of the characters: futan, 復旦."""
    if not (letters and characters):
        return letters == characters
    sounds = set(map(_heard, spellings(characters[0])))
    sizes = range(1, min(len(letters), 6) + 1)
    return any(_heard(letters[:size]) in sounds and _spells(letters[size:], characters[1:]) for size in sizes)


def _sounds_like(letters: str, characters: str) -> bool:
    """Whether the characters may transliterate a foreign name: valparaiso, 法巴來蘇."""
    syllables = map(_syllable, characters)
    heard, written = _consonants("".join(syllables)), _consonants(letters)
    return (
        len(heard) > 1
        and heard[:1] == written[:1]
        and len(characters) <= len(letters) * 0.6
        and Indel.normalized_similarity(heard, written) >= _LIKE_SOUND
    )


def are_homophones(one: str, other: str) -> bool:
    """
    >>> are_homophones("屋雷岡大學", "屋雷剛大學")
    True
    """
    return list(map(_syllable, one)) == list(map(_syllable, other))


class Glossary:
    """The ordinary words in the names of bodies."""

    def __init__(self, own_lines: list[str]) -> None:
        self._renderings = defaultdict[str, list[Words]](list)
        self._english = set[str]()
        for line in [*resources.lines("names/data/body-words.txt"), *own_lines]:
            chinese, _, english = line.partition("=")
            for word, rendering in product(chinese.split(), english.split(",")):
                self._renderings[{"-": "", "*": "*"}.get(word, fold(word))].append(words(rendering))
                self._english.update(words(rendering) if rendering.islower() else ())
        self._optional = {word for rendering in self._renderings.pop("") for word in rendering}
        self._kind_words = {word for rendering in self._renderings.pop("*") for word in rendering}
        self._kinds = cache(self._renderings_of_ending)

    def is_ordinary(self, name: str) -> bool:
        """Whether a name has no word of its own, as 軍醫學校 and "Board of Audit" have none."""
        if not HAN.search(name):
            return self._english.issuperset(words(name))
        key, reached = fold(name), {0}
        for start, size in product(range(len(key)), range(1, _LONGEST_PIECE + 1)):
            if start in reached and key[start : start + size] in self._renderings:
                reached.add(min(start + size, len(key)))
        return len(key) in reached

    def agree_in_kind(self, chinese: str, english: str) -> bool:
        """Whether the last word of a folded Chinese name is in the English one: a quick test before `align`."""
        return any(map(set(words(english)).issuperset, self._kinds(chinese)))

    def _renderings_of_ending(self, key: str) -> list[Words]:
        return [one for size in range(1, _LONGEST_PIECE + 1) for one in self._renderings.get(key[-size:], []) if one]

    def align(self, chinese: str, english: str, latin_names: LatinNames) -> list[Piece] | None:
        """The surest way to account for every word of both names, if there is one.

        >>> pieces = Glossary([]).align("復旦大學", "University of Fu Tan", lambda place: [])
        >>> [(piece.english, piece.how) for piece in pieces]
        [(('fu', 'tan'), 'spelling'), (('university',), 'word')]
        """
        key, all_words = fold(chinese), words(english)
        if len(key) > _LONGEST_NAME or not 0 < len(all_words) <= _MOST_WORDS:
            return None
        may_be_foreign = stem_of_school(key) is not None

        @cache
        def rest(start: int, left: Words) -> list[Piece] | None:
            if start == len(key):
                return [] if self._optional.issuperset(left) else None
            found = [
                [piece, *after]
                for end in range(min(start + _LONGEST_PIECE, len(key)), start, -1)
                for piece in self._pieces(key[start:end], left, latin_names, may_be_foreign)
                if (after := rest(end, _without(left, piece.english))) is not None
            ]
            return min(found, key=_doubt, default=None)

        pieces = rest(0, all_words)
        # A foreign name is transliterated whole, and never half romanised.
        return None if {SOUND, SPELLING} <= {piece.how for piece in pieces or ()} else pieces

    def compare(self, chinese: str, english: str, latin_names: LatinNames, given: Sequence[Piece] = ()) -> Overlap:
        """What two names share, longest pieces first, even if they do not agree throughout. `given` is shared already.

        >>> Glossary([]).compare("山東農林學校", "Shantung Agricultural College", lambda place: [])[1:]
        (['林'], ())
        """
        key, left, pieces = fold(chinese)[:_LONGEST_NAME], words(english), list[Piece]()

        def take(piece: Piece) -> None:
            nonlocal key, left
            key, left = key.replace(piece.chinese, " ", 1), _without(left, piece.english)
            pieces.append(piece)

        for piece in given:
            take(piece)
        for size in range(_LONGEST_PIECE, 0, -1):
            for run in dict.fromkeys(re.findall(rf"(?=(\S{{{size}}}))", key)):
                found = self._pieces(run, left, latin_names, by_sound=False) if run in key else ()
                # One character is spelt like too many English words, and abbreviates too many places.
                usable = [one for one in found if size > 1 or one.how == WORD]
                if usable:
                    take(max(usable, key=lambda one: len(one.english)))
        return Overlap(pieces, key.split(), _without(left, tuple(self._optional)))

    def clash(self, found: Overlap) -> bool:
        """Whether each name is left with an ordinary word that the other lacks. A word for a unit or kind is none."""
        chinese = any(map(self._has_subject, found.only_chinese))
        return chinese and any(word in self._english and word not in self._kind_words for word in found.only_english)

    def _has_subject(self, chinese: str) -> bool:
        runs = (chinese[start : start + size] for size in (1, 2, 3) for start in range(len(chinese)))
        # One character among others is as likely part of a proper name.
        renderings = (one for run in runs if len(run) > 1 or run == chinese for one in self._renderings.get(run, ()))
        return any(not self._kind_words.issuperset(one) for one in renderings)

    def _pieces(self, chinese: str, left: Words, latin_names: LatinNames, by_sound: bool) -> Iterator[Piece]:
        renderings = self._renderings.get(chinese, [])
        yield from (Piece(chinese, one, WORD) for one in renderings if set(one) <= set(left))
        if self._english.issuperset(left) or (renderings and len(chinese) > 1 and not latin_names(chinese)):
            return
        places = {"".join(words(name)) for name in latin_names(chinese)} if len(chinese) <= _LONGEST_PLACE else ()
        for run in (left[start : start + size] for size in (1, 2, 3) for start in range(len(left) - size + 1)):
            letters = "".join(run)
            if letters in places:
                yield Piece(chinese, run, PLACE)
            elif self._english.isdisjoint(run) and not (renderings and len(chinese) > 1):
                if _spells(letters, chinese):
                    yield Piece(chinese, run, SPELLING)
                elif by_sound and len(chinese) > 1 and not self._has_word(chinese) and _sounds_like(letters, chinese):
                    yield Piece(chinese, run, SOUND)

    def _has_word(self, chinese: str) -> bool:
        return any(chinese[start : start + 2] in self._renderings for start in range(len(chinese) - 1))


def _without(left: Words, used: Words) -> Words:
    return tuple(word for word in left if word not in used)


def _doubt(pieces: list[Piece]) -> tuple[int, int, int]:
    ways = [piece.how for piece in pieces]
    return ways.count(SOUND), ways.count(SPELLING), len(pieces)


@cache
def glossary(words: Lexicon) -> Glossary:
    return Glossary([line for line, _ in words.written("body_words")])
