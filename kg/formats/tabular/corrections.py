"""Correction lists, which pair a `*_Srce` column with a `*_Strd` column."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kg.formats.files import File
from kg.formats.tabular import tables
from kg.formats.tabular.headers import Layout, field_of

_SUBJECTS = {
    "verb": "appoint|verb",
    "person": "person|^(?:full)?name",
    "title": "pos|title|job|degree|func",
    "place": "place|loc|city|town|prov|country",
    "organization": "org|inst|univ|school|compan|employ",
}


class Correction(NamedTuple):
    subject: str | None  # one of _SUBJECTS, or None where the headers do not say
    source: str
    standard: str
    file: str
    row: int


def read(file: File, table: tables.Table, layout: Layout) -> Iterator[Correction]:
    subjects = {
        prefix: next(
            (subject for subject, sign in _SUBJECTS.items() if re.search(sign, field_of(prefix) or prefix)), None
        )
        for prefix in layout.columns
    }
    for number, cells in table.rows:
        for prefix, columns in layout.columns.items():
            source, standard = (tables.value(cells[n]) for n in columns)
            if source and standard:
                yield Correction(subjects[prefix], source, standard, str(file), number)
