"""A rebuild reads only what changed, and gives the graph that a fresh build gives."""

import os
import random
import shutil
import warnings
from functools import cache

import duckdb
import pytest

import kg
from kg import resources, workers
from kg.building import signatures
from kg.formats import batches, files, reading
from kg.formats.files import File
from kg.store import packing
from tests.making import BIOGRAPHY, EXAMPLE, SUBJECT, column, xmi, zipped

TEXTS = [
    BIOGRAPHY,
    BIOGRAPHY.replace("協理", "襄理"),
    BIOGRAPHY.replace("沈鶴汀", "陸芷馨"),
    BIOGRAPHY + "父[沈守拙|pers.ind =s]。[某|no.such.tag]",
    SUBJECT + "入[華源銀行|org.busi #h]。任[該行|org.busi #x =h][協理|comp.func >x]。",
    # What this link means depends on the other links of its layer, in other documents.
    SUBJECT + "生於[上海|loc.adm.town #h]。居[滬|loc.adm.town =h]。",
]
SAID_BANK, UNCLEAR = TEXTS[-2:]
SETTINGS = ["", "open_end_years = 3", 'genre = "other"', '[layers]\nignore = ["Kinship"]', 'base_iri = "urn:x:"']
DECISIONS = ["same,華源銀行,,大通銀行,", "same,沈鶴汀,d1,沈鶴汀,d2", "different,華源銀行,d1,華源銀行,d3"]


@cache
def document(markup):
    return xmi(markup, layers={">": "Relation", "=": "Kinship"})


@pytest.fixture(autouse=True)
def stamps_count_at_once(monkeypatch):
    monkeypatch.setattr(files, "SETTLED_NS", 0)


@pytest.fixture
def parsed(monkeypatch):
    """The names of the sources that are parsed."""
    names, open_source = [], reading.open_source
    monkeypatch.setattr(
        reading, "open_source", lambda source, *rest: names.append(source.copies[0].name) or open_source(source, *rest)
    )
    return names


def write(folder, *markups):
    for number, markup in enumerate(markups):
        (folder / f"d{number}.xmi").write_bytes(document(markup))


def edit(chance, folder):
    def some(choices, header):
        return "\n".join([header, *chance.sample(choices, chance.randint(1, len(choices)))])

    def text():
        return document(chance.choice(TEXTS))

    name, present = f"d{chance.randrange(9)}", sorted(folder.iterdir())
    kept = sorted(folder.parent.glob("*.kg-cache/*"))
    contents = {
        f"{name}.xmi": text(),
        f"d{chance.randrange(9)}.xmi": chance.choice([text(), text()[:900]]),
        "more.zip": zipped({"d4.xmi": text(), "z.xmi": document(BIOGRAPHY)}),
        "posts.csv": some(
            ["沈鶴汀,經理,大通銀行,1920", "王明德,教授,南洋公學,1911"], "Name,Position,Institution,Start"
        ),
        "documents.csv": some([f"d{n},{chance.choice([1925, 1931])}" for n in range(4)], "DocId,Date"),
        "texts.csv": some(["t1,1930,王明德在上海", "t2,1931,上海王明德"], "DocId,Date,Text"),
        "entities.csv": some(["t1,PERSON,王明德,0,3", "t2,GPE,上海,0,2"], "DocId,Type,Text,Start,End"),
        "corrections.csv": some(["協理,副理", "襄理,協理"], "Position_Srce,Position_Strd"),
        "kg.toml": chance.choice(SETTINGS),
        "../graph.decisions.csv": some(DECISIONS, "decision,name,document,other_name,other_document"),
    }
    action = chance.choice(["remove", "rename", "damage", *contents])
    if action in contents:
        content = contents[action]
        (folder / action).write_bytes(content if isinstance(content, bytes) else content.encode())
    elif action == "damage":
        data = (file := chance.choice(kept)).read_bytes() if kept else b""
        if not data or chance.random() < 0.2:
            shutil.rmtree(folder.parent / "graph.duckdb.kg-cache", ignore_errors=True)
        else:
            at = chance.randrange(len(data))
            file.write_bytes(chance.choice([data[:at], data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]]))
    elif (file := chance.choice(present)).name != "stays.xmi":
        file.unlink() if action == "remove" else file.replace(file.with_stem(name))


def everything(graph):
    """Each table with its rows in order, the bytes of the dump, and the report."""
    with duckdb.connect(graph.path, read_only=True) as connection:
        names = [name for (name,) in connection.sql("SELECT table_name FROM duckdb_tables()").fetchall()]
        tables = {name: connection.sql(f"FROM {name}").fetchall() for name in names}
    tables["graph_info"] = [row for row in tables["graph_info"] if row[0] != "built"]
    report = str(graph.report).replace(str(graph.path), "").splitlines()
    dump = graph.export(graph.path.with_suffix(".nt")).read_bytes()
    return tables, dump, [line for line in report if "reused" not in line]


def assert_as_if_fresh(folder, built):
    shutil.rmtree(elsewhere := folder.parent / "fresh", ignore_errors=True)
    elsewhere.mkdir()
    for path in folder.parent.glob("graph.*.csv"):
        shutil.copy(path, elsewhere)
    with warnings.catch_warnings(action="ignore", category=kg.IncompleteGraph):
        fresh = kg.build(folder, elsewhere / "graph.duckdb")
    assert everything(rebuilt := built()) == everything(fresh) and not fresh.report.reused
    return rebuilt


@pytest.mark.parametrize("seed", range(int(os.environ.get("KG_SEEDS", 3))))
def test_any_run_of_edits_gives_the_graph_of_a_fresh_build(folder, built, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(batches, "BATCH_DOCUMENTS", [2, 250, 4][seed % 3])
    monkeypatch.setattr(workers, "MAX_WORKERS", 2 if seed % 3 == 2 else 1)
    monkeypatch.setattr(packing, "CHUNK", [50_000, 3, 7][seed % 3])
    write(folder, *chance.choices(TEXTS, k=6))
    (folder / "stays.xmi").write_bytes(document(BIOGRAPHY))
    built()
    for _ in range(4):
        monkeypatch.setattr(files, "SETTLED_NS", chance.choice([0, 0, 10**12]))
        for _ in range(chance.randint(1, 4)):
            edit(chance, folder)
        assert_as_if_fresh(folder, built)


def test_only_what_changed_is_read(folder, built, parsed):
    write(folder, *TEXTS[:3])
    assert "reused" not in str(built().report)
    parsed.clear()
    (folder / "d1.xmi").write_bytes(document(TEXTS[0]))
    (folder / "d2.xmi").touch()
    assert "reused from the last build: 2 documents; read anew: 1" in str(built().report) and parsed == ["d1"]
    (folder / "documents.csv").write_text("DocId,Date\nd0,1931\n")
    assert built().report.reused == 2 and parsed == ["d1", "d0"]


def test_a_decision_or_a_correction_opens_no_annotation_file(folder, built, tmp_path, monkeypatch):
    write(folder, *TEXTS[:3])
    built()
    opened, read = set(), File.read
    monkeypatch.setattr(File, "read", lambda file, *rest: opened.add(file.steps[-1]) or read(file, *rest))
    (tmp_path / "graph.decisions.csv").write_text(
        "decision,name,document,other_name,other_document\nsame,沈鶴汀,d0,沈鶴汀,d1", encoding="utf-8"
    )
    (folder / "corrections.csv").write_text("Position_Srce,Position_Strd\n襄理,協理", encoding="utf-8")
    graph = built()
    assert graph.report.decisions == (1, 1) and column(graph, "SELECT label FROM roles") == ["協理"]
    assert opened == {"graph.decisions.csv", "corrections.csv"}


@pytest.mark.parametrize("clock", ["fine", "coarse"])
def test_an_edit_that_keeps_size_and_time_is_seen(folder, built, monkeypatch, clock):
    if clock == "coarse":  # the edit falls into the same tick, and leaves the file's status as it was
        monkeypatch.setattr(files, "SETTLED_NS", 10**12)
        monkeypatch.setattr(files, "version", lambda status: 1)
    write(folder, TEXTS[0])
    before = (path := folder / "d0.xmi").stat()
    built()
    write(folder, TEXTS[1])
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert column(built(), "SELECT title FROM tenures") == ["襄理"]


def test_a_file_that_changes_while_it_is_read_is_not_kept(folder, built, monkeypatch):
    write(folder, TEXTS[0])
    with monkeypatch.context() as patch:
        read_cas = reading.read_cas
        patch.setattr(reading, "read_cas", lambda file: write(folder, TEXTS[1]) or read_cas(file))
        built()
    write(folder, TEXTS[0])
    assert column(built(), "SELECT title FROM tenures") == ["協理"]


def test_of_a_project_exported_again_only_the_changed_copy_is_read(folder, built, parsed):
    for last, comment in ((TEXTS[0], b"\0\0"), (TEXTS[1], b"\1\0x")):
        parsed.clear()
        copies = [zipped({"ann.xmi": document(text)})[:-2] + comment for text in (TEXTS[2], last)]
        (folder / "p.zip").write_bytes(zipped({f"annotation/d{n}.txt/ann.zip": one for n, one in enumerate(copies)}))
        graph = built()
    assert parsed == ["d1"] and column(graph, "SELECT title FROM tenures") == ["協理", "襄理"]


def test_of_a_table_of_texts_only_the_changed_row_is_read(folder, built, parsed):
    for last in ("甲", "乙"):
        parsed.clear()
        (folder / "texts.csv").write_text(f"DocId,Date,Text\na,1930,丙\nb,1930,{last}", encoding="utf-8")
        graph = built()
    assert parsed == ["b"] and column(graph, "SELECT text FROM documents") == ["丙", "乙"]


def test_a_link_is_read_again_when_other_documents_change_its_meaning(folder, built):
    merged = "SELECT count(DISTINCT entity_id) = 1 FROM mentions WHERE text IN ('上海', '滬')"
    write(folder, UNCLEAR, BIOGRAPHY)
    alone = column(built(), "SELECT role FROM links WHERE document = 'd0'")
    write(folder, UNCLEAR, BIOGRAPHY, SAID_BANK, SAID_BANK)
    graph = assert_as_if_fresh(folder, built)
    assert column(graph, merged) == [True] and graph.report.reused == 1 and "coreference" not in alone
    for name in ("d2.xmi", "d3.xmi"):
        (folder / name).unlink()
    assert column(assert_as_if_fresh(folder, built), "SELECT role FROM links WHERE document = 'd0'") == alone


def test_settings_and_the_program_renew_what_depends_on_them(folder, built, monkeypatch, tmp_path):
    write(folder, BIOGRAPHY)
    built()
    assert built(settings='base_iri = "urn:x:"').report.reused == 1
    assert built(settings='office_words = ["局"]').report.reused == 0
    (package := tmp_path / "package").mkdir()

    def after_writing(words):
        (package / "words.txt").write_text(words)
        with monkeypatch.context() as patch:
            patch.setattr(resources, "PACKAGE", package)
            return signatures._program.__wrapped__()

    assert after_writing("a") != after_writing("a b")
    monkeypatch.setattr(signatures, "_program", lambda: "another version")
    assert built().report.reused == 0


def test_a_removed_source_leaves_nothing_in_the_cache(folder, built, tmp_path):
    write(folder, TEXTS[0])
    (folder / "confidential.xmi").write_bytes(document(TEXTS[2]))
    for is_there in (True, False):
        built()
        assert any(b"confidential" in path.read_bytes() for path in tmp_path.glob("*.kg-cache/*")) == is_there
        (folder / "confidential.xmi").unlink(missing_ok=True)


def test_the_cache_is_no_source_no_output_and_not_needed(folder):
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    first, second = (kg.build(folder, folder / "g.duckdb") for _ in range(2))
    assert second.report.reused == 27 and second.report.problems == first.report.problems
    with pytest.raises(kg.KgError, match="cache"):
        second.export(folder / "g.duckdb.kg-cache" / "g.nt")
    shutil.rmtree(folder / "g.duckdb.kg-cache")
    (folder / "g.duckdb.kg-cache").write_text("in the way")
    assert kg.build(folder, folder / "g.duckdb").report.rows == first.report.rows
    assert (folder / "g.duckdb.kg-cache").read_text() == "in the way"
