"""Kills, full disks, runs at once, limits, and workers that cannot fork."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
import zipfile

import pytest

import kg
from tests.making import BIOGRAPHY, EXAMPLE, column, command, xmi, zipped

resource = pytest.importorskip("resource")
DECISIONS = "decision,name,document,other_name,other_document\nsame,程硯農,alumni-04,程硯農,leaders-06\n"


def limited(limit, size):
    def apply():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(limit, (size, size))

    return {"preexec_fn": apply}


def start(*arguments):
    return subprocess.Popen([sys.executable, "-m", "kg", *map(str, arguments)], stderr=subprocess.DEVNULL)


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """Enough documents for several workers."""
    folder, data = tmp_path_factory.mktemp("many"), xmi(BIOGRAPHY)
    for number in range(600):
        (folder / f"{number}.xmi").write_bytes(data)
    return folder


@pytest.fixture
def kept(tmp_path):
    (tmp_path / "g.decisions.csv").write_text(DECISIONS, encoding="utf-8")
    graph = kg.build(EXAMPLE, tmp_path / "g.duckdb")
    graph.export(tmp_path / "g.nt")
    return graph


def jobs(graph, many):
    return {
        "build": ["build", EXAMPLE, many, "-o", graph.path],
        "export": ["export", graph.path, graph.path.with_suffix(".nt")],
        "link": ["link", graph.path, "--authority", EXAMPLE.parent / "authority.csv"],
    }


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("job", ["build", "export", "link"])
def test_a_kill_while_writing_loses_nothing_and_leaves_nothing(kept, many, tmp_path, job):
    before, chance = contents(tmp_path), random.Random(job)
    for _ in range(4):
        earlier, process = set(tmp_path.glob(".kg-*")), start(*jobs(kept, many)[job])
        while process.poll() is None and not set(tmp_path.glob(".kg-*/files")) - {one / "files" for one in earlier}:
            time.sleep(0.002)
        time.sleep(chance.random() ** 2 * (0.5 if job == "build" else 0.05))
        process.kill()
        process.wait()
        now = contents(tmp_path)
        assert column(kept, "SELECT count(*) FROM documents")[0] in (27, 627)
        assert now["g.ids.csv"].startswith(before["g.ids.csv"]) and now["g.ids.csv"].endswith(b"\n")
        assert (now["g.decisions.csv"], now["g.nt"]) == (before["g.decisions.csv"], before["g.nt"])
    assert command(*jobs(kept, many)[job]).returncode == 0
    assert list(tmp_path.glob(".kg-*/files/*")) == []


@pytest.mark.parametrize("job", ["build", "export", "link"])
def test_a_full_disk_changes_nothing(kept, many, tmp_path, job):
    before = contents(tmp_path)
    done = command(*jobs(kept, many)[job], **limited(resource.RLIMIT_FSIZE, 200_000))
    assert done.returncode == 1 and "could not be written" in done.stderr and "Traceback" not in done.stderr
    now = contents(tmp_path)
    assert now.pop("g.ids.csv").startswith(before.pop("g.ids.csv")) and now == before
    assert command(*jobs(kept, many)[job]).returncode == 0


def test_a_full_disk_under_a_workbook_is_one_message(kept, tmp_path):
    done = command("export", kept.path, tmp_path / "g.xlsx", **limited(resource.RLIMIT_FSIZE, 50_000))
    assert done.returncode == 1 and "could not be written" in done.stderr and done.stderr.count("\n") == 1


def test_builds_at_once_lose_no_id(many, tmp_path):
    builds = [start("build", inputs, "-o", tmp_path / "g.duckdb") for inputs in (many, EXAMPLE, many, EXAMPLE)]
    assert [build.wait() for build in builds] == [0] * 4
    register = (tmp_path / "g.ids.csv").read_text(encoding="utf-8-sig").splitlines()
    assert (
        len(register) == len(set(register))
        and sum("沈鶴汀" in line for line in register) > 600
        and any("祝頌堯" in line for line in register)
    )


def test_workers_start_without_forking_from_a_script_with_no_main_guard(many, tmp_path):
    """A second thread, as in a notebook, takes the way that macOS and Windows always take."""
    script = f"""import multiprocessing, threading, time, kg
multiprocessing.set_start_method("spawn")
threading.Thread(target=time.sleep, args=[99], daemon=True).start()
print("once")
print(kg.build({str(many)!r}, "g.duckdb").report.rows["tenures"], kg.tag({str(many)!r}, "drafts").documents)
"""
    (tmp_path / "script.py").write_text(script)
    assert (
        subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True).stdout
        == "once\n600 600\n"
    )


def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("a.xmi", "w") as entry,
    ):
        entry.writelines([b" " * 2**20] * 100)
    with open(tmp_path / "huge.xmi", "wb") as file:
        file.write(xmi(BIOGRAPHY))
        file.truncate(8 * 2**30)
    (tmp_path / "line.conll").write_text("a\tO\nb\tB-PER\n" * 5000 + "c" * 6_000_000)
    (tmp_path / "deep.txt").write_text('<ENAMEX TYPE="PERSON">a' * 50_000 + "</ENAMEX>" * 50_000)
    (tmp_path / "nested.zip").write_bytes(
        zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.xmi": xmi(BIOGRAPHY)})})})})
    )
    messages = {
        "bomb.zip": "200 times its size",
        "huge.xmi": "limit is 512 MB",
        "line.conll": "5,000,000 characters",
        "deep.txt": "100 deep",
        "nested.zip": "3 deep",
    }
    for name, message in messages.items():
        done = command("build", tmp_path / name, "-o", tmp_path / "g.duckdb", **limited(resource.RLIMIT_DATA, 2**30))
        assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr


def test_a_zip_writes_nothing_outside_the_output(tmp_path):
    (work := tmp_path / "a" / "b").mkdir(parents=True)
    (work / "p.zip").write_bytes(zipped({"../../up.xmi": xmi(BIOGRAPHY), f"{tmp_path}/root.xmi": xmi(BIOGRAPHY)}))
    assert kg.convert(work / "p.zip", work / "out", "xmi").documents == 2
    shutil.rmtree(work)
    assert [names for *_, names in os.walk(tmp_path) if names] == []
