import pytest

from tests.making import DATA, column, needs_data, problem_kinds, read, rows, tenures

HIPE = """TOKEN NE-COARSE-LIT NE-COARSE-METO NE-FINE-LIT NE-FINE-METO NE-FINE-COMP NE-NESTED NEL-LIT NEL-METO MISC
#·hipe2022:document_id·=·GAZ-1
#·hipe2022:date·=·1898-03-04
#·hipe2022:document_type·=·newspaper
M B-pers O B-pers.ind O B-comp.title O NIL _ NoSpaceAfter
. I-pers O I-pers.ind O I-comp.title O NIL _ _
Stump I-pers O I-pers.ind O B-comp.name O NIL _ NoSpaceAfter
, I-pers O I-pers.ind O O O NIL _ _
profes I-pers O I-pers.ind O B-comp.function O NIL _ NoSpaceAfter
¬ I-pers O I-pers.ind O I-comp.function O NIL _ EndOfLine
seur I-pers O I-pers.ind O I-comp.function O NIL _ _
à I-pers O I-pers.ind O O O NIL _ _
Pékin I-pers O I-pers.ind O O B-loc.adm.town NIL _ _

#·hipe2022:document_id·=·GAZ-2
# O O O O O O _ _ _
Pékin B-loc B-org B-loc.adm.town B-org.adm O O Q956 NIL _
""".replace(" ", "\t").replace("·", " ")


def test_every_column_is_read(folder, built):
    (folder / "paper.tsv").write_text(HIPE, encoding="utf-8")
    graph = built()
    assert rows(graph, "SELECT document, date, text FROM documents") == [
        ("GAZ-1", "1898-03-04", "M. Stump, profes¬\nseur à Pékin"),
        ("GAZ-2", None, "# Pékin"),
    ]
    assert tenures(graph) == [("Stump", "professeur", None, "Pékin", 1898, 1898)]
    assert rows(graph, "SELECT tag, wikidata, attributes FROM mentions WHERE document = 'GAZ-2'") == [
        ("loc.adm.town", "Q956", '{"metonymic_link": "NIL", "metonymic_tag": "org.adm"}')
    ]


def test_a_short_row_is_reported_by_line(folder, built):
    (folder / "paper.tsv").write_text(HIPE.replace("#\tO\tO\tO\tO\tO\tO\t_\t_\t_", "et\tO"), encoding="utf-8")
    graph = built()
    assert (problem_kinds(graph), column(graph, "SELECT location FROM problems")) == (["broken line"], ["line 16"])


@needs_data
@pytest.mark.parametrize(
    ("language", "documents", "mentions", "nested", "linkable", "nil"),
    [("de", 49, 1147, 73, 1098, 191), ("en", 46, 449, 0, 432, 174), ("fr", 43, 1600, 82, 1547, 312)],
)
def test_published_counts(built, language, documents, mentions, nested, linkable, nil):
    graph = built(DATA / "hipe" / f"hipe2020-test-{language}.tsv")
    assert graph.report.rows["documents"] == documents
    assert column(graph, "SELECT count(*) FROM mentions WHERE tag NOT LIKE 'comp%'") == [mentions + nested]
    links = "SELECT count(*), sum(nil::INT) FROM mentions WHERE (nil OR wikidata IS NOT NULL) AND tag NOT LIKE 'time%'"
    assert rows(graph, links) == [(linkable, nil)]


def test_a_machine_mark_holds_only_for_its_own_document(folder):
    (folder / "news.tsv").write_text(HIPE.replace("= GAZ-2\n", "= GAZ-2\n# machine = true\n"), encoding="utf-8")
    documents, _ = read(folder)
    marks = {one.name: {span.machine for span in one.spans} for one in documents}
    assert marks == {"GAZ-1": {False}, "GAZ-2": {True}}
