"""Whether two titles can be those of one post."""

import re
import shlex
from functools import cache, lru_cache

from kg import resources
from kg.names.folding import HAN, fold
from kg.wording import BUILT_IN, fold_text


@cache
def _senses() -> dict[str, set[int]]:
    """For each word, the lines of the list that it stands in."""
    senses: dict[str, set[int]] = {}
    for number, line in enumerate(resources.lines("names/data/titles.txt")):
        for word in shlex.split(line.replace("|", " ")):
            senses.setdefault(fold(word), set()).add(number)
    return senses


def _heads(title: str) -> list[str]:
    """The keys that a title may be known by, the most telling first."""
    if HAN.search(title):
        return [fold(title)[start:] for start in range(len(fold(title)))]
    words = re.findall(r"\w+", BUILT_IN.pattern("{likeness_title_ends}").split(fold_text(title.replace(".", "")))[0])
    return ["".join(words[end - size : end]) for end in range(len(words), 0, -1) for size in (2, 1) if size <= end]


def _meanings(title: str) -> set[int]:
    return next((_senses()[head] for head in _heads(title) if head in _senses()), set())


def _is_deputy(title: str) -> bool:
    return BUILT_IN.search("{likeness_deputy}", title) is not None


def _specifies(short: str, full: str) -> bool:
    """英文秘書 says more of 秘書, and "Teacher of English" of "Teacher". 總經理 is another post than 經理."""
    if HAN.search(full):
        rest = fold(full).removesuffix(fold(short))
        return 1 < len(rest) < len(fold(full)) and not BUILT_IN.search("{other_ranks}$", rest)
    return bool(BUILT_IN.pattern("{likeness_title_ends}").match(fold_text(full).removeprefix(fold_text(short) + " ")))


@lru_cache(maxsize=65536)
def can_be_one(one: str, other: str) -> bool:
    """
    >>> can_be_one("化學教員", "Teacher of Chemistry"), can_be_one("秘書", "英文秘書"), can_be_one("碩士", "M.A.")
    (True, True, True)
    >>> can_be_one("副校長", "President"), can_be_one("經理", "總經理"), can_be_one("教員", "教授")
    (False, False, False)
    """
    if fold(one) == fold(other):
        return True
    if _is_deputy(one) != _is_deputy(other):
        return False
    if bool(HAN.search(one)) != bool(HAN.search(other)):
        return bool(_meanings(one) & _meanings(other))
    return _specifies(one, other) or _specifies(other, one)
