"""Time decisions made in the pages, until a page shows them. Each is undone again. Usage: deciding.py GRAPH"""

import html
import re
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from urllib.parse import urlencode
from urllib.request import Request, urlopen


def fields(page):
    inputs = re.findall(r"""<input [^>]*?name="(\w+)" value=(["'])(.*?)\2""", page)
    return [(name, html.unescape(value)) for name, _, value in inputs]


def main(graph):
    command = [sys.executable, "-m", "kg", "serve", graph, "--port", "0", "--review"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        site = next(found[0] for line in server.stdout if (found := re.search(r"http://[\d.:]+", line)))
        seconds = defaultdict(list)

        def send(path, form=None):
            with urlopen(Request(site + path, form and urlencode(form).encode(), {"Origin": site})) as answer:
                return answer.read().decode()

        try:
            start, page = time.perf_counter(), send("/review")
            seconds["the first question"].append(time.perf_counter() - start)
            for _ in range(7):
                start, form = time.perf_counter(), fields(page)
                after = send("/review/do/answer", [*form, ("decision", "same")])
                seconds["the next question"].append(time.perf_counter() - start)
                assert '"notice":""' in send("/review/state")
                send(re.search(r"/entity/\w+", page)[0])
                seconds["the merged entity's page"].append(time.perf_counter() - start)
                page = send("/review/do/undo", [*form, ("act", re.search(r'name="act" value="(\w+)', after)[1])])
                send("/review/state")
        finally:
            server.terminate()
    for name, times in seconds.items():
        print(f"{name}: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


if __name__ == "__main__":
    main(sys.argv[1])
