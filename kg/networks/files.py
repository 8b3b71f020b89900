"""Writing a network for Gephi, Cytoscape or a page."""

from collections.abc import Iterable
from itertools import chain, islice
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


def _types(own: list[str], rows: Iterable[dict[str, Any]]) -> dict[str, str]:
    found = dict.fromkeys(own, "")
    for row in rows:
        found.update(row)
    return {name: _TYPES.get(type(value), "string") for name, value in found.items()}


def check(out: Path, graph: Path) -> None:
    """Refuse now what `save` would refuse, for a run that writes several files."""
    for path in [out] if ending_of(out) else [out / "nodes.csv", out / "edges.csv"]:
        overwriting.check(path, graph)


def save(network: Graph[str], out: Path, graph: Path | None) -> Path:
    ending, labels = ending_of(out), {node: data.get("label", node) for node, data in network.nodes(data=True)}

    def nodes() -> Iterable[dict[str, Any]]:
        return ({"id": node} | data for node, data in network.nodes(data=True))

    def edges() -> Iterable[dict[str, Any]]:
        for number, edge in enumerate(every):
            source, target = edge[:2]
            row = {"id": edge[2] if has_keys else number, "source": source, "target": target}
            if ending == ".csv":
                row["source_label"], row["target_label"] = labels[source], labels[target]
            row.update(edge[-1])
            yield row

    has_keys = network.is_multigraph()
    every: Any = network.edges(data=True, keys=True) if isinstance(network, MultiGraph) else network.edges(data=True)
    # Any one row shows the columns that are added here, and the ties' own attributes show the rest.
    edge_types = _types(["source", "target"], chain(islice(edges(), 1), (edge[-1] for edge in every)))
    parts = property_graph.PropertyGraph(
        property_graph.Elements(_types(["id", "label"], nodes()), nodes),
        property_graph.Elements(edge_types, edges),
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
