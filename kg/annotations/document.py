"""The one form in which every reader hands over what it read."""

from dataclasses import dataclass, field
from typing import Literal

from kg.annotations.tags import UNKNOWN, Meaning
from kg.problems import Problem

Role = Literal["position", "coreference", "discontinuity", "other"]


@dataclass(frozen=True, slots=True)
class Identifiers:
    """What a span is linked to. Linked, NIL and not yet linked are three states."""

    wikidata: str | None = None
    mcbd: int | None = None
    nil: bool = False
    others: tuple[str, ...] = ()


UNLINKED = Identifiers()


@dataclass(slots=True, eq=False)
class Span:
    """A stretch of text, in code points with the end exclusive. `features` is what was said of it besides."""

    start: int
    end: int
    features: dict[str, str] = field(default_factory=dict)
    tag: str | None = None
    meaning: Meaning = UNKNOWN
    identifiers: Identifiers = UNLINKED


@dataclass(slots=True, eq=False)
class Link:
    """An arrow. Either end may be a span of a helper layer, which is not among the document's spans."""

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

    def over(self, other: "Metadata") -> "Metadata":
        """This, with its gaps filled from the other."""
        return Metadata(
            self.date or other.date,
            self.title or other.title,
            self.source or other.source,
            self.genre or other.genre,
            self.language or other.language,
        )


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
    name: str = ""
    file: str = ""
    annotator: str | None = None
