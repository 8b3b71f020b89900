import subprocess
import sys
import threading

import duckdb
import pytest

import kg
from kg.building import loading
from kg.formats import batches
from tests.making import BIOGRAPHY, EXAMPLE, SHARED, column, f1, needs_data, rows, xmi

PUBLIC = {
    "documents": "document text date",
    "mentions": "document start_char end_char tag text entity_id wikidata",
    "entities": "entity_id kind label wikidata mcbd",
    "tenures": "document person_id person title organization_id organization place first_year last_year",
    "degrees": "document person_id person degree organization_id organization place first_year last_year",
    "problems": "file document location severity message",
}


def test_any_duckdb_client_finds_the_public_tables(example):
    with duckdb.connect(example.path, read_only=True) as connection:
        for table, columns in PUBLIC.items():
            assert set(columns.split()) <= set(connection.sql(f"FROM {table}").columns)
        assert connection.sql("SELECT count(*) > 0 FROM careers").fetchall() == [(True,)]


def test_mentions_lie_on_their_text_and_ids_resolve(example):
    astray = "SELECT count(*) FROM mentions JOIN documents d USING (document) WHERE d.text[start_char + 1:end_char] <> mentions.text"
    assert column(example, astray) == [0]
    used = "SELECT entity_id FROM mentions UNION SELECT unnest([person_id, organization_id, place_id]) FROM tenures"
    assert column(example, f"{used} EXCEPT SELECT entity_id FROM entities") == [None]


@pytest.mark.parametrize("threaded", [False, True], ids=["forked", "spawned"])
def test_workers_give_what_one_process_gives(example, tmp_path, monkeypatch, threaded):
    monkeypatch.setattr(batches, "BATCH_DOCUMENTS", 3)
    monkeypatch.setattr(threading, "active_count", lambda: 1 + threaded)
    steps = []
    graph = kg.build(EXAMPLE, tmp_path / "g.duckdb", progress=lambda done, total: steps.append((done, total)))
    assert graph.export(tmp_path / "a.nt").read_bytes() == example.export(tmp_path / "b.nt").read_bytes()
    assert len(steps) > 3 and steps[-1][0] == steps[-1][1]


def test_ids_survive_more_documents(graph_of):
    before = set(rows(graph_of(BIOGRAPHY), "SELECT entity_id, label FROM entities"))
    assert before < set(rows(graph_of(BIOGRAPHY, BIOGRAPHY), "SELECT entity_id, label FROM entities"))


def interrupt(done, total):
    if done:
        raise KeyboardInterrupt


@pytest.mark.parametrize("failure", ["nothing readable", "strict", "interrupted"])
def test_a_failed_build_leaves_the_earlier_graph(graph_of, folder, built, failure):
    path = graph_of(BIOGRAPHY).path
    before, cache = path.read_bytes(), path.with_name("graph.duckdb.kg-cache")
    kept, packs = ["graph.duckdb", cache.name, "graph.ids.csv", "in"], sorted(cache.iterdir())
    (folder / ("d1.xmi" if failure == "nothing readable" else "d2.xmi")).write_bytes(b"")
    with pytest.raises((kg.KgError, KeyboardInterrupt)):
        built(strict=failure == "strict", progress=interrupt if failure == "interrupted" else None)
    assert path.read_bytes() == before
    assert sorted(one.name for one in path.parent.iterdir()) == kept
    assert sorted(cache.iterdir()) == packs


def test_python_is_warned_of_an_incomplete_graph(folder, tmp_path):
    (folder / "a.xmi").write_bytes(xmi(BIOGRAPHY))
    (folder / "b.xmi").write_bytes(b"")
    with pytest.warns(kg.IncompleteGraph, match="b.xmi"):
        kg.build(folder, tmp_path / "g.duckdb")


def test_a_file_that_is_no_graph_is_neither_opened_nor_overwritten(tmp_path):
    (notes := tmp_path / "notes.csv").write_text("a,b\n1,2\n")
    with pytest.raises(kg.KgError, match="not a histkg graph"):
        kg.open(notes)
    with pytest.raises(kg.KgError, match="not overwritten"):
        kg.build(EXAMPLE, notes)
    assert notes.read_text() == "a,b\n1,2\n"


def test_a_newer_format_is_refused(graph_of):
    path = graph_of(BIOGRAPHY).path
    with duckdb.connect(path) as connection:
        connection.execute("UPDATE graph_info SET value = '99' WHERE key = 'format_version'")
    with pytest.raises(kg.KgError, match="Upgrade histkg"):
        kg.open(path)


def test_sql_gives_a_frame_and_cannot_write(example):
    frame = example.sql("SELECT title, first_year FROM tenures WHERE person = ? ORDER BY ALL", ["陸芷馨"])
    assert str(frame.first_year.dtype).lower().startswith("int") and frame.first_year.isna().any()
    with pytest.raises(kg.KgError, match="read-only"):
        example.sql("DELETE FROM claims")


@needs_data
def test_invented_biographies_are_all_right(built, tmp_path):
    subprocess.run([sys.executable, SHARED / "bench/make_biographies.py", "600", tmp_path / "made", "7"], check=True)
    graph = built(tmp_path / "made/xmi")
    assert f1(graph, "tenures", tmp_path / "made/tenures.csv") == 1
    openings = "SELECT count(DISTINCT text[:7]) FROM documents GROUP BY subject_id"
    assert set(column(graph, openings)) == {1}


@pytest.mark.parametrize("content", ["{", '{"format_version": 1, "items": {"a": {"Q1": {"colour": 1}}}}'])
def test_a_damaged_file_of_links_is_named(tmp_path, content):
    (tmp_path / "a.xmi").write_bytes(xmi(BIOGRAPHY))
    (tmp_path / "g.links.json").write_text(content)
    with pytest.raises(kg.KgError, match=r"g\.links\.json is damaged"):
        kg.build(tmp_path / "a.xmi", tmp_path / "g.duckdb")


def test_a_damaged_list_of_sheets_is_named(tmp_path):
    (tmp_path / "a.xmi").write_bytes(xmi(BIOGRAPHY))
    (tmp_path / "g.reviews.json").write_text('{"format_version": 1, "sheets": 3}')
    with pytest.raises(kg.KgError, match=r"g\.reviews\.json is damaged"):
        kg.build(tmp_path / "a.xmi", tmp_path / "g.duckdb")


def test_ids_that_are_stored_stretch_by_stretch_give_the_same_graph(example, tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "_UPDATED_AT_ONCE", 200)
    graph = kg.build(EXAMPLE, tmp_path / "graph.duckdb")
    assert graph.report.rows["mentions"] > 400
    assert graph.export(tmp_path / "a.nt").read_bytes() == example.export(tmp_path / "b.nt").read_bytes()
