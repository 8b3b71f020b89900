"""Tenures with no title and studies with no degree, from labelled links and from the wording of a biography."""

import re
from collections.abc import Iterator

from kg.facts import lives
from kg.facts.arrows import UNUSED
from kg.facts.mentions import Analysis, Mention
from kg.facts.relations import holders
from kg.facts.spells import DATE_MARKS, EMPLOYERS, Spell
from kg.wording.labels import AFFILIATIONS

_KINDS = {"post": "tenure", **AFFILIATIONS}
_BEFORE = (
    "(?:(?P<school>{studied_at})|(?P<entered>{entered})|(?P<served>{served_at}))"
    r"(?: {articles}|\w{1,6}{place_of_a_body})?$"
)
_AFTER = r"^[，, ]?(?:(?P<until>{graduated})|{attended})(?!{at}|{pupil}|[^\W\d]*□)"
_ANY_CUE = "{studied_at}|{entered}|{served_at}|{graduated}|{attended}|{served_there}|{affairs}(?!\\w)"
_IN_A_LIST = r"(?:[、，,。 ]|{and}|{articles})*"
_NEXT_IN_A_LIST = "、|、?{and}"
_SERVED = r"^(?:{served_there}|(?P<affairs>{affairs}))(?![^\W\d]|□)"
_REACH = 24


def _spell(kind: str, holder: Mention, basis: str, body: Mention, dates: list[Mention]) -> Spell:
    return Spell(kind, body, holder, basis, body, None, dates, None, False)


def _from_links(analysis: Analysis, titled: list[Spell]) -> Iterator[Spell]:
    holder_of = holders(titled)
    for arrow in [one for one in analysis.arrows if one.meaning in _KINDS and analysis.uses[one.link] == UNUSED]:
        kind = _KINDS[arrow.meaning or ""]
        person, body = arrow.ends(lambda end: holder_of.get(end, end).kind == "person")
        person = holder_of.get(person, person)
        if person.kind != "person" or not body.record:
            continue
        if body.kind in EMPLOYERS:
            analysis.uses[arrow.link] = kind
            yield _spell(kind, person, "linked", body, [])
        elif any(
            one.kind == kind and one.holder.record is person.record and one.place and one.place.record is body.record
            for one in titled
        ):
            analysis.uses[arrow.link] = kind  # it repeats where he held a title


def _is_school(body: Mention, analysis: Analysis) -> bool:
    concept = body.span.meaning.concept
    return concept == "org.edu" or (
        concept in ("org", "org.ent") and bool(analysis.words.search("{bodies.org.edu}|{school_words}", body.name))
    )


def _lead(number: int, analysis: Analysis) -> tuple[int, str]:
    """The mention before a body, and the words after it. A place that only says where the body is does not count."""
    outermost, start = analysis.outermost, analysis.outermost[number].start
    while number and outermost[number - 1].kind == "place" and not analysis.between(outermost[number - 1].end, start):
        number -= 1
        start = outermost[number].start
    return number - 1, analysis.between(max(outermost[number - 1].end if number else 0, start - _REACH), start)


def _date_before(body: Mention, number: int, mark: str, analysis: Analysis) -> list[Mention]:
    """The date that heads the clause, or that of the journey before it: 宣統元年。遊美。入…."""
    outermost = analysis.outermost
    while number >= 0 and outermost[number].kind in ("place", "funding"):
        number -= 1
    date = outermost[number]
    if number < 0 or date.kind != "time" or body.start - date.end > 2 * _REACH:
        return []
    *clauses, _ = analysis.untagged(date.end, body.start).lstrip("。，, ").replace("，", "。").split("。")
    if not all(analysis.words.search("{went_to}|{left_country}|{returned}|{by_funding}", one) for one in clauses):
        return []
    before = analysis.between(date.start - 4, date.start)
    if analysis.words.search("(?:{born}|{died}){at}?$", before) or (not clauses and _is_claimed(date, body, analysis)):
        return []
    analysis.date_marks[body, date] = mark
    if clauses:
        analysis.carried_dates.add((body, date))
    return [date]


def _is_claimed(date: Mention, body: Mention, analysis: Analysis) -> bool:
    """In "born in 1880. He entered…", the date belongs to the sentence before."""
    gap = analysis.between(date.end, body.start)
    return gap.isascii() and ("." in gap or ";" in gap or bool(analysis.words.search("{and}", gap)))


def _date_after(body: Mention, number: int, analysis: Analysis) -> list[Mention]:
    """入某校，1920年畢業; "graduated from Orl College in 1902"."""
    following = [one for one in analysis.outermost[number + 1 : number + 3] if one.kind != "field"][:1]
    if not following or (date := following[0]).kind != "time" or date.start - body.end > _REACH:
        return []
    if analysis.words.search(_AFTER, analysis.untagged(date.end, date.end + 8)):
        analysis.date_marks[body, date] = "until"
        return [date]
    gap = analysis.between(body.end, date.start)
    return [date] if gap.isascii() and analysis.words.fullmatch("{at}", gap) else []


def _teaches(body: Mention, number: int, analysis: Analysis) -> bool:
    """入某校任教, or with a title in the same clause."""
    following = analysis.outermost[number + 1 : number + 2]
    after = analysis.between(body.end, min(following[0].start if following else len(analysis.text), body.end + _REACH))
    is_titled = bool(following) and following[0].kind == "position" and len(after) < 5
    return bool(analysis.words.search(r"^[，, ]?(?:{and} )?{teaching}", after)) or is_titled


def _word_after(number: int, analysis: Analysis) -> re.Match[str] | None:
    """The 畢業 after a school, or after the list that it is in."""
    end = analysis.outermost[number].end
    for other in analysis.outermost[number + 1 : number + 5]:
        if other.kind != "organization" or not analysis.words.fullmatch(
            _NEXT_IN_A_LIST, analysis.between(end, other.start)
        ):
            break
        end = other.end
    after = analysis.text[end : end + 16]
    is_near = analysis.words.search("{graduated}|{attended}", after)
    return is_near and analysis.words.search(_AFTER, analysis.untagged(end, end + 6))


def _served_there(body: Mention, lead: str, analysis: Analysis) -> bool:
    """在秘書處辦事, or 任開灤礦務局事."""
    found = analysis.words.search(_SERVED, analysis.untagged(body.end, body.end + 4))
    return found is not None and (not found["affairs"] or bool(analysis.words.search("{taking}$", lead)))


def _from_wording(
    analysis: Analysis, titled: list[Spell], relatives: set[Mention], linked: set[Mention]
) -> Iterator[Spell]:
    words, outermost = analysis.words, analysis.outermost
    employers = {spell.organization for spell in titled if spell.kind == "tenure"}
    listed: Spell | None = None
    says_study = False  # the list has a verb such as 肄業, so a title in the next clause is a later post
    last_item: Mention | None = None  # of the list, which goes on past a hospital among schools
    for number, body in enumerate(outermost):
        if body.kind != "organization":
            continue
        before, lead = _lead(number, analysis)
        cue = words.search(_BEFORE, lead) if lead else None
        kind, mark = "study", "during"
        if cue and cue["school"]:
            mark = words.meanings("studied_at")[cue["school"]]
        elif cue and cue["served"]:
            kind, mark = "tenure", "point"
        elif cue:
            mark = "point"
            if not _is_school(body, analysis) or _teaches(body, number, analysis):
                continue
        elif listed and outermost[before] is last_item and words.fullmatch(_IN_A_LIST, lead):
            last_item = None if body in employers else body
            is_school = _is_school(body, analysis)
            belongs = is_school == _is_school(listed.position, analysis) or (is_school and listed.kind == "study")
            if belongs and body not in employers:
                listed = listed._replace(position=body, organization=body, dates=[])
                if (says_study and analysis.text.startswith("。", body.end)) or not _teaches(body, number, analysis):
                    yield from _each(listed)
            continue
        elif body in employers:
            continue
        elif _served_there(body, lead, analysis):
            kind, mark = "tenure", "point"
        elif after := _word_after(number, analysis):
            mark = "until" if after["until"] else mark
        else:
            continue
        if kind == "tenure" and body in employers:
            continue
        holder = lives.about(body, analysis)
        if holder is analysis.subject and body not in linked and before >= 0 and outermost[before] in relatives:
            if not words.search("{subject_again}", lead):
                message = (
                    f"it is not clear whether “{outermost[before].name}” or the subject was at “{body.name}”. "
                    f"Link one of them to it, with a label."
                )
                analysis.report(body, "warning", "no holder", message)
                continue
        if holder:
            dates = _date_before(body, before, mark, analysis) + _date_after(body, number, analysis)
            for date in dates:
                analysis.date_marks.setdefault((body, date), mark)
            listed = _spell(kind, holder, "subject" if holder is analysis.subject else "enclosing", body, dates)
            last_item, says_study = body, bool(cue and cue["school"])
            yield from _each(listed)


def _each(spell: Spell) -> list[Spell]:
    """One for each name that a shared piece completes."""
    return [spell._replace(position=one, organization=one) for one in spell.position.completions or [spell.position]]


def _with_linked_dates(spell: Spell, analysis: Analysis) -> Spell:
    """With no title to hang on, a date is linked to the body."""
    dates = []
    for arrow in analysis.arrows:
        date, body = arrow.ends(lambda end: end.kind == "time")
        if arrow.meaning in DATE_MARKS and date.kind == "time" and body is spell.position and body.kind != "event":
            analysis.uses[arrow.link] = spell.kind
            dates.append(date)
            if mark := DATE_MARKS[arrow.meaning]:
                analysis.date_marks[body, date] = mark
    return spell._replace(dates=sorted(dates, key=lambda date: date.start)) if dates else spell


def find(analysis: Analysis, titled: list[Spell], relatives: set[Mention]) -> list[Spell]:
    """A body that a title or a degree of the same person already has is not counted again. Records must be made."""
    found = [*_from_links(analysis, titled)] if analysis.arrows else []
    linked = {spell.position for spell in found}
    if analysis.subject and analysis.says(_ANY_CUE):
        worded = list(_from_wording(analysis, titled, relatives, linked))
        dates = {(one.kind, one.holder.record, one.position): one.dates for one in worded}
        found = [one._replace(dates=dates.get((one.kind, one.holder.record, one.position), [])) for one in found]
        found += [spell for spell in worded if spell.position not in linked]
    if not found:
        return []
    covered = {(one.kind, one.holder.record, one.organization.record) for one in titled if one.organization}
    dated: dict[tuple[object, ...], Spell] = {}
    undated: dict[object, Spell] = {}
    for spell in found:
        key = spell.kind, spell.holder.record, spell.position.record
        own = _with_linked_dates(spell, analysis)
        # A date that is linked to the body says more than the title did.
        if spell.position.record and (key not in covered or own is not spell):
            if own.dates:
                dated[key, *own.dates] = own
            else:
                undated.setdefault(key, own)
    with_dates = {key[0] for key in dated}
    kept = [*dated.values(), *(spell for key, spell in undated.items() if key not in with_dates)]
    return sorted(kept, key=lambda spell: spell.position.start)
