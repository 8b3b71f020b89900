"""Keeping libraries from being loaded for nothing.

pyarrow and DuckDB load pandas and numpy wherever those are installed, though both work without them. That takes longer
than a small build or a query does.
"""

import sys

# Only the Python API hands out data frames. Pictures and networks need numpy, and a model may need anything.
_UNUSED = {
    **dict.fromkeys(("build", "sql", "query", "export", "publish", "review", "link"), ("pandas", "numpy")),
    **dict.fromkeys(("count", "map"), ("pandas",)),
}


class _Absent:
    """An import finder for which some packages are not installed."""

    def __init__(self, packages: tuple[str, ...]) -> None:
        self._packages = packages

    def find_spec(self, name: str, *_: object) -> None:
        if name in self._packages:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def do_without_unused(command: str) -> None:
    sys.meta_path.insert(0, _Absent(_UNUSED.get(command, ())))
