"""An article's posts as spans and links, in the manner of the ENP-China guidelines."""

from kg.annotations.document import Document, Link, Span
from kg.formats.tokens import Extent
from kg.tagging import naming
from kg.tagging.known_names import KnownNames
from kg.tagging.press import holders, posts
from kg.tagging.press.holders import Holding
from kg.tagging.press.passage import Passage
from kg.tagging.press.people import PressName
from kg.tagging.press.posts import PressPost
from kg.wording import Lexicon

_CHAPTER = posts.WHERE + "({press_federations})"


class _Marker:
    def __init__(self, document: Document, passage: Passage) -> None:
        self.document, self.passage = document, passage
        self.spans: dict[tuple[int, int, str], Span] = {}
        self.people: dict[PressName, Span] = {}

    def mark(self, start: int, end: int, tag: str) -> Span:
        if (start, end, tag) not in self.spans:
            self.spans[start, end, tag] = span = self.passage.plain.span(start, end, tag)
            self.document.spans.append(span)
        return self.spans[start, end, tag]

    def body(self, extent: Extent) -> Span:
        """A chapter holds the name of its federation, which makes it a part of that: 上海扶輪社."""
        name, words = self.passage.text[slice(*extent)], self.passage.words
        found = naming.body(name, words)
        if chapter := words.pattern(_CHAPTER).match(name):
            found.append((*chapter.span(1), "org.asso"))
            if len(name) - chapter.end() > 1:
                found += [(*chapter.span(), "org.asso"), (chapter.end(), len(name), "comp.lev")]
        whole, *_ = (self.mark(extent[0] + start, extent[0] + end, tag) for start, end, tag in found)
        return whole

    def employer(self, post: PressPost) -> Span | None:
        if post.place:
            known = naming.places(self.passage.text[slice(*post.place)], self.passage.words)
            return self.mark(*post.place, known[0][2] if known else "loc.adm")
        if post.body_of:
            return self.employer(post.body_of)
        if post.body and not post.refers_back:
            return self.body(post.body)
        points_back = post.body or self.passage.fits("{press_grades}*{press_own_heads}", *post.title)
        if not points_back or not (meant := posts.antecedent(self.passage, post)):
            return None
        named = self.body(meant)
        if not post.body:
            return named
        said = (*post.body, str(named.tag))
        if said not in self.spans:
            self.document.links.append(Link(self.mark(*said), named, role="coreference"))
        return self.spans[said]

    def person(self, name: PressName, post: PressPost | None) -> Span:
        """The person's span takes in a post that stands beside the name."""
        if name not in self.people:
            start, end = name.start, name.after
            if post:
                start, end = min(start, post.start), max(end, post.title[1])
            self.people[name] = self.mark(start, end, "pers.ind")
            self.mark(name.start, name.end, "comp.name")
            if name.given:
                self.mark(*name.given, "comp.name")
            elif self.passage.after("{press_honorifics}", name.end) == name.after > name.end:
                self.mark(name.end, name.after, "comp.title")
        return self.people[name]

    def holding(self, holding: Holding) -> None:
        post, (first, *others) = holding.post, holding.names
        ends = [self.person(first, post if holding.beside else None), *(self.person(name, None) for name in others)]
        start, end = post.title
        # The build looks for 前 before a title, so in 爲前扶輪社長 the title must take in the body.
        if not holding.beside and post.body and post.body[1] > start and self.passage.follows("former", post.start):
            start = post.start
        title = self.mark(start, end, "comp.func")
        self.document.links += [Link(title, one, role="position") for one in filter(None, [self.employer(post), *ends])]

    def spelling(self, name: PressName) -> str:
        text = self.passage.text
        return text[name.start : name.end] + (text[slice(*name.given)] if name.given else "")

    def join_surnames(self, holdings: list[Holding]) -> None:
        """朱君 is the one 朱 who was named before, and 吳市長 the one 吳 who is called 市長."""
        named: dict[str, dict[tuple[str, str], PressName]] = {}  # by surname, and then by spelling and title
        held = [(name, self.passage.text[slice(*one.post.title)]) for one in holdings for name in one.names]
        for name, title in held:
            if len(spelling := self.spelling(name)) > 1:
                named.setdefault(spelling[0], {}).setdefault((spelling, title), name)
        for name, title in dict(held).items():
            by_title = name.after > name.end and not self.passage.begins("{press_honorifics}", name.end)
            meant = {
                spelling: other
                for (spelling, own), other in named.get(self.spelling(name), {}).items()
                if (own == title if by_title else other.start < name.start)
            }
            if len(meant) == 1:
                self.document.links.append(Link(self.people[name], self.people[meant.popitem()[1]], role="coreference"))


def _without_clipped(passage: Passage, holdings: list[Holding]) -> list[Holding]:
    """Excerpts overlap, so a phrase that the edge of one has clipped may stand whole in the next."""
    text = passage.text
    extents = [
        (min(one.post.start, one.names[0].start), max(one.post.title[1], one.names[-1].after)) for one in holdings
    ]
    phrases = {text[start:end] for start, end in extents}

    def is_clipped(start: int, end: int) -> bool:
        phrase = text[start:end]
        opens, closes = not text[max(start - 1, 0) : start].strip(), not text[end : end + 1].strip()
        return (opens or closes) and any(
            other != phrase and ((opens and other.endswith(phrase)) or (closes and other.startswith(phrase)))
            for other in phrases
        )

    return [one for one, extent in zip(holdings, extents, strict=True) if not is_clipped(*extent)]


def annotate(document: Document, words: Lexicon, known: KnownNames) -> None:
    passage = Passage(document.text, words, known)
    marker, holdings = _Marker(document, passage), _without_clipped(passage, holders.find(passage))
    for holding in holdings:
        marker.holding(holding)
    marker.join_surnames(holdings)
