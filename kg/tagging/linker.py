"""Joining each title and degree to its body, place and date, from their order and the words between them."""

from functools import lru_cache

from kg.annotations.document import Document, Link, Span
from kg.names.folding import clean
from kg.tagging.plain import plain, without_markup
from kg.wording import Lexicon

_BODIES = ("organization", "work", "event")
# Templates for what may stand between a body and its title, two bodies, two titles, and a title and its body.
_ASIDE = r"\s*(?:（[^（）]*）)?"
_ATTACHED = (
    _ASIDE + r"(?:{entry_several}{entry_endings_of_several}?|。?{entry_and}{a_certain}[^。，]{1,8}?|{entry_within})?"
    r"(?:{entry_before_title}|{ordinal}?{numeral}+{term}|(?P<stop>[。，])?{entry_served_as}|{possessive})?\s*"
)
_LISTED = _ASIDE + r"[。，、,]?\s*{entry_listed}?\s*"
_SAME_BODY = r"[。，]?(?:{entry_then}?{entry_promoted}|\s*{entry_same_body}\s*)|、|\s*,\s*"
_OF = r"\s*(?:,|{of})(?: {articles})?\s*"
# What may stand between a date and the first post or degree that it dates.
_AFTER_DATE = (
    r"[。，,\s]*{entry_after_date}?[。，]?(?:{entry_returned}[。，]?)?(?:(?!{entry_entered})[^。，]){0,6}"
    "|[。，]?{entry_thesis}[^。]*。{entry_obtained}"
)
_OWN_OFFICE = (
    "^{posted_to}|^{entry_free_titles}$|^{national_bodies}{entry_head}$"
    "|^(?!{entry_grades}{entry_office_heads}$).{2,}{entry_office_heads}$"
)
_DEGREE_REACH = 120


@lru_cache(maxsize=8192)
def _gap(text: str) -> str:
    return plain(clean(without_markup(text)))


def _outermost(spans: list[Span]) -> list[Span]:
    found: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end, span.meaning.kind in ("name", "unit"))):
        if not found or span.start >= found[-1].end:
            found.append(span)
    return found


def _dating(title: Span, dates: list[Span]) -> list[Link]:
    """Two dates with no labels would be two spells."""
    if len(dates) == 2:
        return [Link(title, dates[0], label="start_time"), Link(title, dates[1], label="end_time")]
    return [Link(title, date, role="position") for date in dates]


class _Linker:
    def __init__(self, document: Document, words: Lexicon) -> None:
        self.document, self.spans, self.pattern = document, _outermost(document.spans), words.pattern
        ends = [0, *(span.end for span in self.spans)]
        # The words before each span.
        self.gaps = [_gap(document.text[end : span.start]) for end, span in zip(ends, self.spans, strict=False)]
        self.kinds = [span.meaning.kind for span in self.spans]
        self.pieces = {link.source for link in document.links if link.role == "discontinuity"}
        self.labelled = {link.target for link in document.links if link.label}

    def kind(self, n: int) -> str:
        return self.kinds[n] if 0 <= n < len(self.kinds) else ""

    def bodies_before(self, n: int) -> list[int]:
        """The body right before a title, and those listed with it."""
        attached = self.kind(n - 1) in _BODIES and self.pattern(_ATTACHED).fullmatch(self.gaps[n])
        if not attached:
            return []
        first = n - 1
        while self.kind(first - 1) in _BODIES and self.pattern(_LISTED).fullmatch(self.gaps[first]):
            first -= 1
        # After 入 or 學於 the bodies are schools attended, and no list of employers.
        if not self.pattern("{entry_attended}$").search(self.gaps[first]):
            return list(range(first, n))
        if attached["stop"] and self.spans[n - 1].meaning.concept == "org.edu":
            return []
        own = n - 1
        while own > first and self.spans[own - 1] in self.pieces:
            own -= 1
        return list(range(own, n))

    def places_before(self, n: int) -> tuple[list[int], int]:
        """The places of a title, and the first span of its phrase. In 江蘇吳縣 the province only says which town."""
        is_each = self.pattern("{entry_various}").fullmatch(self.gaps[n])
        if self.kind(n - 1) != "place" or (self.gaps[n] and not is_each):
            return [], n
        first = n - 1
        while self.kind(first - 1) == "place" and not self.gaps[first]:
            first -= 1
        return list(range(first if is_each else n - 1, n)), first

    def school_before(self, n: int) -> list[int]:
        if self.pattern("{entry_examination_degrees}$").search(self.wording(n)):
            return []
        for earlier in range(n - 1, -1, -1):
            if self.spans[n].start - self.spans[earlier].end > _DEGREE_REACH or self.kind(earlier) == "position":
                break
            if self.pattern("{entry_entered}[^。，]*{entry_schools}").search(self.gaps[earlier + 1]):
                break  # a school that was not tagged
            if self.spans[earlier].meaning.concept in ("org.edu", "org"):
                # Of 芝加哥及西北大學 too only the last is meant, and the ending that they share would stand for both.
                return [earlier - 1 if earlier and self.spans[earlier - 1] in self.pieces else earlier]
        return []

    def stands_alone(self, n: int, bodies: list[int]) -> bool:
        """Whether a title is not in the body of the one before: 教育總長 and 國大代表 name their own."""
        if self.kind(n) != "position":
            return False
        title = self.wording(n)
        if self.pattern("{entry_ministers}$").search(title) and bodies:
            if not self.pattern("{entry_ministry}$").search(self.wording(bodies[-1])):
                return True
        is_listed = self.gaps[n] == "、" and len(title) > 3
        if is_listed and not self.pattern("{entry_qualifiers}{1,6}.?{entry_titles}?").fullmatch(title):
            return True
        return self.pattern(_OWN_OFFICE).search(title) is not None

    def wording(self, n: int) -> str:
        return _gap(self.document.text[self.spans[n].start : self.spans[n].end])

    def relative_at(self, n: int, relative: Span | None) -> Span | None:
        """A relative's posts follow the name, until the entry turns back to its subject or gives a date."""
        if self.kind(n) == "person" and n and self.pattern("{entry_relatives}{entry_named}?$").search(self.gaps[n]):
            return self.spans[n]
        if not relative or self.kind(n) == "time" or self.pattern("{entry_subject_again}").search(self.gaps[n]):
            return None
        if self.kind(n) != "person":
            return relative
        if self.spans[n] in self.labelled:
            return self.spans[n]
        return relative if self.pattern("{name_signs}$").search(self.gaps[n]) else None

    def dates_before(self, n: int) -> list[Span]:
        """One date, or the two of 民國四年。至民國五年."""
        if self.kind(n - 1) == "work" and self.kind(n) == "degree":
            n -= 1
        if self.kind(n - 1) != "time" or not self.pattern(_AFTER_DATE).fullmatch(self.gaps[n]):
            return []
        is_range = self.kind(n - 2) == "time" and self.pattern("[。，]?{range_joints}").fullmatch(self.gaps[n - 1])
        return self.spans[n - 2 if is_range else n - 1 : n]

    def link(self) -> None:
        bodies: list[int] = []
        dates: list[Span] = []
        previous, relative = -2, None
        for n, span in enumerate(self.spans):
            relative = self.relative_at(n, relative)
            if (kind := self.kind(n)) not in ("position", "degree"):
                continue
            if previous == n - 1 and self.spans[previous] in self.pieces:
                previous = n  # the rest of a title that markup interrupts
                continue
            own = self.bodies_before(n)
            place, first = ([], own[0]) if own else self.places_before(n)
            goes_on = (
                previous == first - 1
                and self.kind(previous) == kind
                and self.pattern(_SAME_BODY).fullmatch(self.gaps[first])
            )
            body_follows = self.kind(n + 1) in _BODIES and self.gaps[n + 1].isascii()
            if not own and body_follows and self.pattern(_OF).fullmatch(self.gaps[n + 1]):
                own = [n + 1]
            if own or place or not goes_on or self.stands_alone(n, bodies):
                bodies = own or (self.school_before(n) if kind == "degree" and not place else [])
            dates = self.dates_before(first) or (dates if goes_on else [])
            # Names in pieces are linked by their own parts, and not by the ending that they share.
            named = [self.spans[one] for one in bodies]
            named = [
                one for k, one in enumerate(named) if one in self.pieces or not k or named[k - 1] not in self.pieces
            ]
            holder = self.spans[n + 1] if self.kind(n + 1) == "person" and not self.gaps[n + 1] else relative
            ends = [*named, *(self.spans[one] for one in place), *filter(None, [holder])]
            self.document.links += [Link(span, end, role="position") for end in ends]
            self.document.links += _dating(span, dates)
            previous = n


def link(document: Document, words: Lexicon) -> None:
    _Linker(document, words).link()
