"""The labelled links of a document. Each step takes those that it can read, and what none takes is reported."""

from kg.annotations.document import Link
from kg.annotations.tags import ENTITY_KINDS
from kg.facts.mentions import Analysis, Arrow, Mention
from kg.wording import labels

UNUSED = "unused"
# What a link was taken for: its `role` in the table `links`, and the words of the report.
_USES = {
    "tenure": "tenures",
    "study": "studies",
    "kinship": "kinship",
    "relation": "relations under this label",
    "fact": "facts",
    "coreference": "coreference",
    UNUSED: "not used, and listed among the problems",
}


def whole(mention: Mention) -> list[Mention]:
    """What a link to this mention means: the entity round a name, the date round a year, or completed names."""
    if mention.kind == "name" and mention.parent:
        mention = mention.parent
    while mention.kind == "time" and mention.parent and mention.parent.kind == "time":
        mention = mention.parent
    return mention.completions or [mention]


def _may_corefer(link: Link) -> bool:
    kinds = {link.source.meaning.kind, link.target.meaning.kind} - {"name", "unknown"}
    return len(kinds) < 2 and kinds <= ENTITY_KINDS


def collect(analysis: Analysis) -> None:
    """Discontinuous names must be complete by now."""
    ignored = {name.lower() for name in analysis.settings.layers.ignore}
    for link in analysis.document.links:
        if not link.label or link.role in ("position", "discontinuity"):
            continue
        meaning = labels.meaning(link.label, analysis.words)
        if link.role == "coreference" and meaning != "same":
            continue
        analysis.uses[link] = UNUSED
        if link.label.lower() in ignored:
            continue
        source, target = analysis.by_span.get(link.source), analysis.by_span.get(link.target)
        if source and target:
            analysis.arrows += [Arrow(link, meaning, one, other) for one in whole(source) for other in whole(target)]
        if meaning == "same" and _may_corefer(link):
            analysis.uses[link] = "coreference"


def report_unused(link: Link, analysis: Analysis, reason: str) -> None:
    source, target = (analysis.between(end.start, min(end.end, end.start + 40)) for end in (link.source, link.target))
    label = f" “{link.label}”" if link.label else ""
    message = f"the link{label} from “{source}” to “{target}” gives no fact: {reason}"
    analysis.report(link.source, "note", "link not used", message)


def _reason(link: Link, analysis: Analysis) -> str:
    if (link.label or "").lower() in map(str.lower, analysis.settings.layers.ignore):
        return "kg.toml says to ignore it."
    ends = [analysis.by_span.get(end) for end in (link.source, link.target)]
    for end in ends:
        if end is None:
            return "one of its ends is not tagged as an entity. Tag it."
        if end.record is None and end.kind not in ("position", "degree"):
            return (
                f"“{end.name}” is no person, body, place, event or work, and the label gives no fact about these two. "
                "kg.toml can give it a meaning under [links]."
            )
    if all(end and end.record for end in ends) or labels.meaning(link.label or "", analysis.words) == "same":
        return "its ends are not two entities."
    return "the title has no holder, or has several for whom it might stand. Link it to one person."


def account(analysis: Analysis) -> None:
    """Report each link that gave nothing, and count what each label was taken for."""
    layers = analysis.document.layers
    for link, use in analysis.uses.items():
        if use == UNUSED:
            report_unused(link, analysis, _reason(link, analysis))
        key = f"links labelled “{link.label}”", _USES[use]
        layers[key] = layers.get(key, 0) + 1
