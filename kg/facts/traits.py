"""What tells a person or a generic body from its namesakes, wherever its file or its row may move.

Only digests are kept, so that the id register, which stores them, holds none of a source's text.
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple
from zlib import crc32

from kg.facts import merge_keys
from kg.facts.mentions import digest

_CLAUSE = re.compile(r"[^\W_]+(?: [^\W_]+)*")
_CLAUSE_END, _CONTEXT = 6, 12  # characters
_SOURCE_SAMPLE, _OWN_SAMPLE = 12, 32
_PIECE = 2**20  # characters; all the words of a large table at once would take much memory


def _sample(words: Collection[str], size: int) -> str:
    """Four hex digits for each of the words with the smallest checksums. Similar sets give similar samples."""
    if not words:
        return ""
    smallest = sorted(set(map(crc32, map(str.encode, words))))[:size]
    return ("%04x" * len(smallest)) % tuple([checksum & 0xFFFF for checksum in smallest])


def members(sample: str) -> set[str]:
    return {sample[start : start + 4] for start in range(0, len(sample), 4)}


class Traits(NamedTuple):
    fingerprint: str  # of all that the source says of it, and of nothing about where it stands
    document: str  # a digest of the document's name
    text: str  # a digest of a text; empty for a table, whose rows may be sorted
    source: str  # a sample of the whole document
    own: str  # a sample of the cells of its rows, or of the words on either side of it
    further: str  # a sample of the further columns of its rows
    styles: str  # its 字 and 號
    holders: str  # for a body or a place in a table, the people in whose rows it stands
    born: str
    placed: str  # "p" if one document may have several of its name, told apart only by where they stand

    def __str__(self) -> str:
        return ".".join(self)

    @classmethod
    def parse(cls, written: str) -> Traits:
        return cls(*written.split("."))


class Sighting(NamedTuple):
    """A record as one build saw it. One whose name means the same everywhere (交通部) needs no traits."""

    record: str
    kind: str
    name: str
    anchor: str  # a digest of its name, or for a local record of where it stands
    traits: str

    @property
    def fingerprint(self) -> str:
        return "e" + self.traits.partition(".")[0] if self.traits else self.record

    @property
    def version(self) -> list[str]:
        """Changes when the record's content or its document's name does."""
        return self.traits.split(".", 2)[:2]


class Described(NamedTuple):
    """What a document says of one record."""

    kind: str
    name_key: str
    merge_key: str
    links: str
    starts: Sequence[int]  # of its mentions, in order
    styles: Sequence[str] = ()
    born: int | None = None
    further: Sequence[str] = ()


class TraitFinder:
    """One document, for working out the traits of its records."""

    def __init__(self, name: str, text: str, *, is_table: bool) -> None:
        self._text, self._is_table = text, is_table
        pieces = ("".join(text[start : start + _PIECE].split()) for start in range(0, len(text), _PIECE))
        self._name, self._digest = digest(name)[:8], digest("".join(pieces))
        # Both ends of each clause, so that a correction inside a long one changes little.
        clauses = {clause[0] for clause in _CLAUSE.finditer(text)}
        ends = [clause[:_CLAUSE_END] for clause in clauses] + [clause[-_CLAUSE_END:] for clause in clauses]
        self._sample = _sample(ends, _SOURCE_SAMPLE)

    def _cells(self, start: int) -> list[str]:
        end = self._text.find("\n", start)
        return self._text[self._text.rfind("\n", 0, start) + 1 : end if end >= 0 else None].split("\t")

    def _around(self, start: int, name_length: int) -> list[str]:
        before = "".join(self._text[max(start - _CONTEXT, 0) : start].split())
        after = "".join(self._text[start + name_length : start + name_length + _CONTEXT].split())
        return ["<" + before] * bool(before) + [">" + after] * bool(after)

    def traits(self, record: Described) -> Traits:
        offset = merge_keys.start_of_stretch(record.merge_key)
        starts = record.starts if offset is None else [offset]
        holders: set[str] = set()
        if self._is_table:
            rows = [self._cells(start) for start in starts]
            own = sorted({cell for row in rows for cell in row[record.kind == "person" :]})
            holders = set() if record.kind == "person" else {row[0] for row in rows}
            said = [*own, *sorted({*record.further, *record.styles})] or [self._digest]
        else:
            own = self._around(starts[0], len(record.name_key)) if starts else []
            said = [self._digest, *own]
        return Traits(
            fingerprint=digest("|".join([record.kind, record.name_key, record.links, *said])),
            document=self._name,
            text="" if self._is_table else self._digest[:10],
            source=self._sample,
            own=_sample(own, _OWN_SAMPLE),
            further=_sample(record.further, _SOURCE_SAMPLE),
            styles=_sample(record.styles, _SOURCE_SAMPLE),
            holders=_sample(holders, _SOURCE_SAMPLE),
            born=str(record.born or ""),
            placed="" if offset is None else "p",
        )


def links(wikidata: str | None, mcbd: int | None, nil: bool) -> str:
    return f"{wikidata} {mcbd} {nil}"
