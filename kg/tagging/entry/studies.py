"""Schools, degrees, fields of study, funding, and the country to which a student went."""

from kg.tagging import naming
from kg.tagging.entry import bodies
from kg.tagging.entry.draft import Draft
from kg.tagging.plain import GLYPH

_DEGREE = "{degrees}|{entry_professional_degrees}(?={entry_and}.+{degree_word})|(?<=..)(?={degree_word})"
_AFTER_DEGREE = "$|{degree_word}|{entry_joints}|.{0,4}{degrees}|{entry_after_degree}"
_FIELD = (
    "(?:{entry_lead}|{changed_to})*{entry_studying}(?P<field>" + GLYPH + "{1,16}?)(?:{entry_in_all}?{numeral}+{year})?$"
)
_JOURNEY = "{entry_went_to}(?P<country>{entry_abroad})(?={entry_after_country}|$)"
_IN_A_PLACE = GLYPH + "{1,6}{place_of_a_body}(?=.+{entry_schools}$)"  # 埃瓦省之康奈爾學校
_LONGEST_DEGREE, _FIELD_REACH = 10, 40


def funding_and_journey(draft: Draft, start: int, end: int) -> int:
    """以官費遊美. Returns where the clause goes on."""
    reached = start
    funding = draft.search("{entry_funding}(?!{entry_not_funding})", start, end)
    if funding and not draft.search("{entry_inner_verbs}|{entry_bare_verbs}", start, funding.start()):
        draft.mark(*funding.span(), "comp.funding")
        reached = funding.end()
    has_means = reached > start or draft.match("{entry_by_means_of}", start, end)
    if journey := draft.match((".{0,14}?" if has_means else "{entry_lead}*") + _JOURNEY, reached, end):
        draft.mark(*journey.span("country"), draft.words.meanings("entry_abroad")[journey["country"]])
        purpose = draft.match("{entry_to_study}", journey.end(), end)
        reached = (purpose or journey).end()
    return reached


def field(draft: Draft, start: int, end: int) -> bool:
    """習土木工程, which counts only soon after a school."""
    found = draft.match(_FIELD, start, end)
    if not found or draft.is_prose(*found.span("field")) or draft.search("{entry_not_fields}", *found.span("field")):
        return False
    school_end = draft.school_end
    if (
        school_end is not None
        and start - school_end < _FIELD_REACH
        and not draft.search("{returned}", school_end, start)
    ):
        draft.mark(*found.span("field"), "comp.field")
    return True


def _schools(draft: Draft, start: int, end: int) -> None:
    """With the field that may follow in the same clause: 入明遠大學習法律."""
    studying = draft.search("(?<=...){entry_studying}(?<!{entry_not_studying})(?=.)", start, end)
    if studying and not naming.body_length(draft.text[start : studying.start()], draft.words):
        studying = None
    stop = studying.start() if studying else end
    if place := draft.match(_IN_A_PLACE, start, stop):
        start = place.end()
    if whole := draft.search("{entry_schools}(?={possessive})", start, stop):
        stop = whole.end()  # 陸軍學校之工程科
    for school in bodies.named(draft, start, stop):
        if any(span is school and draft.words.search("{entry_school_or_press}$", name) for name, span in draft.bodies):
            school.tag = "org.edu"
        draft.school_end = stop
        if draft.relative and school.tag == "org.edu":
            draft.label(draft.relative, school, "studied_at")
    if studying:
        field(draft, studying.start(), end)


def read(draft: Draft, start: int, end: int) -> int:
    """A school, a degree, or the one and then the other. Returns where the last degree ends."""
    degree = draft.search(_DEGREE, start, end)
    if not degree:
        _schools(draft, start, end)
        return end
    if not draft.match(_AFTER_DEGREE, degree.end(), end):
        return end  # 約翰生博士之…
    if schools := list(draft.pattern("{entry_schools}").finditer(draft.text, start, degree.start())):
        award = draft.match("{entry_awarded}+{entry_after_award}?|{entry_by}", start, end)
        # In 明遠大學法科畢業得學士, the department is the school's.
        close = draft.search("{entry_graduated}|{entry_awarded}", schools[-1].end(), degree.start())
        stop = close.start() if close else schools[-1].end()
        _schools(draft, award.end() if award else start, stop)
        start = stop
    if award := draft.match(".*(?:{entry_awarded}{entry_after_award}?|{entry_graduated})", start, degree.start()):
        start = award.end()
    if countries := naming.places(draft.text[start : degree.start()], draft.words)[:1]:
        draft.mark_all(start, countries)
        start += countries[0][1]
    in_prose = degree.end() - start > _LONGEST_DEGREE or draft.is_prose(start, degree.start())
    if in_prose or draft.words.has("entry_examination_degrees", degree[0]):
        start = degree.start()
    if degree.end() - start > 1:
        draft.mark(start, degree.end(), "comp.degree")
    joint = draft.match("{degree_word}?{entry_joints}?", degree.end(), end)
    assert joint
    return (
        read(draft, joint.end(), end)
        if joint.end() > start and draft.search(_DEGREE, joint.end(), end)
        else joint.end()
    )
