"""ENAMEX and column files, and the tag sets that come with them."""

import random
import tarfile
import unicodedata

import pytest

from kg.annotations.tags import Tags
from kg.formats import conll, enamex
from kg.formats.sources import Stretch
from tests.making import DATA, column, needs_data, problem_kinds, rows, tenures

CLEAN = '<ENAMEX TYPE="PERSON"><ENAMEX TYPE="PERSONTYPE">Chủ tịch</ENAMEX> Thanh</ENAMEX> ở R&D < <ENAMEX TYPE="ORGANIZATION">Uỷ ban <ENAMEX TYPE="LOCATION-GPE">Hà Nội</ENAMEX></ENAMEX> .\n'


def mentions(graph):
    return rows(graph, "SELECT start_char, text, tag FROM mentions")


@pytest.mark.parametrize(
    "saved", [CLEAN, "\ufeff" + CLEAN.replace("\n", "\r\n"), CLEAN.replace('">', '"> ').replace("</", " </")]
)
def test_nested_enamex(folder, built, saved):
    (folder / "a.muc").write_bytes(saved.encode())
    graph = built()
    assert mentions(graph) == [
        (0, "Chủ tịch Thanh", "PERSON"),
        (0, "Chủ tịch", "PERSONTYPE"),
        (23, "Uỷ ban Hà Nội", "ORGANIZATION"),
        (30, "Hà Nội", "LOCATION-GPE"),
    ]
    assert tenures(graph, "person, title") == [("Thanh", "Chủ tịch")]


def test_unbalanced_enamex_is_reported_by_line(folder, built):
    (folder / "a.txt").write_text(f'{CLEAN}x</ENAMEX>\n<ENAMEX TYPE="PERSON">y\n', encoding="utf-8")
    graph = built()
    assert (len(mentions(graph)), column(graph, "SELECT location FROM problems")) == (4, ["line 2", "line 3"])


@pytest.mark.parametrize(
    ("content", "found"),
    [
        ("Hà Nội\tB_LOC\r\n#1\tO\r\n\r\nAn\tI-PER\r\n", [(0, "Hà Nội", "LOC"), (10, "An", "PER")]),
        ("吴 B-NAME\n重 M-NAME\n阳 E-NAME\n1 O\n9 O\n硕 S-EDU\n", [(0, "吴重阳", "NAME"), (5, "硕", "EDU")]),
        ("太\tB-OFI\n守\tE-OFI\n張\tS-PER\n", [(0, "太守", "OFI"), (2, "張", "PER")]),
        ("Sở\tN\tB-NP\tB-ORG\tO\nHuế\tNp\tI-NP\tI-ORG\tB-LOC\n", [(0, "Sở Huế", "ORG"), (3, "Huế", "LOC")]),
        (
            "-DOCSTART- -X- -X- O\n\nEU NNP B-NP B-ORG\n\n-DOCSTART- -X- -X- O\n\nAnn NNP B-NP B-PER\n",
            [(0, "EU", "ORG"), (0, "Ann", "PER")],
        ),
    ],
    ids=["peyma", "resume", "chisiec", "vlsp", "conll"],
)
def test_column_files(folder, built, content, found):
    (folder / "a.txt").write_bytes(content.encode())
    graph = built()
    assert mentions(graph) == found
    assert set(problem_kinds(graph)) <= {"no holder"}


def test_other_tag_sets():
    tags = Tags(foreign=True)
    assert {tags[tag].kind for tag in ("PERSONTYPE", "TITLE", "OFI")} == {"position"}
    assert [tags[tag].concept for tag in ("NAME", "GPE", "MON", "QUANTITY-PER", "EMAIL")] == [
        "pers.ind",
        "loc.adm",
        "value.money",
        "value.percent",
        "value.email",
    ]


def test_a_solar_hijri_year_is_not_taken_for_a_western_one(folder, built):
    (folder / "a.txt").write_text("1395\tB-DAT\nسال\tO\n", encoding="utf-8")
    assert rows(built(), "SELECT concept, date, entity_id FROM mentions") == [("time", None, None)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("کیش\u200cآباد", "كيشآباد"),
        ("Hà Nội", unicodedata.normalize("NFD", "Hà Nội")),
        ("Uỷ ban Hoà Bình", "Ủy ban Hòa Bình"),
    ],
)
def test_names_match_across_their_usual_spellings(graph_of, one, other):
    assert column(graph_of(f"[{one}|LOC]", f"[{other}|LOC]", "[Hà Nỗi|LOC]"), "SELECT count(*) FROM entities") == [2]


@pytest.mark.parametrize(
    "sample", [CLEAN * 2, "a\tB-PER\tO\nb\tI-PER\tB-LOC\n\n# x\n王\tS-LOC\tO\n" * 2], ids=["enamex", "columns"]
)
def test_damage_never_crashes(sample):
    chance, tags = random.Random(1), Tags()
    for _ in range(1500):
        characters = list(sample)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(characters))
            characters[at : at + chance.randint(0, 9)] = chance.choices(
                ["\t", "\n", " ", "<", ">", '"', "O", "B-", "</ENAMEX>"], k=chance.randint(0, 2)
            )
        text = "".join(characters)
        document = enamex.read(text, tags) if "<" in sample else conll.read(text, Stretch("", 0, len(text), 1), tags)
        assert all(0 <= span.start <= span.end <= len(document.text) for span in document.spans)


@needs_data
def test_all_vlsp_labels_are_known():
    labels = (DATA / "ner/vlsp2021-labels.txt").read_text().split()
    assert len(labels) == 41 and all(Tags(foreign=True)[label].known for label in labels)


@needs_data
def test_peyma(built):
    graph = built(DATA / "ner/nsurl2019/peyma_300K")
    assert (graph.report.rows["documents"], graph.report.rows["mentions"]) == (709, 20_022)


@needs_data
def test_each_broken_line_of_the_600k_part_is_reported(built, folder):
    with tarfile.open(DATA / "ner/nsurl2019/train_600K.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    graph = built()
    assert column(graph, "SELECT count(DISTINCT (file, location)) FROM problems WHERE kind = 'broken line'") == [411]
    assert (graph.report.rows["documents"], graph.report.unread) == (747, 0)
