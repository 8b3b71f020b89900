"""The text files beside a graph, which outlive its rebuilds."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

from kg.formats.inputs import BESIDE_A_GRAPH
from kg.identity import register
from kg.problems import KgError, counted
from kg.saving import save
from kg.settings import Settings

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

FORMAT_VERSION = 2


class SideFiles(NamedTuple):
    decisions: Path
    ids: Path
    links: Path  # proposed links, and what authorities say
    reviews: Path  # the sheets that were handed out, and which of their marks were taken in

    @classmethod
    def of(cls, graph: Path, settings: Settings) -> SideFiles:
        decisions, ids, links, reviews = (graph.with_suffix(ending) for ending in BESIDE_A_GRAPH)
        return cls(settings.decisions or decisions, settings.ids or ids, links, reviews)

    @classmethod
    def noted_in(cls, graph: Path, info: Mapping[str, str]) -> SideFiles:
        """Where the last build had them, by the graph's table `graph_info`."""
        decisions, ids = (graph.parent / info[name] if name in info else None for name in ("decisions", "ids"))
        return cls.of(graph, Settings(decisions=decisions, ids=ids))

    def __str__(self) -> str:
        return ", ".join(path.name for path in self if path.exists())

    def relative(self, path: Path) -> str:
        """As seen from the graph's folder, so that the two can move together."""
        try:
            return Path(os.path.relpath(path, self.links.parent)).as_posix()
        except ValueError:
            return str(path.absolute())


def orphans(graph: Path) -> list[SideFiles]:
    """The sets of files in a graph's folder whose own graph is gone, as it is after renaming."""
    names = sorted({path.name.removesuffix(end) for end in BESIDE_A_GRAPH for path in graph.parent.glob(f"*{end}")})
    gone = (graph.with_name(name + graph.suffix) for name in names if name != graph.stem)
    return [SideFiles.of(one, Settings()) for one in gone if not one.exists()]


def refuse_if_parted(connection: DuckDBPyConnection, graph: Path, files: SideFiles) -> None:
    """A graph that was renamed or moved without its files must not go on as if nothing had been decided."""
    if files.ids.exists():
        return
    ids = {id_ for (id_,) in connection.execute("SELECT entity_id FROM entities").fetchall()}
    for orphan in orphans(graph):
        if ids and ids <= {entry.id for entry in register.read(orphan.ids)}:
            raise KgError(
                f"{graph.name} seems to have been renamed: its decisions and ids are in {orphan}. Rename those "
                f"to match it, as in {files.ids.name}, and run this again. Nothing was changed."
            )
    ((decided,),) = connection.execute("SELECT count(*) FROM decisions").fetchall()
    if decided and not files.decisions.exists():
        raise KgError(
            f"{graph.name} was built with {counted(decided, 'decision')}, but {files.decisions.name} and "
            f"{files.ids.name} are not there. Put them back under those names, or delete the graph to start afresh."
        )


def load_json[T](path: Path, parse: Callable[[dict[str, Any]], T]) -> T:
    """A file that is missing holds nothing, and one that `parse` fails on is damaged."""
    if not path.exists():
        return parse({})
    try:
        content = orjson.loads(path.read_bytes())
        if content["format_version"] > FORMAT_VERSION:
            raise KgError(f"{path} was written by a newer histkg. Upgrade histkg.")
        return parse(content)
    except OSError, ValueError, KeyError, AttributeError, TypeError:
        raise KgError(f"{path} is damaged. Restore it, or delete it: it holds no decision of yours.") from None


def save_json(path: Path, content: dict[str, Any]) -> None:
    options = orjson.OPT_INDENT_2 | orjson.OPT_SORT_KEYS
    save(path, orjson.dumps({"format_version": FORMAT_VERSION, **content}, option=options))
