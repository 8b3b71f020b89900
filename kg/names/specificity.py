"""How much a name says about which person, body or place is meant."""

import re
from functools import cache, lru_cache

from kg import resources
from kg.names.folding import HAN, fold


@cache
def keys_of(word_list: str) -> frozenset[str]:
    return frozenset(map(fold, resources.words(f"names/data/{word_list}.txt")))


@cache
def _office_words(extra: tuple[str, ...]) -> tuple[frozenset[str], frozenset[str]]:
    """The words, and every beginning of one."""
    words = keys_of("office-words") | keys_of("branch-words") | set(map(fold, extra))
    return words, frozenset(word[:length] for word in words for length in range(1, len(word) + 1))


def is_office_words(key: str, extra: tuple[str, ...] = ()) -> bool:
    words, beginnings = _office_words(extra)
    reached = {0}
    for start in range(len(key)):
        if start in reached:
            end = start + 1
            while end <= len(key) and key[start:end] in beginnings:
                if key[start:end] in words:
                    reached.add(end)
                end += 1
            if len(reached) == 1:
                return False
    return len(key) in reached


@lru_cache(maxsize=65536)
def is_generic(name: str, extra: tuple[str, ...] = ()) -> bool:
    """Made of office words alone, so that it means one body only under a parent or in a place.

    >>> is_generic("財政廳"), is_generic("江西財政廳"), is_generic("財政部")
    (True, False, False)
    """
    key = fold(name)
    return is_office_words(key, extra) and not key.isnumeric() and not key.startswith(tuple(keys_of("national-bodies")))


@lru_cache(maxsize=65536)
def branch_word_at(name: str) -> int | None:
    """Where the closing 分行, 分會 or 辦事處 of a name begins."""
    return next((len(name) - n for n in (3, 2) if len(name) >= n and fold(name[-n:]) in keys_of("branch-words")), None)


def generic_ending(name: str) -> str:
    """
    >>> generic_ending("滬杭甬鐵路")
    '鐵路'
    """
    endings = (name[start:] for start in range(max(1, len(name) - 12), len(name)))
    return next((ending for ending in endings if is_office_words(fold(ending))), "")


@lru_cache(maxsize=65536)
def is_anaphor(name: str) -> bool:
    """Points to something named elsewhere: 該校, 本報, 先生."""
    key = fold(name)
    if not key or key in keys_of("pronouns") or key[0] == "该":
        return True
    return key[0] in "本此敝我其" and ((len(key) == 2 and key[1] in "报刊国") or is_office_words(key[1:]))


def is_indefinite(name: str) -> bool:
    """某洋行 is "a certain firm": two of them need not be the same."""
    return "某" in name


@cache
def _honorific() -> re.Pattern[str]:
    return re.compile(f"(?<=.)(?:{'|'.join(sorted(keys_of('honorifics')))})$")


def without_honorific(name: str) -> str:
    """The key of a person's name, less a closing 先生 or 君."""
    return _honorific().sub("", fold(name))


@lru_cache(maxsize=4096)
def is_full_person_name(name: str) -> bool:
    """
    >>> [is_full_person_name(name) for name in ("吳鐵成", "吳", "歐陽先生", "Stump", "M. Stump", "H. H. Kung")]
    [True, False, False, False, False, True]
    """
    if is_anaphor(name):
        return False
    if not HAN.search(name):
        return len(re.findall(r"\w+", re.sub(r"^(?:M|Mr|Mrs|Mme|Dr|Herr|Miss)\b", "", name))) > 1
    key = without_honorific(name)
    return len(key) > 1 and key not in keys_of("compound-surnames")


def is_short_for(short: str, full: str) -> bool:
    """Whether the characters of one name occur, in order, in a longer one: 北大 and 北京大學."""
    short, full = fold(short), fold(full)
    rest = iter(full)
    return len(short) < len(full) and all(character in rest for character in short)


_OTHER_NAME = re.compile(
    r"(?:又|一|表|別|别|自|原|本|初|學|学|筆|笔|譜|谱|乳|化|改|更|易|官|英文|西)?([字號号名])[曰爲為]?[\s:：「“]*$"
)


def name_type(before: str) -> str | None:
    """Which sort of further name the wording announces: courtesy (字), art (號) or other (原名).

    >>> name_type("　字"), name_type("，別號"), name_type("。原名"), name_type("任")
    ('courtesy', 'art', 'other', None)
    """
    found = _OTHER_NAME.search(before)
    return found and {"字": "courtesy", "名": "other"}.get(found[1], "art")
