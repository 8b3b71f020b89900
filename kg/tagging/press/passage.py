"""An article's text, and the questions that the rules ask of a place in it."""

import re
from functools import cache

from kg.tagging.known_names import KnownNames
from kg.tagging.plain import IDEOGRAPH, Plain
from kg.wording import Lexicon

_REACH = 400
_IDEOGRAPH = re.compile(IDEOGRAPH)


@cache
def _longest_first(name: str, words: Lexicon) -> list[int]:
    return sorted(set(map(len, words.meanings(name))), reverse=True)


class Passage:
    """Offsets are those of the plain text."""

    def __init__(self, source: str, words: Lexicon, known: KnownNames) -> None:
        self.source, self.words, self.known = source, words, known
        self.plain = Plain(source)
        self.text = self.plain.text

    def is_han(self, at: int) -> bool:
        return at >= 0 and _IDEOGRAPH.match(self.text, at) is not None

    def is_in(self, name: str, start: int, end: int) -> bool:
        return start >= 0 and self.text[start:end] in self.words.meanings(name)

    def written(self, at: int) -> str:
        """A character as the source has it."""
        return self.source[self.plain.span(at, at + 1, "").start]

    def is_written_as(self, name: str, at: int) -> bool:
        """For characters that folding would confuse with others: 於 is not the surname 于."""
        return any(word == self.written(at) for word, _ in self.words.written(name))

    def after(self, template: str, start: int) -> int:
        """The end of what fits a template from here on, or else `start`."""
        found = self.words.pattern(template).match(self.text, start)
        return found.end() if found else start

    def begins(self, template: str, start: int) -> bool:
        return self.words.pattern(template).match(self.text, start) is not None

    def fits(self, template: str, start: int, end: int) -> bool:
        return 0 <= start <= end and self.words.pattern(template).fullmatch(self.text, start, end) is not None

    def item_start(self, at: int) -> int:
        """Where the news item began, as far as a word can point back. Two spaces part one item from the next."""
        floor = max(at - _REACH, 0)
        ends = self.words.pattern("  |{press_item_ends}").finditer(self.text, floor, at)
        return max((end.end() for end in ends), default=floor)

    def before(self, name: str, end: int, floor: int = 0) -> int:
        """The start of the longest word of a list that ends here, or else `end`."""
        for length in _longest_first(name, self.words):
            start = end - length
            # The pattern is asked last, for the list's exceptions.
            if start >= floor and self.is_in(name, start, end) and self.after(f"{{{name}}}", start) >= end:
                return start
        return end

    def follows(self, name: str, at: int) -> bool:
        return self.before(name, at) < at

    def is_cut(self, at: int) -> bool:
        """Whether a lone space stands here, which is a character that OCR lost or the edge of an excerpt."""
        return self.text[at : at + 1] == " " and self.is_han(at + 1) and self.is_han(at - 1)
