"""Arguments and options that several commands take."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kg.cli.printing import Output
from kg.problems import KgError

Inputs = Annotated[list[Path], Argument(metavar="INPUT...", help="Files, folders or zips.")]
GraphFile = Annotated[Path, Argument(metavar="GRAPH", help="A file that `kg build` wrote.")]
Config = Annotated[Path | None, Option(help="Settings. By default the kg.toml in the input or the working folder.")]
Encoding = Annotated[str | None, Option(help="Of files that are not Unicode: gb18030, big5, cp1252…")]
Columns = Annotated[
    list[str] | None, Option("--column", metavar="[FILE:]FIELD=HEADER", help="What a table's column holds.")
]
NoText = Annotated[bool, Option("--no-text", help="Leave out the sources' text, which is often licensed.")]
Format = Annotated[Output, Option(case_sensitive=False, help="How to print the rows.")]
Grade = Annotated[str | None, Option(help="The weakest to keep: certain, possible or undated.")]
Where = Annotated[list[str] | None, Option(metavar="FIELD=VALUE", help="Or FIELD!=VALUE. May be repeated.")]
Color = Annotated[str | None, Option(metavar="FIELD", help="Colour by this field.")]
Title = Annotated[str | None, Option(metavar="TEXT", help='The heading of a picture, or "" for none.')]
Greyscale = Annotated[bool, Option("--greyscale", help="Draw without colour.")]
Size = Annotated[str | None, Option(metavar="6.5x8", help="Width and height in inches, or as in 15x20cm.")]


def _split(option: str, pairs: list[str] | None) -> Iterator[tuple[str, str]]:
    for pair in dict.fromkeys(pairs or []):
        key, equals, value = pair.partition("=")
        if not equals:
            raise KgError(f"{option} takes KEY=VALUE, and “{pair}” has no “=”.")
        yield key.strip(), value


def pairs_of(option: str, pairs: list[str] | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for key, value in _split(option, pairs):
        if found.setdefault(key, value) != value:
            raise KgError(f"{option} gives {key} twice, as “{found[key]}” and as “{value}”. Keep one.")
    return found


def columns_of(pairs: list[str] | None) -> dict[str, str]:
    """A field may be given several headers. Its key is then numbered."""
    found: dict[str, str] = {}
    for number, (key, header) in enumerate(_split("--column", pairs), 1):
        found[f"{key} {number}" if key in found else key] = header
    return found
