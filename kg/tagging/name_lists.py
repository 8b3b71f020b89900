"""The training method "gazetteer": longest match against a list of names. Places are in `kg.gazetteer`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

import ahocorasick

from kg.tagging.sentences import Chunk, Example, normal

type Labels = Mapping[str, str]  # the label of each key
# A wording that is an entity less often than this does more harm than good.
_LEAST_SHARE = 0.4


def key(words: Iterable[str]) -> str:
    """With a NUL around each word, so that matches begin and end at words."""
    return "\0" + "\0".join(map(normal, words)) + "\0"


class NameList:
    def __init__(self, labels: Labels) -> None:
        self.labels, self._automaton = labels, ahocorasick.Automaton()
        for wording in labels:
            self._automaton.add_word(wording, wording)
        self._automaton.make_automaton()

    def matches(self, words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        """Every match, as its first token, the one after its last, and its key."""
        if self.labels:
            tokens = {
                offset: n for n, offset in enumerate(accumulate((len(normal(word)) + 1 for word in words), initial=0))
            }
            for end, wording in self._automaton.iter(key(words)):
                yield tokens[end + 1 - len(wording)], tokens[end], wording

    def longest(self, matches: Iterable[tuple[int, int, str]]) -> list[Chunk]:
        found: list[Chunk] = []
        for first, after, wording in sorted(matches, key=lambda match: (match[0], -match[1])):
            if not found or first >= found[-1][1]:
                found.append((first, after, self.labels[wording]))
        return found

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[Chunk]]:
        return [self.longest(self.matches(words)) for words in sentences]


def collected(examples: Sequence[Example]) -> dict[str, Counter[str]]:
    """How often each wording has each label, among the outermost spans."""
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for words, levels in examples:
        for first, after, label in levels[0] if levels else ():
            labels[key(words[first:after])][label] += 1
    return labels


def commonest(labels: Mapping[str, Counter[str]]) -> dict[str, str]:
    return {wording: counts.most_common(1)[0][0] for wording, counts in labels.items()}


def learn(examples: Sequence[Example], listed: Labels) -> Labels:
    """The wordings that are usually entities where they are the longest match, and all that the user listed."""
    labels = collected(examples)
    every = NameList(commonest(labels))
    seen = Counter(
        key(words[first:after]) for words, _ in examples for first, after, _ in every.longest(every.matches(words))
    )
    return {
        wording: label
        for wording, label in every.labels.items()
        if labels[wording].total() >= _LEAST_SHARE * seen[wording]
    } | dict(listed)
