"""Joining each title and degree to its body, place and date, from their order and the words between them."""

from kg.annotations.document import Document, Link, Span
from kg.names.folding import clean
from kg.tagging.plain import plain
from kg.wording import BUILT_IN, Lexicon

_BODIES = ("organization", "work", "event")
# Templates for what may stand between a body and its title, two bodies, two titles, and a title and its body.
_ATTACHED = r"\s*(?:{entry_before_title}|{ordinal}?{numeral}+{term}|[。，]?{entry_served_as}|{possessive})?\s*"
_LISTED = r"[。，、,]?\s*{entry_listed}?\s*"
_SAME_BODY = r"[。，]?(?:{entry_then}?{entry_promoted}|\s*{entry_same_body}\s*)|、|\s*,\s*"
_OF = r"\s*(?:,|{of})(?: {articles})?\s*"
# What may stand between a date and the first post or degree that it dates.
_AFTER_DATE = (
    r"[。，,\s]*{entry_after_date}?[。，]?(?:{entry_returned}[。，]?)?(?:(?!{entry_entered})[^。，]){0,6}"
    "|[。，]?{entry_thesis}[^。]*。{entry_obtained}"
)
_DEGREE_REACH = 120


def _outermost(spans: list[Span]) -> list[Span]:
    found: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end, span.meaning.kind in ("name", "unit"))):
        if not found or span.start >= found[-1].end:
            found.append(span)
    return found


class _Linker:
    def __init__(self, document: Document, words: Lexicon) -> None:
        self.document, self.spans, self.pattern = document, _outermost(document.spans), words.pattern
        ends = [0, *(span.end for span in self.spans)]
        # The words before each span.
        self.gaps = [plain(clean(document.text[end : span.start])) for end, span in zip(ends, self.spans, strict=False)]
        self.pieces = {link.source for link in document.links if link.role == "discontinuity"}

    def kind(self, n: int) -> str:
        return self.spans[n].meaning.kind if 0 <= n < len(self.spans) else ""

    def bodies_before(self, n: int) -> list[int]:
        """The body right before a title, and those listed with it."""
        if self.kind(n - 1) not in _BODIES or not self.pattern(_ATTACHED).fullmatch(self.gaps[n]):
            return []
        found = [n - 1]
        # After 入 or 學於 a body is a school attended, and no part of the list.
        while self.kind(found[0] - 1) in _BODIES and self.pattern(_LISTED).fullmatch(self.gaps[found[0]]):
            if self.pattern("{entry_attended}$").search(self.gaps[found[0] - 1]):
                break
            found.insert(0, found[0] - 1)
        return found

    def school_before(self, n: int) -> list[int]:
        for earlier in range(n - 1, -1, -1):
            if self.spans[n].start - self.spans[earlier].end > _DEGREE_REACH or self.kind(earlier) == "position":
                break
            if self.spans[earlier].meaning.concept in ("org.edu", "org"):
                return [earlier]
        return []

    def date_before(self, n: int) -> Span | None:
        if self.kind(n - 1) == "work" and self.kind(n) == "degree":
            n -= 1
        fits = self.pattern(_AFTER_DATE).fullmatch(self.gaps[n])
        return self.spans[n - 1] if self.kind(n - 1) == "time" and fits else None

    def link(self) -> None:
        bodies: list[int] = []
        date, previous = None, -2
        relative = None
        for n, span in enumerate(self.spans):
            # A relative's posts follow the name, until the entry turns back to its subject.
            if self.kind(n) == "person":
                relative = span if n and self.pattern("{entry_relatives}{entry_named}?$").search(self.gaps[n]) else None
            elif relative and self.pattern("{entry_subject_again}").search(self.gaps[n]):
                relative = None
            if (kind := self.kind(n)) not in ("position", "degree"):
                continue
            own = self.bodies_before(n)
            place = [n - 1] if not own and self.kind(n - 1) == "place" and not self.gaps[n] else []
            first = min([n, *own, *place])
            while place and self.kind(first - 1) == "place" and not self.gaps[first]:
                first -= 1
            goes_on = (
                previous == first - 1
                and self.kind(previous) == kind
                and self.pattern(_SAME_BODY).fullmatch(self.gaps[first])
            )
            body_follows = self.kind(n + 1) in _BODIES and self.gaps[n + 1].isascii()
            if not own and body_follows and self.pattern(_OF).fullmatch(self.gaps[n + 1]):
                own = [n + 1]
            if own or place or not goes_on:
                bodies = own or (self.school_before(n) if kind == "degree" and not place else [])
            date = self.date_before(first) or (date if goes_on else None)
            # Names in pieces are linked by their own parts, and not by the ending that they share.
            named = [self.spans[one] for one in bodies]
            named = [
                one for k, one in enumerate(named) if one in self.pieces or not k or named[k - 1] not in self.pieces
            ]
            holder = self.spans[n + 1] if self.kind(n + 1) == "person" and not self.gaps[n + 1] else relative
            ends = [*named, *(self.spans[one] for one in place), *filter(None, [date, holder])]
            self.document.links += [Link(span, end, role="position") for end in ends]
            previous = n


def link(document: Document, words: Lexicon = BUILT_IN) -> None:
    _Linker(document, words).link()
