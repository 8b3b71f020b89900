"""Which span layers hold entities, and which of their features is the tag."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from kg.annotations import identifiers
from kg.annotations.document import MACHINE, UNLINKED, Document, Span
from kg.annotations.tags import Tags
from kg.formats.inception import cas
from kg.formats.inception.cas import Cas
from kg.problems import at
from kg.settings import LayerSettings

_USUAL_TAG_FEATURES = ("value", "label", "tag", "type", "category", "class")
_SAMPLE = 500  # spans of a layer that are enough to tell what it is


def is_named(layer: str, names: Iterable[str]) -> bool:
    """By its full name, its short name, or the name of the link feature."""
    own = {layer.lower(), cas.short(layer).lower(), layer.rpartition(":")[2].lower()}
    return any(name.lower() in own for name in names)


def _tag_feature(spans: Sequence[Span], tags: Tags) -> tuple[str | None, bool]:
    """The feature most likely to be the tag, and whether its values show the layer to be one of entities."""
    values: dict[str, Counter[str]] = defaultdict(Counter)
    for span in spans:
        for feature, value in span.features.items():
            if value not in ("true", "false", "", "NIL") and "://" not in value and not value.lstrip("Q").isdigit():
                values[feature][value] += 1
    known = {name: sum(n for value, n in seen.items() if tags[value].concept) for name, seen in values.items()}
    best = max(
        sorted(values),
        key=lambda name: (known[name], name.lower() in _USUAL_TAG_FEATURES, values[name].total()),
        default=None,
    )
    if best is None:
        return None, False
    specific = any("." in value and tags[value].known for value in values[best])
    return best, specific or 2 * known[best] >= values[best].total()


def detect(
    documents: Sequence[tuple[str, Cas]], settings: LayerSettings, tags: Tags
) -> dict[str, dict[str, str | None]]:
    """For each collection (a folder or project), its entity layers with their tag features."""
    samples: dict[str, list[Span]] = defaultdict(list)
    sizes: dict[str, Counter[str]] = {collection: Counter() for collection, _ in documents}
    for collection, document in documents:
        for layer, spans in document.spans.items():
            sizes[collection][layer] += len(spans)
            samples[layer] += spans[: _SAMPLE - len(samples[layer])]
    features, recognised = {}, set()
    for layer, spans in samples.items():
        if not is_named(layer, settings.ignore):
            feature, convincing = _tag_feature(spans, tags)
            named = settings.tag_feature and any(settings.tag_feature in span.features for span in spans)
            features[layer] = settings.tag_feature if named else feature
            if settings.entities:
                convincing = is_named(layer, settings.entities)
            if convincing or (not settings.entities and layer.startswith(cas.DKPRO + "ner.")):
                recognised.add(layer)
    found = {}
    for collection, size in sizes.items():
        layers = recognised.intersection(size)
        if not layers and not settings.entities:
            # No tag is known, so the fullest layer is kept for the user to look at.
            ranked = sorted(features.keys() & size, key=lambda layer: (not features[layer], -size[layer], layer))
            layers = set(ranked[:1])
        found[collection] = {layer: features[layer] for layer in layers}
    return found


def _identify(span: Span, document: Document, settings: LayerSettings) -> None:
    span.machine = span.features.pop(MACHINE, "false") == "true"
    found = identifiers.read(span.features, settings.wikidata_feature, settings.mcbd_feature)
    span.identifiers, span.features = found.identifiers, dict(found.rest)
    for fault in found.faults:
        document.problems.append(at(span.start, span.end, "warning", "malformed id", f"{fault}. Correct the link."))


def take_entities(
    source: Cas, layers: dict[str, str | None], document: Document, settings: LayerSettings, tags: Tags
) -> None:
    for layer in sorted(layers.keys() & source.spans):
        feature = layers[layer] or ""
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
