"""Sentences and tokens, for the formats that need them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from kg.annotations.document import Document, Span
from kg.names.folding import HAN

type Extent = tuple[int, int]
# A Chinese character, a word with its marks and joiners, or any other sign.
TOKEN = re.compile(rf"{HAN.pattern}(?<!\s)|(?:(?!{HAN.pattern})[\w\u0300-\u036f\u064b-\u065f\u200c\u200d])+|\S")
# INCEpTION takes more characters for white space than Python does, and control characters reach it as spaces.
_BLANK = frozenset(
    map(chr, (*range(0x21), 0x85, 0xA0, 0x1680, 0x180E, *range(0x2000, 0x2010), *range(0x2028, 0x2030)))
) | frozenset(map(chr, (*range(0x205F, 0x2070), 0x3000, 0xFEFF, 0xFFFE, 0xFFFF)))
_STOPS = frozenset("。！？")


def all_spans(document: Document) -> list[Span]:
    """Entities, and the other spans at which links and chains end."""
    ends = (end for link in document.links for end in (link.source, link.target))
    return list(dict.fromkeys([*document.spans, *ends, *(span for chain in document.chains for span in chain)]))


def trimmed(text: str, start: int, end: int) -> Extent:
    while start < end and text[start] in _BLANK:
        start += 1
    while start < end and text[end - 1] in _BLANK:
        end -= 1
    return start, end


def without_blanks(text: str, found: Iterable[list[Extent]]) -> Iterable[list[Extent]]:
    """Sentences in which no token begins or ends with what INCEpTION takes for white space."""
    for sentence in found:
        if not _BLANK.isdisjoint(text[sentence[0][0] : sentence[-1][1]]):
            extents = (trimmed(text, *token) for token in sentence)
            sentence = [(start, end) for start, end in extents if start < end]
        if sentence:
            yield sentence


def sentences(document: Document, *, keep_gaps: bool = True) -> list[list[Extent]]:
    """The source's own, or else tokens cut at the edge of every span, in sentences that no span crosses.

    TSV keeps a gap between sentences only if it is nothing or one line break. With `keep_gaps`, no other gap parts two.
    """
    if document.sentences:
        return [sentence for sentence in document.sentences if sentence]
    text, spans = document.text, all_spans(document)
    edges = sorted({edge for span in spans for edge in (span.start, span.end)})
    reach: dict[int, int] = {}
    for span in spans:
        reach[span.start] = max(span.end, reach.get(span.start, 0))
    found: list[list[Extent]] = []
    covered = passed = previous = 0
    for token in TOKEN.finditer(text):
        start, end = token.span()
        gap = text[previous:start]
        if not found:
            found.append([])
        elif "\n" in gap or text[previous - 1] in _STOPS:
            while passed < len(edges) and edges[passed] < start:
                covered, passed = max(covered, reach.get(edges[passed], 0)), passed + 1
            if covered <= previous and (not keep_gaps or gap in ("", "\n")):
                found.append([])
        if end - start == 1:
            found[-1].append((start, end))
        else:
            found[-1] += pairwise((start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end))
        previous = end
    return found


def is_component(span: Span) -> bool:
    return (span.meaning.concept or "").startswith("comp")


class TokenIndex:
    def __init__(self, found: Sequence[Sequence[Extent]]) -> None:
        self.tokens = [token for sentence in found for token in sentence]
        self._starts, self._ends = [start for start, _ in self.tokens], [end for _, end in self.tokens]

    def covering(self, span: Span) -> range:
        """The numbers of a span's tokens: none if it holds only white space."""
        return range(
            bisect_right(self._ends, span.start), bisect_left(self._starts, span.end) if span.end > span.start else 0
        )

    def stacked(self, spans: Iterable[Span]) -> list[list[Span]]:
        """Spans in rows within which none overlap, the outermost first."""
        rows: list[list[Span]] = []
        for span in sorted(spans, key=lambda span: (span.start, -span.end, is_component(span))):
            if self.covering(span):
                row = next((row for row in rows if self.covering(row[-1]).stop <= self.covering(span).start), None)
                rows.append([span]) if row is None else row.append(span)
        return rows

    def tags(self, spans: Iterable[Span], labels: Iterable[str]) -> list[str]:
        """One BIO tag for each token."""
        column = ["O"] * len(self.tokens)
        for span, label in zip(spans, labels, strict=True):
            for n, number in enumerate(self.covering(span)):
                column[number] = ("I-" if n else "B-") + label
        return column
