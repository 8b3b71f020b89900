"""Tag the Rotary Club's Shenbao windows by rule, and score person and title against their labels.

The labelled windows are split in two by a hash of the DocId. The rules were written with only the `development` half
in view, and then had precision 0.88 and recall 0.62 on the `test` half. That is the figure to quote: the kinds of fault
that it showed were mended afterwards, so both halves now score higher than new windows will.

Usage: newspapers.py DATA_FOLDER [--half development|test] [--graph GRAPH] [--faults]
"""

import argparse
import csv
import hashlib
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import kg
from kg.names.folding import fold

WINDOWS = "historians/shenbao-rotary/rotaryzh_100_united.csv"


class Score(NamedTuple):
    right: list
    wrong: list
    found: list  # the agreed labels that were found
    missed: list

    @property
    def precision(self):
        return len(self.right) / (len(self.right) + len(self.wrong))

    @property
    def recall(self):
        return len(self.found) / (len(self.found) + len(self.missed))


def half_of(document):
    return "test" if hashlib.sha256(document.encode()).digest()[0] % 2 else "development"


def same(one, other):
    """A title may be longer or shorter at its start."""
    (person, title), (other_person, other_title) = one, other
    return person == other_person and (title.endswith(other_title) or other_title.endswith(title))


def score(graph, data, half):
    """Each pair of person and title counts once in a window. One that fits only a doubtful label is not counted."""
    agreed, doubtful, tagged = (defaultdict(set) for _ in range(3))
    with (data / "labelled/newspaper-raw-posts.csv").open(encoding="utf-8-sig", newline="") as file:
        labels = [row for row in csv.DictReader(file) if half_of(row["document"]) == half]
    for row in labels:
        if row["person"]:
            (agreed if row["agreed"] == "1" else doubtful)[row["document"]].add(
                (fold(row["person"]), fold(row["title"]))
            )
    for document, person, title in graph.sql("SELECT document, person, title FROM tenures").itertuples(index=False):
        tagged[document].add((fold(person), fold(title)))
    result = Score([], [], [], [])
    for document in sorted({row["document"] for row in labels}):
        for post in sorted(tagged[document]):
            if any(same(post, label) for label in agreed[document]):
                result.right.append((document, *post))
            elif not any(same(post, label) for label in doubtful[document]):
                result.wrong.append((document, *post))
        for label in sorted(agreed[document]):
            is_found = any(same(post, label) for post in tagged[document])
            (result.found if is_found else result.missed).append((document, *label))
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=["development", "test"], default="test")
    parser.add_argument("--graph", type=Path, help="a graph whose names the tagger may use")
    parser.add_argument("--faults", action="store_true", help="list what was wrong or missed")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch, start = Path(name), time.perf_counter()
        kg.tag([asked.data / WINDOWS, *filter(None, [asked.graph])], scratch / "drafts")
        seconds = time.perf_counter() - start
        graph = kg.build(scratch / "drafts", scratch / "graph.duckdb")
        characters = graph.sql("SELECT text FROM documents").text.str.len().sum()
        result = score(graph, asked.data, asked.half)
    right, wrong, found, missed = map(len, result)
    print(f"{asked.half} half: precision {result.precision:.2f} ({right} of {right + wrong}), ", end="")
    print(f"recall {result.recall:.2f} ({found} of {found + missed})")
    print(
        f"{characters:,} characters in {seconds:.1f} s, with reading and writing: {characters / seconds:,.0f} a second"
    )
    if asked.faults:
        print(*(("wrong", *one) for one in result.wrong), *(("missed", *one) for one in result.missed), sep="\n")


if __name__ == "__main__":
    main()
