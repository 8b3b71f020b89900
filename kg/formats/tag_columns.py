"""A column of tags, one to a token, in the BIO, BIOES or BMES scheme."""

import re
from collections.abc import Iterable, Iterator

OUTSIDE = frozenset({"O", "o", "_", "-", ""})


def chunks(tags: Iterable[str]) -> Iterator[tuple[int, int, str]]:
    """The first token, the token after the last, and the type of each entity.

    >>> list(chunks(["B-pers", "I-pers", "O", "I-loc", "S-org"]))
    [(0, 2, 'pers'), (3, 4, 'loc'), (4, 5, 'org')]
    """
    start, open_type, position = 0, None, -1
    for position, tag in enumerate(tags):
        if tag in OUTSIDE:
            mark, type_ = "O", None
        else:
            mark, type_ = (tag[0].upper(), tag[2:]) if tag[1:2] in ("-", "_") and tag[2:] else ("I", tag)
        if open_type is not None and (mark in "BSUO" or str(type_).lower() != open_type.lower()):
            yield start, position, open_type
            open_type = None
        if type_ is not None and open_type is None:
            start, open_type = position, type_
        if open_type is not None and mark in "ESLU":
            yield start, position + 1, open_type
            open_type = None
    if open_type is not None:
        yield start, position + 1, open_type


def label(tag: str | None) -> str:
    return re.sub(r"\s", "_", tag or "UNTAGGED")
