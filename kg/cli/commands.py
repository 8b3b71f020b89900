"""The list of commands."""

from typing import Annotated

import typer
from typer import Option

import kg
from kg.cli import annotating, graphs, maps, networks, sources

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"histkg {kg.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    """Turn annotated historical sources into a graph, and ask it who held which post, where and when."""


for command in (
    *(sources.build, graphs.sql, graphs.query, graphs.count, graphs.serve, graphs.export, graphs.publish),
    *(networks.network, networks.sequences, networks.timeline, maps.map, graphs.review, graphs.link),
    *(sources.check, sources.convert, sources.date, sources.example),
    *(annotating.score, annotating.agreement, annotating.train, annotating.tag),
):
    app.command()(command)
