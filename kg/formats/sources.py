"""Where each document is to be read from."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from kg.annotations.document import Document, Metadata
from kg.annotations.tags import Tags
from kg.formats.files import File
from kg.formats.inception.cas import Cas
from kg.problems import Problem
from kg.settings import Settings

_ENDING = re.compile(r"(?<=.)(?:\.(?:txt|tsv|xml|xmi|json|tei|html?|pdf|conll|char))?\.[A-Za-z][A-Za-z0-9]{0,7}$", re.I)


def stem(name: str) -> str:
    """
    >>> stem("imh-11-7.txt.xmi"), stem("vol.2")
    ('imh-11-7', 'vol.2')
    """
    return _ENDING.sub("", name)


class Stretch(NamedTuple):
    """One document's stretch of a file's text."""

    name: str
    start: int
    end: int
    line: int


@dataclass(slots=True)
class Copy:
    """One file, or part of one, that holds a document."""

    name: str
    file: File
    collection: str  # its folder or project
    annotator: str | None = None
    # What reads it, unless it is in one of INCEpTION's formats. It may find that there is nothing to read.
    read: Callable[[Settings, Tags], Cas | Document | None] | None = None
    length: int | None = None  # where it is only part of the file
    annotated: bool = True
    checked: bool = False  # somebody finished or curated it, so nothing in it counts as machine-made
    upload: File | None = None  # in a project of ours, the document as we wrote it
    # In a project, every annotator's copy. They may have chains that the curated one lacks.
    by_annotator: dict[str, File] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    @property
    def size(self) -> int:
        return self.file.size if self.length is None else self.length


@dataclass(slots=True)
class Source:
    """All that goes by one document name, the copy to prefer first."""

    copies: list[Copy]
    metadata: Metadata | None = None
