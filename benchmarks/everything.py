"""Time every command, the same job in Python, and the pages and the endpoint over HTTP, on some folders of XMI.

python benchmarks/everything.py SMALL LARGE [--only PATTERN]
"""

import argparse
import re
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

import psutil
from main_job import KG, run
from pages import seconds

import kg

# Each command, and the Python that does the same job. A name in capitals stands for a path or a value. OUT is in a
# folder that is empty at the start of every run, so the first build finds no cache and nothing is overwritten.
FRESH_BUILD = "build INPUT -o OUT.duckdb"
JOBS = {
    FRESH_BUILD: "kg.build(INPUT, OUT + '.duckdb')",
    "build INPUT -o GRAPH": "kg.build(INPUT, GRAPH)",  # a rebuild, with nothing changed
    "export GRAPH OUT.nt": "graph.export(OUT + '.nt')",
    "export GRAPH OUT.ttl": "graph.export(OUT + '.ttl')",
    "export GRAPH OUT.graphml": "graph.export(OUT + '.graphml')",
    "export GRAPH OUT.csv": "graph.export(OUT + '.csv')",
    "export GRAPH OUT.xlsx": "graph.export(OUT + '.xlsx')",
    "export GRAPH OUT --format deposit": "graph.export(OUT, 'deposit')",
    "sql GRAPH 'FROM tenures' --format csv": "graph.sql('FROM tenures').to_csv(OUT)",
    "query GRAPH career -p person=ID": "graph.query('career', person=ID)",  # only the command has to load triples
    "count GRAPH careers --by sector --by decade": "graph.count('careers', ['sector', 'decade'])",
    "map GRAPH posts OUT.png": "graph.map('posts', OUT + '.png')",
    "network GRAPH colleagues OUT.csv": "graph.network('colleagues').save(OUT + '.csv')",
    "network GRAPH affiliation OUT.gexf": "graph.network('affiliation').save(OUT + '.gexf')",
    "network GRAPH kinship OUT.csv": "graph.network('kinship').save(OUT + '.csv')",
    "network GRAPH relations OUT.csv": "graph.network('relations').save(OUT + '.csv')",
    "network GRAPH flows OUT.png --metrics OUT.csv": "n = graph.network('flows'); n.save(OUT + '.png'); n.metrics()",
    "sequences GRAPH OUT.csv": "graph.sequences().to_csv(OUT)",
    "timeline GRAPH ID OUT.png": "graph.person(ID).timeline().save(OUT + '.png')",
    "review GRAPH -o REVIEW": "graph.review(REVIEW)",
    "check INPUT": "kg.check(INPUT)",
    "convert INPUT -o OUT --to json": "kg.convert(INPUT, OUT, 'json')",
    "tag INPUT -o OUT": "kg.tag(INPUT, OUT)",
    "score INPUT DRAFTS": "kg.score(INPUT, DRAFTS)",
    "train INPUT -o OUT.model --method gazetteer": "kg.train(INPUT, OUT + '.model', method='gazetteer')",
    "link GRAPH --authority PEOPLE": "graph.link(PEOPLE)",
    "date 民國二十年五月": "kg.parse_date('民國二十年五月')",
    "--help": None,
}
ROUTES = [
    "/", "/search?q=PERSON", "/entity/ID", "/entity/ID.ttl", "/passage/TENURE", "/documents", "/problems", "/map",
    "/network", "/network?kind=colleagues&ego=ID", "/network?kind=kinship", "/network?kind=relations",
    "/network?kind=affiliation&download=gexf", "/review", "/review/entity/ID", "/queries/career?person=ID",
    "/sparql?query=ASK%7B?s%20?p%20?o%7D",
]  # fmt: skip
TIMED_CALL = "import kg, pandas, time; {}; graph = kg.Graph(GRAPH); t = time.time(); {}; print(time.time() - t)"


def filled(text, values, spell=str):
    return re.sub("|".join(rf"\b{name}\b" for name in values), lambda found: spell(values[found[0]]), text)


def prepared(folder, scratch):
    """What the names in capitals stand for, all but OUT."""
    files = {"GRAPH": "graph.duckdb", "DRAFTS": "drafts", "PEOPLE": "people.csv", "REVIEW": "review.xlsx"}
    values = {"INPUT": folder} | {name: str(scratch / file) for name, file in files.items()}
    run([*KG, "build", folder, "-o", values["GRAPH"]], [*KG, "tag", folder, "-o", values["DRAFTS"]])
    graph = kg.open(values["GRAPH"])
    people = graph.sql("SELECT entity_id AS id, label AS name FROM entities WHERE kind = 'person'")
    people.to_csv(values["PEOPLE"], index=False)
    sample = graph.sql("SELECT person, person_id, tenure_id FROM tenures ORDER BY md5(tenure_id) LIMIT 1")
    print(f"\n{graph!r}")
    return values | dict(zip(("PERSON", "ID", "TENURE"), sample.iloc[0], strict=True))


def cpu_of_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def as_command(line, values):
    """Seconds, seconds of CPU, and megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        before, values = cpu_of_children(), values | {"OUT": str(Path(folder, "out"))}
        took, memory = run([*KG, *(filled(word, values) for word in shlex.split(line))], watch_memory=True)
        return took, cpu_of_children() - before, memory


def in_python(call, values):
    """Seconds, without the loading of kg and pandas."""
    with tempfile.TemporaryDirectory() as folder:
        names = "; ".join(f"{name} = {value!r}" for name, value in (values | {"OUT": str(Path(folder, "out"))}).items())
        return float(subprocess.check_output([sys.executable, "-W", "ignore", "-c", TIMED_CALL.format(names, call)]))


def time_jobs(lines, values):
    print(f"{'':48}{'command':>9}{'CPU':>9}{'builds':>8}{'memory':>10}{'Python':>9}")
    for line in dict.fromkeys([FRESH_BUILD, *lines]):
        took, cpu, memory = as_command(line, values)
        if line == FRESH_BUILD:
            build = took
        python = f"{in_python(JOBS[line], values):7.2f} s" if JOBS[line] else ""
        print(f"{line:48}{took:7.2f} s{cpu:7.2f} s{took / build:8.2f}{memory:7,} MB{python}", flush=True)


def time_routes(routes, values):
    print(f"{'':48}{'first':>9}{'again':>9}{'server':>10}")
    command = [*KG, "serve", values["GRAPH"], "--port", "0", "--review"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            site = next(found[0] for line in server.stderr if (found := re.search(r"http://[\d.:]+", line)))
            for route in routes:
                first, *later = (1000 * seconds(site + filled(route, values, quote)) for _ in range(4))
                memory = server.memory_info().rss >> 20
                print(f"{route:48}{first:6.0f} ms{statistics.median(later):6.0f} ms{memory:7,} MB", flush=True)
        finally:
            server.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--only", type=re.compile, default="", help="such as xlsx, or ^/ for HTTP")
    options = parser.parse_args()
    for folder in options.folders:
        with tempfile.TemporaryDirectory() as scratch:
            values = prepared(folder, Path(scratch))
            if lines := list(filter(options.only.search, JOBS)):
                time_jobs(lines, values)
            if routes := list(filter(options.only.search, ROUTES)):
                time_routes(routes, values)


if __name__ == "__main__":
    main()
