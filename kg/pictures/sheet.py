"""What all figures share: a title at the top, a caption at the foot, legends above that, and the drawing between.

Lengths are in inches from the lower left corner.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.text import Text

from kg.pictures.canvas import INK, MUTED, PALE, TYPE_SIZE, Picture, elided, picture, printable, short
from kg.pictures.legend import Group
from kg.pictures.style import PAGE_HEIGHT, Style
from kg.pictures.words import field_name, without_tags
from kg.problems import KgError

MARGIN, GAP = 0.12, 0.09
ROW = 0.2  # the height of a row with a label, where there is room
LABELS_SHARE = 0.42  # of the width, at most, for the labels of rows
_LEAST_ROW, _LEAST_DRAWING = 0.1, 0.7
_WORD = re.compile(r"[\u2e80-\U0003ffff]\W*|[^\s\u2e80-\U0003ffff]+\s*")  # Chinese may break after any character


def rows_that_fit(style: Style) -> int:
    """About how many labelled rows a figure has room for, beside its title, legend and caption."""
    return max(3, int(((style.height or PAGE_HEIGHT) - 0.6 - 9 / style.width) / (0.8 * ROW)))


class Sheet:
    def __init__(self, figure: Picture, style: Style, caption: Sequence[str]) -> None:
        self.figure, self.style, self.width = figure, style, style.width - 2 * MARGIN
        self._heading = self.text(MARGIN, 0, self._wrapped(style.title, 11), size=11, va="top", gid="title")
        self._caption = self.text(MARGIN, 0, "", size=6.5, va="top", linespacing=1.35, gid="caption")
        self.write_caption(caption)
        self.floor = MARGIN + self.size_of(self._caption)[1]  # the top of what stands under the drawing
        self._caption.set_y(self.floor)
        self.floor += GAP

    def text(self, x: float, y: float, words: str, **manner: Any) -> Text:
        return self.figure.text(x, y, words, transform=self.figure.dpi_scale_trans, **manner)

    def size_of(self, artist: Artist) -> tuple[float, float]:
        box = artist.get_window_extent()
        return box.width / self.figure.dpi, box.height / self.figure.dpi

    def width_of(self, words: str, size: float = TYPE_SIZE) -> float:
        trial = self.text(0, 0, words, size=size)
        width, _ = self.size_of(trial)
        trial.remove()
        return width

    def _wrapped(self, words: str, size: float) -> str:
        lines = [""]
        for word in _WORD.findall(printable(words)):
            if lines[-1] and self.width_of((lines[-1] + word).rstrip(), size) > self.width:
                lines.append("")
            lines[-1] += word
        return "\n".join(line.rstrip() for line in lines)

    def cut(self, words: str, width: float, size: float = TYPE_SIZE) -> str:
        """One line that is no wider."""
        whole = printable(words)
        line = elided(whole, 200)
        while len(line) > 3 and (needed := self.width_of(line, size)) > width:
            line = elided(whole, max(3, min(len(line) - 1, int(len(line) * width / needed))))
        return line

    def write_caption(self, sentences: Sequence[str]) -> None:
        """Once the drawing is placed, a caption may be replaced only by one that is no longer."""
        text = " ".join(one if one.endswith(".") else f"{one}." for one in sentences if one)
        self._caption.set_text(self._wrapped(without_tags(text), 6.5))

    def legend(self, keys: Sequence[Artist], field: str = "", **spacing: Any) -> None:
        """In as few rows as fit, and outside the drawing, where it can hide nothing."""
        for key in keys:
            key.set_label(self.cut(str(key.get_label()), self.width - 0.5))
        manner: dict[str, Any] = {"handlelength": 1.6, "handletextpad": 0.5, "columnspacing": 1.3} | spacing
        for columns in range(len(keys), 0, -1):
            legend = self.figure.legend(
                keys,
                [str(key.get_label()) for key in keys],
                title=field_name(field) or None,
                loc="lower left",
                bbox_to_anchor=(MARGIN, self.floor),
                bbox_transform=self.figure.dpi_scale_trans,
                ncols=columns,
                alignment="left",
                frameon=False,
                borderpad=0,
                borderaxespad=0,
                **manner,
            )
            width, height = self.size_of(legend)
            if width <= self.width or columns == 1:
                self.floor += height + GAP
                return
            legend.remove()

    def legend_of_fills(self, field: str, groups: Iterable[Group]) -> None:
        keys = [Patch(label=short(one.name), **one.fill(self.style.greyscale)) for one in sorted({*groups})]
        self.legend(keys, field)

    def room(self, wanted: float, least: float = _LEAST_DRAWING) -> tuple[float, float]:
        """The bottom and top of the drawing. It gets the `wanted` height, unless the user chose a size."""
        above = MARGIN + (self.size_of(self._heading)[1] + 1.5 * GAP) * bool(self.style.title)
        height = self.style.height or self.floor + max(min(wanted, PAGE_HEIGHT - self.floor - above), least) + above
        if self.style.height and height < (needed := self.floor + least + above):
            raise KgError(
                f"At this width, the figure with its legend and caption needs a height of {needed + 0.05:.1f} inches. "
                "Give a larger size, or none."
            )
        self.figure.set_size_inches(self.style.width, height)
        self._heading.set_y(height - MARGIN)
        return self.floor, height - above

    def axes(self, left: float, bottom: float, right: float, top: float) -> Axes:
        width, height = self.figure.get_size_inches()
        return self.figure.add_axes((left / width, bottom / height, (right - left) / width, (top - bottom) / height))

    def labelled_rows(
        self,
        labels: Sequence[str],
        *,
        head: str = "",
        right: float = 0,
        above: float = 0,
        below: float = 0,
        share: float = LABELS_SHARE,
    ) -> tuple[Axes, float]:
        """Axes with a row for each label, from y = 0 at the top, and the size of type that fits a row.

        `head` stands over the labels. `right`, `above` and `below` are kept free, and the labels take at
        most their `share` of the width.
        """
        around = above + below
        bottom, top = self.room(max(len(labels) * ROW, 1) + around, len(labels) * _LEAST_ROW + around)
        size = min(TYPE_SIZE, 0.85 * 72 * (top - bottom - around) / len(labels))
        lines = [self.cut(label, share * self.width, size) for label in (head, *labels)]
        left = MARGIN + max(self.width_of(line, size) for line in lines) + GAP
        axes = self.axes(left, bottom + below, MARGIN + self.width - right, top - above)
        axes.set(ylim=(len(labels) - 0.5, -0.5), yticks=[])
        for row, line in enumerate(lines, -1):
            colour = MUTED if row < 0 else INK
            beside(axes, line, (0, row), -4, size=size, color=colour, xycoords=axes.get_yaxis_transform(), gid="row")
        return axes, size


def beside(axes: Axes, words: str, point: tuple[float, float], shift: float, **manner: Any) -> Text:
    """Text that begins so many points to the right of a point, or ends so many to its left."""
    side = "left" if shift > 0 else "right"
    return axes.annotate(
        words, point, (shift, 0), textcoords="offset points", ha=side, va="center", annotation_clip=False, **manner
    )


def ruled(axes: Axes, direction: Any) -> None:
    """No frame, and pale lines at the whole numbers of the x or y axis."""
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelsize=TYPE_SIZE, labelcolor=MUTED)
    axes.locator_params(direction, integer=True, steps=[1, 2, 5, 10], nbins="auto", min_n_ticks=1)
    axes.grid(axis=direction, color=PALE, linewidth=0.5)
    axes.set_axisbelow(True)


@contextmanager
def new_sheet(style: Style, caption: Sequence[str], texts: Iterable[str]) -> Iterator[Sheet]:
    """`texts` are the labels and the legend's words, for which fonts are found."""
    with picture(style.width, style.height or PAGE_HEIGHT, [style.title, *caption, *texts]) as figure:
        yield Sheet(figure, style, caption)
