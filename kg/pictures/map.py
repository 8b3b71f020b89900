"""Circles on coastlines. There are no borders, since today's would be wrong for the sources."""

import json
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from statistics import median_low
from typing import Any, NamedTuple

import numpy
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Wedge
from matplotlib.transforms import Affine2D, Bbox, ScaledTranslation

from kg import resources
from kg.pictures.canvas import INK, MUTED, TYPE_SIZE, Picture, short
from kg.pictures.labels import NO_ROOM, Label, place
from kg.pictures.legend import Group, grouped, segments
from kg.pictures.sheet import GAP, MARGIN, Sheet, new_sheet
from kg.pictures.style import Style

_NEAR = 22  # degrees from the middle of the points. Those farther off get a strip of their own, if they are few
_SMALLEST = 2.5  # points. A smaller circle would be lost in print
_KEY_RING = 6  # points
_MOST_LABELS = 120


class Mark(NamedTuple):
    label: str
    latitude: float
    longitude: float
    number: int
    is_area: bool
    parts: Mapping[str | None, int]  # its number, divided among the values of the field that it is coloured by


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
    if height * shape > 360:  # the world is shown once
        axes.set_box_aspect(axes.bbox.height / axes.bbox.width * height * shape / 360)
        axes.apply_aspect()
        shape = 360 / height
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


def _pie(axes: Axes, mark: Mark, diameter: float, groups: Mapping[str | None, Group], greyscale: bool) -> None:
    in_points = Affine2D().scale(1 / 72) + axes.figure.dpi_scale_trans
    at_mark = in_points + ScaledTranslation(mark.longitude, mark.latitude, axes.transData)  # type: ignore[arg-type]
    radius, turn = max(diameter, _SMALLEST) / 2, 360 / mark.number
    for group, start, size in segments(mark.parts, groups):
        angles, ring = (90 - turn * (start + size), 90 - turn * start), radius / 2 if mark.is_area else None
        fill = group.fill(greyscale, parted=False)
        axes.add_artist(Wedge((0, 0), radius, *angles, width=ring, transform=at_mark, **fill))
    axes.add_artist(Circle((0, 0), radius, transform=at_mark, fill=False, edgecolor=INK, linewidth=0.25))


def _key(sheet: Sheet, marks: Sequence[Mark], unit: float, noun: str, palette: _Palette) -> None:
    most = marks[0].number
    between = [step * 10**power for power in range(9) for step in (1, 2, 5) if 3 * step * 10**power <= most]
    shown = sorted({1, *between[-1:], most})
    keys = [Line2D([], [], label=f"{n:,}", **_circle(unit * math.sqrt(n), False, palette)) for n in shown]
    keys[0].set_label(f"1 {noun}")
    if any(mark.is_area for mark in marks):
        keys.append(Line2D([], [], label="only the wider area is known", **_circle(_KEY_RING, True, palette)))
    widest = max(unit * math.sqrt(most), 8)
    overhang = (widest - 8) / 2 / 72  # of the largest circle, above and below its line of type
    sheet.floor += overhang
    sheet.legend(keys, handlelength=widest / TYPE_SIZE, handletextpad=0.3, columnspacing=2, labelspacing=widest / 15)
    sheet.floor += overhang


def draw(marks: Sequence[Mark], noun: str, color: str | None, style: Style, caption: Sequence[str]) -> Picture:
    """`marks` come largest first, and there must be some."""
    palette = _GREY if style.greyscale else _COLOURED
    groups = grouped(color or "", (value for mark in marks for value in Counter(mark.parts).elements()))
    texts = [color or "", *(mark.label for mark in marks), *(group.name for group in groups.values())]
    with new_sheet(style, [*caption, NO_ROOM], texts) as sheet:
        side = min(style.width, style.height or style.width)
        unit = min(4.2 * side / math.sqrt(marks[0].number), 7)  # the diameter for one, in points
        _key(sheet, marks, unit, noun, palette._replace(circle=MUTED) if color else palette)
        if color:
            sheet.legend_of_fills(color, (groups[value] for mark in marks for value in mark.parts))
        bottom, top = sheet.room(1.03 * sheet.width)
        near, far = _panels(marks)
        strip, named = (top - bottom) * 0.24 * bool(far), 0
        for shown, low, high in ((near, bottom + strip, top), (far, bottom, bottom + strip - GAP)):
            if not shown:
                continue
            axes, placed = sheet.axes(MARGIN, low, MARGIN + sheet.width, high), _side_by_side(shown)
            _land(axes, placed, palette)
            diameters = [max(unit * math.sqrt(one.number), _SMALLEST) for one in placed]
            for one, diameter in zip(placed, diameters, strict=True):
                if color:
                    _pie(axes, one, diameter, groups, style.greyscale)
                else:
                    axes.plot(one.longitude, one.latitude, **_circle(diameter, one.is_area, palette))
            labels = [
                Label(number, f"{short(one.label)} {one.number:,}", may_stand_off=one.number > 1)
                for number, one in enumerate(placed[:_MOST_LABELS])
            ]
            named += place(axes, [(one.longitude, one.latitude) for one in placed], numpy.divide(diameters, 2), labels)
        if named == len(marks):
            sheet.write_caption(caption)
    return sheet.figure
