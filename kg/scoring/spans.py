"""Which spans of a document are scored, and under which label."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate
from operator import not_

from kg.annotations.document import Document, Span
from kg.facts.coreference import connected
from kg.formats import hipe, tokens
from kg.scoring.pairing import Marked

type Picker = Callable[[Document], list[tuple[Span, str]]]
# The two sets of classes in the NSURL task, which `--classes` takes by their size.
CLASSES = {"3": "PER,ORG,LOC", "7": "PER,ORG,LOC,DAT,TIM,MON,PCT"}


def by_tag(document: Document) -> list[tuple[Span, str]]:
    return [(span, span.tag or "") for span in document.spans]


def _sense(span: Span) -> str:
    """What the spellings of one tag have in common."""
    meaning = span.meaning
    return meaning.concept if meaning.concept and meaning.known and not meaning.foreign else (span.tag or "").lower()


def marked(pick: Picker, document: Document) -> Marked:
    counted = list(accumulate(map(not_, map(str.isspace, document.text)), initial=0))
    marks = [
        (counted[span.start], counted[span.end], label, _sense(span) if pick is by_tag else label)
        for span, label in pick(document)
    ]
    return Marked(document.name, document.file, document.position, document.text, marks)


def by_kind(document: Document) -> list[tuple[Span, str]]:
    return [(span, span.meaning.kind) for span in document.spans]


def _in_column(column: str, document: Document) -> list[tuple[Span, str]]:
    outer, nested, components = hipe.levels(document, tokens.TokenIndex(tokens.sentences(document)))
    spans = {"NE-NESTED": nested, "NE-FINE-COMP": components}.get(column, outer)
    if column == "NEL-LIT":
        labels = [hipe.link_cell(span) for span in spans]
    elif column.endswith("METO"):
        feature = hipe.METONYMIC_LINK if column == "NEL-METO" else hipe.METONYMIC_TAG
        labels = [span.features.get(feature) for span in spans]
    else:
        labels = [span.tag for span in spans]
    return [(span, _as_in(column, label)) for span, label in zip(spans, labels, strict=True) if label]


def _as_in(column: str, label: str) -> str:
    if column.startswith("NEL"):
        return label
    return label.lower().partition(".")[0] if "COARSE" in column else label.lower()


def by_column(column: str) -> Picker:
    """What the column would hold, were the document written as HIPE."""
    return partial(_in_column, column)


def by_chain(document: Document) -> list[tuple[Span, str]]:
    """Each mention that corefers, labelled with its group. Chains and relations count alike."""
    related = ([link.source, link.target] for link in document.links if link.role == "coreference")
    groups = connected([(span.start, span.end) for span in spans] for spans in (*document.chains, *related))
    return [
        (Span(*extent), f"{document.name} {number}")
        for number, group in enumerate(groups)
        if len(group) > 1
        for extent in group
    ]
