"""histkg: annotations of historical sources as a property graph, RDF and SPARQL answers."""

from importlib import import_module
from typing import TYPE_CHECKING

from kg.resources import VERSION

if TYPE_CHECKING:
    from kg.dates import DateError, Dating, parse_date
    from kg.graph import Endpoint, Graph, IncompleteGraph, build, check, convert, open
    from kg.problems import KgError

__version__ = VERSION
__all__ = [
    "DateError",
    "Dating",
    "Endpoint",
    "Graph",
    "IncompleteGraph",
    "KgError",
    "build",
    "check",
    "convert",
    "open",
    "parse_date",
]

_HOMES = {"DateError": "dates", "Dating": "dates", "parse_date": "dates", "KgError": "problems"}


def __getattr__(name: str) -> object:
    """Each name is imported on first use, so that a command loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'kg' has no attribute '{name}'")
    globals()[name] = found = getattr(import_module(f"kg.{_HOMES.get(name, 'graph')}"), name)
    return found


def __dir__() -> list[str]:
    return __all__
