"""From the files, folders and zips that the user names to the documents in them."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from hashlib import blake2b
from pathlib import Path

from kg.formats import exports, files, registry, sniffing
from kg.formats.brat import pairs
from kg.formats.files import File
from kg.formats.finds import TO_READ_IT, Inputs, MetFile
from kg.formats.inception import project, xmi
from kg.formats.sources import Copy, Source, stem
from kg.formats.tabular import choices, finding
from kg.formats.tabular.tables import header_key
from kg.problems import KgError, Unreadable
from kg.settings import FILE_NAME, Settings

_READABLE = (
    "an INCEpTION export, brat, HIPE, ENAMEX or column files, plain text, or a table of posts, people or documents"
)
NONE_FOUND = f"No documents were found. Give {_READABLE}."
_UNKNOWN = "it is not in a format that can be read."
_EARLIER_RUN = "an earlier run wrote it."
# In a folder, a file of unknown content is passed over unless its ending promises annotations.
_PROMISING = (".xmi", ".zip", ".xlsx", ".xls")
_PROMISING_IF_EMPTY = (*_PROMISING, ".json", ".tsv", ".csv", ".xml")
BESIDE_A_GRAPH = (".decisions.csv", ".ids.csv", ".links.json", ".reviews.json")
_SIDE_FILE = "|".join(re.escape(ending) + "$" for ending in BESIDE_A_GRAPH)
_OF_A_GRAPH = re.compile(rf"(.+?)(?:{_SIDE_FILE}|{re.escape(files.TRIPLES_ENDING)}[/\\])")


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


def find(
    paths: Sequence[Path],
    settings: Settings,
    graph: Path | None = None,
    drafts: Iterable[Path] = (),
    recognised: Mapping[str, str] | None = None,
) -> Inputs:
    """For a `graph` that is being built, files go by their `labels`. `drafts` are passed over if met in a folder.

    Files that an earlier search with the same settings `recognised` are not opened, unless they have changed.
    """
    for path in paths:
        if not path.exists():
            raise KgError(f"{path} does not exist. Check the spelling, and the folder that you are in.")
    choices.check_fields(settings.columns)
    found = Inputs(settings, named_files=[str(path) for path in paths if path.is_file()])
    search = _Search(found, graph, {os.path.realpath(path) for path in drafts}, recognised or {})
    label = labels(paths) if graph else {}
    try:
        # Files come first, so that one that is named counts as named even if its folder is an input too.
        for path in sorted(paths, key=Path.is_dir):
            if path.is_dir():
                above = () if path.is_absolute() else Path.cwd().parts[1:]
                search.among(list(files.walk(os.path.normpath(path), label.get(path, ""))), above)
            else:
                search.named(files.on_disk(str(path), label.get(path, "")))
    finally:
        files.close_all()
    if not any(one.severity == "error" for one in found.problems):
        # Other commands share the settings of a build, but are given only some of its files.
        _check_chosen_headers(found, settings.columns if graph else choices.unaimed(settings.columns))
    by_name: dict[str, list[Copy]] = {}
    for copy in (*found.copies, *found.catalogue.copies()):
        by_name.setdefault(copy.name, []).append(copy)
    found.sources = [
        Source(sorted(copies, key=_preference) if len(copies) > 1 else copies, found.catalogue.describe(name))
        for name, copies in sorted(by_name.items())
    ]
    found.problems += found.catalogue.unused()
    return found


def _check_chosen_headers(found: Inputs, columns: Mapping[str, str]) -> None:
    choices.check_aims(columns, found.catalogue.aims)
    for field, header in columns.items():
        if header and header_key(header) not in found.headers:
            close = [f" Is it {found.headers[key]}?" for key in get_close_matches(header_key(header), found.headers, 1)]
            raise KgError(f"No table has the header “{header}” that was given for {field}.{''.join(close)}")


def _preference(copy: Copy) -> tuple[bool, bool]:
    curated = copy.annotator == project.CURATED or re.search("(?i)(?<!un)curat", "/".join(copy.file.steps[-2:]))
    return not copy.annotated, not (copy.annotated and curated)


def _goes_by_file_name(one: MetFile, format_: str) -> bool:
    """Whether it holds one document, which can be listed without a look inside."""
    if isinstance(registry.FORMATS[format_], registry.LayerFormat):
        return xmi.title_if_named_after(stem(one.name), one.head) is None
    return format_ in ("enamex", "plain text")


class _Search:
    def __init__(
        self, found: Inputs, graph: Path | None, drafts: Collection[str], recognised: Mapping[str, str]
    ) -> None:
        self._recognised = recognised
        self.found, self.settings, self._drafts = found, found.settings, drafts
        self._graph = graph and Path(os.path.realpath(graph))
        self._seen: set[tuple[str, ...]] = set()
        self._aids = {os.path.realpath(path) for path in (self.settings.ids, *self.settings.gazetteer) if path}
        self._here = os.getcwd()

    def _is_new(self, file: File) -> bool:
        key = (os.path.normpath(os.path.join(self._here, file.path)), *file.members)
        new = key not in self._seen
        self._seen.add(key)
        return new

    def among(self, listing: Sequence[File], above: Sequence[str] = ()) -> None:
        projects, others = project.split(listing, above)
        for one in projects:
            chosen = project.choose(one, self.settings.annotator, self.found.problems)
            self.found.copies += [copy for copy in chosen if self._is_new(copy.file)]
        for file in self._less_brat(others):
            if not self._belongs_to_a_graph(file):
                self.file(file, named=False)

    def named(self, file: File) -> None:
        if any(os.path.realpath(file.path) == os.path.realpath(path) for path in self.settings.gazetteer):
            self.found.pass_over(file, "the settings give it as a list of places for the gazetteer.")
        elif file in self._less_brat(pairs.with_partner(file)):
            self.file(file, named=True)

    def _less_brat(self, listing: Sequence[File]) -> list[File]:
        """Take the texts that have brat's annotations beside them, and give back the other files."""
        paired, others = pairs.split(listing)
        for annotations, text in paired:
            if self._drafts and os.path.realpath(annotations.path) in self._drafts:
                self.found.pass_over(annotations, _EARLIER_RUN)
            elif self._is_new(annotations):
                self.found.copies.append(registry.brat_copy(annotations, text))
        return others

    def _belongs_to_a_graph(self, file: File) -> bool:
        """It lies beside a graph or in its triple store, or serves its build, so nobody would miss it as a source."""
        if file.members:
            return False
        if self._aids and os.path.realpath(file.path) in self._aids:
            return True
        if not (found := _OF_A_GRAPH.match(file.path)):
            return False
        base = Path(os.path.realpath(found[1]))
        is_being_built = self._graph is not None and base in (self._graph, self._graph.with_suffix(""))
        return is_being_built or base.is_file() or Path(f"{base}.duckdb").is_file()

    def file(self, file: File, *, named: bool) -> None:
        if not self._is_new(file):
            return
        key = blake2b(ascii((file.stamp, named, file.path, file.members)).encode(), digest_size=10).hexdigest()
        try:
            if format_ := self._recognised.get(key):
                registry.FORMATS[format_].add(MetFile(file, file.steps[-1], b"", named), self.found)
            else:
                one = MetFile(file, file.steps[-1], file.read(sniffing.HEAD_BYTES), named)
                format_ = self._take(one)
                if not (format_ and file.stamp and _goes_by_file_name(one, format_)):
                    return
            self.found.recognised[key] = format_
        except Unreadable as error:
            self.found.problems.append(error.problem(str(file)))

    def _take(self, one: MetFile) -> str | None:
        """The format as which it was taken, if that is all there is to note of it."""
        if not one.named and sniffing.is_graph(one.head):
            return None  # a graph is often built into the folder of its sources
        signed = registry.sniff(one.head)
        is_export = signed in ("zip", "unknown") and exports.state(one.file, one.head)
        if one.named and is_export:
            self.found.exports_read.append(one.file.path)
        if not one.named and (reason := self._why_no_source(one, bool(is_export))):
            self.found.pass_over(one.file, reason)
        elif one.name == FILE_NAME:
            self.found.settings_files.append(one.file)
        elif signed == "zip":
            self._take_zip(one)
        elif signed == "empty" and not (one.named or one.ends_in(*_PROMISING_IF_EMPTY)):
            self.found.pass_over(one.file, _UNKNOWN)
        elif signed != "unknown":
            registry.FORMATS[signed].add(one, self.found)
            return signed
        else:
            for name, format_ in registry.FORMATS.items():
                if format_.resembles(one) and format_.add(one, self.found):
                    return None if is_export else name
            self._unknown(one, refuse=one.named or one.ends_in(*_PROMISING))
        return None

    def _why_no_source(self, one: MetFile, is_export: bool) -> str | None:
        if one.name.startswith("."):
            return f"it is a hidden file. {TO_READ_IT}"
        if one.name.endswith(BESIDE_A_GRAPH):
            return f"it is named like a file that lies beside a graph, but that graph is not there. {TO_READ_IT}"
        if self._drafts and os.path.realpath(one.file.path) in self._drafts:
            return _EARLIER_RUN
        if is_export:
            return "it is an export, not a source." + f" {TO_READ_IT}" * one.ends_in(*finding.ENDINGS, ".xlsx")
        return None

    def _take_zip(self, one: MetFile) -> None:
        entries = one.file.entries()
        names = {entry.members[-1] for entry in entries}
        if sniffing.IN_EVERY_WORKBOOK in names:
            finding.add(one, self.found)
        elif names & {"[Content_Types].xml", "mimetype"}:  # a word processor's file
            self._unknown(one, refuse=one.named)
        elif not entries:
            raise Unreadable(registry.EMPTY)
        elif all(name.endswith(".ser") for name in names):
            raise Unreadable(f"it holds only .ser files, which only INCEpTION can read. {project.REEXPORT}")
        else:
            self.among(entries)

    def _unknown(self, one: MetFile, *, refuse: bool) -> None:
        if refuse:
            raise Unreadable(f"{_UNKNOWN} Give {_READABLE}.")
        self.found.pass_over(one.file, _UNKNOWN)
