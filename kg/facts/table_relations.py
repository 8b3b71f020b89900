"""What a row of an edge list says that its two people are to each other."""

from typing import NamedTuple

from kg.names import romanisation
from kg.names.folding import HAN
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
    """A relative's name, with the subject's surname if it is a given name alone and Chinese custom leaves no doubt."""
    split, wording = romanisation.split_chinese(subject), how.wording or ""
    if not split or len(relative) > 2 or relative.startswith(split[0]) or not all(map(HAN.match, relative)):
        return relative
    is_shared = words.has("kin_of_one_surname", wording) or words.has("labels_of_one_surname", wording)
    is_his = words.has("kin_of_his_surname", wording) and not words.search("{signs_of_a_woman}$", subject)
    return split[0] + relative if is_shared or is_his else relative
