"""Makes format-1.zip: what a user of commit f93f636 had stored. Run it with that commit's `kg` on the path."""

import csv
import os
import shutil
import tempfile
from pathlib import Path

import openpyxl

import kg

HERE = Path(__file__).resolve().parent
EXAMPLES = Path(kg.__file__).parents[1] / "examples"
POSTS = """NameID,姓名,職務,機構,起年
1,方靜之,科長,財政廳,1920
2,陸文淵,科員,教育廳,1925
3,程子和,科員,財政廳,1921
"""


def mark(sheet, wanted, **marks):
    """Marks the first blank row whose cells hold all the wanted values."""
    workbook = openpyxl.load_workbook(sheet)
    headers, *lines = workbook.active.iter_rows()
    place = {cell.value: n for n, cell in enumerate(headers)}
    line = next(one for one in lines if not one[0].value and all(one[place[h]].value == v for h, v in wanted.items()))
    for header, value in marks.items():
        line[place[header]].value = value
    workbook.save(sheet)


def make():
    shutil.copytree(EXAMPLES / "whos-who", "sources")
    shutil.copy(EXAMPLES / "authority.csv", ".")
    Path("sources/posts.csv").write_text(POSTS, encoding="utf-8")
    Path("kg.toml").write_text(
        'open_end_years = 8\noffice_words = ["蠶桑"]\n[words]\ntitles = ["掌櫃"]\nverbs = ["榮任"]\n', encoding="utf-8"
    )
    with open("graph.decisions.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [["decision", "name", "document", "other_name", "set_wikidata"], ["", "方靜之", "posts", "", "Q101"]]
        )
    graph = kg.build("sources", "graph.duckdb")
    graph.link("authority.csv")
    graph.review("review.xlsx")
    mark("review.xlsx", {"name": "財政廳", "document": "posts", "other_document": "posts"}, decision="same")
    mark("review.xlsx", {"name": "程硯農", "other_name": "程硯農"}, decision="same", note="the same 字")
    mark("review.xlsx", {"kind": "person", "other_document": "authority.csv"}, decision="same")
    graph = kg.build("sources", "graph.duckdb")
    graph.review("review.xlsx")
    mark("review.xlsx", {"name": "祝頌堯", "other_name": "祝頌堯"}, decision="different")  # no build has seen this
    for method in ("gazetteer", "crf"):
        kg.train("sources/curation", f"{method}.model", method=method, epochs=20)
    for table in ("tenures", "degrees", "facts", "entities", "redirects", "records"):
        graph.export(f"expected-{table}.csv", table=table)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        make()
        shutil.make_archive(HERE / "format-1", "zip", folder)
