"""The tables in a file, and where each sort of table goes."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from kg.annotations.tags import Tags
from kg.dates.document_ids import day_in_id
from kg.formats import exports
from kg.formats.finds import TO_READ_IT, Inputs, MetFile
from kg.formats.sources import Copy, stem
from kg.formats.tabular import choices, claim_table, corrections, headers, mending, nodes, tables
from kg.problems import Problem, Unreadable

ENDINGS = (".csv", ".tsv", ".tab")
_NO_COLUMNS = (
    "none of its first rows is a header with a person and a title or an organisation, or with DocId and Date. "
    "Say what its columns hold with --column FIELD=HEADER, such as --column person=Nom."
)


def _is_borne_out(layout: headers.Layout, sample: tables.Sample) -> bool:
    """A DocId alone stands for the subject of a biography, but an article in the press has none."""
    if layout.sort == "people" and layout.columns.keys() == {"document"}:
        return not any(day_in_id(cells[layout.columns["document"][0]]) for cells in sample)
    return True


def add(one: MetFile, found: Inputs) -> bool:
    """False if it has no known header and no table's ending, and so may be prose with many commas."""
    file, given, workbook = one.file, found.settings.columns, one.head.startswith(b"PK\x03")
    chosen, tags = choices.of_any_sheet(given, file), Tags(found.settings.tags)

    def score(cells: Sequence[str]) -> int:
        found.headers.update((tables.header_key(cell), cell) for cell in cells if len(cell) < 100 and given)
        return headers.score(cells, chosen, file.steps[-1])

    sheets = list(tables.read(file, workbook, found.settings.encoding, score))
    usable, others = list[tuple[tables.Table, headers.Layout, tables.Sample]](), list[str]()
    for table in sheets:
        sheet = table if isinstance(table, str) else table.sheet
        found.catalogue.aims |= choices.aims_met(given, file, sheet)
        own, name = choices.of_table(given, file, sheet), choices.table_name(file, sheet)
        if not isinstance(table, str):
            table, layout, sample = claim_table.examine(table, own, name, tags)
            if layout and ("document" in own or _is_borne_out(layout, sample)):
                usable.append((table, layout, sample))
                continue
        others.append(str(sheet))
    found.catalogue.aims |= choices.aims_met(given, file, None)
    for table, layout, sample in usable:
        if not one.named and exports.table_state(table.headers):
            what = f"its sheet {table.sheet}" if table.sheet else "it"
            found.pass_over(file, f"{what} is an export, not a source. {TO_READ_IT}")
        elif layout.sort == "posts with no holder":
            mend = mending.no_holder(table.headers, layout, sample)
            message = mend.message(choices.table_name(file, table.sheet))
            if one.named and len(usable) == 1:
                raise Unreadable(message)
            found.problems.append(Problem("warning", mend.kind, message, file=str(file)))
        elif layout.sort in ("documents", "entities", "concordance"):
            found.catalogue.add(file, table, layout, found.problems, found.settings.lexicon)
        elif layout.sort == "corrections":
            read = list(corrections.read(file, table, layout, found.settings.lexicon))
            found.corrections += read
            found.catalogue.note_fate(file, table, layout, len(read))
        elif layout.sort == "decisions":
            if file.members:
                raise Unreadable("a sheet of decisions is not read from inside a zip. Unpack it.")
            found.sheets.append(Path(file.path))
        else:
            if layout.sort == "people" and (cited := headers.cited_documents(table.headers)):
                found.catalogue.add(file, table, cited, [], found.settings.lexicon)
            name = stem(one.name) + (f"/{table.sheet}" if len(usable) > 1 else "")
            if layout.sort == "nodes":
                nodes.note_kinds(found.node_kinds, layout, sample, tags)
            kinds = found.node_kinds if layout.sort == "relations" else {}
            reader = partial(claim_table.read, file, workbook, table.sheet, kinds)
            found.copies.append(Copy(name, file, "", read=reader))
    if not usable:
        if not (workbook or one.ends_in(*ENDINGS)):
            return False
        if one.named:
            raise Unreadable(_NO_COLUMNS)
        found.problems.append(Problem("warning", "file passed over", f"passed over: {_NO_COLUMNS}", file=str(file)))
    elif others:
        message = f"passed over the sheets with no known columns: {', '.join(others)}."
        found.problems.append(Problem("note", "file passed over", message, file=str(file)))
    return True
