import shutil
import zipfile

import duckdb
import pyarrow.parquet
import pytest

import kg
from kg.export.formats import FORMATS
from kg.export.profiles import PROFILES
from kg.export.redaction import KEPT
from kg.store.kinds import claim_views
from tests.making import EXAMPLE, SUBJECT, column, rows, xmi

PASSAGE, FOLDER = "旋即改任", "private-folder"
# Each text column of the graph is either here or in KEPT.
HIDDEN = {
    "claims": "passage attributes",
    "documents": "text",
    "links": "label",
    "mentions": "text attributes",
    "problems": "message",
    "proposals": "evidence",
    "records": "merge_key traits key",
    "variables": "value",
}
EXPORTS = [
    *({"format": one.names[0]} for one in FORMATS),
    *({"format": "nt", "profile": profile} for profile in PROFILES),
    *({"format": "csv", "table": table} for table in KEPT),
    {"format": "xlsx", "table": "facts"},
]


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    """The passage is in a text and in further columns, and everything is given by its absolute path."""
    home = tmp_path_factory.mktemp("home") / FOLDER
    (folder := home / "in").mkdir(parents=True)
    files = {
        "posts.csv": f"Name,Position,Institution,Text,原文\n沈鶴汀,經理,華源銀行,{PASSAGE}經理,{PASSAGE}",
        "degrees.csv": f"Name,Degree,University,Sentence\n沈鶴汀,學士,明遠書院,{PASSAGE}",
        "people.csv": f"Name,Birth_year,Biography,x\n沈鶴汀,1882,{PASSAGE},{PASSAGE}",
        "kg.toml": f"decisions = '{home / 'kept' / 'decisions.csv'}'\nids = '{home / 'kept' / 'ids.csv'}'",
    }
    for name, content in files.items():
        (folder / name).write_text(content, encoding="utf-8")
    (folder / "d1.xmi").write_bytes(xmi(f"{SUBJECT}{PASSAGE}[華源銀行|org.busi #o][協理|comp.func >o]。"))
    built = kg.build(folder, home.parent / "graph.duckdb")
    built.link(shutil.copy(EXAMPLE.parent / "authority.csv", home))
    with duckdb.connect(built.path) as connection:
        connection.execute(f"INSERT INTO corrections (file) VALUES ('{home / 'corrections.csv'}')")
        connection.execute("INSERT INTO problems (kind) VALUES ('other')")
        for table, columns in HIDDEN.items():
            for name in columns.split():
                connection.execute(f"UPDATE {table} SET {name} = ? WHERE {name} ISNULL", [f'{{"note": "{PASSAGE}"}}'])
        connection.execute("UPDATE proposals SET evidence = ?", [PASSAGE])
    return built


def content(path):
    if path.is_dir():
        return "".join(map(content, path.iterdir()))
    if path.suffix == ".parquet":
        return str(pyarrow.parquet.read_table(path).to_pylist())
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return "".join(archive.read(name).decode() for name in archive.namelist())
    return path.read_text("utf-8")


def named(options):
    return "-".join(options.values())


@pytest.mark.parametrize("options", EXPORTS, ids=named)
def test_no_export_holds_the_passage(graph, tmp_path, options):
    assert PASSAGE not in content(graph.export(tmp_path / "out", **options, text=False))


@pytest.mark.parametrize("format", ["nt", "xlsx", "parquet", "graphml"])
def test_the_passage_is_there_by_default_and_the_names_always(graph, tmp_path, format):
    assert PASSAGE in content(graph.export(tmp_path / "whole", format))
    assert "華源銀行" in content(graph.export(tmp_path / "out", format, text=False))


def test_every_text_column_is_classified(graph):
    hidden = HIDDEN | {view.name: HIDDEN["claims"] for view in claim_views()}
    """An unlisted column is emptied, so this is the reminder to decide whether users should have it."""
    found = rows(
        graph, "SELECT table_name, column_name FROM duckdb_columns() WHERE NOT internal AND data_type LIKE 'VARCHAR%'"
    )
    listed = [(table, name) for part in (KEPT, hidden) for table, names in part.items() for name in names.split()]
    assert sorted(found) == sorted(listed)


def test_an_unknown_table_column_or_property_shows_no_text(graph, tmp_path):
    later = kg.open(shutil.copy(graph.path, tmp_path))
    with duckdb.connect(later.path) as connection:
        connection.execute(f"""
            CREATE TABLE quotes AS SELECT 1917 AS year, ['{PASSAGE}'] AS lines;
            ALTER TABLE claims ADD COLUMN remark VARCHAR DEFAULT '{PASSAGE}';
            INSERT INTO facts (property, value) VALUES ('motto', '{PASSAGE}')
        """)
    for table in ("quotes", "claims", "facts"):
        assert PASSAGE in content(later.export(tmp_path / f"whole-{table}.csv", table=table))
        assert PASSAGE not in content(later.export(tmp_path / f"{table}.csv", table=table, text=False))


@pytest.mark.parametrize("options", EXPORTS, ids=named)
def test_no_export_shows_a_folder(graph, tmp_path, options):
    assert any(FOLDER in value for value in column(graph, "SELECT value FROM graph_info"))
    written = content(graph.export(tmp_path / "out", **options))
    assert FOLDER not in written and str(tmp_path) not in written
