"""What users stored with format 1 opens whole. The files were made from the example by make_format_1.py."""

import shutil
from pathlib import Path

import duckdb
import pandas
import pytest

import kg
from tests.identity.test_review import mark
from tests.making import column, problem_kinds, rows

WHO = "SELECT document, name, entity_id FROM records"
WITH_SURNAME = {"守拙": "沈守拙"}  # format 1 gave relatives none


@pytest.fixture
def desk(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def stored(table):
    return pandas.read_csv(f"expected-{table}.csv", dtype=str, keep_default_na=False)


def resolving(graph):
    """What each id leads to, retired ones included."""
    ids = "SELECT entity_id, entity_id FROM entities UNION ALL SELECT old_id, entity_id FROM redirects"
    return dict(rows(graph, ids))


def assert_every_id_resolves(graph, renamed=lambda document: document):
    leads_to, now = resolving(graph), set(rows(graph, WHO))
    for document, name, entity in stored("records")[["document", "name", "entity_id"]].values:
        if name != "祝頌堯":  # a decision parts his records
            assert (renamed(document), WITH_SURNAME.get(name, name), leads_to.get(entity)) in now
    assert set(stored("entities").entity_id) | set(stored("redirects").old_id) <= leads_to.keys()


def employers(graph):
    return dict(rows(graph, "SELECT person, organization_id FROM tenures WHERE row NOTNULL"))


def test_the_graph_opens_unchanged_with_all_its_rows(desk):
    before, graph = Path("graph.duckdb").read_bytes(), kg.open("graph.duckdb")
    for table in ("tenures", "degrees", "facts", "entities", "redirects"):
        right = stored(table)
        found = pandas.read_csv(graph.export(f"{table}.csv", table=table), dtype=str, keep_default_na=False)
        assert sorted(found[right.columns].values.tolist()) == sorted(right.values.tolist())
    assert list(graph.query("career", person="方靜之").title) == ["科長"]
    assert rows(graph, "SELECT DISTINCT province, round(latitude) FROM places WHERE label = '上海'") == [("江蘇", 31)]
    assert graph.network("colleagues").number_of_edges() > 0
    assert Path("graph.duckdb").read_bytes() == before


def test_the_users_folders_are_forgotten(desk):
    with duckdb.connect("graph.duckdb") as connection:
        connection.execute("UPDATE documents SET file = '/home/mei/thesis/' || file")
    files = column(kg.open("graph.duckdb"), "SELECT file FROM documents")
    assert "posts.csv" in files and not any("mei" in file for file in files)


@pytest.mark.parametrize("lost", [None, "graph.duckdb", "graph.ids.csv", "graph.reviews.json"])
def test_a_rebuild_keeps_every_id_decision_and_link(desk, lost):
    register, proposed = Path("graph.ids.csv").read_bytes(), rows(kg.open("graph.duckdb"), "FROM proposals")
    if lost:
        Path(lost).unlink()
    for _ in range(2):
        graph = kg.build(["sources", "review.xlsx"], "graph.duckdb")
        assert_every_id_resolves(graph)
        assert (graph.report.decisions, problem_kinds(graph)) == ((5, 5), [])
        assert rows(graph, "SELECT label FROM entities WHERE wikidata = 'Q101'") == [("方靜之",)]
        leads_to = resolving(graph)
        assert {(leads_to[id_], *rest) for id_, *rest in proposed} <= set(rows(graph, "FROM proposals"))
    assert lost == "graph.ids.csv" or Path("graph.ids.csv").read_bytes().startswith(register)


def test_sources_may_change_on_the_day_of_the_upgrade(desk):
    posts = Path("sources/posts.csv")
    header, first, second, third = posts.read_text(encoding="utf-8").splitlines()
    posts.write_text("\n".join([header, "1" + third[1:], "2" + first[1:], "3" + second[1:]]), encoding="utf-8")
    for folder in list(Path("sources/curation").iterdir()):
        folder.rename(folder.with_name("new-" + folder.name))
    graph = kg.build("sources", "graph.duckdb")
    assert_every_id_resolves(graph, lambda document: document if document == "posts" else "new-" + document)
    assert graph.report.decisions == (5, 5)
    assert employers(graph)["方靜之"] == employers(graph)["程子和"] != employers(graph)["陸文淵"]


def test_without_the_graph_a_key_that_finds_another_name_is_refused(desk):
    posts = Path("sources/posts.csv")
    header, first, second, third = posts.read_text(encoding="utf-8").splitlines()
    posts.write_text("\n".join([header, first, third, second]), encoding="utf-8")
    Path("graph.duckdb").unlink()
    graph = kg.build("sources", "graph.duckdb")
    assert employers(graph)["方靜之"] != employers(graph)["陸文淵"]
    assert problem_kinds(graph) == ["decision not applied"]


def test_an_earlier_decision_can_be_cleared_in_the_old_sheet(desk):
    mark("review.xlsx", "程硯農", "程硯農", having="same", decision=None, note=None)
    assert kg.build("sources", "graph.duckdb").report.decisions == (4, 4)


def test_review_and_link_work_before_any_rebuild(desk):
    graph = kg.open("graph.duckdb")
    graph.link("authority.csv")
    assert graph.review("review.xlsx").counts["earlier decision"] == (5, 5)
    mark("review.xlsx", "沈鶴汀", "沈鶴汀", decision="unsure")
    assert_every_id_resolves(graph := kg.build("sources", "graph.duckdb"))
    assert graph.report.decisions == (6, 6)


@pytest.mark.parametrize("model", ["gazetteer.model", "crf.model"])
def test_models_tag(desk, model):
    Path("entry.txt").write_text("沈鶴汀　民國五年任華源銀行協理。", encoding="utf-8")
    kg.tag("entry.txt", "drafts", model=model)
    assert "華源銀行" in column(kg.build("drafts", "drafts.duckdb"), "SELECT text FROM mentions")
