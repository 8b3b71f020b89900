"""Time `kg build` plus `kg export` beside a peer, as whole processes, in one run.

python benchmarks/main_job.py XMI_FOLDER --peer "python peers.py maplib {input} {output}"
"""

import argparse
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

KG = [sys.executable, "-m", "kg"]


def run(*commands: list[str], watch_memory: bool = False) -> tuple[float, int]:
    """Seconds, and the peak megabytes of all processes together. Watching costs time, so timed runs do not."""
    started, peak = time.perf_counter(), 0
    for command in commands:
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while watch_memory and process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            time.sleep(0.02)
        if process.wait():
            sys.exit(f"failed: {shlex.join(command)}")
    return time.perf_counter() - started, peak >> 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input")
    parser.add_argument("--peer", help="a command with {input} and {output} in it")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        graph, dump = str(Path(folder, "graph.duckdb")), str(Path(folder, "graph.nt"))
        jobs = {"kg": [[*KG, "build", options.input, "-o", graph], [*KG, "export", graph, dump]]}
        if options.peer:
            jobs["peer"] = [[word.format(input=options.input, output=dump) for word in shlex.split(options.peer)]]

        def afresh(name: str, watch_memory: bool = False) -> tuple[float, int]:
            """Or else each job would pay for removing the other's dump."""
            for path in Path(folder).iterdir():
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            return run(*jobs[name], watch_memory=watch_memory)

        memory = {name: afresh(name, watch_memory=True)[1] for name in jobs}
        rounds = [{name: afresh(name)[0] for name in jobs} for _ in range(options.runs)]
    medians = {name: statistics.median(one[name] for one in rounds) for name in jobs}
    for name in jobs:
        times = [one[name] for one in rounds]
        print(f"{name:5} {medians[name]:6.2f} s ({min(times):.2f} to {max(times):.2f})  {memory[name]:,} MB")
    if options.peer:
        print(f"kg is {medians['peer'] / medians['kg']:.2f}x as fast")


if __name__ == "__main__":
    main()
