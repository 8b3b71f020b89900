"""How well the gazetteer reads the place names of historians' tables and of HIPE's newspapers.

Usage: python benchmarks/places.py DATA [--misses], where DATA holds the folders historians/ and hipe/.
"""

import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from kg.gazetteer import Context, Gazetteer, Reading

Case = tuple[str, Reading]
gazetteer = Gazetteer()


def with_provinces(table: pd.DataFrame, place: str, province: str) -> list[Case]:
    rows = table[[place, province]].fillna("").itertuples(index=False)
    return [
        (f"{above} {name}", gazetteer.read(name or above, Context(parent=above if name else None)))
        for name, above in rows
        if name or above
    ]


def birthplaces(data: Path) -> dict[str, list[Case]]:
    main = pd.read_csv(data / "historians/youmei-1917/main.csv", sep=";")
    texts = pd.read_csv(data / "historians/youmei-1917/biographies_zh.csv")["Text"]
    phrases = [found[1] for text in texts if (found := re.search(r"生於(\w+)", re.sub(r"<p>.*?</p>|\s", "", text)))]
    later = pd.read_csv(data / "historians/alt-names/youmei1944_main.csv").dropna(subset="Birth_town")
    return {
        "1917, Chinese columns": with_provinces(main, "Birth_location_zh", "Birth_Province_zh"),
        "1917, English columns": with_provinces(main, "Birth_Location_eng_standard", "Birth_Province_eng_standard"),
        "1917, 生於 phrases": [(phrase, gazetteer.read(phrase)) for phrase in phrases],
        "1944 students' towns": with_provinces(later, "Birth_town", "Birth_province"),
    }


def is_located(reading: Reading) -> bool:
    return bool(reading.place and reading.place.point)


def provinces(table: pd.DataFrame, place: str, province: str) -> dict[str, list[str]]:
    """People by whether the county's name alone gives the province that the table has."""
    outcomes: dict[str, list[str]] = {"right": [], "wrong": [], "none": []}
    for name, stated in table[[place, province]].fillna("").itertuples(index=False):
        found = gazetteer.read(name).place
        given = found.province if found else None
        outcomes["none" if not given else "right" if given == stated else "wrong"].append(f"{stated} {name} {given}")
    return outcomes


def county_tables(data: Path) -> dict[str, dict[str, list[str]]]:
    officials = pd.read_excel(data / "historians/mgzf-1944/MGZF_JapAll_Main.xlsx", engine="calamine")
    students = pd.read_csv(data / "historians/alt-names/youmei1944_main.csv")
    students = students.dropna(subset=["Birth_town", "Birth_province"])
    return {
        "1944 officials": provinces(officials, "BirthLoc", "BirthProv"),
        "1944 students": provinces(students, "Birth_town", "Birth_province"),
    }


def hipe_places(path: Path) -> Iterator[list[str]]:
    """The place names of each article."""
    for article in path.read_text(encoding="utf-8").split("# hipe2022:document_id")[1:]:
        names: list[str] = []
        for row in (line.split("\t") for line in article.splitlines() if "\t" in line):
            if row[1] in ("B-loc", "I-loc"):
                before = names.pop() if row[1] == "I-loc" and names else ""
                names.append(before + row[0] + ("" if "NoSpaceAfter" in row[-1] else " "))
        yield [name.strip() for name in names]


def chinese_in_hipe(data: Path) -> tuple[int, Counter[tuple[str, str]]]:
    """How many place names there are, and those read as Chinese, each with its article's other places as context."""
    total, found = 0, Counter[tuple[str, str]]()
    for path in sorted(data.glob("hipe/hipe2020-*.tsv")):
        for names in hipe_places(path):
            total += len(names)
            for name in names:
                place = gazetteer.read(name, Context(language=path.stem[-2:], nearby=tuple(names))).place
                if place and place.country == "China":
                    found[name, place.label] += 1
    return total, found


def main(data: Path, show_misses: bool) -> None:
    start = time.perf_counter()
    gazetteer.read("江蘇上海")
    print(f"First look-up: {1000 * (time.perf_counter() - start):.0f} ms")
    for title, cases in birthplaces(data).items():
        located = [reading.place for _, reading in cases if is_located(reading)]
        coarse = sum(place.kind in ("province", "state", "country") for place in located)
        print(f"{title}: {len(located)} of {len(cases)} located ({len(located) / len(cases):.1%}), {coarse} coarsely")
        if show_misses:
            print("   ", dict(Counter(name for name, reading in cases if not is_located(reading))))
    for title, outcomes in county_tables(data).items():
        total = sum(map(len, outcomes.values()))
        print(f"{title}, of {total}:", ", ".join(f"{k} {len(v)} ({len(v) / total:.1%})" for k, v in outcomes.items()))
        if show_misses:
            print("   ", dict(Counter(outcomes["wrong"] + outcomes["none"])))
    total, found = chinese_in_hipe(data)
    print(f"HIPE, {total:,} place names, read as Chinese:", dict(found))


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--misses" in sys.argv)
