"""Correction lists, which pair a `*_Srce` column with a `*_Strd` column."""

from collections.abc import Iterator
from typing import NamedTuple

from kg.formats.files import File
from kg.formats.tabular import tables
from kg.formats.tabular.headers import Layout, field_of
from kg.wording import Lexicon


class Correction(NamedTuple):
    subject: str | None  # verb, person, title, place or organization; None where the headers do not say
    source: str
    standard: str
    file: str
    row: int


def read(file: File, table: tables.Table, layout: Layout, words: Lexicon) -> Iterator[Correction]:
    signs = words.meanings("correction_headers")
    subjects = {
        prefix: next((subject for sign, subject in signs.items() if sign in f"^{field_of(prefix) or prefix}"), None)
        for prefix in layout.columns
    }
    for number, cells in table.rows:
        for prefix, columns in layout.columns.items():
            source, standard = (tables.value(cells[n]) for n in columns)
            if source and standard:
                yield Correction(subjects[prefix], source, standard, str(file), number)
