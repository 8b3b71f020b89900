"""Tag the Who's Who of 1917 by rule and compare the graph with Armand's tables, or time `kg tag` beside a peer.

python benchmarks/entries.py agreement YOUMEI_FOLDER [--faults]
python benchmarks/entries.py speed XMI_FOLDER --peer "python peers.py maplib {input} {output}"

The rules were written with this book in view, so the agreement is no measure of other books.
"""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import pandas as pd

import kg
from kg.names.folding import fold

# Her ten largest American schools and three largest Chinese ones, each with a name in the book. Paired by a model.
AMERICAN = {
    "Columbia University": "哥侖比亞大學",
    "Cornell University": "康奈爾大學",
    "University of Wisconsin": "威斯康心大學",
    "Harvard University": "哈佛大學",
    "University of California": "加利佛尼大學",
    "Yale University": "耶路大學",
    "University of Pennsylvania": "本薛文尼大學",
    "University of Illinois": "伊里諾愛大學",
    "University of Michigan": "米西根大學",
    "Massachusetts Institute of Technology": "麻省工業學校",
}
CHINESE = {"St. John's University": "聖約翰大學", "Nanyang College": "南洋公學", "Peiyang University": "北洋大學"}
FUNDING = {"官費": "Government", "公費": "Government", "自費": "Private", "半官費": "Partial", "官半費": "Partial"}


class Agreement(NamedTuple):
    agreed: int
    only_ours: list
    only_hers: list

    @property
    def f1(self):
        return 2 * self.agreed / (2 * self.agreed + len(self.only_ours) + len(self.only_hers))

    def __str__(self):
        return (
            f"{self.agreed} agreed, {len(self.only_ours)} only ours, {len(self.only_hers)} only hers, F1 {self.f1:.2f}"
        )


def compared(ours, hers):
    return Agreement(len(ours & hers), sorted(ours - hers), sorted(hers - ours))


def table(folder, name, separator=";"):
    return pd.read_csv(folder / f"{name}.csv", sep=separator, encoding="utf-8-sig")


def drafted(folder, scratch):
    kg.tag(folder / "biographies_zh.csv", scratch / "drafts")
    return kg.build(scratch / "drafts", scratch / "graph.duckdb")


def kinship(graph, folder):
    """She calls a wife by her husband's name, and lists a marriage from both ends. Here it is the husband, once."""
    hers = set()
    for ego, relative, tie, _ in table(folder, "kinship").itertuples(index=False):
        if tie == "Spouse":
            hers.add((fold(ego.partition("(")[0]), "", tie))
        else:
            hers.add((fold(ego.partition("(")[0]), fold(relative), tie))
    ours = set()
    for subject, relation, other in graph.sql("SELECT subject, relation, object FROM relations WHERE kinship").values:
        tie = "Sibling" if relation in ("brother", "sister") else relation.title()
        ours.add((fold(subject), "" if tie == "Spouse" else fold(other), tie))
    return compared(ours, hers)


def schools(graph, folder):
    """People by her count and by ours. Ours is of the one entity with most students, without its departments."""
    hers = pd.concat(
        [
            table(folder, "edu_us", ",").groupby("Organization").DocId.nunique(),
            table(folder, "pre_us_edu").groupby("Institution").DocId.nunique().loc[list(CHINESE)],
        ]
    )
    assert set(hers.drop(list(CHINESE)).nlargest(10).index) == set(AMERICAN)
    studies = graph.sql("SELECT organization_id, organization, person_id FROM studies WHERE organization IS NOT NULL")
    people = studies.groupby("organization_id").person_id.nunique()
    return {
        name: (int(hers[name]), int(people[studies.organization_id[studies.organization.str.endswith(ours)]].max()))
        for name, ours in (AMERICAN | CHINESE).items()
    }


def _facts(graph, name, value):
    return graph.sql(
        f"SELECT document, {value} AS value FROM facts JOIN mentions USING (document, mention_id) "
        f"WHERE property = '{name}' ORDER BY document, start_char"
    )


def funding(graph, folder):
    """The class of the wording, where she gives one. Someone who had two kinds of funding is "Partial"."""
    hers = table(folder, "main").set_index("DocId").Funding.str.split().str[0]
    kinds = _facts(graph, "funding", "value").groupby("document").value.agg(lambda said: set(map(FUNDING.get, said)))
    ours = kinds.map(lambda found: "Partial" if len(found) > 1 else min(found))
    return compared(set(ours.items()), set(hers[hers != "Unknown"].items()))


def first_funding(graph, folder):
    """The wording of the first funding, for those whose wording she gives."""
    hers = table(folder, "main").set_index("DocId").FundingZh.dropna().str.removesuffix("遊美")
    ours = _facts(graph, "funding", "value").groupby("document").value.first()
    return compared(set(ours[ours.index.isin(hers.index)].items()), set(hers.items()))


def returns(graph, folder):
    """The year of the last return. She also estimates it where the book gives none."""
    hers = pd.to_numeric(table(folder, "main").set_index("DocId").estimated_returned_year, errors="coerce").dropna()
    ours = _facts(graph, "returned", "left(date, 4)").dropna().groupby("document").value.last()
    return compared(set(ours.astype(int).items()), set(hers.astype(int).items()))


def wives(graph):
    """The name of each woman whose entry is headed by her husband's, by his."""
    return dict(graph.sql("SELECT subject, object FROM relations WHERE wording = '夫人'").values)


def agreement(asked):
    with tempfile.TemporaryDirectory() as scratch, drafted(asked.folder, Path(scratch)) as graph:
        for measure in (kinship, first_funding, funding, returns):
            print(f"{measure.__name__}: {(found := measure(graph, asked.folder))}")
            if asked.faults:
                print(f"  only ours: {found.only_ours}\n  only hers: {found.only_hers}")
        for name, (hers, ours) in schools(graph, asked.folder).items():
            print(f"{name}: hers {hers}, ours {ours} ({ours / hers - 1:+.0%})")
        print("wives:", *wives(graph).values())


def timed(command):
    """Seconds of the processor, for the command and its workers, and seconds on the clock."""
    before, started = os.times(), time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    after = os.times()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return used, time.perf_counter() - started


def speed(asked):
    runs = {"kg": [], "peer": []}
    for _ in range(asked.runs):
        with tempfile.TemporaryDirectory() as scratch:
            runs["kg"].append(timed([sys.executable, "-m", "kg", "tag", asked.folder, "-o", Path(scratch, "drafts")]))
            words = shlex.split(asked.peer)
            runs["peer"].append(
                timed([one.format(input=asked.folder, output=Path(scratch, "out.nt")) for one in words])
            )
    for name, times in runs.items():
        used, elapsed = map(statistics.median, zip(*times, strict=True))
        print(f"{name}: {used:.1f} s of processor time, {elapsed:.1f} s on the clock")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["agreement", "speed"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--faults", action="store_true", help="list where the two differ")
    parser.add_argument("--peer", help="a command with {input} and {output} in it")
    parser.add_argument("--runs", type=int, default=3)
    asked = parser.parse_args()
    if asked.measure == "speed" and not asked.peer:
        parser.error("speed needs --peer")
    (agreement if asked.measure == "agreement" else speed)(asked)


if __name__ == "__main__":
    main()
