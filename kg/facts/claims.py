"""Tenures and studies: each one source's claim, with its dates and its passage."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from kg.dates.periods import Dating
from kg.facts import cues, periods_of_office
from kg.facts.cues import Cue
from kg.facts.mentions import Analysis, Mention, digest
from kg.facts.periods_of_office import UNDATED, Bounds
from kg.facts.rows import ClaimRow
from kg.facts.spells import Spell
from kg.names.folding import around_page_marks, fold

_NO_CUE = Cue()
_CONTEXT = 60  # characters of a sentence kept either side of the evidence
_REACH = 300  # evidence further than this from the position is not in its passage


class Timing(NamedTuple):
    bounds: Bounds
    text: str | None = None
    basis: str | None = None


@lru_cache(maxsize=16384)
def role_id(title: str) -> str:
    return "r" + digest(fold(title))


class ClaimMaker:
    """Dates the spells of one document, and makes a row of each."""

    def __init__(self, analysis: Analysis, wordings: dict[Mention, str]) -> None:
        self._analysis, self._wordings = analysis, wordings
        self._cues = cues.read_all(analysis)
        self._open_end = analysis.settings.open_end_years
        self._reported: set[tuple[Mention, str]] = set()

    def rows(self, spells: list[Spell]) -> list[tuple[Spell, ClaimRow]]:
        found = []
        counts: dict[int, int] = {}
        for spell in spells:
            cue = self._cues.get(spell.position, _NO_CUE)
            for timing in self._timings(spell, cue):
                counts[spell.position.start] = count = counts.get(spell.position.start, 0) + 1
                found.append((spell, self._row(spell, cue, timing, count)))
        return found

    def _report(self, position: Mention, kind: str, message: str) -> None:
        if (position, kind) not in self._reported:
            self._reported.add((position, kind))
            self._analysis.report(position, "warning", kind, f"“{position.name}” {message}")

    def _timings(self, spell: Spell, cue: Cue) -> list[Timing]:
        if not spell.dates:
            inferred = self._by_document(spell, cue)
            return [Timing(inferred, basis="document") if inferred else Timing(UNDATED)]
        wordings, dates = self._wordings, spell.dates
        if len(dates) > 1:
            dates = list({(wordings.get(one, one.name), one.dating): one for one in dates}.values())
        if len(dates) == 1:
            (date,) = dates
            return [self._dated(spell, cue, date.dating, self._shape(spell, cue, date), wordings.get(date, date.name))]
        texts = [wordings.get(one, one.name) for one in dates]
        shapes = [self._shape(spell, cue, one) for one in dates]
        if shapes == ["until", "since"]:
            dates, texts, shapes = dates[::-1], texts[::-1], shapes[::-1]
        opens_and_closes = shapes in (["point", "until"], ["since", "until"], ["during", "until"]) and (
            shapes[0] != "during" or not spell.titled
        )
        if opens_and_closes and dates[0].dating and dates[1].dating:
            whole = Dating(dates[0].dating.start, dates[1].dating.end, "range")
            if whole.last < whole.first:
                message = f"ends ({texts[1]}) before it starts ({texts[0]}), so it is undated."
                self._report(spell.position, "end before start", message)
                return [Timing(UNDATED, " … ".join(texts))]
            return [self._dated(spell, cue, whole, "range", " … ".join(texts))]
        outcome = "and several bodies or places, so it is undated" if spell.dates_unassigned else "so each is a spell"
        message = f"has several dates with no numbers, {outcome}. Number the links."
        self._report(spell.position, "unnumbered links", message)
        if spell.dates_unassigned:
            return [Timing(UNDATED, " … ".join(texts))]
        return [
            self._dated(spell, cue, one.dating, shape, text)
            for one, shape, text in zip(dates, shapes, texts, strict=True)
        ]

    def _shape(self, spell: Spell, cue: Cue, date: Mention) -> str:
        """What a date marks. Its own wording may say, or the words next to it, or the verb."""
        if date.dating and date.dating.shape != "point":
            return date.dating.shape
        analysis, position, words = self._analysis, spell.position, self._analysis.words
        if mark := analysis.date_marks.get((position, date)):
            return mark
        if position.kind == "degree" or cue.leaving:
            return "until"
        if date.start > position.start:
            before, after = analysis.between(date.start - 6, date.start), analysis.between(date.end, date.end + 16)
            if words.search("{until}$", before) or words.search(r"^\W?{ended}", after):
                return "until"
        if words.search("^{to_this_day}", analysis.text[date.end : date.end + 16]):
            return "ongoing"
        in_office = words.has("holding", cue.verb) if cue.verb else analysis.genre != "biography"
        return "during" if in_office else "point"

    def _dated(self, spell: Spell, cue: Cue, dating: Dating | None, shape: str, text: str) -> Timing:
        if dating is None:
            return Timing(UNDATED, text)
        held = shape == "ongoing" or cue.still_held or cue.tense == "present"
        bounds = periods_of_office.bounds(dating, shape, self._analysis.date if held else None, self._open_end)
        is_carried = not spell.titled and (spell.position, spell.dates[0]) in self._analysis.carried_dates
        return Timing(bounds, text, "text" if is_carried else dating.basis)

    def _by_document(self, spell: Spell, cue: Cue) -> Bounds | None:
        """What the document's date says of a post that has no date of its own."""
        analysis, position = self._analysis, spell.position
        issued, newspaper = analysis.date, analysis.genre == "newspaper"
        if spell.kind == "study" or not spell.titled:
            return None
        # 歷任 lists a whole career, even in a newspaper.
        in_the_news = newspaper and not analysis.words.has("successively", cue.verb or "")
        current = in_the_news or cue.tense == "present" or cue.still_held
        if issued is None:
            if current:
                message = "is held at the document's date, which is not known. Add a DocId, Date table."
                self._report(position, "document undated", message)
            return None
        if self._is_over(spell, cue):
            return periods_of_office.ended_by(issued)
        if cue.still_held and cue.tense != "present" and not newspaper:
            return Bounds(end_earliest=issued.first, possible_until=issued.year + self._open_end)
        return periods_of_office.bounds(Dating(issued, issued), "during", None, self._open_end) if current else None

    def _is_over(self, spell: Spell, cue: Cue) -> bool:
        analysis, position = self._analysis, spell.position
        start = (position.enclosing("person") or position).start
        for mention in sorted(filter(None, (spell.organization, spell.place)), key=lambda one: -one.start):
            if 0 <= start - mention.end <= 1:
                start = mention.start
        if cues.is_former(position, spell.holder, start, analysis):
            return True
        past = cue.tense == "past" and not cue.still_held
        if analysis.genre != "newspaper":
            return past or cue.leaving
        # A newspaper has few full stops, so a 曾任 counts only between the holder and this position.
        return past and bool(analysis.words.search("{past_signs}", analysis.text[spell.holder.end : position.start]))

    def _row(self, spell: Spell, cue: Cue, timing: Timing, count: int) -> ClaimRow:
        analysis, position, holder = self._analysis, spell.position, spell.holder
        body, place, holder_basis = spell.organization, spell.place, spell.holder_basis
        low, high = passage(
            position, (body, place, *spell.dates, None if holder_basis == "subject" else holder), analysis
        )
        mention_id = position.id
        assert holder.record and mention_id
        employer, where, title = body and body.record, place and place.record, position.name if spell.titled else None
        verb = cue.verb if position.kind == "position" else None
        acting, concurrent = cues.manner(verb or "", title or "", analysis.words)
        return ClaimRow(
            kind=spell.kind,
            claim_id=f"t{analysis.digest}-{position.start}-{count}",
            document=analysis.document.name,
            document_id=analysis.id,
            subject_id=holder.record.id,
            subject=written(holder),
            holder_basis=holder_basis,
            title=title,
            role_id=role_id(title) if title else None,
            field=spell.field,
            object_id=employer and employer.id,
            object=body and written(body),
            place_id=where and where.id,
            place=place and written(place),
            **timing.bounds._asdict(),
            date_text=timing.text,
            date_basis=timing.basis,
            verb=verb,
            acting=acting,
            concurrent=concurrent,
            spell=spell.number,
            row=None,
            machine=position.span.machine,
            passage=analysis.between(low, high),
            start_char=low,
            end_char=high,
            attributes=None,
            mention_ids=[mention_id],
        )


def passage(centre: Mention, evidence: Iterable[Mention | None], analysis: Analysis) -> tuple[int, int]:
    """Where the passage that shows a claim starts and ends."""
    text, low, high = analysis.text, centre.start, centre.end
    for mention in evidence:
        if mention and -_REACH < mention.start - centre.start < _REACH:
            if mention.start < low:
                low = mention.start
            if mention.end > high:
                high = mention.end
    floor = max(low - _CONTEXT, 0)
    low = text.rfind("。", floor, low) + 1 or floor
    high = text.find("。", high, high + _CONTEXT) + 1 or min(high + _CONTEXT, len(text))
    return around_page_marks(text, low, high)


def written(mention: Mention) -> str:
    """The name in full, in this passage's spelling where that is all that differs."""
    name = mention.record.name.removeprefix(mention.record.inferred_surname) if mention.record else mention.name
    return mention.name if mention.name != name and fold(mention.name) == fold(name) else name
