"""`kg convert`: reading documents, and writing them in another format into a folder or a project zip."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple, get_args

from kg.annotations.document import Document
from kg.annotations.tags import Tags
from kg.display import Progress
from kg.formats import inputs, losses, registry, tokens, vocabulary
from kg.formats.batches import Collection
from kg.formats.brat import writer as brat_writer
from kg.formats.inception import campaign, document_names, layers, structures, xmi
from kg.formats.inception.cas import Cas
from kg.formats.sources import stem
from kg.formats.vocabulary import Vocabulary
from kg.problems import UNREADABLE, KgError, Problem, Severity, Unreadable, counted, one_of
from kg.settings import Settings
from kg.store import overwriting

type Drafter = Callable[[Sequence[Document]], list[Document]]
_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^\.')
_PROBLEMS_SHOWN = 20


class Written(NamedTuple):
    name: str  # of the file, less its ending
    origin: str  # documents with the same origin share a file
    position: int
    contents: dict[str, bytes]  # by ending
    words: Vocabulary  # for the settings of a project, or of brat
    types: structures.Types  # for the type system that goes beside XMI files


type BatchWritten = tuple[list[Written], list[Problem], Counter[str]]  # the last counts what was lost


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
        gravest_first = sorted(self.problems, key=lambda problem: get_args(Severity).index(problem.severity))
        lines += [f"  {problem.severity:<8} {problem}" for problem in gravest_first[:_PROBLEMS_SHOWN]]
        if more := gravest_first[_PROBLEMS_SHOWN:]:
            lines.append(f"  and {len(more):,} more")
        return "\n".join(lines)

    __repr__ = __str__


def _as_annotated(document: Document, lost: Counter[str]) -> Document:
    """What no annotation format has room for is taken out first."""
    if document.rows:
        lost["rows of tables, whose cells are kept as unlinked spans"] += len(document.rows)
    if (until := document.placed_until) is None:
        return document
    placed = [span for span in document.spans if span.end <= until]
    lost["spans with no offsets"] += len(document.spans) - len(placed)
    return replace(document, text=document.text[:until], spans=placed, placed_until=None)


def _is_held_whole(document: Document, to: str) -> bool:
    """XMI holds all that a tagger drafts, unless the text has control characters."""
    said = "".join([document.text, *filter(None, astuple(document.metadata))])
    return to == "xmi" and xmi.can_hold(said)


def _convert_batch(
    settings: Settings, to: str, change: Drafter | None, read: Iterable[Document], unread: list[Problem]
) -> BatchWritten:
    format_, tags = registry.FORMATS[to], Tags(settings.tags)
    documents = change(list(read)) if change else list(read)
    written, problems, lost = [], list(unread), Counter[str]()
    for document in documents:
        problems += [one._replace(file=document.file, document=document.name) for one in document.problems]
        document = format_.fit(_as_annotated(document, lost), lost)
        if not document.text.strip():
            lost["documents with no text"] += 1
            continue
        if change and _is_held_whole(document, to):
            # Reading a draft back would take time and find no loss.
            listed = structures.of(document, tokens.sentences(document))
            contents, types = {".xmi": xmi.serialised(listed)}, structures.types(listed)
            written.append(Written(document.name, f"!{document.name}", document.position, contents, set(), types))
            continue
        try:
            contents, again = format_.round_trip(document, tags)
        except Unreadable:
            lost["documents whose text would break the format, and which are left out"] += 1
            continue
        words = vocabulary.of(again) if isinstance(again, Cas) and to in ("inception", "brat") else set()
        if isinstance(again, Cas):
            [again] = layers.interpret([("", again)], Settings(), tags, layers.LayerUses())
        lost += losses.between(document, again)
        # A column file holds all the documents of one input file, unless that is a project's copy named after a user.
        together = format_.join and not document.annotator
        one = Written(
            name=stem(re.split(r"[/\\!]", document.file)[-1]) if together else document.name,
            origin=document.file if together else f"!{document.name}",
            position=document.position,
            contents=contents,
            words=words,
            types=structures.types(structures.of(document)) if to == "xmi" else {},
        )
        written.append(one)
    return written, problems, lost


def _tallied(batches: Iterable[BatchWritten], result: Converted, words: Vocabulary) -> Iterator[Written]:
    """Each document. `result` and `words` are kept up to date."""
    for written, problems, lost in batches:
        result.documents += len(written)
        result.problems += problems
        result.lost += lost
        words.update(*(one.words for one in written))
        yield from written
    if not result.documents:
        raise KgError(f"No document could be converted.\n{result}")


def _files(batches: Iterable[BatchWritten], result: Converted) -> Iterator[tuple[str, dict[str, bytes]]]:
    """Each name, with the contents of its files by their endings."""
    format_, types, words = registry.FORMATS[result.format], structures.types([]), Vocabulary()
    shared: dict[str, list[Written]] = {}
    for one in _tallied(batches, result, words):
        structures.add_types(types, one.types)
        if format_.join:
            shared.setdefault(one.origin, []).append(one)
        else:
            yield one.name, one.contents
    for some in shared.values():
        assert format_.join
        if result.format == "conll" and len(some) > 1:
            result.lost["names of documents"] += len(some)
        parts = [one.contents[format_.ending] for one in sorted(some, key=lambda one: one.position)]
        yield some[0].name, {format_.ending: format_.join(parts)}
    if result.format == "xmi":
        yield "TypeSystem", {".xml": xmi.write_type_system(types)}
    elif result.format == "brat":
        yield "annotation", {".conf": brat_writer.configuration(words)}


def _free_name(name: str, ending: str, taken: set[str]) -> str:
    """Names that differ only in case are one name on Windows and macOS."""
    name = _NOT_IN_FILE_NAMES.sub("_", name)[:80]
    free = next(one for n in count(1) if ((one := name + f"-{n}" * (n > 1)) + ending).casefold() not in taken)
    taken.add((free + ending).casefold())
    return free


def _write_folder(output: Path, read: set[str], batches: Iterable[BatchWritten], result: Converted) -> None:
    taken = set[str]()
    with overwriting.drafting(output, read) as scratch:
        for name, contents in _files(batches, result):
            name = _free_name(name, min(contents), taken)
            for ending, data in contents.items():
                (scratch / (name + ending)).write_bytes(data)
                result.files.append(output / (name + ending))


def _write_project(output: Path, read: set[str], batches: Iterable[BatchWritten], result: Converted) -> None:
    taken, words = set[str](), Vocabulary()
    with overwriting.drafting_project(output, read) as scratch:
        written = _tallied(batches, result, words)
        campaign.pack(
            scratch, ((document_names.accepted(one.name, taken), one.contents[".xmi"]) for one in written), words
        )
    result.files.append(output)


def convert(
    paths: Sequence[Path],
    output: Path,
    to: str,
    settings: Settings,
    progress: Progress | None,
    change: Drafter | None = None,
    *,
    in_workers: bool = True,
) -> Converted:
    """`change` turns each batch of documents into drafts, between reading and writing."""
    to = one_of("format", to, registry.WRITTEN)
    if to != "inception" and output.exists() and not output.is_dir():
        raise KgError(f"{output} is a file. Give a folder to write into.")
    # Where the output lies inside an input folder, a second run must not read what the first one wrote.
    is_inside = any(path.resolve() in output.resolve().parents for path in paths)
    is_input = any(path.resolve() == output.resolve() for path in paths)
    found = inputs.find(
        paths, settings, drafts=overwriting.unchanged_drafts(output) if is_inside and not is_input else ()
    )
    read = {copy.file.path for source in found.sources for copy in source.copies} | {*found.named_files}

    def write(batches: Iterable[BatchWritten]) -> Converted:
        result = Converted(to, problems=list(found.problems))
        (_write_project if to == "inception" else _write_folder)(output, read, batches, result)
        return result

    return Collection(found.sources, settings, progress).process(
        partial(_convert_batch, settings, to, change), write, in_workers
    )
