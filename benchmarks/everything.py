"""Time every command, its Python call and the HTTP routes, with peak memory, on each of some folders of XMI.

python benchmarks/everything.py SMALL LARGE
"""

import re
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

# Each command, and its Python call. A name in capitals stands for a path or a value.
JOBS = {
    "build INPUT -o OUT.duckdb": "kg.build(INPUT, OUT + '-python.duckdb')",
    "build INPUT -o GRAPH": "kg.build(INPUT, GRAPH)",  # a rebuild, with nothing changed
    "export GRAPH OUT.nt": "graph.export(OUT + '.nt')",
    "export GRAPH OUT.ttl": "graph.export(OUT + '.ttl')",
    "export GRAPH OUT.graphml": "graph.export(OUT + '.graphml')",
    "export GRAPH OUT.xlsx": "graph.export(OUT + '.xlsx')",
    "sql GRAPH 'FROM tenures' --format csv": "graph.sql('FROM tenures')",
    "query GRAPH link-coverage": None,  # the first query loads the triples
    "query GRAPH career -p person=PERSON": "graph.query('career', person=PERSON)",
    "network GRAPH colleagues OUT.csv": "graph.network('colleagues')",
    "network GRAPH flows OUT.png --metrics OUT.csv": "graph.network('flows').metrics()",
    "sequences GRAPH OUT.csv": "graph.sequences()",
    "timeline GRAPH ID OUT.png": "graph.person(ID).timeline().save(OUT + '.png')",
    "review GRAPH -o OUT-review.csv": "graph.review(OUT + '-review.csv')",
    "check INPUT": "kg.check(INPUT)",
    "convert INPUT -o OUT-json --to json": "kg.convert(INPUT, OUT + '-json', 'json')",
    "tag INPUT -o OUT-drafts": "kg.tag(INPUT, OUT + '-drafts')",
    "score INPUT OUT-drafts": "kg.score(INPUT, OUT + '-drafts')",
    "train INPUT -o OUT.model --method gazetteer": "kg.train(INPUT, OUT + '.model', method='gazetteer')",
    "link GRAPH --authority OUT-people.csv": "graph.link(OUT + '-people.csv')",
    "date 民國二十年五月": "kg.parse_date('民國二十年五月')",
    "--help": None,
}
ROUTES = [
    "/", "/search?q=PERSON", "/entity/ID", "/entity/ID.ttl", "/passage/TENURE", "/network?kind=colleagues&ego=ID",
    "/network", "/map", "/queries/career?person=PERSON", "/sparql?query=ASK%7B?s%20?p%20?o%7D",
]  # fmt: skip
TIMED_CALL = "import kg, pandas, time; {}; graph = kg.Graph(GRAPH); t = time.time(); {}; print(time.time() - t)"


def filled(text, values, spell=str):
    return re.sub("|".join(rf"\b{name}\b" for name in values), lambda found: spell(values[found[0]]), text)


def measure(folder, scratch):
    values = {"INPUT": folder, "GRAPH": str(scratch / "graph.duckdb"), "OUT": str(scratch / "out")}
    graph = kg.build(folder, values["GRAPH"])
    sample = graph.sql("SELECT person, person_id, tenure_id FROM tenures ORDER BY md5(tenure_id) LIMIT 1")
    values |= zip(("PERSON", "ID", "TENURE"), sample.iloc[0], strict=True)
    graph.sql("SELECT entity_id AS id, label AS name FROM entities WHERE kind = 'person'").to_csv(
        scratch / "out-people.csv", index=False
    )
    print(f"\n{graph!r}\n{'':48}{'command':>9}{'memory':>10}{'Python':>9}")
    for line, call in JOBS.items():
        took, memory = run([*KG, *(filled(word, values) for word in shlex.split(line))], watch_memory=True)
        in_python = ""
        if call:
            script = TIMED_CALL.format("; ".join(f"{name} = {value!r}" for name, value in values.items()), call)
            in_python = f"{float(subprocess.check_output([sys.executable, '-W', 'ignore', '-c', script])):7.2f} s"
        print(f"{line:48}{took:7.2f} s{memory:7,} MB{in_python}", flush=True)
    with psutil.Popen([*KG, "serve", values["GRAPH"], "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            site = next(found[0] for line in server.stderr if (found := re.search(r"http://[\d.:]+", line)))
            for route in ROUTES:
                took = statistics.median(seconds(site + filled(route, values, quote)) for _ in range(5))
                print(f"{route:48}{1000 * took:6.0f} ms{server.memory_info().rss >> 20:7,} MB", flush=True)
        finally:
            server.terminate()


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as name:
            measure(folder, Path(name))
