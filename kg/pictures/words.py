"""Tags, the names of fields and what was left out, as a reader of an article would have them."""

import re
from collections.abc import Mapping
from functools import cache

from kg import resources
from kg.annotations.tags import NAMESPACE
from kg.display import SEVERAL

_DOTTED_TAG = re.compile(r"\b[a-z]+(?:\.[a-z]+)+\b")


@cache
def _tags() -> dict[str, str]:
    import pyoxigraph

    triples = pyoxigraph.parse(path=resources.shipped("ontology") / "tags.ttl")
    return {
        tag.value.removeprefix(NAMESPACE): label.value.lower()
        for tag, predicate, label, _ in triples
        if predicate.value.endswith("#prefLabel")
    }


def without_tags(text: str) -> str:
    """
    >>> without_tags("Only where type is org.busi.")
    'Only where type is business or bank.'
    """
    return _DOTTED_TAG.sub(lambda tag: _tags().get(tag[0], tag[0]), text)


def field_name(field: str) -> str:
    """
    >>> field_name("kg:birth_province")
    'birth province'
    """
    return field.removeprefix("kg:").replace("_", " ")


def value_name(field: str, value: object) -> str:
    """
    >>> value_name("type", "org | org.asso"), value_name("Sex", None)
    ('organisation + association or club', 'no value')
    """
    if value is None:
        return "no value"
    parts = str(value).split(SEVERAL)
    return " + ".join(_tags().get(one, one) if field_name(field).lower() == "type" else one for one in parts)


def left_out_sentence(left_out: Mapping[str, int]) -> str:
    """
    >>> left_out_sentence({"posts with no holder": 2, "posts outside the period": 1200})
    'Left out: posts with no holder (2); posts outside the period (1,200).'
    """
    reasons = "; ".join(f"{reason} ({number:,})" for reason, number in left_out.items())
    return f"Left out: {reasons}." if reasons else "No filter left anything out."
