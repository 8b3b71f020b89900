import random

import cassis
import pytest

import kg
from examples.compose import to_cas
from tests.formats.test_cas import with_chain
from tests.making import BIOGRAPHY, DATA, EXAMPLE, SUBJECT, command, needs_data, read, rows, tenures, xmi

FORMATS = ["xmi", "json", "tsv", "brat", "hipe", "conll", "enamex"]
WORDS = ["王", "𠀀", "😀", "Hà", "a&b", "<p>", '"', "\\", "_", "*", "#", ";", "->", "O", "می‌رود", "。", "1"]
TAGS = ["PERSON", "ORG", "LOC", "a_b", "x;y"]


def nested(chance, depth, gaps):
    pieces = []
    for _ in range(chance.randint(1, 4)):
        word = chance.choice(WORDS)
        pieces += [
            f"[{nested(chance, depth - 1, gaps)}|{chance.choice(TAGS)}]" if depth and chance.random() < 0.6 else word,
            chance.choice(gaps),
        ]
    return "".join(pieces[:-1])


def outline(document, exact):
    def place(offset):
        return offset if exact else len("".join(document.text[:offset].split()))

    return document.text if exact else "".join(document.text.split()), sorted(
        (place(one.start), place(one.end), one.tag) for one in document.spans
    )


@pytest.mark.parametrize("to", FORMATS)
def test_random_documents_come_back(folder, tmp_path, to):
    chance = random.Random(to)
    gaps = ["", " ", "\n"] + ["\t", "\n\n", "\r", "\u3000", "  "] * (to != "hipe")
    for number in range(40):
        markup = f"[始|LOC]{nested(chance, 2 if to == 'hipe' else 4, gaps)}"
        (folder / f"d{number:02}.json").write_text(to_cas(markup).to_json(), encoding="utf-8")
    result = kg.convert(folder, tmp_path / "out", to)
    (before, _), (after, problems) = read(folder), read(tmp_path / "out")
    assert problems == [] and [one.problems for one in after] == [[]] * 40
    assert [outline(one, to != "conll") for one in after] == [outline(one, to != "conll") for one in before]
    assert set(result.lost) == ({"documents' exact spaces and line breaks"} if to == "conll" else set())


@pytest.mark.parametrize("to", ["xmi", "json"])
def test_the_example_keeps_its_whole_graph(example, built, tmp_path, to):
    assert not kg.convert(EXAMPLE, tmp_path / "out", to).lost
    assert (
        built(tmp_path / "out").export(tmp_path / "a.nt").read_bytes() == example.export(tmp_path / "b.nt").read_bytes()
    )


@pytest.mark.parametrize("to", ["tsv", "brat"])
def test_all_but_the_metadata_is_kept(example, built, tmp_path, to):
    assert set(kg.convert(EXAMPLE, tmp_path / "out", to).lost) == {"dates, titles and sources of documents"}
    assert tenures(built(tmp_path / "out", EXAMPLE / "documents.csv")) == tenures(example)


@pytest.mark.parametrize("to", ["xmi", "json", "tsv", "brat", "inception"])
def test_chains_survive(folder, built, tmp_path, to):
    markup = SUBJECT + "入[華源銀行|org.busi]。任[該行|org.busi #o][協理|comp.func >o]。"
    (folder / "a.xmi").write_text(with_chain(markup, (5, 9), (11, 13)).to_xmi(), encoding="utf-8")
    assert not kg.convert(folder, tmp_path / "out", to).lost
    assert tenures(built(tmp_path / "out"), "organization") == [("華源銀行",)]


@pytest.mark.parametrize("to", ["xmi", "json"])
def test_cassis_loads_what_we_write(folder, tmp_path, to):
    (folder / "a.xmi").write_text(
        with_chain("𠀀\n" + BIOGRAPHY + "[<&>|org @Q1 @7]", (2, 5), (11, 15)).to_xmi(), encoding="utf-8"
    )
    (folder / "list.csv").write_text("DocId,Date\na,1931\n")
    kg.convert(folder, out := tmp_path / "out", to)
    with open(out / f"a.{to}", "rb") as file:
        cas = (
            cassis.load_cas_from_xmi(file, cassis.load_typesystem(out / "TypeSystem.xml"))
            if to == "xmi"
            else cassis.load_cas_from_json(file)
        )
    entities = cas.select("de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity")
    assert [one.get_covered_text() for one in entities] == ["沈鶴汀", "沈鶴汀", "民國五年", "華源銀行", "協理", "<&>"]
    assert {link.Governor.value for link in cas.select("webanno.custom.Relation")} == {"comp.func"}


def test_the_command_says_what_was_lost(tmp_path):
    result = command("convert", EXAMPLE, "-o", tmp_path / "out", "--to", "enamex")
    assert (
        result.returncode == 0
        and "could not hold: links (" in result.stderr
        and "could not hold: ids (" in result.stderr
    )


def test_inputs_are_never_overwritten(folder):
    (folder / "a.xmi").write_bytes(before := xmi(BIOGRAPHY))
    with pytest.raises(kg.KgError, match="one of the inputs"):
        kg.convert(folder, folder, "xmi")
    assert (folder / "a.xmi").read_bytes() == before


def test_a_document_name_cannot_leave_the_folder(folder, tmp_path):
    (folder / "texts.csv").write_text("DocId,Text\n../../up,甲\nA,乙\na:,丙\na?,丁\n", encoding="utf-8")
    files = kg.convert(folder, tmp_path / "out", "json").files
    assert sorted(files) == sorted((tmp_path / "out").glob("[!.]*")) and len(files) == 4


@needs_data
def test_a_hipe_file_stays_one_file_with_the_same_columns(built, tmp_path):
    source = DATA / "hipe/hipe2020-test-fr.tsv"
    result = kg.convert(source, tmp_path / "out", "hipe")
    assert ([path.name for path in result.files], dict(result.lost)) == ([source.name], {})
    everything = "SELECT * FROM mentions"
    assert rows(built(result.files[0]), everything) == rows(built(source), everything)
