"""A table of claims, people, bodies or places, which becomes one document."""

from functools import partial
from itertools import chain, islice

from kg.annotations.document import Document
from kg.annotations.tags import Tags
from kg.formats.files import File
from kg.formats.tabular import choices, coded_titles, headers, mending, nodes, row_fields, tables
from kg.formats.tabular.claim_rows import RowReader
from kg.formats.tabular.headers import Layout
from kg.formats.tabular.tables import Sample, Table
from kg.problems import Problem, counted
from kg.settings import Settings

_SAMPLE = 200  # rows, by which the content of a column is judged


def examine(table: Table, chosen: choices.Chosen, name: str, tags: Tags) -> tuple[Table, Layout | None, Sample]:
    """The table with all its rows still to be read, its layout, and the rows by which that was judged."""
    if not (layout := headers.layout(table.headers, chosen, name)):
        return table, None, []
    # A list of nodes is often sorted by its types, so its first rows say little.
    first = list(islice(table.rows, None if layout.sort == "nodes" else _SAMPLE))
    sample = [cells for _, cells in first]
    if layout.sort == "nodes":
        layout = nodes.borne_out(layout, table.headers, chosen, name, sample, tags)
    return table._replace(rows=chain(first, table.rows)), layout, sample


def _duplicates(numbers: list[int]) -> Problem:
    listed = ", ".join(map(str, numbers[:10])) + " and others" * (len(numbers) > 10)
    message = f"in {counted(len(numbers), 'row')} ({listed}) every cell is as in an earlier row."
    return Problem("note", "duplicates", f"{message} Each row counts, so delete those that are slips.")


def read(file: File, workbook: bool, sheet: str | None, kinds: nodes.Kinds, settings: Settings, tags: Tags) -> Document:
    name, words = choices.table_name(file, sheet), settings.lexicon
    score = partial(headers.score, chosen=choices.of_any_sheet(settings.columns, file), name=file.steps[-1])
    sheets = tables.read(file, workbook, settings.encoding, score)
    table = next(one for one in sheets if isinstance(one, Table) and one.sheet == sheet)
    chosen = choices.of_table(settings.columns, file, sheet)
    table, layout, sample = examine(table, chosen, name, tags)
    assert layout
    mend, codes = None, None
    if layout.sort == "people":
        mend = mending.no_posts(table.headers, layout, sample, words)
    elif "title" in layout.columns and "title" not in chosen:
        if found := coded_titles.find(table.headers, layout, sample, name, words):
            mend, codes = found.mend, found.codes
            if found.are_studies:
                mended = {field: [header] for field, header in mend.columns.items()}
                layout = headers.layout(table.headers, {**chosen, **mended}, name)
                assert layout
    given = layout.columns.get("person", ()) if "person" in chosen else ()
    in_pieces = row_fields.are_pieces([[cells[n] for n in given if cells[n]] for cells in sample])
    reader, count = RowReader(table.headers, layout, tags, words, in_pieces=in_pieces, codes=codes, kinds=kinds), 0
    for number, cells in table.rows:
        reader.add(number, cells)
        count += 1
    document = reader.text.finished()
    if reader.repeated:
        document.problems.append(_duplicates(reader.repeated))
    if mend:
        document.problems.append(Problem("warning", mend.kind, mend.message(name)))
    document.layers[tables.shown_name(file, sheet), layout.described(table.headers)] = count
    return document
