"""Time the pages over HTTP, on entities picked by hash and on the largest organisation. Usage: pages.py GRAPH"""

import re
import statistics
import subprocess
import sys
import time
from urllib.parse import urlencode
from urllib.request import urlopen

from pypinyin import lazy_pinyin

import kg


def initials(name):
    surname, *given = lazy_pinyin(name)
    return " ".join([*(f"{one[0]}." for one in given), surname]).title()


def addresses(graph):
    some = graph.sql("FROM tenures WHERE organization_id NOTNULL ORDER BY md5(tenure_id) LIMIT 40")
    largest, place = (
        graph.sql(f"SELECT mode({column}) FROM tenures").iloc[0, 0] for column in ("organization_id", "place_id")
    )
    filters = {"kind": "person", "from": 1920, "until": 1930, "place": "上海", "type": "org.edu"}
    return {
        "search, characters": [f"/search?{urlencode({'q': name})}" for name in some.person],
        "search, pinyin": [f"/search?{urlencode({'q': ' '.join(lazy_pinyin(name))})}" for name in some.person],
        "search, a surname and all filters": [f"/search?{urlencode({'q': name[0]} | filters)}" for name in some.person],
        "search, initials": [f"/search?{urlencode({'q': initials(name)})}" for name in some.person],
        "person": [f"/entity/{id_}" for id_ in some.person_id],
        "organisation": [f"/entity/{id_}" for id_ in some.organization_id],
        "the largest organisation": [f"/entity/{largest}?staff_page={page}" for page in range(1, 21)],
        "the largest place": [f"/entity/{place}"] * 20,
        "passage": [f"/passage/{id_}" for id_ in some.tenure_id],
        "front page": ["/"] * 20,
        "documents": [f"/documents?documents_page={page}" for page in range(1, 21)],
        "map, after the first": ["/map"] * 40,
    }


def seconds(url):
    start = time.perf_counter()
    with urlopen(url) as response:
        response.read()
    return time.perf_counter() - start


def main(path):
    pages = addresses(kg.open(path))
    arguments = [sys.executable, "-m", "kg", "serve", path, "--port", "0"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        try:
            site = next(found[0] for line in server.stderr if (found := re.search(r"http://[\d.:]+", line)))
            print(f"the first search, after the start: {seconds(site + '/search?q=wang'):.1f} s")
            print(f"the first map: {seconds(site + '/map'):.1f} s")
            for name, paths in pages.items():
                times = [1000 * seconds(site + path) for path in paths]
                p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
                print(f"{name:36} median {statistics.median(times):4.0f} ms, p95 {p95:4.0f} ms")
        finally:
            server.terminate()


if __name__ == "__main__":
    main(sys.argv[1])
