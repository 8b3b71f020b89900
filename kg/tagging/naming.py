"""The inside of a name: where a body ends and its title begins, its units, and the places in front."""

from kg.wording import Lexicon

Found = list[tuple[int, int, str]]
_PLACE = "({places}){entry_place_endings}?"
_NO_ENDING = "{entry_no_ending}|{entry_society}(?!$)"
_WORD_BEFORE = "(?:{entry_no_body}|{entry_each}(?:(?!{entry_study}).){1,2})$"


def body_length(name: str, words: Lexicon, following: str = "") -> int:
    """How much of what stands before a title's last word is a body."""
    ends = [
        found.end(1)
        for found in words.pattern("(?=({bodies_and_units}))").finditer(name)
        if (found.start() or len(found[1]) > 1 or found.end(1) == len(name))
        and not (len(found[1]) == 1 and words.pattern(_NO_ENDING).match(name + following, found.start()))
        and not words.pattern(_WORD_BEFORE).search(name, 0, found.end(1))
    ]
    return max(ends, default=0)


def places(name: str, words: Lexicon) -> Found:
    """The known places with which a name begins."""
    found: Found = []
    status = words.pattern("{body_status}|{entry_before_place}").match(name)
    while place := words.pattern(_PLACE).match(name, found[-1][1] if found else status.end() if status else 0):
        found.append((*place.span(), words.meanings("places")[place[1]] or "loc.adm"))
    return found


def body(name: str, words: Lexicon) -> Found:
    """A body, its units and its places."""
    cuts = []
    for parent in words.pattern("{entry_parents}|{entry_railway}(?!{entry_after_railway})").finditer(name, 1):
        rest = name[parent.end() :]
        if len(rest) > 1 and words.pattern("{units}$").search(rest) and not words.has("entry_not_units", rest):
            cuts.append(parent.end())
    cuts = [cut for cut, following in zip(cuts, [*cuts[1:], len(name)], strict=False) if following - cut > 1]
    head = name[: cuts[0]] if cuts else name
    ending = words.pattern("{bodies}$").search(head)
    found = [(0, len(name), (ending and words.meanings("bodies")[ending[0]]) or "org")]
    found += [place for place in places(head, words) if place[1] < len(head)]
    for start, end in zip(cuts, [*cuts[1:], len(name)], strict=False):
        found.append((start, end, "comp.lev"))
        found += [
            (start + first, start + after, tag)
            for first, after, tag in places(name[start:end], words)
            if start + after < end
        ]
    return found


def origin(name: str, words: Lexicon) -> Found:
    """A birthplace: a town, with its province in front."""
    known = places(name, words)
    if known and known[0][1] == len(name):
        return known[:1]
    return [(0, len(name), "loc.adm.town"), *(known[:1] if known and known[0][0] == 0 else ())]
