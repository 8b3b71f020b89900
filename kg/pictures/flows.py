"""Moves as bands, from the bodies left to the bodies joined."""

from collections import Counter
from heapq import nlargest

import networkx
import numpy

from kg.pictures import COLOURS
from kg.pictures.canvas import INK, MUTED, Picture, picture, short

Flow = tuple[str, str, int]


def _stack(sizes: Counter[str], order: list[str], height: float) -> dict[str, float]:
    """Where each body's bar begins, with the spare height spread between the bars."""
    gap, top, tops = (height - sizes.total()) / (len(order) + 1), 0.0, {}
    for body in order:
        tops[body] = top + gap
        top += gap + sizes[body]
    return tops


def draw(network: "networkx.Graph[str]", most: int) -> Picture:
    flows: list[Flow] = nlargest(most, network.edges(data="weight", default=1), key=lambda flow: flow[2])
    left: Counter[str] = Counter()
    joined: Counter[str] = Counter()
    for source, target, people in flows:
        left[source] += people
        joined[target] += people
    sources = [body for body, _ in left.most_common()]
    # Setting each target at the mean height of its sources keeps most bands from crossing.
    targets = sorted(
        joined, key=lambda body: sum(sources.index(s) * n for s, t, n in flows if t == body) / joined[body]
    )
    height, rows = 1.8 * left.total() or 1, max(len(left), len(joined))
    tops = _stack(left, sources, height), _stack(joined, targets, height)
    names = {body: short(str(network.nodes[body].get("label", body))) for body in (*left, *joined)}
    with picture(9, 1.5 + 0.34 * rows, names.values()) as figure:
        axes = figure.add_subplot()
        for side, (sizes, top) in enumerate(zip((left, joined), tops, strict=True)):
            for body, people in sizes.items():
                axes.bar(side, people, 0.015, top[body], color=INK, zorder=2)
                place = (1.02 if side else -0.02, top[body] + people / 2)
                axes.text(*place, f"{names[body]} ({people})", ha="left" if side else "right", va="center")
        across = numpy.linspace(0, 1, 50)
        for source, target, people in sorted(flows, key=lambda flow: (sources.index(flow[0]), targets.index(flow[1]))):
            start, end = tops[0][source], tops[1][target]
            edge = start + (end - start) * across**2 * (3 - 2 * across)
            colour = COLOURS[sources.index(source) % len(COLOURS)]
            axes.fill_between(across, edge, edge + people, color=colour, alpha=0.45, linewidth=0)
            tops[0][source] += people
            tops[1][target] += people
        axes.set(xlim=(-0.01, 1.01), ylim=(height, 0))
        axes.set_axis_off()
        figure.suptitle(f"{network.name}: from the body left to the body joined", size=12)
        shown = f"The {len(flows):,} largest of {network.number_of_edges():,} flows. " * (
            len(flows) < network.number_of_edges()
        )
        figure.supxlabel(f"{shown}A band is as thick as the number of people who moved.", size=9, color=MUTED)
    return figure
