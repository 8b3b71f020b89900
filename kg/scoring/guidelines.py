"""What the guidelines rule out, as far as one document shows it and a build does not report it already."""

from difflib import get_close_matches
from functools import lru_cache

from kg.annotations import tags
from kg.annotations.document import UNLINKED
from kg.annotations.tags import ENTITY_KINDS
from kg.facts.mentions import Analysis, Mention

# Positions, degrees and native places stand on their own in a biography.
_HOSTS = {
    "name": ENTITY_KINDS,
    "title": {"person"},
    "qualifier": ENTITY_KINDS,
    "unit": {"organization"},
    "address_number": {"place"},
}
_LINKED_TYPES = ("pers.ind", "org", "loc", "event")


@lru_cache(maxsize=1024)
def _suggestion(tag: str) -> str:
    return "".join(f" Is it {close}?" for close in get_close_matches(tag.lower(), sorted(tags.concepts()), 1, 0.7))


def _tag(mention: Mention, analysis: Analysis) -> None:
    tag = mention.span.tag
    message = f"the tag “{tag}” is not in the tag set.{_suggestion(tag)}" if tag else "this span has no tag."
    analysis.report(mention, "warning", "unknown tag", message)


def _component(mention: Mention, analysis: Analysis) -> None:
    if not any(mention.enclosing(kind) for kind in _HOSTS[mention.kind]):
        hosts = "an entity" if len(_HOSTS[mention.kind]) > 1 else f"any {next(iter(_HOSTS[mention.kind]))}"
        message = f"the component {mention.span.tag} lies outside {hosts}. Tag the entity round it."
        analysis.report(mention, "warning", "component outside an entity", message)


def _link(mention: Mention, analysis: Analysis) -> None:
    span = mention.span
    concept, ids = span.meaning.concept or "", span.identifiers
    link = ids.wikidata or ids.mcbd or next(iter(ids.others), None)
    if not link or not concept:
        return
    if concept.startswith("comp."):
        kind, fault = "link on a component", "components are not linked. Move it to the entity."
    elif concept != "pers" and not concept.startswith(_LINKED_TYPES):
        kind, fault = "link on an unlinked type", "only persons, organisations, places and events are linked."
    elif mention.parent and any(mention.enclosing(kind) for kind in ENTITY_KINDS):
        kind, fault = "link on a nested entity", "nested entities are not linked."
    else:
        return
    analysis.report(mention, "warning", kind, f"this {span.tag} is linked to {link}, but {fault}")


def check(analysis: Analysis) -> None:
    """Adds its findings to the analysis's problems, with unknown tags span by span in place of their counts."""
    analysis.problems[:] = [problem for problem in analysis.problems if problem.kind != "unknown tag"]
    open_spans: list[Mention] = []
    for mention in analysis.mentions:
        if mention.id is None:
            continue
        open_spans = [other for other in open_spans if other.end > mention.start]
        for other in open_spans:
            if other.end < mention.end:
                message = (
                    f"“{mention.name}” crosses “{other.name}”. One span must lie inside the other, or apart from it."
                )
                analysis.report(mention, "warning", "crossing spans", message)
            elif (other.start, other.end, other.span.tag) == (mention.start, mention.end, mention.span.tag):
                analysis.report(mention, "warning", "repeated span", "this span is there twice. Delete one.")
        open_spans.append(mention)
        if not mention.span.meaning.known:
            _tag(mention, analysis)
        if mention.span.meaning.kind in _HOSTS and mention.kind in _HOSTS:
            _component(mention, analysis)
        if mention.span.identifiers is not UNLINKED:
            _link(mention, analysis)
