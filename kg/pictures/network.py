"""A network as points and lines."""

from heapq import nlargest
from math import hypot, sqrt
from typing import Any

import networkx
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from kg.pictures import COLOURS
from kg.pictures.canvas import INK, MUTED, Picture, picture, short
from kg.pictures.layout import MOST_NODES, MOST_TIES, Point, fits_a_picture, layout
from kg.pictures.legend import Groups, legend_of
from kg.problems import KgError, counted

_MOST_ARROWS = 300
_LINES: dict[str, Any] = {"certain": "solid", "possible": "dashed", "undated": "dotted"}


def _name(axes: Axes, names: list[tuple[str, Point, float]]) -> None:
    """Each label takes the first side of its node that is free. The first in the list choose first."""
    axes.figure.draw_without_rendering()  # type: ignore[union-attr]
    taken: list[Bbox] = []
    for text, point, size in names:
        gap = sqrt(size) / 2 + 2
        for offset, ha, va in (
            ((0, gap), "center", "bottom"),
            ((0, -gap), "center", "top"),
            ((gap, 0), "left", "center"),
            ((-gap, 0), "right", "center"),
        ):
            label = axes.annotate(text, point, offset, textcoords="offset points", ha=ha, va=va, size=9, color=INK)
            box = label.get_window_extent()
            if not box.count_overlaps(taken):
                label.set_path_effects([withStroke(linewidth=2.5, foreground="white")])
                taken.append(box)
                break
            label.remove()


def _by_kind(network: "networkx.Graph[str]") -> Groups:
    kinds: dict[str, list[str]] = {}
    for node, data in network.nodes(data=True):
        kind = data.get("kind", "node")
        kinds.setdefault(data.get("concept") or kind if kind == "organization" else kind, []).append(node)
    ordered = sorted(kinds, key=lambda kind: (kind != "person", kind))
    return {(kind, COLOURS[min(number, len(COLOURS) - 1)]): kinds[kind] for number, kind in enumerate(ordered)}


def draw(network: "networkx.Graph[str]", labels: int, seed: int) -> Picture:
    if not fits_a_picture(network):
        raise KgError(
            f"{len(network):,} nodes and {network.number_of_edges():,} ties are too many for a picture, which takes "
            f"{MOST_NODES:,} and {MOST_TIES:,}. Give a period or an ego, or save as .gexf for Gephi."
        )
    at, degree, ego = layout(network, seed), dict(network.degree), network.graph.get("ego")
    first = nlargest(labels, at, lambda node: (node == ego, degree[node]))
    named = {node: short(str(network.nodes[node].get("label", node))) for node in first}
    groups = legend_of(network) if "color" in network.graph else _by_kind(network)
    scale = min(1, sqrt(40 / max(len(at), 1))) / max([*degree.values(), 1])
    sizes: dict[str, float] = {node: 12 + 260 * scale * degree[node] for node in at}
    ties = list(network.edges(data=True))
    with picture(
        9, 7, [*named.values(), network.name, *(name for name, _ in groups), network.graph.get("color", "")]
    ) as figure:
        axes = figure.add_subplot()
        widths: Any = [min(4, 0.8 * sqrt(data.get("weight", 1))) for *_, data in ties]
        lines = LineCollection(
            [(at[one], at[other]) for one, other, _ in ties],
            linewidths=widths or 1,
            linestyles=[_LINES.get(data.get("grade", ""), "solid") for *_, data in ties] or "solid",
            colors=MUTED,
            alpha=max(0.06, min(0.7, 7 / sqrt(len(ties) + 1))),
            zorder=1,
        )
        axes.add_collection(lines)
        for one, other, _ in ties if network.is_directed() and len(ties) <= _MOST_ARROWS else ():
            if hypot(at[one][0] - at[other][0], at[one][1] - at[other][1]):
                arrow = {"arrowstyle": "-|>", "color": MUTED, "linewidth": 0, "shrinkB": sqrt(sizes[other]) / 2}
                axes.annotate("", at[other], at[one], arrowprops=arrow, zorder=1)
        keys = []
        for (name, colour), members in groups.items():
            shapes = {node: "s" if network.nodes[node].get("kind") == "organization" else "o" for node in members}
            for marker in sorted({*shapes.values()}, reverse=True):
                nodes = [node for node in members if shapes[node] == marker]
                across, up = ([at[node][axis] for node in nodes] for axis in (0, 1))
                areas = [sizes[node] for node in nodes]
                axes.scatter(across, up, areas, colour, marker=marker, edgecolors="white", linewidths=0.5)
            keys.append(Line2D([], [], color=colour, marker=marker, linestyle="", label=short(name)))
        if ego in named:
            ring: Any = {"marker": "o", "markerfacecolor": "none", "color": INK, "markeredgewidth": 2, "linestyle": ""}
            axes.plot(*at[ego], markersize=sqrt(sizes[ego]) + 3, **ring)
            keys.append(Line2D([], [], label=named[ego], **ring))
        grades = {data.get("grade") for *_, data in ties}
        keys += [
            Line2D([], [], color=MUTED, linestyle=line, label=grade)
            for grade, line in _LINES.items()
            if grade in grades
        ]
        axes.margins(0.09)
        axes.set_axis_off()
        axes.set_title(f"{network.name}\n{network.graph.get('meaning', '')}".strip(), loc="left", size=12)
        axes.set_title(f"{counted(len(at), 'node')}, {counted(len(ties), 'tie')}", loc="right", size=9, color=MUTED)
        if keys:
            figure.legend(
                handles=keys,
                title=network.graph.get("color"),
                loc="outside lower center",
                ncols=min(len(keys), 6),
                frameon=False,
            )
        _name(axes, [(text, at[node], sizes[node]) for node, text in named.items()])
    return figure
