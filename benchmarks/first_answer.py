"""Time the way from sources to an answer, and from one change to the next answer, beside a peer, as whole processes.

python benchmarks/first_answer.py XMI_FOLDER --peer "python peers.py maplib {input} ask"
"""

import argparse
import os
import shlex
import shutil
import statistics
import tempfile
from pathlib import Path

from main_job import KG, run

import kg

OWN_QUERY = "SELECT ?title (COUNT(*) AS ?claims) { ?claim a kg:Tenure ; kg:title ?title } GROUP BY ?title"
NAMESAKES = """
    SELECT label, min(document), max(document), min(entity_id) FROM documents JOIN entities ON entity_id = subject_id
    GROUP BY label HAVING count(DISTINCT entity_id) > 1 ORDER BY label LIMIT 1"""


def measure(commands: list[list[str]], watch_memory: bool) -> tuple[float, float, int]:
    """Seconds, seconds of CPU, and peak megabytes."""
    before = os.times()
    seconds, peak = run(*commands, watch_memory=watch_memory)
    after = os.times()
    return seconds, after.children_user + after.children_system - before.children_user - before.children_system, peak


def one_round(sources: Path, peer: str | None, own: bool, watch_memory: bool) -> dict[str, tuple[float, float, int]]:
    out = Path(tempfile.mkdtemp(dir=sources.parent))
    graph = out / "graph.duckdb"
    build = [*KG, "build", str(sources), "-o", str(graph)]
    newest = max(sources.glob("*.xmi"))
    newest.rename(aside := out / "aside")
    built = measure([build], watch_memory)
    with kg.open(graph).sql_rows(NAMESAKES) as answer:
        name, document, other, person = next(answer.rows)
    ask = [*KG, "query", str(graph), *([OWN_QUERY] if own else ["career", "-p", f"person={person}"])]
    asked = measure([ask], watch_memory)
    figures = {"the query alone": asked}
    figures["sources to answer"] = built[0] + asked[0], built[1] + asked[1], max(built[2], asked[2])
    aside.rename(newest)
    figures["one more document"] = measure([build, ask], watch_memory)
    decision = f"decision,name,document,other_name,other_document\nsame,{name},{document},{name},{other}\n"
    graph.with_suffix(".decisions.csv").write_text(decision, encoding="utf-8")
    figures["one decision"] = measure([build, ask], watch_memory)
    shutil.rmtree(out)
    if peer:
        figures["peer"] = measure([[word.format(input=sources) for word in shlex.split(peer)]], watch_memory)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", help="biographies, two of them of namesakes. They are copied, and left as they are")
    parser.add_argument("--peer", help="a command with {input} in it")
    parser.add_argument("--own", action="store_true", help="ask a query over all the claims, and not `career`")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sources = Path(shutil.copytree(options.input, Path(folder, "sources")))
        watched, *rounds = (one_round(sources, options.peer, options.own, not n) for n in range(options.runs + 1))
    medians = {job: statistics.median(one[job][0] for one in rounds) for job in watched}
    for job, seconds in medians.items():
        times, cpu = [one[job][0] for one in rounds], statistics.median(one[job][1] for one in rounds)
        line = f"{job:18} {seconds:6.2f} s ({min(times):.2f} to {max(times):.2f})"
        line += f"  CPU {cpu:6.2f} s  {watched[job][2]:5,} MB"
        is_compared = options.peer and job not in ("peer", "the query alone")
        print(line + (f"  {medians['peer'] / seconds:.2f}x the peer" if is_compared else ""))


if __name__ == "__main__":
    main()
