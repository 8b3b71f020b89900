"""From layers that could be called anything to `Document`s."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from kg.annotations.document import Document, Link, Role
from kg.annotations.tags import Tags
from kg.formats.inception import entity_layers, link_roles
from kg.formats.inception.cas import Cas, short
from kg.problems import Problem, counted
from kg.settings import LayerSettings, Settings
from kg.wording import Lexicon

UNUSED = "not used"
_SETTINGS = {
    "entities": "entities",
    "position": "positions",
    "coreference": "coreference",
    "discontinuity": "discontinuity",
}
_USES = {"position": "links from positions", "other": "links of unknown meaning", "labelled": "labelled links"}


def _use(role: Role, label: str | None) -> str:
    return "labelled" if role == "other" and label else role


@dataclass
class LayerUses:
    """What layers and links were taken for, and the evidence. What is not given is decided from the documents read."""

    entities: entity_layers.EntityLayers = field(default_factory=dict)
    roles: dict[link_roles.Sort, Role] = field(default_factory=dict)
    span_tally: entity_layers.Tally = field(default_factory=Counter)
    link_tally: Counter[link_roles.Sort] = field(default_factory=Counter)

    def agrees_with(self, whole: LayerUses) -> bool:
        """Whether each layer and link here was taken for the same thing as in a larger collection."""
        return self.entities.items() <= whole.entities.items() and self.roles.items() <= whole.roles.items()

    def settings_lines(self) -> list[str]:
        """The same reading as lines of kg.toml. What no setting can say is a comment."""
        of_layer: dict[str, set[str]] = defaultdict(set)
        of_label: dict[str, set[str]] = defaultdict(set)
        for (_, layer), feature in self.entities.items():
            of_layer[short(layer)].add("other" if feature is None else "entities")
        # Naming some entity layers rules out the rest, so it is all or none.
        is_uniform = all(len(uses) == 1 for uses in of_layer.values())
        of_layer = defaultdict(
            set, {name: uses for name, uses in of_layer.items() if is_uniform and "entities" in uses}
        )
        for sort, role in self.roles.items():
            of_layer[short(sort.layer)].add(_use(role, sort.label))
            of_label[sort.label or ""].add(role)
        mixed = {sort.label for sort in self.roles if sort.label and len(of_layer[short(sort.layer)]) > 1}
        uses = sorted([*of_layer.items(), *((label, of_label[label]) for label in mixed)], key=lambda item: item[0])
        lines = [
            f"{setting} = {json.dumps(names, ensure_ascii=False)}"
            for use, setting in _SETTINGS.items()
            if (names := [name for name, roles in uses if roles == {use}])
        ]
        for name, roles in sorted(of_layer.items()):
            if len(roles) > 1 or roles <= {"other", "labelled"}:
                lines.append(f"# {name}: {', '.join(_USES.get(role, role) for role in sorted(roles))}")
        return ["[layers]", *lines] if lines else []


def summed[Key](tallies: Iterable[Mapping[Key, int]]) -> Counter[Key]:
    """Unlike the sum of counters, it keeps what was counted no times, such as an empty layer."""
    total: dict[Key, int] = {}
    for tally in tallies:
        for key, number in tally.items():
            total[key] = total.get(key, 0) + number
    return Counter(total)


def decide(batches: Sequence[LayerUses], settings: LayerSettings) -> LayerUses:
    """For a whole collection, from the evidence of its batches."""
    whole = LayerUses(
        span_tally=summed(batch.span_tally for batch in batches),
        link_tally=summed(batch.link_tally for batch in batches),
    )
    whole.entities = entity_layers.decide(whole.span_tally, settings)
    # How a link looks depends on the entities at its ends, so roles wait until every batch had those right.
    if all(batch.entities.items() <= whole.entities.items() for batch in batches):
        whole.roles = link_roles.decide(whole.link_tally)
    return whole


def interpret(sources: Sequence[tuple[str, Cas]], settings: Settings, tags: Tags, uses: LayerUses) -> list[Document]:
    """Each source comes with its folder or project. `uses` is filled in."""
    for folder, source in sources:
        source.span_tally = entity_layers.tally(folder, source, tags)
    uses.span_tally = summed(source.span_tally for _, source in sources)
    uses.entities = entity_layers.decide(uses.span_tally, settings.layers) | uses.entities
    documents = [Document(source.text, metadata=source.metadata, problems=source.problems) for _, source in sources]
    for (folder, source), document in zip(sources, documents, strict=True):
        chosen = {layer: feature for layer in source.spans if (feature := uses.entities[folder, layer]) is not None}
        entity_layers.take_entities(source, chosen, document, settings.layers, tags)
    sorted_links = [link_roles.by_sort(source, settings.layers, settings.lexicon) for _, source in sources]
    for (_, source), sorts in zip(sources, sorted_links, strict=True):
        source.link_tally = {sort: len(links) for sort, links in sorts.items()}
    uses.link_tally = summed(source.link_tally for _, source in sources)
    uses.roles = link_roles.decide(uses.link_tally) | uses.roles
    for sort, links in (item for sorts in sorted_links for item in sorts.items()):
        role = uses.roles[sort]
        for link in links:
            link.role = role
    for (folder, source), document in zip(sources, documents, strict=True):
        _take_links(source, document, settings.layers, settings.lexicon)
        others = {layer for layer in source.spans if uses.entities[folder, layer] is None}
        _take_other_spans(source, others, document, settings.layers)
        for layer, size in source.unread.items():
            document.layers[layer, UNUSED] = size
        if unused := [f"{short(layer)} ({size})" for (layer, use), size in document.layers.items() if use == UNUSED]:
            message = (
                f"{counted(len(unused), 'layer')} not used: {', '.join(unused)}. kg.toml can name the layers to read."
            )
            document.problems.append(Problem("note", "layer not used", message))
    return documents


def _take_links(source: Cas, document: Document, settings: LayerSettings, words: Lexicon) -> None:
    for layer, links in source.links.items():
        if entity_layers.is_named(layer, settings.ignore):
            source.unread[layer] = len(links)
            continue
        document.links += links
        for role, size in Counter([_use(link.role, link.label) for link in links]).items():
            document.layers[layer, _USES.get(role, role)] = size
    for layer, chains in source.chains.items():
        role = link_roles.named_role(layer, None, settings, words) or "coreference"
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
