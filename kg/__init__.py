"""histkg: annotations of historical sources as a property graph, RDF and SPARQL answers."""

from importlib import import_module
from typing import TYPE_CHECKING

from kg.resources import VERSION

if TYPE_CHECKING:
    from kg.corpus import IncompleteGraph, agreement, build, check, convert, example, score, tag, train
    from kg.dates import DateError, Dating, parse_date
    from kg.graph import Endpoint, Graph, open
    from kg.problems import KgError

__version__ = VERSION
__all__ = [
    "DateError",
    "Dating",
    "Endpoint",
    "Graph",
    "IncompleteGraph",
    "KgError",
    "agreement",
    "build",
    "check",
    "convert",
    "example",
    "open",
    "parse_date",
    "score",
    "tag",
    "train",
]

_HOMES = {
    name: module
    for module, names in {
        "corpus": ("IncompleteGraph", "agreement", "build", "check", "convert", "example", "score", "tag", "train"),
        "dates": ("DateError", "Dating", "parse_date"),
        "graph": ("Endpoint", "Graph", "open"),
        "problems": ("KgError",),
    }.items()
    for name in names
}


def __getattr__(name: str) -> object:
    """Each name is imported on first use, so that a command loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'kg' has no attribute '{name}'")
    globals()[name] = found = getattr(import_module(f"kg.{_HOMES[name]}"), name)
    return found


def __dir__() -> list[str]:
    return __all__
