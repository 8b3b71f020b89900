"""A career as bars that show what is attested, what is possible, and what is undated."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from kg.pictures.canvas import INK, MUTED, Picture
from kg.pictures.legend import grouped
from kg.pictures.sheet import GAP, Sheet, beside, new_sheet, ruled
from kg.pictures.style import Style

_SHARE = 0.52  # of the width, for the labels


class Stint(NamedTuple):
    words: Sequence[str]  # the body, the title and the place, as far as they are known
    value: str | None  # of the field that it is coloured by
    years: str
    possible: tuple[int | None, int | None]
    certain: tuple[int, int] | None


def _label(sheet: Sheet, words: Sequence[str]) -> str:
    """The longest part is shortened first, so that a long name of a body does not hide the title."""
    widths = [sheet.width_of(one) for one in words]
    room = _SHARE * sheet.width - (len(words) - 1) * sheet.width_of(" · ")
    for number, width in enumerate(sorted(widths)):
        if width > (most := room / (len(words) - number)):
            return " · ".join(sheet.cut(one, most) for one in words)
        room -= width
    return " · ".join(words)


def draw(
    posts: list[Stint], field: str, extent: tuple[int, int] | None, style: Style, caption: Sequence[str]
) -> Picture:
    first, last = extent or (0, 1)
    groups = grouped(field, (post.value for post in posts))
    texts = [field, "·", *("".join(post.words) + post.years + groups[post.value].name for post in posts)]
    with new_sheet(style, caption, texts) as sheet:
        sheet.legend(
            [
                Patch(facecolor=MUTED, label="years attested"),
                Line2D([], [], color=INK, linewidth=0.6, label="further years that are possible"),
                Line2D([], [], color=MUTED, linewidth=0.6, linestyle=":", label="no first year is given"),
            ]
        )
        sheet.legend_of_fills(field, (groups[post.value] for post in posts))
        labels = [_label(sheet, post.words) for post in posts]
        right = max(sheet.width_of(post.years) for post in posts) + 2 * GAP
        axes, size = sheet.labelled_rows(labels, right=right + 0.1, below=0.2, share=_SHARE)
        for row, post in enumerate(posts):
            fill = groups[post.value].fill(style.greyscale)
            possible = max(post.possible[0] or first, first), min(post.possible[1] or last, last) + 1
            axes.hlines(row, *possible, INK if post.certain else MUTED, "solid" if post.certain else ":", linewidth=0.6)
            if post.certain:
                axes.barh(row, post.certain[1] + 1 - post.certain[0], 0.64, post.certain[0], zorder=3, **fill)
            # An undated post has no bar to show its colour, so each row has a patch beside its years.
            patch = 0.07 * sheet.figure.dpi / axes.bbox.width
            axes.barh(row, patch, 0.5, 1 + patch, transform=axes.get_yaxis_transform(), clip_on=False, **fill)
            beside(axes, post.years, (1, row), 13, xycoords=axes.get_yaxis_transform(), size=size, color=MUTED)
        axes.set_xlim(first, last + 1)
        ruled(axes, "x")
        axes.xaxis.set_major_formatter("{x:.0f}")
        axes.xaxis.set_visible(bool(extent))
    return sheet.figure
