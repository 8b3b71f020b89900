"""The standard words for kinship, and the wordings that mean them."""

from kg import resources
from kg.wording.characters import fold_text
from kg.wording.lexicon import Lexicon

# What the subject of a tie is to its object.
INVERSES = {row["relation"]: row["inverse"] for row in resources.table("wording/data/kinship.csv")}


def standard_word(wording: str, words: Lexicon) -> str | None:
    """
    >>> from kg.wording import BUILT_IN
    >>> [standard_word(wording, BUILT_IN) for wording in ("弟", "Wife", "Father", "teacher")]
    ['brother', 'spouse', 'father', None]
    """
    key = fold_text(wording.strip())
    return key if key in INVERSES else words.meanings("kin").get(key)
