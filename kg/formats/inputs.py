"""From the files, folders and zips that the user names to the documents in them."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kg.formats import files, hipe, inception_project, sniffing, xmi
from kg.formats.document_table import Catalogue
from kg.formats.files import File
from kg.formats.inception_project import CURATED, REEXPORT
from kg.formats.sources import Copy, Source, stem
from kg.problems import KgError, Problem, Unreadable
from kg.settings import FILE_NAME, Settings

FORMATS = "UIMA CAS XMI or JSON, WebAnno TSV 3, HIPE TSV, an INCEpTION project, or a table with DocId and Date"
REFUSALS = {
    "empty": "it is empty. Export or copy it again.",
    "ser": f"it is a .ser file, which only INCEpTION can read. {REEXPORT}",
    "old json": "it is in INCEpTION's legacy JSON. Export it again as “UIMA CAS JSON” or “UIMA CAS XMI”.",
    "unknown": f"it is not in a format that can be read. Give {FORMATS}.",
}
# In a folder, a file of unknown content is passed over unless its ending promises annotations.
_PROMISING = (".xmi", ".zip")
_PROMISING_IF_EMPTY = (*_PROMISING, ".json", ".tsv", ".csv", ".xml")


@dataclass
class Inputs:
    sources: list[Source] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def find(paths: Sequence[Path], settings: Settings) -> Inputs:
    for path in paths:
        if not path.exists():
            raise KgError(f"{path} does not exist. Check the spelling, and the folder that you are in.")
    search = _Search(settings)
    try:
        for path in paths:
            if path.is_dir():
                above = () if path.is_absolute() else Path.cwd().parts[1:]
                search.among(list(files.walk(os.path.normpath(path))), above)
            else:
                search.file(File(str(path), path.stat().st_size), named=True)
    finally:
        files.close_archives()
    by_name: dict[str, list[Copy]] = {}
    for copy in search.copies:
        by_name.setdefault(copy.name, []).append(copy)
    sources = [
        Source(sorted(copies, key=_uncurated) if len(copies) > 1 else copies, search.catalogue.describe(name))
        for name, copies in sorted(by_name.items())
    ]
    return Inputs(sources, search.problems + search.catalogue.unused())


def _uncurated(copy: Copy) -> bool:
    return copy.annotator != CURATED and not re.search("(?i)(?<!un)curat", "/".join(copy.file.steps[-2:]))


class _Search:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.copies: list[Copy] = []
        self.problems: list[Problem] = []
        self.catalogue = Catalogue()
        self._seen: set[tuple[str, ...]] = set()
        self._here = os.getcwd()

    def _is_new(self, file: File) -> bool:
        key = (os.path.normpath(os.path.join(self._here, file.path)), *file.members)
        new = key not in self._seen
        self._seen.add(key)
        return new

    def among(self, listing: Sequence[File], above: Sequence[str] = ()) -> None:
        projects, others = inception_project.split(listing, above)
        for project in projects:
            chosen = inception_project.choose(project, self.settings.annotator, self.problems)
            self.copies += [copy for copy in chosen if self._is_new(copy.file)]
        for file in others:
            self.file(file, named=False)

    def file(self, file: File, *, named: bool) -> None:
        if self._is_new(file):
            try:
                self._take(file, named)
            except Unreadable as error:
                self.problems.append(error.problem(str(file)))

    def _take(self, file: File, named: bool) -> None:
        head = file.read(sniffing.HEAD_BYTES)
        format_, (*folders, name) = sniffing.sniff(head), file.steps
        collection = "/".join(folders)
        if format_ in ("xmi", "json", "tsv") or (format_ == "unknown" and name.lower().endswith(".xmi")):
            user = stem(name)
            title = xmi.title_if_named_after(user, head)
            annotator = None if title is None or stem(title) == user else CURATED if user == "CURATION_USER" else user
            self.copies.append(Copy(stem(title or name), file, collection, annotator))
        elif format_ == "zip":
            self._take_zip(file, named)
        elif format_ == "hipe":
            parts = hipe.parts(files.lines_text(file.read()))
            self.copies += [Copy(part.name or stem(name), file, str(file), part=part) for part in parts]
        elif format_ == "table" and self.catalogue.add(file, self.problems):
            pass
        elif format_ == "type system" or name == FILE_NAME:
            pass  # layers are told by their shape, and settings are read before this
        elif (
            named
            or format_ in ("ser", "old json")
            or name.lower().endswith(_PROMISING_IF_EMPTY if format_ == "empty" else _PROMISING)
        ):
            raise Unreadable(REFUSALS.get(format_, REFUSALS["unknown"]))
        else:
            self._pass_over(file)

    def _take_zip(self, file: File, named: bool) -> None:
        entries = file.entries()
        if any(entry.members[-1] in ("[Content_Types].xml", "mimetype") for entry in entries):
            if named:
                raise Unreadable(REFUSALS["unknown"])
            self._pass_over(file)
        elif not entries:
            raise Unreadable(REFUSALS["empty"])
        elif all(entry.members[-1].endswith(".ser") for entry in entries):
            raise Unreadable(f"it holds only .ser files, which only INCEpTION can read. {REEXPORT}")
        else:
            self.among(entries)

    def _pass_over(self, file: File) -> None:
        message = "passed over: it is not in a format that can be read."
        self.problems.append(Problem("note", "file passed over", message, file=str(file)))
