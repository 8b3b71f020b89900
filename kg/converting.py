"""`kg convert`."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kg import workers
from kg.annotations.document import Document
from kg.annotations.tags import Tags
from kg.formats import conll, enamex, hipe, inputs, losses, reading
from kg.formats.inception import cas_json, layers, structures, webanno_tsv, xmi
from kg.formats.sources import Part, Source, stem
from kg.problems import UNREADABLE, KgError, Problem, Unreadable, counted, one_of
from kg.settings import LayerSettings, Settings
from kg.store import overwriting

ENDINGS = {"xmi": ".xmi", "json": ".json", "tsv": ".tsv", "hipe": ".tsv", "conll": ".conll", "enamex": ".muc"}
_HIPE_HEADER = hipe.COLUMNS.replace(" ", "\t") + "\n"
_WRITERS: dict[str, Callable[[Document], bytes]] = {
    "json": cas_json.write,
    "tsv": webanno_tsv.write,
    "hipe": hipe.write,
    "conll": conll.write,
    "enamex": enamex.write,
}
Change = Callable[[Sequence[Document]], list[Document]]
_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^\.')


class Written(NamedTuple):
    name: str  # of the file, less its ending
    origin: str  # documents with the same origin share a file
    position: int
    data: bytes


@dataclass
class Converted:
    """The files that were written, and how many of what the format could not hold."""

    format: str
    documents: int = 0
    files: list[Path] = field(default_factory=list)
    lost: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)

    @property
    def unread(self) -> int:
        return sum(problem.kind == UNREADABLE for problem in self.problems)

    def __str__(self) -> str:
        lines = [f"Wrote {counted(self.documents, 'document')} as {self.format}, in {counted(len(self.files), 'file')}"]
        lines += [f"  could not hold: {what} ({number:,})" for what, number in self.lost.most_common()]
        if not self.lost:
            lines.append("  nothing that was read is lost")
        shown = sorted(self.problems, key=lambda problem: ["error", "warning", "note"].index(problem.severity))[:20]
        lines += [f"  {problem.severity:<8} {problem}" for problem in shown]
        return "\n".join(lines + [f"  and {len(self.problems) - 20:,} more"] * (len(self.problems) > 20))

    __repr__ = __str__


def _read_back(data: bytes, to: str, tags: Tags) -> Document:
    if to == "enamex":
        return enamex.read_enamex(data.decode(), tags)
    if to in ("hipe", "conll"):
        text = _HIPE_HEADER + data.decode() if to == "hipe" else data.decode()
        return (
            hipe.read_text(text, next(hipe.parts(text)), tags)
            if to == "hipe"
            else conll.read_text(text, Part(None, 0, len(text), 1), tags)
        )
    cas = {"xmi": xmi.read, "json": cas_json.read, "tsv": webanno_tsv.read}[to](data)
    return next(layers.interpret([("", cas)], LayerSettings(), tags))


def _as_annotated(document: Document, lost: Counter[str]) -> Document:
    """What no annotation format has room for is taken out first."""
    if document.rows:
        lost["rows of tables, whose cells are kept as unlinked spans"] += len(document.rows)
    if (until := document.placed_until) is None:
        return document
    placed = [span for span in document.spans if span.end <= until]
    lost["spans with no offsets"] += len(document.spans) - len(placed)
    return replace(document, text=document.text[:until], spans=placed, placed_until=None)


def write_documents(
    documents: Sequence[Document], to: str, tags: Tags
) -> tuple[list[Written], structures.Types, Counter[str]]:
    written, types, lost = [], [], Counter[str]()
    for document in documents:
        document = _as_annotated(document, lost)
        if not document.text.strip():
            lost["documents with no text"] += 1
            continue
        if to == "xmi":
            data, own = xmi.write(document)
            types.append(own)
        else:
            data = _WRITERS[to](document)
        try:
            lost += losses.between(document, _read_back(data, to, tags))
        except Unreadable:
            lost["documents whose text would break the format, and which are left out"] += 1
            continue
        # A column file holds all the documents of one input file, unless that is a project's copy named after a user.
        together = to in ("hipe", "conll") and not document.annotator
        name = stem(re.split(r"[/\\!]", document.file)[-1]) if together else document.name
        written.append(Written(name, document.file if together else f"!{document.name}", document.position, data))
    return written, structures.joined(types), lost


def _convert_batch(
    settings: Settings, to: str, change: Change, sources: Sequence[Source]
) -> tuple[int, list[Problem], tuple[list[Written], structures.Types, Counter[str]]]:
    problems: list[Problem] = []
    documents = change(list(reading.read(sources, settings, problems)))
    problems += [
        one._replace(file=document.file, document=document.name) for document in documents for one in document.problems
    ]
    return len(sources), problems, write_documents(documents, to, Tags(settings.tags))


class Folder:
    """Where the files go. They wait in `scratch` until all are written, and no two get one name."""

    def __init__(self, path: Path, scratch: Path, to: str, result: Converted) -> None:
        self._path, self._scratch, self._to, self._result = path, scratch, to, result
        self._taken: set[str] = set()
        self._shared: dict[str, list[Written]] = {}
        self._types = structures.joined([])

    def _put(self, name: str, ending: str, data: bytes) -> None:
        name = _NOT_IN_FILE_NAMES.sub("_", name)[:80]
        free = next(
            one
            for n in range(1, len(self._taken) + 2)
            if (one := name + f"-{n}" * (n > 1) + ending).casefold() not in self._taken
        )
        self._taken.add(free.casefold())
        (self._scratch / free).write_bytes(data)
        self._result.files.append(self._path / free)

    def add(self, written: list[Written], types: structures.Types, lost: Counter[str]) -> None:
        self._types = structures.joined([self._types, types])
        self._result.lost += lost
        self._result.documents += len(written)
        for one in written:
            if self._to in ("hipe", "conll"):
                self._shared.setdefault(one.origin, []).append(one)
            else:
                self._put(one.name, ENDINGS[self._to], one.data)

    def close(self) -> None:
        for some in self._shared.values():
            separator = conll.SEPARATOR.encode() * (self._to == "conll" and len(some) > 1)
            self._result.lost += Counter({"names of documents": len(some) * bool(separator)})
            data = b"".join(separator + one.data for one in sorted(some, key=lambda one: one.position))
            self._put(some[0].name, ENDINGS[self._to], _HIPE_HEADER.encode() * (self._to == "hipe") + data)
        if self._to == "xmi" and self._result.documents:
            self._put("TypeSystem", ".xml", xmi.write_type_system(self._types))


def convert(
    paths: Sequence[Path],
    output: Path,
    to: str,
    settings: Settings,
    progress: Callable[[int, int], None] | None,
    change: Change = list,
    *,
    in_workers: bool = True,
) -> Converted:
    """`change` is applied to each batch of documents between reading and writing."""
    to = one_of("format", to, ENDINGS)
    if output.exists() and not output.is_dir():
        raise KgError(f"{output} is a file. Give a folder to write into.")
    # Where the output lies inside an input folder, a second run must not read what the first one wrote.
    is_inside = any(path.resolve() in output.resolve().parents for path in paths)
    is_input = any(path.resolve() == output.resolve() for path in paths)
    found = inputs.find(
        paths, settings, drafts=overwriting.unchanged_drafts(output) if is_inside and not is_input else ()
    )
    result, done = Converted(to, problems=found.problems), 0
    read = {copy.file.path for source in found.sources for copy in source.copies} | {*found.named_files}
    job, parts = partial(_convert_batch, settings, to, change), list(reading.batches(found.sources))
    with (
        workers.mapped(job, parts) if in_workers else nullcontext(map(job, parts)) as batches,
        overwriting.drafting(output, read) as scratch,
    ):
        folder = Folder(output, scratch, to, result)
        for count, problems, written in batches:
            result.problems += problems
            folder.add(*written)
            if progress:
                progress(done := done + count, len(found.sources))
        folder.close()
        if not result.documents:
            raise KgError(f"No document could be converted.\n{result}")
    return result
