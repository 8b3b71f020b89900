"""A name as it is shown (`clean`) and as it is matched (`fold`)."""

import re
import unicodedata
from functools import lru_cache

from kg.wording import BUILT_IN, fold_text
from kg.wording.characters import HAN as HAN

PAGE_MARK = r"<p>[^<>]{0,12}</p>"
_PAGE_MARK, _LONGEST_MARK = re.compile(PAGE_MARK), 19
_BREAK = re.compile(rf"(¬ ?)?[^\S\r\n]*+(?:(?:[\r\n]|{PAGE_MARK})\s*+)++")
_SURNAMES_KEPT = dict(BUILT_IN.written("likeness_kept_surnames"))
# Vietnamese puts the tone mark of oa, oe and uy on either vowel: hòa and hoà.
_LATE_TONE = {
    unicodedata.normalize("NFC", one + tone + other): unicodedata.normalize("NFC", one + other + tone)
    for one, other in ("oa", "oe", "uy")
    for tone in "\u0300\u0301\u0303\u0309\u0323"
}
_EARLY_TONE = re.compile("|".join(_LATE_TONE))


def _mend(found: re.Match[str]) -> str:
    text, start, end = found.string, found.start(), found.end()
    before, after = text[start - 1 : start], text[end : end + 1]
    return "" if found[1] or before in ("", "-") or HAN.match(before) or HAN.match(after) else " "


def clean(text: str) -> str:
    """The wording less line breaks and page marks.

    >>> clean("天津直隸\\n<p>13</p>工業學校"), clean("Yale\\nUniversity")
    ('天津直隸工業學校', 'Yale University')
    """
    if "\n" in text or "<" in text or "\r" in text:
        text = _BREAK.sub(_mend, text)
    return text.strip()


def around_page_marks(text: str, start: int, end: int) -> tuple[int, int]:
    """The ends of an excerpt, moved outwards where they would cut a page mark in two.

    >>> around_page_marks("任<p>13</p>經理<p>14</p>", 4, 14)
    (1, 21)
    """
    for mark in _PAGE_MARK.finditer(text, max(start - _LONGEST_MARK, 0), end + _LONGEST_MARK):
        if mark.start() < start < mark.end():
            start = mark.start()
        if mark.start() < end < mark.end():
            end = mark.end()
    return start, end


class _Keys(dict[int, str]):
    """What each character becomes in a key."""

    def __missing__(self, code: int) -> str:
        self[code] = "" if unicodedata.category(chr(code))[0] in "PZC" else fold_text(chr(code)).casefold()
        return self[code]


_KEYS = _Keys()


@lru_cache(maxsize=65536)
def fold(name: str) -> str:
    """A matching key, the same across variant and simplified characters, case, spaces and punctuation.

    >>> fold("上海靑年會") == fold("上海 青年会")
    True
    """
    key = unicodedata.normalize("NFKC", name).translate(_KEYS) or name
    return key if key.isascii() else _EARLY_TONE.sub(lambda found: _LATE_TONE[found[0]], key)


def fold_person(name: str) -> str:
    """
    >>> fold_person("於右任") == fold_person("于右任")
    False
    """
    return name[0] + fold(name[1:]) if name and name[0] in _SURNAMES_KEPT else fold(name)


def join(*pieces: str) -> str:
    """The pieces of one name, with spaces where the script uses them."""
    return ("" if any(map(HAN.search, pieces)) else " ").join(pieces)
