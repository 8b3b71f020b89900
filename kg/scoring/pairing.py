"""Which predicted document answers which, whatever each format did to names and white space."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from kg.problems import KgError
from kg.scoring.counting import Scored

_PIECE = re.compile(r"\S\s*")


class Marked(NamedTuple):
    """What is scored of a document."""

    name: str
    file: str
    position: int
    text: str
    # Each start, end, label and the sense of that label. Offsets count the characters that are not white space.
    marks: list[tuple[int, int, str, str]]


class Pair(NamedTuple):
    document: str
    pieces: Sequence[str]  # the text, cut into what the items' offsets count
    gold: list[Scored]
    predicted: list[Scored]


class ScoredSide(NamedTuple):
    """Documents that together hold one text."""

    documents: list[Marked]

    def items(self, spellings: Mapping[str, str]) -> list[Scored]:
        """Labels of one sense are all written as `spellings` has it."""
        found, before = [], 0
        for document in self.documents:
            found += [
                Scored(before + start, before + end, spellings.get(sense) or label or "untagged")
                for start, end, label, sense in document.marks
            ]
            before += len(_bare(document))
        return found

    def pieces(self) -> list[str]:
        return [piece for document in self.documents for piece in _PIECE.findall(document.text)]


def _bare(*documents: Marked) -> str:
    return "".join(piece for document in documents for piece in document.text.split())


def _in_order(documents: Sequence[Marked]) -> list[Marked]:
    return sorted(documents, key=lambda document: (document.file, document.position))


def paired(
    gold: Sequence[Marked], predicted: Sequence[Marked], notes: list[str]
) -> Iterator[tuple[ScoredSide, ScoredSide]]:
    """By text, and among equal texts by name. What is left may be one text that was divided differently."""
    by_text: dict[str, dict[str, Marked]] = defaultdict(dict)
    for document in predicted:
        by_text[_bare(document)][document.name] = document
    names, unanswered = {document.name for document in gold}, []
    for document in gold:
        same = by_text.get(_bare(document), {})
        name = (
            document.name
            if document.name in same
            else next((one for one in same if one not in names), next(iter(same), None))
        )
        if name is None:
            unanswered.append(document)
        else:
            yield ScoredSide([document]), ScoredSide([same.pop(name)])
    unanswered, unasked = _in_order(unanswered), _in_order([one for same in by_text.values() for one in same.values()])
    if unanswered and _bare(*unanswered) == _bare(*unasked):
        yield ScoredSide(unanswered), ScoredSide(unasked)
        return
    by_name = {document.name: document for document in unasked}
    for document in unanswered:
        if other := by_name.get(document.name) or (len(unanswered) == len(gold) and unasked[0]):
            at = sum(takewhile(bool, map(str.__eq__, _bare(document), _bare(other), strict=False)))
            one, two = (_bare(side)[max(0, at - 10) : at + 10] for side in (document, other))
            raise KgError(
                f"{document.name} in {document.file} and {other.name} in {other.file} are different texts: "
                f"one has “{one}” where the other has “{two}”. Score annotations of the same texts."
            )
        yield ScoredSide([document]), ScoredSide([])
    if unanswered:
        notes.append(
            f"Documents with no prediction, counted as missed: {len(unanswered):,}, such as {unanswered[0].name}"
        )
    if unasked:
        notes.append(f"Predicted documents with no gold, left out: {len(unasked):,}, such as {unasked[0].name}")
