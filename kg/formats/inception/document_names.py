"""Names that INCEpTION accepts for documents, and the way back to their DocIds."""

import html
import re
import unicodedata
from contextlib import suppress
from hashlib import blake2b

import orjson

from kg.formats.files import File
from kg.formats.inception.cas import DOC_ID
from kg.formats.sources import stem
from kg.problems import Unreadable

_REFUSED = re.compile(r"""[\x00-\x1f\x7f-\x9f#%&{}$!@+'=<>:"/\\|?*`]|^[-.\s]|[.\s]$""")
_LONGEST = 56  # characters, of up to four bytes each, in a file name of at most 255 bytes
_ALTERED = re.compile(r"~[0-9a-f]{12}$")
_IN_XMI = re.compile(rb'\s%s="([^"]+)"' % DOC_ID.encode())
_IN_JSON = re.compile(rb'"%s"\s*:\s*("(?:[^"\\]|\\.)+")' % DOC_ID.encode())


def accepted(doc_id: str, taken: set[str]) -> str:
    """A name that had to be altered ends in a digest of its DocId, which keeps it apart from others.

    >>> taken = set()
    >>> [accepted(doc_id, taken)[:6] for doc_id in ("a", "A", "1/2")]
    ['a.xmi', 'A~16dd', '1_2~a2']
    """
    name = _REFUSED.sub("_", unicodedata.normalize("NFC", doc_id)[:_LONGEST])
    if name != doc_id or stem(f"{name}.xmi") != doc_id or name.casefold() in taken:
        name += "~" + blake2b(doc_id.encode(), digest_size=6).hexdigest()
    taken.add(name.casefold())
    return f"{name}.xmi"


def doc_id(name: str, *copies: File | None) -> str:
    """What a document was called before it went into a project. Each of its copies may say."""
    if _ALTERED.search(name := stem(name)):
        for copy in filter(None, copies):
            with suppress(Unreadable, ValueError):  # which is reported if that copy is read
                for file in copy.entries() if copy.read(2) == b"PK" else [copy]:
                    if found := _IN_XMI.search(data := file.read()):
                        return html.unescape(found[1].decode())
                    if found := _IN_JSON.search(data):
                        return str(orjson.loads(found[1]))
    return name
