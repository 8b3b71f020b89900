"""A person's name as English writes it: in any order, with initials, or with only some of the given names."""

import re
from typing import NamedTuple

from kg.names.romanisation import letters
from kg.wording import BUILT_IN


class WesternName(NamedTuple):
    words: tuple[str, ...]  # a hyphenated given name is one

    @classmethod
    def of(cls, text: str) -> WesternName:
        """
        >>> WesternName.of("Dr. V.K. Wellington Koo").words
        ('v', 'k', 'wellington', 'koo')
        """
        titles = BUILT_IN.meanings("likeness_titles")
        words = re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*", letters(text).lower())
        return cls(tuple(word for word in words if len(word) == 1 or word not in titles))

    @property
    def whole(self) -> list[str]:
        return [word.replace("-", "") for word in self.words if len(word) > 1]

    @property
    def initials(self) -> str:
        return "".join(word for word in self.words if len(word) == 1)

    @property
    def surname(self) -> str | None:
        """It stands last, or else before the initials."""
        return self.whole[-1] if self.whole and len(self.words) > 1 else None

    def is_short_for(self, full: WesternName) -> bool:
        """
        >>> [WesternName.of(one).is_short_for(WesternName.of("Koo Vikyuin Wellington"))
        ...  for one in ("Wellington Koo", "V. K. Wellington Koo", "V. W. Koo", "T. Z. Koo", "Koo")]
        [True, True, True, False, False]
        """
        if not self.surname or not {*self.whole} <= {*full.whole}:
            return False
        others = [word for word in full.words if word.replace("-", "") not in self.whole]
        theirs = "".join(part[0] for word in others for part in word.split("-"))
        if len(self.whole) == 1:
            return theirs.startswith(self.initials)
        # A whole given name agrees, so it is enough that the initials do not disagree.
        return not (self.initials and theirs) or (
            self.initials[0] == theirs[0] and (self.initials.startswith(theirs) or theirs.startswith(self.initials))
        )
