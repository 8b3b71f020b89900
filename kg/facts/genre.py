"""A document's date and genre, and whom it is about."""

import re

from kg.dates.periods import DateError
from kg.dates.reader import read_cell
from kg.facts.mentions import Analysis
from kg.names.folding import fold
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


def classify(analysis: Analysis) -> None:
    """With no genre stated, a document that opens with a person's name and has linked positions is a biography."""
    analysis.genre = _stated_genre(analysis)
    if analysis.genre not in (None, "biography"):
        return
    first = next(
        (one for one in analysis.mentions if one.kind == "person" and one.span.meaning.concept != "pers.coll"), None
    )
    if first and analysis.genre is None:
        name = next((child for child in first.children if child.kind == "name"), first)
        opens = name.start < 200 and not re.search(r"[^\W\d_]", analysis.between(0, name.start))
        if opens and any(link.role == "position" for link in analysis.document.links):
            analysis.genre = "biography"
    if analysis.genre:
        analysis.subject = first
