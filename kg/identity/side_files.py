"""The text files beside a graph, which outlive its rebuilds."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import orjson

from kg.problems import KgError
from kg.saving import save
from kg.settings import Settings

FORMAT_VERSION = 2
_ENDINGS = (".decisions.csv", ".ids.csv", ".links.json", ".reviews.json")
T = TypeVar("T")


class SideFiles(NamedTuple):
    decisions: Path
    ids: Path
    links: Path  # proposed links, and what authorities say
    reviews: Path  # the sheets that were handed out, and which of their marks were taken in

    @classmethod
    def of(cls, graph: Path, settings: Settings) -> "SideFiles":
        decisions, ids, links, reviews = (graph.with_suffix(ending) for ending in _ENDINGS)
        return cls(settings.decisions or decisions, settings.ids or ids, links, reviews)

    @classmethod
    def noted_in(cls, graph: Path, info: Mapping[str, str]) -> "SideFiles":
        """Where the last build had them, by the graph's table `graph_info`."""
        decisions, ids = (graph.parent / info[name] if name in info else None for name in ("decisions", "ids"))
        return cls.of(graph, Settings(decisions=decisions, ids=ids))

    def relative(self, path: Path) -> str:
        """As seen from the graph's folder, so that the two can move together."""
        try:
            return Path(os.path.relpath(path, self.links.parent)).as_posix()
        except ValueError:
            return str(path.absolute())


def orphans(graph: Path) -> list[SideFiles]:
    """The sets of files in a graph's folder whose own graph is gone, as it is after renaming."""
    names = sorted({path.name.removesuffix(ending) for ending in _ENDINGS for path in graph.parent.glob(f"*{ending}")})
    gone = (graph.with_name(name + graph.suffix) for name in names if name != graph.stem)
    return [SideFiles.of(one, Settings()) for one in gone if not one.exists()]


def load_json(path: Path, parse: Callable[[dict[str, Any]], T]) -> T:
    """A file that is missing holds nothing, and one that `parse` fails on is damaged."""
    if not path.exists():
        return parse({})
    try:
        content = orjson.loads(path.read_bytes())
        if content["format_version"] > FORMAT_VERSION:
            raise KgError(f"{path} was written by a newer histkg. Upgrade histkg.")
        return parse(content)
    except (OSError, ValueError, KeyError, AttributeError, TypeError):
        raise KgError(f"{path} is damaged. Restore it, or delete it: it holds no decision of yours.") from None


def save_json(path: Path, content: dict[str, Any]) -> None:
    options = orjson.OPT_INDENT_2 | orjson.OPT_SORT_KEYS
    save(path, orjson.dumps({"format_version": FORMAT_VERSION, **content}, option=options))
