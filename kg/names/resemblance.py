"""How far two names go towards meaning one body, where they are not alike enough to merge."""

import re
from enum import IntEnum
from functools import cache
from itertools import combinations

from kg.names import body_keys
from kg.names.bodies import words
from kg.names.known_bodies import known_bodies
from kg.names.translation import PLACE, SPELLING, LatinNames, Overlap, Piece, glossary
from kg.wording import Lexicon

_LISTED = "listed"
_PARTS = re.compile(r"[^,()]+")


class Resemblance(IntEnum):
    NONE = 0
    PARTLY = 1  # they share words, and neither contradicts the other
    WITHIN = 2  # they share a telling word, and one says nothing that the other does not


class Renderings:
    """Compares a Chinese name with an English one."""

    def __init__(self, lexicon: Lexicon, latin_names: LatinNames) -> None:
        self._glossary, self._known, self._latin_names = glossary(lexicon), known_bodies(lexicon), cache(latin_names)

    def _compare(self, chinese: str, english: str) -> tuple[Overlap, bool, bool]:
        """With whether each name holds that of a known body."""
        key = body_keys.plain(chinese)
        runs = (key[start:end] for start, end in combinations(range(len(key) + 1), 2) if end - start > 1)
        own = {one.body: run for run in sorted(runs, key=len) for one in self._known.named(run)}
        parts = (english, *map(str.strip, _PARTS.findall(english)))
        other = {one.body: part for part in parts for one in self._known.named(part)}
        shared = [Piece(run, words(other[body]), _LISTED) for body, run in own.items() if body in other]
        return self._glossary.compare(key, english, self._latin_names, shared), bool(own), bool(other)

    def is_known(self, name: str) -> bool:
        return bool(self._known.named(name))

    def clash(self, chinese: str, english: str) -> bool:
        """Whether each has an ordinary word that the other lacks, as 商業學校 and "Medical School" have."""
        return self._glossary.clash(self._compare(chinese, english)[0])

    def resemblance(self, chinese: str, english: str, *, same_place: bool) -> Resemblance:
        """`same_place` counts as a shared word: the caller has found the two in one place, and taken it off the names.

        >>> from kg.wording import BUILT_IN
        >>> names = Renderings(BUILT_IN, lambda place: [])
        >>> [names.resemblance(one, "Ming Yuan Medical School Annex", same_place=False).name
        ...  for one in ("明遠醫學校", "明遠醫學校備館", "明遠商業學校")]
        ['WITHIN', 'PARTLY', 'NONE']
        """
        found, own_is_known, other_is_known = self._compare(chinese, english)
        ways = [piece.how for piece in found.shared if piece.english]
        is_listed = _LISTED in ways
        if self._glossary.clash(found) or (own_is_known and other_is_known and not is_listed):
            return Resemblance.NONE
        is_telling = is_listed or SPELLING in ways or len(ways) - ways.count(PLACE) > 1
        # The words of "Peking University" are all in 北京農業大學, but it is known as another body.
        is_within = (not found.only_chinese and (is_listed or not own_is_known)) or (
            not found.only_english and (is_listed or not other_is_known)
        )
        if is_within and is_telling:
            return Resemblance.WITHIN
        return Resemblance.PARTLY if is_telling or (is_within and len(ways) + same_place > 1) else Resemblance.NONE
