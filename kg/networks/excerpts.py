"""As much of a large network as a screen can show."""

from collections import defaultdict
from typing import Any, NamedTuple

from kg.networks.results import Network
from kg.questions.filters import GRADES

_RANKS = {grade: rank for rank, grade in enumerate(GRADES)}


class NetworkTie(NamedTuple):
    source: str
    target: str
    data: dict[str, Any]


def strongest_first(network: Network) -> list[NetworkTie]:
    """The ego's own ties, then the surer, then the heavier."""
    ego = network.graph.get("ego")
    return sorted(
        map(NetworkTie._make, network.edges(data=True)),
        key=lambda tie: (ego not in tie[:2], _RANKS.get(tie.data.get("grade", ""), 0), -tie.data.get("weight", 1)),
    )


def _most_tied(network: Network, most: int) -> list[str]:
    """A node comes with a neighbour, so that none seems to have no ties unless that is so."""
    degree, ego = dict(network.degree), network.graph.get("ego")
    neighbours = network.to_undirected(as_view=True).adj
    chosen: dict[str, None] = {}
    for node in sorted(degree, key=lambda node: (node != ego, -degree[node])):
        is_alone = bool(neighbours[node]) and not any(other in chosen for other in neighbours[node])
        added = [node, max(neighbours[node], key=degree.__getitem__)] if is_alone else [node]
        if len(chosen) + len(added) <= most:
            chosen |= dict.fromkeys(added)
        if len(chosen) == most:
            break
    return [*chosen]


def excerpt(network: Network, ties: list[NetworkTie], most_nodes: int, most_ties: int) -> Network:
    """The most tied nodes. Of `ties`, strongest first, each node keeps its first, then its second, and so on."""
    nodes, ego = _most_tied(network, most_nodes), network.graph.get("ego")
    kept = type(network)(**network.graph)
    kept.add_nodes_from((node, network.nodes[node]) for node in nodes)
    seen, turns = defaultdict[str, int](int), []
    for tie in ties:
        if tie.source in kept and tie.target in kept:
            turns.append((0 if ego in tie[:2] else min(seen[tie.source], seen[tie.target]), tie))
            seen[tie.source] += 1
            seen[tie.target] += 1
    kept.add_edges_from(tie for _, tie in sorted(turns, key=lambda pair: pair[0])[:most_ties])
    return kept
