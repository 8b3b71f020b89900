"""Birth, death, age and native place, where the wording ties them to a person."""

import re
from collections.abc import Iterator

from kg.dates import chinese, numerals
from kg.dates.periods import DateError
from kg.facts import nesting
from kg.facts.mentions import Analysis, Mention
from kg.facts.records import Recorder
from kg.facts.statements import Statements

_DIED = "卒|歿|殁|逝世|病逝|病故|病卒|去世|逝"
_BEFORE = {
    "birth": re.compile(
        r"(?:(?:^|\W|[出誕诞氏君]|先生)生[於于在]|^生$|\b(?:[Bb]orn|b\.)(?: (?:in|at|on))?)(?:[公西陽陰舊]曆)?\W?$"
    ),
    "death": re.compile(rf"(?:(?:{_DIED})[於于在]|\b(?:[Dd]ied|d\.)(?: (?:in|at|on))?)(?:[公西陽陰舊]曆)?\W?$"),
}
_AFTER = {
    "birth": re.compile(r"\W?[出誕诞]?生(?:\W|[於于在]|$)"),
    "death": re.compile(rf"\W?(?:{_DIED})(?:\W|[於于在]|$)"),
}
_SIGNS = re.compile(f"生|{_DIED}|[Bb]orn|[Dd]ied|\\b[bd]\\.")
# What may stand between the date and the place of one birth.
_GLUE = re.compile(r"[，,]? ?(?:[於于在之]|in|at|on)?")
_KIN = re.compile(
    "[父母兄弟姊妹妻叔伯祖]|(?<![君弟])子(?!弟)|女(?!士)|夫人|\\b(?:father|mother|wife|son|daughter|brother)\\b"
)
_AGE = re.compile(r"(?:^|\W|現)年?([0-9一二三四五六七八九十廿卅]{2,3})歲(?:\W|$)")

LifeEvent = tuple[Mention, str, Mention]  # the person, "birth" or "death", and a date or a place


def about(mention: Mention, analysis: Analysis) -> Mention | None:
    """Whom a sentence speaks of at this point: the last person named in it, or else the subject of the biography."""
    if person := mention.enclosing("person"):
        return person
    opening = max(analysis.text.rfind("。", max(0, mention.start - 60), mention.start) + 1, mention.start - 60)
    people = [one for one in analysis.overlapping(opening, mention.start) if one.kind == "person" and not one.parent]
    if _KIN.search(analysis.untagged(people[-1].end if people else opening, mention.start)):
        return None
    return people[-1] if people else analysis.subject


def events(analysis: Analysis) -> Iterator[LifeEvent]:
    if analysis.subject is None or not _SIGNS.search(analysis.text):
        return
    outermost, running = analysis.outermost, None
    for number, mention in enumerate(outermost):
        if mention.kind not in ("time", "place"):
            running = None
            continue
        before = analysis.between(max(outermost[number - 1].end if number else 0, mention.start - 24), mention.start)
        after = analysis.between(mention.end, mention.end + 20)
        event = next((event for event, cue in _BEFORE.items() if cue.search(before)), None)
        if event is None and mention.kind == "time":
            event = next((event for event, cue in _AFTER.items() if cue.match(after)), None)
        # 生於光緒十年，於上海: the second of the two, unless a comma starts a new clause about another year.
        if event is None and running and _GLUE.fullmatch(before):
            same_kind = outermost[number - 1].kind == mention.kind
            if (not before or (before.isascii() and not same_kind)) or (
                not same_kind and before[-1:] in "於于在" and not re.match(r"\w", after)
            ):
                event = running
        running = event
        if event and (person := about(mention, analysis)):
            yield person, event, mention


def stated_age(analysis: Analysis) -> int | None:
    """年三十五歲 in the opening lines of a biography, before anyone else is named."""
    subject = analysis.subject
    if subject is None or ("歲" not in analysis.text and "岁" not in analysis.text):
        return None
    others = (one.start for one in analysis.outermost if one.kind == "person" and one.record is not subject.record)
    lines = chinese.standard(analysis.untagged(subject.end, min(next(others, len(analysis.text)), subject.end + 60)))
    found = _AGE.search(lines)
    try:
        return numerals.number(found[1]) if found and not _KIN.search(lines, 0, found.start()) else None
    except DateError:
        return None


def state_all(analysis: Analysis, found: list[LifeEvent], recorder: Recorder, statements: Statements) -> None:
    for number, (person, event, mention) in enumerate(found):
        if mention.kind == "time":
            statements.state(person.record, f"{event}_date", mention.name, mention, "wording", mention.dating)
            if event == "birth" and mention.dating and person.record:
                person.record.birth_year = mention.dating.first_year
        # 生於浙江 杭州 as two spans is one place, the second.
        elif not any(
            later[2].kind == "place" and later[2].start == mention.end for later in found[number + 1 : number + 2]
        ):
            statements.state(person.record, f"{event}_place", mention.record, mention, "wording")
    for mention in analysis.mentions:
        if mention.kind == "demonym":
            _native_place(mention, analysis, recorder, statements)


def _native_place(demonym: Mention, analysis: Analysis, recorder: Recorder, statements: Statements) -> None:
    person = about(demonym, analysis)
    if person is None or person.record is None:
        message = f"it is not clear whose native place “{demonym.name}” is. Include it in that person's span."
        analysis.report(demonym, "warning", "no holder", message)
        return
    basis = "nesting" if person.contains(demonym) else "wording"
    if places := nesting.places_in(demonym, statements):
        statements.state(person.record, "native_place", nesting.smallest(places).record, demonym, basis)
    elif found := re.fullmatch("(.{2,})[人籍]", demonym.name):
        statements.state(person.record, "native_place", recorder.implied("place", found[1], demonym), demonym, basis)
    else:
        statements.state(person.record, "demonym", demonym.name, demonym, basis)
