"""The sheet in which a historian decides who is who."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, product
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg.formats.tabular import spreadsheets
from kg.identity import decisions, grouping, pooling, profiles, side_files, suggesting
from kg.identity.decisions import COLUMNS, HIDDEN, LINK, MARKS, Decision, Side
from kg.identity.side_files import SideFiles
from kg.names.folding import around_page_marks, clean, fold_person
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
_AROUND = 20, 70  # the characters of a passage before and after the name
_FIRST_MENTIONS = """
SELECT document, entity_id, start_char, end_char, text
FROM (SELECT unnest(?::TEXT[]) AS entity_id, unnest(?::TEXT[]) AS document) JOIN mentions USING (entity_id, document)
QUALIFY row_number() OVER (PARTITION BY entity_id, document ORDER BY start_char, end_char DESC) = 1
"""
_TEXTS = "SELECT document, text, genre = 'table' FROM documents WHERE document IN (SELECT unnest(?::TEXT[]))"
_CLAIMS = """
SELECT entity_id, count(*)
FROM (SELECT unnest([subject_id, object_id, place_id]) AS entity_id FROM claims
      UNION ALL SELECT unnest([subject_id, object_id]) FROM facts)
GROUP BY ALL
"""
_PROPOSALS = """
SELECT entity_id, label, candidate, authority, score, evidence FROM proposals WHERE rank <= 3 AND candidate <> 'NIL'
ORDER BY max(score) OVER (PARTITION BY entity_id) DESC, entity_id, authority, rank
"""
# Records with one merge key are one by their name alone, which needs no review.
_MERGES = """
WITH one AS (
    SELECT record_id, min(kind) AS kind, min(name) AS name, min(document) AS document, min(key) AS key,
           min(merge_key) AS merge_key
    FROM records GROUP BY record_id
)
SELECT entity_id, a.kind, reason, a.key, a.name, a.document, b.key, b.name, b.document
FROM merges JOIN one AS a ON a.record_id = merged_with JOIN one AS b ON b.record_id = merges.record_id
WHERE a.merge_key <> b.merge_key
ORDER BY ALL
"""


class Row(NamedTuple):
    kind: str | None
    evidence: str
    members: list[tuple[str, Side]]  # each with its entity, which an authority's item lacks
    score: float | None = None
    moved: int | None = None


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


def side_of(key: str, name: str, document: str) -> Side:
    return Side("", name, document).sealed(key)


class _Decided:
    """What the decisions answer already, whether or not a build has seen them."""

    def __init__(self, decided: Sequence[Decision]) -> None:
        self._pairs = {frozenset(side.subject for side in one.sides) for one in decided}
        same = [one.sides for one in decided if one.verdict == "same"]
        # A row of the user's own may name two bodies, with no keys.
        self._names = {_names(sides) for sides in same if not all(side.key for side in sides)}
        self._linked = {(one.subject, item.document) for one, item in same if item.link}
        self._same: dict[str, frozenset[str]] = {}
        for sides in same:
            group = frozenset().union(*(self._same.get(side.subject, {side.subject}) for side in sides))
            self._same |= dict.fromkeys(group, group)

    def has_pair(self, one: Side, other: Side) -> bool:
        return frozenset((one.subject, other.subject)) in self._pairs

    def answers(self, one: Side, other: Side) -> bool:
        """What was decided of one record goes for all that were decided to be the same."""
        ones, others = (self._same.get(subject, (subject,)) for subject in (one.subject, other.subject))
        return ones == others or any(frozenset(pair) in self._pairs for pair in product(ones, others))

    def settles_link(self, one: Side, item: Side) -> bool:
        """Once an item is confirmed, the others of its authority need no answer."""
        return self.has_pair(one, item) or (one.subject, item.document) in self._linked

    def made(self, one: Side, other: Side) -> bool:
        return self.has_pair(one, other) or _names((one, other)) in self._names


def _names(sides: Sequence[Side]) -> frozenset[str]:
    return frozenset(fold_person(side.name) for side in sides)


class Agenda:
    """All that one build leaves to review. Finding it is slow, and striking out what has been decided is quick."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        known = {one.id: one for one in profiles.load(connection)}
        self._weighed = suggesting.weigh(connection, list(known.values()))
        self._claims = dict(connection.execute(_CLAIMS).fetchall())
        self._proposals = connection.execute(_PROPOSALS).fetchall()
        self._merges = connection.execute(_MERGES).fetchall()
        asked = {entity for pair in self._weighed for entity in pair.entities} | {row[0] for row in self._proposals}
        self._kinds = {one: known[one].kind for one in asked}
        self._sides = {one: side_of(known[one].key, known[one].label, known[one].document) for one in asked}

    def still_open(self, decisions: Sequence[Decision]) -> dict[str, list[Row]]:
        """The rows of each sort, in the order in which they are best decided."""
        decided = _Decided(decisions)
        return {
            "suggestion": list(self._suggestions(decided)),
            "proposed link": list(self._links(decided)),
            "automatic merge": list(self._merged(decided)),
        }

    def _suggestions(self, decided: _Decided) -> Iterator[Row]:
        sides = self._sides
        pairs = (pair for pair in self._weighed if not decided.answers(*(sides[one] for one in pair.entities)))
        for question in grouping.questions(pairs, self._claims):
            members = [(one, sides[one]) for one in question.members]
            yield Row(self._kinds[question.members[0]], question.evidence, members, question.score, question.moved)

    def _links(self, decided: _Decided) -> Iterator[Row]:
        for entity, label, candidate, authority, score, evidence in self._proposals:
            side, item = self._sides[entity], Side(LINK + candidate, label, authority)
            if not decided.settles_link(side, item):
                yield Row(self._kinds[entity], f"link to {candidate}: {evidence}", [(entity, side), ("", item)], score)

    def _merged(self, decided: _Decided) -> Iterator[Row]:
        for entity, kind, reason, *records in self._merges:
            one, other = side_of(*records[:3]), side_of(*records[3:])
            if not decided.made(one, other):
                yield Row(kind, f"merged already: {reason}", [(entity, one), (entity, other)])


def unanswered(rows: Sequence[Row], decisions: Sequence[Decision]) -> list[Row]:
    """The rows on which nothing has been decided since they were listed. Unlike `still_open`, this regroups nothing."""
    decided, named = _Decided(decisions), {side.subject for one in decisions for side in one.sides}

    def is_answered(row: Row) -> bool:
        sides = [side for _, side in row.members]
        if not any(side.key.partition("/")[0] in named for side in sides):
            return False
        if sides[1].link:
            return decided.settles_link(*sides)
        is_merged = row.members[0][0] == row.members[1][0]
        return decided.made(*sides) if is_merged else any(decided.answers(*pair) for pair in combinations(sides, 2))

    return [row for row in rows if not is_answered(row)]


def _passage(
    text: str | None, is_table: bool, start: int | None, end: int | None, name: str, around: tuple[int, int]
) -> str:
    """In a table, the row alone."""
    if text is None or start is None or end is None:
        return name
    low, high = around_page_marks(text, max(start - around[0], 0), end + around[1])
    if is_table:
        low, high = text.rfind("\n", 0, start) + 1, text.find("\n", end) + 1 or len(text)
    cells = f"{text[low:start]}【{name}】{text[end:high]}".split("\t")
    return " | ".join(filter(None, map(clean, cells)))


def passages_of(
    connection: DuckDBPyConnection, wanted: Sequence[tuple[str, str]], around: tuple[int, int] = _AROUND
) -> dict[tuple[str, str], str]:
    """By entity and document. Each text is fetched once, since a table's is long and thousands may cite it."""
    mentions = defaultdict(list)
    columns = [[entity for entity, _ in wanted], [document for _, document in wanted]]
    for document, *mention in connection.execute(_FIRST_MENTIONS, columns).fetchall():
        mentions[document].append(mention)
    return {
        (entity, document): _passage(text, is_table, start, end, name, around)
        for document, text, is_table in database.stream(connection.execute(_TEXTS, [list(mentions)]))
        for entity, start, end, name in mentions[document]
    }


def _as_decision(row: Row, passages: dict[tuple[str, str], str]) -> Decision:
    sides = [side for _, side in row.members]
    quoted = [passages.get((entity, side.document), "") for entity, side in row.members]
    if is_cluster := len(sides) > 2:
        quoted = [f"{n + 1}. {side.name}, {side.document}: {quoted[n]}" for n, side in enumerate(sides)]
    cells = {
        "kind": str(row.kind),
        "score": "" if row.score is None else f"{row.score:.3f}",
        "evidence": row.evidence,
        "passage": quoted[0],
        "other_passage": "\n".join(quoted[1:]),
        "claims_moved": "" if row.moved is None else str(row.moved),
    }
    return Decision(cells | (decisions.cluster_cells(sides) if is_cluster else decisions.pair_cells(*sides)), 0)


def _rows(
    connection: DuckDBPyConnection, limit: int, decided: Sequence[Decision]
) -> tuple[list[Decision], dict[str, tuple[int, int]]]:
    sorts = Agenda(connection).still_open(decided)
    chosen = [row for rows in sorts.values() for row in rows[:limit]]
    wanted = {(entity, side.document) for row in chosen for entity, side in row.members if entity}
    passages = passages_of(connection, sorted(wanted))
    counts = {sort: (min(limit, len(every)), len(every)) for sort, every in sorts.items()}
    return [_as_decision(row, passages) for row in chosen], counts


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
                marked if header in (*MARKS, "leave_out") else read,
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
        rows, counts = _rows(connection, limit, pooled.decisions)
        troubled = {row for (row,) in connection.execute("SELECT row FROM decisions WHERE NOT applied").fetchall()}
    decided = pooled.decisions
    first, last = ([one for one in decided if (one.row in troubled) == wanted] for wanted in (True, False))
    pooling.issue_sheet(files, out, [*first, *rows, *last], partial(_save, graph, out))
    return Reviewed(out, counts | {"earlier decision": (len(decided), len(decided))})
