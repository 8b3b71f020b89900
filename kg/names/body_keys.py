"""The key that the plain variants of a body's name share."""

from functools import cache, lru_cache

from kg import resources
from kg.names.bodies import words
from kg.names.folding import HAN, fold
from kg.wording import BUILT_IN

_SHORTEST_FOREIGN_NAME = 3  # characters; two that sound alike are as often two Chinese names


@cache
def _standard_characters() -> dict[str, str]:
    return {one: group[0] for group in map(fold, resources.words("names/data/transliterations.txt")) for one in group}


@lru_cache(maxsize=65536)
def plain(name: str) -> str:
    """A Chinese name without 國立 or 私立, and with the usual form of its ending.

    >>> plain("國立山西大學堂")
    '山西大学'
    """
    key = BUILT_IN.pattern("^{likeness_founders}(?=...)|{likeness_founders}(?=.+{likeness_schools}$)").sub(
        "", fold(name)
    )
    if found := BUILT_IN.pattern("(?<=.){likeness_endings}$").search(key):
        return key[: found.start()] + fold(BUILT_IN.meanings("likeness_endings")[found[0]])
    return key


def stem_of_school(key: str) -> str | None:
    found = BUILT_IN.pattern("{likeness_schools}$").search(key)
    return key[: found.start()] if found else None


def is_one_site(key: str) -> bool:
    """Whether the name is of a kind of body that has no branches."""
    return BUILT_IN.pattern("{likeness_one_site}$").search(key) is not None


def is_railway(key: str) -> bool:
    return BUILT_IN.pattern("..{likeness_lines}$").search(key) is not None


@lru_cache(maxsize=65536)
def spelling_key(name: str) -> str:
    """
    >>> spelling_key("伊里諾愛大學校") == spelling_key("伊利諾愛大學"), spelling_key("Tsing Hua Coll.")
    (True, 'tsinghuacollege')
    """
    if not HAN.search(name):
        return "".join(words(name))
    key, standard = plain(name), _standard_characters()
    stem = stem_of_school(key) or ""
    is_foreign = len(stem) >= _SHORTEST_FOREIGN_NAME and all(character in standard for character in stem)
    if is_foreign and not BUILT_IN.pattern("{likeness_lucky}+").fullmatch(stem):
        return "".join(standard[character] for character in stem) + key[len(stem) :]
    return key


@lru_cache(maxsize=65536)
def variant_key(name: str) -> str:
    """The spelling key, which also passes over the order of words in the name of a university.

    >>> variant_key("State University of Ohio"), variant_key("Bank of China")
    ('ohiostateuniversity', 'bankchina')
    """
    if found := not HAN.search(name) and "," not in name and BUILT_IN.fullmatch("({likeness_turned}) (.+)", name):
        return spelling_key(found[2]) + spelling_key(found[1])
    return spelling_key(name)
