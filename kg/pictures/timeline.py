"""A career as bars that show what is attested, what is possible, and what is undated."""

from typing import Any, NamedTuple

from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from kg.pictures import COLOURS
from kg.pictures.canvas import MUTED, Picture, picture, short
from kg.problems import KgError

_MOST_POSTS = 300
_UNDATED: dict[str, Any] = {"facecolor": "none", "edgecolor": MUTED, "hatch": "////", "linewidth": 0, "alpha": 0.5}


class Bar(NamedTuple):
    label: str
    kind: str
    years: str
    possible: tuple[int | None, int | None]
    certain: tuple[int, int] | None


def draw(title: str, posts: list[Bar], kinds: list[str], extent: tuple[int, int] | None) -> Picture:
    if not 0 < len(posts) <= _MOST_POSTS:
        raise KgError(f"{title} has {len(posts):,} posts and studies. A timeline needs 1 to {_MOST_POSTS}.")
    first, last = extent or (0, 1)
    colours = dict(zip(kinds, COLOURS, strict=False))
    with picture(9, 1.3 + 0.32 * len(posts), [title, *(post.label for post in posts)]) as figure:
        axes = figure.add_subplot()
        for row, post in enumerate(posts):
            start, end = post.possible[0] or first, post.possible[1] or last
            manner = {"color": colours[post.kind], "alpha": 0.22, "linewidth": 0} if post.certain else _UNDATED
            axes.barh(row, end + 1 - start, 0.62, start, **manner)
            if post.certain:
                start, end = post.certain
                axes.barh(row, end + 1 - start, 0.62, start, color=colours[post.kind])
        axes.set_yticks(range(len(posts)), [short(post.label) for post in posts])
        axes.set(xlim=(first, last + 1), ylim=(len(posts) - 0.4, -0.6), axisbelow=True)
        axes.secondary_yaxis("right").set_ticks(range(len(posts)), [post.years for post in posts], color=MUTED)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter("{x:.0f}")
        axes.xaxis.set_visible(bool(extent))
        axes.grid(axis="x", color="#e4e7eb")
        for one in (axes, *axes.child_axes):
            one.spines[:].set_visible(False)
            one.tick_params(length=0)
        axes.set_title(short(title), loc="left", size=13)
        keys = [
            *(Patch(color=colour, label=f"{kind}, attested") for kind, colour in colours.items()),
            Patch(color=COLOURS[0], alpha=0.22, linewidth=0, label="possible"),
            Patch(**_UNDATED, label="undated"),
        ]
        figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
    return figure
