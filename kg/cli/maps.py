"""The command for maps."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import kg
from kg.cli.arguments import Color, Grade, GraphFile, Greyscale, Size, Title, Where
from kg.cli.printing import say


def map(
    graph: GraphFile,
    what: Annotated[str, Argument(metavar="WHAT", help="birth, native or posts.")],
    out: Annotated[Path, Argument(metavar="OUT", help=".png, .svg, .pdf, .geojson or .csv.")],
    by: Annotated[str, Option(help="place or province.")] = "place",
    where: Where = None,
    period: Annotated[str | None, Option(metavar="1912-1927", help="Posts of these years, or their holders.")] = None,
    grade: Grade = None,
    color: Color = None,
    title: Title = None,
    greyscale: Greyscale = False,
    size: Size = None,
) -> None:
    """Draw or export birthplaces, native places or the places of posts.

    Example: kg map graph.duckdb birth births.png --by province
    """
    found = kg.Graph(graph).map(
        what,
        out,
        by=by,
        where=where,
        period=period,
        grade=grade,
        color=color,
        title=title,
        greyscale=greyscale,
        size=size,
    )
    say(f"{found}\nWrote {out}")
