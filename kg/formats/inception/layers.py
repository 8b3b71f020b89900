"""From layers that could be called anything to `Document`s."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kg.annotations.document import Document, Link
from kg.annotations.tags import Tags
from kg.formats.inception import entity_layers, link_roles
from kg.formats.inception.cas import Cas, short
from kg.problems import Problem, counted
from kg.settings import LayerSettings

UNUSED = "not used"
_USES = {"position": "links from positions", "other": "links of unknown meaning"}


def interpret(sources: Sequence[tuple[str, Cas]], settings: LayerSettings, tags: Tags) -> Iterator[Document]:
    """Documents are taken together, each with its collection, since one alone may show too little of a layer."""
    detected = entity_layers.detect(sources, settings, tags)
    documents = [Document(source.text, metadata=source.metadata, problems=source.problems) for _, source in sources]
    for (collection, source), document in zip(sources, documents, strict=True):
        entity_layers.take_entities(source, detected[collection], document, settings, tags)
    link_roles.assign([source for _, source in sources], settings)
    for (collection, source), document in zip(sources, documents, strict=True):
        _take_links(source, document, settings)
        _take_other_spans(source, source.spans.keys() - detected[collection].keys(), document, settings)
        for layer, size in source.unread.items():
            document.layers[layer, UNUSED] = size
        if unused := [f"{short(layer)} ({size})" for (layer, use), size in document.layers.items() if use == UNUSED]:
            message = (
                f"{counted(len(unused), 'layer')} not used: {', '.join(unused)}. kg.toml can name the layers to read."
            )
            document.problems.append(Problem("note", "layer not used", message))
        yield document


def _take_links(source: Cas, document: Document, settings: LayerSettings) -> None:
    for layer, links in source.links.items():
        if entity_layers.is_named(layer, settings.ignore):
            source.unread[layer] = len(links)
            continue
        document.links += links
        for role, size in Counter([link.role for link in links]).items():
            document.layers[layer, _USES.get(role, role)] = size
    for layer, chains in source.chains.items():
        role = link_roles.named_role(layer, None, settings) or "coreference"
        if role == "coreference":
            document.chains += chains
        elif role != "other":
            for chain in chains:
                pairs = pairwise(chain) if role == "discontinuity" else ((chain[0], span) for span in chain[1:])
                document.links += [Link(one, other, role=role) for one, other in pairs]
        document.layers[layer, UNUSED if role == "other" else f"{_USES.get(role, role)}, as chains"] = len(chains)


def _take_other_spans(source: Cas, layers: set[str], document: Document, settings: LayerSettings) -> None:
    ends = (
        {end for link in document.links if link.role != "other" for end in (link.source, link.target)}
        if layers
        else set()
    )
    for layer in sorted(layers):
        spans = source.spans[layer]
        if entity_layers.is_named(layer, settings.ignore) or not entity_layers.take_ids(
            layer, spans, document, settings
        ):
            if linked := sum(span in ends for span in spans):
                document.layers[layer, "ends of links"] = linked
            if len(spans) > linked:
                document.layers[layer, UNUSED] = len(spans) - linked
