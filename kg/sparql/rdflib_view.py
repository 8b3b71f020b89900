"""An Oxigraph store behind rdflib's interface."""

from collections.abc import Iterator
from typing import Any

import pyoxigraph
import rdflib
from oxrdflib import OxigraphStore
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID


def _plain(term: Any) -> Any:
    return rdflib.Literal(str(term)) if getattr(term, "datatype", None) == rdflib.XSD.string else term


class _Store(OxigraphStore):
    """Oxigraph types every string as xsd:string, and to rdflib that is not equal to `Literal("吳鐵成")`."""

    def triples(self, triple_pattern: Any, context: Any = None) -> Iterator[Any]:
        for (subject, predicate, value), contexts in super().triples(triple_pattern, context):
            yield (subject, predicate, _plain(value)), contexts

    def query(self, *arguments: Any, **options: Any) -> Any:
        result = super().query(*arguments, **options)
        if result.type == "SELECT":
            result.bindings = [{name: _plain(value) for name, value in row.items()} for row in result.bindings]
        elif result.graph is not None:
            triples, result.graph = result.graph, rdflib.Graph()
            result.graph += ((subject, predicate, _plain(value)) for subject, predicate, value in triples)
        return result


def view(store: pyoxigraph.Store, prefixes: dict[str, str]) -> rdflib.Graph:
    graph = rdflib.Graph(_Store(store=store), DATASET_DEFAULT_GRAPH_ID)
    for prefix, namespace in prefixes.items():
        graph.bind(prefix, namespace)
    return graph
