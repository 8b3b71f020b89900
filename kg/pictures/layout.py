"""Where the nodes of a network go."""

from math import sqrt
from typing import Any

import networkx
import numpy
import rustworkx

type Point = tuple[float, float]
CROWD = 70  # nodes. A larger component has a crowded core


def _sprung(network: networkx.Graph[str], part: list[str], seed: int) -> Any:
    """The points of one component, each coordinate from -1 to 1."""
    if len(part) == 1:
        return numpy.zeros((1, 2))
    quick: rustworkx.PyGraph[str, None] = rustworkx.PyGraph(multigraph=False)
    numbers = dict(zip(part, quick.add_nodes_from(part), strict=True))
    quick.add_edges_from_no_data([(numbers[one], numbers[other]) for one, other in network.edges(part) if one != other])
    sprung = rustworkx.spring_layout(quick, seed=seed, num_iter=300, k=2 / sqrt(len(part)))
    points = numpy.array([sprung[number] for number in numbers.values()])
    if len(part) > CROWD:
        # Springs crowd the core and fling out the fringe. Moving each node towards where it would be in an evenly
        # filled disc opens the core, and keeps the order from the middle outwards.
        points -= numpy.median(points, axis=0)
        far = numpy.hypot(*points.T).clip(1e-9)
        even = numpy.sqrt((far.argsort().argsort() + 0.5) / len(part))
        points *= ((0.7 * even + 0.3 * far / far.max()) / far)[:, None]
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return points / abs(points).max()


def _in_rows(sides: list[float], width: float) -> tuple[list[Point], Point]:
    """The upper left corners of squares that are set in rows, the largest first, and the extent of them all."""
    corners, x, y, row_height, widest = [], 0.0, 0.0, 0.0, 0.0
    for side in sides:
        if x and x + side > width:
            x, y, row_height = 0, y + row_height, 0
        corners.append((x, y))
        x, row_height, widest = x + side, max(row_height, side), max(widest, x + side)
    return corners, (widest, y + row_height)


def layout(network: networkx.Graph[str], seed: int = 0, shape: float = 1.5) -> dict[str, Point]:
    """Each component is laid out by springs in a square of its own. The squares are set in rows, so as to fill a frame
    that is `shape` times as wide as it is high.
    """
    order = {node: number for number, node in enumerate(network)}
    components = networkx.connected_components(network.to_undirected(as_view=True))
    parts = sorted((sorted(part, key=order.__getitem__) for part in components), key=len, reverse=True)
    if not (sides := [len(part) ** 0.55 + 0.6 for part in parts]):
        return {}
    tried = (_in_rows(sides, width) for width in numpy.geomspace(sides[0], sum(sides) + 1, 60))
    corners, _ = min(tried, key=lambda rows: max(rows[1][0] / shape, rows[1][1]))
    positions: dict[str, Point] = {}
    for part, side, (x, y) in zip(parts, sides, corners, strict=True):
        points = _sprung(network, part, seed) * (side - 1) / 2 + (x + side / 2, -y - side / 2)
        positions |= dict(zip(part, map(tuple, points.tolist()), strict=True))
    return positions


def fitted(points: Any, radii: Any, frame: Point, margin: Point) -> Any:
    """Points spread over a frame, and pushed apart until their circles no longer cover one another."""
    inner, spans = numpy.subtract(frame, 2 * numpy.array(margin)), numpy.ptp(points, axis=0).clip(1e-9)
    scales = (inner / spans).clip(max=1.5 * min(inner / spans))  # more stretching than this would distort
    points = (points - (points.min(axis=0) + points.max(axis=0)) / 2) * scales + numpy.divide(frame, 2)
    apart = radii[:, None] + radii + 1.2
    for step in range(80):
        if step % 10 == 0:  # only neighbours can collide, and they change slowly
            x, y = points.T
            one, other = numpy.nonzero(numpy.triu(numpy.hypot(x[:, None] - x, y[:, None] - y) < 2.5 * apart, 1))
        between = points[one] - points[other] + 1e-6
        distance = numpy.hypot(*between.T)
        push = between * (0.4 * (apart[one, other] - distance).clip(0) / distance)[:, None]
        numpy.add.at(points, one, push)
        numpy.add.at(points, other, -push)
        points = points.clip(radii[:, None] + 1, frame - radii[:, None] - 1)
    return points
