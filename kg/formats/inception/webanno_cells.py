"""The cells of WebAnno TSV: escapes, stacked values, ids and addresses."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from kg.formats.inception import cas
from kg.problems import Unreadable

_MOST_REMEMBERED = 50_000
AGAIN = "Export it again from INCEpTION, best as “UIMA CAS XMI”."
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.S)
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}
_VALUE = re.compile(r"((?:\\.|[^\\])*?\\?)(?:\[(\d+)\])?", re.S)
_ADDRESS = re.compile(r"([\d.-]+)(?:\[(\d+)(?:_(\d+))?\])?")
_CHAIN_PLACE = re.compile(r"->(\d+)-(\d+)$")


def unescape_value(value: str) -> str:
    return _ESCAPE.sub(lambda found: _CONTROLS[found[1]] if found[1] in "tnr" else found[1], value)


def unescape_text(text: str, java: bool) -> str:
    """Up to 3.1 the text is a Java string literal, and from 3.2 only controls and the backslash are escaped."""

    def character(found: re.Match[str]) -> str:
        if len(found[1]) == 5:
            return chr(int(found[1][1:], 16)) if java else found[0]
        return _CONTROLS.get(found[1], found[1])

    if "\\" not in text:
        return text
    return _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def split(cell: str, separator: str) -> list[str]:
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


class Layer(NamedTuple):
    shape: str
    name: str
    columns: tuple[str, ...]
    first: int  # among the columns that follow the token


class SpanCell(NamedTuple):
    number: str | None
    features: cas.Features
    slots: list[tuple[int, str, str]]  # the column of a link feature, its roles and its targets


type End = tuple[str, str, str | None]  # a layer, a row and a span id


def address(written: str) -> tuple[str, str | None, str | None]:
    found = _ADDRESS.fullmatch(written)
    if found is None:
        raise ValueError
    return found[1], found[2], found[3]


def _span_cells(layer: Layer, cells: Sequence[str]) -> list[SpanCell]:
    stacks, found = [split(cell, "|") for cell in cells], []
    # A column of roles is followed by one of targets.
    roles = {n for n, column in enumerate(layer.columns) if column.startswith("ROLE_")}
    for depth in range(max(map(len, stacks))):
        features, number, slots = {}, None, []
        for n, (column, stack) in enumerate(zip(layer.columns, stacks, strict=True)):
            if n - 1 in roles or depth >= len(stack):
                continue
            value, own = _value_and_id(stack[depth])
            number = number or own
            if n in roles:
                slots.append((n, value, stacks[n + 1][depth]))
            elif value not in ("*", "_"):
                features[column] = unescape_value(value)
        found.append(SpanCell(number, features, slots))
    return found


def _chain_cells(layer: Layer, cells: Sequence[str]) -> list[tuple[int, int]]:
    """The number of each chain, and the place in it."""
    places = [_CHAIN_PLACE.search(item) for item in split(cells[layer.columns.index("referenceRelation")], "|")]
    if not all(places):
        raise ValueError
    return [(int(found[1]), int(found[2])) for found in places if found]


def _relation_cells(layer: Layer, cells: Sequence[str]) -> list[tuple[End, str | None, cas.Features]]:
    """The source of each relation, the id of its target, and its features."""
    base, found = layer.columns[-1].removeprefix("BT_"), []
    *stacks, sources = (split(cell, "|") for cell in cells)
    for depth, written in enumerate(sources):
        values = (
            (name, stack[depth]) for name, stack in zip(layer.columns, stacks, strict=False) if depth < len(stack)
        )
        features = {name: unescape_value(value) for name, value in values if value not in ("*", "_")}
        source, source_id, target_id = address(written)
        found.append(((base, source, source_id), target_id, features))
    return found


_PARSERS: dict[str, Callable[[Layer, Sequence[str]], list[Any]]] = {"CH": _chain_cells, "RL": _relation_cells}


@lru_cache(maxsize=32768)
def _parsed(layer: Layer, cells: tuple[str, ...]) -> list[Any]:
    return _PARSERS.get(layer.shape, _span_cells)(layer, cells) if set(cells) != {"_"} else []


class _Rows(dict[str, list[tuple[Layer, list[Any]]]]):
    """What the columns after a token say, layer by layer. They recur from token to token and from file to file."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers, self.width = layers, sum(len(layer.columns) for layer in layers)

    def __missing__(self, tail: str) -> list[tuple[Layer, list[Any]]]:
        cells = tuple(tail.split("\t"))
        if len(cells) < self.width:
            cause = f"this row has {len(cells) + 3} columns, not the {self.width + 3} of the header"
            raise Unreadable(f"{cause}: it is cut short or edited. {AGAIN}")
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        said = ((layer, _parsed(layer, cells[layer.first : layer.first + len(layer.columns)])) for layer in self.layers)
        self[tail] = found = [pair for pair in said if pair[1]]
        return found


@lru_cache(maxsize=4)
def rows_under(declarations: tuple[str, ...]) -> _Rows:
    layers, width = [], 0
    for line in declarations:
        name, *columns = line.rstrip()[6:].split("|")
        layers.append(Layer(line[3:5], name, tuple(filter(None, columns)) or ("",), width))
        width += len(layers[-1].columns)
    return _Rows(layers)
