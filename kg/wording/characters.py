"""One form for a character's variant, traditional, simplified, wide and capital forms."""

import re
import unicodedata
from functools import cache
from typing import Any

from kg import resources

HAN = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_VARIANTS = {variant: line[0] for line in resources.word_lines("wording/data/variants.txt") for variant in line[1:]}


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


class _Folded(dict[int, str]):
    """What each character becomes. OpenCC is asked one character at a time, so context cannot matter."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        folded = unicodedata.normalize("NFKC", character).lower() if character.isalnum() else character
        if folded not in _VARIANTS and HAN.match(folded):
            folded = _simplifier().convert(folded)
        self[code] = _VARIANTS.get(folded, folded) if len(folded) == 1 else character
        return self[code]


_FOLDED = _Folded()


def fold_text(text: str) -> str:
    """Character for character, so that offsets and punctuation hold."""
    return text.translate(_FOLDED)
