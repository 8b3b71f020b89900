"""Reading a batch of sources into `Document`s."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from kg.annotations.document import Document, Metadata
from kg.annotations.tags import Tags
from kg.formats import files, registry, sniffing
from kg.formats.files import File
from kg.formats.inception import layers
from kg.formats.inception.cas import Cas
from kg.formats.inception.project import CURATED, NO_DOCUMENTS, REEXPORT
from kg.formats.sources import Copy, Source
from kg.problems import UNREADABLE, KgError, Problem, Unreadable, counted
from kg.settings import Settings

_SIGNS_OF_CHAINS = (b' first="', b'"@first"', b"#T_CH=")
MAX_NESTING = 100


def _content(file: File) -> tuple[registry.LayerFormat, bytes]:
    """A project keeps each XMI in a zip of its own, beside the type system."""
    data = file.read()
    name = registry.sniff(data[: sniffing.HEAD_BYTES])
    if name == "zip":
        inner = [one for one in file.entries() if not one.members[-1].lower().endswith(NO_DOCUMENTS)]
        if len(inner) != 1:
            raise Unreadable(f"it should hold one document, but holds {len(inner)}. {REEXPORT}")
        return _content(inner[0])
    format_ = registry.FORMATS.get("xmi" if name == "unknown" and str(file).lower().endswith(".xmi") else name)
    if isinstance(format_, registry.LayerFormat):
        return format_, data
    cause = "as plain text, with no annotations" if str(file).endswith(".txt") else "in a format that cannot be read"
    raise Unreadable((format_ and format_.refusal) or f"this copy was exported {cause}. {REEXPORT}")


def read_cas(file: File) -> Cas:
    format_, data = _content(file)
    return format_.read(data)


def _has_chains(file: File) -> bool:
    try:
        format_, data = _content(file)
        return any(sign in data for sign in _SIGNS_OF_CHAINS) and any(format_.read(data).chains.values())
    except Unreadable:
        return False


def _lost_chains(copy: Copy) -> list[Problem]:
    users = [user for user, file in sorted(copy.by_annotator.items()) if _has_chains(file)]
    message = (
        f"the curated copy lacks the coreference chains that {' and '.join(users)} drew, and they were not added. "
        "INCEpTION cannot curate chains: draw them again as relations, or build from the annotation folder alone."
    )
    return [Problem("warning", "chains not curated", message)] if users else []


class Content(NamedTuple):
    copy: Copy
    name: str
    parsed: Cas | Document


class Opened(NamedTuple):
    """A source whose files are parsed, but whose layers have no meaning yet."""

    source: Source
    contents: list[Content]
    problems: list[Problem]

    @property
    def layered(self) -> list[tuple[str, Cas]]:
        """Each content that is in layers, with its folder or project."""
        return [(one.copy.collection, one.parsed) for one in self.contents if isinstance(one.parsed, Cas)]


def open_source(source: Source, settings: Settings, tags: Tags) -> Opened:
    opened, kept = Opened(source, [], []), dict[str, Copy]()
    contents: list[tuple[Copy, Cas | Document]] = []
    for copy in source.copies:
        content: Cas | Document | None
        try:
            if copy.read:
                content = copy.read(settings, tags)
            else:
                content = read_cas(copy.file)
                if copy.annotator == CURATED and not any(content.chains.values()):
                    content.problems += _lost_chains(copy)
                if copy.upload and content.metadata == Metadata():  # WebAnno TSV and curation may lose it
                    content.metadata = read_cas(copy.upload).metadata
        except Unreadable as error:
            opened.problems.append(error.problem(str(copy.file), copy.name))
            continue
        if content:
            contents.append((copy, content))
    for copy, content in contents:
        if name := _name(copy, content, kept, opened.problems) if len(contents) > 1 else copy.name:
            opened.contents.append(Content(copy, name, content))
    return opened


def interpret(
    sources: Sequence[Opened], settings: Settings, tags: Tags, uses: layers.LayerUses
) -> Iterator[list[Document]]:
    """The documents of each source. One that has to be refused joins the source's problems."""
    interpreted = iter(layers.interpret([pair for one in sources for pair in one.layered], settings, tags, uses))
    for source, contents, problems in sources:
        documents = []
        for copy, name, content in contents:
            document = next(interpreted) if isinstance(content, Cas) else content
            document.name, document.file, document.annotator = name, str(copy.file), copy.annotator
            if len(document.spans) > MAX_NESTING and (place := _too_deep(document)):
                message = f"spans are nested more than {MAX_NESTING} deep. Delete the repeated ones."
                problems.append(Unreadable(message, place).problem(document.file, name))
                continue
            document.problems += copy.problems
            for span in document.spans if copy.checked else ():
                span.machine = False
            if source.metadata:
                own_first = copy.read and not copy.annotated
                document.metadata = (
                    document.metadata.over(source.metadata) if own_first else source.metadata.over(document.metadata)
                )
            documents.append(document)
        yield documents


def read(
    sources: Sequence[Source], settings: Settings, problems: list[Problem], uses: layers.LayerUses | None = None
) -> Iterator[Document]:
    """What cannot be read goes to `problems`. With no `uses`, the sources are taken for a whole collection."""
    tags = Tags(settings.tags)
    opened = [open_source(source, settings, tags) for source in sources]
    files.close_all()
    for one, documents in zip(opened, interpret(opened, settings, tags, uses or layers.LayerUses()), strict=True):
        problems += one.problems
        yield from documents


def _too_deep(document: Document) -> str | None:
    edges = sorted(edge for span in document.spans for edge in ((span.start, 1), (span.end, -1)))
    depths = zip(edges, accumulate(step for _, step in edges), strict=True)
    return next((f"character {offset}" for (offset, _), depth in depths if depth > MAX_NESTING), None)


def refuse_unread(problems: Sequence[Problem], notes: list[str]) -> None:
    if unread := [problem for problem in problems if problem.kind == UNREADABLE]:
        raise KgError(str(unread[0]))
    if faults := [problem for problem in problems if problem.severity != "note"]:
        notes.append(f"{counted(len(faults), 'problem')} in reading, such as {faults[0]}")


def _own_text(content: Cas | Document) -> str:
    return content.text[: content.placed_until] or content.text if isinstance(content, Document) else content.text


def _name(copy: Copy, content: Cas | Document, kept: dict[str, Copy], problems: list[Problem]) -> str | None:
    """Files of one name and one text are copies, of which the first counts. With different texts, all are kept."""
    first = kept.setdefault("".join(_own_text(content).split()), copy)
    if first is not copy:
        if not (copy.annotated or content.problems or content.spans):
            return None  # the bare text of a document that is there already
        message = f"left out: it is another copy of {first.file}, which was read. Give only the copy that you want."
        problems.append(Problem("warning", "second copy", message, file=str(copy.file), document=copy.name))
        return None
    if len(kept) == 1:
        return copy.name
    name = f"{copy.name}/{len(kept)}"
    message = f"{next(iter(kept.values())).file} has the same name but another text, so this one is called {name}."
    content.problems.append(Problem("warning", "same name", message))
    return name
