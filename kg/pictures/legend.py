"""What the colours of a network's nodes stand for, in a picture or on a page."""

from typing import TYPE_CHECKING

from kg.pictures import COLOURS, NO_VALUE

if TYPE_CHECKING:
    import networkx

Groups = dict[tuple[str, str], list[str]]  # the nodes under each name and colour


def legend_of(network: "networkx.Graph[str]") -> Groups:
    """The rarer values share the last colour."""
    groups: Groups = {}
    for colour in (*COLOURS, NO_VALUE):
        nodes = [node for node in network if network.nodes[node]["color"] == colour]
        if values := {network.nodes[node].get(network.graph["color"], "no value") for node in nodes}:
            groups[values.pop() if len(values) == 1 else f"{len(values)} other values", colour] = nodes
    return groups
