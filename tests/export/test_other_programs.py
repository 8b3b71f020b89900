"""Our files as igraph and R read them, and by the rules in Gephi's source."""

import csv
import os
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

POSTS = """Name,Position,Institution,Start,End,Note
沈鶴汀,協理,華源銀行,1915,1919,"a ""b"", c"
沈鶴汀,經理,華源銀行,1920,1925,
陸文淵,秘書,華源銀行,1921,1923,x
"""


@pytest.fixture
def graph(folder, built):
    (folder / "posts.csv").write_text(POSTS, encoding="utf-8")
    return built()


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(("ending", "kind"), [("gexf", "kind"), ("graphml", "label"), ("csv", "kind")])
def test_gephi_finds_no_edges_to_merge(example, tmp_path, ending, kind):
    path = tmp_path / f"x.{ending}"
    if ending == "csv":
        example.network("property").save(path)
        edges = table(path)
    else:
        edges = ElementTree.parse(example.export(path)).findall(".//{*}edge")
    ends = [(edge.get("source"), edge.get("target")) for edge in edges]
    assert len(set(ends)) < len(edges) == len(set(zip(ends, (edge.get(kind) for edge in edges), strict=True)))


def test_a_table_says_that_its_ties_have_no_direction(example, tmp_path):
    for kind in ("colleagues", "comentions", "flows"):
        example.network(kind).save(tmp_path / f"{kind}.csv")
    assert {row["type"] for row in table(tmp_path / "colleagues.csv")} == {"undirected"}
    assert {(row["type"], row["kind"]) for row in table(tmp_path / "comentions.csv")} == {
        ("undirected", "co-occurrence")
    }
    assert {row.get("type") for row in table(tmp_path / "flows.csv")} == {None}


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore:.*Could not add .* ids")
def test_igraph_reads_graphml(graph, tmp_path):
    igraph = pytest.importorskip("igraph")
    whole = igraph.Graph.Read_GraphML(str(graph.export(tmp_path / "x.graphml")))
    assert whole.is_directed()
    assert sorted(
        (edge["first_year"], edge.source_vertex["label"], edge["title"], edge.target_vertex["label"])
        for edge in whole.es.select(type="tenure")
    ) == [
        (1915, "沈鶴汀", "協理", "華源銀行"),
        (1920, "沈鶴汀", "經理", "華源銀行"),
        (1921, "陸文淵", "秘書", "華源銀行"),
    ]
    graph.network("colleagues").save(tmp_path / "colleagues.graphml")
    colleagues = igraph.Graph.Read_GraphML(str(tmp_path / "colleagues.graphml"))
    assert not colleagues.is_directed()
    assert (sorted(colleagues.vs["label"]), colleagues.ecount()) == (["沈鶴汀", "陸文淵"], 1)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.filterwarnings("ignore:The deposit lacks")
def test_r_reads_the_tables(graph, tmp_path):
    script = """
        posts <- read.csv(commandArgs(TRUE)[1], fileEncoding = "UTF-8-BOM", na.strings = "")
        cat(names(posts)[1], sum(posts$last_year - posts$first_year), posts$title[order(posts$first_year)], sum(as.logical(posts$acting)))
    """
    (tmp_path / "read.R").write_text(script)
    deposited = graph.export(tmp_path / "deposit", "deposit") / "tenures.csv"
    for path, first in ((graph.export(tmp_path / "x.csv"), "document"), (deposited, "tenure_id")):
        said = subprocess.check_output(["Rscript", tmp_path / "read.R", path], env=os.environ | {"LC_ALL": "C.UTF-8"})
        assert said.decode() == f"{first} 11 協理 經理 秘書 0"
