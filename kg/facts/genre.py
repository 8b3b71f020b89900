"""A document's date and genre, and whom it is about."""

import re

from kg.annotations.tags import CLAIM_KINDS
from kg.dates.periods import DateError
from kg.dates.reader import read_cell
from kg.facts.arrows import whole
from kg.facts.mentions import Analysis, Mention
from kg.facts.spells import supplied
from kg.names.folding import HAN, fold
from kg.names.specificity import keys_of
from kg.problems import Problem


def date_document(analysis: Analysis) -> str | None:
    """Returns the date in ISO form, no more exact than it was given."""
    written = analysis.document.metadata.date
    if not written:
        return None
    try:
        dating = read_cell(written)
    except DateError as error:
        message = f"{error}. The document is left undated; give its date as 1931 or 1931-11-03."
        analysis.problems.append(Problem("warning", "document date", message))
        return None
    start = dating.start
    analysis.date = start if start is dating.end else start._replace(last=dating.last, precision="days", month=0)
    return dating.edtf


def _stated_genre(analysis: Analysis) -> str | None:
    settings, metadata = analysis.settings, analysis.document.metadata
    if genre := settings.genres.get(metadata.source or "") or settings.genre:
        return genre
    if metadata.genre:
        stated, genres = fold(metadata.genre), analysis.words.meanings("genre_words")
        return min((genre for word, genre in genres.items() if genre and fold(word) in stated), default="other")
    return "newspaper" if metadata.source and fold(metadata.source) in keys_of("newspapers", analysis.words) else None


def _linked_holders(analysis: Analysis) -> list[tuple[Mention, bool]]:
    """Each holder that a link gives, and whether by its label."""
    pairs = [(*pair, True) for arrow in analysis.arrows if (pair := supplied(arrow))]
    for link in analysis.document.links:
        if link.role == "position" and "person" in (link.source.meaning.kind, link.target.meaning.kind):
            ends = [analysis.by_span.get(end) for end in (link.source, link.target)]
            if ends[0] and ends[1]:
                pairs += [(ends[0], ends[1], False), (ends[1], ends[0], False)]
    return [
        (person, labelled)
        for title, end, labelled in pairs
        for person in whole(end)
        if title.kind in CLAIM_KINDS and person.kind == "person" and not person.contains(title)
    ]


def _is_relative(person: Mention, analysis: Analysis) -> bool:
    before = analysis.untagged(max(0, person.start - 12), person.start)
    return bool(analysis.words.search(r"{kin}(?:{kin_named}|\W)*$", before))


def _tells_a_life(first: Mention, analysis: Analysis) -> bool:
    """Whether a further name, a birth or a native place follows the opening name at once."""
    after = analysis.untagged(first.end, first.end + 30)
    return any(one.kind == "demonym" for one in analysis.overlapping(first.start, first.end + 12)) or bool(
        analysis.words.search(r"^\W*{other_names}□|{born}{at}|{born_alone}", after)
    )


def _is_headword(first: Mention, analysis: Analysis) -> bool:
    """An entry sets its name apart. News goes straight on with the sentence."""
    apart = r"[】\]\s（(：:]" if HAN.search(first.name) else r"\s*[\n(]"
    return bool(re.match(apart, analysis.text[first.end : first.end + 4])) or _tells_a_life(first, analysis)


def _is_biography(first: Mention, has_linked_holders: bool, analysis: Analysis) -> bool:
    name = next((child for child in first.children if child.kind == "name"), first)
    if name.start >= 200 or re.search(r"[^\W\d_]", analysis.between(0, name.start)):
        return False
    if any(link.role == "position" for link in analysis.document.links) or any(map(supplied, analysis.arrows)):
        return not has_linked_holders or _is_headword(first, analysis)
    has_titles = any(one.kind in CLAIM_KINDS for one in analysis.mentions)
    return not has_titles and not first.span.meaning.foreign and _tells_a_life(first, analysis)


def classify(analysis: Analysis) -> None:
    """With no genre stated, one that opens with a name may be a biography: see docs/reference/meaning.md."""
    analysis.genre = _stated_genre(analysis)
    if analysis.genre not in (None, "biography"):
        return
    first = next(
        (one for one in analysis.mentions if one.kind == "person" and one.span.meaning.concept != "pers.coll"), None
    )
    linked = _linked_holders(analysis)
    # A relative's posts are linked to him even where the subject's are not.
    holders = [(person, labelled) for person, labelled in linked if not _is_relative(person, analysis)]
    is_habit = bool(holders) or any(labelled for _, labelled in linked)
    if first and analysis.genre is None and _is_biography(first, is_habit, analysis):
        analysis.genre = "biography"
    if analysis.genre:
        analysis.subject = first
    if first and holders:
        own = sum(person in first.coreferent or person.name == first.name for person, _ in holders)
        titles = sum(one.kind in CLAIM_KINDS for one in analysis.outermost)
        analysis.links_holders = any(labelled for _, labelled in holders) or 2 * own > titles
