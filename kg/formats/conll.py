"""Column files: a token and its tags on each line, and an empty line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from kg.annotations.document import Document, Span
from kg.annotations.tags import Tags
from kg.formats import tokens
from kg.formats.sources import Stretch
from kg.formats.tag_columns import chunks, label
from kg.names.folding import HAN
from kg.problems import at_point

DOCUMENT_START = "-DOCSTART-"
_STARTS = re.compile(rf"^{DOCUMENT_START}.*\n?", re.M)
_TAG = re.compile(r"[Oo_]|[BIESMLUbiesmlu][-_]\S+")
_PHRASES = frozenset({"NP", "VP", "PP", "AP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP", "QP", "RP"})
_SAMPLE = 2000


def parts(text: str, file_name: str) -> Iterator[Stretch]:
    """Its documents, which are numbered if there are several."""
    edges = [0, *(edge for found in _STARTS.finditer(text) for edge in found.span()), len(text)]
    extents = [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if text[start:end].strip()]
    line, reached = 1, 0
    for number, (start, end) in enumerate(extents, 1):
        line, reached = line + text.count("\n", reached, start), start
        yield Stretch(
            f"{file_name}-{number:0{len(str(len(extents)))}}" if len(extents) > 1 else file_name, start, end, line
        )


def _layout(lines: list[str]) -> tuple[str | None, int, list[int]]:
    """The separator, the number of columns, and which of them hold entities."""
    sample = [line.rstrip() for line in lines[:_SAMPLE] if line.strip() and not line.startswith("# ")]
    separator = "\t" if 2 * sum("\t" in line for line in sample) > len(sample) else None
    rows = [line.split(separator) for line in sample]
    width = max(2, Counter(map(len, rows)).most_common(1)[0][0]) if rows else 2
    columns = [[row[n].strip() for row in rows if len(row) == width] for n in range(width)]
    tagged = [
        n
        for n in range(1, width)
        if 10 * sum(bool(_TAG.fullmatch(tag)) for tag in columns[n]) >= 9 * len(columns[n])
        and not ({tag[2:] for tag in columns[n]} & _PHRASES and n < width - 1)
    ]
    return separator, width, tagged or [width - 1]


def read(text: str, part: Stretch, tags: Tags) -> Document:
    document, lines = Document("", position=part.start), text[part.start : part.end].split("\n")
    separator, width, tagged = _layout(lines)
    # Chinese has no spaces, and with one character to a line it has none between its digits either.
    firsts = [line.split()[0] for line in lines[:_SAMPLE] if line.strip()]
    by_character = all(len(first) == 1 for first in firsts) and any(map(HAN.match, firsts))
    pieces: list[str] = []
    extents: list[tuple[int, int]] = []
    labels: list[list[str]] = []
    sound: dict[tuple[str, ...], bool] = {}
    length, previous = 0, ""
    for number, line in enumerate((*lines, ""), part.line):
        cells = line.rstrip().split(separator) if separator else line.rsplit(None, width - 1)
        if not line.strip():
            if extents:
                _end_sentence(document, extents, labels)
                extents, labels, previous = [], [], ""
            continue
        token, own = cells[0].strip(), [cells[n].strip() for n in tagged] if len(cells) == width else []
        is_sound = sound.get(key := tuple(own))
        if is_sound is None:
            is_sound = sound[key] = bool(own) and own == [_mended(tag, tags) for tag in own]
        if not (is_sound and token):
            if line.startswith("# ") and not (own and _TAG.fullmatch(own[0])):
                continue
            own = [_mended(tag, tags) for tag in own] or ["O"] * len(tagged)
            token = "" if len(cells) == 1 and _TAG.fullmatch(token) else token
            outcome = f"it was read as “{token[:30]}” with the tag {' '.join(own)}" if token else "it was left out"
            message = f"“{line.strip()[:40]}” is not a token and its tag, so {outcome}. Mend the line."
            document.problems.append(at_point(length, "error", "broken line", message, f"line {number}"))
            if not token:
                continue
        if pieces:
            gap = "\n" if not previous else "" if by_character or HAN.match(previous[-1]) or HAN.match(token) else " "
            pieces.append(gap)
            length += len(gap)
        pieces.append(previous := token)
        extents.append((length, length := length + len(token)))
        labels.append(own)
    document.text = "".join(pieces)
    document.interpret_tags(tags)
    document.layers["columns", "entities"] = len(document.spans)
    return document


def _mended(tag: str, tags: Tags) -> str:
    """A tag may have run into that of the next line, as in B-PERO and OB-ORG."""
    if not _TAG.fullmatch(tag):
        return tag[1:] if tag[:1] == "O" and _TAG.fullmatch(tag[1:]) else "O"
    return tag[:-1] if tag[3:].endswith("O") and not tags[tag[2:]].known and tags[tag[2:-1]].known else tag


def _end_sentence(document: Document, extents: list[tuple[int, int]], labels: list[list[str]]) -> None:
    document.sentences.append(extents)
    for column in zip(*labels, strict=True):
        document.spans += [
            Span(extents[first][0], extents[after - 1][1], {}, tag) for first, after, tag in chunks(column)
        ]


def write(document: Document) -> bytes:
    """One column of tags for each level of nesting."""
    sentences = tokens.sentences(document)
    index = tokens.TokenIndex(sentences)
    columns = [index.tags(row, (label(span.tag) for span in row)) for row in index.stacked(document.spans) or [[]]]
    rows = map("\t".join, zip((document.text[start:end] for start, end in index.tokens), *columns, strict=True))
    return "".join("".join(next(rows) + "\n" for _ in sentence) + "\n" for sentence in sentences).encode()


def join(documents: Sequence[bytes]) -> bytes:
    opening = f"{DOCUMENT_START}\tO\n\n".encode() if len(documents) > 1 else b""
    return b"".join(opening + document for document in documents)
