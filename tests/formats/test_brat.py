import pytest

import kg
from tests.making import DATA, column, needs_data, problem_kinds, read, tenures, zipped

TEXT = "𠀀 News\nIda Roth is clerk of the Elm Mill.\n"
LINES = (
    "T1\tPERSON 7 15\tIda Roth\nT2\tcomp.func 19 24\tclerk\nT3\tORG 32 40\tElm Mill\n"
    "R1\tWORKS_AS Arg1:T1 Arg2:T2\nR2\tWORKPLACE Arg1:T2 Arg2:T3\t\n"
)


def save(folder, lines=LINES, text=TEXT):
    (folder / "a.txt").write_bytes(text.encode())
    (folder / "a.ann").write_bytes(lines.encode())
    return folder


def one(folder, *arguments):
    [document], problems = read(save(folder, *arguments))
    assert problems == []
    return document


def covered(document, *spans):
    return tuple(document.text[span.start : span.end] for span in spans)


def arrows(document):
    return sorted((link.label or "", *covered(document, link.source, link.target)) for link in document.links)


@pytest.mark.parametrize("names", [[""], ["a.txt"], ["a.ann"], ["a.ann", "a.txt", ""], ["../all.zip"]])
def test_a_pair_is_one_document_however_it_is_named(folder, built, names):
    (save(folder) / "annotation.conf").write_text("[entities]\n")
    (folder / "../all.zip").write_bytes(zipped({"x/a.txt": TEXT, "x/a.ann": LINES}))
    graph = built(*(folder / name for name in names))
    assert tenures(graph, "document, person, title, organization") == [("a", "Ida Roth", "clerk", "Elm Mill")]
    assert problem_kinds(graph) == []


@pytest.mark.parametrize("saved", [TEXT, TEXT.replace("\n", "\r\n"), "\ufeff" + TEXT])
@pytest.mark.parametrize("shift", [0, 1, 2])  # for a carriage return, a byte-order mark or a surrogate pair
def test_offsets_are_counted_as_the_quotations_show(folder, saved, shift):
    lines = f"\ufeffT1\tPERSON {7 + shift} {15 + shift}\tIda Roth\r\nT2\tORG {32 + shift} {40 + shift}\tElm Mill\r\n"
    document = one(folder, lines, saved)
    assert covered(document, *document.spans) == ("Ida Roth", "Elm Mill") and document.problems == []


def test_only_a_file_with_a_byte_order_mark_may_have_counted_one(folder):
    line = "T1\tPERSON 1 6\tZoé R\n"
    assert [problem.kind for problem in one(folder, line, "Zoé R.").problems] == ["span disagrees with text"]
    for document in (one(folder, line, "\ufeffZoé R."), one(folder, line, " Zoe\u0301 R.")):
        assert covered(document, *document.spans) == ("Zoé R",)


def test_bad_lines_cost_only_themselves(folder):
    document = one(folder, LINES.replace("32 40", "31 38") + "T4\tORG 90 99\nT1\tORG 2 6\tNews\nwhat\nR3\tX Arg1:T1\n")
    assert covered(document, *document.spans) == ("Ida Roth", "clerk")
    assert sorted((problem.location, problem.kind) for problem in document.problems) == [
        ("line 3", "span disagrees with text"),
        ("line 5", "dangling link"),
        ("line 6", "span disagrees with text"),
        ("line 7", "repeated id"),
        ("line 8", "malformed line"),
        ("line 9", "malformed line"),
    ]


def test_annotations_with_no_text_are_refused(folder):
    (save(folder) / "a.txt").unlink()
    assert "Put the .txt file" in read(folder)[1][0].message


RICH_TEXT = "Elm and Oak Mills hired Ida\nRoth. She left."
RICH = """\
A1\tNegation E2
T1\tORG 0 3;12 17\tElm Mills
T2\tORG 8 17\tOak Mills
T3\tEVENT 18 23\thired
T4\tPERSON 24 27;28 32\tIda Roth
T5\tPERSON 34 37\tShe
T6\tEVENT 38 42\tleft
E1\tEVENT:T3 Agent:T1 Agent2:T2 Theme:T4
E2\tEVENT:T6 Cause:E1
R1\tRival Arg2:T1 Arg1:T2
*\tEquiv T5 T4
*\tNeighbour T1 T2
A2\tSex T4 female
#1\tAnnotatorNotes T4\tsee page 3
N1\tReference T4 Wikidata:Q42\tsomebody
N2\tReference T2 Wikidata:NULL\t
N3\tReference T1 MCBD:7\tElm
N4\tReference T1 Register:x9\tElm
"""


@pytest.mark.parametrize("to", [None, "brat", "inception", "xmi", "json", "tsv"])
def test_every_kind_of_line_is_read_and_converted(folder, tmp_path, built, to):
    source = save(folder, RICH, RICH_TEXT)
    if to:
        assert not kg.convert(folder, source := tmp_path / "out", to).lost
    [document], _ = read(source)
    spans = {covered(document, span)[0]: span for span in document.spans}
    assert document.problems == [] and len(spans) == 6
    assert arrows(document) == [
        ("", "Elm", "Mills"),
        ("Agent", "hired", "Elm"),
        ("Agent", "hired", "Oak Mills"),
        ("Cause Negation", "left", "hired"),
        ("Neighbour", "Elm", "Oak Mills"),
        ("Rival", "Oak Mills", "Elm"),
        ("Theme", "hired", "Ida\nRoth"),
    ]
    assert [covered(document, *chain) for chain in document.chains] == [("Ida\nRoth", "She")]
    assert spans["Ida\nRoth"].features == {"Sex": "female", "AnnotatorNotes": "see page 3"}
    assert (spans["Ida\nRoth"].identifiers.wikidata, spans["Oak Mills"].identifiers.nil) == ("Q42", True)
    assert (spans["Elm"].identifiers.mcbd, spans["Elm"].features) == (7, {"Register": "x9"})
    bodies = column(built(source), "SELECT label FROM entities WHERE kind = 'organization' ORDER BY 1")
    assert bodies == ["Elm Mills", "Oak Mills"]


def test_written_lines_are_brats_own(folder, tmp_path):
    kg.convert(save(folder, RICH, RICH_TEXT), out := tmp_path / "out", "brat")
    bounds = {line for line in (out / "a.ann").read_text(encoding="utf-8").split("\n") if line.startswith("T")}
    assert bounds == {line for line in RICH.split("\n") if line.startswith("T")}
    assert (out / "a.txt").read_bytes() == RICH_TEXT.encode()
    assert "Sex\tArg:<ENTITY>, Value:female" in (out / "annotation.conf").read_text()


def test_a_remark_on_a_relation_is_reported(folder):
    document = one(folder, LINES + "#1\tAnnotatorNotes R1\tdoubtful\n")
    assert arrows(document)[1] == ("WORKS_AS", "Ida Roth", "clerk") and "doubtful" in document.problems[0].message


@needs_data
def test_a_real_corpus_is_read_whole():
    lines = [line for path in (DATA / "brat").rglob("*.ann") for line in path.read_text(encoding="utf-8").split("\n")]
    documents, problems = read(DATA / "brat")
    assert problems == [] and not any(document.problems for document in documents)
    assert sum(len(document.spans) for document in documents) == sum(line[:1] == "T" for line in lines)
    labels = [link.label for document in documents for link in document.links if link.label]
    assert sorted(labels) == sorted(line.split()[1] for line in lines if line[:1] == "R")
