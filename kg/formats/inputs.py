"""From the files, folders and zips that the user names to the documents in them."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from kg.annotations.document import Document
from kg.annotations.tags import Tags
from kg.formats import conll, enamex, exports, files, hipe, sniffing
from kg.formats.files import File
from kg.formats.inception import project, xmi
from kg.formats.inception.project import CURATED, REEXPORT
from kg.formats.sources import Copy, Part, Source, stem
from kg.formats.tabular import claim_table, corrections, headers, tables
from kg.formats.tabular.corrections import Correction
from kg.formats.tabular.histtext import Catalogue
from kg.formats.tabular.tables import Table, header_key
from kg.problems import KgError, Problem, Unreadable
from kg.settings import FILE_NAME, Settings

FORMATS = "an INCEpTION export, HIPE, ENAMEX or column files, plain text, or a table of posts, people or documents"
REFUSALS = {
    "empty": "it is empty. Export or copy it again.",
    "ser": f"it is a .ser file, which only INCEpTION can read. {REEXPORT}",
    "old json": "it is in INCEpTION's legacy JSON. Export it again as “UIMA CAS JSON” or “UIMA CAS XMI”.",
    "unknown": f"it is not in a format that can be read. Give {FORMATS}.",
}
# In a folder, a file of unknown content is passed over unless its ending promises annotations.
_PROMISING = (".xmi", ".zip", ".xlsx", ".xls")
_PROMISING_IF_EMPTY = (*_PROMISING, ".json", ".tsv", ".csv", ".xml")
BESIDE_A_GRAPH = (".decisions.csv", ".ids.csv", ".links.json", ".reviews.json")
_OF_A_GRAPH = re.compile(rf"(.+?)(?:(?:{'|'.join(map(re.escape, BESIDE_A_GRAPH))})$|\.sparql[/\\])")
_TABLE_ENDINGS = (".csv", ".tsv", ".tab")
_TEXT_ENDINGS = (".txt", ".text", ".muc")
_NOT_SOURCES = re.compile("(?i)readme|licen[cs]e|copying|changelog|requirements")
_UNKNOWN = "it is not in a format that can be read."
_TO_READ_IT = "To read it as a source, name it as an input."
_NO_COLUMNS = (
    "none of its first rows is a header with a person and a title or an organisation, or with DocId and Date. "
    "Say what its columns hold with --column FIELD=HEADER, such as --column person=Nom."
)


@dataclass
class Inputs:
    sources: list[Source] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    sheets: list[Path] = field(default_factory=list)  # of decisions
    corrections: list[Correction] = field(default_factory=list)
    named_files: list[str] = field(default_factory=list)
    exports_read: list[str] = field(default_factory=list)  # our own, which the user named as sources
    settings_files: list[File] = field(default_factory=list)


def labels(paths: Sequence[Path]) -> dict[Path, str]:
    """What a graph calls each input: its own name, and nothing of the folders above it.

    >>> list(labels([Path("/a/posts.csv"), Path("../b/posts.csv"), Path.home()]).values())
    ['posts.csv', '(2)/posts.csv', '~']
    """
    namesakes: dict[str, list[Path]] = {}
    found = {}
    for path in paths:
        whole = Path(os.path.abspath(path))
        name = "~" if whole == Path.home() else whole.name or "~"
        if whole not in namesakes.setdefault(name, []):
            namesakes[name].append(whole)
        number = namesakes[name].index(whole) + 1
        found[path] = f"({number})/{name}" if number > 1 else name
    return found


def _listing(folder: Path, label: str | None) -> list[File]:
    listing = list(files.walk(root := os.path.normpath(folder)))
    if label is None:
        return listing
    return [file._replace(label=label + file.path[len(root) :].replace(os.sep, "/")) for file in listing]


def find(paths: Sequence[Path], settings: Settings, graph: Path | None = None, drafts: Iterable[Path] = ()) -> Inputs:
    """For a `graph` that is being built, files go by their `labels`. `drafts` are passed over if met in a folder."""
    for path in paths:
        if not path.exists():
            raise KgError(f"{path} does not exist. Check the spelling, and the folder that you are in.")
    headers.check_fields(settings.columns)
    search = _Search(settings, graph, {os.path.realpath(path) for path in drafts})
    label = labels(paths) if graph else {}
    try:
        # Files come first, so that one that is named counts as named even if its folder is an input too.
        for path in sorted(paths, key=Path.is_dir):
            if path.is_dir():
                above = () if path.is_absolute() else Path.cwd().parts[1:]
                search.among(_listing(path, label.get(path)), above)
            else:
                search.file(File(str(path), path.stat().st_size, label=label.get(path, "")), named=True)
    finally:
        files.close_all()
    for field_, header in settings.columns.items():
        if (
            header
            and header_key(header) not in search.headers
            and not any(one.severity == "error" for one in search.problems)
        ):
            close = "".join(
                f" Is it {search.headers[key]}?" for key in get_close_matches(header_key(header), search.headers, 1)
            )
            raise KgError(f"No table has the header “{header}” that was given for {field_}.{close}")
    by_name: dict[str, list[Copy]] = {}
    for copy in (*search.copies, *search.catalogue.copies()):
        by_name.setdefault(copy.name, []).append(copy)
    sources = [
        Source(sorted(copies, key=_preference) if len(copies) > 1 else copies, search.catalogue.describe(name))
        for name, copies in sorted(by_name.items())
    ]
    return Inputs(
        sources=sources,
        problems=search.problems + search.catalogue.unused(),
        sheets=search.sheets,
        corrections=search.corrections,
        named_files=[str(path) for path in paths if path.is_file()],
        exports_read=search.exports_read,
        settings_files=search.settings_files,
    )


def passed_over(file: File, reason: str) -> Problem:
    return Problem("note", "file passed over", f"passed over: {reason}", file=str(file))


def _preference(copy: Copy) -> tuple[bool, bool]:
    curated = copy.annotator == CURATED or re.search("(?i)(?<!un)curat", "/".join(copy.file.steps[-2:]))
    return not copy.annotated, not (copy.annotated and curated)


class _Search:
    def __init__(self, settings: Settings, graph: Path | None, drafts: Collection[str]) -> None:
        self.settings, self._drafts = settings, drafts
        self._graph = graph and Path(os.path.realpath(graph))
        self.exports_read: list[str] = []
        self.settings_files: list[File] = []
        self.copies: list[Copy] = []
        self.problems: list[Problem] = []
        self.catalogue = Catalogue()
        self.sheets: list[Path] = []
        self.corrections: list[Correction] = []
        self.headers: dict[str, str] = {}  # of all tables, by key
        self._seen: set[tuple[str, ...]] = set()
        self._here = os.getcwd()

    def _is_new(self, file: File) -> bool:
        key = (os.path.normpath(os.path.join(self._here, file.path)), *file.members)
        new = key not in self._seen
        self._seen.add(key)
        return new

    def among(self, listing: Sequence[File], above: Sequence[str] = ()) -> None:
        projects, others = project.split(listing, above)
        for one in projects:
            chosen = project.choose(one, self.settings.annotator, self.problems)
            self.copies += [copy for copy in chosen if self._is_new(copy.file)]
        for file in others:
            if not self._belongs_to_a_graph(file):
                self.file(file, named=False)

    def _belongs_to_a_graph(self, file: File) -> bool:
        """It lies beside a graph, or in its triple store, and so is no source that anyone would miss."""
        if file.members:
            return False
        if self.settings.ids and os.path.realpath(file.path) == os.path.realpath(self.settings.ids):
            return True
        if not (found := _OF_A_GRAPH.match(file.path)):
            return False
        base = Path(os.path.realpath(found[1]))
        is_being_built = self._graph is not None and base in (self._graph, self._graph.with_suffix(""))
        return is_being_built or base.is_file() or Path(f"{base}.duckdb").is_file()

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
        if named and format_ in ("zip", "unknown") and exports.state(file, head):
            self.exports_read.append(file.path)
        if not named and sniffing.is_graph(head):
            pass  # a graph is often built into the folder of its sources
        elif not named and (reason := self._why_no_source(file, name, head, format_)):
            self._pass_over(file, reason)
        elif format_ in ("xmi", "json", "tsv") or (format_ == "unknown" and name.lower().endswith(".xmi")):
            user = stem(name)
            title = xmi.title_if_named_after(user, head)
            annotator = None if title is None or stem(title) == user else CURATED if user == "CURATION_USER" else user
            self.copies.append(Copy(stem(title or name), file, collection, annotator))
        elif format_ == "zip":
            self._take_zip(file, named)
        elif format_ == "hipe":
            for part in self._parts(file, hipe.parts):
                self._add_part(part.name or stem(name), file, partial(hipe.read, file, part), part)
        elif format_ == "type system":
            pass  # it goes with the XMI files, whose layers are told by their shape
        elif name == FILE_NAME:
            self.settings_files.append(file)
        elif (
            format_ != "unknown"
            or not (sniffing.is_text(head) or name.endswith(_TABLE_ENDINGS))
            or not self._take_text(file, head, named)
        ):
            promising = name.lower().endswith(_PROMISING_IF_EMPTY if format_ == "empty" else _PROMISING)
            if named or promising or format_ in ("ser", "old json"):
                raise Unreadable(REFUSALS.get(format_, REFUSALS["unknown"]))
            self._pass_over(file)

    def _why_no_source(self, file: File, name: str, head: bytes, format_: sniffing.Format) -> str | None:
        if name.startswith("."):
            return f"it is a hidden file. {_TO_READ_IT}"
        if name.endswith(BESIDE_A_GRAPH):
            return f"it is named like a file that lies beside a graph, but that graph is not there. {_TO_READ_IT}"
        if self._drafts and os.path.realpath(file.path) in self._drafts:
            return "an earlier run wrote it."
        if format_ in ("zip", "unknown") and exports.state(file, head):
            is_table = name.lower().endswith((*_TABLE_ENDINGS, ".xlsx"))
            return "it is an export, not a source." + f" {_TO_READ_IT}" * is_table
        return None

    def _parts(self, file: File, split: Callable[[str], Iterable[Part]]) -> list[Part]:
        if not (parts := list(split(files.shared_text(file, self.settings.encoding)))):
            self._pass_over(file, "it holds no document.")
        return parts

    def _add_part(self, name: str, file: File, read: Callable[[Settings, Tags], Document], part: Part) -> None:
        self.copies.append(Copy(name, file, str(file), None, read, part.end - part.start))

    def _take_text(self, file: File, head: bytes, named: bool) -> bool:
        name = file.steps[-1]
        is_table, is_text = name.lower().endswith(_TABLE_ENDINGS), name.lower().endswith(_TEXT_ENDINGS)
        if b"<ENAMEX" in sniffing.plain(head).upper() and not is_table:
            self.copies.append(Copy(stem(name), file, "", None, partial(enamex.read, file)))
        elif sniffing.is_tagged_columns(head):
            for part in self._parts(file, conll.parts):
                self._add_part(
                    "-".join(filter(None, (stem(name), part.name))), file, partial(conll.read, file, part), part
                )
        elif not named and _NOT_SOURCES.match(name):
            return False
        elif is_table or (
            (is_text or named or "." not in name) and sniffing.is_delimited(head) and not name.endswith(".xml")
        ):
            if not self._take_tables(file, named, workbook=False):
                if is_table:
                    self._refuse_table(file, named)
                elif is_text:
                    self.catalogue.add_text(stem(name), file)
                return is_table or is_text
        elif is_text or (named and "." not in name):
            self.catalogue.add_text(stem(name), file)
        else:
            return False
        return True

    def _score(self, cells: Sequence[str]) -> int:
        self.headers.update((header_key(cell), cell) for cell in cells if len(cell) < 100 and self.settings.columns)
        return headers.score(cells, self.settings.columns)

    def _take_tables(self, file: File, named: bool, *, workbook: bool) -> bool:
        found = list(tables.read(file, workbook, self.settings.encoding, self._score))
        usable = [table for table in found if isinstance(table, Table)]
        for table in usable:
            layout = headers.layout(table.headers, self.settings.columns)
            assert layout
            if not named and exports.table_state(table.headers):
                what = f"its sheet {table.sheet}" if table.sheet else "it"
                self._pass_over(file, f"{what} is an export, not a source. {_TO_READ_IT}")
            elif layout.sort in ("documents", "entities"):
                self.catalogue.add(file, table, layout, self.problems)
            elif layout.sort == "corrections":
                self.corrections += corrections.read(file, table, layout)
            elif layout.sort == "decisions":
                if file.members:
                    raise Unreadable("a sheet of decisions is not read from inside a zip. Unpack it.")
                self.sheets.append(Path(file.path))
            else:
                name = stem(file.steps[-1]) + (f"/{table.sheet}" if len(usable) > 1 else "")
                self.copies.append(Copy(name, file, "", None, partial(claim_table.read, file, workbook, table.sheet)))
        if usable and (others := [sheet for sheet in found if isinstance(sheet, str)]):
            message = f"passed over the sheets with no known columns: {', '.join(others)}."
            self.problems.append(Problem("note", "file passed over", message, file=str(file)))
        return bool(usable)

    def _refuse_table(self, file: File, named: bool) -> None:
        if named:
            raise Unreadable(_NO_COLUMNS)
        self.problems.append(Problem("warning", "file passed over", f"passed over: {_NO_COLUMNS}", file=str(file)))

    def _take_zip(self, file: File, named: bool) -> None:
        entries = file.entries()
        names = {entry.members[-1] for entry in entries}
        if "xl/workbook.xml" in names:
            if not self._take_tables(file, named, workbook=True):
                self._refuse_table(file, named)
        elif names & {"[Content_Types].xml", "mimetype"}:
            if named:
                raise Unreadable(REFUSALS["unknown"])
            self._pass_over(file)
        elif not entries:
            raise Unreadable(REFUSALS["empty"])
        elif all(name.endswith(".ser") for name in names):
            raise Unreadable(f"it holds only .ser files, which only INCEpTION can read. {REEXPORT}")
        else:
            self.among(entries)

    def _pass_over(self, file: File, reason: str = _UNKNOWN) -> None:
        self.problems.append(passed_over(file, reason))
