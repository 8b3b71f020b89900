"""A document as the layers that we write, for XMI, CAS JSON and WebAnno TSV alike."""

import re
from dataclasses import asdict

from kg.annotations.document import MACHINE, Document, Link, Span
from kg.conversion.tokens import all_spans
from kg.formats.cas import DKPRO, NAMED_ENTITY, Cas, Features

ANCHOR = "webanno.custom.Anchor"  # the end of a link, where that is no entity
METADATA = "webanno.custom.DocumentDetails"
CHAIN = DKPRO + "coref.type.Coreference"
RELATIONS = {
    "position": "webanno.custom.Relation",
    "other": "webanno.custom.Relation",
    "coreference": "webanno.custom.Coreference",
    "discontinuity": "webanno.custom.Discontinuity",
}
_RESERVED = frozenset(
    {"begin", "end", "sofa", "value", "type", "self", "first", "next", "xmiID", "Governor", "Dependent"}
)


def feature_name(name: str) -> str:
    """UIMA allows letters, digits and underscores."""
    name = re.sub(r"[^A-Za-z0-9_]", lambda found: "_" if found[0].isascii() else f"u{ord(found[0]):x}", name)
    return f"f_{name}" if name in _RESERVED or not name[:1].isalpha() else name


def link_of(span: Span) -> str | None:
    ids = span.identifiers
    return f"http://www.wikidata.org/entity/{ids.wikidata}" if ids.wikidata else "NIL" if ids.nil else None


def _features(span: Span) -> Features:
    ids = span.identifiers
    addresses = list(filter(None, (link_of(span), *ids.others)))
    ours = {"value": span.tag, "mcbd_id": ids.mcbd, MACHINE: span.machine and "true"}
    ours |= {"identifier" + f"_{n}" * (n > 1): address for n, address in enumerate(addresses, 1)}
    return {feature_name(name): value for name, value in span.features.items()} | {
        name: str(value) for name, value in ours.items() if value
    }


def as_layers(document: Document) -> Cas:
    entities = set(document.spans)
    copies = {
        span: Span(span.start, span.end, _features(span) if span in entities else {}) for span in all_spans(document)
    }
    cas = Cas(document.text, {NAMED_ENTITY: [copies[span] for span in document.spans]}, metadata=document.metadata)
    ends = dict.fromkeys(end for link in document.links for end in (link.source, link.target) if end not in entities)
    if ends:
        cas.spans[ANCHOR] = [copies[end] for end in ends]
    for link in document.links:
        said = {"label": link.label, "number": ", ".join(map(str, link.numbers))}
        features = {name: value for name, value in said.items() if value}
        cas.links.setdefault(RELATIONS[link.role], []).append(Link(copies[link.source], copies[link.target], features))
    if document.chains:
        cas.chains[CHAIN] = [[Span(span.start, span.end) for span in chain] for chain in document.chains]
    return cas


def details(cas: Cas) -> Features:
    return {name: value for name, value in asdict(cas.metadata).items() if value}
