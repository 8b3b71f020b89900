"""Where the nodes of a network go."""

from math import sqrt

import networkx
import rustworkx

Point = tuple[float, float]
MOST_NODES, MOST_TIES = 2000, 50_000


def fits_a_picture(network: "networkx.Graph[str]") -> bool:
    return len(network) <= MOST_NODES and network.number_of_edges() <= MOST_TIES


def layout(network: "networkx.Graph[str]", seed: int = 0) -> dict[str, Point]:
    """Each component is laid out by springs in a square of its own, and the squares are set in rows."""
    order = {node: number for number, node in enumerate(network)}
    undirected = network.to_undirected(as_view=True)
    parts = sorted((sorted(part, key=order.__getitem__) for part in networkx.connected_components(undirected)), key=len)
    width = 1.3 * sqrt(sum((sqrt(len(part)) + 0.3) ** 2 for part in parts))
    positions, x, y, row_height = {}, 0.0, 0.0, 0.0
    for part in reversed(parts):
        quick: rustworkx.PyGraph[str, None] = rustworkx.PyGraph(multigraph=False)
        numbers = dict(zip(part, quick.add_nodes_from(part), strict=True))
        quick.add_edges_from_no_data(
            [(numbers[one], numbers[other]) for one, other in network.edges(part) if one != other]
        )
        sprung = rustworkx.spring_layout(quick, seed=seed, num_iter=300, k=2 / sqrt(len(part)))
        side = sqrt(len(part)) + 0.3
        if x and x + side > width:
            x, y, row_height = 0, y + row_height, 0
        for node, number in numbers.items():
            across, up = sprung[number] if len(part) > 1 else (0, 0)
            reach = (side - 1) / 2
            positions[node] = (x + side / 2 + across * reach, -(y + side / 2 + up * reach))
        x, row_height = x + side, max(row_height, side)
    return positions
