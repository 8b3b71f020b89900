"""Where each document is to be read from."""

import re
from dataclasses import dataclass, field

from kg.annotations.document import Metadata
from kg.formats import hipe
from kg.formats.files import File
from kg.problems import Problem

_ENDING = re.compile(r"(?<=.)(?:\.(?:txt|tsv|xml|xmi|json|tei|html?|pdf|conll))?\.[A-Za-z][A-Za-z0-9]{0,7}$", re.I)


def stem(name: str) -> str:
    """
    >>> stem("imh-11-7.txt.xmi"), stem("vol.2")
    ('imh-11-7', 'vol.2')
    """
    return _ENDING.sub("", name)


@dataclass(slots=True)
class Copy:
    """One file, or part of one, that holds a document."""

    name: str
    file: File
    collection: str  # its folder or project
    annotator: str | None = None
    part: hipe.Part | None = None
    # The annotators' copies of a curated document, which may have chains that it lacks.
    superseded: dict[str, File] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    @property
    def size(self) -> int:
        return self.part.end - self.part.start if self.part else self.file.size


@dataclass(slots=True)
class Source:
    """All that goes by one document name, the copy to prefer first."""

    copies: list[Copy]
    metadata: Metadata | None = None
