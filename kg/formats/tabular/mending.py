"""Signs that a table was misread, with the settings that would mend it."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kg.formats.tabular import header_words, tables
from kg.formats.tabular.headers import Layout, sign
from kg.wording import Lexicon

type Sample = Sequence[Sequence[str]]
_CODE = re.compile(r"[A-Z0-9_.-]{1,6}")
_MOST_CODES = 6


class Mend(NamedTuple):
    kind: str
    fault: str
    columns: dict[str, str]

    def lines(self, table: str) -> list[str]:
        def quoted(text: str) -> str:
            return json.dumps(text, ensure_ascii=False)

        return [
            f"[columns.{quoted(table)}]",
            *(f"{field} = {quoted(header)}" for field, header in self.columns.items()),
        ]

    def message(self, table: str) -> str:
        return "\n    ".join([f"{self.fault} If so, put in kg.toml:", *self.lines(table)])


def _values(sample: Sample, column: int) -> list[str]:
    return list(filter(None, (tables.value(cells[column]) for cells in sample)))


def _worded(headers: Sequence[str], layout: Layout, sample: Sample) -> list[int]:
    """The further columns that mostly hold words."""
    return [
        n
        for n in layout.further(headers)
        if headers[n]
        and not header_words.meaning(headers[n])
        and header_words.key(headers[n]) not in header_words.signs()
        if 2 * sum(len(cell) > 1 and not re.search(r"\d", cell) for cell in _values(sample, n)) > len(sample)
    ]


def _mostly(word_list: str, values: Sequence[str], words: Lexicon) -> bool:
    return 2 * sum(words.search(f"{{{word_list}}}", value) is not None for value in values) > len(values)


def no_holder(headers: Sequence[str], layout: Layout, sample: Sample) -> Mend:
    likely = max(_worded(headers, layout, sample), key=lambda n: len(set(_values(sample, n))), default=None)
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
    bodies = [n for n in further if _mostly("body_endings", _values(sample, n), words)]
    if not further or not ("start" in meant or repeats or ("date" in meant and bodies)):
        return None
    titles = [n for n in further if n not in bodies]
    guessed = {"title": titles[:1], "organization": bodies[:1] or titles[1:2]}
    columns = {field: headers[found[0]] for field, found in guessed.items() if found}
    fault = "it was taken for a list of people and gives no posts, but it looks like a table of posts."
    return Mend("no posts", f"{fault} They may be in {' and '.join(columns.values())}.", columns)


def studies(headers: Sequence[str], layout: Layout, sample: Sample, name: str, words: Lexicon) -> Mend | None:
    """The one mend that is made unasked: one code for a title, schools for bodies, and a name such as edu.csv."""
    if "title" not in layout.columns or not sign([], name, ["studies"]):
        return None
    column = layout.columns["title"][0]
    titles = Counter(_values(sample, column))
    mend = coded_titles(headers, layout, titles, sample, words)
    if not mend or "school" not in mend.columns or len(titles) > 1:
        return None
    fault = (
        f"the titles in {headers[column]} are codes ({', '.join(titles)}) and the bodies are schools, so the rows were "
        f"read as studies. --column '{name}:title={headers[column]}' makes them posts. Are they studies?"
    )
    return mend._replace(fault=fault)


def coded_titles(
    headers: Sequence[str], layout: Layout, titles: Counter[str], sample: Sample, words: Lexicon
) -> Mend | None:
    codes = {
        title: count
        for title, count in titles.most_common(_MOST_CODES)
        if _CODE.fullmatch(title) and not words.has("short_titles", title)
    }
    if sum(codes.values()) < max(0.9 * titles.total(), len(codes) + 1):
        return None
    columns, fault = {"title": ""}, "They may be no titles"
    for n in layout.columns.get("organization", [])[:1]:
        if len(codes) == 1 and _mostly("school_words", _values(sample, n), words):
            columns, fault = columns | {"school": headers[n]}, "The rows may be studies"
    header = headers[layout.columns["title"][0]]
    return Mend("titles are codes", f"the titles in {header} are a few codes ({', '.join(codes)}). {fault}.", columns)
