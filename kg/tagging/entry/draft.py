"""An entry while it is read: its text, the spans so far, and what the last clauses were about."""

import re
from itertools import pairwise
from typing import Literal

from kg.annotations.document import Document, Link, Role, Span
from kg.tagging.naming import NameParts
from kg.tagging.plain import Plain
from kg.wording import Lexicon

# What a clause with no verb goes on with. After "other", such as an address or a book, it holds no post.
ClauseTopic = Literal["", "posts", "workplaces", "study", "other"]
_PROSE = "{entry_prose}|{entry_prose_or_sound}(?!{press_foreign})|(?<!{press_foreign}){entry_prose_or_sound}"


class Draft:
    def __init__(self, document: Document, words: Lexicon) -> None:
        self.document, self.words, self.plain = document, words, Plain(document.text, in_pieces=True)
        self.text, self.pattern = self.plain.text, words.pattern
        self.subject: Span | None = None
        self.name = ""  # the subject's
        self.is_wife = False  # and headed by her husband's name
        self.relative: Span | None = None  # of whom the entry is speaking
        self.kin_word = ""  # that brought in the last relative
        self.topic: ClauseTopic = ""
        self.has_career = False
        self.school_end: int | None = None  # where the last school was named
        self.bodies: list[tuple[str, Span]] = []
        self.short_names: list[tuple[int, int]] = []  # that may yet get an ending: 明遠、啓德等大學

    def mark(self, start: int, end: int, tag: str) -> Span:
        """Where markup interrupts a name, its pieces are joined, and the first stands for it."""
        pieces = [Span(first, after, tag=tag) for first, after in self.plain.pieces(start, end)]
        self.document.spans += pieces
        for piece, following in pairwise(pieces):
            self.join(piece, following, "discontinuity")
        return pieces[0]

    def mark_all(self, start: int, found: NameParts) -> list[Span]:
        return [self.mark(start + first, start + after, tag) for first, after, tag in found]

    def mark_nested(self, start: int, found: NameParts) -> Span:
        """The first span holds the others, which are left out if it is in pieces."""
        is_whole = len(self.plain.pieces(start + found[0][0], start + found[0][1])) == 1
        return self.mark_all(start, found if is_whole else found[:1])[0]

    def join(self, source: Span, target: Span | None, role: Role = "coreference") -> None:
        if target:
            self.document.links.append(Link(source, target, role=role))

    def label(self, source: Span, target: Span, label: str) -> None:
        self.document.links.append(Link(source, target, label=label))

    def written(self, start: int, end: int) -> str:
        """In the source's own characters."""
        return "".join("".join(self.document.text[slice(*piece)] for piece in self.plain.pieces(start, end)).split())

    def match(self, template: str, start: int, end: int) -> re.Match[str] | None:
        return self.pattern(template).match(self.text, start, end)

    def search(self, template: str, start: int, end: int) -> re.Match[str] | None:
        return self.pattern(template).search(self.text, start, end)

    def is_prose(self, start: int, end: int) -> bool:
        return self.search(_PROSE, start, end) is not None
