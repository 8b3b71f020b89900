"""Writing UIMA CAS XMI with its type system, and CAS JSON."""

import re
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import Any
from xml.sax.saxutils import escape

import orjson

from kg.annotations.document import Document, Span
from kg.conversion import layers, tokens
from kg.formats.cas import DKPRO, NAMED_ENTITY, TOKEN, code_points

ANNOTATION, BASE, STRING = "uima.tcas.Annotation", "uima.cas.AnnotationBase", "uima.cas.String"
SENTENCE = DKPRO + "segmentation.type.Sentence"
# Each type with its supertype and the ranges of its features.
Types = dict[str, tuple[str, dict[str, str]]]
# A type and its features, of which those that start with @ are references. Its id is its place in the list, from 1.
Structure = tuple[str, dict[str, Any]]
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_IN_ATTRIBUTES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


def utf16_offsets(text: str) -> Callable[[int], int]:
    if code_points(text) is None:
        return lambda offset: offset
    return list(accumulate((1 + (character > "\uffff") for character in text), initial=0)).__getitem__


def _structures(document: Document) -> list[Structure]:
    cas, offset = layers.as_layers(document), utf16_offsets(document.text)
    found: list[Structure] = [
        ("uima.cas.Sofa", {"sofaNum": 1, "sofaID": "_InitialView", "mimeType": "text", "sofaString": cas.text})
    ]

    def add(layer: str, start: int, end: int, features: dict[str, Any]) -> int:
        found.append((layer, {"@sofa": 1, "begin": offset(start), "end": offset(end), **features}))
        return len(found)

    for sentence in tokens.sentences(document):
        add(SENTENCE, sentence[0][0], sentence[-1][1], {})
        for start, end in sentence:
            add(TOKEN, start, end, {})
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
    if details := layers.details(cas):
        found.append((layers.METADATA, {"@sofa": 1, **details}))
    return found


def _types(structures: list[Structure]) -> Types:
    types: Types = {}
    for layer, features in structures[1:]:
        ranges = types.setdefault(layer, (ANNOTATION if "begin" in features else BASE, {}))[1]
        for name, value in features.items():
            if name not in ("@sofa", "begin", "end"):
                target = structures[value - 1][0] if name[0] == "@" else STRING
                ranges[name.lstrip("@")] = target if ranges.get(name.lstrip("@"), target) == target else ANNOTATION
    return types


def joined(each: Iterable[Types]) -> Types:
    """One type system for many documents."""
    types: Types = {NAMED_ENTITY: (ANNOTATION, {"value": STRING, "identifier": STRING})}
    for some in each:
        for layer, (supertype, features) in some.items():
            ranges = types.setdefault(layer, (supertype, {}))[1]
            for name, range_ in features.items():
                ranges[name] = range_ if ranges.get(name, range_) == range_ else ANNOTATION
    return types


def write_json(document: Document) -> bytes:
    structures = _structures(document)
    types = {
        layer: {"%NAME": layer, "%SUPER_TYPE": supertype}
        | {name: {"%NAME": name, "%RANGE": range_} for name, range_ in ranges.items()}
        for layer, (supertype, ranges) in joined([_types(structures)]).items()
    }
    return orjson.dumps(
        {
            "%TYPES": types,
            "%FEATURE_STRUCTURES": [
                {"%ID": n, "%TYPE": layer, **said} for n, (layer, said) in enumerate(structures, 1)
            ],
            "%VIEWS": {"_InitialView": {"%SOFA": 1, "%MEMBERS": list(range(2, len(structures) + 1))}},
        }
    )


def _attribute(value: object) -> object:
    """XML 1.0 has no way to write a control character. A space keeps the offsets."""
    return escape(_NOT_XML.sub(" ", value), _IN_ATTRIBUTES) if isinstance(value, str) else value


def write_xmi(document: Document) -> tuple[bytes, Types]:
    structures = _structures(document)
    prefixes = {"uima.cas": "cas"}
    lines = []
    for number, (layer, features) in enumerate(structures, 1):
        package, _, name = layer.rpartition(".")
        attributes = " ".join(f'{feature.lstrip("@")}="{_attribute(value)}"' for feature, value in features.items())
        lines.append(f'<{prefixes.setdefault(package, f"type{len(prefixes)}")}:{name} xmi:id="{number}" {attributes}/>')
    namespaces = " ".join(
        f'xmlns:{prefix}="http:///{package.replace(".", "/")}.ecore"' for package, prefix in prefixes.items()
    )
    members = " ".join(map(str, range(2, len(structures) + 1)))
    root = f'<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" {namespaces} xmi:version="2.0">'
    opening = f'<?xml version="1.0" encoding="UTF-8"?>\n{root}'
    parts = [
        opening,
        '<cas:NULL xmi:id="0"/>',
        *lines[1:],
        lines[0],
        f'<cas:View sofa="1" members="{members}"/>',
        "</xmi:XMI>\n",
    ]
    return "\n".join(parts).encode(), _types(structures)


def write_type_system(types: Types) -> bytes:
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier"><types>',
    ]
    for layer, (supertype, ranges) in sorted(types.items()):
        lines.append(f"<typeDescription><name>{layer}</name><supertypeName>{supertype}</supertypeName><features>")
        lines += [
            f"  <featureDescription><name>{name}</name><rangeTypeName>{range_}</rangeTypeName></featureDescription>"
            for name, range_ in sorted(ranges.items())
        ]
        lines.append("</features></typeDescription>")
    return "\n".join([*lines, "</types></typeSystemDescription>\n"]).encode()
