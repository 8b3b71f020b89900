"""How much a name says about which person, body or place is meant."""

import re
from functools import cache, lru_cache

from kg.names.folding import HAN, fold
from kg.wording import BUILT_IN, Lexicon, fold_text


@cache
def keys_of(word_list: str, words: Lexicon) -> frozenset[str]:
    """The words of a list, folded as names are."""
    return frozenset(map(fold, words.meanings(word_list)))


@cache
def _beginnings(office_words: frozenset[str]) -> frozenset[str]:
    return frozenset(word[:length] for word in office_words for length in range(1, len(word) + 1))


def is_office_words(key: str, words: Lexicon = BUILT_IN) -> bool:
    office_words = keys_of("office_words", words)
    beginnings = _beginnings(office_words)
    reached = {0}
    for start in range(len(key)):
        if start in reached:
            end = start + 1
            while end <= len(key) and key[start:end] in beginnings:
                if key[start:end] in office_words:
                    reached.add(end)
                end += 1
            if len(reached) == 1:
                return False
    return len(key) in reached


@lru_cache(maxsize=65536)
def is_generic(name: str, words: Lexicon = BUILT_IN) -> bool:
    """Made of office words alone, so that it means one body only under a parent or in a place.

    >>> is_generic("財政廳"), is_generic("江西財政廳"), is_generic("財政部")
    (True, False, False)
    """
    key = fold(name)
    return is_office_words(key, words) and not key.isnumeric() and not words.pattern("{national_bodies}").match(key)


@lru_cache(maxsize=65536)
def branch_word_at(name: str, words: Lexicon = BUILT_IN) -> int | None:
    """Where the closing 分行, 分會 or 辦事處 of a name begins."""
    found = words.search("{branch_words}$", name)
    return found.start() if found else None


def generic_ending(name: str, words: Lexicon = BUILT_IN) -> str:
    """
    >>> generic_ending("滬杭甬鐵路")
    '鐵路'
    """
    endings = (name[start:] for start in range(max(1, len(name) - 12), len(name)))
    return next((ending for ending in endings if is_office_words(fold(ending), words)), "")


@lru_cache(maxsize=65536)
def is_anaphor(name: str, words: Lexicon = BUILT_IN) -> bool:
    """Points to something named elsewhere: 該校, 本報, 先生."""
    key = fold(name)
    if not key or key in keys_of("pronouns", words) or words.pattern("{the_said}").match(key):
        return True
    found = words.pattern("{this}(.*)").match(key)
    return found is not None and (words.has("after_this", found[1]) or is_office_words(found[1], words))


def is_indefinite(name: str, words: Lexicon = BUILT_IN) -> bool:
    """某洋行 is "a certain firm": two of them need not be the same. Nor are two private practices."""
    return words.search(r"{a_certain}|^{own_account} *(?:$|\()", name) is not None


def without_honorific(name: str, words: Lexicon = BUILT_IN) -> str:
    """The key of a person's name, less a closing 先生 or 君."""
    return words.pattern("(?<=.){honorifics}$").sub("", fold(name))


@lru_cache(maxsize=4096)
def is_full_person_name(name: str, words: Lexicon = BUILT_IN) -> bool:
    """
    >>> [is_full_person_name(name) for name in ("吳鐵成", "吳", "歐陽先生", "Stump", "M. Stump", "H. H. Kung")]
    [True, False, False, False, False, True]
    """
    if is_anaphor(name, words):
        return False
    if not HAN.search(name):
        return len(re.findall(r"\w+", words.pattern("^{honorific_prefixes}").sub("", fold_text(name)))) > 1
    key = without_honorific(name, words)
    return len(key) > 1 and not words.has("compound_surnames", key)


def is_short_for(short: str, full: str) -> bool:
    """Whether the characters of one name occur, in order, in a longer one: 北大 and 北京大學."""
    short, full = fold(short), fold(full)
    rest = iter(full)
    return len(short) < len(full) and all(character in rest for character in short)


def name_type(before: str, words: Lexicon = BUILT_IN) -> str | None:
    """Which sort of further name the wording announces: courtesy (字), art (號) or other (原名).

    >>> name_type("　字"), name_type("，別號"), name_type("。原名"), name_type("任")
    ('courtesy', 'art', 'other', None)
    """
    found = words.search(r"({name_signs}){namely}?[\s:：「“]*$", before)
    return found and (words.meanings("name_signs")[found[1]] or "other")
