"""Annotation layers as UIMA holds them, before anything is known of their meaning."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from kg.annotations.document import Link, Metadata, Span
from kg.problems import Problem, Unreadable, at, counted

DKPRO = "de.tudarmstadt.ukp.dkpro.core.api."
TOKEN = DKPRO + "segmentation.type.Token"
NAMED_ENTITY = DKPRO + "ner.type.NamedEntity"
# Layers and features of our own.
ENTITY = "webanno.custom.Entity"  # in a project, where the built-in layer could not hold the machine mark
ANCHOR = "webanno.custom.Anchor"  # the end of a link, where that is no entity
LINK_END = "link_end_only"  # marks an anchor that lies among the entities
DETAILS = "webanno.custom.DocumentDetails"
DOC_ID = "docId"
# Written by INCEpTION itself, not by annotators.
_BOOKKEEPING = re.compile(
    r"uima\.cas\.|uima\.tcas\.DocumentAnnotation|org\.dkpro\.core\.api\.(xml|pdf)\.|de\.tudarmstadt\.ukp\.("
    r"clarin\.webanno\.api\.type\.|dkpro\.core\.api\.(metadata|segmentation\.type\.(Token|Sentence|Paragraph|Div)$))"
)
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_METADATA_FIELDS = {name: name for name in Metadata.__slots__} | {"documenttype": "genre"}

type Features = dict[str, str]


@dataclass(slots=True)
class Cas:
    text: str
    spans: dict[str, list[Span]] = field(default_factory=dict)
    links: dict[str, list[Link]] = field(default_factory=dict)  # relation layers, and link features as `Layer:feature`
    chains: dict[str, list[list[Span]]] = field(default_factory=dict)
    metadata: Metadata = field(default_factory=Metadata)
    problems: list[Problem] = field(default_factory=list)
    unread: dict[str, int] = field(default_factory=dict)  # layers of no use here, with their sizes
    # Its evidence on what its layers and links are for, once `layers.interpret` has counted it.
    span_tally: dict[tuple[str, ...], int] = field(default_factory=dict)
    link_tally: dict[Any, int] = field(default_factory=dict)


def is_bookkeeping(layer: str) -> bool:
    return bool(_BOOKKEEPING.match(layer))


def is_linguistic(layer: str) -> bool:
    """Parts of speech, lemmas, dependencies and the like."""
    return layer.startswith((DKPRO + "lexmorph.", DKPRO + "segmentation.", DKPRO + "syntax."))


def short(layer: str) -> str:
    return layer.rpartition(".")[2]


def code_points(text: str) -> Callable[[int], int] | None:
    """What turns UIMA's UTF-16 offsets into code points, or None where they are the same."""
    ends = [found.start() + before for before, found in enumerate(_ASTRAL.finditer(text))]
    return (lambda offset: offset - bisect_left(ends, offset)) if ends else None


def utf16_offsets(text: str) -> Callable[[int], int]:
    if code_points(text) is None:
        return lambda offset: offset
    return list(accumulate((1 + (character > "\uffff") for character in text), initial=0)).__getitem__


def part_anchors(cas: Cas) -> None:
    """Take the anchors of our own projects out from among the entities."""
    spans = cas.spans.get(ENTITY, [])
    if anchors := {
        span for span in spans if span.features.pop(LINK_END, "") == "true" and "value" not in span.features
    }:
        cas.spans[ENTITY] = [span for span in spans if span not in anchors]
        cas.spans.setdefault(ANCHOR, []).extend(span for span in spans if span in anchors)


def dangling(layer: str, location: str) -> Problem:
    message = (
        f"a link of the layer {short(layer)} is dangling: one of its ends is missing from the file, so it is left out. "
        "Delete it or draw it again in INCEpTION."
    )
    return Problem("error", "dangling link", message, location)


class Assembly:
    """Feature structures, from XMI or JSON, put together by their shape. No type system is needed."""

    def __init__(
        self,
        structures: dict[str, dict[str, Features]],
        views: dict[str, set[str]],
        tokens: Callable[[], Iterable[tuple[str, Features]]],
        offsets: Callable[[str], Callable[[int], int] | None] = code_points,
    ) -> None:
        """`structures` is by type and id. `tokens` is called only if a link ends on something that is not in it."""
        self._structures, self._tokens = structures, tokens
        self._spans: dict[str, Span] = {}
        self._tokens_read = False
        sofas = structures.get("uima.cas.Sofa", {})
        self._sofa = next(
            (n for n, sofa in sofas.items() if sofa.get("sofaID") == "_InitialView"), next(iter(sofas), "")
        )
        text = sofas.get(self._sofa, {}).get("sofaString")
        if text is None:
            raise Unreadable("it holds no text (no sofaString). Export the document again from INCEpTION.")
        self.cas = Cas(text)
        self._convert = offsets(text)
        self._indexed = views.get(self._sofa)
        for number, sofa in sofas.items():
            if number != self._sofa:
                message = f"only the first view is read, and “{sofa.get('sofaID')}” is left out."
                self.cas.problems.append(Problem("warning", "further view", message))
        self._assemble()

    def _assemble(self) -> None:
        relations, chains, slots = {}, {}, {}
        for layer, structures in self._structures.items():
            names = set().union(*structures.values())
            if is_bookkeeping(layer):
                continue
            if is_linguistic(layer):
                self.cas.unread[layer] = len(structures)
            elif "Governor" in names or "Dependent" in names:
                relations[layer] = structures
            elif "begin" in names or "end" in names:
                self.cas.spans[layer] = self._read_spans(layer, structures)
            elif "first" in names:
                chains[layer] = structures
            elif "sofa" not in names and names & {"role", "target"}:
                slots.update(structures)
            elif not self._read_metadata(layer, structures):
                self.cas.unread[layer] = len(structures)
        for layer, structures in relations.items():
            self._read_relations(layer, structures)
        for layer, structures in chains.items():
            self._read_chains(layer, structures)
        if slots:
            for layer, spans in self.cas.spans.items():
                self._read_slots(layer, spans, slots)
        part_anchors(self.cas)

    def _in_view(self, layer: str, structures: dict[str, Features]) -> dict[str, Features]:
        """Annotations that were deleted stay in the file for as long as something points to them."""
        if self._indexed is None or self._indexed.issuperset(structures):
            return structures
        # A chain's spans are reached through the chain, whether or not the view lists them.
        kept = {n: one for n, one in structures.items() if n in self._indexed or layer.endswith("Link")}
        if left := sum(one.get("sofa") == self._sofa for n, one in structures.items() if n not in kept):
            message = f"{counted(left, 'annotation')} of {short(layer)} left out: deleted, but still in the file."
            self.cas.problems.append(Problem("note", "deleted annotation", message))
        return kept

    def _read_spans(self, layer: str, structures: dict[str, Features]) -> list[Span]:
        spans, by_id, convert, length = [], self._spans, self._convert, len(self.cas.text)
        for number, features in self._in_view(layer, structures).items():
            if features.pop("sofa", self._sofa) != self._sofa:
                continue
            try:
                start, end = int(features.pop("begin", 0)), int(features.pop("end", 0))
            except ValueError:
                start = end = -1
            if convert:
                start, end = convert(start), convert(end)
            if 0 <= start <= end <= length:
                by_id[number] = span = Span(start, end, features)
                spans.append(span)
            else:
                message = f"a span of {short(layer)} does not lie within the text, so it is left out. Export it again."
                self.cas.problems.append(Problem("error", "span outside the text", message, f"annotation {number}"))
        return spans

    def _end(self, number: str) -> Span | None:
        if number not in self._spans and not self._tokens_read:
            self._tokens_read = True
            self._read_spans(TOKEN, dict(self._tokens()))
            for layer in filter(is_linguistic, self._structures):
                self._read_spans(layer, self._structures[layer])
        return self._spans.get(number)

    def _read_relations(self, layer: str, structures: dict[str, Features]) -> None:
        links, spans = self.cas.links.setdefault(layer, []), self._spans
        for number, features in self._in_view(layer, structures).items():
            if features.pop("sofa", self._sofa) != self._sofa:
                continue
            features.pop("begin", None)
            features.pop("end", None)
            governor, dependent = features.pop("Governor", ""), features.pop("Dependent", "")
            source, target = spans.get(governor) or self._end(governor), spans.get(dependent) or self._end(dependent)
            if source and target:
                links.append(Link(source, target, features))
            else:
                self._dangling(layer, number, source or target)

    def _dangling(self, layer: str, number: str, near: Span | None) -> None:
        problem = dangling(layer, f"annotation {number}")
        if near:
            problem = at(near.start, near.end, *problem[:3])
            problem = problem._replace(location=f"annotation {number}, {problem.location}")
        self.cas.problems.append(problem)

    def _read_chains(self, layer: str, structures: dict[str, Features]) -> None:
        chains, used = self.cas.chains.setdefault(layer.removesuffix("Chain"), []), set()
        for number, features in self._in_view(layer, structures).items():
            chain: list[Span] = []
            following = features.get("first", "0")
            while following != "0" and following not in used:
                used.add(following)
                if span := self._spans.get(following):
                    chain.append(span)
                    following = span.features.pop("next", "0")
                else:
                    self._dangling(layer, number, chain[-1] if chain else None)
            if chain:
                chains.append(chain)
        for name in [name for name in self.cas.spans if not used.isdisjoint(self._structures[name])]:
            if name.endswith("Link") or used.issuperset(self._structures[name]):
                del self.cas.spans[name]

    def _read_slots(self, layer: str, hosts: list[Span], slots: dict[str, Features]) -> None:
        """A link feature is one whose values are all ids of elements with a role and a target."""
        for name in sorted({name for host in hosts for name in host.features}):
            numbers = [number for host in hosts for number in host.features.get(name, "").split()]
            # An MCBD id is a number too, and may happen to be that of an element.
            if not numbers or "mcbd" in name.lower() or not all(number in slots for number in numbers):
                continue
            links = self.cas.links.setdefault(f"{layer}:{name}", [])
            for host in hosts:
                for number in host.features.pop(name, "").split():
                    role = slots[number].get("role")
                    if target := self._end(slots[number].get("target", "")):
                        links.append(Link(host, target, {"role": role} if role else {}))
                    else:
                        self._dangling(f"{layer}:{name}", number, host)

    def _read_metadata(self, layer: str, structures: dict[str, Features]) -> bool:
        """A document-metadata layer with a feature called date, title, source or genre."""
        found = {}
        for features in structures.values():
            for name, value in features.items():
                key = (short(layer) if name in ("value", "label") else name).lower().replace("_", "")
                if value and key in _METADATA_FIELDS:
                    found[_METADATA_FIELDS[key]] = value
        self.cas.metadata = self.cas.metadata.over(Metadata(**found))
        return bool(found) or layer == DETAILS
