"""A network as points and lines."""

from collections import Counter
from collections.abc import Sequence
from heapq import nlargest
from math import ceil, hypot, sqrt
from typing import Any

import networkx
import numpy
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from kg.pictures.canvas import INK, MUTED, PALE, Picture, short
from kg.pictures.labels import NO_ROOM, Label, place
from kg.pictures.layout import CROWD, fitted, layout
from kg.pictures.legend import Group, grouped, node_groups
from kg.pictures.sheet import GAP, MARGIN, Sheet, new_sheet
from kg.pictures.style import PAGE_HEIGHT, Style
from kg.pictures.words import field_name
from kg.problems import counted

_MOST_NAMED, _MOST_NUMBERED = 120, 30
_MOST_ALONE = 10  # more nodes with no tie are counted in the caption, and not drawn
_MOST_ARROWS = 600
_NUMBERED_RADIUS, _WIDEST_BUNDLE = 4.6, 6  # points
_KEY_LINE = 0.135  # inches
_LINES: dict[str, Any] = {"certain": "solid", "possible": (0, (4, 2)), "undated": (0, (1, 2))}
_DASHES = (
    "solid",
    (0, (4, 1.5)),
    (0, (1, 1)),
    (0, (4, 1, 1, 1)),
    (0, (8, 2)),
    (0, (2, 2)),
    (0, (1, 3)),
    (0, (2, 1, 1, 3)),
)
_GREYS, _SHAPES = ("#333333", "#aaaaaa", "white"), ("D", "v")
type Node = str


def _marker(group: Group, is_body: bool, greyscale: bool) -> dict[str, Any]:
    """Bodies are square. In greyscale there are only three greys, so further groups have further shapes."""
    shape = "s" if is_body else "o"
    if not greyscale:
        return {"marker": shape, "mfc": group.colour, "mec": "white" if group.has_value else MUTED, "mew": 0.3}
    if not group.has_value:
        return {"marker": shape, "mfc": PALE, "mec": "#999999", "mew": 0.3}
    turn, grey = divmod(group.rank, len(_GREYS))
    return {"marker": (shape, *_SHAPES)[turn], "mfc": _GREYS[grey], "mec": "black", "mew": 0.4}


def _radii(degrees: Any, frame: tuple[float, float]) -> Any:
    """In points. Areas grow with the number of ties, and together take a small part of the frame."""
    areas = 1 + 11 * degrees / max(degrees.max(), 4)
    return numpy.sqrt(areas * min(0.07 * frame[0] * frame[1] / areas.sum() / numpy.pi, 3.5))


def _key(sheet: Sheet, entries: list[str]) -> None:
    """The names of the numbered nodes, in columns."""
    widest = min(max(sheet.width_of(entry, 7) for entry in entries) + 0.3, sheet.width / 2, 2.08)
    rows = ceil(len(entries) / (columns := int(sheet.width / widest)))
    for number, entry in enumerate(entries):
        column, row = divmod(number, rows)
        x, y = MARGIN + 0.14 + column * sheet.width / columns, sheet.floor + (rows - 1 - row) * _KEY_LINE + 0.03
        name, _, ties = entry.rpartition(" ")
        room = sheet.width / columns - 0.24 - sheet.width_of(f" {ties}", 7)
        sheet.text(x, y, str(number + 1), size=7, ha="right", color=MUTED)
        sheet.text(x + 0.05, y, f"{sheet.cut(name, room, 7)} {ties}", size=7, gid="key")
    sheet.floor += rows * _KEY_LINE + GAP


def _sorts_of_tie(ties: list[dict[str, Any]]) -> tuple[list[str], dict[str, Any]]:
    """What each tie is called in the legend, and the line for each name: by relation if all have one, else by grade."""
    if ties and all("relation" in tie for tie in ties):
        groups = grouped("relation", (tie["relation"] for tie in ties))
        lines = {field_name(one.name): _DASHES[one.rank] for one in sorted({*groups.values()}) if one.has_value}
        return [field_name(groups[tie["relation"]].name) for tie in ties], lines
    names = [f"{tie.get('grade')} tie" for tie in ties]
    return names, {name: line for grade, line in _LINES.items() if (name := f"{grade} tie") in names}


def _too_small_to_draw(components: list[set[Node]], most: int) -> list[set[Node]]:
    """Many nodes with no tie say nothing. Nor do many pairs, if they leave no room to name the larger families."""
    largest, least = max(map(len, components), default=0), 1
    if sum(len(one) == 1 for one in components) > _MOST_ALONE:
        least = 2
    while largest <= CROWD and sum(len(one) for one in components if len(one) >= least) > most:
        least += 1
    return [one for one in components if len(one) < min(least, largest)]


def _side_by_side(points: Any, pairs: Any) -> Any:
    """The ends of each tie. Ties between the same two nodes are moved apart, or their broken lines would look whole."""
    ends, keys = points[pairs], [*map(tuple, numpy.sort(pairs).tolist())]
    sizes, seen = Counter(keys), Counter[tuple[int, ...]]()
    for number, key in enumerate(keys):
        if sizes[key] > 1:
            x, y = points[key[1]] - points[key[0]]
            gap = min(3, _WIDEST_BUNDLE / (sizes[key] - 1))
            ends[number] += numpy.array([y, -x]) / max(hypot(x, y), 1e-9) * gap * (seen[key] - (sizes[key] - 1) / 2)
            seen[key] += 1
    return ends


def _ties(axes: Axes, ties: list[dict[str, Any]], ends: Any, end_radii: Any, degrees: Any, directed: bool) -> None:
    """Many ties are pale, but those of a node with few would then be lost in print. `degrees` are of both ends."""
    alpha = (0.5 / degrees.min(axis=1)).clip(max(0.04, min(0.9, 45 / len(ties) ** 0.67)))
    widths = [min(2.5, (0.4 if len(ties) > 300 else 0.6) * sqrt(tie.get("weight", 1))) for tie in ties]
    sorts, lines = _sorts_of_tie(ties)
    styles = [lines.get(sort, "solid") for sort in sorts]
    colours = to_rgba_array([MUTED] * len(ties), alpha)
    axes.add_collection(LineCollection(ends, linewidths=widths, linestyles=styles, colors=colours, zorder=1))
    if directed and len(ties) <= _MOST_ARROWS:
        way = ends[:, 1] - ends[:, 0]
        way /= numpy.hypot(*way.T).clip(1e-9)[:, None]
        tip, across = ends[:, 1] - way * end_radii[:, None], way[:, ::-1] * (0.3, -0.3)
        length = 3 if len(ties) > 100 else 5
        heads = numpy.stack([tip, tip - length * (way + across), tip - length * (way - across)], axis=1)
        axes.add_collection(PolyCollection(list(heads), facecolors=MUTED, linewidths=0, zorder=1))


def _node(axes: Axes, point: Any, radius: float, marker: dict[str, Any], number: int) -> None:
    """Every shape stays within the radius."""
    size = radius * (2 if marker["marker"] == "o" else sqrt(2))
    axes.add_line(Line2D(*point[:, None], markersize=size, gid="node", **marker))
    if number:
        is_dark = numpy.dot(to_rgb(marker["mfc"]), (0.3, 0.59, 0.11)) < 0.55
        text = axes.text(
            point[0],
            point[1],
            str(number),
            size=5.5,
            ha="center",
            va="center_baseline",
            color="white" if is_dark else INK,
        )
        if marker["marker"] == "v":  # too narrow for two digits
            text.set_path_effects([withStroke(linewidth=1.5, foreground=marker["mfc"])])


def _legends(sheet: Sheet, network: networkx.Graph[str], groups: dict[Node, Group], bodies: set[Node]) -> None:
    def key(label: str, **manner: Any) -> Line2D:
        manner = {"linestyle": "", "markersize": 6, **manner}
        return Line2D([], [], label=label, **manner)

    _, lines = _sorts_of_tie([tie for *_, tie in network.edges(data=True)])
    signs = [key(name, color=MUTED, linestyle=line, linewidth=0.9) for name, line in lines.items()]
    sizes, of_bodies = Counter(groups.values()), Counter(groups[node] for node in bodies)
    if any(0 < of_bodies[group] < size for group, size in sizes.items()):
        signs.append(key("a square is a body", marker="s", mfc="none", mec=MUTED))
    if (ego := network.graph.get("ego")) in groups:
        signs.append(key(short(network.nodes[ego].get("label", ego)), marker="o", mfc="none", mec=INK, markersize=8))
    sheet.legend(signs, handlelength=2.2)
    if len(sizes) > 1 or "color" in network.graph:
        keys = [
            key(short(group.name), **_marker(group, of_bodies[group] == size, sheet.style.greyscale))
            for group, size in sorted(sizes.items())
        ]
        sheet.legend(keys, network.graph.get("color", ""), handlelength=1)


def draw(network: networkx.Graph[str], style: Style, notes: Sequence[str], labels: int | None, seed: int) -> Picture:
    degree, ego = dict(network.degree), network.graph.get("ego")
    components = list(networkx.connected_components(network.to_undirected(as_view=True)))
    page_share = min(style.width * (style.height or PAGE_HEIGHT) / 50, 1)
    small = _too_small_to_draw(components, int(_MOST_NAMED * page_share))
    shown = network.copy()
    shown.remove_nodes_from(node for one in small for node in one)
    groups = {node: group for node, group in node_groups(network).items() if node in shown}
    bodies = {node for node in groups if network.nodes[node].get("kind") in ("organization", "work")}
    # Names would hide a crowded core, so there the nodes get numbers, and a key gives the names.
    is_crowded = any(len(one) > CROWD for one in components)
    if labels is None:
        labels = int(_MOST_NUMBERED * page_share) if is_crowded else _MOST_NAMED
    first = nlargest(labels, groups, lambda node: (node == ego, degree[node]))
    naming = "unit_name" if network.graph.get("kind") == "hierarchy" and not is_crowded else "label"
    names = {
        node: short(str(network.nodes[node].get(naming, network.nodes[node].get("label", node)))) for node in first
    }

    caption = [f"{counted(len(network), 'node')} and {counted(network.number_of_edges(), 'tie')}."]
    if small:
        size = max(map(len, small))
        which = "with no tie" if size == 1 else f"in {counted(len(small), 'separate group')} of at most {size}"
        caption.append(f"Not drawn: {counted(len(network) - len(shown), 'node')} {which}.")
    if network.number_of_edges():
        caption.append("A larger node has more ties.")
    if naming == "unit_name":
        caption.append("An arrow leads from a unit to its parent, whose name is left off the unit's.")
    if network.graph.get("kind") == "kinship":
        caption.append("An arrow leads from a person to their father, brother or other relative.")
    if names and is_crowded:
        caption.append(f"The {len(names):,} with most ties are numbered, and listed with their number of ties.")
    elif names and len(names) < len(groups):
        caption.append(f"Only the {len(names):,} with most ties are named.")
    caption = [*notes[:1], *caption, *notes[1:]]
    texts = [*names.values(), *(group.name for group in groups.values()), network.graph.get("color", "")]
    texts += {tie.get("relation", "") for *_, tie in shown.edges(data=True)}
    with new_sheet(style, caption + [NO_ROOM] * (not is_crowded), texts) as sheet:
        if is_crowded and names:
            _key(sheet, [f"{name} ({degree[node]:,})" for node, name in names.items()])
        _legends(sheet, shown, groups, bodies)
        bottom, top = sheet.room(min(1.1 * sheet.width, 1.8 + 0.6 * sqrt(len(groups))))
        axes, frame = sheet.axes(MARGIN, bottom, MARGIN + sheet.width, top), (72 * sheet.width, 72 * (top - bottom))
        axes.set(xlim=(0, frame[0]), ylim=(0, frame[1]))  # so the coordinates are in points
        axes.set_axis_off()
        if not groups:
            return sheet.figure

        at = layout(shown, seed, frame[0] / frame[1])
        index = {node: number for number, node in enumerate(at)}
        markers = [_marker(groups[node], node in bodies, style.greyscale) for node in at]
        radii = _radii(degrees := numpy.array([degree[node] for node in at]), frame)
        radii = radii.clip([_NUMBERED_RADIUS if is_crowded and node in names else 1 for node in at])
        radii *= [1 if marker["marker"] == "o" else 1.2 for marker in markers]  # for about the same area as a circle
        reach = radii + [2.5 * (node == ego) for node in at]
        margin = (6, 6) if is_crowded else (0.07 * frame[0], min(20, 0.1 * frame[1]))
        points = fitted(numpy.array([*at.values()]), reach, frame, margin)
        ties = list(shown.edges(data=True))
        pairs = numpy.array([(index[one], index[other]) for one, other, _ in ties], dtype=int).reshape(-1, 2)
        if ties:
            ends = _side_by_side(points, pairs)
            _ties(axes, [tie for *_, tie in ties], ends, reach[pairs[:, 1]], degrees[pairs], network.is_directed())
        for node, number in index.items():
            rank = first.index(node) + 1 if is_crowded and node in names else 0
            _node(axes, points[number], radii[number], markers[number], rank)
        if ego in index:
            axes.plot(*points[index[ego]], marker="o", markersize=2 * reach[index[ego]], mfc="none", mec=INK)
        if not is_crowded:
            wanted = [Label(index[node], name) for node, name in names.items()]
            if place(axes, points, reach, wanted, points[pairs]) == len(wanted):
                sheet.write_caption(caption)
    return sheet.figure
