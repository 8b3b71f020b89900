"""A file that is being looked at, and what the search of the inputs has found so far."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kg.formats.files import File
from kg.formats.sources import Copy, Source
from kg.formats.tabular import nodes
from kg.formats.tabular.corrections import Correction
from kg.formats.tabular.histtext import Catalogue
from kg.problems import Problem
from kg.settings import Settings

TO_READ_IT = "To read it as a source, name it as an input."


class MetFile(NamedTuple):
    file: File
    name: str
    head: bytes  # its first bytes
    named: bool  # by the user, and not merely met in a folder or a zip

    @property
    def is_text(self) -> bool:
        return self.head.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" not in self.head

    def ends_in(self, *endings: str) -> bool:
        return self.name.lower().endswith(endings)


@dataclass
class Inputs:
    settings: Settings
    copies: list[Copy] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)  # the copies by document, once the search has ended
    catalogue: Catalogue = field(default_factory=Catalogue)
    node_kinds: nodes.Kinds = field(default_factory=dict)  # whole only once the search has ended
    problems: list[Problem] = field(default_factory=list)
    sheets: list[Path] = field(default_factory=list)  # of decisions
    corrections: list[Correction] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)  # of all tables, by key
    named_files: list[str] = field(default_factory=list)
    exports_read: list[str] = field(default_factory=list)  # our own, which the user named as sources
    settings_files: list[File] = field(default_factory=list)
    recognised: dict[str, str] = field(default_factory=dict)  # the formats of files, for the next search to go by

    def pass_over(self, file: File, reason: str) -> None:
        self.problems.append(Problem("note", "file passed over", f"passed over: {reason}", file=str(file)))
