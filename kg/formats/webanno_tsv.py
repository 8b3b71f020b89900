"""WebAnno TSV 3.x."""

import re
from dataclasses import dataclass, field

from kg.annotations.document import Link, Span
from kg.formats import cas, files
from kg.problems import Problem, Unreadable

MAX_GAP = 1_000_000  # characters between two sentences, which the file does not hold and which are filled in

_AGAIN = "Export it again from INCEpTION, best as “UIMA CAS XMI”."
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.S)
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}
_VALUE = re.compile(r"((?:\\.|[^\\])*?\\?)(?:\[(\d+)\])?", re.S)
_ADDRESS = re.compile(r"([\d.-]+)(?:\[(\d+)(?:_(\d+))?\])?")
_CHAIN_PLACE = re.compile(r"->(\d+)-(\d+)$")


def _unescape_value(value: str) -> str:
    return (
        _ESCAPE.sub(lambda found: {"t": "\t", "n": "\n", "r": "\r"}.get(found[1], found[1]), value)
        if "\\" in value
        else value
    )


def _unescape_text(text: str, java: bool) -> str:
    """Up to 3.1 the text is a Java string literal, and from 3.2 only controls and the backslash are escaped."""

    def character(found: re.Match[str]) -> str:
        if len(found[1]) == 5:
            return chr(int(found[1][1:], 16)) if java else found[0]
        return _CONTROLS.get(found[1], found[1])

    if "\\" not in text:
        return text
    return _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _split(cell: str, separator: str) -> list[str]:
    if "\\" not in cell:
        return cell.split(separator)
    items = [""]
    for piece in re.findall(r"\\.|.", cell, re.S):
        if piece == separator:
            items.append("")
        else:
            items[-1] += piece
    return items


def _value_and_id(item: str) -> tuple[str, str | None]:
    found = _VALUE.fullmatch(item) if item.endswith("]") else None
    return (found[1], found[2]) if found else (item, None)


@dataclass(slots=True)
class _Layer:
    shape: str
    name: str
    columns: list[str]
    first: int
    slots: set[int] = field(default_factory=set)  # the columns of roles; the targets follow each


@dataclass(slots=True)
class _Arrow:
    """A link whose ends are still row addresses. An end is a span, or a layer, a row and a span id."""

    layer: str
    source: Span | tuple[str, str, str | None]
    target: tuple[str, str, str | None]
    features: cas.Features
    line: int


class _Reader:
    def __init__(self, text: str) -> None:
        self.cas = cas.Cas("")
        self.layers: list[_Layer] = []
        self.width = 3
        self.pieces: list[str] = []
        self.length = 0  # of the pieces, in UTF-16 units
        self.extents: dict[str, str] = {}
        self.on_row: dict[tuple[str, str], list[Span]] = {}
        self.by_id: dict[tuple[str, str], Span] = {}
        self.chains: dict[tuple[str, int], dict[int, Span]] = {}
        self.arrows: list[_Arrow] = []
        self.line = 1
        lines = text.split("\n")
        version = re.match(r"\s*#FORMAT=WebAnno TSV (3(?:\.\d+)?)\s*$", next(filter(str.strip, lines)))
        if version is None:
            raise Unreadable(f"only WebAnno TSV 3.x is read, with tabs between the columns. {_AGAIN}", "line 1")
        self.java = version[1] in ("3", "3.0", "3.1")
        try:
            self._read(lines)
        except (ValueError, IndexError):
            raise Unreadable(f"this row is not valid WebAnno TSV. {_AGAIN}", f"line {self.line}") from None
        self._finish()

    def _read(self, lines: list[str]) -> None:
        sentence: list[str] = []
        rows: list[tuple[int, list[str]]] = []
        for number, line in enumerate(lines, 1):
            if line[:1].isdigit():
                rows.append((number, line.split("\t")))
            elif line.startswith("#Text="):
                if rows:
                    self._sentence(sentence, rows)
                    sentence, rows = [], []
                sentence.append(_unescape_text(line[6:].rstrip("\t"), self.java))
            elif line.startswith("#T_"):
                self.line = number
                self._declare(line.rstrip())
            elif line.strip() and not line.lstrip().startswith("#"):
                self.line = number
                raise ValueError
        if rows:
            self._sentence(sentence, rows)
        if not self.pieces or (sentence and not rows):
            raise Unreadable(f"it is cut short, or holds no text. {_AGAIN}", f"line {len(lines)}")
        last = max(int(cells[1].partition("-")[2]) for _, cells in rows)
        if self.pieces[-1].rstrip() and last < self.length - (len(self.pieces[-1]) - len(self.pieces[-1].rstrip())):
            raise Unreadable(f"it is cut short: the last sentence lacks some rows. {_AGAIN}", f"line {len(lines)}")

    def _declare(self, line: str) -> None:
        name, *columns = line[6:].split("|")
        layer = _Layer(line[3:5], name, [column for column in columns if column] or [""], self.width)
        layer.slots = {n for n, column in enumerate(layer.columns) if column.startswith("ROLE_")}
        self.layers.append(layer)
        self.width += len(layer.columns)

    def _sentence(self, lines: list[str], rows: list[tuple[int, list[str]]]) -> None:
        self.line = rows[0][0]
        text, start = "\n".join(lines), int(rows[0][1][1].partition("-")[0])
        if not lines or not 0 <= start - self.length <= MAX_GAP:
            cause = (
                "the offsets of this sentence do not follow on from the last" if lines else "no #Text= line precedes it"
            )
            raise Unreadable(f"{cause}. {_AGAIN}", f"line {self.line}")
        # The text between sentences is lost. INCEpTION fills it in the same way.
        self.pieces += ["\n".ljust(start - self.length) if start > self.length else "", text]
        self.length = start + len(text.encode("utf-16-le")) // 2
        convert, astray, blank = cas.code_points(text), 0, ["_"] * (self.width - 3)
        for self.line, cells in rows:
            if len(cells) < self.width:
                cause = (
                    f"this row has {len(cells)} columns, not the {self.width} of the header: it is cut short or edited"
                )
                raise Unreadable(f"{cause}. {_AGAIN}", f"line {self.line}")
            self.extents[cells[0]] = cells[1]
            if cells[3 : self.width] == blank and cells is not rows[-1][1]:
                continue
            begin, end = map(int, cells[1].split("-"))
            low, high = (convert(begin - start), convert(end - start)) if convert else (begin - start, end - start)
            if not start <= begin <= end <= self.length:
                astray = len(rows)
            astray += "\\" not in cells[2] and text[low:high].strip() != cells[2].strip()
            for layer in self.layers:
                own = cells[layer.first : layer.first + len(layer.columns)]
                if any(cell != "_" for cell in own):
                    {"SP": self._spans, "CH": self._chain, "RL": self._relations}.get(layer.shape, self._spans)(
                        layer, cells[0], begin, end, own
                    )
        if astray > 1:
            raise Unreadable(
                f"the offsets of this sentence disagree with its #Text= line. {_AGAIN}", f"line {rows[0][0]}"
            )
        if astray:
            message = "a token differs from the #Text= line at its offsets. The #Text= line was followed."
            self.cas.problems.append(Problem("warning", "token differs", message, f"line {rows[0][0]}"))

    def _spans(self, layer: _Layer, row: str, begin: int, end: int, cells: list[str]) -> None:
        stacks = [_split(cell, "|") for cell in cells]
        for depth in range(max(map(len, stacks))):
            features, number, slots = {}, None, []
            for n, (column, stack) in enumerate(zip(layer.columns, stacks, strict=True)):
                if n - 1 in layer.slots or depth >= len(stack):
                    continue
                value, found = _value_and_id(stack[depth])
                number = number or found
                if n in layer.slots:
                    slots.append((n, value, stacks[n + 1][depth]))
                elif value not in ("*", "_"):
                    features[column] = _unescape_value(value)
            span = self.by_id.get((layer.name, number)) if number else None
            if span:
                span.start, span.end = min(span.start, begin), max(span.end, end)
            else:
                span = Span(begin, end, features)
                self.cas.spans.setdefault(layer.name, []).append(span)
                if number:
                    self.by_id[layer.name, number] = span
                for n, roles, targets in slots:
                    self._slots(layer, n, span, roles, targets)
            self.on_row.setdefault((layer.name, row), []).append(span)

    def _slots(self, layer: _Layer, column: int, host: Span, roles: str, targets: str) -> None:
        if targets in ("*", "_"):
            return
        feature = re.sub(r"_(?:[a-z]\w*\.)+\w+$", "", layer.columns[column].partition(":")[2])
        for role, target in zip(_split(roles, ";"), targets.split(";"), strict=True):
            row, number, _ = _address(target)
            features = {} if role in ("*", "_") else {"role": _unescape_value(role)}
            end = (layer.columns[column + 1], row, number)
            self.arrows.append(_Arrow(f"{layer.name}:{feature}", host, end, features, self.line))

    def _chain(self, layer: _Layer, row: str, begin: int, end: int, cells: list[str]) -> None:
        for item in _split(cells[layer.columns.index("referenceRelation")], "|"):
            found = _CHAIN_PLACE.search(item)
            if found is None:
                raise ValueError
            chain = self.chains.setdefault((layer.name.removesuffix("Link"), int(found[1])), {})
            span = chain.setdefault(int(found[2]), Span(begin, end))
            span.start, span.end = min(span.start, begin), max(span.end, end)

    def _relations(self, layer: _Layer, row: str, begin: int, end: int, cells: list[str]) -> None:
        base = layer.columns[-1].removeprefix("BT_")
        *stacks, sources = (_split(cell, "|") for cell in cells)
        for depth, address in enumerate(sources):
            values = {
                column: stack[depth] for column, stack in zip(layer.columns, stacks, strict=False) if depth < len(stack)
            }
            features = {name: _unescape_value(value) for name, value in values.items() if value not in ("*", "_")}
            source, source_id, target_id = _address(address)
            self.arrows.append(
                _Arrow(layer.name, (base, source, source_id), (base, row, target_id), features, self.line)
            )

    def _span_at(self, layer: str, row: str, number: str | None) -> Span | None:
        """The header names one layer for both ends of a relation, though an end may lie on another."""
        names = [layer, *(other.name for other in self.layers if not cas.is_linguistic(other.name))]
        if number and number != "0":
            return next((self.by_id[name, number] for name in names if (name, number) in self.by_id), None)
        if layer != cas.TOKEN:
            return next((self.on_row[name, row][0] for name in names if (name, row) in self.on_row), None)
        if row not in self.extents:
            return None
        return self.on_row.setdefault((layer, row), [Span(*map(int, self.extents[row].split("-")))])[0]  # type: ignore[arg-type]

    def _finish(self) -> None:
        result, drawn = self.cas, set()
        result.text = "".join(self.pieces)
        for arrow in self.arrows:
            if cas.is_linguistic(arrow.layer):
                result.unread[arrow.layer] = result.unread.get(arrow.layer, 0) + 1
                continue
            source = arrow.source if isinstance(arrow.source, Span) else self._span_at(*arrow.source)
            target = self._span_at(*arrow.target)
            if source is None or target is None:
                result.problems.append(cas.dangling(arrow.layer, f"line {arrow.line}"))
            # A relation is written twice when its target ends inside a token.
            elif (key := (arrow.layer, source, target, *arrow.features.items())) not in drawn:
                drawn.add(key)
                result.links.setdefault(arrow.layer, []).append(Link(source, target, arrow.features))
        for (layer, _), chain in sorted(self.chains.items()):
            result.chains.setdefault(layer, []).append([chain[place] for place in sorted(chain)])
        for layer in [layer for layer in result.spans if cas.is_linguistic(layer) or cas.is_bookkeeping(layer)]:
            result.unread[layer] = len(result.spans.pop(layer))
        if convert := cas.code_points(result.text):
            for span in {
                span for spans in (*self.on_row.values(), *map(dict.values, self.chains.values())) for span in spans
            }:
                span.start, span.end = convert(span.start), convert(span.end)


def _address(address: str) -> tuple[str, str | None, str | None]:
    found = _ADDRESS.fullmatch(address)
    if found is None:
        raise ValueError
    return found[1], found[2], found[3]


def read(data: bytes) -> cas.Cas:
    return _Reader(files.lines_text(data)).cas
