"""What the first bytes of a file show."""

import os
import re
from pathlib import Path

from kg.formats.files import File

HEAD_BYTES = 4096
IN_EVERY_WORKBOOK = "xl/workbook.xml"  # which tells an xlsx file from other zips
_TAGGED = re.compile(rb"[ \t](?:O|(?i:[BIESMLU][-_][a-z])[\w.-]*)\s*$")


def head_of(path: Path) -> bytes:
    """Empty for a folder, and for a file that cannot be opened, which is reported when it is read."""
    return File(str(path), 0).read(HEAD_BYTES) if path.is_file() and os.access(path, os.R_OK) else b""


def plain(head: bytes) -> bytes:
    """The ASCII in the first bytes of a file, also if that is UTF-16."""
    return head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")


def is_tagged_columns(head: bytes) -> bool:
    """Most lines end in a tag."""
    lines = [line for line in plain(head).splitlines() if line.strip() and not line.startswith(b"# ")]
    lines = lines[:-1] if len(head) == HEAD_BYTES else lines
    tagged = [line for line in lines if _TAGGED.search(line)]
    return 4 * len(tagged) > 3 * len(lines) or (len(tagged) > 4 and 2 * len(tagged) > len(lines))


def is_delimited(head: bytes) -> bool:
    """Two of the first lines have as many commas, semicolons, tabs or bars as each other."""
    lines = plain(head).splitlines()[:30]
    counts = [[n for line in lines if (n := line.count(separator))] for separator in (b",", b";", b"\t", b"|")]
    return any(len(set(some)) < len(some) for some in counts)


def is_graph(head: bytes) -> bool:
    return head[8:12] == b"DUCK"
