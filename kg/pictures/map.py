"""Circles on coastlines. There are no borders, since today's would be wrong for the sources."""

import json
import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise, product
from statistics import median_low
from typing import Any, NamedTuple

import numpy
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from kg import resources
from kg.pictures.canvas import INK, Picture, picture, short

_NEAR = 22  # degrees from the middle of the points. Those farther off get a strip of their own, if they are few
_MARGIN = 0.15  # inches
_SMALLEST = 2.5  # points. A smaller circle would be lost in print
_MOST_LABELS = 120
_LABEL_GAPS = (1.5, 8, 16, 26)  # points from the edge of a circle. All but the first need a line
_LABEL_ANGLES = (0, 180, 35, -35, 145, -145, 90, -90, 15, -15, 65, -65)


class Mark(NamedTuple):
    label: str
    latitude: float
    longitude: float
    number: int
    is_area: bool


class _Palette(NamedTuple):
    sea: str
    land: str
    coast: str
    circle: str


_COLOURED, _GREY = (
    _Palette("#e4eef4", "#fcfaf5", "#9fb0ba", "#b2382a"),
    _Palette("#e9e9e9", "white", "#999999", "#333333"),
)


@cache
def _coasts() -> list[Any]:
    """The rings of Natural Earth's land, from TopoJSON, which stores each line as steps from its start."""
    world = json.loads(resources.text("web/static/libraries/world-atlas/land-50m.json"))
    scale, shift = world["transform"]["scale"], world["transform"]["translate"]
    arcs = [numpy.cumsum(arc, axis=0) * scale + shift for arc in world["arcs"]]
    rings = []
    for outline, *_ in world["objects"]["land"]["geometries"][0]["arcs"]:
        ring = numpy.concatenate([arcs[n] if n >= 0 else arcs[~n][::-1] for n in outline])
        ring[:, 0] = numpy.unwrap(ring[:, 0], period=360)  # a coast carries on beyond the date line
        rings += [ring + numpy.array([turn, 0]) for turn in (-360, 0, 360, 720)]
    return rings


def _side_by_side(marks: Sequence[Mark]) -> list[Mark]:
    """Cut the world at the widest gap between the points, so that China and America may face across the Pacific."""
    around = sorted(mark.longitude for mark in marks)
    _, west = max(((east - west) % 360, east) for west, east in pairwise([around[-1], *around]))
    return [mark._replace(longitude=mark.longitude + 360 * (mark.longitude < west)) for mark in marks]


def _panels(marks: Sequence[Mark]) -> tuple[list[Mark], list[Mark]]:
    """The points of the main map, and the few far ones that would make it too small to read."""
    each = [mark for mark in marks for _ in range(mark.number)]
    latitude, longitude = median_low(one.latitude for one in each), median_low(one.longitude for one in each)
    near = [one for one in marks if max(abs(one.latitude - latitude), abs(one.longitude - longitude)) <= _NEAR]
    if sum(one.number for one in near) < 0.6 * len(each):
        return list(marks), []
    return near, [one for one in marks if one not in near]


def _land(axes: Axes, marks: Sequence[Mark], palette: _Palette) -> None:
    """Frame the marks. A degree of longitude is as much narrower than one of latitude as it is in their middle."""
    xs, ys = [one.longitude for one in marks], [one.latitude for one in marks]
    x, y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    shape = axes.bbox.width / axes.bbox.height / max(math.cos(math.radians(y)), 0.3)
    height = 1.2 * max(max(ys) - min(ys), (max(xs) - min(xs)) / shape, 8)
    frame = Bbox.from_bounds(x - height * shape / 2, y - height / 2, height * shape, height)
    seen = [ring for ring in _coasts() if frame.overlaps(Bbox([ring.min(axis=0), ring.max(axis=0)]))]
    axes.add_collection(PolyCollection(seen, facecolor=palette.land, edgecolor=palette.coast, linewidth=0.4))
    axes.set(xlim=frame.intervalx, ylim=frame.intervaly, xticks=[], yticks=[], facecolor=palette.sea)
    axes.spines[:].set(color=palette.coast, linewidth=0.6)


def _circle(diameter: float, is_area: bool, palette: _Palette) -> dict[str, Any]:
    fill, edge = ("none", palette.circle) if is_area else ((palette.circle, 0.6), "white")
    return {
        "marker": "o",
        "linestyle": "",
        "ms": max(diameter, _SMALLEST),
        "mfc": fill,
        "mec": edge,
        "mew": 0.8 if is_area else 0.4,
    }


def _label(axes: Axes, marks: Sequence[Mark], unit: float) -> None:
    """The largest first, each at the nearest free spot. One that finds none is left without its label,
    and so is a place with a count of 1 that would need a line.
    """
    pixels = axes.figure.dpi / 72
    centres = axes.transData.transform([(one.longitude, one.latitude) for one in marks])
    radii = [unit * math.sqrt(one.number) / 2 * pixels for one in marks]
    taken = [
        Bbox([centre - 0.8 * radius, centre + 0.8 * radius]) for centre, radius in zip(centres, radii, strict=True)
    ]
    words: list[Bbox] = []
    for mark, centre, radius in list(zip(marks, centres, radii, strict=True))[:_MOST_LABELS]:
        text = axes.text(0, 0, f"{short(mark.label)} {mark.number:,}", size=7, ha="center", va="center")
        half = numpy.array(text.get_window_extent().size) / 2 + pixels / 2
        for gap, angle in product(_LABEL_GAPS[: 1 + 3 * (mark.number > 1)], map(math.radians, _LABEL_ANGLES)):
            way = numpy.array([math.cos(angle), math.sin(angle)])
            edge = centre + way * (radius + gap * pixels)
            middle = edge + half * way / abs(way).max()
            box = Bbox([middle - half, middle + half])
            if axes.bbox.count_contains(box.corners()) < 4 or box.count_overlaps(taken):
                continue
            line = [
                Bbox([spot - 1, spot + 1]) for spot in numpy.linspace(centre + way * radius, edge, 1 + int(gap) // 2)
            ]
            if not any(piece.count_overlaps(words) for piece in line):
                to_data = axes.transData.inverted().transform
                text.set_position(tuple(to_data(middle)))
                taken += [box, *line]
                words.append(box)
                if gap > _LABEL_GAPS[0]:
                    axes.plot(*to_data([centre + way * radius, edge]).T, color="dimgrey", linewidth=0.35)
                break
        else:
            text.remove()


def _key(
    figure: Picture, corner: tuple[float, float], marks: Sequence[Mark], unit: float, noun: str, palette: _Palette
) -> None:
    """In a row of its own, where it can hide no place."""
    steps = [step * 10**power for power in range(9) for step in (1, 2, 5) if step * 10**power <= marks[0].number]
    shown = sorted({steps[0], steps[len(steps) // 2], steps[-1]})
    handles = [Line2D([], [], label=f"{n:,}", **_circle(unit * math.sqrt(n), False, palette)) for n in shown]
    handles[0].set_label(f"1 {noun}")
    if any(mark.is_area for mark in marks):
        handles.append(Line2D([], [], label="only the wider\narea is known", **_circle(8, True, palette)))
    width = max(unit * math.sqrt(steps[-1]), 8) / 7  # in heights of the type
    spacing: dict[str, Any] = {"handlelength": width, "handletextpad": 0.3, "columnspacing": 0.8, "borderaxespad": 0}
    figure.legend(
        handles=handles,
        loc="center left",
        bbox_to_anchor=corner,
        ncols=len(handles),
        fontsize=7,
        frameon=False,
        **spacing,
    )


def _wrapped(text: Text, width: float) -> None:
    """Break it into lines of so many pixels."""
    lines: list[str] = []
    for word in text.get_text().split():
        text.set_text(longer := " ".join([*lines[-1:], word]))
        lines[-1:] = [longer] if text.get_window_extent().width <= width else [*lines[-1:], word]
    text.set_text("\n".join(lines))


def draw(
    marks: Sequence[Mark], noun: str, title: str, caption: str, size: tuple[float, float], greyscale: bool
) -> Picture:
    """`marks` come largest first, and there must be some. `size` is in inches."""
    (width, height), palette = size, _GREY if greyscale else _COLOURED
    with picture(width, height, [*(mark.label for mark in marks), *title, *caption]) as figure:
        FigureCanvasAgg(figure)
        figure.set_layout_engine("none")
        left, edge, ink = _MARGIN / width, _MARGIN / height, "black" if greyscale else INK
        heading = figure.text(left, 1 - edge, title, size=12, va="top", color=ink)
        footing = figure.text(left, edge, caption, size=6.5, va="bottom", color=ink, linespacing=1.4)
        for text in (heading, footing):
            _wrapped(text, (1 - 2 * left) * figure.bbox.width)
        top = heading.get_window_extent().y0 / figure.bbox.height - edge / 2
        unit = min(4.2 * min(size) / math.sqrt(marks[0].number), 7)  # the diameter for one, in points
        band = max(unit * math.sqrt(marks[0].number), 16) / 72 / height + edge
        bottom = min(footing.get_window_extent().y1 / figure.bbox.height + band, top - 0.2)
        _key(figure, (left, bottom - band / 2), marks, unit, noun, palette)
        near, far = _panels(marks)
        strip = (top - bottom) * 0.24 * bool(far)
        for shown, low, high in ((near, bottom + strip, top), (far, bottom, bottom + strip - edge / 2)):
            if shown:
                axes, placed = figure.add_axes((left, low, 1 - 2 * left, high - low)), _side_by_side(shown)
                _land(axes, placed, palette)
                for one in placed:
                    axes.plot(
                        one.longitude, one.latitude, **_circle(unit * math.sqrt(one.number), one.is_area, palette)
                    )
                _label(axes, placed, unit)
                for text in axes.texts:
                    text.set_color(ink)
    return figure
