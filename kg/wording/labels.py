"""What the label of a link means. The labels themselves are the word lists `link_labels`."""

import re
from functools import cache, lru_cache
from typing import Literal

from kg.wording.characters import fold_text
from kg.wording.kinship import INVERSES
from kg.wording.lexicon import Lexicon

LIST = "link_labels"
# Besides these, a label may mean any standard word for kinship. docs/reference/guidelines.md says what each gives.
MEANINGS = (
    "guidelines", "post", "employment", "membership", "study", "field", "funding", "went_abroad", "returned",
    "date", "start", "end", "birth", "death", "age", "native_place", "part_of", "has_part", "within", "contains",
    "same", "relation",
)  # fmt: skip
# The meanings that put a person in a body, with the kind of claim that each gives.
AFFILIATIONS: dict[str, Literal["tenure", "study"]] = {"employment": "tenure", "membership": "tenure", "study": "study"}


def key(label: str) -> str:
    """The same for works_for, worksFor and "Works for"."""
    return re.sub(r"[\W_]", "", fold_text(label))


@cache
def _known(words: Lexicon) -> dict[str, str]:
    kin = {key(word): meant for word, meant in (words.meanings("kin") | {one: one for one in INVERSES}).items()}
    known = kin | {f"has{word}": meant for word, meant in kin.items()}
    for word, meant in kin.items():
        # If A is the father of B, then A's child is B.
        inverse = INVERSES[meant] if INVERSES.get(meant) in INVERSES else "relative"
        known[f"{word}of"] = known[f"is{word}of"] = inverse
    # The user's own labels are written first, and win.
    return known | {key(label): meant for label, meant in reversed(list(words.written(LIST)))}


@lru_cache(maxsize=4096)
def meaning(label: str, words: Lexicon) -> str | None:
    """
    >>> from kg.wording import BUILT_IN
    >>> [meaning(label, BUILT_IN) for label in ("worksFor", "per:parents", "org:parents", "FATHER_OF", "VICTIM_OF")]
    ['employment', 'parent', 'part_of', 'child', None]
    """
    known = _known(words)
    return (
        known.get(key(label))
        or known.get(key(re.split("[:./#]", label)[-1]))
        or known.get(key(label.partition(":")[2]))
    )
