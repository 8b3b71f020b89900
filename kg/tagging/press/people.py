"""Where a personal name begins and ends, in text that has no spaces and often no punctuation."""

import re
from typing import NamedTuple

from kg.tagging.plain import IDEOGRAPH
from kg.tagging.press.passage import Passage

_LONGEST, _LONGEST_LATIN = 7, 40
_LATIN = re.compile(r"[a-z][a-z.．· '-]{1,36}[a-z]")
_NO_GIVEN_NAME = "{press_not_names}|{press_after_names}|{numeral}{2}|{numeral}{press_counted}"
# A longer text that stops with no mark was cut off, perhaps in the middle of a name.
_SHORTEST_EXCERPT = 80
_IN_LIST = "{press_list_marks}|{press_list_ends}"
_BEFORE_HONORIFIC = "(" + IDEOGRAPH + "{1,7}?|" + IDEOGRAPH + " " + IDEOGRAPH + "){press_honorifics}"


class PressName(NamedTuple):
    start: int
    end: int
    after: int  # the end of its honorific, if it has one
    given: tuple[int, int] | None = None  # where a title parts the given name from the surname


def surname_end(passage: Passage, start: int) -> int:
    if passage.is_in("compound_surnames", start, start + 2):
        return start + 2
    if not passage.is_in("press_surnames", start, start + 1):
        return start
    return start + (not passage.is_written_as("likeness_kept_surnames", start))


def is_likely_surname(passage: Passage, start: int, end: int) -> bool:
    return start >= 0 and (
        surname_end(passage, start) == end
        and (
            not passage.is_in("press_doubtful_surnames", start, end)
            or passage.is_in("press_likely_surnames", start, end)
        )
    )


def _count(passage: Passage, name: str, start: int, end: int) -> int:
    return sum(map(passage.words.meanings(name).__contains__, passage.text[start:end]))


def _could_be_name(passage: Passage, start: int, end: int) -> bool:
    return (
        all(map(passage.is_han, range(start, end)))
        and _count(passage, "press_not_in_names", start, end) == _count(passage, "press_rare_in_names", start, end)
        and not passage.is_in("places", start, end)
        and not passage.begins("{press_titles}", start)
    )


def ends_here(passage: Passage, at: int) -> bool:
    """Whether what follows shows that a name has ended. In an unpunctuated list, that is the next title."""
    return (
        not passage.is_han(at)
        or passage.begins("{press_after_names}|{places}|{press_ranks}?{press_titles}", at)
        or passage.after("{press_ranks}", at) > at + 1
    )


def _is_chinese(passage: Passage, start: int, end: int, closed: bool) -> bool:
    """`closed` says that the words around it mark both its ends, so that its own characters need prove less."""
    given = surname_end(passage, start)
    if given == start or not 0 < end - given < 3:
        return False
    common, likely = _count(passage, "press_given", given, end), is_likely_surname(passage, start, given)
    if end - given == 1:
        return closed and likely and common == 1
    return (common == 2 and (closed or likely)) or (common == 1 and closed and likely)


def _is_plainly_chinese(passage: Passage, start: int) -> bool:
    """Three characters that are a name wherever they stand."""
    return (
        _is_chinese(passage, start, start + 3, closed=False)
        and _could_be_name(passage, start, start + 3)
        and not passage.begins("{press_not_names}|{places}", start)
    )


def _is_foreign(passage: Passage, start: int, end: int) -> bool:
    two_chinese = _is_plainly_chinese(passage, start) and _is_plainly_chinese(passage, start + 3)
    return end - start > 1 and _count(passage, "press_foreign", start, end) == end - start and not two_chinese


def _with_honorific(passage: Passage, start: int) -> PressName | None:
    """An honorific vouches for the name before it, even where OCR has spoilt or lost a character."""
    found = passage.words.pattern(_BEFORE_HONORIFIC).match(passage.text, start)
    if not found:
        return None
    end, has_surname = found.end(1), surname_end(passage, start) > start
    if " " in found[1]:
        fits = has_surname
    elif not _could_be_name(passage, start, end):
        fits = False
    elif has_surname and end - surname_end(passage, start) < 3:
        fits = end - start != 2 or not passage.is_in("press_not_names", start, end)
    else:
        usual = max(_count(passage, name, start, end) for name in ("press_foreign", "press_given"))
        fits = usual >= end - start - 1 > 0 and not passage.begins("{press_not_names}|{press_leads}", start)
        fits = fits or _is_foreign(passage, start, end)
    return PressName(start, end, found.end()) if fits else None


def _as_elsewhere(passage: Passage, start: int, end: int) -> int:
    """A long run of transliteration may be two names. The first ends where the text elsewhere gives it an honorific."""
    for shorter in range(start + 2, end - 2):
        for repeat in re.finditer(passage.text[start:shorter], passage.text):
            if passage.begins("{press_honorifics}", repeat.end()):
                return shorter
    return end


def _by_its_characters(passage: Passage, start: int) -> int | None:
    if passage.begins("{press_not_names}", start):
        return None
    ends = [end for end in range(start + 2, start + _LONGEST + 1) if _could_be_name(passage, start, end)]
    closed = [end for end in ends if ends_here(passage, end)]
    if start + 3 in closed and passage.after("{press_after_names}", start + 3) > start + 4:
        closed = [end for end in closed if end <= start + 3]
    for end in reversed(closed):
        # The last character may be the next word: 王平到會, 克銀漢代表.
        if end - 1 in closed and passage.after("{press_after_names}", end - 1) > end:
            continue
        if _is_chinese(passage, start, end, closed=True) or _is_foreign(passage, start, end):
            end = _as_elsewhere(passage, start, end)
            clipped = passage.is_cut(end) and not passage.begins("{press_honorifics}|{press_callings}", end + 1)
            clipped = clipped or end == len(passage.text) > _SHORTEST_EXCERPT
            return None if end - start == 2 and clipped else end
    return next((end for end in ends if _is_chinese(passage, start, end, closed=False)), None)


def _in_latin_letters(passage: Passage, start: int) -> PressName | None:
    """The Chinese must go on after it, or it may be clipped, or be a title's translation."""
    found = _LATIN.match(passage.text, start)
    if not found or not passage.written(start).isupper() or not passage.is_han(start - 1):
        return None
    if not passage.begins("{press_after_names}|{press_list_marks}", found.end()):
        return None
    return PressName(start, found.end(), passage.after("{press_honorifics}", found.end()))


def at(passage: Passage, start: int) -> PressName | None:
    """The name that begins here."""
    if not passage.is_han(start):
        return _in_latin_letters(passage, start)
    name = _with_honorific(passage, start)
    if not name:
        ends = range(min(start + _LONGEST, len(passage.text)), start + 1, -1)
        known = next((end for end in ends if passage.text[start:end] in passage.known.people), 0)
        end = max(known, _by_its_characters(passage, start) or 0)
        name = PressName(start, end, end) if end else None
    return None if name and passage.begins("{press_relatives}", name.after) else name


def starts_here(passage: Passage, start: int) -> bool:
    return not passage.is_han(start - 1) or any(passage.follows(name, start) for name in ("press_leads", "bodies"))


def before(passage: Passage, after: int, floor: int) -> PressName | None:
    """The name that ends here, with or without an honorific. It begins no earlier than `floor`."""
    end = passage.before("press_honorifics", after, floor)
    for latin in _LATIN.finditer(passage.text, max(end - _LONGEST_LATIN, floor), end):
        if latin.end() == end and _in_latin_letters(passage, latin.start()):
            return PressName(latin.start(), end, after)
    for start in range(max(end - _LONGEST, floor), end):
        if end - start > 2 and passage.text[start:end] in passage.known.people:
            return PressName(start, end, after)
        is_small_word = passage.is_in("press_rare_in_names", start, start + 1) and passage.follows(
            "press_leads", start + 1
        )
        if is_small_word or not starts_here(passage, start) or passage.is_cut(start - 1):
            continue
        if end < after:
            if (name := _with_honorific(passage, start)) and name.after == after:
                return name
        elif passage.text[start:end] in passage.known.people or (
            _could_be_name(passage, start, end)
            and not passage.begins("{press_not_names}|{places}", start)
            and (_is_chinese(passage, start, end, closed=True) or _is_foreign(passage, start, end))
        ):
            return PressName(start, end, after)
    return None


def plainly_before(passage: Passage, end: int, floor: int) -> PressName | None:
    """A name before a title that more often follows a body, and so needs a name that leaves no doubt."""
    start = end - 3
    if start >= floor and (
        passage.text[start:end] in passage.known.people
        or (
            starts_here(passage, start)
            and _is_plainly_chinese(passage, start)
            and not passage.follows("press_bodies", end)
        )
    ):
        return PressName(start, end, end)
    return None


def around(passage: Passage, start: int, end: int, floor: int) -> PressName | None:
    """A surname before a title, and the given name after it if there is one: 孔部長, 吳市長鐵成."""
    first = start - 2 if passage.is_in("compound_surnames", start - 2, start) else start - 1
    if first < floor or surname_end(passage, first) != start:
        return None
    surname, text = passage.text[first:start], passage.text
    if surname + text[end : end + 2] in passage.known.people and passage.is_han(end + 1):
        return PressName(first, start, end + 2, (end, end + 2))
    opens = passage.is_in("press_sure_surnames", first, start) or (
        (starts_here(passage, first) or passage.follows("places", first)) and not passage.is_cut(first - 1)
    )
    # A surname after a surname is a given name: 董俞律師.
    if first > floor and is_likely_surname(passage, first - 1, first) and starts_here(passage, first - 1):
        return None
    if not opens or not is_likely_surname(passage, first, start) or passage.is_in("press_short_places", first, start):
        return None
    for after in (end + 2, end + 1):
        if (
            _count(passage, "press_given", end, after) == after - end
            and _could_be_name(passage, end, after)
            and not passage.begins(_NO_GIVEN_NAME, end)
            and ends_here(passage, after)
            and (after - end == 2 or not passage.is_han(after))
        ):
            return PressName(first, start, after, (end, after))
    return PressName(first, start, end)


def listed(passage: Passage, first: PressName, limit: int) -> list[PressName]:
    """A name and those listed after it, up to `limit`. One that a verb follows begins a new clause."""
    names = [first]
    while True:
        start = passage.after(" ?{press_list_marks} ?", names[-1].after)
        if start == names[-1].after and not _is_plainly_chinese(passage, start):
            break
        name = at(passage, start)
        if not name or name.after > limit or (name.end - name.start < 2):
            break
        goes_on = name.after == limit or _is_plainly_chinese(passage, name.after)
        if passage.is_han(name.after) and not (goes_on or passage.begins(_IN_LIST, name.after)):
            break
        names.append(name)
    return names
