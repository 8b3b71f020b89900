"""The table of formats: how a file of each is recognised, read and written."""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial

from kg.annotations.document import Document
from kg.annotations.tags import Tags
from kg.formats import conll, enamex, files, hipe, sniffing
from kg.formats.brat import reader as brat_reader
from kg.formats.brat import writer as brat_writer
from kg.formats.files import File
from kg.formats.finds import Inputs, MetFile
from kg.formats.inception import campaign, cas_json, document_names, project, webanno_tsv, xmi
from kg.formats.inception.cas import Cas
from kg.formats.sources import Copy, Stretch, stem
from kg.formats.tabular import finding
from kg.problems import Unreadable
from kg.settings import Settings

_TEXT_ENDINGS = (".txt", ".text", ".muc")
_NOT_SOURCES = re.compile("(?i)readme|licen[cs]e|copying|changelog|requirements")


EMPTY = "it is empty. Export or copy it again."
_OLD_JSON = "it is in INCEpTION's legacy JSON. Export it again as “UIMA CAS JSON” or “UIMA CAS XMI”."
_NO_TEXT = "the text that it annotates is missing. Put the .txt file of the same name beside it."
_SER = f"it is a .ser file, which only INCEpTION can read. {project.REEXPORT}"


@dataclass
class Format:
    """A kind of file. Where it has no `find` and no `refusal`, it is skipped in silence."""

    name: str
    _: KW_ONLY
    sign: bytes | None = None  # a pattern of first bytes that leaves no doubt
    resembles: Callable[[MetFile], object] = lambda one: False  # asked only about files with no format's sign
    find: Callable[[MetFile, Inputs], bool] = lambda one, found: True
    refusal: str | None = None
    write: Callable[[Document], bytes] | None = None
    fit: Callable[[Document, Counter[str]], Document] = lambda document, lost: document  # before it is written
    ending: str = ""  # of the files that are written
    join: Callable[[Sequence[bytes]], bytes] | None = None  # where several written documents share a file

    def add(self, one: MetFile, found: Inputs) -> bool:
        """Note what the file holds. False if it turns out not to be in this format after all."""
        if self.refusal:
            raise Unreadable(self.refusal)
        return self.find(one, found)

    def read_back(self, data: bytes, tags: Tags) -> Cas | Document:
        """One document, from what `write` gave. This is how `kg convert` learns what was lost."""
        raise NotImplementedError

    def round_trip(self, document: Document, tags: Tags) -> tuple[dict[str, bytes], Cas | Document]:
        """A document's files by their endings, and what reading them gives."""
        assert self.write
        return {self.ending: (data := self.write(document))}, self.read_back(data, tags)


class BratFormat(Format):
    """Two files to a document. `write` gives the annotations."""

    def round_trip(self, document: Document, tags: Tags) -> tuple[dict[str, bytes], Cas]:
        annotations, text = brat_writer.write(document), document.text.encode()
        return {".txt": text, ".ann": annotations}, brat_reader.read(document.text, annotations.decode())


@dataclass
class LayerFormat(Format):
    """One document to a file, in layers whose meaning is worked out afterwards."""

    read: Callable[[bytes], Cas]

    def add(self, one: MetFile, found: Inputs) -> bool:
        user = stem(one.name)
        title = xmi.title_if_named_after(user, one.head)
        curated = project.CURATED if user == project.CURATOR else None
        annotator = None if title is None or stem(title) == user else curated or user
        name, folder = document_names.doc_id(title or one.name, one.file), "/".join(one.file.steps[:-1])
        found.copies.append(Copy(name, one.file, folder, annotator, checked=annotator == project.CURATED))
        return True

    def read_back(self, data: bytes, tags: Tags) -> Cas:
        return self.read(data)


@dataclass
class TextFormat(Format):
    """One document to a text file."""

    read: Callable[[str, Tags], Document]

    def add(self, one: MetFile, found: Inputs) -> bool:
        found.copies.append(Copy(stem(one.name), one.file, "", read=partial(_read_whole, self.read, one.file)))
        return True

    def read_back(self, data: bytes, tags: Tags) -> Document:
        return self.read(data.decode(), tags)


@dataclass
class ColumnFormat(Format):
    """Many documents to a text file. `parts` finds them, given the text and the name of the file."""

    read: Callable[[str, Stretch, Tags], Document]
    parts: Callable[[str, str], Iterable[Stretch]]

    def add(self, one: MetFile, found: Inputs) -> bool:
        parts = list(self.parts(files.shared_text(one.file, found.settings.encoding), stem(one.name)))
        for part in parts:
            read = partial(_read_part, self.read, one.file, part)
            found.copies.append(Copy(part.name, one.file, str(one.file), read=read, length=part.end - part.start))
        if not parts:
            found.pass_over(one.file, "it holds no document.")
        return True

    def read_back(self, data: bytes, tags: Tags) -> Document:
        text = (self.join([data]) if self.join else data).decode()
        return self.read(text, next(iter(self.parts(text, "")), Stretch("", 0, 0, 1)), tags)


def _read_whole(read: Callable[[str, Tags], Document], file: File, settings: Settings, tags: Tags) -> Document:
    return read(files.decode(file.read(), settings.encoding), tags)


def _read_part(
    read: Callable[[str, Stretch, Tags], Document], file: File, part: Stretch, settings: Settings, tags: Tags
) -> Document:
    return read(files.shared_text(file, settings.encoding), part, tags)


def brat_copy(annotations: File, text: File) -> Copy:
    name, folder = stem(text.steps[-1]), "/".join(text.steps[:-1])
    read = partial(_read_brat, annotations, text)
    return Copy(name, annotations, folder, read=read, length=annotations.size + text.size)


def _read_brat(annotations: File, text: File, settings: Settings, tags: Tags) -> Cas:
    try:
        content = files.decode(data := text.read(), settings.encoding)
    except Unreadable as error:
        raise Unreadable(f"its text, {text.steps[-1]}, cannot be read: {error}") from None
    mark = brat_reader.BYTE_ORDER_MARK * data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return brat_reader.read(mark + content, files.lines_text(annotations.read(), settings.encoding))


def _is_enamex(one: MetFile) -> bool:
    return one.is_text and b"<ENAMEX" in sniffing.plain(one.head).upper() and not one.ends_in(*finding.ENDINGS)


def _is_conll(one: MetFile) -> bool:
    return (one.is_text or one.ends_in(*finding.ENDINGS)) and sniffing.is_tagged_columns(one.head)


def _is_table(one: MetFile) -> bool:
    may_be_one = one.is_text and (one.named or one.ends_in(*_TEXT_ENDINGS) or "." not in one.name)
    is_delimited = may_be_one and sniffing.is_delimited(one.head) and not one.ends_in(".xml")
    return (is_delimited or one.ends_in(*finding.ENDINGS)) and (one.named or not _NOT_SOURCES.match(one.name))


def _is_plain_text(one: MetFile) -> bool:
    is_named_so = one.ends_in(*_TEXT_ENDINGS) or (one.named and "." not in one.name)
    return one.is_text and is_named_so and (one.named or not _NOT_SOURCES.match(one.name))


def _add_plain_text(one: MetFile, found: Inputs) -> bool:
    found.catalogue.add_text(stem(one.name), one.file)
    return True


# The first that fits a file is taken.
_TABLE = (
    LayerFormat(
        "xmi", xmi.read, sign=xmi.SIGN, resembles=lambda one: one.ends_in(".xmi"), write=xmi.write, ending=".xmi"
    ),
    LayerFormat("inception", xmi.read, write=campaign.write, fit=campaign.fit, ending=".xmi"),  # in a project zip
    LayerFormat("json", cas_json.read, sign=cas_json.SIGN, write=cas_json.write, ending=".json"),
    LayerFormat("tsv", webanno_tsv.read, sign=webanno_tsv.SIGN, write=webanno_tsv.write, ending=".tsv"),
    Format("zip", sign=rb"PK[\x03\x05]"),  # which is opened like a folder
    Format("ser", sign=rb"\xac\xed|.{0,8}(?:sNaPpY|SNAPPY)", refusal=_SER),
    Format("type system", sign=rb"\s*(?=<).*?<typeSystemDescription\b"),  # not needed: layers are told by their shape
    Format("old json", sign=rb'\s*\{\s*"_context"', refusal=_OLD_JSON),
    ColumnFormat("hipe", hipe.read, hipe.parts, sign=hipe.SIGN, write=hipe.write, ending=".tsv", join=hipe.join),
    Format("empty", sign=rb"\s*\Z", refusal=EMPTY),
    # A .ann file gets this far only if it is not one of a pair.
    BratFormat("brat", resembles=lambda one: one.ends_in(".ann"), refusal=_NO_TEXT, write=brat_writer.write),
    TextFormat("enamex", enamex.read, resembles=_is_enamex, write=enamex.write, ending=".muc"),
    ColumnFormat(
        "conll", conll.read, conll.parts, resembles=_is_conll, write=conll.write, ending=".conll", join=conll.join
    ),
    Format("table", resembles=_is_table, find=finding.add),
    Format("plain text", resembles=_is_plain_text, find=_add_plain_text),
)
FORMATS = {format_.name: format_ for format_ in _TABLE}
WRITTEN = [format_.name for format_ in _TABLE if format_.write]
_SIGNS = {format_.name: re.compile(format_.sign, re.S) for format_ in _TABLE if format_.sign}


def sniff(head: bytes) -> str:
    """The format whose sign the first bytes of a file bear, or else "unknown"."""
    head = sniffing.plain(head)
    return next((name for name, sign in _SIGNS.items() if sign.match(head)), "unknown")
