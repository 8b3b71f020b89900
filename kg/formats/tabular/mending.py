"""Signs that a table was misread, with the settings that would mend it."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from kg.formats.tabular import header_words, tables
from kg.formats.tabular.headers import Layout
from kg.formats.tabular.tables import Sample
from kg.wording import Lexicon


class Mend(NamedTuple):
    kind: str
    fault: str
    columns: dict[str, str]

    def message(self, table: str) -> str:
        quoted = json.JSONEncoder(ensure_ascii=False).encode
        lines = (f"{field} = {quoted(header)}" for field, header in self.columns.items())
        return "\n    ".join([f"{self.fault} If so, put in kg.toml:", f"[columns.{quoted(table)}]", *lines])


def values(sample: Sample, column: int) -> list[str]:
    return list(filter(None, (tables.value(cells[column]) for cells in sample)))


def _worded(headers: Sequence[str], layout: Layout, sample: Sample) -> list[int]:
    """The further columns that mostly hold words."""
    return [
        n
        for n in layout.further(headers)
        if headers[n]
        and not header_words.meaning(headers[n])
        and header_words.key(headers[n]) not in header_words.signs()
        if 2 * sum(len(cell) > 1 and not re.search(r"\d", cell) for cell in values(sample, n)) > len(sample)
    ]


def mostly(template: str, cells: Sequence[str], words: Lexicon) -> bool:
    return 2 * sum(words.search(template, cell) is not None for cell in cells) > len(cells)


def no_holder(headers: Sequence[str], layout: Layout, sample: Sample) -> Mend:
    likely = max(_worded(headers, layout, sample), key=lambda n: len(set(values(sample, n))), default=None)
    fault = "it looks like a table of posts, but no header was taken for the person, so it gives none."
    if likely is None:
        return Mend("no posts", f"{fault} It may lack that column, or call it something else.", {"person": "HEADER"})
    return Mend("no posts", f"{fault} The names may be in {headers[likely]}.", {"person": headers[likely]})


def no_posts(headers: Sequence[str], layout: Layout, sample: Sample, words: Lexicon) -> Mend | None:
    """A table of people has no start and end, and does not name the same person again and again."""
    meant = {found.field for header in headers if (found := header_words.meaning(header))}
    people = [tuple(cells[n] for columns in layout.columns.values() for n in columns) for cells in sample]
    repeats = 3 * len(set(people)) <= 2 * len(people)
    further = _worded(headers, layout, sample)
    bodies = [n for n in further if mostly("{body_endings}", values(sample, n), words)]
    if not further or not ("start" in meant or repeats or ("date" in meant and bodies)):
        return None
    titles = [n for n in further if n not in bodies]
    guessed = {"title": titles[:1], "organization": bodies[:1] or titles[1:2]}
    columns = {field: headers[found[0]] for field, found in guessed.items() if found}
    fault = "it was taken for a list of people and gives no posts, but it looks like a table of posts."
    return Mend("no posts", f"{fault} They may be in {' and '.join(columns.values())}.", columns)
