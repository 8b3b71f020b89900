"""Matching predictions to the right answers, and counting the outcome."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

ALL = "ALL"


class Scored(NamedTuple):
    """Something to be found. Offsets are only compared, so they may count tokens or characters."""

    start: int
    end: int
    label: str
    wording: str = ""  # compared too, where it is given


class Outcome(NamedTuple):
    """A match, a wrong match, a spurious prediction or a miss."""

    gold: Scored | None
    predicted: Scored | None
    correct: bool = False


class ScoreRow(NamedTuple):
    label: str
    tp: int
    fp: int
    fn: int
    precision: float
    recall: float
    f1: float


def row(label: str, tp: int, fp: int, fn: int) -> ScoreRow:
    """
    >>> row("x", 1, 1, 0)[4:], row("x", 0, 0, 0)[4:]
    ((0.5, 1.0, 0.6667), (0.0, 0.0, 0.0))
    """
    shares = (tp / (tp + fp or 1), tp / (tp + fn or 1), 2 * tp / (2 * tp + fp + fn or 1))
    return ScoreRow(label, tp, fp, fn, round(shares[0], 4), round(shares[1], 4), round(shares[2], 4))


def exact(gold: Sequence[Scored], predicted: Sequence[Scored]) -> Iterator[Outcome]:
    """The count of CoNLL, VLSP and NSURL."""
    wanted, given = Counter(gold), Counter(predicted)
    yield from (Outcome(item, item, True) for item in (wanted & given).elements())
    yield from (Outcome(item, None) for item in (wanted - given).elements())
    yield from (Outcome(None, item) for item in (given - wanted).elements())


def greedy(gold: Sequence[Scored], predicted: Sequence[Scored], fuzzy: bool) -> Iterator[Outcome]:
    """HIPE's count: each prediction in turn takes its twin, or else the first unused answer that it touches."""
    gold, twins, used, first = sorted(gold), set(gold), set(), 0
    for item in sorted(predicted):
        if item in twins:
            used.add(item)
            yield Outcome(item, item, True)
            continue
        while first < len(gold) and gold[first].end <= item.start:
            first += 1
        found = None
        for position in range(first, len(gold)):
            if (one := gold[position]).start >= item.end:
                break
            if (one[:2] == item[:2] and one.label != item.label) or (one.end > item.start and one not in used):
                used.add(found := one)
                break
        yield Outcome(found, item, bool(fuzzy and found and found.label == item.label))
    yield from (Outcome(item, None) for item in gold if item not in used)


def overlapping(gold: Sequence[Scored], predicted: Sequence[Scored]) -> Iterator[Outcome]:
    """For spans that may nest: exact matches first, and then overlaps within each label."""
    left: dict[str, tuple[list[Scored], list[Scored]]] = defaultdict(lambda: ([], []))
    for outcome in exact(gold, predicted):
        if outcome.correct:
            yield outcome
        elif item := outcome.gold or outcome.predicted:
            left[item.label][outcome.gold is None].append(item)
    for missed, spurious in left.values():
        yield from greedy(missed, spurious, True)


class Tally:
    def __init__(self) -> None:
        self._counts: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])

    def add(self, outcome: Outcome, label: str | None = None) -> None:
        """A wrong match is charged to the right answer's label, as HIPE does."""
        item = outcome.gold or outcome.predicted
        assert item
        counts = self._counts[label or item.label]
        counts[0] += outcome.correct
        counts[1] += not outcome.correct and outcome.predicted is not None
        counts[2] += not outcome.correct and outcome.gold is not None

    def rows(self) -> list[ScoreRow]:
        """The row ALL is the sum of the others."""
        total = [sum(one[n] for one in self._counts.values()) for n in range(3)]
        return [*(row(label, *counts) for label, counts in sorted(self._counts.items())), row(ALL, *total)]
