"""Writing a network for Gephi, Cytoscape or a page."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from networkx import Graph, MultiGraph

from kg.export import property_graph
from kg.pictures import ENDINGS as PICTURES
from kg.problems import KgError
from kg.store import overwriting

_XML = {".graphml": property_graph.graphml, ".gexf": property_graph.gexf}
_TYPES = {bool: "boolean", int: "long", float: "double"}


def ending_of(out: Path) -> str:
    if (ending := out.suffix.lower()) not in (known := (*_XML, ".csv", *PICTURES)) and ending:
        raise KgError(
            f"A network cannot be written as {out.name}. End the name in {', '.join(known)}, "
            "or in nothing for a folder of Cytoscape tables."
        )
    return ending


def _part(own: list[str], rows: Callable[[], Iterable[dict[str, Any]]]) -> property_graph.Part:
    found = dict.fromkeys(own, "")
    for row in rows():
        found.update(row)
    return property_graph.Part({name: _TYPES.get(type(value), "string") for name, value in found.items()}, rows)


def check(out: Path, graph: Path) -> None:
    """Refuse now what `save` would refuse, for a run that writes several files."""
    for path in [out] if ending_of(out) else [out / "nodes.csv", out / "edges.csv"]:
        overwriting.check(path, graph)


def save(network: "Graph[str]", out: Path, graph: Path | None) -> Path:
    ending, labels = ending_of(out), {node: data.get("label", node) for node, data in network.nodes(data=True)}

    def edges() -> Iterable[dict[str, Any]]:
        for number, (source, target, *key, data) in enumerate(every):
            names = {"source_label": labels[source], "target_label": labels[target]}
            ends = {"id": key[0] if key else number, "source": source, "target": target}
            yield ends | (names if ending == ".csv" else {}) | data

    every: Any = network.edges(data=True, keys=True) if isinstance(network, MultiGraph) else network.edges(data=True)
    parts = property_graph.PropertyGraph(
        _part(["id", "label"], lambda: ({"id": node} | data for node, data in network.nodes(data=True))),
        _part(["source", "target"], edges),
        network.is_directed(),
    )
    if not ending:
        with overwriting.filling(out, graph) as folder:
            property_graph.write_cytoscape_tables(parts, folder)
        return out
    with overwriting.replacing(out, graph) as path:
        if ending == ".csv":
            property_graph.write_edge_list(parts, path)
        else:
            property_graph.write_xml(_XML[ending](parts), path)
    return out
