"""What a row of an edge list says that its two people are to each other."""

from typing import NamedTuple

from kg.facts import surnames
from kg.wording import Lexicon, kinship
from kg.wording.labels import meaning


class Relation(NamedTuple):
    wording: str | None
    relation: str
    kinship: bool


def tie(labels: tuple[str, ...], words: Lexicon) -> Relation:
    """The labels run from the general to the finer. The finest is the wording, and the finest kin word the relation.

    >>> from kg.wording import BUILT_IN
    >>> tie(("Sibling", "弟"), BUILT_IN)
    Relation(wording='弟', relation='brother', kinship=True)
    """
    if not labels:
        return Relation(None, "related", False)
    meanings = (meaning(label, words) for label in reversed(labels))
    standard = next((one for one in meanings if one in kinship.INVERSES), None)
    return Relation(labels[-1], standard or labels[0], standard is not None)


def with_surname(relative: str, subject: str, how: Relation, words: Lexicon) -> str:
    """A relative's name, with the surname of the row's subject if it lacks that."""
    is_woman = words.search("{signs_of_a_woman}$", subject) is not None
    if not surnames.is_shared(how.wording or "", words, of_woman=is_woman):
        return relative
    return (surnames.lacking(relative, "".join(subject.split()), words, is_subject=True) or "") + relative
