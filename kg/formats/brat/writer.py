"""A document as brat's lines, and the `annotation.conf` that lets brat edit them."""

import re
from collections import Counter
from collections.abc import Iterator

from kg.annotations.document import MACHINE, Document, Link, Span
from kg.annotations.identifiers import SEPARATOR
from kg.formats import vocabulary
from kg.formats.brat.reader import (
    ANCHORS,
    CHAINS,
    ENTITIES,
    EXACT_TYPE,
    LABEL,
    NUMBER,
    ROLE,
    TAG,
    UNLABELLED,
    UNTAGGED,
)
from kg.formats.vocabulary import Vocabulary

_BY_ROLE = {"coreference": "Coreference", "discontinuity": "Discontinuity"}
_RESERVED = {ANCHORS, UNTAGGED, EXACT_TYPE, ROLE, *UNLABELLED}
_ONE_LINE = re.compile("[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_NOTE = "AnnotatorNotes"


def _type(name: str) -> str:
    """
    >>> _type("works for"), _type("pers.ind"), _type("Link")
    ('works_for', 'pers.ind', 'Link_')
    """
    return re.sub(r"[\s:]", "_", name) + "_" * (name in _RESERVED)


def _is_attribute(feature: str, value: str) -> bool:
    """The value of an attribute is one word. Anything longer is a note."""
    return feature != _NOTE and value.split() == [value]


def _continuations(document: Document) -> dict[Span, Link]:
    """From a piece of a name to the next, where brat can hold both as one span: the next has no other use."""
    entities = set(document.spans)
    arriving = Counter(link.target for link in document.links)
    found: dict[Span, Link] = {}
    for link in sorted(document.links, key=lambda link: link.source.start):
        is_plain = link.role == "discontinuity" and not link.label and not link.numbers
        is_piece = link.target not in entities and arriving[link.target] == 1
        if is_plain and is_piece and document.text[link.source.end : link.target.start].strip():
            found.setdefault(link.source, link)
    # A piece from which any other link starts needs an id of its own.
    while needed := {link.source for link in document.links if found.get(link.source) is not link} & {
        link.target for link in found.values()
    }:
        found = {span: link for span, link in found.items() if link.target not in needed}
    return found


class _Lines:
    def __init__(self, document: Document) -> None:
        self.lines: list[str] = []
        self._text, self._counts = document.text, Counter[str]()
        self._next, self._ids = _continuations(document), dict[Span, str]()
        for span in document.spans:
            self._add_entity(span)
        for link in document.links:
            if self._next.get(link.source) is not link:
                self._add_relation(link)
        by_extent = {(span.start, span.end): span for span in reversed(document.spans)}
        for chain in document.chains:
            if len(chain) > 1:
                members = [one if one in self._ids else by_extent.get((one.start, one.end), one) for one in chain]
                self.lines.append(f"*\t{CHAINS} {' '.join(map(self._id, members))}")

    def _add(self, initial: str, body: str) -> str:
        self._counts[initial] += 1
        self.lines.append(f"{initial}{self._counts[initial]}\t{body}")
        return f"{initial}{self._counts[initial]}"

    def _add_note(self, name: str, target: str, text: str) -> None:
        self._add("#", f"{name} {target}\t{' '.join(_ONE_LINE.findall(text))}")

    def _fragments(self, span: Span) -> Iterator[tuple[int, int]]:
        """No fragment may hold a line break."""
        yield from [line.span() for line in _ONE_LINE.finditer(self._text, span.start, span.end)] or [(span.start,) * 2]
        if span in self._next:
            yield from self._fragments(self._next[span].target)

    def _id(self, span: Span, type_: str = ANCHORS) -> str:
        if span not in self._ids:
            fragments = list(self._fragments(span))
            offsets = ";".join(f"{start} {end}" for start, end in fragments)
            quoted = " ".join(self._text[start:end] for start, end in fragments)
            self._ids[span] = self._add("T", f"{type_} {offsets}\t{quoted}")
        return self._ids[span]

    def _add_entity(self, span: Span) -> None:
        id_, ids = self._id(span, _type(span.tag) if span.tag else UNTAGGED), span.identifiers
        if span.tag and _type(span.tag) != span.tag:
            self._add_note(EXACT_TYPE, id_, span.tag)
        wikidata = ids.wikidata or (ids.nil and "NULL")
        for reference in filter(
            None, (wikidata and f"Wikidata:{wikidata}", ids.mcbd and f"MCBD:{ids.mcbd}", *ids.others)
        ):
            self._add("N", f"Reference {id_} {reference}\t{' '.join(self._text[span.start : span.end].split())}")
        if span.machine:
            self._add("A", f"{MACHINE} {id_}")
        for feature, values in span.features.items():
            for value in filter(None, values.split(SEPARATOR)):
                if _is_attribute(feature, value):
                    self._add("A", f"{_type(feature)} {id_}" + f" {value}" * (value != "true"))
                else:
                    self._add_note(_type(feature), id_, value)

    def _add_relation(self, link: Link) -> None:
        type_ = _type(link.label) if link.label else _BY_ROLE.get(link.role, "Link")
        id_ = self._add("R", f"{type_} Arg1:{self._id(link.source)} Arg2:{self._id(link.target)}")
        if link.label and link.label != type_:
            self._add_note(EXACT_TYPE, id_, link.label)
        if link.label and link.role in _BY_ROLE:
            self._add_note(ROLE, id_, _BY_ROLE[link.role])
        if link.numbers:
            self._add_note(NUMBER, id_, ", ".join(map(str, link.numbers)))


def write(document: Document) -> bytes:
    return "".join(line + "\n" for line in _Lines(document).lines).encode()


def configuration(words: Vocabulary) -> bytes:
    ends = "Arg1:<ENTITY>, Arg2:<ENTITY>"
    tags = {*map(_type, vocabulary.values(words, ENTITIES, TAG)), UNTAGGED, ANCHORS}
    labels = {_type(label) for layer in UNLABELLED.values() for label in vocabulary.values(words, layer, LABEL)}
    labels |= UNLABELLED.keys()
    lines = ["[entities]", *sorted(tags), "", "[relations]", *(f"{label}\t{ends}" for label in sorted(labels))]
    lines += [f"{CHAINS}\t{ends}, <REL-TYPE>:symmetric-transitive", f"<OVERLAP>\t{ends}, <OVL-TYPE>:<ANY>"]
    lines += ["", "[events]", "", "[attributes]"]
    for feature in vocabulary.features(words, ENTITIES):
        values = [value for value in vocabulary.values(words, ENTITIES, feature) if _is_attribute(feature, value)]
        if values and feature not in (TAG, "identifier", "MCBD"):
            lines.append(f"{feature}\tArg:<ENTITY>" + f", Value:{'|'.join(values)}" * (values != ["true"]))
    return "\n".join([*lines, ""]).encode()
