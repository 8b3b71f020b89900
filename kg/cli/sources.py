"""Commands that start from source files."""

import datetime
import warnings
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import kg
from kg.cli.arguments import Columns, Config, Encoding, Format, Inputs, columns_of
from kg.cli.printing import Output, harmless, progress_bar, say, show
from kg.problems import KgError


def build(
    inputs: Inputs,
    output: Annotated[Path, Option("--output", "-o", metavar="GRAPH", help="The file to write.")] = Path(
        "graph.duckdb"
    ),
    config: Config = None,
    columns: Columns = None,
    encoding: Encoding = None,
    strict: Annotated[bool, Option("--strict", help="Stop at the first error, and write nothing.")] = False,
) -> None:
    """Build a graph from annotations.

    Example: kg build examples/whos-who -o graph.duckdb
    """
    with progress_bar() as progress, warnings.catch_warnings(action="ignore", category=kg.IncompleteGraph):
        report = kg.build(
            inputs,
            output,
            config=config,
            columns=columns_of(columns),
            encoding=encoding,
            strict=strict,
            progress=progress,
        ).report
    say(report)
    if report and report.unread:
        raise typer.Exit(1)


def check(
    inputs: Inputs,
    config: Config = None,
    encoding: Encoding = None,
    format: Format = Output.table,
    strict: Annotated[bool, Option("--strict", help="Exit with status 1 if anything is found.")] = False,
) -> None:
    """Check annotations against the guidelines.

    Example: kg check examples/whos-who --format csv > findings.csv
    """
    from kg.corpus import findings
    from kg.formats.tabular.spreadsheets import inert
    from kg.scoring.checking import Finding

    with progress_bar() as progress:
        checked = findings(inputs, config, encoding, progress)
    if format is Output.table:
        for one in checked.findings:
            place = ", ".join(filter(None, (one.document or one.file, one.location)))
            print(harmless(f"{place}: {one.kind}: {one.message}" + (f"\n    {one.passage}" if one.passage else "")))
    else:
        show(Finding._fields, ([*map(inert, one)] if format is Output.csv else one for one in checked.findings), format)
    say(checked)
    if checked.unread or (strict and checked.findings):
        raise typer.Exit(1)


def convert(
    inputs: Inputs,
    output: Annotated[Path, Option("--output", "-o", metavar="OUT", help="A folder, or for inception a zip.")],
    to: Annotated[str, Option(help="inception, xmi, json, tsv, brat, hipe, conll or enamex.")],
    config: Config = None,
    encoding: Encoding = None,
) -> None:
    """Write documents in another annotation format, and say what it could not hold.

    Example: kg convert examples/whos-who -o converted --to tsv
    """
    with progress_bar() as progress:
        converted = kg.convert(inputs, output, to, config=config, encoding=encoding, progress=progress)
    say(converted)
    if converted.unread:
        raise typer.Exit(1)


def date(
    text: str,
    on: Annotated[str | None, Option(metavar="DATE", help="The document's date, such as 1934-05-01.")] = None,
    format: Format = Output.table,
) -> None:
    """Read a date as the sources word it.

    Example: kg date 光緒二十四年八月初六日
    """
    try:
        issued = datetime.date.fromisoformat(on) if on else None
    except ValueError:
        raise KgError(f"--on takes a day such as 1934-05-01, and “{on}” is not one.") from None
    dating = kg.parse_date(text, issued)
    show(["first", "last", "edtf", "basis"], [(dating.first, dating.last, dating.edtf, dating.basis)], format)


def example(folder: Annotated[Path, Argument(metavar="FOLDER", help="It is made if it is not there.")]) -> None:
    """Copy the example project into a folder, to practise on.

    Example: kg example practice
    """
    say(f"Copied the example to {kg.example(folder)}. Its people and books are invented.")
