"""Which format a file is in, from its first bytes."""

import re
from typing import Literal

Format = Literal["xmi", "json", "tsv", "hipe", "table", "zip", "type system", "ser", "old json", "empty", "unknown"]
HEAD_BYTES = 4096

_SIGNS: dict[Format, bytes] = {
    "xmi": rb"\s*(?=<).*?<(?:\w+:)?XMI\b",
    "zip": rb"PK[\x03\x05]",
    "ser": rb"\xac\xed|.{0,8}(?:sNaPpY|SNAPPY)",
    "type system": rb"\s*(?=<).*?<typeSystemDescription\b",
    "json": rb'\s*[\[{].*?"%(?:TYPES?|FEATURE_STRUCTURES|VIEWS|HEADER|ID)"',
    "old json": rb'\s*\{\s*"_context"',
    "tsv": rb'\s*"?#FORMAT=WebAnno',
    "hipe": rb"(?im)(?:[^\n]*\n){0,20}?(?=[^\n]*\bTOKEN\b)[\w\t\"';, -]*NE-COARSE-LIT",
    "table": rb"(?i)(?:[^\n]*\n){0,20}?[^\n]*?doc(?:ument)?[ _.-]?id",
    "empty": rb"\s*\Z",
}
_PATTERNS = {format_: re.compile(sign, re.S) for format_, sign in _SIGNS.items()}


def plain(head: bytes) -> bytes:
    """The ASCII in the first bytes of a file, also if that is UTF-16."""
    return head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")


def sniff(head: bytes) -> Format:
    head = plain(head)
    return next((format_ for format_, sign in _PATTERNS.items() if sign.match(head)), "unknown")
