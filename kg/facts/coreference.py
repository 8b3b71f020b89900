"""Which mentions of one document name the same thing."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from kg.annotations.document import UNLINKED, Span
from kg.annotations.tags import ENTITY_KINDS, Kind
from kg.facts.mentions import Analysis, Mention
from kg.names import specificity
from kg.names.folding import fold
from kg.wording import Lexicon


def connected[T: Hashable](groups: Iterable[Sequence[T]]) -> list[list[T]]:
    """Groups that share a member, joined."""
    group_of: dict[T, list[T]] = {}
    for members in groups:
        joined: list[T] = []
        for member in members:
            other = group_of.get(member) or [member]
            if other is not joined:
                if len(other) > len(joined):
                    joined, other = other, joined
                joined += other
                group_of.update(dict.fromkeys([*other, member], joined))
    return list({id(group): group for group in group_of.values()}.values())


def _candidates(span: Span, analysis: Analysis) -> list[tuple[float, Mention]]:
    """The entities that a chain's span may mean, each with the share of their extents that coincides."""
    own = analysis.by_span.get(span)
    if own and own.kind in ENTITY_KINDS:
        return [(1.0, own)]
    overlapping = list(analysis.overlapping(span.start, span.end))
    # 上海扶輪社長 as a whole is a position, and does not mean the club inside it.
    is_other = any(
        one.kind in ("position", "time") and (one.start, one.end) == (span.start, span.end) for one in overlapping
    )
    found = []
    for mention in overlapping:
        if mention.kind in ENTITY_KINDS and not mention.completions:
            share = (min(span.end, mention.end) - max(span.start, mention.start)) / (
                max(span.end, mention.end) - min(span.start, mention.start)
            )
            if mention.start <= span.start and span.end <= mention.end:
                # 該行 in 該行宜昌分行 is the bank, not the branch.
                fits = not any(child.kind == "unit" and child.start >= span.end for child in mention.children)
            else:
                is_owner = analysis.words.search("^{possessive}.", analysis.text[mention.end : span.end])
                fits = share >= 1 / 3 and not is_other and not is_owner
            if fits:
                found.append((share, mention))
    return found


def _mentions_of(chain: list[Span], analysis: Analysis, added: list[Mention]) -> list[list[Mention]]:
    """A chain's entities, by kind. A span with no entity under it becomes a mention of the chain's kind."""
    candidates = [_candidates(span, analysis) for span in chain]
    votes: Counter[Kind] = Counter()
    for found in candidates:
        for share, mention in found:
            votes[mention.kind] += share * share  # type: ignore[assignment]
    if not votes:
        if not all(span.meaning.kind in ("time", "position", "degree") for span in chain):
            message = "a coreference chain touches no person, body, place, event or work. Tag one of its spans."
            analysis.report(min(chain, key=lambda span: span.start), "note", "chain with no entity", message)
        return []
    kind = max(sorted(votes), key=votes.__getitem__)
    by_kind: dict[Kind, list[Mention]] = {kind: []}
    for span, found in zip(chain, candidates, strict=True):
        best = max(found, key=lambda one: (one[1].kind == kind, one[0]), default=None)
        if best and (best[1].kind == kind or best[0] == 1):
            mention = best[1]
        else:
            added.append(mention := Mention.of(Span(span.start, span.end), analysis.text, kind))
        analysis.by_span.setdefault(span, mention)
        by_kind.setdefault(mention.kind, []).append(mention)
        if mention.kind != kind:
            message = f"“{mention.name}” ({mention.kind}) corefers with a {kind}, and was not merged with it."
            analysis.report(mention, "warning", "chain of two kinds", message)
    return list(by_kind.values())


def announced_name(mention: Mention, analysis: Analysis) -> str | None:
    """The sort of further name that a 字, 號 or 原名 just before a mention announces."""
    before = analysis.between(mention.start - 20, mention.start)
    return specificity.name_type(before, analysis.words) if before else None


def _further_names(analysis: Analysis) -> Iterable[list[Mention]]:
    """In 王正廷　字儒堂 the text itself says that the two are one, with or without an arrow."""
    previous = None
    for mention in analysis.outermost:
        if previous and mention.kind in ("person", "name") and mention.start - previous.end < 24:
            gap = analysis.between(previous.end, mention.start)
            if analysis.words.fullmatch(r"\W*(?:{he}\W*)?{name_signs}{namely}?\W*", gap):
                mention.kind = "person"
                yield [previous, mention]
        previous = mention if mention.kind == "person" else None


def _apart_by_id(group: list[Mention], analysis: Analysis) -> list[list[Mention]]:
    """Two ids in one group are a conflict. Each mention without one stays with the linked mention before it."""
    for attribute in ("wikidata", "mcbd") if any(one.span.identifiers is not UNLINKED for one in group) else ():
        ids = [getattr(mention.span.identifiers, attribute) for mention in group]
        distinct = list(dict.fromkeys(filter(None, ids)))
        if len(distinct) > 1:
            message = (
                f"one coreference chain has the ids {' and '.join(map(str, distinct))}, so it was split. Correct one."
            )
            analysis.report(group[ids.index(distinct[1])], "warning", "chain with two ids", message)
            parts: dict[object, list[Mention]] = {}
            current = distinct[0]
            for mention, own in zip(group, ids, strict=True):
                current = own or current
                parts.setdefault(current, []).append(mention)
            return [split for part in parts.values() for split in _apart_by_id(part, analysis)]
    return [group]


def is_named(mention: Mention, words: Lexicon) -> bool:
    """Whether its own wording says who or what it is."""
    name = mention.name
    if mention.kind == "person":
        return specificity.is_full_person_name(name, words)
    if mention.kind == "organization" and len(name) < 2:
        return False
    return not specificity.is_anaphor(name, words) or any(child.kind == mention.kind for child in mention.children)


def is_short(mention: Mention, names: Iterable[str], words: Lexicon) -> bool:
    if mention.kind != "person":
        return len(mention.name) < 2 or any(specificity.is_short_for(mention.name, name) for name in names)
    key = fold(mention.name)
    return len(key) < 3 and any(
        key in (other := specificity.without_honorific(name, words)) and len(key) < len(other) < 5 for name in names
    )


def _best_name(group: list[Mention], analysis: Analysis) -> Mention:
    """The first mention that is a name in full. Arrows are not followed, since chains have none."""
    firsts = list({mention.name: mention for mention in reversed(group)}.values())[::-1]
    words = analysis.words
    named = [mention for mention in firsts if mention.id and is_named(mention, words)][:50] or firsts
    names = [mention.name for mention in named if not specificity.is_anaphor(mention.name, words)]

    def faults(one: Mention) -> tuple[bool, ...]:
        if one.kind == "person":
            return one.name not in names, bool(announced_name(one, analysis)), is_short(one, names, words)
        return one.name not in names, is_short(one, names, words), specificity.is_generic(one.name, words)

    return min(named, key=faults) if names else named[0]


def find_groups(analysis: Analysis) -> list[list[Mention]]:
    document = analysis.document
    chains = document.chains + [
        [link.source, link.target] for link in document.links if analysis.uses.get(link, link.role) == "coreference"
    ]
    added: list[Mention] = []
    groups = [group for chain in connected(chains) for group in _mentions_of(chain, analysis, added)]
    if added:
        analysis.mentions += added
        analysis.nest()
    return connected([*groups, *_further_names(analysis)])


def resolve(groups: list[list[Mention]], analysis: Analysis) -> None:
    """Give each mention that corefers its group. Mentions must have their full names by now."""
    for whole in groups:
        whole.sort(key=lambda mention: (mention.start, -mention.end))
        for group in _apart_by_id(whole, analysis):
            if len(group) > 1:
                best = _best_name(group, analysis)
                group.sort(key=lambda mention: mention is not best)
                for mention in group:
                    mention.group = group
