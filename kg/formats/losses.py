"""What a format could not hold, found by reading back what was written."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import astuple
from itertools import accumulate

from kg.annotations.document import UNLINKED, Document, Span


def _inventory(document: Document, exact: bool) -> dict[str, Counter[Hashable]]:
    """Where the text has changed, spans are compared by the characters that are not white space."""
    place: Callable[[int], int] = int
    if not exact:
        place = list(
            accumulate((character > " " and not character.isspace() for character in document.text), initial=0)
        ).__getitem__

    def extent(span: Span) -> tuple[int, int]:
        return place(span.start), place(span.end)

    spans = document.spans
    return {
        "spans": Counter((extent(span), span.tag) for span in spans),
        "ids": Counter((extent(span), span.identifiers) for span in spans if span.identifiers != UNLINKED),
        "other features of spans": Counter((extent(span), value) for span in spans for value in span.features.values()),
        "marks of being machine-made": Counter(extent(span) for span in spans if span.machine),
        "links": Counter(
            (extent(link.source), extent(link.target), link.label, link.numbers) for link in document.links
        ),
        "coreference chains": Counter(tuple(map(extent, chain)) for chain in document.chains),
        "dates, titles and sources of documents": Counter(
            item for item in enumerate(astuple(document.metadata)) if item[1]
        ),
    }


def between(original: Document, written: Document) -> Counter[str]:
    exact = original.text == written.text
    kept = _inventory(written, exact)
    lost = Counter({what: (items - kept[what]).total() for what, items in _inventory(original, exact).items()})
    if not exact:
        only_spacing = "".join(original.text.split()) == "".join(written.text.split())
        lost[
            "documents' exact spaces and line breaks" if only_spacing else "documents' control characters or markup"
        ] += 1
    return +lost
