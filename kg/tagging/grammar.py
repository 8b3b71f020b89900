"""Who's Who entries in Chinese, read by their grammar: a heading, and then clauses that each say one thing."""

import re

from kg.annotations.document import Document
from kg.dates.spotting import BARE_YEAR, DATE
from kg.tagging import naming
from kg.tagging.entry import bodies, family, opening, posts, studies
from kg.tagging.entry.draft import Draft
from kg.wording import Lexicon

_CLAUSE = re.compile(r"[^。，、；：！？（）【】〔〕\[\]［］「」『』《》\s]+")
_YEAR_IN_A_CELL = re.compile(r"1[89]\d\d(?:[-–—~～]1[89]\d\d)?")
_LEAD = "{entry_lead}*"
_PRACTISING = "{entry_practising}(?={entry_professions})"
_INNER_VERB = "{entry_inner_verbs}|{entry_bare_verbs}(?!{entry_no_post})|" + _PRACTISING
_SENT = "{entry_after_verb}|{entry_sent_to}(?:{entry_countries}(?!{entry_not_country})|.{2,3}?(?={entry_world}))"
# 留學 is a verb of study only before a school, and 入伍 is one only in 入伍斯特大學.
_STUDIED = (
    "{entry_studied_at}|{entry_graduated}(?=.{4})|{entry_entered}(?=.{press_foreign}{2})"
    "|{studied_at}(?!{pupil})(?=(?:(?!{entered}).){2,}{entry_schools})"
)
_VERB = "(?P<study>" + _STUDIED + ")|{served_at}|(?P<post>{entry_verbs}(?!{entry_no_post})|" + _PRACTISING + ")"
_SCHOOLS_TO_COME = r"(?:、\w{2,26}?){1,4}{entry_graduates}(?!\w)"  # 巴黎大學、柏林大學、倫敦大學肄業
_LONGEST_CLAUSE, _LONGEST_SHORT_NAME = 400, 6


def _after_lead(draft: Draft, start: int, end: int) -> int:
    lead = draft.match(_LEAD, start, end)
    assert lead
    return lead.end()


def _life(draft: Draft, start: int, end: int) -> int:
    """Names, kin and origins. Returns where the clause goes on."""
    if (reached := family.relative(draft, start, end)) == start and draft.relative:
        if draft.search("{entry_subject_again}", start, end) or DATE.match(draft.text, start, end):
            draft.relative, draft.topic = None, ""
    reached = opening.other_name(draft, reached, end)
    return end if opening.birthplace(draft, reached, end) else opening.native_place(draft, reached, end)


def _dated(draft: Draft, start: int, end: int) -> None:
    """Dates divide a clause. A bare number of years is a date only at the start, being a duration elsewhere."""
    if _YEAR_IN_A_CELL.fullmatch(draft.text, start, end) and draft.topic != "other":
        draft.mark(start, end, "time.abs")
        draft.topic = ""
        return
    for date in DATE.finditer(draft.text, start, end):
        follows_post = draft.match(_INNER_VERB, date.end(), end)
        if not BARE_YEAR.fullmatch(date[0]) or follows_post or _after_lead(draft, start, date.start()) == date.start():
            _by_verbs(draft, start, date.start())
            draft.mark(*date.span(), "time.abs" if draft.match("{numeral}{4}", *date.span()) else "time.rel")
            onward = draft.match("{entry_after_date}$", date.end(), end)
            start, draft.topic, draft.relative = (onward or date).end(), "", None
    _by_verbs(draft, start, end)


def _is_someone_else(draft: Draft, start: int, end: int) -> bool:
    """Whether the words before a verb are another person's name."""
    is_name = end - start == 3 and draft.match("{likeness_common_surnames}", start, end)
    return (
        bool(is_name) and draft.text[start:end] != draft.name and not draft.search("{entry_lead}|{places}", start, end)
    )


def _by_verbs(draft: Draft, start: int, end: int) -> None:
    """A verb of appointment begins a clause anew, since some books have no punctuation."""
    if start >= end:
        return
    is_anothers = False
    for verb in draft.pattern(_INNER_VERB).finditer(draft.text, start + 1, end):
        whole = draft.match(_LEAD + "{entry_verbs}", start, end)
        if _after_lead(draft, start, verb.start()) == verb.start() or (whole and whole.end() > verb.start()):
            continue
        if not is_anothers:
            _clause(draft, start, verb.start())
        is_anothers, start = _is_someone_else(draft, start, verb.start()), verb.start()
    if is_anothers:
        draft.topic = "other"
    else:
        _clause(draft, start, min(end, start + _LONGEST_CLAUSE))


def _clause(draft: Draft, start: int, end: int) -> None:
    if draft.search("{entry_address}|{entry_address_endings}$", start, end):
        if not draft.search("{entry_titles}$", start, end):
            draft.topic = "other"
            return
    if (reached := studies.funding_and_journey(draft, start, end)) > start:
        start, draft.topic = reached, ""
    if start == end:
        return
    if studies.field(draft, start, end):
        draft.topic = "other"
        return
    marked, waiting = len(draft.document.spans), draft.short_names
    start = _with_verb(draft, start, end) or _verbless(draft, start, end)
    is_listed = draft.text[end : end + 1] in ("、", "，") and 2 <= end - start <= _LONGEST_SHORT_NAME
    if len(draft.document.spans) > marked:
        draft.short_names, draft.has_career = [], draft.has_career or not draft.relative
    else:
        is_short_name = is_listed and draft.topic in ("posts", "study") and not draft.is_prose(start, end)
        draft.short_names = [*waiting, (start, end)] if is_short_name else []


def _with_verb(draft: Draft, start: int, end: int) -> int | None:
    """A clause with a verb of study or appointment. Returns where the verb ends."""
    # The longest lead may have taken the first character of a verb such as 繼任.
    heres = [*range(_after_lead(draft, start, end), start - 1, -1)]
    if draft.name and draft.text[start] == draft.name[0] and not draft.relative:
        heres.append(_after_lead(draft, start + 1, end))  # 王考入…, in the entry of a 王
    verb = next(filter(None, (draft.match(_VERB, here, end) for here in heres)), None)
    if not verb:
        return None
    draft.short_names, here = [], verb.end()
    if verb["study"]:
        draft.topic = "study"
        studies.read(draft, here, end)
    elif not verb["post"]:
        draft.topic = "workplaces"
        if draft.search("{entry_titles}$", here, end):
            posts.read(draft, here, end)
        else:
            posts.workplaces(draft, here, end)
    else:
        draft.topic = "posts"
        if draft.match("{entry_awarded}", verb.end() - 1, end) and draft.search("{degrees}", here, end):
            here = studies.read(draft, here, end)  # 授進士及翰林院編修
        elif sent := draft.match(_SENT, here, end):
            here = sent.end()
        elif draft.words.has("entry_acting", verb[0]) and draft.match("{entry_titles}$", here, end):
            here = verb.start()  # 代理總長 is a title
        posts.read(draft, here, end)
    return here


def _verbless(draft: Draft, start: int, end: int) -> int:
    """A clause with no such verb, which may go on with the one before. Returns where its own words begin."""
    here = _after_lead(draft, start, end)
    goes_on = draft.match("{entry_and}|{entry_also}|{entry_late}", start, end)
    # In 及復明公學, what looks like a lead begins the name.
    own = goes_on.end() if goes_on else start
    here = max(here, own)
    if draft.match("{entry_wrote}", here, end):
        draft.topic = "other"
    elif draft.search("{degrees}|{degree_word}", here, end):
        studies.read(draft, here if here - own > 1 else own, end)
    elif found := draft.search("(?<=..){entry_graduates}$", here, end):
        at = draft.match("{at}", here, end)
        studies.read(draft, at.end() if at else own, found.start())
        draft.topic = ""
    elif draft.search("(?<=..){entry_schools}$", own, end) and draft.match(_SCHOOLS_TO_COME, end, len(draft.text)):
        studies.read(draft, own, end)
    elif found := draft.search("(?<=...){served_there}$", here, end):
        at = draft.match("{at}", here, end)
        posts.workplaces(draft, at.end() if at else here, found.start())
        draft.topic = ""
    elif found := draft.match("{entry_served_at}", here, end):
        draft.topic = "workplaces"
        if as_a := draft.search("{entry_served_as}(?<!{entry_not_served_as})(?=..)", found.end() + 1, end):
            bodies.named(draft, found.end(), as_a.start())
            draft.topic = "posts"
        posts.read(draft, (as_a or found).end(), end)
    elif found := draft.match("{entry_other_verbs}", here, end):
        # 由耶路大學。贈與學士
        if draft.words.has("entry_by", found[0]) and draft.search("{entry_schools}$", here, end):
            bodies.named(draft, found.end(), end)
        draft.topic = "other"
    elif draft.topic != "other":
        _list_item(draft, start := own, end)
    return start


def _list_item(draft: Draft, start: int, end: int) -> None:
    text, marked = draft.text, len(draft.document.spans)
    is_titled = draft.search("{entry_titles}{entry_closing}?$", start, end)
    if draft.topic == "study" and not is_titled:
        length = naming.body_length(text[start:end], draft.words)
        if length >= max(end - start - 1, 2):
            is_school = naming.body(text[start : start + length], draft.words)[0][2] == "org.edu"
            if is_school or draft.search("{entry_school_or_press}$", start, end):
                studies.read(draft, start, end)
            elif draft.match("[。、，]{entry_and}", end, end + 3):
                bodies.named(draft, start, end)  # the list goes on: 某大學。同仁醫院。及某學堂
    else:
        # A directory gives a title a line of its own.
        if not draft.has_career and text[start - 1 : start] == " " and draft.match(posts.TITLES_ALONE, start, end):
            draft.topic = "posts"
            posts.read(draft, start, end)
            draft.topic = "other"
            return
        posts.read(draft, start, end)
    is_listed = text[end : end + 1] == "、" or end - start <= (
        _LONGEST_SHORT_NAME if text[end : end + 1] == "，" else 3
    )
    if len(draft.document.spans) == marked and not is_listed and not draft.relative:
        draft.topic = ""


def annotate(document: Document, words: Lexicon) -> None:
    draft = Draft(document, words)
    reached, text, wrote = opening.heading(draft), draft.text, False
    if draft.subject:
        document.metadata.genre = document.metadata.genre or "biography"
    for clause in _CLAUSE.finditer(text, reached):
        (start, end), before = clause.span(), text[clause.start() - 1 : clause.start()]
        if end <= reached:
            continue
        if before in ("「", "『", "《"):
            if wrote or before == "《":
                draft.mark(start, end, "prod.creation")
        elif before != "（" or not draft.has_career:  # a later aside is about a body or a book
            wrote = draft.search("{entry_wrote}$", start, end) is not None or (wrote and draft.topic == "other")
            if (reached := _life(draft, start, end)) < end:
                _dated(draft, reached, end)
