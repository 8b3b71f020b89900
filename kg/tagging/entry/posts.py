"""Lists of posts, each as a body or a place, and a title."""

from collections.abc import Iterable

from kg.tagging import naming
from kg.tagging.entry import bodies
from kg.tagging.entry.draft import Draft

TITLES_ALONE = "(?:{press_ranks}?{titles}(?<=\\w\\w){entry_joints}?){1,3}$"
_CLOSING = "(?:{entry_closing}|{entry_in_all}?{numeral}+{year})$"
_AFTER_TITLE = "{entry_joints}|{at}..$|" + _CLOSING
# 馮副總統 or 伍廷芳博士, whom the holder served.
_PATRON = (
    ".*(?:(?P<surname>{likeness_common_surnames}){entry_patron_ranks}|..{entry_patron_honorifics})"
    "(?!{entry_bodies}|{entry_after_rank})"
)
_BEFORE_TITLE = (
    ".*{entry_various}|{entry_several}{entry_endings_of_several}|{ordinal}?{numeral}+{term}"
    "|{entry_before_title}|{entry_and}"
)
_LONGEST_TITLE, _LONGEST_BARE_TITLE = 10, 5


def _runs_into_body(draft: Draft, start: int, first: int, after: int, title_starts: Iterable[int]) -> bool:
    """With no punctuation, a title is followed at once by the next body and its title."""
    if draft.topic != "posts" or draft.match("{entry_bodies_and_units}|{entry_after_no_title}", after, len(draft.text)):
        return False
    word = draft.text[first:after]
    if not draft.pattern("{entry_whole_titles}|.{entry_head}").fullmatch(word):
        if len(word) < 2 or not naming.body_length(draft.text[start:first], draft.words, word) == first - start > 2:
            return False
        if not draft.words.has("entry_whole_after_body", word):
            return False
    following = sorted(one for one in title_starts if one >= after)[:2]
    return any(naming.body_length(draft.text[after:one], draft.words) > 2 for one in following)


def _title_ends(draft: Draft, start: int, end: int) -> list[tuple[int, int]]:
    """The last word of each title. One that runs on into a longer title or a body, as in 委員會, is none."""
    text, pattern = draft.text, draft.pattern
    titles = list(pattern("(?=({entry_titles}))").finditer(text, start, end))
    if not titles:
        return []
    barred = {n for found in pattern("{entry_not_titles}").finditer(text, start, end) for n in range(*found.span())}
    found = {one.end(1): one.start() for one in reversed(titles) if one.end(1) - 1 not in barred}
    ends = []
    for after, first in sorted(found.items()):
        if found.get(after + 1, after) < after:
            continue  # the 會董 of 商會董事
        is_last = after == end or draft.match(_AFTER_TITLE, after, end)
        is_one_of_two = after - first > 1 and draft.match("{entry_second_titles}(?:$|{entry_joints})", after, end)
        if (
            is_last
            or (is_one_of_two and draft.words.has("entry_whole_after_body", text[first:after]))
            or _runs_into_body(draft, start, first, after, found.values())
        ):
            ends.append((first, after))
            start = after
    return ends


def _patron_end(draft: Draft, start: int, end: int) -> int | None:
    if not draft.search("{entry_patron_ranks}|{entry_patron_honorifics}", start, end):
        return None
    patron = draft.match(_PATRON, start, end)
    if patron and patron["surname"]:
        places = naming.places(draft.text[start:end], draft.words)
        if places and start + places[-1][1] >= patron.end("surname"):
            return None  # 江蘇都督
    return patron.end() if patron else None


def _editor(draft: Draft, start: int, end: int) -> int | None:
    """Where the title begins in 新青年編輯."""
    title = draft.search("{entry_editors}$", start + 3, end)
    if not title or draft.search("{a_certain}", start, title.start()):
        return None
    return None if draft.match("{entry_qualifiers}{1,6}$", start, title.start()) else title.start()


def _post(draft: Draft, start: int, last_word: int, end: int) -> None:
    text, words = draft.text, draft.words
    if (served := _patron_end(draft, start, end)) is not None:
        if draft.topic == "posts" and 2 <= end - served <= _LONGEST_TITLE and not draft.is_prose(served, end):
            draft.mark(served, end, "comp.func")
        return
    if is_suffix := end - last_word == 1:
        if last_word == start or words.has("entry_not_staff", text[last_word - 1]):
            return
        last_word -= 1  # the 會 of 會員 is the title's
    # 外交部長 is a title with no body, and in 上海大學校長 the body is whole.
    length = naming.body_length(text[start:last_word], words, text[last_word:end])
    length = length if length > 1 else 0  # 系主任
    if not length and (own := draft.match("{entry_own_school}", start, last_word)):
        length, title_start = 1, own.end()
    else:
        title_start = start + length
    places = [] if length else naming.places_of_post(text[start:last_word], text[last_word:end], words)
    if places:
        title_start = start + places[-1][1]
    if before := draft.match(_BEFORE_TITLE, title_start, last_word):
        title_start = before.end()
    if draft.is_prose(title_start, last_word + is_suffix) or draft.is_prose(start, start + length):
        return
    if length > bodies.LONGEST or end - title_start > _LONGEST_TITLE:
        return
    if draft.topic != "posts" and not (length > 2 and end - title_start <= _LONGEST_BARE_TITLE):
        return
    if length == 1:
        bodies.own_school(draft, start)
    elif length:
        bodies.named(draft, start, start + length)
    elif not places and (editor := _editor(draft, title_start, end)):
        draft.mark(title_start, editor, "prod.media")
        title_start = editor
    draft.mark_all(start, places)
    draft.mark(title_start, end, "comp.func")


def workplaces(draft: Draft, start: int, end: int) -> None:
    """Bodies in which someone served with no title. The build gives them to the subject unless they are linked."""
    for body in bodies.named(draft, start, end):
        if draft.relative:
            draft.label(draft.relative, body, "works_for")


def read(draft: Draft, start: int, end: int) -> None:
    for first, after in _title_ends(draft, start, end):
        if first >= start:
            _post(draft, start, first, after)
            draft.short_names = []
            joint = draft.match("{entry_joints}", after, end)
            start = joint.end() if joint else after
    if start == end or draft.topic not in ("posts", "workplaces") or draft.match(_CLOSING, start, end):
        return
    # What is left is a body whose title comes later, or one in which he served with none: 任開灤礦務局事.
    if affairs := draft.search("{affairs}$", start, end):
        workplaces(draft, start, affairs.start())
    elif draft.topic == "workplaces" or naming.body_length(draft.text[start:end], draft.words) >= end - start - 1:
        bodies.named(draft, start, end)
