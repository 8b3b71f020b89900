"""What kind of text a document is, which decides how it is read, and the warnings for what cannot be read."""

import re
from typing import Literal

from kg.annotations.document import Document
from kg.dates.document_ids import day_in_id
from kg.facts import genre
from kg.facts.mentions import Analysis
from kg.problems import Problem
from kg.settings import Settings
from kg.tagging.plain import IDEOGRAPH, plain
from kg.wording import Lexicon

Appearance = Literal["biography", "newspaper", "directory"]
_SHENBAO_ID = re.compile(r"SPSP\d{8,}(?!\w)", re.IGNORECASE)
_HEADING = r"(?:<[^<>]*>|[\d\W](?<![、·]))*+(" + IDEOGRAPH + "{2,4}?){entry_heading_titles}?"
_BREAK = r"[^\w、·]"  # any mark but those of a list
_OPENS_ENTRY = _HEADING + "(?:" + _BREAK + ".{0,24}?|){press_entry_openings}"
_OPENS_WITH_WORD = _HEADING + "(?=" + _BREAK + "|$)"
_LOOKED_AT, _OPENING = 3000, 200
_LINES_OF_A_DIRECTORY, _SIGNS_OF_A_LIFE = 4, 3


def stated(document: Document, settings: Settings) -> str | None:
    """The genre that the settings, the metadata or a Shenbao DocId give. Such an id also dates the document."""
    issued = day_in_id(document.name) if _SHENBAO_ID.match(document.name) else None
    if issued and not document.metadata.date:
        document.metadata.date = issued.isoformat()
    genre.classify(analysis := Analysis(document, settings))
    return analysis.genre or ("newspaper" if issued else None)


def look(source: str, words: Lexicon) -> Appearance | None:
    """What a Chinese text seems to be."""
    text = plain(source[:_LOOKED_AT]).replace("\n", " ")
    news, career, addresses = (
        len(words.pattern(template).findall(text))
        for template in ("{press_signs}", "{press_entry_signs}", "{press_directory_signs}")
    )
    if addresses >= _LINES_OF_A_DIRECTORY and addresses > news + career:
        return "directory"
    if words.pattern(_OPENS_ENTRY).match(text) and news <= career + 1:
        return "biography"
    heading = words.pattern(_OPENS_WITH_WORD).match(text)
    if heading and not words.search("{press_titles}|{press_long_bodies}", heading[1]):
        has_surname = words.search("^{press_surnames}", heading[1])
        # A long life has a few words of news in it somewhere, but an article has them at its start.
        if career + bool(has_surname) > 2 * len(words.pattern("{press_signs}").findall(text, 0, _OPENING)):
            return "biography"
    return "newspaper" if news else "biography" if career >= _SIGNS_OF_A_LIFE else None


def warn(document: Document, kind: str, message: str) -> None:
    document.problems.append(Problem("warning", kind, f"{document.name} {message}"))
