"""The inside of a name: where a body ends and its title begins, its units, and the places in front."""

from functools import lru_cache

from kg.wording import Lexicon

type NameParts = list[tuple[int, int, str]]
_PLACE = "({entry_places}){entry_place_endings}?"
_NO_ENDING = "{entry_no_ending}|{entry_no_ending_either}|{entry_society}(?!$)"
_WORD_BEFORE = "(?:{entry_no_body}|{entry_various})$"


@lru_cache(maxsize=8192)
def body_length(name: str, words: Lexicon, following: str = "") -> int:
    """How much of what stands before a title's last word is a body."""
    ends = [
        found.end(1)
        for found in words.pattern(
            "(?=({entry_bodies_and_units}|{numeral}{entry_numbered_bodies}|^{the_said}{entry_short_endings}))"
        ).finditer(name)
        if (found.start() or len(found[1]) > 1 or found.end(1) == len(name))
        and not (len(found[1]) == 1 and words.pattern(_NO_ENDING).match(name + following, found.start()))
        and not words.pattern(_WORD_BEFORE).search(name, 0, found.end(1))
    ]
    # In 明遠啓德各大學 there are names, and in 上海各大學 only a place.
    if several := words.pattern("(.{2,}){entry_each}{entry_endings_of_several}").match(name):
        known = places(several[1], words)
        if not known or known[-1][1] < len(several[1]):
            ends.append(several.end())
    return max(ends, default=0)


@lru_cache(maxsize=8192)
def places(name: str, words: Lexicon) -> NameParts:
    """The known places with which a name begins."""
    found: NameParts = []
    status = words.pattern("{body_status}|{entry_before_place}").match(name)
    while place := words.pattern(_PLACE).match(name, found[-1][1] if found else status.end() if status else 0):
        found.append((*place.span(), words.meanings("entry_places")[place[1]] or "loc.adm"))
    return found


def places_of_post(name: str, title: str, words: Lexicon) -> NameParts:
    """The places with which a post begins. Whatever stands before a title such as 知縣 is one."""
    known = places(name, words)
    known = known if known and known[0][0] == 0 else []
    reached = known[-1][1] if known else 0
    is_local = words.has("entry_local_titles", title) and not words.search("{press_ranks}$|{entry_various}", name)
    if is_local and 2 <= len(name) - reached <= 4:
        return [*known, (reached, len(name), "loc.adm.town")]
    return known


@lru_cache(maxsize=8192)
def body(name: str, words: Lexicon) -> NameParts:
    """A body, its units and its places."""
    cuts = []
    for parent in words.pattern("{entry_parents}|{entry_railway}(?!{entry_after_railway})").finditer(name, 1):
        rest = name[parent.end() :]
        if len(rest) > 1 and words.pattern("{units}$").search(rest) and not words.has("entry_not_units", rest):
            cuts.append(parent.end())
    cuts = [cut for cut, following in zip(cuts, [*cuts[1:], len(name)], strict=False) if following - cut > 1]
    head = name[: cuts[0]] if cuts else name
    ending = words.pattern("{entry_bodies}$").search(head)
    found = [(0, len(name), (ending and words.meanings("entry_bodies")[ending[0]]) or "org")]
    found += [place for place in places(head, words) if place[1] < len(head)]
    for start, end in zip(cuts, [*cuts[1:], len(name)], strict=False):
        found.append((start, end, "comp.lev"))
        found += [
            (start + first, start + after, tag)
            for first, after, tag in places(name[start:end], words)
            if start + after < end
        ]
    return found


def origin(name: str, words: Lexicon) -> NameParts:
    """A birthplace: a town, with its province in front."""
    known = places(name, words)
    if known and known[0][1] == len(name):
        return known[:1]
    return [(0, len(name), "loc.adm.town"), *(known[:1] if known and known[0][0] == 0 else ())]
