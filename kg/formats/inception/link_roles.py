"""What each arrow is for: by the settings, by its name or label, or by what lies at its ends."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from kg.annotations.document import Link, Role
from kg.annotations.tags import CLAIM_KINDS
from kg.dates import numerals
from kg.formats.inception.cas import Cas, short
from kg.formats.inception.entity_layers import is_named
from kg.names import specificity
from kg.names.folding import clean, fold
from kg.settings import LayerSettings

_DISCONTINUITY = re.compile(
    "discont|same.?span|fragment|split|continu|不[連连][續续]|非[連连][續续]|[斷断][續续]", re.I
)
_COREFERENCE = re.compile(
    "co.?r[eé]f|anaph|^ana$|anteced|alias|same.?(?:as|entity)|^(?:same|ident\\w*)$|[共同回]指|指代", re.I
)
_NUMBERS = re.compile(
    r"(?:(?:spell|link|no|n°|第)\W*|[#(]|[a-z]+[ _.-]?)?(\d{1,3}(?:[,;、+&\s]+\d{1,3})*)(?:[.)次任]|\.0)?", re.I
)
_NEAR = 40  # characters within which the pieces of one name lie


def _numbers(value: str) -> tuple[int, ...] | None:
    """
    >>> _numbers("2"), _numbers("①"), _numbers("1, 3"), _numbers("二"), _numbers("0"), _numbers("date")
    ((2,), (1,), (1, 3), (2,), (), None)
    """
    value = unicodedata.normalize("NFKC", value).strip()
    if found := _NUMBERS.fullmatch(value):
        return tuple(sorted({int(number) for number in re.findall(r"\d+", found[1])} - {0}))
    return (numerals.number(value),) if re.fullmatch("[一二三四五六七八九十]", value) else None


@lru_cache(maxsize=4096)
def _read(features: tuple[tuple[str, str], ...], number_feature: str | None) -> tuple[str | None, tuple[int, ...]]:
    """A link's label and its spell numbers."""
    labels, numbers = [], ()  # type: tuple[list[str], tuple[int, ...]]
    for name, value in features:
        found = _numbers(value) if number_feature in (None, name) else None
        if found is not None:
            numbers = numbers or found
        elif value == "true":
            labels.append(name)
        elif value not in ("", "false"):
            labels.append(value)
    return " ".join(labels) or None, numbers


@lru_cache(maxsize=4096)
def named_role(layer: str, label: str | None, settings: LayerSettings) -> Role | None:
    """The role that the settings or a telling name give."""
    chosen: list[tuple[Role, tuple[str, ...]]] = [
        ("other", settings.ignore),
        ("position", settings.positions),
        ("coreference", settings.coreference),
        ("discontinuity", settings.discontinuity),
    ]
    for name in filter(None, (label, layer)):
        for role, names in chosen:
            if is_named(name, names):
                return role
    # A bridging link joins a part to its whole, not two mentions of one thing.
    if label and re.match("bridg", label, re.I):
        return "other"
    for name in filter(None, (label, short(layer))):
        if _DISCONTINUITY.search(name):
            return "discontinuity"
        if _COREFERENCE.search(name):
            return "coreference"
    return None


def _looks_like(link: Link, text: str) -> Role:
    first, second = sorted((link.source, link.target), key=lambda span: span.start)
    kinds = {first.meaning.kind, second.meaning.kind} - {"unknown", "name"}
    if len(kinds) > 1 or first.end > second.start:
        return "other"
    one, other = clean(text[first.start : first.end]), clean(text[second.start : second.end])
    if specificity.is_anaphor(one) or specificity.is_anaphor(other) or fold(one) == fold(other):
        return "coreference"
    before = clean(text[max(first.end, second.start - 24) : second.start])
    if specificity.name_type(before) or before.endswith(("卽", "即", "稱", "称")):
        return "coreference"
    if specificity.is_short_for(one, other) or specificity.is_short_for(other, one):
        return "coreference"
    # The first piece lacks a word for its kind, which the second supplies.
    if second.start - first.end <= _NEAR and specificity.is_office_words(fold(other)):
        if not specificity.generic_ending(one) or specificity.is_generic(one) or len(one) < 4:
            return "discontinuity"
    return "other"


def assign(documents: Sequence[Cas], settings: LayerSettings) -> None:
    """Give every link its role. Links that share a layer and a label are taken to be of one sort, if most look it."""
    unsure: dict[tuple[str, str | None], list[Link]] = defaultdict(list)
    with_positions = set()
    for document in documents:
        for layer, links in document.links.items():
            of_layer = named_role(layer, None, settings)
            for link in links:
                role = of_layer
                if link.features:
                    link.label, link.numbers = _read(tuple(link.features.items()), settings.number_feature)
                    role = named_role(layer, link.label, settings) if link.label else role
                if role:
                    link.role = role
                elif (link.source.meaning.kind in CLAIM_KINDS) != (link.target.meaning.kind in CLAIM_KINDS):
                    link.role = "position"
                    with_positions.add((layer, link.label))
                else:
                    link.role = _looks_like(link, document.text)
                    unsure[layer, link.label].append(link)
    for sort, links in unsure.items():
        if sort in with_positions:
            continue  # one layer for everything: each link has only its own looks to go by
        votes = Counter(link.role for link in links)
        role, count = max(sorted(votes.items()), key=lambda vote: (vote[1], vote[0] != "other"))
        mixed = min(votes["coreference"], votes["discontinuity"]) * 10 > len(links)
        for link in links:
            if role == "other" or 2 * count < len(links):
                link.role = link.role if sort[1] is None else "other"
            elif link.role == "other" or not mixed:
                link.role = role
