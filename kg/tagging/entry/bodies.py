"""Bodies in a clause: alone, in a list, run together, sharing an ending, or named before."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kg.annotations.document import Span
from kg.tagging import naming
from kg.tagging.entry.draft import Draft
from kg.tagging.plain import GLYPH

LONGEST = 26
# 滬寧及滬杭甬鐵路
_PAIR = "(" + GLYPH + "{2,4}){entry_shared_and}(" + GLYPH + "{2,4}?){entry_both}?({entry_shared_endings})$"
# 安定宗文兩中學堂, 啓德培貞等大學
_SEVERAL = "(?P<heads>.{2,}?)(?P<word>{entry_several}+|(?<=^....){entry_both})(?P<ending>{entry_endings_of_several})$"
_NO_PART = "(?:{ordinal}?{numeral}+{entry_session}|{entry_before_body})*"
_THE_SAID = "{entry_this}(?:{entry_bodies}|{entry_short_endings})"


def _said_before(draft: Draft, ending: str) -> Span | None:
    """The last body of the sort that 該校 or 該行 means."""
    latest_first = draft.bodies[::-1]
    if draft.words.has("entry_the_school", ending):
        fitting = [span for _, span in latest_first if span.tag == "org.edu"]
    else:
        fitting = [span for name, span in latest_first if name.endswith(ending)]
        fitting += [
            span for name, span in latest_first if ending in name and draft.words.has("entry_short_endings", ending)
        ]
    return fitting[0] if fitting else None


def _one(draft: Draft, start: int, end: int) -> Span | None:
    name = draft.text[start:end]
    found = naming.body(name, draft.words)
    # 某公司 is no name. A school is marked all the same, or its degree would go to the school before.
    if draft.match("{a_certain}", start, end) and found[0][2] != "org.edu":
        return None
    said = draft.match(_THE_SAID, start, end)
    if len(name) == 1 or (said and said.end() == end):
        earlier = _said_before(draft, name[1:] or name)
        span = draft.mark(start, end, earlier.tag or "org" if earlier else found[0][2])
        draft.join(span, earlier)
    elif said and (earlier := _said_before(draft, said[0][1:])):
        span = draft.mark(start, end, found[0][2])
        draft.join(draft.mark(*said.span(), earlier.tag or "org"), earlier)
        draft.mark(said.end(), end, "comp.lev")
    else:
        draft.bodies.append((name, span := draft.mark_nested(start, found)))
    return span


def _heads(draft: Draft, start: int, end: int) -> list[tuple[int, int]]:
    """Short names with nothing between them are of two characters each, after a place or 國立."""
    if joint := draft.search("{entry_and}", start + 2, end - 2):
        return [*_heads(draft, start, joint.start()), *_heads(draft, joint.end(), end)]
    places, status = naming.places(draft.text[start:end], draft.words), draft.match("{body_status}", start, end)
    own = start + places[0][1] if places and end - start > 4 else status.end() if status else start
    if end - own < 4 or (end - own) % 2 or draft.search("{entry_foreign_sounds}{2}", own, end):
        return [(start, end)]
    return [(start, own + 2), *((first, first + 2) for first in range(own + 2, end, 2))]


def _sharing(draft: Draft, heads: list[tuple[int, int]], first: int, end: int) -> list[Span]:
    tag = naming.body(draft.text[first:end], draft.words)[0][2]
    ending, spans = draft.mark(first, end, tag), [draft.mark(*head, tag) for head in heads]
    for span in spans:
        draft.join(span, ending, "discontinuity")
    return spans


def _shared_from(draft: Draft, pair: re.Match[str]) -> int:
    """In 上海及蘇州中西書院, the two differ only in their places."""
    first, second = (naming.places(pair[n], draft.words) for n in (1, 2))
    is_place = bool(first) and first[-1][1] == len(pair[1])
    return pair.start(2) + second[-1][1] if is_place and second else pair.start(3)


def _marked(draft: Draft, start: int, end: int) -> list[Span]:
    name, waiting = draft.text[start:end], draft.short_names
    if several := draft.pattern(_SEVERAL).match(name):
        heads, stop = several["heads"], start + several.end("heads")
        if naming.body_length(heads, draft.words) == len(heads) > 2:
            return named(draft, start, stop)  # 中國公學等處
        places = naming.places(heads, draft.words)
        if draft.words.has("entry_each", several["word"]) and places and places[-1][1] == len(heads) and not waiting:
            return []
        own = [(start, stop)] if waiting and len(heads) <= 4 else _heads(draft, start, stop)
        return _sharing(draft, [*waiting, *own], start + several.start("ending"), end)
    if lines := draft.match("({entry_lines})({entry_lines})({entry_railway})$", start, end):
        return _sharing(draft, [*waiting, lines.span(1), lines.span(2)], lines.start(3), end)
    if pair := draft.match(_PAIR, start, end):
        ending = _shared_from(draft, pair)
        return _sharing(draft, [*waiting, pair.span(1), (pair.start(2), ending)], ending, end)
    return [span for extent in _run_together(draft, start, end) if (span := _one(draft, *extent))]


def _run_together(draft: Draft, start: int, end: int) -> Iterator[tuple[int, int]]:
    """明遠大學國立滬濱大學 is two bodies, since no university is part of another."""
    for status in draft.pattern("{body_status}").finditer(draft.text, start + 4, end):
        if draft.search("{entry_schools}$|{entry_peers}$", start, status.start()):
            yield from _run_together(draft, start, status.start())
            start = status.start()
    sorts = draft.words.meanings("entry_peers")
    endings = list(draft.pattern("{entry_peers}").finditer(draft.text, start + 2, end))
    for ending, following in pairwise(endings):
        is_named = following.start() - ending.end() >= 2 and ending.start() - start >= 2
        if is_named and sorts[ending[0]] == sorts[following[0]]:
            if not draft.search("{entry_dependent}", ending.end(), following.end()):
                yield start, ending.end()
                start = ending.end()
    yield start, end


def named(draft: Draft, start: int, end: int) -> list[Span]:
    """Marks the bodies with which a stretch begins, perhaps joined by 及."""
    spans: list[Span] = []
    for joint in (*draft.pattern("{entry_joints}").finditer(draft.text, start, end), None):
        stop = joint.start() if joint else end
        if (before := draft.match(_NO_PART, start, stop)) and stop - before.end() > 1:
            start = before.end()
        length = naming.body_length(name := draft.text[start:stop], draft.words)
        if 0 < length <= LONGEST and (not joint or length == len(name)):
            if not draft.is_prose(start, start + length):
                spans += _marked(draft, start, start + length)
            start = joint.end() if joint else end
    return spans


def own_school(draft: Draft, start: int) -> None:
    """The 校 of 校中."""
    _one(draft, start, start + 1)
