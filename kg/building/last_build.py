"""What a build keeps beside its packs, so that new decisions can be applied to them with no source read."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import orjson

from kg.building import signatures
from kg.building.cache import Cache
from kg.building.packs import Pack
from kg.formats.tabular.corrections import Correction
from kg.identity.side_files import SideFiles
from kg.problems import KgError, Problem
from kg.settings import Settings
from kg.store import database

_FILE = "last-build"
_NOT_KEPT = "What the last build read is not beside the graph, or is of another version of histkg."


def _shelf(graph: Path) -> Cache:
    """A pack's checksum covers the settings. This file's cannot, since the settings are read from it."""
    return Cache.beside(graph, signatures.of_reading(Settings()))


class LastBuild(NamedTuple):
    settings: Settings
    info: dict[str, str | None]  # the rows of `graph_info` that only a reading of the sources can give
    problems: list[Problem]  # those of finding the sources
    corrections: list[Correction]
    pack_files: list[str]

    def save(self, graph: Path) -> None:
        relative = SideFiles.of(graph, self.settings).relative
        data = orjson.dumps(self, lambda value: relative(value) if isinstance(value, Path) else tuple(value))
        _shelf(graph).store(_FILE, data)

    @classmethod
    def of(cls, graph: Path) -> LastBuild:
        """
        Raises:
            KgError: nothing was kept of the build that made this graph.
        """
        from pydantic import TypeAdapter

        if not (data := _shelf(graph).load(_FILE)):
            raise KgError(_NOT_KEPT)
        values, info, problems, corrections, pack_files = orjson.loads(data)
        with database.opened(graph) as connection:
            if database.info(connection).get("built") != info["built"]:  # another graph was put in its place
                raise KgError(_NOT_KEPT)
        kept, folder = TypeAdapter(Settings).validate_python(values), graph.parent
        settings = replace(
            kept,
            decisions=kept.decisions and folder / kept.decisions,
            ids=kept.ids and folder / kept.ids,
            gazetteer=tuple(folder / path for path in kept.gazetteer),
        )
        return cls(settings, info, [*map(Problem._make, problems)], [*map(Correction._make, corrections)], pack_files)

    def packs(self, graph: Path) -> Iterator[Pack]:
        cache = Cache.beside(graph, signatures.of_reading(self.settings))
        for file in self.pack_files:
            if not (data := cache.load(file)):
                raise KgError(_NOT_KEPT)
            yield Pack(data)
