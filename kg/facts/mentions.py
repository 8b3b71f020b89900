"""A document's spans as a tree of mentions: the state that the other steps work on."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple, final

from kg.annotations.document import Document, Identifiers, Link, Span
from kg.annotations.tags import Kind
from kg.dates.periods import Dating, Period
from kg.names.folding import clean
from kg.problems import Problem, Severity, at
from kg.settings import Settings
from kg.wording import fold_text

# Of two spans with one extent, the one that comes first here contains the other.
_NESTING = ("person", "demonym", "position", "degree", "event", "work", "organization", "unit", "place", "time")
_OUTERMOST_FIRST = {kind: rank for rank, kind in enumerate(_NESTING)}


def digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()


@final
@dataclass(slots=True, eq=False)
class Record:
    """A person, body, place, event or work as one document knows it.

    Records with the same `key` may be merged. Those that also have the same ids share their `id` from the start.
    """

    id: str
    kind: Kind
    name: str
    key: str
    concept: str | None
    identifiers: Identifiers
    birth_year: int | None = None
    inferred_surname: str = ""  # the start of `name`, where the document gives only the rest


@final
@dataclass(slots=True, eq=False, repr=False)
class Mention:
    """A span in its place among the others. One with no `id` stands for a span of a helper layer."""

    span: Span
    start: int
    end: int
    kind: Kind
    name: str
    # Its id is put together from these and its offsets, since millions of whole ids would take much memory.
    text_digest: str | None = None
    id_ending: str = ""  # for a further mention of the same extent
    parent: Mention | None = None
    children: Sequence[Mention] = ()
    group: list[Mention] | None = None  # the mentions that corefer, the one with the best name first
    completions: list[Mention] | None = None  # for a shared piece of discontinuous names, those names
    record: Record | None = None
    dating: Dating | None = None

    @classmethod
    def of(cls, span: Span, text: str, kind: Kind) -> Mention:
        return cls(span, span.start, span.end, kind, clean(text[span.start : span.end]))

    @property
    def id(self) -> str | None:
        return self.text_digest and f"m{self.text_digest}-{self.start}-{self.end}{self.id_ending}"

    @property
    def coreferent(self) -> list[Mention]:
        """Its group, or itself alone. The first has the best name."""
        return self.group or [self]

    def enclosing(self, kind: str) -> Mention | None:
        parent = self.parent
        while parent and parent.kind != kind:
            parent = parent.parent
        return parent

    def contains(self, other: Mention) -> bool:
        return self.start <= other.start and other.end <= self.end


class Arrow(NamedTuple):
    """A labelled link between two mentions. `meaning` is that of its label, if the label is known."""

    link: Link
    meaning: str | None
    source: Mention
    target: Mention

    def ends(self, is_first: Callable[[Mention], bool]) -> tuple[Mention, Mention]:
        """For a label whose direction follows from the kinds of its ends."""
        return (self.source, self.target) if is_first(self.source) else (self.target, self.source)


def _order(mention: Mention) -> tuple[int, int, int, int, str]:
    # time.rel contains time.rel.year.
    tag = mention.span.tag or ""
    return mention.start, -mention.end, _OUTERMOST_FIRST.get(mention.kind, 99), len(tag), tag


class Analysis:
    """All that is known of one document so far."""

    def __init__(self, document: Document, settings: Settings) -> None:
        self.document, self.settings, self.text = document, settings, document.text
        self.words = settings.lexicon
        self.id = "d" + digest(document.name)
        # Part of the ids of mentions and claims, so that a name and an offset never come to mean another passage.
        self.digest = digest(document.name + self.text)
        self.problems: list[Problem] = document.problems
        self.by_span: dict[Span, Mention] = {}
        names: dict[str, str] = {}  # a table repeats its names, and its mentions then share one string
        for span in document.spans:
            name = clean(self.text[span.start : span.end])
            self.by_span[span] = Mention(span, span.start, span.end, span.meaning.kind, names.setdefault(name, name))
        self.mentions = list(self.by_span.values())
        self.outermost: list[Mention] = []
        self.records: dict[str, Record] = {}
        self.date: Period | None = None
        self.genre: str | None = None
        self.subject: Mention | None = None
        self.links_holders = False  # if so, a title with no link is not the subject's
        self.arrows: list[Arrow] = []
        self.uses: dict[Link, str] = {}  # what each labelled link was taken for
        # What a date marks for a title or a body, where a label or a cue says: "since", "until"….
        self.date_marks: dict[tuple[Mention, Mention], str] = {}
        self.carried_dates: set[tuple[Mention, Mention]] = set()  # those that an earlier clause lends
        self.linked_fields: set[Mention] = set()  # the fields of study that an unlabelled link gives to a degree
        self.nest()
        start = end = repeats = -1
        for mention in self.mentions:
            mention.text_digest = self.digest
            if mention.start == start and mention.end == end:
                repeats += 1
                mention.id_ending = f"-{repeats}"
            else:
                start, end, repeats = mention.start, mention.end, 1

    def nest(self) -> None:
        """Sort the mentions, and put each under the innermost one that contains it."""
        # The cells of a table are mostly in order already, and a key for each would take much memory.
        if not all(one.start < other.start for one, other in pairwise(self.mentions)):
            self.mentions.sort(key=_order)
        outermost: list[Mention] = []
        stack: list[Mention] = []
        for mention in self.mentions:
            while stack and (stack[-1].end < mention.end or stack[-1].end <= mention.start):
                stack.pop()
            mention.children = ()
            if stack:
                mention.parent = stack[-1]
                stack[-1].children = (*stack[-1].children, mention)
            else:
                outermost.append(mention)
            stack.append(mention)
        self.outermost = outermost

    def overlapping(self, start: int, end: int, among: Sequence[Mention] | None = None) -> Iterator[Mention]:
        """Outer mentions before those inside them."""
        siblings = self.outermost if among is None else among
        position = bisect_left(siblings, start + 1, key=lambda mention: mention.end)
        while position < len(siblings) and siblings[position].start < end:
            yield siblings[position]
            yield from self.overlapping(start, end, siblings[position].children)
            position += 1

    def before(self, mention: Mention) -> Mention | None:
        """The mention that precedes another at the same level."""
        siblings = mention.parent.children if mention.parent else self.outermost
        position = bisect_left(siblings, mention.start, key=lambda sibling: sibling.start)
        return siblings[position - 1] if position else None

    def between(self, start: int, end: int) -> str:
        return clean(self.text[start if start > 0 else 0 : end]) if end > 0 else ""

    @cached_property
    def _folded(self) -> str:
        return fold_text(clean(self.text))

    def says(self, template: str) -> bool:
        """Whether some words stand anywhere in the text. If not, no mention need be searched for them."""
        return self.words.pattern(template).search(self._folded) is not None

    def untagged(self, start: int, end: int, keep: Mention | None = None) -> str:
        """A stretch of text with the names in it blanked, so that the 曾 of 曾養甫 is not read as a word."""
        characters = list(self.text[start:end])
        for mention in self.overlapping(start, end):
            if mention.kind != "qualifier" and not (keep and mention.contains(keep)):
                low, high = max(mention.start, start) - start, min(mention.end, end) - start
                characters[low:high] = "□" * (high - low)
        return clean("".join(characters))

    def report(self, where: Mention | Span, severity: Severity, kind: str, message: str) -> None:
        document, problem = self.document, at(where.start, where.end, severity, kind, message)
        if document.rows:
            row = document.rows[bisect_left(document.rows, where.start, key=lambda row: row.end)]
            problem = problem._replace(location=f"row {row.number}")
        elif document.placed_until is not None and where.end > document.placed_until:
            problem = Problem(severity, kind, message)
        self.problems.append(problem)
