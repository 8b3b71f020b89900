"""The layers, features and values in written documents, for the settings file that declares them to an editor."""

from kg.formats.inception.cas import Cas, short

Vocabulary = set[tuple[str, str, str]]


def of(cas: Cas) -> Vocabulary:
    """Layers go by their short names. One that is used at all has an entry with no feature."""
    found = {(short(layer), "", "") for layer in (*cas.spans, *cas.links, *cas.chains)}
    for layers in (cas.spans, cas.links):
        for layer, annotations in layers.items():
            said = {pair for one in annotations for pair in one.features.items()}
            found |= {(short(layer), feature, value) for feature, value in said}
    return found


def features(words: Vocabulary, layer: str) -> list[str]:
    return sorted({feature for owner, feature, _ in words if owner == short(layer) and feature})


def values(words: Vocabulary, layer: str, feature: str) -> list[str]:
    return sorted(value for *key, value in words if key == [short(layer), feature])
