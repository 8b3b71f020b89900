"""A conditional random field for each level of nesting. Each level sees the tags of the one above."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from kg.dates import numerals
from kg.display import Progress
from kg.formats.tag_columns import chunks
from kg.names.folding import HAN
from kg.problems import KgError
from kg.tagging import name_lists
from kg.tagging.name_lists import Labels, NameList
from kg.tagging.sentences import Chunk, Example, column, inside, normal

try:
    import pycrfsuite
except ImportError:  # it is left out where it would have to be compiled
    raise KgError(
        "The crf method needs python-crfsuite, which has no ready-made package for this computer. "
        "Install a compiler and run: pip install python-crfsuite"
    ) from None

ITERATIONS = 120
_PARAMETERS = {"c1": 0.05, "c2": 0.1, "feature.possible_transitions": True}
_FOLDS = 10
# Features are dropped at random, so that the model leans on none of them alone. A small corpus is shown several times.
_DROPPED, _WITHOUT_NAMES, _MOST_COPIES, _ENOUGH_TOKENS = 0.2, 0.5, 4, 500_000
_FEW_LABELS = 8
_LEAST_SURE = 0.4
_DIGITS = re.compile(r"\d")


@lru_cache(maxsize=2**18)
def _word(written: str) -> tuple[str, str, list[str]]:
    """Its plain form, its shape, and the features that it has by itself."""
    word = normal(written)
    plain = _DIGITS.sub("0", word.lower())
    kinds = "".join(
        "0" if one.isdigit() else "n" if one in numerals.CHARACTERS else "h" if HAN.match(one) and one.isalpha()
        else "A" if one.isupper() else "a" if one.isalpha() else one
        for one in word
    )  # fmt: skip
    shape = re.sub(r"(.)\1+", r"\1\1", kinds)
    affixes = [
        f"{side}{plain[:n] if side == 'p' else plain[-n:]}" for n in (1, 2, 3, 4) if n < len(plain) for side in "ps"
    ]
    return plain, shape, ["bias", f"w={plain}", f"k={shape}", *(f"x={affix}" for affix in affixes)]


def features(words: Sequence[str], known: Sequence[Chunk] | None, listed: Sequence[Chunk]) -> list[list[str]]:
    parts = [_word(word) for word in words]
    w, k = (["^", "^", *(part[n] for part in parts), "$", "$"] for n in (0, 1))
    g, listed_as = ["O", *column(known or [], len(words)), "O"], column(listed, len(words))
    found = []
    for n, (*_, own) in enumerate(parts):
        a, b, c, d, e = w[n : n + 5]
        row = [
            *own, f"-2={a}", f"-1={b}", f"+1={d}", f"+2={e}", f"ab={a} {b}", f"bc={b} {c}", f"cd={c} {d}",
            f"de={d} {e}", f"k-1={k[n + 1]}", f"k+1={k[n + 3]}", f"kkk={k[n + 1]} {k[n + 2]} {k[n + 3]}",
            f"l={listed_as[n]}",
        ]  # fmt: skip
        if known is not None:
            row += [f"g={g[n + 1]}", f"g-1={g[n]}", f"g+1={g[n + 2]}"]
        if len(c) == 1:
            row += [f"bd={b} {d}", f"abc={a} {b} {c}", f"bcd={b} {c} {d}", f"cde={c} {d} {e}"]
        found.append(row)
    return found


def _under(rows: list[list[str]], parent: Chunk) -> list[list[str]]:
    """The tokens of one span, for the level below it."""
    first, after, label = parent
    tags = column([(0, after - first, label)], after - first)
    return [[*row, f"in={tag}", f"in={tag} {row[1]}"] for row, tag in zip(rows[first:after], tags, strict=True)]


def _copies(examples: Sequence[Example], level: int) -> int:
    """Time grows with the tokens, and with the square of the number of labels."""
    deep = [example for example in examples if len(example.levels) >= level]
    labels = {label for _, levels in deep if level < len(levels) for *_, label in levels[level]}
    tokens = sum(
        sum(after - first for first, after, _ in levels[level - 1]) if level else len(words) for words, levels in deep
    )
    return max(1, min(_MOST_COPIES, int(_ENOUGH_TOKENS / tokens / max(1, len(labels) / _FEW_LABELS) ** 2)))


def train(examples: Sequence[Example], listed: Labels, folder: Path, iterations: int, report: Progress) -> Labels:
    """Writes a file for each level, and returns the names that it has learnt."""
    known, lists = NameList(name_lists.commonest(name_lists.collected(examples))), NameList(listed)
    # A name counts as known only if another part of the corpus has it. Otherwise the list would always be right.
    size, folds = len(examples) // _FOLDS + 1, defaultdict(set)
    for fold in range(_FOLDS):
        for wording in name_lists.collected(examples[fold * size : (fold + 1) * size]):
            folds[wording].add(fold)
    depth = max(len(example.levels) for example in examples)
    chance = random.Random(0)
    for level in range(depth):

        class Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
            def message(self, message: str, done: int = level * iterations) -> None:
                if found := re.search(r"Iteration #(\d+)", message):
                    report(done + int(found[1]), depth * iterations)

        trainer = Trainer(params=_PARAMETERS | {"max_iterations": iterations})
        copies = _copies(examples, level)
        for number, (words, levels) in enumerate(examples):
            if len(levels) >= level:
                elsewhere = (match for match in known.matches(words) if folds[match[2]] != {number // size})
                names = known.longest(elsewhere)
                tags = column(levels[level] if level < len(levels) else [], len(words))
                for _ in range(copies):
                    rows = features(words, None if chance.random() < _WITHOUT_NAMES else names, lists.tag([words])[0])
                    for parent in levels[level - 1] if level else [(0, len(words), "")]:
                        own = _under(rows, parent) if level else rows
                        kept = [[one for one in row if chance.random() > _DROPPED] for row in own]
                        trainer.append(kept, tags[parent[0] : parent[1]])
        trainer.train(str(folder / f"level-{level}.crf"))
    return known.labels


def _sure(tagger: pycrfsuite.Tagger, rows: list[list[str]]) -> list[Chunk]:
    """The spans of the likeliest tags, less those that the model itself doubts."""
    tags = tagger.tag(rows)
    return [
        (first, after, label)
        for first, after, label in chunks(tags)
        if all(tagger.marginal(tags[token], token) > _LEAST_SURE for token in range(first, after))
    ]


class Crf:
    def __init__(self, levels: Sequence[bytes], known: Labels, listed: Labels) -> None:
        self._known, self._listed = NameList(known), NameList(listed)
        # crfsuite reads from these bytes for as long as it runs.
        self._levels = [(data, pycrfsuite.Tagger()) for data in levels]
        for data, tagger in self._levels:
            tagger.open_inmemory(data)

    def _tag(self, words: Sequence[str]) -> list[Chunk]:
        rows = features(words, self._known.tag([words])[0], self._listed.tag([words])[0])
        found = above = _sure(self._levels[0][1], rows)
        for _, tagger in self._levels[1:]:
            below = [
                (parent[0] + first, parent[0] + after, label)
                for parent in above
                for first, after, label in _sure(tagger, _under(rows, parent))
            ]
            above = inside(below, above)
            found = found + above
        return found

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[Chunk]]:
        return list(map(self._tag, sentences))
