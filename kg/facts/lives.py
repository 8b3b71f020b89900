"""Birth, death, age and native place, where the wording ties them to a person."""

import re
from collections.abc import Iterator

from kg.dates import chinese, numerals
from kg.dates.periods import DateError
from kg.facts import nesting
from kg.facts.mentions import Analysis, Mention
from kg.facts.records import Recorder
from kg.facts.statements import Statements
from kg.wording import Lexicon

# The wording that may stand before a date or a place, and after a date.
_BEFORE = {
    "birth": r"(?:(?:^|\W|{before_born}){born}{at}|^{born}$|{born_alone}(?: {at})?){date_calendars}?\W?$",
    "death": r"(?:{died}{at}|{died_alone}(?: {at})?){date_calendars}?\W?$",
}
_AFTER = {"birth": r"^\W?{born}(?:\W|{at}|$)", "death": r"^\W?{died}(?:\W|{at}|$)"}
_INITIAL = re.compile(r"\b[A-Z]\.")  # the D. of Ph. D. is not the d. of "died"
_AGE = r"(?:^|\W|{now}){year}?({numeral}{2,3}){years_old}(?:\W|$)"

type LifeEvent = tuple[Mention, str, Mention]  # the person, "birth" or "death", and a date or a place


def about(mention: Mention, analysis: Analysis) -> Mention | None:
    """Whom a sentence speaks of at this point: the last person named in it, or else the subject of the biography."""
    if person := mention.enclosing("person"):
        return person
    opening = max(analysis.text.rfind("。", max(0, mention.start - 60), mention.start) + 1, mention.start - 60)
    people = [one for one in analysis.overlapping(opening, mention.start) if one.kind == "person" and not one.parent]
    if analysis.words.search("{kin_signs}", analysis.untagged(people[-1].end if people else opening, mention.start)):
        return None
    return people[-1] if people else analysis.subject


def _event(before: str, after: str, words: Lexicon) -> str | None:
    for cues, text in ((_BEFORE, _INITIAL.sub("□", before)), (_AFTER, after)):
        for event, cue in cues.items():
            if words.search(cue, text):
                return event
    return None


def events(analysis: Analysis) -> Iterator[LifeEvent]:
    words = analysis.words
    if analysis.subject is None or not analysis.says("{life_signs}"):
        return
    outermost, running = analysis.outermost, None
    for number, mention in enumerate(outermost):
        if mention.kind not in ("time", "place"):
            running = None
            continue
        before = analysis.between(max(outermost[number - 1].end if number else 0, mention.start - 24), mention.start)
        after = analysis.between(mention.end, mention.end + 20)
        event = _event(before, after if mention.kind == "time" else "", words)
        # 生於光緒十年，於上海: the second of the two, unless a comma starts a new clause about another year.
        if event is None and running and words.fullmatch("[，,]? ?(?:{at}|{possessive})?", before):
            other_kind = outermost[number - 1].kind != mention.kind
            ends_clause = words.search("{at}$", before) and not re.match(r"\w", after)
            if not before or (other_kind and (before.isascii() or ends_clause)):
                event = running
        running = event
        if event and (person := about(mention, analysis)):
            yield person, event, mention


def stated_age(analysis: Analysis) -> int | None:
    """年三十五歲 in the opening lines of a biography, before anyone else is named."""
    subject, words = analysis.subject, analysis.words
    if subject is None or not words.search("{years_old}", analysis.text[subject.end : subject.end + 60]):
        return None
    others = (one.start for one in analysis.outermost if one.kind == "person" and one.record is not subject.record)
    lines = chinese.standard(analysis.untagged(subject.end, min(next(others, len(analysis.text)), subject.end + 60)))
    found = words.search(_AGE, lines)
    try:
        return numerals.number(found[1]) if found and not words.search("{kin_signs}", lines[: found.start()]) else None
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
    linked = {end for arrow in analysis.arrows if arrow.meaning == "native_place" for end in arrow[2:]}
    for mention in analysis.mentions:
        if mention.kind == "demonym" and mention not in linked:
            _unlinked_demonym(mention, analysis, recorder, statements)


def _unlinked_demonym(demonym: Mention, analysis: Analysis, recorder: Recorder, statements: Statements) -> None:
    person = about(demonym, analysis)
    if person is None or person.record is None:
        message = f"it is not clear whose native place “{demonym.name}” is. Include it in that person's span."
        analysis.report(demonym, "warning", "no holder", message)
        return
    basis = "nesting" if person.contains(demonym) else "wording"
    native_place(person, demonym, basis, analysis, recorder, statements)


def native_place(
    person: Mention, demonym: Mention, basis: str, analysis: Analysis, recorder: Recorder, statements: Statements
) -> None:
    if places := nesting.places_in(demonym, statements):
        statements.state(person.record, "native_place", nesting.smallest(places).record, demonym, basis)
    elif found := analysis.words.fullmatch("(.{2,}){demonym_endings}", demonym.name):
        place = recorder.implied("place", demonym.name[: found.end(1)], demonym)
        statements.state(person.record, "native_place", place, demonym, basis)
    else:
        statements.state(person.record, "demonym", demonym.name, demonym, basis)
