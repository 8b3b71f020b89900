"""Moves as bands, from the bodies left to the bodies joined."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import networkx
import numpy

from kg.pictures import COLOURS
from kg.pictures.canvas import INK, MUTED, TYPE_SIZE, Picture
from kg.pictures.legend import Group, grouped
from kg.pictures.sheet import GAP, MARGIN, beside, new_sheet, rows_that_fit
from kg.pictures.style import Style
from kg.problems import counted

_USUAL_BODIES = 15  # on each side
_BAR, _LINE, _HEADS = 0.07, 0.135, 0.22  # inches: the width of a bar, a line of type, and the heads of the two sides
_NOT_DRAWN = "#c4c4c4"


class Band(NamedTuple):
    source: str
    target: str
    value: str | None  # of the field that it is coloured by
    moves: int


def _largest(network: networkx.DiGraph[str], total: str, degree: Any, most: int) -> dict[str, int]:
    """A node knows its total, which stays true where only a part of the network is kept."""
    totals = {body: network.nodes[body].get(total, moves) for body, moves in degree(weight="weight") if moves}
    return dict(sorted(totals.items(), key=lambda pair: -pair[1])[:most])


def _stack(sizes: dict[str, float], height: float, line: float) -> dict[str, float]:
    """Where each bar begins. It has a line's height to itself at least, and the spare height lies between the bars."""
    spare = height - sum(max(size, line) for size in sizes.values())
    gap, top, tops = spare / max(len(sizes) - 1, 1), spare / 2 * (len(sizes) == 1), {}
    for body, size in sizes.items():
        tops[body] = top + max(line - size, 0) / 2
        top += max(size, line) + gap
    return tops


def _scale(sides: Sequence[dict[str, int]], height: float, line: float) -> float:
    """The largest height for one move at which both sides fit, with gaps between their bars."""
    scale = 0.16
    while any(sum(max(scale * moves, line) + 0.2 * line for moves in side.values()) > height for side in sides):
        scale *= 0.97
    return scale


def _bands(network: networkx.DiGraph[str], sources: dict[str, int], targets: dict[str, int]) -> list[Band]:
    return [
        Band(source, target, value, moves)
        for source, target, tie in network.edges(sources, data=True)
        if target in targets
        for value, moves in (json.loads(tie["moves_by_color"]) if "moves_by_color" in tie else [(None, tie["weight"])])
    ]


def draw(
    network: networkx.DiGraph[str], style: Style, notes: Sequence[str], labels: int | None, heads: tuple[str, str]
) -> Picture:
    """There must be some moves."""
    most = min(_USUAL_BODIES, rows_that_fit(style) * 3 // 4 + 1) if labels is None else max(labels // 2, 1)
    sources = _largest(network, "moves_out", network.out_degree, most)
    targets = _largest(network, "moves_in", network.in_degree, most)
    bands, field = _bands(network, sources, targets), network.graph.get("color")
    groups = grouped(field or "", (band.value for band in bands for _ in range(band.moves)))
    names = {body: str(network.nodes[body].get("label", body)) for body in (*sources, *targets)}
    every, drawn = int(network.size(weight="weight")), sum(band.moves for band in bands)
    caption = [
        *notes[:1],
        "The bar and the number of a body count all its moves, and the people who made them stand in brackets. "
        "One person makes several moves if they joined or left several bodies.",
    ]
    if is_partial := drawn < max(every, sum(sources.values()), sum(targets.values())):
        caption.append(
            f"Of {counted(every, 'move')}, the bands show the {drawn:,} from the {len(sources):,} largest on the left "
            f"to the {len(targets):,} largest on the right. The pale part of a bar is moves to or from other bodies."
        )
    else:
        caption.append(f"The bands show all {counted(every, 'move')}.")
    texts = [*names.values(), *(group.name for group in groups.values()), field or ""]
    with new_sheet(style, [*caption, *notes[1:]], texts) as sheet:
        if field:
            sheet.legend_of_fills(field, (groups[band.value] for band in bands))
        sheet.floor += GAP
        rows = max(len(sources), len(targets))
        bottom, top = sheet.room(_HEADS + max(0.42 * rows, 1.5), _HEADS + 0.12 * rows)
        height = top - bottom - _HEADS
        line = min(_LINE, height / rows / 1.25)
        size, scale = TYPE_SIZE * line / _LINE, _scale((sources, targets), height, line)
        words = [
            {
                body: f"{sheet.cut(names[body], max(0.32 * sheet.width - 0.5, 0.65), size)}  {moves:,}"
                + (f" ({network.nodes[body][people]:,})" if people in network.nodes[body] else "")
                for body, moves in side.items()
            }
            for side, people in ((sources, "people_out"), (targets, "people_in"))
        ]
        left, right = (
            max(sheet.width_of(text, size) for text in (*side.values(), head)) + _BAR + GAP
            for side, head in zip(words, heads, strict=True)
        )
        axes = sheet.axes(MARGIN + left, bottom, MARGIN + sheet.width - right, bottom + height)
        axes.set(xlim=(0, width := sheet.width - left - right), ylim=(height, 0))  # so the coordinates are in inches
        axes.set_axis_off()
        starts, ends = (_stack({b: scale * n for b, n in side.items()}, height, line) for side in (sources, targets))
        for end, (side, tops) in enumerate(((sources, starts), (targets, ends))):
            x, shift = (width, 72 * _BAR + 3) if end else (0, -72 * _BAR - 3)
            in_bands = Counter[str]()
            for band in bands:
                in_bands[band.target if end else band.source] += band.moves
            beside(axes, heads[end], (x, -0.7 * _HEADS), shift, size=size, color=MUTED)
            for body, moves in side.items():
                for part, colour in [(moves, _NOT_DRAWN)] * is_partial + [(in_bands[body], INK)]:
                    middle = x + _BAR * (end - 0.5)
                    axes.bar(middle, scale * part, _BAR, tops[body], color=colour, linewidth=0, clip_on=False)
                beside(axes, words[end][body], (x, tops[body] + scale * moves / 2), shift, size=size, gid="total")

        def fill(band: Band, group: Group) -> dict[str, Any]:
            if field:
                return group.fill(style.greyscale) | {"alpha": 0.8, "linewidth": 0.15 * style.greyscale}
            colour = MUTED if style.greyscale else COLOURS[[*sources].index(band.source) % len(COLOURS)]
            return {"facecolor": colour, "alpha": 0.5, "linewidth": 0}

        across = numpy.linspace(0, 1, 50)
        for band in sorted(bands, key=lambda one: (starts[one.source], ends[one.target], groups[one.value])):
            start, finish, thickness = starts[band.source], ends[band.target], scale * band.moves
            edge = start + (finish - start) * across**2 * (3 - 2 * across)
            axes.fill_between(width * across, edge, edge + thickness, **fill(band, groups[band.value]))
            starts[band.source] += thickness
            ends[band.target] += thickness
    return sheet.figure
