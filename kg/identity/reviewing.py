"""The sheet in which a historian decides who is who."""

import io
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg.formats.tabular import spreadsheets
from kg.identity import decisions, pooling, profiles, side_files, suggesting
from kg.identity.decisions import COLUMNS, HIDDEN, LINK, MARKS, Decision
from kg.identity.side_files import SideFiles
from kg.names.folding import clean
from kg.problems import KgError, counted
from kg.store import database, overwriting

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_WIDTHS = {
    "name": 22,
    "other_name": 22,
    "evidence": 44,
    "passage": 56,
    "other_passage": 56,
    "document": 16,
    "other_document": 16,
}
_PASSAGES = """
SELECT wanted.entity_id, wanted.document,
       coalesce(d.text[greatest(start_char - 19, 1):start_char] || '【' || m.text || '】'
                || d.text[end_char + 1:end_char + 70], m.text)
FROM (SELECT unnest(?) AS entity_id, unnest(?) AS document) AS wanted
JOIN mentions AS m USING (entity_id, document) JOIN documents AS d USING (document)
QUALIFY row_number() OVER (PARTITION BY wanted.entity_id, wanted.document ORDER BY start_char, end_char DESC) = 1
"""
_PROPOSALS = """
SELECT entity_id, label, candidate, authority, score, evidence FROM proposals WHERE rank <= 3 AND candidate <> 'NIL'
ORDER BY max(score) OVER (PARTITION BY entity_id) DESC, entity_id, authority, rank
"""
_MERGES = """
WITH one AS (
    SELECT record_id, min(kind) AS kind, min(name) AS name, min(document) AS document,
           min(key) AS key
    FROM records GROUP BY record_id
)
SELECT entity_id, a.kind, reason, a.name, a.document, a.key, b.name, b.document, b.key
FROM merges JOIN one AS a ON a.record_id = merged_with JOIN one AS b ON b.record_id = merges.record_id
WHERE reason NOT LIKE 'the same name, in %' AND reason NOT IN ('the same name', 'a decision that they are the same')
ORDER BY ALL
"""
Side = tuple[str, str, str, str]  # entity, name, document, key


class Reviewed(NamedTuple):
    path: Path
    counts: dict[str, tuple[int, int]]  # of each sort of row, how many were written and how many there are

    def __repr__(self) -> str:
        sorts = (
            counted(shown, sort) + f" of {every:,}" * (every > shown) for sort, (shown, every) in self.counts.items()
        )
        more = " Raise --limit for the rest." * any(every > shown for shown, every in self.counts.values())
        return (
            f"Wrote {self.path}: {', '.join(sorts)}.{more}\n"
            + "Mark same, different or unsure in its first column, save it, and build again."
        )


def _rows(connection: "DuckDBPyConnection", limit: int) -> tuple[list[Decision], dict[str, tuple[int, int]]]:
    known = profiles.load(connection)
    sides: dict[str, Side] = {one.id: (one.id, one.label, one.document, one.key) for one in known}
    kinds = {one.id: one.kind for one in known}
    sorts = {
        "suggestion": [
            (one.kind, one.score, one.evidence, sides[one.entity_id], sides[one.other_id])
            for one in suggesting.suggest(connection, known)
        ],
        "proposed link": [
            (
                kinds[entity],
                score,
                f"link to {candidate}: {evidence}",
                sides[entity],
                ("", label, authority, LINK + candidate),
            )
            for entity, label, candidate, authority, score, evidence in connection.execute(_PROPOSALS).fetchall()
        ],
        "automatic merge": [
            (kind, None, f"merged already: {reason}", (entity, *rest[:3]), (entity, *rest[3:]))
            for entity, kind, reason, *rest in connection.execute(_MERGES).fetchall()
        ],
    }
    chosen = [row for rows in sorts.values() for row in rows[:limit]]
    wanted = sorted({(side[0], side[2]) for row in chosen for side in row[3:] if side[0]})
    found = (
        connection.execute(_PASSAGES, [[one for one, _ in wanted], [one for _, one in wanted]]).fetchall()
        if wanted
        else []
    )
    passages = {(entity, document): clean(text).replace("\t", " | ") for entity, document, text in found}
    rows = []
    for kind, score, evidence, *pair in chosen:
        cells = {"kind": str(kind), "score": "" if score is None else f"{score:.3f}", "evidence": evidence}
        for prefix, (entity, name, document, key) in zip(("", "other_"), pair, strict=True):
            key = decisions.Side("", name, document).sealed(key).key if entity else key
            said = {"name": name, "document": document, "key": key, "passage": passages.get((entity, document), "")}
            cells |= {prefix + column: value for column, value in said.items()}
        rows.append(Decision(cells, 0))
    return rows, {sort: (min(limit, len(every)), len(every)) for sort, every in sorts.items()}


def _as_workbook(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("review")
        read, marked = (
            workbook.add_format({"text_wrap": True, "valign": "top", "num_format": "@"} | own)
            for own in ({}, {"bg_color": "#FFF8DC"})
        )
        for column, header in enumerate(headers):
            sheet.set_column(
                column,
                column,
                _WIDTHS.get(header, 12),
                marked if header in MARKS else read,
                {"hidden": header in HIDDEN},
            )
            sheet.write_string(0, column, header, workbook.add_format({"bold": True}))
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row):
                if value:
                    sheet.write_string(number, column, value)
        sheet.freeze_panes(1, 4)
        sheet.autofilter(0, 0, len(rows), len(headers) - 1)
        sheet.data_validation(
            1, 0, len(rows) + 1000, 0, {"validate": "list", "source": ["same", "different", "unsure", "split", "undo"]}
        )
    return content.getvalue()


def _save(graph: Path, out: Path, rows: list[Decision]) -> None:
    headers = list(dict.fromkeys([*COLUMNS, *(column for one in rows for column in one.cells)]))
    cells = [[one.cells.get(header, "") for header in headers] for one in rows]
    data = _as_workbook(headers, cells) if out.suffix.lower() == ".xlsx" else spreadsheets.as_csv(headers, cells)
    overwriting.save(out, data, graph, overwriting.is_review_sheet)


def write(graph: Path, out: Path, limit: int, encoding: str | None) -> Reviewed:
    if out.suffix.lower() not in (".xlsx", ".csv"):
        raise KgError(f"{out} must end in .xlsx or .csv.")
    overwriting.check(out, graph, overwriting.is_review_sheet)
    with database.opened(graph) as connection:
        info = database.info(connection)
        files = SideFiles.noted_in(graph, info)
        side_files.refuse_if_parted(connection, graph, files)
        # Marks that no build has seen yet are taken in before their sheet is replaced.
        pooled = pooling.gather(files, [out] if out.exists() else [], encoding or info.get("encoding"))
        if unstored := pooled.unstored.get(out.resolve()):
            raise KgError(
                f"{out}, row {unstored[0].row}: what is written there is not in {files.decisions.name}, so the "
                "sheet was not replaced. Give another name for the new sheet, or delete this one."
            )
        rows, counts = _rows(connection, limit)
        troubled = {row for (row,) in connection.execute("SELECT row FROM decisions WHERE NOT applied").fetchall()}
    decided = pooled.decisions
    taken = {one.about for one in decided}
    first, last = ([one for one in decided if (one.row in troubled) == wanted] for wanted in (True, False))
    pooling.issue_sheet(
        files, out, [*first, *(one for one in rows if one.about not in taken), *last], partial(_save, graph, out)
    )
    return Reviewed(out, counts | {"earlier decision": (len(decided), len(decided))})
