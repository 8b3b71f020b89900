"""The one form in which every reader hands over what it read."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kg.annotations.tags import UNKNOWN, Meaning, Tags
from kg.problems import Problem

Role = Literal["position", "coreference", "discontinuity", "other"]
ClaimKind = Literal["tenure", "study", "relation"]
# The types of name that are a 字 and a 號.
COURTESY, ART = "courtesy", "art"


@dataclass(frozen=True, slots=True)
class Identifiers:
    """What a span is linked to. Linked, NIL and not yet linked are three states."""

    wikidata: str | None = None
    mcbd: int | None = None
    nil: bool = False
    others: tuple[str, ...] = ()


UNLINKED = Identifiers()
# The feature that marks a span as made by a program, not by a person.
MACHINE = "machine"


@dataclass(slots=True, eq=False)
class Span:
    """A stretch of text, in code points with the end exclusive. `features` is what was said of it besides."""

    start: int
    end: int
    features: dict[str, str] = field(default_factory=dict)
    tag: str | None = None
    meaning: Meaning = UNKNOWN
    identifiers: Identifiers = UNLINKED
    machine: bool = False


@dataclass(slots=True, eq=False)
class Link:
    """An arrow. Either end may be a span of a helper layer, which is not among the document's spans.

    One with a `label` and the role "other" is read by that label.
    """

    source: Span
    target: Span
    features: dict[str, str] = field(default_factory=dict)
    role: Role = "other"
    label: str | None = None
    numbers: tuple[int, ...] = ()


@dataclass(slots=True)
class Metadata:
    date: str | None = None
    title: str | None = None
    source: str | None = None
    genre: str | None = None
    language: str | None = None

    def over(self, other: Metadata) -> Metadata:
        """This, with its gaps filled from the other."""
        return Metadata(
            self.date or other.date,
            self.title or other.title,
            self.source or other.source,
            self.genre or other.genre,
            self.language or other.language,
        )


class Cell(NamedTuple):
    """What other columns say of the thing that a cell names."""

    id: str | None = None  # the table's own
    translations: tuple[str, ...] = ()


@dataclass(slots=True)
class Row:
    """A row of a table. Its cells are spans of the document, by the name of their field."""

    number: int
    start: int
    end: int
    cells: dict[str, Span]
    other_names: list[tuple[str, str]]  # each with its type
    attributes: dict[str, str]
    claim: ClaimKind | None = None
    person_id: str | None = None  # the table's own
    cited: str | None = None  # the document that the row was drawn from
    named: bool = False  # whether it gives its person a name, and not only an id
    field: str | None = None  # of a study
    labels: tuple[str, ...] = ()  # of a relation, from the general to the finer
    details: dict[str, Cell] | None = None  # by field
    is_former: bool = False  # the post that was left, in a row that also gives the one taken


@dataclass(slots=True)
class Document:
    text: str
    spans: list[Span] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    chains: list[list[Span]] = field(default_factory=list)
    metadata: Metadata = field(default_factory=Metadata)
    problems: list[Problem] = field(default_factory=list)
    # Each layer that was found, with what it was taken for and how many annotations it holds.
    layers: dict[tuple[str, str], int] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)  # of a table: the field that each header was taken for
    # The source's own division into sentences of tokens, where that is all that it has.
    sentences: list[list[tuple[int, int]]] = field(default_factory=list)
    # Some mentions come with no offsets. They are appended to `text`, and the source's own text ends here.
    placed_until: int | None = None
    name: str = ""
    file: str = ""
    position: int = 0  # its order among the documents of one file
    annotator: str | None = None

    def interpret_tags(self, tags: Tags) -> None:
        """Give each span the meaning of its tag, in the tag set that all the tags together suggest."""
        meanings = tags.beside(span.tag for span in self.spans)
        for span in self.spans:
            span.meaning = meanings[span.tag]
