"""Results on standard output; progress and reports on standard error."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from itertools import islice

from kg.display import Progress
from kg.problems import counted

TABLE_ROWS = 500
# A source's text must not be able to steer the terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Output(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def harmless(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def say(message: object) -> None:
    print(harmless(str(message)), file=sys.stderr)


def _cell(value: object) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def show(columns: Sequence[str], rows: Iterable[Sequence[object]], output: Output) -> None:
    if output is Output.csv:
        sys.stdout.reconfigure(newline="")  # type: ignore[union-attr]
        writer = csv.writer(_UnixLines())
        writer.writerow(columns)
        writer.writerows(map(_cell, row) for row in rows)
    elif output is Output.json:
        print("[", end="")
        for number, row in enumerate(rows):
            print(
                "," * bool(number),
                json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False, default=str),
                sep="\n",
                end="",
            )
        print("\n]")
    else:
        _show_table(columns, iter(rows))


class _UnixLines:
    """The csv module quotes a lone CR only if CR is part of its line ending, so that is changed afterwards."""

    def write(self, line: str) -> None:
        sys.stdout.write(line[:-2] + "\n")


def _show_table(columns: Sequence[str], rows: Iterator[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    shown = list(islice(rows, TABLE_ROWS))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        table.add_column(Text(harmless(column)), overflow="fold")
    for row in shown:
        table.add_row(*(Text(harmless(_cell(value))) for value in row))
    if shown:
        Console(width=None if sys.stdout.isatty() else 1000).print(table)
    if more := sum(1 for _ in rows):
        say(f"The first {TABLE_ROWS} of {counted(TABLE_ROWS + more, 'row')}. Use --format csv for all of them.")
    elif not shown:
        say("No rows.")


@contextmanager
def progress_bar(doing: str = "Reading") -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    # With no thread to refresh it, the workers can be forked.
    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("Finding documents", total=None)
        bar.refresh()

        def advance(done: int, total: int) -> None:
            bar.update(
                task, completed=done, total=total, description=doing if done < total else "Finishing", refresh=True
            )

        yield advance


class LoadingLine:
    """Says how far a load of triples has come: in place on a terminal, and otherwise in a line for each tenth."""

    def __init__(self) -> None:
        self._tenths = -1

    def __call__(self, done: int, total: int) -> None:
        percent = 100 * done // total
        line = f"Loading triples: {percent}%"
        if sys.stderr.isatty():
            print(line if done < total else " " * len(line), end="\r", file=sys.stderr, flush=True)
        elif percent // 10 != self._tenths:
            say(line)
        self._tenths = percent // 10
