"""The facts and relations that labelled links give, and the rows of all relations."""

from collections import defaultdict
from typing import NamedTuple

from kg.facts import lives
from kg.facts.arrows import UNUSED
from kg.facts.claims import passage
from kg.facts.mentions import Analysis, Arrow, Mention, digest
from kg.facts.periods_of_office import UNDATED
from kg.facts.records import Recorder
from kg.facts.rows import ClaimRow
from kg.facts.spells import Spell
from kg.facts.statements import Statements
from kg.wording.kinship import INVERSES

# The fact that a meaning gives, by the kinds of its subject and its object.
_FACTS = {
    ("birth", "person", "time"): "birth_date",
    ("birth", "person", "place"): "birth_place",
    ("death", "person", "time"): "death_date",
    ("death", "person", "place"): "death_place",
    ("age", "person", "value"): "age",
    ("age", "person", "time"): "age",
    ("native_place", "person", "place"): "native_place",
    ("native_place", "person", "demonym"): "native_place",
    ("funding", "person", "funding"): "funding",
    ("went_abroad", "person", "time"): "went_abroad",
    ("returned", "person", "time"): "returned",
    ("part_of", "organization", "organization"): "part_of",
    ("part_of", "place", "place"): "within",
    ("within", "place", "place"): "within",
    ("within", "event", "place"): "event_place",
    **{(meaning, "event", "time"): "event_date" for meaning in ("guidelines", "date", "start", "end")},
}
_REVERSED = {"has_part": "part_of", "contains": "within"}


class Tie(NamedTuple):
    """The object is the subject's `relation`: her father, or his teacher."""

    subject: Mention
    relation: str
    object: Mention
    wording: str
    kinship: bool
    basis: str


def holders(spells: list[Spell]) -> dict[Mention, Mention]:
    """The person for whom a title stands, as in "the engineer died in the flood", where it has just one holder."""
    found = defaultdict[Mention, dict[object, Mention]](dict)
    for spell in spells:
        if spell.titled:
            found[spell.position][spell.holder.record] = spell.holder
    return {title: next(iter(people.values())) for title, people in found.items() if len(people) == 1}


def _kind(mention: Mention) -> str:
    return mention.record.kind if mention.record else mention.kind


def _state(arrow: Arrow, recorder: Recorder, statements: Statements, analysis: Analysis) -> bool:
    """Whether the arrow gives a fact. Its direction matters only where both ends are of one kind."""
    meaning, ends = arrow.meaning or "", [arrow.source, arrow.target]
    if meaning in _REVERSED:
        meaning, ends = _REVERSED[meaning], ends[::-1]
    for subject, what in (ends, ends[::-1]):
        name, record = _FACTS.get((meaning, _kind(subject), _kind(what))), subject.record
        if name is None or record is None or record is what.record:
            continue
        if what.kind == "demonym":
            lives.native_place(subject, what, "link", analysis, recorder, statements)
        elif name == "age":
            years = analysis.words.fullmatch(r"(\d\d?\d?)(?:\W?{age_units}\D*)?", what.name)
            statements.state(record, name, years[1] if years else what.name, what, "link")
        else:
            statements.state(record, name, what.record or what.name, what, "link", what.dating)
        if name == "birth_date" and what.dating:
            record.birth_year = what.dating.first_year
        return True
    return False


def from_links(analysis: Analysis, spells: list[Spell], recorder: Recorder, statements: Statements) -> list[Tie]:
    """Reads the arrows that gave no tenure, study or merge."""
    if not analysis.arrows:
        return []
    ties, holder_of = [], holders(spells)
    for arrow in analysis.arrows:
        if analysis.uses[arrow.link] == "coreference" and arrow.source.record is not arrow.target.record:
            analysis.uses[arrow.link] = UNUSED  # their ids differ
    for arrow in [one for one in analysis.arrows if analysis.uses[one.link] == UNUSED]:
        link, meaning = arrow.link, arrow.meaning
        source, target = (holder_of.get(end, end) for end in (arrow.source, arrow.target))
        if _state(arrow._replace(source=source, target=target), recorder, statements, analysis):
            analysis.uses[link] = "fact"
        elif source.record and target.record and source.record is not target.record and link.label:
            kin = meaning if meaning in INVERSES and _kind(source) == _kind(target) == "person" else None
            ties.append(Tie(source, kin or link.label, target, link.label, bool(kin), "linked"))
            analysis.uses[link] = "kinship" if kin else "relation"
    return ties


def rows(linked: list[Tie], worded: list[Tie], analysis: Analysis) -> list[ClaimRow]:
    """A tie that a document gives twice is one row. A link between two relatives wins over the wording."""
    related = {frozenset((tie.subject.record, tie.object.record)) for tie in linked if tie.kinship}
    unlinked = [tie for tie in worded if frozenset((tie.subject.record, tie.object.record)) not in related]
    found: dict[tuple[str, str, str], ClaimRow] = {}
    for tie in (*linked, *unlinked):
        subject, other = tie.subject.record, tie.object.record
        if subject is None or other is None or subject is other:
            continue
        ends = [tie.object] if tie.basis == "subject" else [tie.subject, tie.object]
        mention_ids = [end.id for end in ends if end.id]
        key = subject.id, tie.relation, other.id
        if earlier := found.get(key):
            earlier.mention_ids.extend(one for one in mention_ids if one not in earlier.mention_ids)
            continue
        start, end = passage(tie.object, ends, analysis)
        own = digest(str((tie.subject.id, tie.relation, tie.object.id)))[:8]
        found[key] = ClaimRow(
            kind="relation",
            claim_id=f"t{analysis.digest}-{tie.object.start}-{own}",
            document=analysis.document.name,
            document_id=analysis.id,
            subject_id=subject.id,
            subject=subject.name,
            holder_basis=tie.basis,
            relation=tie.relation,
            kinship=tie.kinship,
            title=tie.wording,
            role_id=None,
            object_id=other.id,
            object=other.name,
            place_id=None,
            place=None,
            **UNDATED._asdict(),
            date_text=None,
            date_basis=None,
            verb=None,
            acting=False,
            concurrent=False,
            spell=None,
            row=None,
            machine=tie.object.span.machine,
            passage=analysis.between(start, end),
            start_char=start,
            end_char=end,
            attributes=None,
            mention_ids=mention_ids,
        )
    return list(found.values())
