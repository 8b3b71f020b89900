import json
import zipfile

import pytest

from kg import KgError
from tests.formats.test_cas import with_chain
from tests.making import BIOGRAPHY, column, problem_kinds, rows, tenures, xmi, zipped


def copy(title):
    return xmi(BIOGRAPHY.replace("協理", title))


def states(**users):
    return json.dumps({"annotation_documents": [{"name": "a.txt", "user": u, "state": s} for u, s in users.items()]})


@pytest.fixture(params=["zip", "folder", "zip with a top folder"])
def project(request, folder, built):
    def build(entries, **options):
        top = "export/" if request.param.endswith("top folder") else ""
        (path := folder / "project.zip").write_bytes(zipped({top + name: data for name, data in entries.items()}))
        if request.param == "folder":
            with zipfile.ZipFile(path) as archive:
                archive.extractall(folder)
            path.unlink()
        return built(**options)

    return build


def test_the_curated_copy_wins(project):
    graph = project(
        {
            "curation/a.txt/CURATION_USER.zip": zipped({"CURATION_USER.xmi": copy("經理"), "TypeSystem.xml": "<x/>"}),
            "annotation/a.txt/mei.zip": zipped({"mei.xmi": copy("襄理")}),
            "annotation/a.txt/INITIAL_CAS.xmi": copy("協理"),
            "annotation_ser/a.txt/mei.ser": b"\xac\xed",
            "source/a.txt": "text",
            "event.log": "",
        }
    )
    assert (tenures(graph, "document, title"), problem_kinds(graph)) == ([("a", "經理")], [])


def test_one_annotator_is_chosen_and_named(project):
    entries = {
        "annotation/a.txt/lin.xmi": copy("很長的職稱"),
        "annotation/a.txt/mei.xmi": copy("襄理"),
        "annotation/a.txt/wen.xmi": copy("更加長的職稱"),
        "exportedproject123.json": states(lin="IN_PROGRESS", mei="FINISHED", wen="IGNORE"),
    }
    graph = project(entries)
    assert tenures(graph, "title") == [("襄理",)]
    assert "copies: mei (1)" in str(graph.report)
    assert column(project(entries, settings="annotator = 'lin'"), "SELECT annotator FROM documents") == ["lin"]


def test_old_exports_hide_the_annotator(project):
    entries = {
        "annotation/a.txt/webanno123export.zip": zipped({"mei.xmi": copy("襄理")}),
        "annotation/a.txt/webanno456export.zip": zipped({"INITIAL_CAS.xmi": copy("更加長的職稱")}),
    }
    assert column(project(entries), "SELECT annotator FROM documents") == ["mei"]


def test_chains_that_curation_lost_are_reported(project):
    chained = with_chain(BIOGRAPHY, (0, 3), (9, 13)).to_xmi()
    graph = project({"curation/a.txt/CURATION_USER.xmi": copy("經理"), "annotation/a.txt/mei.xmi": chained})
    assert problem_kinds(graph) == ["chains not curated"]


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({"annotation_ser/a.txt/mei.ser": b"\xac\xed", "exportedproject.json": "{}"}, r"only \.ser files"),
        ({"annotation/a.txt/mei.txt": "text", "exportedproject.json": "{}"}, "plain text"),
    ],
)
def test_an_export_with_no_readable_copy_says_how_to_export(project, entries, cause):
    with pytest.raises(KgError, match=f"{cause}.*secondary format “UIMA CAS XMI”"):
        project(entries)


def test_a_folder_that_is_merely_called_annotation(project):
    graph = project({"annotation/batch1/a.xmi": copy("襄理"), "annotation/batch1/b.xmi": copy("經理")})
    assert column(graph, "SELECT document FROM documents") == ["a", "b"]


def test_two_copies_are_never_united(project):
    graph = project({"first/a.xmi": xmi(BIOGRAPHY.replace(" >d", "")), "curated/a.xmi": xmi(BIOGRAPHY)})
    assert (tenures(graph, "first_year"), problem_kinds(graph)) == ([(1916,)], ["second copy"])


def test_two_texts_of_one_name_are_both_kept(project):
    graph = project({"one/a.xmi": copy("襄理"), "two/a.xmi": copy("經理")})
    assert tenures(graph, "document, title") == [("a", "襄理"), ("a/2", "經理")]


@pytest.mark.parametrize(
    ("table", "encoding"),
    [
        ("DocId,Date,Title,Source\na,19310514,題,游美同學錄\n", "utf-8"),
        ("目錄\n\ndocid;DATE;Title;Source\n;;;\na.txt;1931/5/14;題;游美同學錄\n", "utf-8-sig"),
        ('"","DocId","Date","Title","Source"\n"1","a","14.05.1931","題","游美同學錄"\n', "gb18030"),
        ("DocId\tDate\tTitle\tSource\r\na\t民國二十年五月十四日\t題\t游美同學錄\r\n", "utf-16"),
        ("DocId,Date,Title,Source\na,1931-05-14 00:00:00,題,游美同學錄\n", "big5"),
    ],
)
def test_the_document_table_as_people_save_it(folder, built, table, encoding):
    (folder / "a.xmi").write_bytes(xmi(BIOGRAPHY))
    (folder / "list.csv").write_bytes(table.encode(encoding))
    assert rows(
        built(encoding=encoding if encoding in ("gb18030", "big5") else None),
        "SELECT date, title, source FROM documents",
    ) == [("1931-05-14", "題", "游美同學錄")]


@pytest.mark.parametrize(
    ("written", "date", "problems"),
    [("1917.0", "1917", []), ("UNK", None, []), ("1908-11", "1908-11", []), ("04/05/1931", None, ["document date"])],
)
def test_a_document_date_is_never_guessed(graph_of, written, date, problems):
    graph = graph_of(BIOGRAPHY, date=written)
    assert (column(graph, "SELECT date FROM documents"), problem_kinds(graph)) == ([date], problems)
