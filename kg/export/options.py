"""What an export was asked for."""

from typing import NamedTuple


class Options(NamedTuple):
    compressed: bool = False
    profile: str | None = None
    table: str | None = None
