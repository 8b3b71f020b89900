"""A career as bars that show what is attested, what is possible, and what is undated."""

from typing import TYPE_CHECKING, Any

from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from kg.pictures.canvas import COLOURS, MUTED, Picture, picture, short
from kg.problems import KgError

if TYPE_CHECKING:
    from kg.questions.people import Person

_MOST_POSTS = 300
_UNDATED: dict[str, Any] = {"facecolor": "none", "edgecolor": MUTED, "hatch": "////", "linewidth": 0, "alpha": 0.5}


def draw(person: "Person") -> Picture:
    posts = person.posts
    if not 0 < len(posts) <= _MOST_POSTS:
        raise KgError(f"{person.label} has {len(posts):,} posts and degrees. A timeline needs 1 to {_MOST_POSTS}.")
    first, last = person.extent or (0, 1)
    with picture(9, 1.3 + 0.32 * len(posts), [person.label, *(post.label for post in posts)]) as figure:
        axes = figure.add_subplot()
        for row, post in enumerate(posts):
            colour = COLOURS[post.type == "degree"]
            start, end = post.possible_from or first, post.possible_until or last
            manner = {"color": colour, "alpha": 0.22, "linewidth": 0} if post.first_year else _UNDATED
            axes.barh(row, end + 1 - start, 0.62, start, **manner)
            if post.first_year and post.certain_until:
                axes.barh(row, post.certain_until + 1 - post.first_year, 0.62, post.first_year, color=colour)
        axes.set_yticks(range(len(posts)), [short(post.label) for post in posts])
        axes.set(xlim=(first, last + 1), ylim=(len(posts) - 0.4, -0.6), axisbelow=True)
        axes.secondary_yaxis("right").set_ticks(range(len(posts)), [post.years for post in posts], color=MUTED)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter("{x:.0f}")
        axes.xaxis.set_visible(bool(person.extent))
        axes.grid(axis="x", color="#e4e7eb")
        for one in (axes, *axes.child_axes):
            one.spines[:].set_visible(False)
            one.tick_params(length=0)
        axes.set_title(short(person.label), loc="left", size=13)
        keys = [
            Patch(color=COLOURS[0], label="post, attested"),
            Patch(color=COLOURS[1], label="degree, attested"),
            Patch(color=COLOURS[0], alpha=0.22, linewidth=0, label="possible"),
            Patch(**_UNDATED, label="undated"),
        ]
        figure.legend(handles=keys, loc="outside lower center", ncols=4, frameon=False)
    return figure
