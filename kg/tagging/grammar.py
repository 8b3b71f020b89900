"""Who's Who entries in Chinese, read by their grammar: a heading, and then clauses that each say one thing."""

import re
from functools import cache

from kg.annotations.document import Document, Link, Span
from kg.tagging import naming
from kg.tagging.plain import Plain, pattern
from kg.tagging.vocabulary import Vocabulary, vocabulary
from kg.wording import with_additions

_HAN = "[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff●□]"
_N = "[0-9０-９〇○零一二三四五六七八九十廿卅念]"
_ERA = "(?:中華)?民國(?:紀元)?前?|民前|[前]?清?(?:道光|咸豐|同治|光緒|宣統)|洪憲|昭和|大正|明治"
_DAY = f"(?:(?:{_N}{{1,2}}|正)月(?:初?{_N}{{1,3}}日)?|[春夏秋冬](?!季|令))?"
_YEAR_ALONE = f"(?<![之凡約計共歷閱經居])(?:{_N}{{1,3}}|元)年(?![級制半餘間之後歲])"
_YEAR = f"(?:(?:{_ERA})(?:{_N}{{1,4}}|元)年|{_N}{{4}}年|{_YEAR_ALONE}|[是同翌次]年)"
_DATE = pattern(f"(?:{_YEAR}|(?:{_ERA}){_N}{{1,3}}(?=至)){_DAY}(?:至{_YEAR}{_DAY})?|民(?:{_N}{{1,3}}|元)年?")
_BARE_YEAR = pattern(f"(?:{_N}{{1,3}}|元)年")
_HEADING = pattern(
    f"[\\s【〔]*(?P<name>{_HAN}{{2,4}}?)(?P<title>先生|女士|夫人|博士)?(?=[\\s】〕，。（]|[字號]{_HAN}{{2}}|年{_N}|$)"
)
_CLAUSE = pattern("[^。，、；：！？（）【】「」『』《》\\s]+")
_OTHER_NAME = pattern(f"(?:[又別一原]?[字號]|[原又學譜]名)({_HAN}{{1,4}})$")
_KIN = pattern(f"(?:曾祖|祖父?|[父母兄弟妻夫]|[伯叔]父?|[長次胞][兄弟])名?(?!親|母|[早已亡歿故業為任])({_HAN}{{2,3}})$")
_BORN = pattern(f"生於({_HAN}{{2,9}})$")
_NATIVE = pattern(f"(?:[原本祖]籍)?({_HAN}{{2,8}})人(?:也|氏)?$")
_ADDRESS = pattern("住址|通[信訊]處|地址|寓所?$|電話|辦事處$")
_WORKS = pattern("[著撰譯編]有|[著撰載]")
_STUDY = pattern("(?:畢業|肄業|卒業|就學|求學|修業|學)於|負笈|[考轉升改]?入|(?:畢業|肄業|卒業)(?=.{4})|被選入")
_SUBJECTS = pattern("實?習|研究(?![所院員])|專[修攻習]|得|給予|以")
_AT = pattern("(?:供職|服務|任職|執教|任教)於?|[在於]|創辦|創設|創立|組織|主持|加入")
_LEAD = pattern(
    "(?:[歸回返]國後?|畢業後|先生|先後|同時|早年|遜?清時代?|其[後間]|奉[派命]|[曾又並旋嗣後現復再仍初先繼即乃遂時尋且亦更均皆及暨與歸君氏被舊兩])*"
)
_SENT = pattern("過|了|為|赴(?:[美英法德日俄歐]國?(?![立家])|.{2,3}?(?=萬國|國際))")
_OWN_SCHOOL = pattern("校中")
_NO_POST = "(?![用期何職]|務(?!長)|教(?![員授務習育師部])|事(?!務))"
_JOIN = pattern("[並又]?兼[任充為署]?|[及暨]|並[任充為]?|與|和(?!平)")
_ORDINAL = pattern(f"第?{_N}+[屆任]|之|的|首任|各|等")
_CLOSING = pattern(
    "(?:等職務?|諸職|各職|之職|等|職務?|事務?|多年|有年|數年|迄今|至今|[歷凡]?[一二三四五六七八九十]+年)$"
)
_AWARD = pattern("[獲得授受領賞給]+(?:有|予|以)?")
_SHARED = pattern(f"({_HAN}{{2,4}})及({_HAN}{{2,4}}?)[兩二]?(鐵路|大學|銀行|公司|學校|中學)$|(..)(..)[兩二](..堂?)$")
_WHOLE_TITLE = pattern("教授|教員|講師|主任|編輯|經理|董事|顧問|.長")
_PROSE = pattern("[之者也而其矣焉乎於是不甚頗了為]")
_LONGEST_BODY, _LONGEST_TITLE, _LONGEST_CLAUSE = 26, 10, 400


@cache
def _verbs(words: Vocabulary) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """At the start of a clause, and the few that are safe to know in the middle of one."""
    inner = (
        f"[歷現曾出升調轉改繼擔担就]任|(?<![主責信專常特簡薦委連首前兼])任{_NO_POST}|[聘選舉推派委]為|(?<![補擴])充任?"
    )
    return pattern(f"(?:{words.verb}){_NO_POST}"), pattern(inner)


class _Entry:
    def __init__(self, document: Document, words: Vocabulary) -> None:
        self.document, self.words, self.plain = document, words, Plain(document.text)
        self.text = self.plain.text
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

    def read(self) -> None:
        start = 0
        while (heading := _HEADING.match(self.text, start)) and (not start or heading["name"] in self.text[:start]):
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
        if found := _OTHER_NAME.match(self.text, start, end):
            self.join(self.mark(*found.span(1), "pers.ind"), self.subject)
        elif not self.studied and (found := _KIN.match(self.text, start, end)):
            self.mark(*found.span(1), "pers.ind")
        elif (found := _BORN.match(self.text, start, end)) and not _DATE.search(found[1]):
            self.mark_all(found.start(1), naming.origin(found[1], self.words))
        elif (found := _NATIVE.match(self.text, start, end)) and (known := naming.places(found[1], self.words)):
            self.mark(found.start(1), found.end(1) + 1, "comp.demonym")
            self.mark_all(found.start(1), known[:1])
            if known[0][1] + 1 < len(found[1]):
                self.mark(found.start(1) + known[0][1], found.end(1), "loc.adm.town")
        else:
            return False
        return True

    def dated(self, start: int, end: int) -> None:
        """Dates divide a clause. A bare number of years is a date only at the start, being a duration elsewhere."""
        for date in _DATE.finditer(self.text, start, end):
            if not (_BARE_YEAR.fullmatch(date[0]) and _LEAD.fullmatch(self.text, start, date.start()) is None):
                self.verbs(start, date.start())
                self.mark(*date.span(), "time.abs" if re.match(f"{_N}{{4}}", date[0]) else "time.rel")
                start, self.topic = date.end(), "dated"
        self.verbs(start, end)

    def verbs(self, start: int, end: int) -> None:
        """A verb of appointment begins a clause anew, since some books have no punctuation."""
        for verb in _verbs(self.words)[1].finditer(self.text, start, end):
            if not _LEAD.fullmatch(self.text, start, verb.start()) and verb.start() - start > 2:
                self.clause(start, verb.start())
                start = verb.start()
        self.clause(start, min(end, start + _LONGEST_CLAUSE))

    def clause(self, start: int, end: int) -> None:
        text, lead = self.text, _LEAD.match(self.text, start, end)
        assert lead
        if start >= end:
            return
        if _ADDRESS.search(text, start, end) and not self.words.title.search(text, start, end):
            self.topic = "address"
            return
        # The longest lead may have taken the first character of a verb such as 繼任.
        for here in range(lead.end(), start - 1, -1):
            if found := _STUDY.match(text, here, end):
                self.topic, self.studied = "study", True
                self.schooling(found.end(), end)
                return
            if found := _verbs(self.words)[0].match(text, here, end):
                self.topic, sent = "posts", _SENT.match(text, found.end(), end)
                self.posts((sent or found).end(), end)
                return
        self.verbless(start, lead.end(), end)

    def verbless(self, start: int, here: int, end: int) -> None:
        """A clause with no verb of appointment or study. Its own words begin `here`."""
        text = self.text
        goes_on = text[start] in "及暨与" or text[start - 1 : start] == "、"
        if _WORKS.match(text, here, end):
            self.topic = "works"
        elif self.words.degree.search(text, here, end) or "学位" in text[here:end]:
            self.schooling(here, end)
        elif found := _AT.match(text, here, end):
            self.topic = "at"
            self.posts(found.end(), end)
        elif _SUBJECTS.match(text, here, end):
            self.topic = "subjects"
        elif self.topic == "study" and goes_on:
            self.schooling(here, end)
        elif found := re.compile("(?:毕业|肄业|卒业)生?$").search(text, here, end):
            self.schooling(here, found.start())
        elif self.topic not in ("address", "works", "subjects"):
            marked = len(self.document.spans)
            self.posts(here if text[start] in "及暨与并又" else start, end)
            if len(self.document.spans) == marked and end - start > 3 and text[end : end + 1] != "、":
                self.topic = ""

    def body(self, start: int, end: int) -> None:
        name = self.text[start:end]
        if shared := _SHARED.fullmatch(name):
            *heads, tail = (shared.span(n) for n in range(1, 7) if shared[n])
            tag = naming.body(name[tail[0] :], self.words)[0][2]
            ending = self.mark(start + tail[0], end, tag)
            for first, after in heads:
                self.join(self.mark(start + first, start + after, tag), ending, "discontinuity")
            return
        span = self.mark_all(start, naming.body(name, self.words))[0]
        if (len(name) <= 4 and name[0] in "该本") or len(name) == 1:
            sort = "[学校院堂]$" if name[-1] == "校" else re.escape(name[-1])
            self.join(span, next((one for known, one in reversed(self.bodies) if re.search(sort, known)), None))
        else:
            self.bodies.append((name, span))

    def named(self, start: int, end: int) -> None:
        """Bodies, perhaps joined by 及."""
        for joint in (*_JOIN.finditer(self.text, start, end), None):
            stop = joint.start() if joint else end
            length = naming.body_length(name := self.text[start:stop], self.words)
            if 0 < length <= _LONGEST_BODY and (not joint or length == len(name)):
                if not _PROSE.search(name, 0, length):
                    self.body(start, start + length)
                start = joint.end() if joint else end

    def schooling(self, start: int, end: int) -> None:
        """A school, a degree, or the one and then the other."""
        text = self.text
        degree = re.compile(f"(?:{self.words.degree.pattern})|(?<=..)(?=学位)").search(text, start, end)
        if not degree:
            self.named(start, end)
            return
        award = _AWARD.search(text, start, degree.start())
        if award and (
            award.start() == start
            or self.words.body_end.search(text, start, award.start())
            or "业" in text[award.start() - 1]
        ):
            self.named(start, award.start())
            start = award.end()
        schools = list(re.compile("大学[校堂院]?|学[校院堂]|书院").finditer(text, start, degree.start()))
        if schools:
            self.named(start, schools[-1].end())
            start = schools[-1].end()
        if (
            degree.end() - start > _LONGEST_TITLE
            or _PROSE.search(text, start, degree.start())
            or degree[0] in ("举人", "进士")
        ):
            start = degree.start()
        if start < degree.end():
            self.mark(start, degree.end(), "comp.degree")
        if joint := _JOIN.match(text, degree.end() + 2 * text.startswith("学位", degree.end()), end):
            self.schooling(joint.end(), end)

    def title_ends(self, start: int, end: int) -> list[tuple[int, int]]:
        """The last word of each title. One that runs on into a longer title or a body, as in 委員會, is none."""
        text, words = self.text, self.words
        barred = {n for found in words.not_title.finditer(text, start, end) for n in range(*found.span())}
        found = {
            one.end(1): one.start()
            for one in reversed(list(words.title.finditer(text, start, end)))
            if one.end(1) - 1 not in barred
        }
        ends = []
        for after, first in sorted(found.items()):
            closes = after == end or _JOIN.match(text, after, end) or _CLOSING.match(text, after, end)
            # With no punctuation, a title is followed at once by the next body and its title.
            following = sorted(one for one in found.values() if one >= after)[:2]
            next_body = any(naming.body_length(text[after:one], words) > 2 for one in following)
            if closes or (
                next_body
                and self.topic == "posts"
                and _WHOLE_TITLE.fullmatch(text, first, after)
                and not words.ending.match(text, after)
            ):
                ends.append((first, after))
        return ends

    def posts(self, start: int, end: int) -> None:
        """A list of bodies, each with its titles."""
        text = self.text
        for first, after in self.title_ends(start, end):
            if first >= start:
                self.post(start, first, after)
                joint = _JOIN.match(text, after, end)
                start = joint.end() if joint else after
        if self.topic in ("posts", "at") and not _CLOSING.match(text, start, end):
            self.named(start, end)

    def post(self, start: int, last_word: int, end: int) -> None:
        text = self.text
        if (last := end - last_word) == 1 and last_word > start:
            last_word -= 1  # the 會 of 會員 is the title's
        length = naming.body_length(text[start:last_word], self.words, text[last_word:end])
        # 外交部長 is a title with no body, and in 上海大學校長 the body is whole.
        title_start = start + length
        if ordinal := _ORDINAL.match(text, title_start, last_word):
            title_start = ordinal.end()
        if not length and _OWN_SCHOOL.match(text, start, last_word):
            length, title_start = 1, start + 2
        known = [] if length else naming.places(text[start:last_word], self.words)
        if known and known[0][0] == 0:
            title_start = start + known[-1][1]
        if (
            _PROSE.search(text, title_start, last_word)
            or _PROSE.search(text, start, start + length)
            or length > _LONGEST_BODY
        ):
            return
        if self.topic != "posts" and not (length > 2 and end - title_start <= 5):
            return
        if end - title_start > _LONGEST_TITLE or end - title_start < 2 or (last == 1 and text[end - 2] in "等各人"):
            return
        if length == 1:
            self.body(start, start + 1)
        elif length:
            self.named(start, start + length)
        elif title_start > start:
            self.mark_all(start, known)
        self.mark(title_start, end, "comp.func")


def annotate(document: Document, own: dict[str, tuple[str, ...]]) -> None:
    _Entry(document, vocabulary(with_additions(own))).read()
