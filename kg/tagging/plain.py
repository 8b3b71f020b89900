"""A text as the grammar reads it: in one set of characters, without page marks or the line breaks of print."""

import re

from kg.annotations.document import Span
from kg.names.folding import PAGE_MARK
from kg.wording import fold_text

_PAGE = re.compile(PAGE_MARK.replace("{0,12}", "{0,40}"))
_STOPS = str.maketrans(
    {",": "，", ";": "；", "．": "。", "｡": "。", "(": "（", ")": "）", "\u3000": " ", "\t": " ", "\r": " "}
)
# A line shorter than this, or than this share of the longest, was ended on purpose.
_SHORT_LINE, _FULL_SHARE = 9, 0.7


def plain(text: str) -> str:
    """Character for character, so that offsets hold."""
    return fold_text(text).translate(_STOPS)


class Plain:
    def __init__(self, source: str) -> None:
        lines = _PAGE.sub(lambda found: "\0" * len(found[0]), source).split("\n")
        widths = [len(line.replace("\0", "").strip()) for line in lines]
        usual = sorted(widths)[len(widths) * 3 // 4]
        kept = [
            line.replace("\r", "\0") + (" " if width and width < max(_SHORT_LINE, _FULL_SHARE * usual) else "\0")
            for line, width in zip(lines, widths, strict=True)
        ]
        joined = "".join(kept)[: len(source)]
        self._offsets = [offset for offset, character in enumerate(joined) if character != "\0"]
        self.text = plain(joined.replace("\0", ""))

    def span(self, start: int, end: int, tag: str) -> Span:
        return Span(self._offsets[start], self._offsets[end - 1] + 1, tag=tag)
