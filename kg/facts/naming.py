"""The full name of a mention: a person's name pieces joined, and discontinuous names completed."""

from kg.facts.coreference import announced_name
from kg.facts.mentions import Analysis, Mention
from kg.names import specificity
from kg.names.folding import HAN, join

_NOT_THE_NAME = frozenset({"title", "position", "degree", "qualifier", "demonym"})


def name_person(person: Mention, analysis: Analysis) -> None:
    """吳市長鐵成 is 吳鐵成: the name pieces, or with none marked, what the other components leave."""
    children = person.children
    pieces = [child for child in children if child.kind == "name"]
    if len(pieces) == 1:
        person.name = pieces[0].name
    elif pieces:
        person.name = join(pieces[0].name, *(piece.name for piece in pieces[1:] if not announced_name(piece, analysis)))
    elif any(child.kind in _NOT_THE_NAME for child in children):
        cuts = [
            person.start,
            *(edge for child in children if child.kind != "person" for edge in (child.start, child.end)),
            person.end,
        ]
        left = [analysis.between(start, end).strip(" ,，、.") for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
        person.name = (
            join(*(piece for piece in left if piece and not analysis.words.fullmatch("{not_in_names}+", piece)))
            or person.name
        )


def tell_wives_apart(analysis: Analysis) -> None:
    """沈鶴汀夫人 keeps her title in her name, and so does Mrs. Paul Wren where Paul Wren is named too."""
    people = [one for one in analysis.mentions if one.kind == "person"]
    titles = {
        person: child
        for person in people
        for child in person.children
        if child.kind in ("title", "qualifier")
        if analysis.words.has("wife_titles", child.name)
    }
    others = {person.name for person in people if person not in titles} if titles else ()
    for person, title in titles.items():
        pieces = [child for child in person.children if child.kind == "name"]
        if len(pieces) > 1 and pieces[0].start < title.start < pieces[-1].start:
            continue  # 蔣夫人宋美齡 has a name of her own
        if title.start > person.start and HAN.search(title.name):
            person.name = join(person.name, title.name)
        elif person.name in others:
            person.name = join(title.name, person.name)


def _piece(mention: Mention) -> Mention:
    """An arrow may end on the name inside an entity, and mean the entity."""
    return mention.parent if mention.kind == "name" and mention.parent else mention


def complete(analysis: Analysis) -> None:
    """安定 and 宗文, each joined to 中學堂, are 安定中學堂 and 宗文中學堂. The shared piece alone is no entity."""
    later: dict[Mention, list[Mention]] = {}
    earlier: dict[Mention, list[Mention]] = {}
    for link in analysis.document.links:
        if link.role == "discontinuity":
            for end in (link.source, link.target):
                if end not in analysis.by_span:
                    analysis.by_span[end] = Mention.of(end, analysis.text, "unknown")
            first, second = sorted(
                (_piece(analysis.by_span[end]) for end in (link.source, link.target)), key=lambda one: one.start
            )
            if first is second or second in later.get(first, ()):
                continue
            if first.end > second.start:
                message = f"“{first.name}” and “{second.name}” overlap, so they were not joined as pieces of one name."
                analysis.report(second, "warning", "overlapping pieces", message)
                continue
            later.setdefault(first, []).append(second)
            earlier.setdefault(second, []).append(first)
    for first in sorted(later, key=lambda mention: -mention.start):
        seconds = sorted(later[first], key=lambda mention: mention.start)
        if len(seconds) > 1 or first.kind == "unknown" != seconds[0].kind:
            # A shared beginning: 北京大學 with 文學院 and 法學院.
            first.completions = seconds
            for second in seconds:
                second.name = join(first.name, second.name)
                second.completions = None
        else:
            first.name = join(first.name, _ending(first, seconds[0], earlier[seconds[0]], analysis))
    for mention in earlier.keys() | later.keys():
        if mention.completions:
            mention.completions = _completed(mention)


def _ending(first: Mention, second: Mention, firsts: list[Mention], analysis: Analysis) -> str:
    """What the second piece adds. In 滬寗及滬杭甬鐵路 it may be a whole name, which lends only its last word."""
    whole = first.kind == second.kind == "organization" and not specificity.is_generic(second.name, analysis.words)
    if whole and analysis.words.fullmatch(
        "(?:[、，,·]|{and})+", analysis.between(max(one.end for one in firsts), second.start)
    ):
        if ending := specificity.generic_ending(second.name, analysis.words):
            return ending
    second.completions = firsts
    return second.name


def _completed(piece: Mention) -> list[Mention]:
    found: list[Mention] = []
    waiting, seen = [piece], {piece}
    while waiting:
        for other in waiting.pop().completions or ():
            if other not in seen:
                seen.add(other)
                (waiting if other.completions else found).append(other)
    return sorted(found, key=lambda mention: mention.start)
