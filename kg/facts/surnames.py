"""The surname of a relative who is called by a given name alone, where Chinese custom leaves no doubt."""

from kg.names.folding import HAN, fold
from kg.wording import Lexicon


def is_shared(wording: str, words: Lexicon, *, of_woman: bool) -> bool:
    """Whether a kin word means somebody of the same surname. A woman's children have their father's."""
    return words.has("kin_of_one_surname", wording) or (words.has("kin_of_his_surname", wording) and not of_woman)


def _surname(name: str, words: Lexicon, is_subject: bool) -> str | None:
    """Of a Chinese name that is surely in full."""
    if not 2 <= len(name) <= 4 or not all(map(HAN.match, name)) or words.search(".{honorifics}$", name):
        return None
    if words.has("compound_surnames", name[:2]):
        return name[:2] if len(name) > 2 else None
    is_common = words.has("likeness_common_surnames", name[0])
    is_sure = (is_common or is_subject) if len(name) == 3 else (len(name) == 2 and is_common and is_subject)
    return name[0] if is_sure else None


def lacking(given: str, known: str, words: Lexicon, *, is_subject: bool) -> str | None:
    """The surname of `known`, if `given` is a given name without it. An entry or a row names its subject in full.

    >>> from kg.wording import BUILT_IN
    >>> [lacking(name, "歐陽文淵", BUILT_IN, is_subject=True) for name in ("守拙", "歐陽守拙", "王氏")]
    ['歐陽', None, None]
    """
    is_given = len(given) <= 2 and all(map(HAN.match, given)) and not words.search("{honorifics}$|^{pronouns}$", given)
    surname = _surname(known, words, is_subject) if is_given else None
    return surname if surname and not fold(given).startswith(fold(surname)) else None
