"""What each arrow is for: by the settings, by its name or label, or by what lies at its ends."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import lru_cache
from typing import Literal, NamedTuple

from kg.annotations.document import Link, Role, Span
from kg.annotations.tags import CLAIM_KINDS
from kg.dates import numerals
from kg.formats.inception.cas import Cas, short
from kg.formats.inception.entity_layers import is_named
from kg.names import specificity
from kg.names.folding import clean, fold
from kg.settings import LayerSettings
from kg.wording import BUILT_IN, Lexicon, fold_text, labels

_NUMBERS = (
    r"(?:(?:{link_before_number}|{ordinal})\W*|[#(]|[a-z]+[ _.-]?)?"
    r"(\d{1,3}(?:[,;、+&\s]+\d{1,3})*)(?:[.)]|{link_after_number}|\.0)?"
)
_PROPERTY = re.compile(r"P(?:6|\d{2,})")  # of Wikidata, as DocRED labels its links, and no spell number
_NEAR = 40  # characters within which the pieces of one name lie
# What a link seems to be by itself. "two names" joins two different names in full, and "open name" does too, but the
# first might go on in the second. Neither is ever taken for coreference on a guess.
Look = Role | Literal["two names", "open name"]


class Sort(NamedTuple):
    """Links that are read alike."""

    layer: str
    label: str | None
    look: Look


def _numbers(value: str, words: Lexicon = BUILT_IN) -> tuple[int, ...] | None:
    """
    >>> _numbers("2"), _numbers("①"), _numbers("1, 3"), _numbers("二"), _numbers("0"), _numbers("date")
    ((2,), (1,), (1, 3), (2,), (), None)
    """
    value = unicodedata.normalize("NFKC", value).strip()
    if found := words.pattern(_NUMBERS).fullmatch(fold_text(value)):
        return tuple(sorted({int(number) for number in re.findall(r"\d+", found[1])} - {0}))
    return (numerals.number(value),) if words.has("link_numerals", value) else None


@lru_cache(maxsize=4096)
def _read(
    features: tuple[tuple[str, str], ...], number_feature: str | None, words: Lexicon
) -> tuple[str | None, tuple[int, ...]]:
    """A link's label and its spell numbers."""
    said: list[str] = []
    numbers: tuple[int, ...] = ()
    for name, value in features:
        found = _numbers(value, words) if number_feature in (None, name) and not _PROPERTY.fullmatch(value) else None
        if found is not None:
            numbers = numbers or found
        elif value == "true":
            said.append(name)
        elif value not in ("", "false"):
            said.append(value)
    # A remark beside "org" leaves it a link from a position. Beside WORKS_AS it may deny the label, so it joins it.
    plain = (one for one in said if labels.meaning(one, words) == "guidelines")
    whole = " ".join(said)
    is_known = any(labels.meaning(one, words) not in (None, "guidelines") for one in said)
    return (whole if is_known else next(plain, whole)) or None, numbers


@lru_cache(maxsize=4096)
def named_role(layer: str, label: str | None, settings: LayerSettings, words: Lexicon) -> Role | None:
    """The role that the settings or a telling name give."""
    chosen: list[tuple[Role, tuple[str, ...]]] = [
        ("other", settings.ignore),
        ("position", settings.positions),
        ("coreference", settings.coreference),
        ("discontinuity", settings.discontinuity),
    ]
    meaning = labels.meaning(label, words) if label else None
    for name in filter(None, (label, layer)):
        for role, names in chosen:
            if is_named(name, names):
                return role
        if meaning not in (None, "guidelines"):
            return "coreference" if meaning == "same" else "other"
    for name in filter(None, (label, short(layer))):
        key = labels.key(name)
        told = {role for word, role in words.meanings("link_names").items() if word in key}
        told.add(words.meanings("link_whole_names").get(key, ""))
        for role in ("other", "discontinuity", "coreference"):
            if role in told:
                return role
    return None


def _is_full_name(span: Span, name: str, words: Lexicon) -> bool:
    if span.meaning.kind == "person":
        return specificity.is_full_person_name(name, words)
    return len(name) > 1 and not specificity.is_anaphor(name, words) and not specificity.is_generic(name, words)


def _is_short_form(span: Span, brief: str, full: str, words: Lexicon) -> bool:
    """北大 is short for 北京大學, and 鶴汀 for 沈鶴汀. But 中國銀行 is not 中國農民銀行, nor 王明 王德明."""
    stands_alone = _is_full_name(span, brief, words) and (
        span.meaning.kind == "person" or specificity.generic_ending(brief, words)
    )
    return fold(full).endswith(fold(brief)) if stands_alone else specificity.is_short_for(brief, full)


def _announces_name(before: str, is_person: bool, words: Lexicon) -> bool:
    """Whether the words before a name say that it is a further one. 父名 and 其妻字 announce somebody else's."""
    if is_person and words.search(r"(?:^|\W){this}?{kin_signs}|{kin_signs}\w\W*$", before):
        return False
    return bool(specificity.name_type(before, words) or words.search("{link_also_called}$", before))


def _look(link: Link, text: str, words: Lexicon) -> Look:
    if (link.source.meaning.kind in CLAIM_KINDS) != (link.target.meaning.kind in CLAIM_KINDS):
        return "position"
    first, second = sorted((link.source, link.target), key=lambda span: span.start)
    kinds = {first.meaning.kind, second.meaning.kind} - {"unknown", "name"}
    if len(kinds) > 1:
        return "other"
    one, other = clean(text[first.start : first.end]), clean(text[second.start : second.end])
    is_near = 0 <= second.start - first.end <= _NEAR
    if first.end <= second.start:
        if specificity.is_anaphor(one, words) or specificity.is_anaphor(other, words) or fold(one) == fold(other):
            return "coreference"
        if _announces_name(clean(text[max(first.end, second.start - 24) : second.start]), "person" in kinds, words):
            return "coreference"
        if _is_short_form(first, one, other, words) or _is_short_form(second, other, one, words):
            return "coreference"
    # The first piece lacks a word for its kind, which the second supplies.
    if is_near and specificity.is_office_words(fold(other), words):
        if not specificity.generic_ending(one, words) or specificity.is_generic(one, words) or len(one) < 4:
            return "discontinuity"
    if fold(one) != fold(other) and _is_full_name(first, one, words) and _is_full_name(second, other, words):
        is_open = is_near and "person" not in kinds and not specificity.generic_ending(one, words)
        return "open name" if is_open else "two names"
    return "other"


def by_sort(document: Cas, settings: LayerSettings, words: Lexicon) -> dict[Sort, list[Link]]:
    """Each link, with its label and numbers filled in, under its sort."""
    found: dict[tuple[str, str | None, Look], list[Link]] = defaultdict(list)
    for layer, links in document.links.items():
        of_layer = named_role(layer, None, settings, words)
        for link in links:
            role = of_layer
            if link.features:
                link.label, link.numbers = _read(tuple(link.features.items()), settings.number_feature, words)
                role = named_role(layer, link.label, settings, words) if link.label else role
                # A label that we do not know is a relation of its own, whatever its ends look like.
                if not role and link.label and not link.numbers and not labels.meaning(link.label, words):
                    role = "other"
            found[layer, link.label, role or _look(link, document.text, words)].append(link)
    return {Sort(*sort): links for sort, links in found.items()}


def _alone(look: Look) -> Role:
    return "other" if look in ("two names", "open name") else look


def _role(sort: Sort, votes: Counter[Role]) -> Role:
    """Links that share a layer and a label have one role, if most look it. `votes` counts their looks."""
    own = _alone(sort.look)
    if votes["position"]:
        return own  # one layer for everything: each link has only its own looks to go by
    usual, count = max(sorted(votes.items()), key=lambda vote: (vote[1], vote[0] != "other"))
    if usual == "other" or 2 * count < votes.total():
        return own if sort.label is None else "other"
    if sort.look == "two names" or (sort.look == "open name" and usual == "coreference"):
        return "other"
    if own == "other":
        return usual
    is_mixed = min(votes["coreference"], votes["discontinuity"]) * 10 > votes.total()
    return own if is_mixed else usual


def decide(tally: Counter[Sort]) -> dict[Sort, Role]:
    votes: dict[tuple[str, str | None], Counter[Role]] = defaultdict(Counter)
    for sort, number in tally.items():
        votes[sort.layer, sort.label][_alone(sort.look)] += number
    return {sort: _role(sort, votes[sort.layer, sort.label]) for sort in tally}
