"""The tables in a file, and where each sort of table goes."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from kg.formats import exports
from kg.formats.finds import TO_READ_IT, Candidate, Inputs
from kg.formats.sources import Copy, stem
from kg.formats.tabular import claim_table, corrections, headers, tables
from kg.problems import Problem, Unreadable

ENDINGS = (".csv", ".tsv", ".tab")
_NO_COLUMNS = (
    "none of its first rows is a header with a person and a title or an organisation, or with DocId and Date. "
    "Say what its columns hold with --column FIELD=HEADER, such as --column person=Nom."
)


def add(one: Candidate, found: Inputs) -> bool:
    """False if it has no known header and no table's ending, and so may be prose with many commas."""
    file, chosen, workbook = one.file, found.settings.columns, one.head.startswith(b"PK\x03")

    def score(cells: Sequence[str]) -> int:
        found.headers.update((tables.header_key(cell), cell) for cell in cells if len(cell) < 100 and chosen)
        return headers.score(cells, chosen)

    sheets = list(tables.read(file, workbook, found.settings.encoding, score))
    usable = [table for table in sheets if isinstance(table, tables.Table)]
    for table in usable:
        layout = headers.layout(table.headers, chosen)
        assert layout
        if not one.named and exports.table_state(table.headers):
            what = f"its sheet {table.sheet}" if table.sheet else "it"
            found.pass_over(file, f"{what} is an export, not a source. {TO_READ_IT}")
        elif layout.sort in ("documents", "entities"):
            found.catalogue.add(file, table, layout, found.problems)
        elif layout.sort == "corrections":
            found.corrections += corrections.read(file, table, layout, found.settings.lexicon)
        elif layout.sort == "decisions":
            if file.members:
                raise Unreadable("a sheet of decisions is not read from inside a zip. Unpack it.")
            found.sheets.append(Path(file.path))
        else:
            name = stem(one.name) + (f"/{table.sheet}" if len(usable) > 1 else "")
            found.copies.append(Copy(name, file, "", read=partial(claim_table.read, file, workbook, table.sheet)))
    if not usable:
        if not (workbook or one.ends_in(*ENDINGS)):
            return False
        if one.named:
            raise Unreadable(_NO_COLUMNS)
        found.problems.append(Problem("warning", "file passed over", f"passed over: {_NO_COLUMNS}", file=str(file)))
    elif others := [sheet for sheet in sheets if isinstance(sheet, str)]:
        message = f"passed over the sheets with no known columns: {', '.join(others)}."
        found.problems.append(Problem("note", "file passed over", message, file=str(file)))
    return True
