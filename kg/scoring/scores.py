"""`kg score` and `kg agreement`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg import display
from kg.annotations.document import Document
from kg.formats import extracts, inputs, reading
from kg.formats.hipe import ANNOTATED_COLUMNS
from kg.formats.sources import Copy, Source
from kg.problems import KgError, Problem, one_of
from kg.scoring import claims, counting, hipe_columns, spans
from kg.scoring.counting import ALL, Outcome, Scored, ScoreRow, Tally
from kg.scoring.pairing import Marked, Pair, paired
from kg.settings import Settings
from kg.workers import garbage_collection_paused

if TYPE_CHECKING:
    import pandas

LEVELS = ("spans", "kinds", *claims.TABLES, "coreference")
_CONTEXT = 20


class Difference(NamedTuple):
    document: str
    gold: str | None
    predicted: str | None
    passage: str | None


@dataclass(repr=False)
class Scores:
    columns: Sequence[str] = ScoreRow._fields
    rows: Sequence[Sequence[object]] = ()
    difference_columns: Sequence[str] = Difference._fields
    difference_rows: Sequence[Sequence[object]] = ()
    notes: list[str] = field(default_factory=list)

    @property
    def table(self) -> pandas.DataFrame:
        """A row for each label, and the row ALL."""
        return display.frame(self.columns, self.rows)

    @property
    def differences(self) -> pandas.DataFrame:
        """Each place where the two differ, with its passage."""
        return display.frame(self.difference_columns, self.difference_rows)

    def __repr__(self) -> str:
        return "\n".join([self.table.to_string(index=False), *self.notes])

    def _repr_html_(self) -> str:
        return display.card("Scores", self.notes, self.columns, self.rows)


@dataclass
class Rules:
    level: str = "spans"
    column: str | None = None
    match: str = "strict"
    classes: str | None = None

    def __post_init__(self) -> None:
        self.level, self.match = one_of("level", self.level, LEVELS), one_of("match", self.match, ("strict", "fuzzy"))
        if self.column and (column := self.column.upper()) not in ANNOTATED_COLUMNS:
            raise KgError(f"There is no HIPE column “{self.column}”. Use one of: {', '.join(ANNOTATED_COLUMNS)}.")
        self.column = self.column and column
        if (self.column and self.level != "spans") or (
            self.level not in LEVELS[:2] and (self.classes or self.match != "strict")
        ):
            raise KgError(f"column, classes and fuzzy matching are for spans. Leave them out to score {self.level}.")


def _difference(pair: Pair, outcome: Outcome) -> Difference:
    def text(start: int, end: int) -> str:
        return "".join(pair.pieces[max(start, 0) : end]).replace("\n", " ")

    gold, predicted = (item and f"{text(item.start, item.end).strip()} ({item.label})" for item in outcome[:2])
    start, end, *_ = outcome.gold or outcome.predicted or (0, 0)
    passage = f"{text(start - _CONTEXT, start)}【{text(start, end).strip()}】{text(end, end + _CONTEXT)}"
    return Difference(pair.document, gold or None, predicted or None, passage)


def _count_spans(pairs: Sequence[Pair], rules: Rules, notes: list[str]) -> Scores:
    fuzzy, tally, differences = rules.match == "fuzzy", Tally(), []
    match = partial(counting.greedy, fuzzy=fuzzy) if rules.column else counting.overlapping if fuzzy else counting.exact
    wanted = (
        {label.strip().lower() for label in spans.CLASSES.get(rules.classes, rules.classes).split(",")}
        if rules.classes
        else None
    )
    is_link = (rules.column or "").startswith("NEL")
    labels = {item.label for pair in pairs for item in (*pair.gold, *pair.predicted)}
    if wanted and not wanted & {label.lower() for label in labels}:
        raise KgError(f"No span has any of the classes {rules.classes}. These have: {', '.join(sorted(labels)[:40])}.")
    for pair in pairs:
        gold, predicted = ([item for item in side if not wanted or item.label.lower() in wanted] for side in pair[2:])
        for outcome in sorted(match(gold, predicted), key=lambda outcome: outcome.gold or outcome.predicted or ()):
            label = (outcome.gold or outcome.predicted or Scored(0, 0, "")).label
            tally.add(outcome, ("NIL" if label == "NIL" else "linked") if is_link else None)
            if not outcome.correct:
                differences.append(_difference(pair, outcome))
    return Scores(rows=tally.rows(), difference_rows=differences, notes=notes)


def _count_coreference(pairs: Sequence[Pair], notes: list[str]) -> Scores:
    """ALL counts pairs of mentions. MUC counts the fewest links that make up each group."""
    measures = {"MUC": lambda size: size - 1, ALL: lambda size: size * (size - 1) // 2}
    sizes: tuple[list[int], ...] = ([], [], [])  # of the groups in common, the gold's and the predicted
    differences = []
    for pair in pairs:
        gold, predicted = ({item[:2]: item.label for item in side} for side in pair[2:])
        shared = Counter((group, predicted[extent]) for extent, group in gold.items() if extent in predicted)
        groups = shared.values(), Counter(gold.values()).values(), Counter(predicted.values()).values()
        for found, more in zip(sizes, groups, strict=True):
            found += more
        right, given = (_antecedents(side, pair) for side in (gold, predicted))
        differences += [_difference(pair, outcome) for outcome in counting.exact(right, given) if not outcome.correct]
    rows = []
    for name, measure in measures.items():
        tp, right_links, given_links = (sum(map(measure, found)) for found in sizes)
        rows.append(counting.row(name, tp, given_links - tp, right_links - tp))
    return Scores(rows=rows, difference_rows=differences, notes=notes)


def _antecedents(groups: dict[tuple[int, int], str], pair: Pair) -> list[Scored]:
    first: dict[str, tuple[int, int]] = {}
    return [
        Scored(*extent, "is " + "".join(pair.pieces[slice(*first[group])]).strip())
        for extent, group in sorted(groups.items())
        if first.setdefault(group, extent) != extent
    ]


class _Scored(NamedTuple):
    """All that is kept of a document: its claims or its spans, as the rules ask."""

    stated: list[claims.ScoredClaim]
    marked: Marked


def _scored(rules: Rules, settings: Settings, document: Document) -> _Scored:
    if rules.level in claims.TABLES:
        return _Scored(claims.stated(rules.level, settings, document), spans.marked(lambda _: [], document))
    pickers = {"spans": spans.by_tag, "kinds": spans.by_kind, "coreference": spans.by_chain}
    return _Scored([], spans.marked(spans.by_column(rules.column) if rules.column else pickers[rules.level], document))


@garbage_collection_paused()
def _compare(gold: Sequence[_Scored], predicted: Sequence[_Scored], rules: Rules, notes: list[str]) -> Scores:
    if rules.level in claims.TABLES:
        right, given = ([claim for one in side for claim in one.stated] for side in (gold, predicted))
        rows, differences = claims.count(right, given, rules.level)
        return Scores(rows=rows, difference_rows=[Difference(*one) for one in differences], notes=notes)
    # Spellings of one tag are one label, written as the gold writes it.
    spellings = {sense: label for one in gold for _, _, label, sense in one.marked.marks}
    pairs = [
        Pair(right.documents[0].name, right.pieces(), right.items(spellings), given.items(spellings))
        for right, given in paired([one.marked for one in gold], [one.marked for one in predicted], notes)
    ]
    return _count_coreference(pairs, notes) if rules.level == "coreference" else _count_spans(pairs, rules, notes)


def score(gold: Path, predicted: Path, rules: Rules, settings: Settings) -> Scores:
    notes: list[str] = []
    if rules.level == "spans" and hipe_columns.is_hipe(gold):
        rules.column = rules.column or ANNOTATED_COLUMNS[0]
        if hipe_columns.is_hipe(predicted) and (
            pairs := hipe_columns.pairs(gold, predicted, rules.column, settings.encoding)
        ):
            return _count_spans(pairs, rules, notes)
    take = partial(_scored, rules, settings)
    right, given = (extracts.whole([path], settings, notes, take) for path in (gold, predicted))
    return _compare(right, given, rules, notes)


def agreement(paths: Sequence[Path], rules: Rules, settings: Settings) -> Scores:
    """Each pair of annotators, on the documents that both have."""
    found, notes = inputs.find(paths, settings), list[str]()
    copies: dict[str, dict[str, Source]] = defaultdict(dict)
    for source in found.sources:
        for copy in source.copies:
            for user, file in (copy.by_annotator or ({copy.annotator: copy.file} if copy.annotator else {})).items():
                copies[user][copy.name] = Source([Copy(copy.name, file, copy.collection, user)], source.metadata)
    problems: list[Problem] = found.problems
    take = partial(_scored, rules, settings)
    read = {user: extracts.every(list(own.values()), settings, problems, take) for user, own in sorted(copies.items())}
    reading.refuse_unread(problems, notes)
    rows, differences = [], []
    for one, other in combinations(read, 2):
        if both := copies[one].keys() & copies[other].keys():
            first, second = ([each for each in read[user] if each.marked.name in both] for user in (one, other))
            scores = _compare(first, second, rules, notes)
            rows += [(one, other, len(both), label, tp, fn, fp, f1) for label, tp, fp, fn, _, _, f1 in scores.rows]
            differences += [(one, other, *difference) for difference in scores.difference_rows]
    if not rows:
        raise KgError("No document here has copies by two annotators. Give a whole INCEpTION project export.")
    columns = ("first", "second", "documents", "label", "both", "only_first", "only_second", "f1")
    return Scores(
        columns, rows, ("first", "second", "document", "first_has", "second_has", "passage"), differences, notes
    )
