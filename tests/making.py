"""Inputs for the tests, written by dkpro-cassis from the marks that examples/compose.py explains."""

import csv
import io
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import pytest

from examples.compose import to_cas
from kg.formats import inputs, reading
from kg.settings import Settings

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "whos-who"
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="needs ../shared/data")

SUBJECT = "[[沈鶴汀|comp.name]|pers.ind #s]　"
BIOGRAPHY = SUBJECT + "[民國五年|time.rel #d]任[華源銀行|org.busi #o][協理|comp.func >o >d]。"


def xmi(markup, **options):
    return to_cas(markup, **options).to_xmi(pretty_print=True).encode()


def write_corpus(folder, markups, date=None, genre=None):
    for number, markup in enumerate(markups, 1):
        (folder / f"d{number}.xmi").write_bytes(xmi(markup))
    if date or genre:
        lines = [f"d{number},{date or ''},{genre or ''}\n" for number in range(1, len(markups) + 1)]
        (folder / "documents.csv").write_text("DocId,Date,Genre\n" + "".join(lines), encoding="utf-8")


def zipped(entries):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return content.getvalue()


def rows(graph, sql):
    with graph.sql_rows(sql) as answer:
        return list(answer.rows)


def column(graph, sql):
    return [value for (value,) in rows(graph, sql)]


def tenures(graph, columns="person, title, organization, place, first_year, last_year"):
    return rows(graph, f"SELECT {columns} FROM tenures")


def problem_kinds(graph):
    return column(graph, "SELECT kind FROM problems ORDER BY kind")


def read(*paths):
    """The documents in some inputs, and the problems with them."""
    found = inputs.find(paths, Settings())
    return list(reading.read(found.sources, Settings(), found.problems)), found.problems


def f1(graph, table, answers):
    """On whole rows, against a CSV file with the table's columns."""
    with open(answers, encoding="utf-8", newline="") as file:
        header, *right = csv.reader(file)
    found = rows(graph, f"SELECT {', '.join(header)} FROM {table}")
    shared = Counter(map(tuple, right)) & Counter(tuple("" if v is None else str(v) for v in row) for row in found)
    return 2 * shared.total() / (len(right) + len(found))


def command(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", "kg", *map(str, arguments)], capture_output=True, encoding="utf-8", **options
    )
