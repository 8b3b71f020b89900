"""The field that one header names, however it is dressed: `person_function`, `Birth_Province_zh`, `Name.x`."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from kg import resources
from kg.formats.tabular.tables import header_key
from kg.names.folding import fold

# What R and pandas add to a header that two joined tables share.
_OF_A_JOIN = re.compile(r"(?:[._][xy])+$|\.\.\.\d+$")
_ASIDE = re.compile(r"\s*[(（]\s*(?:yyyy[^)]*|year|年|西元)\s*[)）]$", re.I)
_MOST_AFFIXES = 3


class HeaderMeaning(NamedTuple):
    field: str
    affixes: int  # how many had to be taken off


class _Affix(NamedTuple):
    side: str
    word: str
    fields: dict[str, str]


def key(header: str) -> str:
    """
    >>> key("Année_Début.x")
    'anneedebut'
    """
    letters = unicodedata.normalize("NFKD", _OF_A_JOIN.sub("", _ASIDE.sub("", header)))
    return fold(header_key("".join(one for one in letters if not unicodedata.combining(one))))


@cache
def _headers() -> dict[str, str]:
    lines = resources.word_lines("formats/data/headers.txt")
    return {key(header): line[0] for line in lines for header in line if not header.endswith("?")}


@cache
def weak_headers() -> list[tuple[str, str]]:
    lines = resources.word_lines("formats/data/headers.txt")
    return [(line[0], key(header)) for line in lines for header in line if header.endswith("?")]


@cache
def signs() -> dict[str, str]:
    """The sort of table that a word points to."""
    return {key(word): sort for sort, *words in resources.word_lines("formats/data/table_signs.txt") for word in words}


@cache
def _affixes() -> list[_Affix]:
    found = []
    for side, allowed, *words in resources.word_lines("formats/data/header_affixes.txt"):
        pairs = (one.split("=") for one in (fields() if allowed == "*" else allowed.split(",")))
        changes = {pair[0]: pair[-1] for pair in pairs}
        found += [_Affix(side, key(word), changes) for word in words]
    return found


def fields() -> list[str]:
    return list(dict.fromkeys(_headers().values()))


@lru_cache(maxsize=4096)
def _meaning(folded: str, taken_off: int) -> HeaderMeaning | None:
    if field := _headers().get(folded):
        return HeaderMeaning(field, taken_off)
    for side, word, changes in _affixes() if taken_off < _MOST_AFFIXES else ():
        rests = [folded.removesuffix(word)] * (side != "prefix") + [folded.removeprefix(word)] * (side != "suffix")
        for rest in rests:
            if rest and rest != folded:
                inner = _meaning(rest, taken_off + 1) or _weak_meaning(rest, taken_off + 1)
                if inner and inner.field in changes:
                    return inner._replace(field=changes[inner.field])
    return None


def _weak_meaning(folded: str, taken_off: int) -> HeaderMeaning | None:
    """An affix makes a weak header plain: `club_name`, `person_role`."""
    return next((HeaderMeaning(field, taken_off) for field, header in weak_headers() if header == folded), None)


def meaning(header: str) -> HeaderMeaning | None:
    """
    >>> [meaning(one).field for one in ("person_function", "Birth_Province_zh", "Position_before", "org_id")]
    ['title', 'birth_province', 'former_title', 'organization_id']
    >>> meaning("source_name"), meaning("Street_name"), meaning("Employer_2")
    (None, None, None)
    """
    return _meaning(key(header), 0) if 0 < len(header) < 60 else None


def stem(header: str) -> str:
    """A header's key without its language, which two spellings of one name share."""
    folded = key(header)
    for _ in range(2):
        for side, word, _ in _affixes():
            if side == "language" and _meaning(rest := folded.removesuffix(word).removeprefix(word), 0):
                folded = rest
    return folded
