"""Who's Who entries in Chinese, read by their grammar: a heading, and then clauses that each say one thing."""

import re
from collections.abc import Iterable

from kg.annotations.document import Document, Link, Span
from kg.dates.spotting import BARE_YEAR, DATE
from kg.tagging import naming
from kg.tagging.plain import Plain
from kg.wording import Lexicon, with_additions

# Templates for `Lexicon.pattern`. The lists that they name are in wording/data/languages/zh.txt.
_HAN = "[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff●□]"
_AFTER_HEADING = r"[\s】〕，。（]|{entry_style}" + _HAN + "{2}|{year}{numeral}|$"
_HEADING = r"[\s【〔]*(?P<name>" + _HAN + "{2,4}?)(?P<title>{entry_heading_titles})?(?=" + _AFTER_HEADING + ")"
_OTHER_NAME = "{other_names}(" + _HAN + "{1,4})$"
_KIN = "{entry_relatives}{entry_named}?(?!{entry_not_relatives})(" + _HAN + "{2,3})$"
_BORN = "{born}{at}(" + _HAN + "{2,9})$"
_NATIVE = "{entry_registered}?(" + _HAN + "{2,8}){entry_native}$"
_LEAD = "{entry_lead}*"
_INNER_VERB = "{entry_inner_verbs}|{entry_bare_verbs}(?!{entry_no_post})"
_SENT = "{entry_after_verb}|{entry_sent_to}(?:{entry_countries}(?!{entry_not_country})|.{2,3}?(?={entry_world}))"
_CLOSING = "(?:{entry_closing}|{entry_in_all}?{numeral}+{year})$"
# Two names with one ending: 滬寧及滬杭甬鐵路, or 安定宗文兩中學堂.
_SHARED = (
    "(" + _HAN + "{2,4}){entry_shared_and}(" + _HAN + "{2,4}?){entry_both}?({entry_shared_endings})$"
    "|(..)(..){entry_both}(..{entry_hall}?)$"
)
_CLAUSE = re.compile(r"[^。，、；：！？（）【】「」『』《》\s]+")
_LONGEST_BODY, _LONGEST_TITLE, _LONGEST_CLAUSE = 26, 10, 400


class _Entry:
    def __init__(self, document: Document, words: Lexicon) -> None:
        self.document, self.words, self.plain = document, words, Plain(document.text)
        self.text, self.pattern = self.plain.text, words.pattern
        self.subject: Span | None = None
        self.bodies: list[tuple[str, Span]] = []
        self.studied = False  # after which nobody's kin are named
        self.topic = ""  # what a clause with no verb goes on with: posts, study, an address or works

    def mark(self, start: int, end: int, tag: str) -> Span:
        self.document.spans.append(span := self.plain.span(start, end, tag))
        return span

    def mark_all(self, start: int, found: naming.Found) -> list[Span]:
        return [self.mark(start + first, start + after, tag) for first, after, tag in found]

    def join(self, source: Span, target: Span | None, role: str = "coreference") -> None:
        if target:
            self.document.links.append(Link(source, target, role=role))  # type: ignore[arg-type]

    def is_prose(self, start: int, end: int) -> bool:
        return self.pattern("{entry_prose}").search(self.text, start, end) is not None

    def read(self) -> None:
        start = 0
        while (heading := self.pattern(_HEADING).match(self.text, start)) and (
            not start or heading["name"] in self.text[:start]
        ):
            person = self.mark(heading.start("name"), heading.end(), "pers.ind")
            self.mark(*heading.span("name"), "comp.name")
            if heading["title"]:
                self.mark(*heading.span("title"), "comp.title")
            self.join(person, self.subject)
            self.subject, start = self.subject or person, heading.end()
        if self.subject:
            self.document.metadata.genre = self.document.metadata.genre or "biography"
        for clause in _CLAUSE.finditer(self.text, start):
            if self.text[clause.start() - 1 : clause.start()] in ("「", "『", "《"):
                if self.topic == "works" or self.text[clause.start() - 1] == "《":
                    self.mark(*clause.span(), "prod.creation")
            elif not self.life(*clause.span()):
                self.dated(*clause.span())

    def life(self, start: int, end: int) -> bool:
        """Names, kin and origins, which open an entry."""
        if found := self.pattern(_OTHER_NAME).match(self.text, start, end):
            self.join(self.mark(*found.span(1), "pers.ind"), self.subject)
        elif not self.studied and (found := self.pattern(_KIN).match(self.text, start, end)):
            self.mark(*found.span(1), "pers.ind")
        elif (found := self.pattern(_BORN).match(self.text, start, end)) and not DATE.search(found[1]):
            self.mark_all(found.start(1), naming.origin(found[1], self.words))
        elif (found := self.pattern(_NATIVE).match(self.text, start, end)) and (
            known := naming.places(found[1], self.words)
        ):
            self.mark(found.start(1), found.end(1) + 1, "comp.demonym")
            self.mark_all(found.start(1), known[:1])
            if known[0][1] + 1 < len(found[1]):
                self.mark(found.start(1) + known[0][1], found.end(1), "loc.adm.town")
        else:
            return False
        return True

    def dated(self, start: int, end: int) -> None:
        """Dates divide a clause. A bare number of years is a date only at the start, being a duration elsewhere."""
        for date in DATE.finditer(self.text, start, end):
            if not (
                BARE_YEAR.fullmatch(date[0]) and self.pattern(_LEAD).fullmatch(self.text, start, date.start()) is None
            ):
                self.verbs(start, date.start())
                self.mark(*date.span(), "time.abs" if self.pattern("{numeral}{4}").match(date[0]) else "time.rel")
                start, self.topic = date.end(), "dated"
        self.verbs(start, end)

    def verbs(self, start: int, end: int) -> None:
        """A verb of appointment begins a clause anew, since some books have no punctuation."""
        for verb in self.pattern(_INNER_VERB).finditer(self.text, start, end):
            if not self.pattern(_LEAD).fullmatch(self.text, start, verb.start()) and verb.start() - start > 2:
                self.clause(start, verb.start())
                start = verb.start()
        self.clause(start, min(end, start + _LONGEST_CLAUSE))

    def clause(self, start: int, end: int) -> None:
        text, lead = self.text, self.pattern(_LEAD).match(self.text, start, end)
        assert lead
        if start >= end:
            return
        if self.pattern("{entry_address}|{entry_address_endings}$").search(text, start, end) and not self.pattern(
            "{titles}"
        ).search(text, start, end):
            self.topic = "address"
            return
        # The longest lead may have taken the first character of a verb such as 繼任.
        for here in range(lead.end(), start - 1, -1):
            if found := self.pattern("{entry_studied_at}|{entry_graduated}(?=.{4})").match(text, here, end):
                self.topic, self.studied = "study", True
                self.schooling(found.end(), end)
                return
            if found := self.pattern("{verbs}(?!{entry_no_post})").match(text, here, end):
                self.topic, sent = "posts", self.pattern(_SENT).match(text, found.end(), end)
                self.posts((sent or found).end(), end)
                return
        self.verbless(start, lead.end(), end)

    def verbless(self, start: int, here: int, end: int) -> None:
        """A clause with no verb of appointment or study. Its own words begin `here`."""
        text = self.text
        goes_on = self.pattern("{entry_and}").match(text, start) or text[start - 1 : start] == "、"
        if self.pattern("{entry_wrote}").match(text, here, end):
            self.topic = "works"
        elif self.pattern("{degrees}|{degree_word}").search(text, here, end):
            self.schooling(here, end)
        elif found := self.pattern("{entry_served_at}").match(text, here, end):
            self.topic = "at"
            self.posts(found.end(), end)
        elif self.pattern("{entry_subjects}").match(text, here, end):
            self.topic = "subjects"
        elif self.topic == "study" and goes_on:
            self.schooling(here, end)
        elif found := self.pattern("{entry_graduates}$").search(text, here, end):
            self.schooling(here, found.start())
        elif self.topic not in ("address", "works", "subjects"):
            marked = len(self.document.spans)
            self.posts(here if self.pattern("{entry_and}|{entry_also}").match(text, start) else start, end)
            if len(self.document.spans) == marked and end - start > 3 and text[end : end + 1] != "、":
                self.topic = ""

    def body(self, start: int, end: int) -> None:
        name = self.text[start:end]
        if shared := self.pattern(_SHARED).fullmatch(name):
            *heads, tail = (shared.span(n) for n in range(1, 7) if shared[n])
            tag = naming.body(name[tail[0] :], self.words)[0][2]
            ending = self.mark(start + tail[0], end, tag)
            for first, after in heads:
                self.join(self.mark(start + first, start + after, tag), ending, "discontinuity")
            return
        span = self.mark_all(start, naming.body(name, self.words))[0]
        if (len(name) <= 4 and self.pattern("{entry_this}").match(name)) or len(name) == 1:
            is_school = self.words.has("entry_the_school", name[-1])
            sort = self.pattern("{entry_school_endings}$" if is_school else re.escape(name[-1]))
            self.join(span, next((one for known, one in reversed(self.bodies) if sort.search(known)), None))
        else:
            self.bodies.append((name, span))

    def named(self, start: int, end: int) -> None:
        """Bodies, perhaps joined by 及."""
        for joint in (*self.pattern("{entry_joints}").finditer(self.text, start, end), None):
            stop = joint.start() if joint else end
            length = naming.body_length(name := self.text[start:stop], self.words)
            if 0 < length <= _LONGEST_BODY and (not joint or length == len(name)):
                if not self.is_prose(start, start + length):
                    self.body(start, start + length)
                start = joint.end() if joint else end

    def schooling(self, start: int, end: int) -> None:
        """A school, a degree, or the one and then the other."""
        text = self.text
        degree = self.pattern("{degrees}|(?<=..)(?={degree_word})").search(text, start, end)
        if not degree:
            self.named(start, end)
            return
        award = self.pattern("{entry_awarded}+{entry_after_award}?").search(text, start, degree.start())
        if award and self.pattern("(?:^|{bodies}|{entry_before_award})$").search(text[start : award.start()]):
            self.named(start, award.start())
            start = award.end()
        schools = list(self.pattern("{entry_schools}").finditer(text, start, degree.start()))
        if schools:
            self.named(start, schools[-1].end())
            start = schools[-1].end()
        in_prose = degree.end() - start > _LONGEST_TITLE or self.is_prose(start, degree.start())
        if in_prose or self.words.has("entry_bare_degrees", degree[0]):
            start = degree.start()
        if start < degree.end():
            self.mark(start, degree.end(), "comp.degree")
        if joint := self.pattern("{degree_word}?{entry_joints}").match(text, degree.end(), end):
            self.schooling(joint.end(), end)

    def runs_into_body(self, first: int, after: int, title_starts: Iterable[int]) -> bool:
        """With no punctuation, a title is followed at once by the next body and its title."""
        is_whole = self.pattern("{entry_whole_titles}|.{entry_head}").fullmatch(self.text, first, after)
        if self.topic != "posts" or not is_whole or self.pattern("{bodies_and_units}").match(self.text, after):
            return False
        following = sorted(one for one in title_starts if one >= after)[:2]
        return any(naming.body_length(self.text[after:one], self.words) > 2 for one in following)

    def title_ends(self, start: int, end: int) -> list[tuple[int, int]]:
        """The last word of each title. One that runs on into a longer title or a body, as in 委員會, is none."""
        text = self.text
        barred = {n for found in self.pattern("{not_titles}").finditer(text, start, end) for n in range(*found.span())}
        found = {
            one.end(1): one.start()
            for one in reversed(list(self.pattern("(?=({titles}))").finditer(text, start, end)))
            if one.end(1) - 1 not in barred
        }
        ends = []
        for after, first in sorted(found.items()):
            closing = self.pattern("{entry_joints}|" + _CLOSING).match(text, after, end)
            if after == end or closing or self.runs_into_body(first, after, found.values()):
                ends.append((first, after))
        return ends

    def posts(self, start: int, end: int) -> None:
        """A list of bodies, each with its titles."""
        text = self.text
        for first, after in self.title_ends(start, end):
            if first >= start:
                self.post(start, first, after)
                joint = self.pattern("{entry_joints}").match(text, after, end)
                start = joint.end() if joint else after
        if self.topic in ("posts", "at") and not self.pattern(_CLOSING).match(text, start, end):
            self.named(start, end)

    def post(self, start: int, last_word: int, end: int) -> None:
        text = self.text
        if (last := end - last_word) == 1 and last_word > start:
            last_word -= 1  # the 會 of 會員 is the title's
        length = naming.body_length(text[start:last_word], self.words, text[last_word:end])
        # 外交部長 is a title with no body, and in 上海大學校長 the body is whole.
        title_start = start + length
        if ordinal := self.pattern("{ordinal}?{numeral}+{term}|{entry_before_title}").match(
            text, title_start, last_word
        ):
            title_start = ordinal.end()
        if not length and (own := self.pattern("{entry_own_school}").match(text, start, last_word)):
            length, title_start = 1, own.end()
        known = [] if length else naming.places(text[start:last_word], self.words)
        if known and known[0][0] == 0:
            title_start = start + known[-1][1]
        if self.is_prose(title_start, last_word) or self.is_prose(start, start + length) or length > _LONGEST_BODY:
            return
        if self.topic != "posts" and not (length > 2 and end - title_start <= 5):
            return
        if (
            end - title_start > _LONGEST_TITLE
            or end - title_start < 2
            or (last == 1 and self.words.has("entry_not_staff", text[end - 2]))
        ):
            return
        if length == 1:
            self.body(start, start + 1)
        elif length:
            self.named(start, start + length)
        elif title_start > start:
            self.mark_all(start, known)
        self.mark(title_start, end, "comp.func")


def annotate(document: Document, own: dict[str, tuple[str, ...]]) -> None:
    _Entry(document, with_additions(own)).read()
