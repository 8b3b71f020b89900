"""The measures that historians report, as docs/reference/networks.md defines them."""

from typing import Any

import networkx
import rustworkx

from kg.problems import KgError

COLUMNS = [
    "id",
    "label",
    "kind",
    "degree",
    "strength",
    "betweenness",
    "eigenvector",
    "cutpoint",
    "component",
    "community",
]


def _simple(network: networkx.Graph[str]) -> networkx.Graph[int]:
    """Undirected, with no loops, and parallel ties summed. Nodes are numbers, so no result depends on hashing."""
    numbers = {node: number for number, node in enumerate(network)}
    weights: dict[tuple[int, int], float] = {}
    for one, other, weight in network.edges(data="weight", default=1):
        low, high = numbers[one], numbers[other]
        if low != high:
            pair = (low, high) if low < high else (high, low)
            weights[pair] = weights.get(pair, 0) + weight
    simple: networkx.Graph[int] = networkx.empty_graph(len(numbers))
    simple.add_weighted_edges_from((*pair, weight) for pair, weight in weights.items())
    return simple


def _numbered(groups: list[set[int]]) -> dict[int, int]:
    """The largest group is number 1."""
    ordered = sorted(groups, key=lambda group: (-len(group), min(group)))
    return {node: number for number, group in enumerate(ordered, 1) for node in group}


def measure(network: networkx.Graph[str], seed: int) -> list[tuple[Any, ...]]:
    if not network:
        return []
    simple = _simple(network)
    quick: rustworkx.PyGraph[int, None] = rustworkx.PyGraph()
    quick.add_nodes_from(list(simple))
    quick.add_edges_from_no_data(list(simple.edges))
    component = _numbered(list(networkx.connected_components(simple)))
    largest = quick.subgraph([node for node in simple if component[node] == 1])
    try:
        settled = rustworkx.eigenvector_centrality(largest, max_iter=1_000_000, tol=1e-11)
    except rustworkx.FailedToConverge:
        raise KgError("Eigenvector centrality does not settle on this network. Measure a part of it.") from None
    eigenvector = {largest[node]: value for node, value in settled.items()}
    betweenness = rustworkx.betweenness_centrality(quick)
    cutpoints = set(networkx.articulation_points(simple))
    community = _numbered(networkx.community.louvain_communities(simple, seed=seed))
    rows = [
        (
            node,
            data.get("label"),
            data.get("kind"),
            simple.degree(n),
            simple.degree(n, "weight"),
            round(betweenness[n], 10),
            round(eigenvector.get(n, 0.0), 10),
            n in cutpoints,
            component[n],
            community[n],
        )
        for n, (node, data) in enumerate(network.nodes.items())
    ]
    return sorted(rows, key=lambda row: -row[3])
