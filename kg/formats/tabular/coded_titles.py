"""A column of titles that holds only a few codes, such as PRE, US and POST for the phases of a life."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kg.formats.tabular import mending
from kg.formats.tabular.headers import Layout, sign
from kg.formats.tabular.mending import Mend
from kg.formats.tabular.tables import Sample
from kg.wording import Lexicon

_CODE = re.compile(r"[A-Z0-9_-]{1,6}|[A-Za-z]{1,2}\d*")
_MOST_CODES = 6
_SCHOOL = "{sectors.education}"


def _plain(title: str) -> str:
    """
    >>> _plain("ＵＳ"), _plain("U.S.")
    ('US', 'US')
    """
    return unicodedata.normalize("NFKC", title).replace(".", "")


class Codes(NamedTuple):
    """The cells that are no titles."""

    folded: frozenset[str]
    in_posts: bool  # the table's name says that its rows are posts
    words: Lexicon

    def has(self, title: str) -> bool:
        code = _plain(title).upper()
        return code in self.folded or self.words.has("no_titles", code)

    def leaves_open(self, body: str) -> bool:
        """With no title, nothing says whether somebody at a school studied or taught there."""
        return not self.in_posts and self.words.search(_SCHOOL, body) is not None


class CodedColumn(NamedTuple):
    mend: Mend
    are_studies: bool = False  # so the mend is made unasked
    codes: Codes | None = None  # where it is certain that they are no titles


def _codes(titles: list[str], words: Lexicon) -> list[str]:
    """In capitals, the commonest first, if nearly all the titles are codes."""
    counts = Counter(
        title.upper()
        for title in titles
        if words.has("no_titles", title) or (_CODE.fullmatch(title) and not words.has("short_titles", title))
    )
    common = dict(counts.most_common(_MOST_CODES))
    return list(common) if sum(common.values()) >= max(0.9 * len(titles), len(common) + 1) else []


def find(headers: Sequence[str], layout: Layout, sample: Sample, name: str, words: Lexicon) -> CodedColumn | None:
    """`name` is that of the file and the sheet, which may say what the rows are."""
    column, bodies = layout.columns["title"][0], layout.columns.get("organization", [])[:1]
    titles = list(map(_plain, mending.values(sample, column)))
    if not (codes := _codes(titles, words)):
        return None
    said = f"the titles in {headers[column]} are codes ({', '.join(codes)})"
    columns, sort = {"title": ""}, sign([], name, ["studies", "posts"])
    if len(codes) == 1 and bodies and mending.mostly(_SCHOOL, mending.values(sample, bodies[0]), words):
        columns["school"] = headers[bodies[0]]

    def mend(fault: str) -> Mend:
        return Mend("titles are codes", said + fault, columns)

    if "school" in columns and sort == "studies" and len({title.upper() for title in titles}) == 1:
        undo = f"--column '{name}:title={headers[column]}' makes them posts"
        fault = f" and the bodies are schools, so the rows were read as studies. {undo}. Are they studies?"
        return CodedColumn(mend(fault), are_studies=True)
    if not bodies or not any(words.has("no_titles", code) for code in codes):
        return CodedColumn(mend(". The rows may be studies." if "school" in columns else ". They may be no titles."))
    fault = ", so they were kept as a variable, and the rows were read as posts with no title."
    if sort != "posts":
        fault += " A row at a school may as well be a study, so it was read as a relation."
    fault += " Are they all studies?" if "school" in columns else " Are they all posts?"
    return CodedColumn(mend(fault), codes=Codes(frozenset(codes), sort == "posts", words))
