"""The one rule for what an output may replace. Every file that the user names is written through here.

An output replaces only an earlier output of its own sort, and never one that is read-only or was read as a source.
"""

import json
import os
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager, suppress
from hashlib import blake2b
from pathlib import Path

from kg import saving
from kg.formats import exports, files, inputs, registry, sniffing
from kg.formats.files import File
from kg.formats.finds import Inputs
from kg.formats.inception import campaign
from kg.formats.tabular import headers, tables
from kg.problems import KgError, Unreadable
from kg.settings import FILE_NAME
from kg.store import database

# Whether an existing file is an earlier output of the sort that is to be written.
type Earlier = Callable[[File], bool]

DRAFT_LIST = ".kg-drafts.json"
_ANOTHER_NAME = "It was not overwritten: choose another name for the output"
_EXPORT_ENDINGS = (".nt", ".ttl", ".jsonld", ".nq", ".rdf", ".void", ".graphml", ".gexf", ".parquet", ".qs")


def is_export(file: File) -> bool:
    """One of ours, or at least a file with an ending that no source has."""
    head = file.read(sniffing.HEAD_BYTES)
    if state := exports.state(file, head):
        return state == "as written"
    could_be_read = registry.sniff(head) != "unknown" or sniffing.is_graph(head) or sniffing.is_delimited(head)
    return _has_export_ending(file.path) and not could_be_read


def _has_export_ending(path: str) -> bool:
    return path.lower().removesuffix(".gz").endswith(_EXPORT_ENDINGS)


def is_review_sheet(file: File) -> bool:
    """Whether its marks are stored elsewhere is for the caller to check."""

    def score(cells: Collection[str]) -> int:
        layout = headers.layout(list(cells), {})
        return bool(layout and layout.sort == "decisions")

    # The headers are ASCII, so Latin-1 finds them in whatever encoding Excel saved the sheet.
    found = tables.read(file, file.read(2) == b"PK", "latin-1", score)
    return any(isinstance(table, tables.Table) for table in found)


def _path_digests(path: str | Path, graph: Path) -> set[str]:
    """Of the whole path, and of the way from the graph, which holds when both move. A digest shows no folder."""
    ways = [os.path.realpath(path)]
    with suppress(ValueError):  # on another drive
        ways.append(os.path.relpath(ways[0], os.path.dirname(os.path.realpath(graph))))
    return {blake2b(os.fsencode(way.casefold()), digest_size=8).hexdigest() for way in ways}


def remembered(found: Inputs, graph: Path) -> dict[str, str | None]:
    """What a graph notes of the few sources that could be taken for earlier exports."""
    paths = [*found.exports_read, *filter(_has_export_ending, found.named_files)]
    digests = sorted({digest for path in paths for digest in _path_digests(path, graph)})
    return {"source_digests": " ".join(digests) or None}


def _use_in(graph: Path, path: Path) -> str | None:
    """What an existing file is to a graph."""
    if path.samefile(graph):
        return "the graph itself"
    with database.opened(graph) as connection:
        info = database.info(connection)
        authorities = connection.execute("SELECT DISTINCT authority FROM proposals").fetchall()
    if _path_digests(path, graph) & set(info.get("source_digests", "").split()):
        return f"a source of {graph.name}"
    if (path.name,) in authorities:
        return f"an authority file of {graph.name}"
    if "decisions" in info and (graph.parent / info["decisions"]).resolve() == path:
        return f"the decisions file of {graph.name}"
    return None


def check(path: Path, graph: Path | None = None, earlier: Earlier = is_export) -> None:
    """Refuse an output that would replace something of the user's. `graph` is what the output is made from."""
    target = Path(os.path.realpath(path))
    for name in (path.name.lower(), target.name.lower()):
        if name in (FILE_NAME, DRAFT_LIST) or name.endswith(inputs.BESIDE_A_GRAPH):
            raise KgError(f"{path} has a name that is kept for settings, decisions, ids or links. {_ANOTHER_NAME}.")
    if any(step.lower().endswith(files.CACHE_ENDING) for step in target.parts):
        raise KgError(f"{path} is kept for the cache of a graph. {_ANOTHER_NAME}.")
    saving.refuse_unwritable(path)
    if not target.exists():
        return
    if graph and graph.exists() and (use := _use_in(graph, target)):
        raise KgError(f"{path} is {use}. {_ANOTHER_NAME}.")
    try:
        is_ours = not (size := target.stat().st_size) or earlier(File(str(target), size))
    except Unreadable:
        is_ours = False
    finally:
        files.close_all()
    if not is_ours:
        raise KgError(
            f"{path} exists and is no earlier output of this sort, so it may be a source or your own work. "
            f"{_ANOTHER_NAME}, or delete the file."
        )


def replacing(path: Path, graph: Path | None = None, earlier: Earlier = is_export) -> AbstractContextManager[Path]:
    check(path, graph, earlier)
    return saving.replacing(path)


def save(path: Path, data: bytes, graph: Path | None = None, earlier: Earlier = is_export) -> None:
    check(path, graph, earlier)
    saving.save(path, data)


def filling(folder: Path, graph: Path | None) -> AbstractContextManager[Path]:
    """For an export of several files. If one of them is refused, none is written."""

    def check_all(written: Iterable[Path]) -> None:
        for path in written:
            check(folder / path.name, graph)

    return saving.filling(folder, check_all)


def _digest(path: Path) -> str:
    return blake2b(path.read_bytes(), digest_size=16).hexdigest()


def _draft_list(folder: Path) -> dict[str, list[str]]:
    """The digests of what we wrote under each name. Without the list, every file counts as the user's."""
    try:
        return {name: list(digests) for name, digests in json.loads((folder / DRAFT_LIST).read_bytes()).items()}
    except OSError, ValueError, AttributeError, TypeError:
        return {}


def unchanged_drafts(output: Path) -> list[Path]:
    """What an earlier run wrote: a project zip, or files in a folder."""
    if output.is_file():
        return [output] if campaign.is_as_written(File(str(output), output.stat().st_size)) else []
    listed = ((output / name, digests) for name, digests in _draft_list(output).items())
    return [path for path, digests in listed if path.is_file() and _digest(path) in digests]


def drafting_project(path: Path, sources: Iterable[str]) -> AbstractContextManager[Path]:
    if os.path.realpath(path) in map(os.path.realpath, sources):
        raise KgError(f"{path} is one of the inputs. {_ANOTHER_NAME}.")
    return replacing(path, earlier=campaign.is_as_written)


def drafting(folder: Path, sources: Iterable[str]) -> AbstractContextManager[Path]:
    """For annotation files, which people correct in place. If one of them is refused, none is written."""
    read = {os.path.realpath(path) for path in sources}

    def check_all(written: Iterable[Path]) -> None:
        listed = _draft_list(folder)
        for path in written:
            target, digests = folder / path.name, [_digest(path)]
            if os.path.realpath(target) in read:
                raise KgError(f"{target} is one of the inputs, and was not overwritten. Choose another folder.")
            saving.refuse_unwritable(target)
            if target.exists() and (present := _digest(target)) not in digests:
                if present not in listed.get(path.name, ()):
                    cause = "was changed after it was written" if path.name in listed else "may be your own work"
                    raise KgError(f"{target} {cause}, so nothing was written. Choose another folder, or move the file.")
                digests.append(present)  # a run that is killed may leave either
            listed[path.name] = digests
        saving.save(folder / DRAFT_LIST, json.dumps(listed, indent=0, sort_keys=True).encode())

    return saving.filling(folder, check_all)
