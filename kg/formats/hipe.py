"""The TSV of the HIPE shared tasks: many documents to a file, one token to a row."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from kg.annotations import identifiers
from kg.annotations.document import MACHINE, Document, Metadata, Span
from kg.annotations.tags import Tags
from kg.formats import tokens
from kg.formats.sources import Stretch
from kg.formats.tag_columns import OUTSIDE, chunks, label
from kg.problems import Unreadable, at, at_point

SIGN = rb"(?im)(?:[^\n]*\n){0,20}?(?=[^\n]*\bTOKEN\b)[\w\t\"';, -]*NE-COARSE-LIT"
_HEADER = re.compile(r"^(?=.*\bTOKEN\b)(?:[ \w-]+\t)* *NE-COARSE-LIT *(?:\t.*)?$", re.M | re.I)
_COMMENT = re.compile(r"# ?(?:\w+:)?([\w.]+) *= *(.*?)\s*$")
_DOCUMENT_ID = re.compile(r"^# ?(?:\w+:)?document(?:_id)? *= *(.*?)\s*$", re.M)
_FIELDS = {"date": "date", "language": "language", "document_type": "genre", "title": "title"}
_FIELDS |= {"publication_title": "source", "newspaper": "source"}
ANNOTATED_COLUMNS = (
    "NE-COARSE-LIT", "NE-COARSE-METO", "NE-FINE-LIT", "NE-FINE-METO", "NE-FINE-COMP", "NE-NESTED",
    "NEL-LIT", "NEL-METO",
)  # fmt: skip
# The features in which a span keeps its metonymic reading.
METONYMIC_TAG, METONYMIC_LINK = "metonymic_tag", "metonymic_link"


def parts(text: str, file_name: str) -> Iterator[Stretch]:
    header = _HEADER.search(text)
    if header is None:
        raise Unreadable("HIPE files have tabs between their columns, and this has not. Save it with tabs.", "line 1")
    name, start, line = None, header.end(), text.count("\n", 0, header.end()) + 1
    for found in _DOCUMENT_ID.finditer(text, start):
        # In the 2020 files the date and language come before the id.
        opening = found.start()
        while (previous := text.rfind("\n", start, opening - 1) + 1) and _COMMENT.match(text[previous : opening - 1]):
            if _DOCUMENT_ID.match(text, previous):
                break
            opening = previous
        if name is not None or re.search(r"^[^#\s]", text[start:opening], re.M):
            yield Stretch(name or file_name, start, opening, line)
        name, start, line = found[1], opening, line + text.count("\n", start, opening)
    yield Stretch(name or file_name, start, len(text), line)


def columns_of(text: str, part: Stretch, document: Document) -> dict[str, tuple[str, ...]]:
    """The document's columns, by header. It has no text yet, so a problem's place is its token's number."""
    header = _HEADER.search(text)
    assert header
    names, rows, metadata = header[0].upper().split(), list[list[str]](), {}
    lines = text[part.start : part.end].split("\n")
    for number, line in enumerate(lines, part.line):
        if line.startswith("#") and not line.startswith("#\t") and ("\t" not in line.rstrip() or _COMMENT.match(line)):
            if (comment := _COMMENT.match(line)) and comment[1] in _FIELDS:
                metadata[_FIELDS[comment[1]]] = comment[2]
        elif line.strip() and not _HEADER.match(line):
            cells = line.split("\t")
            if len(cells) < len(names):
                if part.end == len(text) and number == part.line + len(lines) - 1:
                    raise Unreadable("it is cut short in the middle of a row. Copy the file again.", f"line {number}")
                message = (
                    f"this row has {len(cells)} of {len(names)} columns, and the rest were read as empty. Add them."
                )
                document.problems.append(at_point(len(rows), "error", "broken line", message, f"line {number}"))
                cells += ["_"] * (len(names) - len(cells))
            rows.append(cells)
    if not rows:
        raise Unreadable("it has no tokens under its header. Copy the file again.", f"line {part.line}")
    document.metadata = Metadata(**metadata)
    return dict(zip(names, zip(*rows, strict=False), strict=False))


def read(text: str, part: Stretch, tags: Tags) -> Document:
    document = Document("", position=part.start)
    columns = columns_of(text, part, document)
    words = columns["TOKEN"]
    blank = ("_",) * len(words)
    pieces = [
        token + ("\n" if "endofline" in misc else "" if "nospaceafter" in misc else " ")
        for token, misc in zip(words, map(str.lower, columns.get("MISC", blank)), strict=True)
    ]
    starts = list(accumulate(map(len, pieces), initial=0))
    document.text = "".join(pieces)[: starts[-2] + len(words[-1])]
    for number, problem in enumerate(document.problems):
        row = problem.start_char or 0
        document.problems[number] = problem._replace(start_char=starts[row], end_char=starts[row] + len(words[row]))
    document.sentences = [[]]
    for start, token, misc in zip(starts, words, columns.get("MISC", blank), strict=False):
        document.sentences[-1].append((start, start + len(token)))
        if "endofsentence" in misc.lower():
            document.sentences.append([])

    def spans(main: str, finer: str = "", links: str = "") -> list[Span]:
        """One span for each entity of the main column, and for each that only the finer column has."""
        coarse, fine = columns.get(main, blank), columns.get(finer, blank)
        found = [
            (first, after, tag if fine[first] in OUTSIDE else fine[first][2:]) for first, after, tag in chunks(coarse)
        ]
        found += [chunk for chunk in chunks(fine) if OUTSIDE.issuperset(coarse[chunk[0] : chunk[1]])]
        result = []
        for first, after, tag in found:
            span = Span(starts[first], starts[after - 1] + len(words[after - 1]), {}, tag, tags[tag])
            if (link := columns.get(links, blank)[first]) not in ("_", "-", ""):
                # A system's output ranks its candidates.
                span.identifiers, rest, faults = identifiers.read({"link": link.partition("|")[0]})
                span.features = {"link": link} if rest or "|" in link else {}
                document.problems += [at(span.start, span.end, "warning", "malformed id", f"{one}.") for one in faults]
            result.append(span)
        return result

    literal = spans("NE-COARSE-LIT", "NE-FINE-LIT", "NEL-LIT")
    by_extent = {(span.start, span.end): span for span in literal}
    for reading in spans("NE-COARSE-METO", "NE-FINE-METO", "NEL-METO"):
        # A metonymic reading (France for its government) is a second sense of one mention, not a second mention.
        span = by_extent.get((reading.start, reading.end), reading)
        link = link_cell(reading)
        span.features |= {METONYMIC_TAG: str(reading.tag)} | ({METONYMIC_LINK: link} if link else {})
        if span is reading:
            literal.append(span)
    for column, found in (
        ("NE-*-LIT", literal),
        ("NE-NESTED", spans("NE-NESTED")),
        ("NE-FINE-COMP", spans("NE-FINE-COMP")),
    ):
        document.spans += found
        if found:
            document.layers[column, "entities"] = len(found)
    document.interpret_tags(tags)
    machine = text.find(f"# {MACHINE} = true", part.start, part.end) >= 0
    for span in document.spans:
        span.machine = machine
    return document


def link_cell(span: Span) -> str | None:
    """What a NEL column holds for a span."""
    return span.identifiers.wikidata or ("NIL" if span.identifiers.nil else None)


def _links(index: tokens.TokenIndex, spans: list[Span], links: list[str | None]) -> list[str]:
    return ["_" if tag == "O" else tag[2:] for tag in index.tags(spans, (link or "_" for link in links))]


def levels(document: Document, index: tokens.TokenIndex) -> tuple[list[Span], list[Span], list[Span]]:
    """HIPE has room for outermost entities, one level inside them, and one level of components."""
    is_component = {span: tokens.is_component(span) and not span.meaning.foreign for span in document.spans}
    none: list[Span] = []
    outer, nested, *_ = *index.stacked(span for span in document.spans if not is_component[span]), none, none
    components, *_ = *index.stacked(span for span in document.spans if is_component[span]), none
    return outer, nested, components


def write(document: Document) -> bytes:
    sentences, text, about = tokens.sentences(document), document.text, document.metadata
    index = tokens.TokenIndex(sentences)
    outer, nested, components = levels(document, index)
    metonyms = [span for span in outer if METONYMIC_TAG in span.features]
    fine = [label(span.tag) for span in outer]
    metonymic = [label(span.features[METONYMIC_TAG]) for span in metonyms]
    lasts = {sentence[-1] for sentence in sentences}
    misc = []
    for (start, end), following in zip(
        index.tokens, [*(start for start, _ in index.tokens[1:]), len(text)], strict=False
    ):
        gap = "EndOfLine" if "\n" in text[end:following] else "NoSpaceAfter" if end == following else None
        stop = "EndOfSentence" if (start, end) in lasts else None
        misc.append("|".join(filter(None, (gap, stop))) or "_")
    columns = [
        [text[start:end] for start, end in index.tokens],
        index.tags(outer, (tag.partition(".")[0] for tag in fine)),
        index.tags(metonyms, (tag.partition(".")[0] for tag in metonymic)),
        index.tags(outer, fine),
        index.tags(metonyms, metonymic),
        index.tags(components, (label(span.tag) for span in components)),
        index.tags(nested, (label(span.tag) for span in nested)),
        _links(index, outer, [link_cell(span) for span in outer]),
        _links(index, metonyms, [span.features.get(METONYMIC_LINK) for span in metonyms]),
        misc,
    ]
    said = {
        "hipe2022:document_id": document.name,
        "hipe2022:date": about.date,
        "hipe2022:language": about.language,
        "hipe2022:document_type": about.genre,
        "title": about.title,
        "publication_title": about.source,
        MACHINE: "true" if any(span.machine for span in document.spans) else None,
    }
    comments = [f"# {name} = {' '.join(value.split())}" for name, value in said.items() if value]
    return "\n".join([*comments, *map("\t".join, zip(*columns, strict=True)), "\n"]).encode()


def join(documents: Sequence[bytes]) -> bytes:
    return b"".join(["\t".join(["TOKEN", *ANNOTATED_COLUMNS, "MISC\n"]).encode(), *documents])
