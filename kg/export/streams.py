"""The streams that exports are written to."""

import gzip
import re
from pathlib import Path
from typing import IO, cast

_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b-\x1f]")


def opened(path: Path, compressed: bool) -> IO[bytes]:
    return cast(IO[bytes], gzip.GzipFile(path, "wb", compresslevel=6, mtime=0) if compressed else open(path, "wb"))


class XmlStream:
    """XML 1.0 cannot hold a control character, so each is written as its picture (␁), which keeps the offsets."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self.flush = stream, stream.flush

    def write(self, data: bytes) -> int:
        self._stream.write(
            _NOT_IN_XML.sub(lambda found: b"&#13;" if found[0] == b"\r" else chr(0x2400 + found[0][0]).encode(), data)
        )
        return len(data)
