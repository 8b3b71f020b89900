"""A document as the layers that we write, for XMI, CAS JSON and WebAnno TSV alike."""

import re
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from kg.annotations.document import MACHINE, Document, Link, Span
from kg.annotations.identifiers import WIKIDATA_IRI
from kg.formats import tokens
from kg.formats.inception.cas import ANCHOR, DETAILS, DKPRO, NAMED_ENTITY, TOKEN, Cas, Features, utf16_offsets
from kg.formats.tokens import all_spans

CHAIN = DKPRO + "coref.type.Coreference"
_RELATION = "webanno.custom.Relation"
_BY_ROLE = {"coreference": "webanno.custom.Coreference", "discontinuity": "webanno.custom.Discontinuity"}
RELATION_LAYERS = (_RELATION, *_BY_ROLE.values())
_RESERVED = frozenset(
    {"begin", "end", "sofa", "value", "type", "self", "first", "next", "xmiID", "Governor", "Dependent"}
)
ANNOTATION, BASE, STRING = "uima.tcas.Annotation", "uima.cas.AnnotationBase", "uima.cas.String"
SENTENCE = DKPRO + "segmentation.type.Sentence"
# Each type with its supertype and the ranges of its features.
type Types = dict[str, tuple[str, dict[str, str]]]
# A type and its features, of which those that start with @ are references. Its id is its place in the list, from 1.
type Structure = tuple[str, dict[str, Any]]


def feature_name(name: str) -> str:
    """UIMA allows letters, digits and underscores."""
    name = re.sub(r"[^A-Za-z0-9_]", lambda found: "_" if found[0].isascii() else f"u{ord(found[0]):x}", name)
    return f"f_{name}" if name in _RESERVED or not name[:1].isalpha() else name


def link_of(span: Span) -> str | None:
    ids = span.identifiers
    return WIKIDATA_IRI + ids.wikidata if ids.wikidata else "NIL" if ids.nil else None


def _features(span: Span) -> Features:
    ids, found = span.identifiers, {feature_name(name): value for name, value in span.features.items()}
    if span.tag:
        found["value"] = span.tag
    if ids.mcbd:
        found["mcbd_id"] = str(ids.mcbd)
    if span.machine:
        found[MACHINE] = "true"
    for n, address in enumerate(filter(None, (link_of(span), *ids.others)), 1):
        found["identifier" + f"_{n}" * (n > 1)] = address
    return found


def as_layers(document: Document, entity_layer: str = NAMED_ENTITY, chain_layer: str = CHAIN) -> Cas:
    entities = set(document.spans)
    copies = {
        span: Span(span.start, span.end, _features(span) if span in entities else {}) for span in all_spans(document)
    }
    cas = Cas(document.text, {entity_layer: [copies[span] for span in document.spans]}, metadata=document.metadata)
    ends = dict.fromkeys(end for link in document.links for end in (link.source, link.target) if end not in entities)
    if ends:
        cas.spans[ANCHOR] = [copies[end] for end in ends]
    for link in document.links:
        said = {"label": link.label, "number": ", ".join(map(str, link.numbers))}
        features = {name: value for name, value in said.items() if value}
        layer = _BY_ROLE.get(link.role, _RELATION)
        cas.links.setdefault(layer, []).append(Link(copies[link.source], copies[link.target], features))
    if document.chains:
        cas.chains[chain_layer] = [[Span(span.start, span.end) for span in chain] for chain in document.chains]
    return cas


def details(cas: Cas) -> Features:
    return {name: value for name, value in asdict(cas.metadata).items() if value}


def of(document: Document, sentences: Iterable[list[tokens.Extent]] = ()) -> list[Structure]:
    return listed(as_layers(document), sentences, {})


def listed(cas: Cas, sentences: Iterable[list[tokens.Extent]], further_details: Features) -> list[Structure]:
    offset = utf16_offsets(cas.text)
    found: list[Structure] = [
        ("uima.cas.Sofa", {"sofaNum": 1, "sofaID": "_InitialView", "mimeType": "text", "sofaString": cas.text})
    ]

    def add(layer: str, start: int, end: int, features: dict[str, Any]) -> int:
        found.append((layer, {"@sofa": 1, "begin": offset(start), "end": offset(end), **features}))
        return len(found)

    for sentence in tokens.without_blanks(cas.text, sentences):
        add(SENTENCE, sentence[0][0], sentence[-1][1], {})
        found += [(TOKEN, {"@sofa": 1, "begin": offset(start), "end": offset(end)}) for start, end in sentence]
    ids: dict[Span, int] = {
        span: add(layer, span.start, span.end, span.features) for layer, spans in cas.spans.items() for span in spans
    }
    for layer, links in cas.links.items():
        for link in links:
            ends = {"@Governor": ids[link.source], "@Dependent": ids[link.target]}
            add(layer, link.target.start, link.target.end, ends | link.features)
    for layer, chains in cas.chains.items():
        for chain in chains:
            following = 0
            for span in reversed(chain):
                following = add(layer + "Link", span.start, span.end, {"@next": following} if following else {})
            found.append((layer + "Chain", {"@sofa": 1, "@first": following}))
    if said := further_details | details(cas):
        found.append((DETAILS, {"@sofa": 1, **said}))
    return found


def _declare(types: Types, layer: str, supertype: str, features: Iterable[tuple[str, str]]) -> None:
    """A feature that points to several types may point to any annotation."""
    ranges = types.setdefault(layer, (supertype, {}))[1]
    for name, target in features:
        ranges[name] = target if ranges.get(name, target) == target else ANNOTATION


def types(structures: list[Structure]) -> Types:
    """The type system for the structures of one document."""
    found: Types = {
        NAMED_ENTITY: (ANNOTATION, {"value": STRING, "identifier": STRING}),
        SENTENCE: (ANNOTATION, {}),
        TOKEN: (ANNOTATION, {}),
    }
    for layer, features in structures[1:]:
        if layer != TOKEN:
            targets = [
                (name[1:], structures[value - 1][0]) if name[0] == "@" else (name, STRING)
                for name, value in features.items()
                if name not in ("@sofa", "begin", "end")
            ]
            _declare(found, layer, ANNOTATION if "begin" in features else BASE, targets)
    return found


def add_types(known: Types, more: Types) -> None:
    """Widen a type system to serve a further document."""
    for layer, (supertype, ranges) in more.items():
        _declare(known, layer, supertype, ranges.items())
