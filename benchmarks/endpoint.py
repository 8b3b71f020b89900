"""Times `kg serve`: python benchmarks/endpoint.py GRAPH [latency|crowd|rdflib]"""

import random
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import rdflib

import kg
from kg.questions.lookup import GraphDirectory
from kg.sparql import library, triple_store
from kg.store import database

RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f }"
CAP = 2  # seconds for one query on the server
RDFLIB_CAP = 10


def questions(graph, size, every=False):
    """Each query that takes a person or an organisation, bound to the values of some tenures, or else every query."""
    rows = graph.sql(
        "SELECT person_id AS person, person_id AS name, organization_id AS organization, title, first_year AS year, "
        "first_year AS from, place_id AS place, min(person_id) OVER () AS other, "
        "first_year + 3 AS until FROM tenures WHERE organization NOTNULL AND first_year NOTNULL AND title NOTNULL "
        f"ORDER BY md5(tenure_id) LIMIT {size}"
    ).to_dict("records")
    for name in library.ready_made():
        query = library.find(name)
        keys = re.findall(r"# parameter: (\w+)", query.text)
        if {"person", "organization", "name"} & set(keys):
            with database.opened(graph.path) as connection:
                texts = [query.bound({key: row[key] for key in keys}, GraphDirectory(connection)) for row in rows]
            yield name, texts
        elif every:
            yield name, [query.text]


def ask(url, query):
    start = time.perf_counter()
    try:
        with urlopen(Request(url, query.encode(), {"Content-Type": "application/sparql-query"})) as response:
            answer = response.read()
    except HTTPError as error:
        answer = error.code
    return time.perf_counter() - start, answer


def latency(graph, url):
    everything = []
    for name, texts in questions(graph, 10):
        seconds, answers = zip(*(ask(url, text) for text in texts), strict=True)
        refused = sum(isinstance(answer, int) for answer in answers)
        print(f"{name}: median {statistics.median(seconds):.3f} s, most {max(seconds):.3f} s, {refused} refused")
        everything += seconds
    print(f"all: median {statistics.median(everything):.3f} s, p95 {statistics.quantiles(everything, n=20)[-1]:.3f} s")


def crowd(graph, url):
    right = {text: ask(url, text)[1] for text in dict(questions(graph, 30))["career"]}
    end = time.monotonic() + 60

    def client(seed):
        chance, outcomes = random.Random(seed), Counter()
        while time.monotonic() < end:
            text = RUNAWAY if chance.random() < 0.02 else chance.choice(list(right))
            answer = ask(url, text)[1]
            outcomes[text == RUNAWAY, answer if isinstance(answer, int) else answer == right.get(text)] += 1
        return outcomes

    with ThreadPoolExecutor(8) as clients:
        print("(runaway, right or status):", sum(clients.map(client, range(8)), Counter()))
    print("still right:", all(ask(url, text)[1] == answer for text, answer in right.items()))


def against_rdflib(graph, url):
    """rdflib is stopped at the cap, so the ratio is a lower bound."""

    def stop(*_):
        raise KeyboardInterrupt

    signal.signal(signal.SIGALRM, stop)
    with tempfile.TemporaryDirectory() as folder:
        peer = rdflib.Graph().parse(graph.export(f"{folder}/graph.nt"))
    store = triple_store.TripleStore(graph.path)
    ours = theirs = 0
    for name, (text,) in questions(graph, 1, every=True):
        start = time.perf_counter()
        list(store.ask(name, text)[1])
        middle = time.perf_counter()
        try:
            signal.alarm(RDFLIB_CAP)
            list(peer.query(text))
            signal.alarm(0)
        except KeyboardInterrupt:
            pass
        ours, theirs = ours + middle - start, theirs + time.perf_counter() - middle
    print(f"histkg {ours:.2f} s, rdflib at least {theirs:.2f} s")


def main(path, job="latency"):
    start = time.perf_counter()
    arguments = [sys.executable, "-m", "kg", "serve", path, "--port", "0", "--timeout", str(CAP)]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[0] for line in server.stderr if (found := re.search(r"http\S+/sparql", line)))
            ask(url, "ASK { ?s ?p ?o }")
            print(f"first answer after {time.perf_counter() - start:.2f} s")
            {"latency": latency, "crowd": crowd, "rdflib": against_rdflib}[job](kg.open(path), url)
        finally:
            server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
