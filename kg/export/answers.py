"""Saving the rows of an answer for Excel."""

import json
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain
from math import isfinite
from pathlib import Path
from typing import Any

from kg import saving
from kg.display import SEVERAL
from kg.export import workbooks
from kg.formats import answers
from kg.formats.tabular.spreadsheets import as_csv, inert
from kg.problems import KgError
from kg.store import overwriting


def _cell(value: object) -> object:
    if isinstance(value, list):
        return SEVERAL.join(map(str, value))
    if isinstance(value, Decimal):
        return float(value)
    return str(value) if isinstance(value, float) and not isfinite(value) else value


def save(out: Path, columns: Sequence[str], rows: Iterable[Sequence[object]], graph: Path | None) -> None:
    if (ending := out.suffix.lower()) not in (".csv", ".xlsx"):
        raise KgError(f"An answer is saved as CSV or for Excel. End the name {out.name} in .csv or .xlsx.")
    lines: Iterator[list[Any]] = ([*map(_cell, row)] for row in rows)
    with overwriting.replacing(out, graph, answers.is_answer) as path:
        if ending == ".csv":
            path.write_bytes(as_csv([str(inert(name)) for name in columns], lines))
        else:
            workbooks.write(path, [("answer", chain([list(columns)], lines))])
        digest = answers.digest(path.read_bytes())
    target = out.resolve()
    listed = answers.listed(target.parent) | {target.name: digest}
    saving.save(target.with_name(answers.LIST), json.dumps(listed, indent=0, sort_keys=True).encode())
