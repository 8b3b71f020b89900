"""Counts by one field as bars, and by two as a shaded table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import gcd
from typing import Any, NamedTuple

from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle

from kg.pictures import COLOURS
from kg.pictures.canvas import INK, MUTED, TYPE_SIZE, Picture
from kg.pictures.legend import Group, are_numbers, grouped, in_order, segments
from kg.pictures.sheet import GAP, LABELS_SHARE, MARGIN, Sheet, beside, new_sheet, rows_that_fit, ruled
from kg.pictures.style import Style
from kg.pictures.words import field_name, value_name

_USUAL_ROWS, _MOST_COLUMNS = 25, 150
_LEAST_CELL, _THICKEST = 0.36, 0.5  # inches: the width of a cell, and the thickness of a bar
type Value = str | None


class Bar(NamedTuple):
    value: str
    number: int
    remark: str  # printed after the number
    parts: Mapping[Value, int]  # its number, divided among the values of the field that it is coloured by


def _most_rows(style: Style) -> int:
    return rows_that_fit(style) if style.height else _USUAL_ROWS


def _step(bars: Sequence[Bar]) -> int | None:
    """Years, decades and other whole numbers stand on an axis, this far apart, so that a gap shows as a gap."""
    if len(bars) < 2 or not are_numbers(bar.value for bar in bars):
        return None
    numbers = sorted({int(bar.value) for bar in bars})
    step = gcd(*(later - earlier for earlier, later in pairwise(numbers)))
    return step if len(numbers) == len(bars) and numbers[-1] - numbers[0] < _MOST_COLUMNS * step else None


def _fill(sheet: Sheet, bar: Bar, group: Group) -> dict[str, Any]:
    """The longest bar ends at the edge of the axes, which must not cut its outline."""
    return group.fill(sheet.style.greyscale, parted=len(bar.parts) > 1) | {"clip_on": False}


def _lying(sheet: Sheet, bars: Sequence[Bar], field: str, noun: str, groups: Mapping[Value, Group]) -> None:
    numbers = [f"{bar.number:,}{bar.remark}" for bar in bars]
    right = max(map(sheet.width_of, numbers)) + GAP
    axes, size = sheet.labelled_rows([value_name(field, bar.value) for bar in bars], right=right, below=0.36)
    thickness = min(0.7, _THICKEST * sheet.figure.dpi * len(bars) / axes.bbox.height)
    for row, (bar, number) in enumerate(zip(bars, numbers, strict=True)):
        for group, start, length in segments(bar.parts, groups):
            axes.barh(row, length, thickness, start, **_fill(sheet, bar, group))
        beside(axes, number, (bar.number, row), 3, size=size, gid="number", bbox={"color": "white", "pad": 0})
    axes.set_xlim(0, bars[0].number)
    axes.set_xlabel(noun, color=MUTED)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    ruled(axes, "x")


def _standing(
    sheet: Sheet, bars: Sequence[Bar], field: str, noun: str, groups: Mapping[Value, Group], step: int
) -> None:
    bottom, top = sheet.room(0.55 * sheet.width, 1.2)
    left = MARGIN + 0.3 + sheet.width_of(f"{bars[0].number:,}")
    axes = sheet.axes(left, bottom + 0.36, MARGIN + sheet.width - GAP, top - 0.15)
    values = range(min(int(bar.value) for bar in bars), max(int(bar.value) for bar in bars) + 1, step)
    each = (sheet.width - left) / len(values)
    size = min(TYPE_SIZE, TYPE_SIZE * 0.9 * each / sheet.width_of(f"{bars[0].number:,}"))
    for bar in bars:
        for group, start, length in segments(bar.parts, groups):
            axes.bar(int(bar.value), length, 0.8 * step, start, **_fill(sheet, bar, group))
        if size >= 5:
            above = {"xytext": (0, 2), "textcoords": "offset points", "ha": "center", "annotation_clip": False}
            axes.annotate(f"{bar.number:,}", (int(bar.value), bar.number), size=size, gid="number", **above)  # type: ignore[arg-type]
    room = sheet.width_of(str(values[-1])) + GAP
    every = next(one for one in (1, 2, 5, 10, 20, 50, 100, _MOST_COLUMNS) if one * each >= room)
    ticks = [value for value in values if value // step % every == 0]
    axes.set_xticks(ticks, [*map(str, ticks)])
    axes.set(xlim=(values[0] - 0.6 * step, values[-1] + 0.6 * step), ylim=(0, bars[0].number))
    axes.set_xlabel(field_name(field), color=MUTED)
    axes.set_ylabel(noun, color=MUTED)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    ruled(axes, "y")


def bars(every: Sequence[Bar], field: str, color: str | None, noun: str, style: Style, notes: Sequence[str]) -> Picture:
    """`every` comes largest first. `noun` is what is counted, in the plural."""
    shown = every if (step := _step(every)) else every[: _most_rows(style)]
    caption = [f"The {len(shown):,} largest of {len(every):,} values are drawn."] * (len(shown) < len(every))
    if equal := sum(bar.number == shown[-1].number for bar in every[len(shown) :]):
        caption.append(f"Of the others, {equal:,} {'is' if equal == 1 else 'are'} as large as the last.")
    groups = grouped(color or "", (value for bar in shown for value in Counter(bar.parts).elements()))
    if not color:
        groups = {None: Group(0, noun)}
    texts = [field, color or "", *(bar.value for bar in shown), *(group.name for group in groups.values())]
    with new_sheet(style, [*caption, *notes], texts) as sheet:
        if color:
            sheet.legend_of_fills(color, (groups[value] for bar in shown for value in bar.parts))
        if step:
            _standing(sheet, shown, field, noun, groups, step)
        else:
            _lying(sheet, shown, field, noun, groups)
    return sheet.figure


def table(cells: Mapping[tuple[Value, ...], int], fields: Sequence[str], style: Style, notes: Sequence[str]) -> Picture:
    """The first field gives the rows and the second the columns. A cell is darker as its number is larger."""
    caption, sides = ["A darker cell has a larger number, and an empty one has none."], []
    for side, most in enumerate((_most_rows(style), int(0.55 * style.width / _LEAST_CELL))):
        sizes = Counter[Value]()
        for values, number in cells.items():
            sizes[values[side]] += number
        sides.append(in_order([value for value, _ in sizes.most_common(most)]))
        if len(sizes) > most:
            caption.append(f"The {most} largest of {len(sizes):,} {('rows', 'columns')[side]} are drawn.")
    rows, columns = sides
    labels, heads = ([value_name(field, one) for one in side] for field, side in zip(fields, sides, strict=True))
    shown = {(y, x): cells.get((row, column), 0) for y, row in enumerate(rows) for x, column in enumerate(columns)}
    shade = LinearSegmentedColormap.from_list(
        "", ["#f4f4f4", "#404040"] if style.greyscale else ["#eef5fa", COLOURS[0]]
    )
    with new_sheet(style, [*caption, *notes], [*fields, *labels, *heads]) as sheet:
        heads = [sheet.cut(head, min(1.2, 0.2 * (style.height or 6))) for head in heads]
        widest = max(map(sheet.width_of, heads))
        labelled = min(max(map(sheet.width_of, [field_name(fields[0]), *labels])), LABELS_SHARE * sheet.width)
        stand_upright = widest + 0.04 > (sheet.width - labelled - GAP) / len(columns)
        above = 0.24 + (widest if stand_upright else 0.12)
        axes, size = sheet.labelled_rows(labels, head=field_name(fields[0]), above=above)
        axes.set(xlim=(-0.5, len(columns) - 0.5), xticks=[])
        axes.spines[:].set_visible(False)
        for x, head in enumerate(heads):
            axes.text(x, -0.65, head, ha="center", va="bottom", rotation=90 * stand_upright)
        axes.set_title(field_name(fields[1]), size=TYPE_SIZE, color=MUTED, y=1, pad=72 * (above - 0.12))
        for (y, x), number in shown.items():
            depth = number / max(1, *shown.values())
            colour = shade(depth) if number else "white"
            axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=colour, edgecolor="#e4e4e4", linewidth=0.4))
            if number:
                ink = "white" if depth > 0.6 else INK
                axes.text(x, y, f"{number:,}", ha="center", va="center_baseline", size=size, color=ink, gid="number")
    return sheet.figure
