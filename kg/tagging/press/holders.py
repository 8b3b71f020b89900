"""Who holds each post: the name after it, around it or before it."""

from typing import NamedTuple

from kg.formats.tokens import Extent
from kg.tagging.press import people, posts
from kg.tagging.press.passage import Passage
from kg.tagging.press.people import PressName
from kg.tagging.press.posts import PressPost

_CAREER_REACH = 60
_BETWEEN_POSTS = "{press_list_marks}*{press_adverbs}?(?:{press_appointed}|{press_also})?{former}? ?"


class Holding(NamedTuple):
    post: PressPost
    names: list[PressName]
    beside: bool  # the first name and the post are one phrase, with no verb between


class _Reader:
    def __init__(self, passage: Passage) -> None:
        self.passage, self.titles = passage, list(posts.titles(passage))
        self.found: list[Holding] = []
        self.floor = 0  # what lies before this has been read
        self.waiting: list[PressPost] = []  # posts before a 兼, whose holder is yet to come

    def after(self, post: PressPost, limit: int) -> list[PressName]:
        """社長某某, 理事某某、某某等."""
        passage, end = self.passage, post.title[1]
        is_bare = post.start == post.title[0] and passage.is_in("press_envoys", *post.title)
        starts = dict.fromkeys([passage.after(" ?{press_before_holder}? ?", end), end])
        name = next(filter(None, (people.at(passage, start) for start in starts)), None)
        if not name or (is_bare and name.after == name.end):
            return []
        # What looks like a name may begin the next post: 主席爲華德公司經理.
        if name.after == name.end and passage.begins("{press_long_bodies}", name.end):
            return []
        is_apart = passage.text[end] == " " and passage.is_han(name.after) and name.after == name.end
        if name.after > limit or (is_apart and not people.plainly_before(passage, name.end, name.start)):
            return []
        if passage.follows("press_shared_titles", end) or passage.begins("{press_deputy}", post.title[0]):
            return people.listed(passage, name, limit)
        return [name]

    def before(self, title: Extent) -> PressName | None:
        """華德主教, 孔部長, 吳市長鐵成."""
        passage = self.passage
        if passage.is_in("press_envoys", *title) or passage.is_in("press_members", *title):
            return None
        if passage.follows("press_callings", title[1]):
            whole = people.before(passage, title[0], self.floor)
        else:
            whole = people.plainly_before(passage, title[0], self.floor)
        if whole:
            return None if passage.is_in("press_not_after_names", *title) else whole
        return people.around(passage, *title, self.floor)

    def last_named(self, verb: int) -> list[PressName]:
        """The one person whom the item has called 某君 since the last post: 費君生長蘇州歷任…."""
        passage = self.passage
        floor = max(passage.item_start(verb), self.floor, verb - _CAREER_REACH)
        honorifics = list(passage.words.pattern("{press_honorifics}").finditer(passage.text, floor, verb))
        if len(honorifics) != 1 or passage.words.pattern("{press_someone_else}").search(passage.text, floor, verb):
            return []
        name = people.before(passage, honorifics[0].end(), floor)
        return [name] if name else []

    def subject(self, post: PressPost) -> list[PressName]:
        """某某任社長, 推某某爲會長, and the further posts of 歷任…、…."""
        passage, end = self.passage, post.title[1]
        start = passage.before("former", post.start, self.floor)
        is_closed = not passage.is_han(end) or passage.begins("{press_after_posts}", end)
        if not is_closed and not post.body:
            return []
        if (
            self.found
            and not (last := self.found[-1]).beside
            and passage.fits(_BETWEEN_POSTS, last.post.title[1], start)
        ):
            if not passage.begins("{press_list_marks}", last.post.title[1]):
                return last.names if post.body or start > last.post.title[1] else []
            # After a mark, a title that goes on with a verb is the subject of a new clause.
            return last.names if is_closed else []
        verb = passage.before("press_appointed", start, self.floor)
        if verb == start and (verb := passage.before("press_appointed", post.start, self.floor)) == post.start:
            return []
        adverb = passage.before("press_adverbs", verb, self.floor)
        for stop in dict.fromkeys([adverb, verb]):
            stop -= passage.fits("[、，]", stop - 1, stop)
            if self.found and self.found[-1].names[-1].after == stop:
                return self.found[-1].names[-1:]
            if name := people.before(passage, stop, self.floor):
                return [name]
        return self.last_named(verb) if passage.begins("{press_career}", verb) else []

    def with_body(self, post: PressPost) -> PressPost:
        """In 社長某某、書記某某 the second officer has the body of the first."""
        passage, last = self.passage, self.found[-1] if self.found else None
        if post.body or post.place or not last or not last.beside or not (last.post.body or last.post.body_of):
            return post
        listed = passage.fits(" ?{press_list_marks}? ?", last.names[-1].after, post.start)
        if listed and passage.fits("{press_grades}*{press_officers}", *post.title):
            return post._replace(body_of=last.post.body_of or last.post)
        return post

    def read(self, title: Extent, limit: int) -> None:
        passage = self.passage
        post = posts.read(passage, title, self.floor)
        if self.waiting and not passage.fits("{press_also}{former}?", self.waiting[-1].title[1], post.start):
            self.waiting = []
        names, name = self.after(post, limit), self.before(title)
        # 鐵成 after 吳市長 is a given name, though it could be a name by itself.
        if name and (not names or (name.given and name.after >= names[0].after and names[0].end - names[0].start < 3)):
            owner = posts.read(passage, (name.start, name.start), self.floor)
            post, names = owner._replace(title=title), [name]
        if names:
            self.found += [Holding(one, names, beside=True) for one in (*self.waiting, self.with_body(post))]
            self.waiting = []
        elif names := self.subject(post):
            self.found.append(Holding(post, names, beside=False))
        elif passage.begins("{press_also}", title[1]):
            self.waiting.append(post)
        self.floor = max([title[1], *(name.after for name in names)])


def find(passage: Passage) -> list[Holding]:
    reader = _Reader(passage)
    limits = [start for start, _ in reader.titles[1:]] + [len(passage.text)]
    for title, limit in zip(reader.titles, limits, strict=False):
        if title[0] >= reader.floor:
            reader.read(title, limit)
    return reader.found
