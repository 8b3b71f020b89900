"""Whether two names bear out the id that a table gives to both."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import product

from rapidfuzz.distance import Levenshtein

from kg.names import romanisation
from kg.names.compatibility import compatibility, script
from kg.names.folding import HAN, fold

_FITTING_SOUND, _NEAR_SPELLING = 0.45, 0.85


def _words_agree(one: str, other: str) -> bool:
    """In any order, with initials for words, and with some words left out: "Voss, A." and "Ada M. Voss"."""
    fewer, more = sorted(([fold(word) for word in re.findall(r"[^\W_]+", name)] for name in (one, other)), key=len)
    shared = {word for word in fewer if len(word) > 1} & {*more}
    rest = [word for word in more if word not in shared]
    return bool(shared) and all(
        word in shared or any(word == full[0] or full == word[0] for full in rest) for word in fewer
    )


@lru_cache(maxsize=65536)
def _agree(one: str, other: str, of_person: bool) -> bool | None:
    if fold(one) == fold(other):
        return True
    if script(one) != script(other):
        latin, chinese = sorted((one, other), key=lambda name: bool(HAN.search(name)))
        return (of_person and romanisation.fit(latin, chinese) >= _FITTING_SOUND) or None
    if not of_person:
        return compatibility(one, other) is not None
    if HAN.search(one):
        # Letters and numbers tell namesakes apart (陳威b), and are no part of the name.
        return HAN.findall(fold(one)) == HAN.findall(fold(other))
    near = Levenshtein.normalized_similarity(fold(one), fold(other)) >= _NEAR_SPELLING
    return near or _words_agree(one, other) or romanisation.latin_fit(one, other) >= _NEAR_SPELLING


def agree(names: Iterable[str], others: Iterable[str], of_person: bool) -> bool | None:
    """None if they cannot be compared: one side has no name, or they are in different scripts.

    >>> [agree([one], [other], True) for one, other in [("Voss, A.", "Ada Voss"), ("Karl Voss", "Emil Voss")]]
    [True, False]
    >>> agree(["孔祥熙"], ["Kong Xiangxi"], True), agree(["孔祥熙"], ["Robert Lee"], True)
    (True, None)
    """
    verdicts = {_agree(one, other, of_person) for one, other in product(names, others)}
    return True if True in verdicts else False if False in verdicts else None
