"""What was studied, who paid, and when a student went abroad and came back."""

import re
from collections.abc import Iterator

from kg.facts import lives
from kg.facts.arrows import UNUSED
from kg.facts.mentions import Analysis, Mention
from kg.facts.spells import Spell
from kg.facts.statements import Statements
from kg.wording import fold_text

_REACH = 40  # characters between a field and its school or degree
_FIELD = r"\W?{changed_to}?{studying}(?P<field>[\w、]{1,16})(?=[。，,；;]|$)"
_JOURNEY = (
    r"^\s?{before_journey}*(?:{by_funding}[\w□]{0,14}?|□*){before_journey}*"
    "(?:(?P<returned>{returned})|{left_country}|(?P<to>{went_to}))"
)
_TRAVELLED = "{returned}|{left_country}|{went_to}"
_CLAUSE = re.compile("[^。，,；;]+")
_ON_THE_WAY = ("funding", "place", "degree")  # all that may be named between a date and its journey


def _distance(field: Mention, spell: Spell) -> int:
    ends = filter(None, (spell.position, spell.organization))
    return min(max(field.start - end.end, end.start - field.end, 0) for end in ends)


def _linked_fields(studies: list[Spell], analysis: Analysis) -> dict[Mention, list[Spell]]:
    """A field may be linked to the degree, to the school, or to the student, and then to the nearest study."""
    found: dict[Mention, list[Spell]] = {}
    for arrow in analysis.arrows:
        field, other = arrow.ends(lambda end: end.kind in ("field", "value"))
        is_field = arrow.meaning == "field" or (field.kind == "field" and arrow.meaning in ("study", "guidelines"))
        if is_field and field.kind in ("field", "value") and analysis.uses[arrow.link] == UNUSED:
            meant = [one for one in studies if other in (one.position, one.organization)]
            if not meant and other.record:
                own = [
                    one
                    for one in studies
                    if other.record in (one.holder.record, one.organization and one.organization.record)
                ]
                meant = sorted(own, key=lambda one: _distance(field, one))[:1]
            if meant:
                found.setdefault(field, []).extend(meant)
                analysis.uses[arrow.link] = "study"
    return found


def _beside(field: Mention, studies: list[Spell], analysis: Analysis) -> list[Spell]:
    """The studies that an unlinked field belongs to: by the degree or school round it, or else the school before it."""
    if touching := [one for one in studies if _distance(field, one) == 0]:
        return touching
    before = [one for one in analysis.overlapping(field.start - _REACH, field.start) if not one.parent]
    last = next((one for one in reversed(before) if one.kind in ("organization", "degree", "position", "person")), None)
    if last is None:
        return []
    if last.completions:  # 入芝加哥及西北大學。習哲學
        return [study for school in last.completions for study in _at(school, studies)]
    # A school that he entered twice has one study, at the mention that goes with his degree.
    again = [one.organization for one in studies if one.organization and one.organization.record is last.record]
    return _at(last, studies) or (_at(again[0], studies) if again and last.record else [])


def _at(mention: Mention, studies: list[Spell]) -> list[Spell]:
    """Of several degrees from one school, a field that follows the school is known only of the first."""
    found = [one for one in studies if mention in (one.position, one.organization)]
    return [one for one in found if one.position is found[0].position]


def _worded_fields(school: Mention, analysis: Analysis) -> list[str]:
    """Those that follow a school with no tag: 習理科。繼改習醫科。"""
    after, fields, reached = analysis.between(school.end, school.end + _REACH), [], 0
    while found := analysis.words.pattern(_FIELD).match(fold_text(after), reached):
        fields.append(after[found.start("field") : (reached := found.end())])
    return [field for field in fields if not analysis.words.search("{not_fields}", field)]


def with_fields(spells: list[Spell], analysis: Analysis) -> list[Spell]:
    studies = [spell for spell in spells if spell.kind == "study"]
    names: dict[int, list[str]] = {id(spell): [spell.field] if spell.field else [] for spell in studies}
    linked = _linked_fields(studies, analysis)
    for field in analysis.mentions:
        if field in linked or (field.kind == "field" and field not in analysis.linked_fields):
            meant = linked.get(field) or _beside(field, studies, analysis)
            for spell in meant:
                names[id(spell)].append(field.name)
            if not meant:
                message = f"the field “{field.name}” stands by no study. Link it to a degree or a school."
                analysis.report(field, "warning", "field with no study", message)
    for school in {spell.organization for spell in studies if spell.organization} if analysis.subject else ():
        if worded := _worded_fields(school, analysis):
            for spell in _at(school, studies):
                names[id(spell)] = names[id(spell)] or worded
    return [
        spell._replace(field="; ".join(dict.fromkeys(own))) if (own := names.get(id(spell))) else spell
        for spell in spells
    ]


def _is_abroad(place: Mention, analysis: Analysis) -> bool:
    is_country = place.span.meaning.concept in ("loc.adm.nat", "loc.adm.sup")
    return is_country and not analysis.words.has("home_country", place.name)


def _journeys(number: int, analysis: Analysis) -> Iterator[tuple[str, str]]:
    """What the clauses after a date say, and on what basis: 民國元年回國, or 宣統元年。畢業。以官費遊美."""
    date, words = analysis.outermost[number], analysis.words
    following = analysis.outermost[number + 1 : number + 6]
    end = min([date.end + _REACH, *(one.start for one in following if one.kind not in _ON_THE_WAY)])
    if not words.search(_TRAVELLED, analysis.between(date.end, end)):
        return
    basis = "wording"
    for clause in _CLAUSE.finditer(analysis.text, date.end, end):
        said = analysis.untagged(*clause.span())
        if found := words.search(_JOURNEY, said):
            place = next((one for one in following if one.kind == "place" and one.start >= clause.start()), None)
            if not found["to"]:
                yield "returned" if found["returned"] else "went_abroad", basis
            elif place and said[found.end() :].startswith("□") and _is_abroad(place, analysis):
                yield "went_abroad", basis
            return
        if words.search("{end_of_study}$", said):
            basis = "inferred"
        elif said and not words.search("^{by_funding}|^□+$", said):
            return


def state_all(analysis: Analysis, statements: Statements) -> None:
    """From the tag for funding and the wording after a date. A labelled link has been read already, and wins."""
    linked = {end for arrow in analysis.arrows if analysis.uses[arrow.link] == "fact" for end in arrow[2:]}
    for mention in analysis.mentions:
        if mention.kind == "funding" and mention not in linked:
            if person := lives.about(mention, analysis):
                statements.state(person.record, "funding", mention.name, mention, "wording")
            else:
                message = f"it is not clear whose funding “{mention.name}” is. Link it to a person, labelled funding."
                analysis.report(mention, "warning", "no holder", message)
    for number, date in enumerate(analysis.outermost if analysis.subject and analysis.says(_TRAVELLED) else ()):
        for journey, basis in _journeys(number, analysis) if date.kind == "time" and date not in linked else ():
            if person := lives.about(date, analysis):
                statements.state(person.record, journey, date.name, date, basis, date.dating)
