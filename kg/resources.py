"""The package's version, and the data files that ship with it."""

import csv
from pathlib import Path

VERSION = "0.2.0"
PACKAGE = Path(__file__).parent


def shipped(folder: str) -> Path:
    """`ontology`, `queries` or `examples`: at the top of a checkout, and inside the package once installed."""
    installed = PACKAGE / "shipped" / folder
    return installed if installed.is_dir() else PACKAGE.parent / folder


def text(name: str | Path) -> str:
    return (PACKAGE / name).read_text(encoding="utf-8")


def lines(name: str | Path) -> list[str]:
    return [line for line in text(name).split("\n") if line and not line.startswith("#")]


def word_lines(name: str) -> list[list[str]]:
    """The space-separated words on each line of a list."""
    return [line.split() for line in lines(name)]


def words(name: str) -> list[str]:
    return [word for line in word_lines(name) for word in line]


def table(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(lines(name)))
