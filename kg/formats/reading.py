"""Reading a batch of sources into `Document`s."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

from kg.annotations.document import Document
from kg.annotations.tags import Tags
from kg.formats import files, sniffing
from kg.formats.files import File
from kg.formats.inception import cas_json, layers, webanno_tsv, xmi
from kg.formats.inception.cas import Cas
from kg.formats.inception.project import CURATED, REEXPORT
from kg.formats.inputs import REFUSALS, find
from kg.formats.sources import Copy, Source
from kg.problems import UNREADABLE, KgError, Problem, Unreadable, counted
from kg.settings import Settings

_READERS = {"xmi": xmi.read, "json": cas_json.read, "tsv": webanno_tsv.read}
_SIGNS_OF_CHAINS = (b' first="', b'"@first"', b"#T_CH=")
MAX_NESTING = 100
BATCH_DOCUMENTS = 250
BATCH_BYTES = 8 * 2**20


def batches(sources: Sequence[Source]) -> Iterator[Sequence[Source]]:
    """Runs of about equal size. They do not depend on the machine, so neither does what is detected in them."""
    cuts, filled = [0], 0.0
    weights = [max(1 / BATCH_DOCUMENTS, sum(copy.size for copy in source.copies) / BATCH_BYTES) for source in sources]
    share = sum(weights) / (int(sum(weights) - 1e-6) + 1)
    for position, weight in enumerate(weights[:-1], 1):
        filled += weight
        if filled >= share * len(cuts) - 1e-9:
            cuts.append(position)
    return (sources[start:end] for start, end in pairwise([*cuts, len(sources)]) if end > start)


def _content(file: File) -> tuple[sniffing.Format, bytes]:
    """A project keeps each XMI in a zip of its own, beside the type system."""
    data = file.read()
    format_ = sniffing.sniff(data[: sniffing.HEAD_BYTES])
    if format_ == "zip":
        inner = [
            entry for entry in file.entries() if not entry.members[-1].lower().endswith(("typesystem.xml", ".ser"))
        ]
        if len(inner) != 1:
            raise Unreadable(f"it should hold one document, but holds {len(inner)}. {REEXPORT}")
        return _content(inner[0])
    return ("xmi" if format_ == "unknown" and str(file).lower().endswith(".xmi") else format_), data


def read_cas(file: File) -> Cas:
    format_, data = _content(file)
    if format_ in _READERS:
        return _READERS[format_](data)
    if format_ == "unknown":
        cause = (
            "as plain text, with no annotations" if str(file).endswith(".txt") else "in a format that cannot be read"
        )
        raise Unreadable(f"this copy was exported {cause}. {REEXPORT}")
    raise Unreadable(REFUSALS.get(format_, REFUSALS["unknown"]))


def _has_chains(file: File) -> bool:
    try:
        format_, data = _content(file)
        return any(sign in data for sign in _SIGNS_OF_CHAINS) and any(_READERS[format_](data).chains.values())
    except (Unreadable, KeyError):
        return False


def _lost_chains(copy: Copy) -> list[Problem]:
    users = [user for user, file in sorted(copy.by_annotator.items()) if _has_chains(file)]
    message = (
        f"the curated copy lacks the coreference chains that {' and '.join(users)} drew, and they were not added. "
        "INCEpTION cannot curate chains: draw them again as relations, or build from the annotation folder alone."
    )
    return [Problem("warning", "chains not curated", message)] if users else []


def read(sources: Sequence[Source], settings: Settings, problems: list[Problem]) -> Iterator[Document]:
    """The documents of the sources. What cannot be read goes to `problems`."""
    tags = Tags(settings.tags)
    found: list[tuple[Source, Copy, str, Cas | Document]] = []
    for source in sources:
        kept: dict[str, Copy] = {}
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
            except Unreadable as error:
                problems.append(error.problem(str(copy.file), copy.name))
                continue
            if content:
                contents.append((copy, content))
        for copy, content in contents:
            if name := _name(copy, content, kept, problems) if len(contents) > 1 else copy.name:
                found.append((source, copy, name, content))
    files.close_all()
    layered = [(copy.collection, content) for _, copy, _, content in found if isinstance(content, Cas)]
    interpreted = layers.interpret(layered, settings.layers, tags)
    for source, copy, name, content in found:
        document = next(interpreted) if isinstance(content, Cas) else content
        document.name, document.file, document.annotator = name, str(copy.file), copy.annotator
        if len(document.spans) > MAX_NESTING and (place := _too_deep(document)):
            message = f"spans are nested more than {MAX_NESTING} deep. Delete the repeated ones."
            problems.append(Unreadable(message, place).problem(document.file, name))
            continue
        document.problems += copy.problems
        if source.metadata:
            own_first = copy.read and not copy.annotated
            document.metadata = (
                document.metadata.over(source.metadata) if own_first else source.metadata.over(document.metadata)
            )
        yield document


def _too_deep(document: Document) -> str | None:
    edges = sorted(edge for span in document.spans for edge in ((span.start, 1), (span.end, -1)))
    depths = zip(edges, accumulate(step for _, step in edges), strict=True)
    return next((f"character {offset}" for (offset, _), depth in depths if depth > MAX_NESTING), None)


def every(sources: Sequence[Source], settings: Settings, problems: list[Problem]) -> list[Document]:
    documents = [document for batch in batches(sources) for document in read(batch, settings, problems)]
    problems += [one._replace(file=document.file) for document in documents for one in document.problems]
    return documents


def refuse_unread(problems: Sequence[Problem], notes: list[str]) -> None:
    if unread := [problem for problem in problems if problem.kind == UNREADABLE]:
        raise KgError(str(unread[0]))
    if faults := [problem for problem in problems if problem.severity != "note"]:
        notes.append(f"{counted(len(faults), 'problem')} in reading, such as {faults[0]}")


def whole(paths: Sequence[Path], settings: Settings, notes: list[str]) -> list[Document]:
    """All the documents at once, for work whose result would mislead if a file were missing."""
    found = find(paths, settings)
    documents = every(found.sources, settings, found.problems)
    refuse_unread(found.problems, notes)
    if not documents:
        raise KgError(f"There are no documents in {', '.join(map(str, paths))}. Check the path.")
    return documents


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
