"""A text as the grammar reads it: in one set of characters, without markup or the line breaks of print."""

import re

from kg.annotations.document import Span
from kg.names.folding import PAGE_MARK
from kg.wording import fold_text

_IDEOGRAPHS = "\u3400-\u4e35\u4e37-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # less U+4E36, which OCR gives for a comma
# For templates: a Chinese character, and either that or the sign of an illegible one.
IDEOGRAPH, GLYPH = f"[{_IDEOGRAPHS}]", f"[{_IDEOGRAPHS}●□]"
# What may fall in the middle of a word: a page mark, which in some books names the volume too, or a tag such as <b>.
_UNSEEN = rf"{PAGE_MARK}|<p>\(\d+\)[^<>。，]{{0,36}}</p>|</?(?:[biu]|em|strong|span|font|su[bp]|a)\b[^<>]{{0,200}}>"
# Any other tag, such as that of a table's cell, parts words.
_MARKUP = re.compile(rf"({_UNSEEN})|</?[a-z][^<>]{{0,200}}>|&#?[a-z\d]{{2,8}};", re.IGNORECASE)
_STOPS = str.maketrans(",;．｡():\u3000\t\r", "，；。。（）：   ")
# A line shorter than this was ended on purpose. With little punctuation, so was one under this share of a full line.
_SHORT_LINE, _FULL_SHARE = 9, 0.7
_CLAUSE_LENGTH = 25  # at the most, on average, in a punctuated text
_LATIN_END = re.compile(r"[A-Za-z]\s*$")


def plain(text: str) -> str:
    """Character for character, so that offsets hold."""
    return fold_text(text).translate(_STOPS)


def _blank(markup: re.Match[str]) -> str:
    return ("" if markup[1] else " ").ljust(len(markup[0]), "\0")


def _blank_or_space(markup: re.Match[str]) -> str:
    return ("" if re.fullmatch(PAGE_MARK, markup[0]) else " ").ljust(len(markup[0]), "\0")


def without_markup(text: str) -> str:
    """
    >>> without_markup("<td>1931</td><td>華源<b>銀行</b></td>").split()
    ['1931', '華源銀行']
    """
    return _MARKUP.sub(_blank, text).replace("\0", "")


class Plain:
    def __init__(self, source: str, *, in_pieces: bool = False) -> None:
        """With `in_pieces`, a word goes on across markup, and the caller marks its `pieces` in place of one `span`."""
        lines = _MARKUP.sub(_blank if in_pieces else _blank_or_space, source).split("\n")
        widths = [len(line.replace("\0", "").strip()) for line in lines]
        usual = sorted(widths)[len(widths) * 3 // 4]
        is_punctuated = _CLAUSE_LENGTH * sum(map(source.count, "。，")) > len(source)
        full = _SHORT_LINE if is_punctuated else max(_SHORT_LINE, _FULL_SHARE * usual)
        kept = [
            line.replace("\r", "\0") + (" " if width and (width < full or _LATIN_END.search(line)) else "\0")
            for line, width in zip(lines, widths, strict=True)
        ]
        joined = "".join(kept)[: len(source)]
        self._offsets = [offset for offset, character in enumerate(joined) if character != "\0"]
        self.text = plain(joined.replace("\0", ""))
        # The build leaves short page marks out of a name. Any other markup must stay outside of every span.
        self._markup = [one.span() for one in _MARKUP.finditer(source) if not re.fullmatch(PAGE_MARK, one[0])]

    def span(self, start: int, end: int, tag: str) -> Span:
        return Span(self._offsets[start], self._offsets[end - 1] + 1, tag=tag)

    def pieces(self, start: int, end: int) -> list[tuple[int, int]]:
        """Where a stretch of `text` is in the source: one extent, or several if markup interrupts it."""
        first, after = self._offsets[start], self._offsets[end - 1] + 1
        if not self._markup:
            return [(first, after)]
        edges = [first, *(edge for one in self._markup if first < one[0] < after for edge in one), after]
        between = zip(edges[::2], edges[1::2], strict=True)
        held = ([offset for offset in self._offsets[start:end] if low <= offset < high] for low, high in between)
        return [(offsets[0], offsets[-1] + 1) for offsets in held if offsets]
