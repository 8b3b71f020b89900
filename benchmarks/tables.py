"""Build a table of invented posts, and count on it. Usage: tables.py FOLDER [ROWS]

Memory is the sum over the build's processes of the proportional set size. Linux only.
"""

import csv
import random
import resource
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

import kg

COUNTS = [
    ("careers", ["sector"], None),
    ("careers", ["Rank", "decade"], "Sex=F"),
    ("persons", ["Sex"], None),
    ("persons", ["organization"], None),
]


def write(path, rows):
    """Five posts for each person, in 2,000 bodies, with a variable of the person, the body and the post."""
    chance = random.Random(0)
    characters = [chr(code) for code in range(0x5B00, 0x5C00)]
    bodies = [
        "".join(chance.sample(characters, 3)) + chance.choice(["銀行", "大學", "公司", "學會"]) for _ in range(2000)
    ]
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["NameID", "Name", "Position", "Institution", "Start", "End", "Sex", "Size", "Rank"])
        for row in range(rows):
            if row % 5 == 0:
                name, sex = chance.choice("王李張劉陳") + "".join(chance.sample(characters, 2)), chance.choice("MF")
            body, start = chance.randrange(len(bodies)), chance.randrange(1900, 1945)
            title, end = chance.choice(["經理", "教授", "秘書", "董事"]), start + chance.randrange(6)
            writer.writerow([f"N{row // 5}", name, title, bodies[body], start, end, sex, body % 4, chance.randrange(9)])


def measure(*arguments):
    before, started, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "kg", *map(str, arguments)])
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_full_info().pss for one in [process, *process.children(recursive=True)]))
        time.sleep(0.5)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{arguments[0]}: {time.perf_counter() - started:.0f} s, CPU {cpu:.0f} s, peak {peak >> 20:,} MB")


def main(folder, rows=1_000_000):
    Path(folder).mkdir(exist_ok=True)
    table, graph = Path(folder, "posts.csv"), Path(folder, "graph.duckdb")
    write(table, int(rows))
    measure("build", table, "-o", graph)
    for what, by, where in COUNTS:
        started, cpu = time.perf_counter(), time.process_time()
        kg.Graph(graph).count_rows(what, by, where=where)
        print(f"{what} by {by}, {where}: {time.perf_counter() - started:.2f} s, CPU {time.process_time() - cpu:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
