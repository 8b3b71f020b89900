"""Claims, compared as rows."""

from collections import Counter
from typing import NamedTuple

from kg.annotations.document import Document
from kg.display import SEVERAL
from kg.facts.extraction import Rows, extract
from kg.names.folding import fold
from kg.scoring.counting import ALL, ScoreRow, row
from kg.settings import Settings
from kg.store.kinds import KINDS, STUDY

# What can be scored, by the name of its view: the kind, and whether only claims with a title count.
TABLES = {kind.view: (kind, False) for kind in KINDS.values()} | {"degrees": (STUDY, True)}


class ScoredClaim(NamedTuple):
    document: str
    said: tuple[str, ...]  # the columns that its kind is scored on
    passage: str | None

    def key(self, fields: int) -> tuple[str, ...]:
        return (self.document, *map(fold, self.said[:fields]))


def stated(table: str, settings: Settings, document: Document) -> list[ScoredClaim]:
    """A row of a table stands for the document that it cites."""
    kind, needs_title = TABLES[table]
    extract(document, settings, rows := Rows())
    cited = {one.number: one.cited for one in document.rows}
    return [
        ScoredClaim(
            document=cited.get(claim.row or 0) or document.name,
            said=tuple(str(getattr(claim, column) or "") for column in kind.scored),
            passage=claim.passage,
        )
        for claim in rows.claims
        if claim.kind == kind.name and (claim.title or not needs_title)
    ]


def count(
    gold: list[ScoredClaim], predicted: list[ScoredClaim], table: str
) -> tuple[list[ScoreRow], list[tuple[str, str | None, str | None, str | None]]]:
    """The scores on two, three and all fields, and the rows that have no whole match."""
    kind, rows = TABLES[table][0], []
    names = [kind.columns[column] if column != "title" else column for column in kind.scored]
    for name, fields in {", ".join(names[:2]): 2, ", ".join(names[:3]): 3, ALL: len(names)}.items():
        right, given = (Counter(claim.key(fields) for claim in side) for side in (gold, predicted))
        rows.append(row(name, (right & given).total(), (given - right).total(), (right - given).total()))
    missed = [
        (one.document, SEVERAL.join(one.said), None, one.passage) for one in gold if one.key(len(names)) not in given
    ]
    spurious = [
        (one.document, None, SEVERAL.join(one.said), one.passage)
        for one in predicted
        if one.key(len(names)) not in right
    ]
    return rows, sorted([*missed, *spurious], key=lambda difference: difference[0])
