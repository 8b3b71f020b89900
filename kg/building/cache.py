"""The folder beside a graph in which a build keeps its packs for the next one.

Nothing here is needed. A file that is missing or damaged counts as absent, and one that cannot be written is left out.
"""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import orjson

from kg.formats.files import CACHE_ENDING

_INDEX = "index"
_PACK = re.compile(r"[0-9a-f]{16}\.rows")
_CHECKSUM = 4  # bytes


class Shelved(NamedTuple):
    """A pack in the cache."""

    first: str  # the name of its first source
    signature: str | None  # of its sources, by their stamps
    file: str


class Cache(NamedTuple):
    folder: Path
    reading: str  # the signature of the program and the settings

    @classmethod
    def beside(cls, graph: Path, reading: str) -> Cache:
        return cls(graph.with_name(graph.name + CACHE_ENDING), reading)

    def _checksum(self, file: str, data: bytes) -> bytes:
        """Fails too for a file that was renamed, or made by another version or with other settings."""
        return crc32(data, crc32(f"{self.reading} {file}".encode())).to_bytes(_CHECKSUM)

    def load(self, file: str) -> bytes | None:
        with suppress(OSError), open(self.folder / file, "rb", buffering=0) as stream:
            checksum, data = stream.read(_CHECKSUM), stream.read()
            if checksum == self._checksum(file, data):
                return data
        return None

    def store(self, file: str, data: bytes) -> None:
        with suppress(OSError):
            (self.folder / file).unlink(missing_ok=True)
        with suppress(OSError), open(self.folder / file, "xb") as stream:
            stream.writelines((self._checksum(file, data), data))

    def add(self, pack: bytes) -> str:
        self.store(file := f"{os.urandom(8).hex()}.rows", pack)
        return file

    def read_index(self) -> tuple[list[Shelved], dict[str, str]]:
        """The packs of the last build in order, and the formats that it recognised."""
        shelved, recognised = orjson.loads(self.load(_INDEX) or b"[[], {}]")
        present = self._packs() if shelved else set()
        return [one for one in map(Shelved._make, shelved) if one.file in present], recognised

    def _packs(self) -> set[str]:
        return {path.name for path in self.folder.glob("*.rows") if _PACK.fullmatch(path.name)}

    def _keep_only(self, files: Collection[str]) -> None:
        with suppress(OSError):
            for file in self._packs().difference(files):
                (self.folder / file).unlink()

    @contextmanager
    def filling(self) -> Iterator[None]:
        """A build that fails takes its packs away again."""
        before: set[str] = set()
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, exist_ok=True)  # it holds the texts, whoever may read the graph
            before = self._packs()
        try:
            yield
        except BaseException:
            self._keep_only(before)
            with suppress(OSError):
                self.folder.rmdir()
            raise

    def replace_index(self, shelved: list[Shelved], recognised: dict[str, str]) -> None:
        self.store(_INDEX, orjson.dumps((shelved, recognised), default=tuple))
        self._keep_only({one.file for one in shelved})
        with suppress(OSError), open(self.folder / ".gitignore", "x") as stream:
            stream.write("*\n")
