"""Tenures and degrees, compared as rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kg.annotations.document import Document
from kg.facts.extraction import Rows, extract
from kg.names.folding import fold
from kg.scoring.counting import ALL, Row, row
from kg.settings import Settings
from kg.store.kinds import KINDS

TABLES = {kind.view: kind for kind in KINDS.values()}
_VIEWS = {"person, title": 2, "person, title, organization": 3, ALL: 6}


class Claim(NamedTuple):
    document: str
    said: tuple[str, ...]  # person, title, organisation, place, first and last year
    passage: str | None

    def key(self, fields: int) -> tuple[str, ...]:
        return (self.document, *map(fold, self.said[:fields]))


def stated(documents: Sequence[Document], table: str, settings: Settings) -> Iterator[Claim]:
    """A row of a table stands for the document that it cites."""
    for document in documents:
        extract(document, settings, rows := Rows())
        cited = {one.number: one.cited for one in document.rows}
        for claim in (one for one in rows.claims if one.kind == TABLES[table].name):
            said = (getattr(claim, column) for column in TABLES[table].scored)
            yield Claim(
                cited.get(claim.row or 0) or document.name, tuple(str(value or "") for value in said), claim.passage
            )


def count(
    gold: list[Claim], predicted: list[Claim]
) -> tuple[list[Row], list[tuple[str, str | None, str | None, str | None]]]:
    """The scores on two, three and all fields, and the rows that have no whole match."""
    rows = []
    for name, fields in _VIEWS.items():
        right, given = (Counter(claim.key(fields) for claim in side) for side in (gold, predicted))
        rows.append(row(name, (right & given).total(), (given - right).total(), (right - given).total()))
    missed = [(one.document, " | ".join(one.said), None, one.passage) for one in gold if one.key(6) not in given]
    spurious = [(one.document, None, " | ".join(one.said), one.passage) for one in predicted if one.key(6) not in right]
    return rows, sorted([*missed, *spurious], key=lambda difference: difference[0])
