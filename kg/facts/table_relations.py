"""What a row of an edge list says that its two people are to each other."""

from typing import NamedTuple

from kg.names import romanisation
from kg.wording import Lexicon, kinship


class Tie(NamedTuple):
    wording: str | None
    relation: str
    kinship: bool


def tie(labels: tuple[str, ...], words: Lexicon) -> Tie:
    """The labels run from the general to the finer. The finest is the wording, and the finest kin word the relation.

    >>> from kg.wording import BUILT_IN
    >>> tie(("Sibling", "弟"), BUILT_IN)
    Tie(wording='弟', relation='brother', kinship=True)
    """
    if not labels:
        return Tie(None, "related", False)
    standard = next(filter(None, (kinship.standard_word(label, words) for label in reversed(labels))), None)
    return Tie(labels[-1], standard or labels[0], standard is not None)


def with_surname(relative: str, subject: str, how: Tie, words: Lexicon) -> str:
    """A relative's name, with the subject's surname if it is a given name alone and Chinese custom leaves no doubt."""
    split = romanisation.split_chinese(subject)
    if (
        not split
        or len(relative) > 2
        or relative.startswith(split[0])
        or not words.has("same_surname", how.wording or "")
    ):
        return relative
    return split[0] + relative if romanisation.split_chinese(split[0] + relative) else relative
