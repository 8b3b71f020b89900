"""Time `kg build` on each input format, at one size and at ten times that.

    python benchmarks/readers.py SMALL_XMI_FOLDER LARGE_XMI_FOLDER

The two folders are converted into every other format first.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import duckdb
import pandas
from main_job import KG, run

TABLES = {
    "posts.csv": 'SELECT person, title, organization, place, first_year AS start, last_year AS "end" FROM tenures',
    "histtext/documents.csv": "SELECT document AS DocId, '1936' AS Date, text AS Text FROM documents",
    "histtext/ner.csv": 'SELECT document AS DocId, tag AS Type, text AS Text, start_char AS Start, end_char AS "End" '
    "FROM mentions",
}


def inputs(xmi: Path, folder: Path) -> dict[str, Path]:
    found = {"xmi": xmi}
    for to in ("json", "tsv", "hipe", "conll", "enamex"):
        run([*KG, "convert", str(xmi), "-o", str(folder / to), "--to", to])
        found[to] = folder / to
    for path in xmi.glob("*.xmi"):
        (copy := folder / "project" / "curation" / f"{path.stem}.txt").mkdir(parents=True)
        shutil.copy(path, copy / "CURATION_USER.xmi")
    found["project zip"] = Path(shutil.make_archive(str(folder / "project"), "zip", folder / "project"))
    run([*KG, "build", str(xmi), "-o", str(folder / "source.duckdb")])
    (folder / "histtext").mkdir()
    (folder / "text").mkdir()
    with duckdb.connect(folder / "source.duckdb", read_only=True) as connection:
        for name, sql in TABLES.items():
            connection.execute(f"COPY ({sql}) TO '{folder / name}'")
        for name, text in connection.execute("SELECT document, text FROM documents").fetchall():
            (folder / "text" / f"{name}.txt").write_text(text, encoding="utf-8")
    pandas.read_csv(folder / "posts.csv").to_excel(folder / "posts.xlsx", index=False)
    return found | {name: folder / name for name in ("posts.csv", "posts.xlsx", "histtext", "text")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs=2, type=Path)
    times: dict[str, list[float]] = {}
    for xmi in parser.parse_args().folders:
        with tempfile.TemporaryDirectory() as folder:
            for name, path in inputs(xmi, Path(folder)).items():
                graphs = [str(Path(tempfile.mkdtemp(dir=folder), "graph.duckdb")) for _ in range(2)]  # with no cache
                times.setdefault(name, []).append(min(run([*KG, "build", str(path), "-o", one])[0] for one in graphs))
    for name, (small, large) in times.items():
        print(f"| {name} | {small:.1f} s | {large:.1f} s | {large / small:.1f} |")


if __name__ == "__main__":
    main()
