"""Each title in an article, with the body or the place that stands before it."""

from collections.abc import Iterator
from typing import NamedTuple

from kg.formats.tokens import Extent
from kg.names import specificity
from kg.tagging.press.passage import Passage

_LONGEST_BODY = 18
_TERM = "(?:{ordinal}?{numeral}+{term})$"
# Where a chapter is: known places, or a foreign town in transliteration.
WHERE = (
    "(?:{posted_to}|{places}{entry_place_endings}?|{press_short_places}|{press_worldwide}"
    "|{press_foreign}|{press_town})*"
)


class PressPost(NamedTuple):
    start: int  # of the whole phrase
    title: Extent
    body: Extent | None = None
    place: Extent | None = None
    refers_back: bool = False  # the body is 該社 or 本行
    body_of: PressPost | None = None  # an earlier post in the same list, whose body this one shares


def titles(passage: Passage) -> Iterator[Extent]:
    """Two titles in a row are one: 主席委員, 主任律師."""
    found: list[Extent] = []
    pattern, at = passage.words.pattern("{press_titles}"), 0
    while one := pattern.search(passage.text, at):
        # 該會董事 holds 董事, and not 會董.
        later = passage.after("{press_titles}", one.start() + 1)
        found.append((one.start() + 1, later) if later > one.end() else one.span())
        at = found[-1][1]
    floor = 0
    for (start, end), following in zip(found, [*found[1:], None], strict=False):
        if following and following[0] == end and passage.is_in("press_ranks", start, end):
            continue
        while (earlier := passage.before("press_ranks", start, floor)) < start:
            # The 華 of 中華 and the 大 of 交大 are no ranks.
            if start - earlier == 1 and not _is_rank(passage, earlier, start):
                break
            start = earlier
        yield start, end
        floor = end


def _is_rank(passage: Passage, start: int, end: int) -> bool:
    if not passage.is_in("press_doubtful_ranks", start, end):
        return True
    return not passage.is_han(start - 1) or any(
        passage.follows(name, start) for name in ("press_bodies", "press_breaks", "places")
    )


def body_before(passage: Passage, end: int, floor: int) -> Extent | None:
    """The body whose name ends here. It begins after a mark or a small word, and no earlier than `floor`."""
    text, limit = passage.text, max(floor, end - _LONGEST_BODY)
    known = next((start for start in range(limit, end) if text[start:end] in passage.known.bodies), None)
    start = ending = passage.before("press_bodies", end, floor)
    if ending < end and passage.is_written_as("press_not_bodies", end - 1):
        return None
    if known is None and (ending == end or _is_gathering(passage, end)):
        return None
    start = min(passage.before("press_federations", end, floor), start if known is None else known)
    sure = start if start < ending or known is not None else None
    while start > limit and passage.is_han(start - 1) and not passage.follows("press_breaks", start):
        start -= 1
    start = _from_last_place(passage, start, ending)
    if sure is not None and sure - start > 2 and not passage.fits(WHERE, start, sure):
        start = sure
    return (start, end) if 1 < end - start < _LONGEST_BODY else None


def _from_last_place(passage: Passage, start: int, end: int) -> int:
    """With no punctuation, a place is where a body's name begins, unless another body or place leads up to it."""
    for place in passage.words.pattern("(?:{places}|{press_worldwide})+").finditer(passage.text, start, end):
        first = place.start()
        joined = any(passage.follows(name, first) for name in ("bodies", "press_before_place", "entry_place_endings"))
        if first - start > 2 and not joined:
            start = first
    return start


def _is_gathering(passage: Passage, end: int) -> bool:
    """聚餐會 is a gathering, but 青年會 is no 年會 and 商務印書局 no 書局."""
    start = passage.before("press_gatherings", end)
    return start < end and start <= min(passage.before(name, end) for name in ("press_bodies", "press_federations"))


def _place_before(passage: Passage, end: int, floor: int) -> Extent | None:
    """A country may come before the place of the posting: 美國駐滬總領事."""
    for stop in (end, passage.before("entry_place_endings", end, floor), end - 1):
        if (start := passage.before("places", stop, floor)) < stop and passage.words.fullmatch(
            "{entry_place_endings}?", passage.text[stop:end]
        ):
            return start, end
    if end > floor and passage.is_in("press_short_places", end - 1, end) and not passage.follows("press_breaks", end):
        if (
            not passage.is_han(end - 2)
            or passage.follows("press_breaks", end - 1)
            or passage.follows("posted_to", end - 1)
        ):
            return end - 1, end
    if end > floor and passage.is_in("press_china", end - 1, end) and passage.follows("posted_to", end - 1):
        return end - 1, end
    return None


def _said_before(passage: Passage, end: int, floor: int) -> Extent | None:
    ending = passage.before("press_bodies", end, floor)
    start = passage.before("press_said", ending, floor)
    # The 本 of 日本 points to nothing.
    return (start, end) if start < ending < end and not passage.follows("places", ending) else None


def read(passage: Passage, title: Extent, floor: int) -> PressPost:
    """The phrase that ends in a title. It begins no earlier than `floor`."""
    start = end = title[0]
    end = passage.before("press_before_title", end, floor)
    if term := passage.words.pattern(_TERM).search(passage.text, max(floor, end - 6), end):
        end = term.start()
    ends = [end]
    if passage.is_in("press_heads", title[1] - 2, title[1]):
        # In 扶輪社長 one character serves the body and the title, and in 教育部長 the rank is a part of the body.
        shares = title[1] - start == 2 or not passage.follows("press_grades", title[1] - 2)
        if shares and (end == start or title[1] - start > 2):
            ends.insert(passage.follows("press_bodies", end) and title[1] - start == 2, title[1] - 1)
    for end in ends:
        own = (title[1] - 2, title[1]) if end > start else title
        if said := _said_before(passage, end, floor):
            return PressPost(said[0], own, said, refers_back=True)
        body = body_before(passage, end, floor)
        # 該社福州社員 names no 社福州社.
        if body and passage.follows("the_said", body[0]) and passage.is_in("press_bodies", body[0], body[0] + 1):
            continue
        # One character before 社長 is more likely the end of a verb than the name of a body.
        if body and (end <= start or body[1] - body[0] > 2 or passage.is_in("press_bodies", *body)):
            return PressPost(body[0], own, body)
    if place := _place_before(passage, min(ends), floor):
        first = passage.before("posted_to", place[0], floor)
        name = passage.text[slice(*place)]
        is_country = passage.words.meanings("places").get(name) == "loc.adm.nat"
        if first == place[0] and (is_country or passage.is_in("press_short_countries", *place)):
            # A 美國領事 does not serve in America, so the country is a part of the title.
            return PressPost(first, (first, title[1]))
        country = _place_before(passage, first, floor) if first < place[0] else None
        return PressPost(country[0] if country else first, title, place=place)
    return PressPost(min(start, *ends), title)


def antecedent(passage: Passage, post: PressPost) -> Extent | None:
    """The body that 該社 or a bare 社長 means, if the news item has named just one body of that kind before."""
    text, start = passage.text, post.start
    if post.body:
        own = passage.is_in("this", start, start + 1) and passage.is_in("press_correspondents", *post.title)
        if own or passage.is_in("press_ourselves", *post.body):
            return None
    ending = text[start + 1 : post.body[1]] if post.body else text[post.title[1] - 2]
    floor = passage.item_start(start)
    named: list[Extent] = []
    for after in range(floor + 1, start + 1):
        if text.endswith(ending, floor, after) and not (
            _said_before(passage, after, floor) or passage.follows("press_agencies", after)
        ):
            goes_on = passage.begins("{entry_no_ending}|{entry_society}|{press_not_endings}", after - 1)
            if not goes_on and (body := body_before(passage, after, floor)) and body[1] - body[0] > 2:
                named.append(body)
    names = [text[slice(*body)] for body in named]
    fullest = max(names, key=len, default="")
    if not names or specificity.is_anaphor(fullest, passage.words) or not all(map(fullest.endswith, names)):
        return None
    return named[names.index(fullest)]
