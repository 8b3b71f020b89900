"""Digests of all that the rows of a source depend on. While they stay the same, so do the rows."""

import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import fields
from functools import cache, partial
from hashlib import sha256
from importlib import metadata
from types import FunctionType

import orjson

from kg import resources
from kg.formats import files
from kg.formats.files import File
from kg.formats.sources import Copy, Source
from kg.formats.tabular.histtext import Text
from kg.problems import Unreadable
from kg.settings import Settings

# No document's rows depend on these settings. Any other, and so any new one, has all sources read again.
_USED_AFTER_READING = (
    "base_iri", "mcbd_url", "decisions", "ids", "gazetteer", "wikidata", "variables", "sources", "dataset",
)  # fmt: skip
_LIBRARIES = ("opencc", "orjson", "pyarrow", "pypinyin", "python-calamine", "rapidfuzz")


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


def joined(signatures: Iterable[str | None]) -> str | None:
    listed = list(signatures)
    return _digest(orjson.dumps(listed)) if all(listed) else None


@cache
def _program() -> str:
    """Our own code and word lists, and the libraries that take part in reading."""
    own = [
        (name, files.version(os.stat(os.path.join(folder, name))))
        for top in (resources.PACKAGE, resources.shipped("ontology"))
        for folder, _, names in os.walk(top)
        for name in names
        if not name.endswith(".pyc")
    ]
    return ascii((resources.VERSION, sys.version, [*map(metadata.version, _LIBRARIES)], sorted(own)))


def of_reading(settings: Settings) -> str:
    """What all sources depend on."""
    chosen = [getattr(settings, one.name) for one in fields(settings) if one.name not in _USED_AFTER_READING]
    return _digest(ascii((_program(), chosen)).encode())


def _of_source(source: Source, of_file: Callable[[File], object]) -> str | None:
    """None if `of_file` has nothing to say of one of its files."""
    said = []

    def plain(value: object) -> object:
        if isinstance(value, File):
            said.append(of_file(value))
            return ascii((value.path, value.members, value.label)), said[-1]
        if isinstance(value, Text) and value.text is not None:  # the other rows of its table do not matter
            return value.name, value.text, value.metadata
        if isinstance(value, tuple):
            return tuple(value)
        if isinstance(value, partial):
            return value.func, value.args, value.keywords
        if isinstance(value, FunctionType):
            return value.__module__, value.__qualname__
        raise TypeError

    # A copy with a reader of its own only goes by the name of its file. What it reads is among the reader's arguments.
    copies = [
        {name: getattr(copy, name) for name in Copy.__slots__} | {"file": str(copy.file)} if copy.read else copy
        for copy in source.copies
    ]
    described = orjson.dumps((copies, source.metadata), default=plain)
    return _digest(described) if all(said) else None


def by_stamps(source: Source) -> str | None:
    """Needs no file opened, but changes too when a file is only saved or copied again."""
    return _of_source(source, lambda file: file.stamp)


class Contents:
    """Signatures by what files hold. Each file is read once, however many sources it has."""

    def __init__(self) -> None:
        self._digests: dict[File, str | None] = {}
        self._versions: dict[str, int] = {}

    def signature(self, source: Source) -> str | None:
        return _of_source(source, self._of_file)

    def _of_file(self, file: File) -> str | None:
        if file not in self._digests:
            try:
                self._versions.setdefault(file.path, files.version(os.stat(file.path)))
                if file.members and file.members[-1].endswith(".zip"):
                    # Each export of a project packs the copies anew, with the time of day.
                    self._digests[file] = joined(
                        step for one in file.entries() for step in (ascii(one.members), self._of_file(one))
                    )
                else:
                    self._digests[file] = _digest(file.read())
            except Unreadable, OSError:
                self._digests[file] = None
        return self._digests[file]

    def still_hold(self) -> bool:
        """Whether no file has been written to since its digest was taken."""
        try:
            return all(files.version(os.stat(path)) == version for path, version in self._versions.items())
        except OSError:
            return False
