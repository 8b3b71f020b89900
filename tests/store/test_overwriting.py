"""What an output may replace, and what is not read back."""

import os
import shutil

import pytest

import kg
from kg.export.formats import FORMATS
from kg.problems import KgError
from kg.store import overwriting
from tests.making import BIOGRAPHY, column, command, rows, xmi

POSTS = "Name,Title,Organization,Start,End\n陸文淵,科長,財政部,1920,1925\n程子和,司長,財政部,1921,1923\n"
KINDS = [
    "property",
    "affiliation",
    "organizations",
    "colleagues",
    "classmates",
    "places",
    "flows",
    "hierarchy",
    "comentions",
]


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def refused(folder, write, cause="not overwritten"):
    before = contents(folder)
    with pytest.raises(KgError, match=cause):
        write()
    assert contents(folder) == before


@pytest.fixture
def graph(folder, built):
    put(folder / "posts.csv", POSTS)
    return built()


def test_no_output_replaces_a_file_of_the_users(tmp_path, folder, built):
    put(folder / "posts.csv", POSTS)
    put(folder / "french.csv", "Nom,Poste\nKarl Voss,Consul\n")
    graph = built(columns={"person": "Nom", "title": "Poste"}, settings='ids = "register.csv"')
    graph.review(tmp_path / "review.csv")
    put(tmp_path / "authority.csv", "id,label,kind\n7,陸文淵,person\n")
    put(tmp_path / "numbered.csv", "person_id,person,title\ne0123456789abcdef,陸文淵,科長\n")
    put(tmp_path / "pairs.csv", "key,value\na,b\n")
    (tmp_path / "link.ttl").symlink_to(folder / "posts.csv")
    names = (
        "in/posts.csv in/../in/french.csv in/kg.toml in/register.csv review.csv authority.csv numbered.csv pairs.csv"
    )
    for name in [*names.split(), "link.ttl", "graph.duckdb", "graph.decisions.csv", "graph.links.json"]:
        path = tmp_path / name
        refused(tmp_path, lambda path=path: graph.export(path, "csv"))
        refused(tmp_path, lambda path=path: kg.train(graph.path, path, method="gazetteer"))
        if path.suffix == ".csv":
            refused(tmp_path, lambda path=path: graph.network("colleagues").save(path))
            refused(tmp_path, lambda path=path: kg.build(folder / "posts.csv", path))
    scan = put(tmp_path / "scan.pdf", "%PDF-1.4 a page of the directory")
    refused(tmp_path, lambda: graph.person("陸文淵").timeline().save(scan))


@pytest.mark.parametrize(
    "arguments",
    [
        "network graph.duckdb colleagues new.gexf --metrics in/posts.csv",
        "network graph.duckdb colleagues ties.csv --period a=1920-1921 --period b=1922-1923",
        "sequences graph.duckdb in/posts.csv",
        "score in in --differences in/posts.csv",
    ],
)
def test_a_refused_command_writes_none_of_its_files(graph, tmp_path, arguments):
    put(tmp_path / "ties-b.csv", POSTS)
    before = contents(tmp_path)
    done = command(*arguments.split(), cwd=tmp_path)
    assert done.returncode and "not overwritten" in done.stderr and contents(tmp_path) == before


def test_a_folder_export_is_refused_whole(graph, tmp_path):
    put(tmp_path / "out/nodes.csv", POSTS)
    for format in ("cytoscape", "neo4j"):
        refused(tmp_path, lambda format=format: graph.export(tmp_path / "out", format))
    refused(tmp_path, lambda: graph.network("colleagues").save(tmp_path / "out"))


def test_read_only_files_stay(graph, tmp_path, folder, built):
    [draft] = kg.convert(folder, tmp_path / "out", "json").files
    for path in (graph.export(tmp_path / "graph.ttl"), graph.path, draft):
        path.chmod(0o444)
    for write in (
        lambda: graph.export(tmp_path / "graph.ttl"),
        built,
        lambda: kg.convert(folder, draft.parent, "json"),
    ):
        refused(tmp_path, write, "read-only")


def test_only_a_review_sheet_replaces_a_review_sheet(graph, tmp_path, folder):
    for sheet in (tmp_path / "review.csv", tmp_path / "review.xlsx"):
        graph.review(sheet)
        overwriting.save(sheet, b"new", graph.path, overwriting.is_review_sheet)
        assert sheet.read_bytes() == b"new"
        sheet.unlink()
    refused(tmp_path, lambda: overwriting.save(folder / "posts.csv", b"new", graph.path, overwriting.is_review_sheet))


def test_every_export_can_be_repeated_and_is_not_read_back(eleven, folder, built):
    """A failure after a table has changed means that kg/formats/data/exports.txt lacks its new header."""
    for one in FORMATS:
        eleven.export(folder / (one.names[0] if one.is_folder else f"{one.names[0]}.txt"), one.names[0])
    tables = column(eleven, "SELECT DISTINCT table_name FROM duckdb_columns() WHERE database_name = 'graph'")
    for table in tables:
        eleven.export(folder / f"{table}.csv", table=table)
    for kind in KINDS:
        network = eleven.network(kind)
        network.save(folder / f"{kind}.csv")
        network.save(folder / kind)
    eleven.export(folder / "tenures.csv.gz")
    for ending in ("png", "svg", "pdf"):
        eleven.person(column(eleven, "SELECT min(person_id) FROM tenures")[0]).timeline().save(
            folder / f"career.{ending}"
        )
    posts = put(folder / "posts.csv", POSTS)
    for arguments in (
        ("network", eleven.path, "affiliation", "n.gexf", "--metrics", "metrics.csv"),
        ("sequences", eleven.path, "sequences.csv"),
        ("score", posts, posts, "--differences", "differences.csv"),
    ):
        assert command(*arguments, cwd=folder).returncode == 0
    written = [path for path, data in contents(folder).items() if path != posts and data]
    for path in written:
        overwriting.check(path, eleven.path)
    graph = built()
    assert column(graph, "SELECT person FROM tenures ORDER BY row") == ["陸文淵", "程子和"]
    noted = column(graph, "SELECT file FROM problems WHERE severity = 'note' AND message LIKE '%is an export%'")
    assert sorted(noted) == sorted(path.relative_to(folder.parent).as_posix() for path in written)


def test_an_export_that_is_named_is_a_source_even_after_a_move(graph, tmp_path):
    table = graph.export(tmp_path / "a/tenures.csv")
    again = kg.build([table.parent, table], tmp_path / "a/second.duckdb")
    assert len(rows(again, "FROM tenures")) == 2
    shutil.move(tmp_path / "a", moved := tmp_path / "b")
    again = kg.open(moved / "second.duckdb")
    refused(tmp_path, lambda: again.export(moved / "tenures.csv"), "a source of second.duckdb")
    assert again.export(moved / "other.csv") == again.export(moved / "other.csv")


def test_an_export_with_a_column_added_is_kept(graph, tmp_path):
    table = graph.export(tmp_path / "tenures.csv")
    table.write_bytes(table.read_bytes().replace(b"\r\n", b",remark\r\n"))
    refused(tmp_path, lambda: graph.export(table))


def test_drafts_are_replaced_until_one_is_corrected(tmp_path, folder):
    for name in "ab":
        put(folder / f"{name}.txt", "沈鶴汀　民國五年任華源銀行協理。")
    kg.tag(folder, tmp_path / "first")
    shutil.move(tmp_path / "first", drafts := tmp_path / "drafts")
    put(folder / "a.txt", "陸文淵　民國六年任財政部科長。")
    kg.tag(folder, drafts)
    assert "陸文淵" in (drafts / "a.xmi").read_text("utf-8")
    (drafts / overwriting.DRAFT_LIST).unlink()
    kg.tag(folder, drafts)
    put(drafts / "b.xmi", (drafts / "b.xmi").read_bytes().replace(b"org.busi", b"org.adm"))
    put(folder / "a.txt", "程子和　民國六年任財政部司長。")
    refused(tmp_path, lambda: kg.tag(folder, drafts), "b.xmi was changed")


def test_converting_into_or_under_the_input(tmp_path, folder):
    put(folder / "a.txt", "沈鶴汀")
    put(folder / "TypeSystem.xml", "<typeSystemDescription/>")
    refused(tmp_path, lambda: kg.convert(folder, folder, "xmi"), "TypeSystem.xml")
    assert kg.convert(folder, folder / "out", "xmi").files == kg.convert(folder, folder / "out", "xmi").files


@pytest.mark.parametrize("name", ["staff.ids.csv", ".posts.csv", "old/kg.toml", "notes.duckdb", "a.sparql/notes.md"])
def test_no_file_is_passed_over_in_silence(folder, name):
    put(folder / "posts.csv", POSTS)
    for _ in range(2):
        assert "No problems" in str(kg.build(folder, folder / "graph.duckdb").report)
    put(folder / name, POSTS)
    assert column(kg.build(folder, folder / "graph.duckdb"), "SELECT file FROM problems") == [f"in/{name}"]


@pytest.mark.parametrize("spelling", ["{home}/private/{name}", "../private/{name}", "~/private/{name}"])
def test_the_graph_keeps_no_folder_above_an_input(tmp_path, built, monkeypatch, spelling):
    private = tmp_path / "private"
    for name in ("one/d.xmi", "one/again/d.xmi", "two/annotation/d.txt/ann.ser"):
        put(private / name, xmi(BIOGRAPHY))
    put(private / "one/empty.xmi", "")
    put(private / "fixes.csv", "Org_Srce,Org_Strd\n財部,財政部\n")
    monkeypatch.chdir(tmp_path / "in")
    monkeypatch.setenv("HOME", str(tmp_path))
    graph = built(*(spelling.format(home=tmp_path, name=name) for name in ("one", "two", "fixes.csv")))
    assert set(column(graph, "SELECT file FROM problems")) == {"one/d.xmi", "one/empty.xmi", "two"}
    for table in column(graph, "SHOW TABLES"):
        assert "private" not in str(rows(graph, f"FROM {table}"))
    assert len(graph.report.errors) == 2 and all(os.path.exists(error.file) for error in graph.report.errors)


def test_the_order_of_inputs_changes_nothing(tmp_path):
    for name, text in (("a", POSTS), ("b", POSTS.replace("陸文淵", "沈鶴汀")), ("c", POSTS)):
        put(tmp_path / name / "posts.csv", text)
        put(tmp_path / name / "fixes.csv", f"Org_Srce,Org_Strd\n財政部,{name}部\n")
    paths, results = sorted(tmp_path.glob("*/*.csv")), []
    for number, order in enumerate((paths, paths[::-1])):
        graph = kg.build(order, tmp_path / f"{number}.duckdb")
        results.append([rows(graph, f"FROM {table}") for table in ("documents", "tenures", "corrections", "problems")])
        assert column(graph, "SELECT document FROM tenures WHERE person = '沈鶴汀'") == ["posts/2"]
    assert results[0] == results[1]


def test_check_and_agreement_take_an_encoding(folder):
    for user in ("ann", "bo"):
        put(folder / f"annotation/d.txt/{user}.xmi", xmi(BIOGRAPHY))
    put(folder / "documents.csv", "DocId,Date,Title\nd,1931,名人錄\n".encode("gbk"))
    for name in ("check", "agreement"):
        assert command(name, folder).returncode == 1
        assert command(name, folder, "--encoding", "gb18030").returncode == 0
