"""Which span layers hold entities, and which of their features is the tag."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from kg.annotations import identifiers
from kg.annotations.document import MACHINE, UNLINKED, Document, Span
from kg.annotations.tags import Meaning, Tags
from kg.formats.inception import cas
from kg.formats.inception.cas import Cas
from kg.problems import at
from kg.settings import LayerSettings

_BUILT_IN = cas.DKPRO + "ner."
_USUAL_TAG_FEATURES = ("value", "label", "tag", "type", "category", "class")
# For each layer of each folder or project: the feature with its tags ("" if none), or None if it holds no entities.
type EntityLayers = dict[tuple[str, str], str | None]
# Keys are (folder, layer) for its spans, and (layer, feature, sort) for the values of each sort that a feature has.
Tally = Counter[tuple[str, ...]]


def is_named(layer: str, names: Iterable[str]) -> bool:
    """By its full name, its short name, or the name of the link feature."""
    own = {layer.lower(), cas.short(layer).lower(), layer.rpartition(":")[2].lower()}
    return any(name.lower() in own for name in names)


@lru_cache(maxsize=4096)
def _sorts(value: str, meaning: Meaning) -> tuple[str, ...]:
    if value in ("true", "false", "", "NIL") or "://" in value or value.lstrip("Q").isdigit():
        return ("any",)
    return "any", "word", *["known tag"] * bool(meaning.concept), *["dotted tag"] * ("." in value and meaning.known)


def tally(folder: str, document: Cas, tags: Tags) -> dict[tuple[str, ...], int]:
    """The evidence of one document. Tallies add up, so batches and order cannot matter."""
    found: dict[tuple[str, ...], int] = {}
    for layer, spans in document.spans.items():
        found[folder, layer] = len(spans)
        for (feature, value), number in Counter([item for span in spans for item in span.features.items()]).items():
            for sort in _sorts(value, tags[value]):
                found[layer, feature, sort] = found.get((layer, feature, sort), 0) + number
    return found


def _tag_feature(layer: str, found: Tally, settings: LayerSettings) -> tuple[str, bool]:
    """The feature most likely to be the tag, and whether the layer is one of entities."""
    best = max(
        sorted(key[1] for key in found if key[0] == layer and key[2:] == ("word",)),
        key=lambda name: (
            found[layer, name, "known tag"],
            name.lower() in _USUAL_TAG_FEATURES,
            found[layer, name, "word"],
        ),
        default="",
    )
    has_tags = (
        found[layer, best, "dotted tag"] > 0 or 2 * found[layer, best, "known tag"] >= found[layer, best, "word"] > 0
    )
    if settings.tag_feature and found[layer, settings.tag_feature, "any"]:
        best = settings.tag_feature
    return best, is_named(layer, settings.entities) if settings.entities else has_tags or layer.startswith(_BUILT_IN)


def decide(found: Tally, settings: LayerSettings) -> EntityLayers:
    sizes: dict[str, dict[str, int]] = defaultdict(dict)
    for key, size in found.items():
        if len(key) == 2:
            sizes[key[0]][key[1]] = size
    layers = {layer for size in sizes.values() for layer in size if not is_named(layer, settings.ignore)}
    features = {layer: _tag_feature(layer, found, settings) for layer in layers}
    decided: EntityLayers = {}
    for folder, own in sizes.items():
        chosen = [layer for layer in layers & own.keys() if features[layer][1]]
        if not chosen and not settings.entities:
            # No tag is known, so the fullest layer is kept for the user to look at.
            chosen = sorted(layers & own.keys(), key=lambda layer: (not features[layer][0], -own[layer], layer))[:1]
        decided |= {(folder, layer): features[layer][0] if layer in chosen else None for layer in own}
    return decided


def _identify(span: Span, document: Document, settings: LayerSettings) -> None:
    span.machine = span.features.pop(MACHINE, "false") == "true"
    found = identifiers.read(span.features, settings.wikidata_feature, settings.mcbd_feature)
    span.identifiers, span.features = found.identifiers, dict(found.rest)
    for fault in found.faults:
        document.problems.append(at(span.start, span.end, "warning", "malformed id", f"{fault}. Correct the link."))


def take_entities(source: Cas, layers: dict[str, str], document: Document, settings: LayerSettings, tags: Tags) -> None:
    for layer, feature in sorted(layers.items()):
        meanings = tags.beside(span.features.get(feature) for span in source.spans[layer])
        for span in source.spans[layer]:
            span.tag = tag = span.features.pop(feature, None) or None
            span.meaning = meanings[tag]
            if span.features:
                _identify(span, document, settings)
        document.spans += source.spans[layer]
        document.layers[layer, f"entities, tagged in “{feature}”" if feature else "entities"] = len(source.spans[layer])


def take_ids(layer: str, spans: list[Span], document: Document, settings: LayerSettings) -> bool:
    """Ids on a layer of their own go to the entities with the same extent."""
    read = [(span, identifiers.read(span.features, settings.wikidata_feature, settings.mcbd_feature)) for span in spans]
    linked = [span for span, found in read if found.identifiers != UNLINKED]
    if not linked or not document.spans:
        return False
    entities = {(span.start, span.end): span for span in document.spans}
    entities |= {
        (span.start, span.end): span for span in document.spans if span.meaning.kind not in ("name", "unknown")
    }
    for span in linked:
        _identify(span, document, settings)
        entity = entities.get((span.start, span.end))
        if entity and entity.identifiers in (UNLINKED, span.identifiers):
            entity.identifiers = span.identifiers
        else:
            message = (
                f"a link on {cas.short(layer)} is left out: no unlinked entity has the same extent. Align the two."
            )
            document.problems.append(at(span.start, span.end, "warning", "id with no entity", message))
    document.layers[layer, "ids"] = len(linked)
    return True
