"""Files on disk and inside zips, behind one face."""

import io
import json
import os
import re
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from kg.problems import Unreadable

MAX_FILE_BYTES = 512 * 2**20
MAX_ZIP_DEPTH = 3
# Annotations pack to about a twentieth. A small zip may unpack to the floor whatever its ratio.
MAX_ZIP_RATIO, _ZIP_FLOOR = 200, 32 * 2**20
MAX_LINE = 5_000_000
CACHE_ENDING = ".kg-cache"  # of the folder beside a graph in which a build keeps what it read
TRIPLES_ENDING = ".sparql"  # of the one in which queries keep their triples
SETTLED_NS = 2 * 10**9  # a file that changed more recently could change again within one tick of its disk's clock
_HIDDEN_SOURCE = re.compile(r"(?i)\.[^_~].*\.(?:csv|tsv|xlsx|xmi|txt|zip|conll)")
_LONG_LINE = re.compile(f"^.{{{MAX_LINE + 1}}}", re.M)


class File(NamedTuple):
    path: str
    size: int
    members: tuple[str, ...] = ()  # the way in, through zips inside zips
    label: str = ""  # what is shown in place of the path
    stamp: int = 0  # changes whenever the file or its outermost zip does. 0 where only its content can tell

    def __str__(self) -> str:
        return self._written(self.label or self.path)

    def _written(self, path: str) -> str:
        # A file name need not be valid Unicode, but a message or a table cell must be.
        label = "!".join((path, *map(_mended, self.members))) if self.members else path
        return label if label.isascii() else label.encode(errors="replace").decode()

    @property
    def steps(self) -> list[str]:
        """Its folders and name, with each zip as a folder."""
        whole = self._written(self.path).replace("\\", "/").replace("!", "/", len(self.members))
        return [step for step in whole.split("/") if step]

    def read(self, length: int = -1) -> bytes:
        if length < 0 and self.size > MAX_FILE_BYTES:
            raise Unreadable(f"it holds {self.size >> 20} MB, and the limit is {MAX_FILE_BYTES >> 20} MB. Split it up.")
        with _explained():
            if not self.members:
                with open(self.path, "rb", buffering=0) as stream:
                    return stream.read(length)
            with _archive(self.path, self.members[:-1], os.getpid()).open(self.members[-1]) as member:
                return member.read(self.size + 1 if length < 0 else length)

    def entries(self) -> list[File]:
        """What a zip holds."""
        if len(self.members) >= MAX_ZIP_DEPTH:
            raise Unreadable(f"zips are nested more than {MAX_ZIP_DEPTH} deep. Unpack the outer ones.")
        if self.members and self.size > MAX_FILE_BYTES:
            raise Unreadable(f"a zip inside a zip may hold {MAX_FILE_BYTES >> 20} MB at most. Unpack the outer one.")
        with _explained():
            infos = _archive(self.path, self.members, os.getpid()).infolist()
        sizes = {info.filename: info.file_size for info in infos if not info.is_dir()}
        if (total := sum(sizes.values())) > max(_ZIP_FLOOR, MAX_ZIP_RATIO * self.size):
            raise Unreadable(
                f"it would unpack to {total >> 20:,} MB, over {MAX_ZIP_RATIO} times its size. "
                "If that is right, unpack it and give the folder."
            )
        files = (self._replace(size=size, members=(*self.members, name)) for name, size in sorted(sizes.items()))
        return [file for file in files if not any(map(_is_hidden, file.members[-1].split("/")))]


def version(status: os.stat_result) -> int:
    """A program can put back a file's size and its time of modification, but not its time of change."""
    return hash((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def on_disk(path: str, label: str = "") -> File:
    status = os.stat(path)
    # Windows gives the time of creation for that of change, and so may FAT disks, which are known by their round times.
    tells_changes = os.name == "posix" and status.st_ctime_ns % 10**7
    is_settled = time.time_ns() - status.st_ctime_ns > SETTLED_NS
    return File(path, status.st_size, (), label, version(status) if tells_changes and is_settled else 0)


def _mended(member: str) -> str:
    """Zips made on macOS hold UTF-8 names without saying so."""
    try:
        return member.encode("cp437").decode()
    except UnicodeError:
        return member


# The process id is part of the key because forked workers must not share a position in the file.
@lru_cache(maxsize=8)
def _archive(path: str, members: tuple[str, ...], process: int) -> zipfile.ZipFile:
    if not members:
        return zipfile.ZipFile(path)
    outer = _archive(path, members[:-1], process)
    with outer.open(members[-1]) as inner:
        return zipfile.ZipFile(io.BytesIO(inner.read(outer.getinfo(members[-1]).file_size + 1)))


@lru_cache(maxsize=1)
def shared_text(file: File, legacy: str | None) -> str:
    """The text of a file of many documents, read once for all that follow each other."""
    return lines_text(file.read(), legacy)


def close_all() -> None:
    _archive.cache_clear()
    shared_text.cache_clear()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, UnicodeDecodeError) as error:
        raise Unreadable(f"the zip is cut short or damaged ({error}). Download or export it again.") from None
    except RuntimeError, NotImplementedError:
        raise Unreadable("the zip has a password or an unusual compression. Unpack it and give the folder.") from None
    except OSError as error:
        raise Unreadable(
            f"it cannot be opened: {error.strerror or error}. Check that it is there and readable."
        ) from None


def _is_hidden(name: str) -> bool:
    """What systems and programs leave behind. A source with a dot before its name is listed, to be reported."""
    if _HIDDEN_SOURCE.fullmatch(name):
        return False
    if name.endswith(CACHE_ENDING):
        return True
    return (name.startswith((".", "~$")) and name.strip(".") != "") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def walk(folder: str, label: str = "", seen: set[str] | None = None) -> Iterator[File]:
    """Every file under a folder, in order of name. One that cannot be opened fails when it is read."""
    seen = set() if seen is None else seen
    if os.path.realpath(folder) in seen:
        return
    seen.add(os.path.realpath(folder))
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield File(folder, 0, label=label)
        return
    for entry in entries:
        if _is_hidden(entry.name):
            continue
        own_label = label and f"{label}/{entry.name}"
        if entry.is_dir():
            yield from walk(entry.path, own_label, seen)
        elif entry.is_file():
            yield on_disk(entry.path, own_label)
        elif not os.path.exists(entry.path):
            yield File(entry.path, 0, label=own_label)


def lines_text(data: bytes, legacy: str | None = None) -> str:
    """The text of a file of rows, whichever line ends it was saved with."""
    text = decode(data, legacy).replace("\r\n", "\n")
    text = text if "\n" in text else text.replace("\r", "\n")
    if len(text) > MAX_LINE and (found := _LONG_LINE.search(text)):
        line = text.count("\n", 0, found.start()) + 1
        raise Unreadable(f"a line may have {MAX_LINE:,} characters at most. Check its line ends.", f"line {line}")
    return text


def decode(data: bytes, legacy: str | None = None) -> str:
    """The text of a file in Unicode, or else in the `legacy` encoding that the user names.

    That is never guessed: on real tables, guessing turned one Chinese file in four into Latin letters.
    """
    for encoding in filter(None, (json.detect_encoding(data), legacy)):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
    message = (
        f"it is not UTF-8{f' or {legacy}' if legacy else ''} text, or is cut short. Save it as UTF-8 (in Excel, "
        "“CSV UTF-8”), or name its encoding: --encoding gb18030, big5 or cp1252."
    )
    raise Unreadable(message, f"line {line}")
