"""WebAnno TSV 3.x."""

import re
from collections import defaultdict
from functools import cached_property, lru_cache
from typing import NamedTuple

from kg.annotations.document import Document, Link, Span
from kg.formats import files, tokens
from kg.formats.inception import cas, structures
from kg.formats.inception.webanno_cells import (
    AGAIN,
    End,
    Layer,
    SpanCell,
    address,
    rows_under,
    split,
    unescape_text,
    unescape_value,
)
from kg.problems import Problem, Unreadable

SIGN = rb'\s*"?#FORMAT=WebAnno'
MAX_GAP = 1_000_000  # characters between two sentences, which the file does not hold and which are filled in
_IN_VALUES = re.compile(r"[\\\[\]|_;*\t\n\r]|->")
_IN_TEXT = re.compile("[\\\\\x00-\x09\x0b-\x1f]")
_LETTERS = {"\t": "t", "\n": "n", "\r": "r", "\f": "f", "\b": "b"}


class _Arrow(NamedTuple):
    """A link whose ends are still row addresses."""

    layer: str
    source: Span | End
    target: End
    features: cas.Features
    line: int


class _Reader:
    def __init__(self, text: str) -> None:
        self.cas = cas.Cas("")
        self.rows = rows_under(())
        self.pieces: list[str] = []
        self.length = 0  # of the pieces, in UTF-16 units
        self.on_row: dict[tuple[str, str | None], Span] = {}  # the first span that begins there
        self.by_id: dict[tuple[str, str | None], Span] = {}
        self.chains: dict[tuple[str, int], dict[int, Span]] = {}
        self.arrows: list[_Arrow] = []
        self.line = 1
        self.lines = lines = text.split("\n")
        version = re.match(r"\s*#FORMAT=WebAnno TSV (3(?:\.\d+)?)\s*$", next(filter(str.strip, lines)))
        if version is None:
            raise Unreadable(f"only WebAnno TSV 3.x is read, with tabs between the columns. {AGAIN}", "line 1")
        self.java = version[1] in ("3", "3.0", "3.1")
        try:
            self._read(lines)
            self._finish()
        except Unreadable as error:
            raise Unreadable(str(error), error.location or f"line {self.line}") from None
        except ValueError, IndexError:
            raise Unreadable(f"this row is not valid WebAnno TSV. {AGAIN}", f"line {self.line}") from None

    def _read(self, lines: list[str]) -> None:
        sentence: list[str] = []
        declarations: list[str] = []
        rows: list[tuple[int, str]] = []
        for numbered in enumerate(lines, 1):
            line = numbered[1]
            if "0" <= line < ":":  # it begins with a digit
                rows.append(numbered)
            elif line.startswith("#Text="):
                if rows:
                    self._sentence(sentence, rows)
                    sentence, rows = [], []
                elif declarations:
                    self.rows = rows_under(tuple(declarations))
                sentence.append(unescape_text(line[6:].rstrip("\t"), self.java))
            elif line.startswith("#T_"):
                declarations.append(line)
            elif line and line.lstrip()[:1] not in "#":
                self.line = numbered[0]
                raise ValueError
        if rows:
            self._sentence(sentence, rows)
        if not self.pieces or (sentence and not rows):
            raise Unreadable(f"it is cut short, or holds no text. {AGAIN}", f"line {len(lines)}")
        last = max(_extent(line)[1] for _, line in rows)
        if self.pieces[-1].rstrip() and last < self.length - (len(self.pieces[-1]) - len(self.pieces[-1].rstrip())):
            raise Unreadable(f"it is cut short: the last sentence lacks some rows. {AGAIN}", f"line {len(lines)}")

    def _sentence(self, lines: list[str], rows: list[tuple[int, str]]) -> None:
        self.line = rows[0][0]
        text, start = "\n".join(lines), _extent(rows[0][1])[0]
        # The offset is that of the first token, but some programs begin the #Text= line before it.
        if text[:1].isspace() and rows[0][1].split("\t")[2][:1].strip():
            indent = len(text) - len(text.lstrip())
            kept = max(0, min(indent, start - self.length))
            text, start = text[indent - kept :], start - kept
        if not lines or not 0 <= start - self.length <= MAX_GAP:
            cause = (
                "the offsets of this sentence do not follow on from the last" if lines else "no #Text= line precedes it"
            )
            raise Unreadable(f"{cause}. {AGAIN}")
        # The text between sentences is lost. INCEpTION fills it in the same way.
        self.pieces += ["\n".ljust(start - self.length) if start > self.length else "", text]
        self.length = length = start + len(text.encode("utf-16-le")) // 2
        convert, astray = cas.code_points(text) if length - start > len(text) else None, 0
        said_by, last, by_id = self.rows, rows[-1][0], self.by_id
        for self.line, line in rows:
            row, extent, token, tail = line.split("\t", 3) if said_by.width else [*line.split("\t")[:3], ""]
            said = said_by[tail]
            if not said and self.line != last:
                continue
            begin, end = _offsets(extent)
            if not start <= begin <= end <= length:
                astray = len(rows) + 1
            found = (
                text[convert(begin - start) : convert(end - start)] if convert else text[begin - start : end - start]
            )
            if found != token:
                astray += "\\" not in token and found.strip() != token.strip()
            for layer, cells in said:
                if layer.shape == "RL":
                    for source, number, features in cells:
                        self.arrows.append(_Arrow(layer.name, source, (source[0], row, number), features, self.line))
                elif layer.shape == "CH":
                    self._chain(layer, begin, end, cells)
                else:
                    for cell in cells:
                        if (span := by_id.get((layer.name, cell[0]))) is None:
                            self._begin_span(layer, row, Span(begin, end, cell.features.copy()), cell)
                        elif end > span.end:
                            span.end = end
        if astray > 1:
            raise Unreadable(
                f"the offsets of this sentence disagree with its #Text= line. {AGAIN}", f"line {rows[0][0]}"
            )
        if astray:
            message = "a token differs from the #Text= line at its offsets. The #Text= line was followed."
            self.cas.problems.append(Problem("warning", "token differs", message, f"line {rows[0][0]}"))

    def _begin_span(self, layer: Layer, row: str, span: Span, cell: SpanCell) -> None:
        self.cas.spans.setdefault(layer.name, []).append(span)
        self.on_row.setdefault((layer.name, row), span)
        if cell.number:
            self.by_id[layer.name, cell.number] = span
        for column, roles, targets in cell.slots:
            self._slots(layer, column, span, roles, targets)

    def _slots(self, layer: Layer, column: int, host: Span, roles: str, targets: str) -> None:
        if targets in ("*", "_"):
            return
        feature = re.sub(r"_(?:[a-z]\w*\.)+\w+$", "", layer.columns[column].partition(":")[2])
        for role, target in zip(split(roles, ";"), targets.split(";"), strict=True):
            row, number, _ = address(target)
            features = {} if role in ("*", "_") else {"role": unescape_value(role)}
            end = (layer.columns[column + 1], row, number)
            self.arrows.append(_Arrow(f"{layer.name}:{feature}", host, end, features, self.line))

    def _chain(self, layer: Layer, begin: int, end: int, places: list[tuple[int, int]]) -> None:
        for number, place in places:
            chain = self.chains.setdefault((layer.name.removesuffix("Link"), number), {})
            span = chain.setdefault(place, Span(begin, end))
            span.start, span.end = min(span.start, begin), max(span.end, end)

    @cached_property
    def _tokens(self) -> dict[str, Span]:
        return {line.partition("\t")[0]: Span(*_extent(line)) for line in self.lines if "0" <= line < ":"}

    def _span_at(self, layer: str, row: str, number: str | None) -> Span | None:
        """The header names one layer for both ends of a relation, though an end may lie on another."""
        if layer == cas.TOKEN and number in (None, "0"):
            return self._tokens.get(row)
        index, key = (self.on_row, row) if number in (None, "0") else (self.by_id, number)
        if span := index.get((layer, key)):
            return span
        others = (other.name for other in self.rows.layers if not cas.is_linguistic(other.name))
        return next((index[name, key] for name in others if (name, key) in index), None)

    def _finish(self) -> None:
        result, drawn = self.cas, set()
        result.text = "".join(self.pieces)
        linguistic = set(filter(cas.is_linguistic, {arrow.layer for arrow in self.arrows}))
        for arrow in self.arrows:
            if arrow.layer in linguistic:
                result.unread[arrow.layer] = result.unread.get(arrow.layer, 0) + 1
                continue
            source = arrow.source if isinstance(arrow.source, Span) else self._span_at(*arrow.source)
            target = self._span_at(*arrow.target)
            if source is None or target is None:
                result.problems.append(cas.dangling(arrow.layer, f"line {arrow.line}"))
            # A relation is written twice when its target ends inside a token.
            elif (key := (arrow.layer, source, target, *arrow.features.items())) not in drawn:
                drawn.add(key)
                result.links.setdefault(arrow.layer, []).append(Link(source, target, arrow.features.copy()))
        for (layer, _), chain in sorted(self.chains.items()):
            result.chains.setdefault(layer, []).append([chain[place] for place in sorted(chain)])
        for layer in [layer for layer in result.spans if cas.is_linguistic(layer) or cas.is_bookkeeping(layer)]:
            result.unread[layer] = len(result.spans.pop(layer))
        cas.part_anchors(result)
        if convert := cas.code_points(result.text):
            ends = (end for links in result.links.values() for link in links for end in (link.source, link.target))
            every = (*result.spans.values(), *map(dict.values, self.chains.values()), ends)
            for span in {span for spans in every for span in spans}:
                span.start, span.end = convert(span.start), convert(span.end)


@lru_cache(maxsize=32768)
def _offsets(extent: str) -> tuple[int, int]:
    begin, end = extent.split("-")
    return int(begin), int(end)


def _extent(row: str) -> tuple[int, int]:
    return _offsets(row.split("\t", 2)[1])


def read(data: bytes) -> cas.Cas:
    return _Reader(files.lines_text(data)).cas


def _escaped(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: "\\" + _LETTERS.get(found[0], found[0]), text)


def _value(value: str | None) -> str:
    return _escaped(_IN_VALUES, value) if value else "*"


def write(document: Document) -> bytes:
    layers, sentences = structures.as_layers(document), tokens.sentences(document)
    index, offset = tokens.TokenIndex(sentences), cas.utf16_offsets(document.text)
    rows = [f"{s}-{t}" for s, sentence in enumerate(sentences, 1) for t in range(1, len(sentence) + 1)]
    header, columns = ["#FORMAT=WebAnno TSV 3.3"], list[dict[int, list[str]]]()
    ids: dict[Span, int] = {}

    def declare(shape: str, layer: str, names: list[str]) -> list[dict[int, list[str]]]:
        header.append(f"#T_{shape}={layer}|{'|'.join(names)}")
        new: list[dict[int, list[str]]] = [defaultdict(list) for _ in names or [""]]
        columns.extend(new)
        return new

    for layer, spans in layers.spans.items():
        names = sorted(
            {name for span in spans for name in span.features} | ({"value"} if layer == cas.NAMED_ENTITY else set())
        )
        own = declare("SP", layer, names)
        for span in filter(index.covering, spans):
            ids[span] = len(ids) + 1
            for column, name in zip(own, names or [""], strict=True):
                for token in index.covering(span):
                    column[token].append(f"{_value(span.features.get(name))}[{ids[span]}]")
    for layer, chains in layers.chains.items():
        places, kinds = declare("CH", layer + "Link", ["referenceRelation", "referenceType"])
        for number, chain in enumerate(chains, 1):
            for place, span in enumerate(chain, 1):
                for token in index.covering(span):
                    places[token].append(f"*->{number}-{place}")
                    kinds[token].append(f"*[{number}]")
    for layer, links in layers.links.items():
        labels, numbers, sources = declare("RL", layer, ["label", "number", "BT_" + cas.NAMED_ENTITY])
        for link in links:
            if link.source in ids and link.target in ids:
                token = index.covering(link.target).start
                labels[token].append(_value(link.features.get("label")))
                numbers[token].append(_value(link.features.get("number")))
                sources[token].append(
                    f"{rows[index.covering(link.source).start]}[{ids[link.source]}_{ids[link.target]}]"
                )
    lines, token = [*header, ""], 0
    for sentence in sentences:
        text = document.text[sentence[0][0] : sentence[-1][1] if sentence is not sentences[-1] else None]
        lines += ["", *("#Text=" + _escaped(_IN_TEXT, line) for line in text.split("\n"))]
        for start, end in sentence:
            cells = ("|".join(column[token]) if token in column else "_" for column in columns)
            lines.append(
                "\t".join([rows[token], f"{offset(start)}-{offset(end)}", document.text[start:end], *cells, ""])
            )
            token += 1
    return "\n".join([*lines, ""]).encode()
