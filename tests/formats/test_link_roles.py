"""A link means the same in any order and batch, and two different full names never merge on a guess."""

import random

import pytest

import kg
from kg.formats import batches
from tests.making import BIOGRAPHY, SUBJECT, column, rows, tenures, xmi

KINSHIP = {">": "Relation", "=": "Kinship"}
FATHER = BIOGRAPHY + "父[沈守拙|pers.ind =s]。"
SAID_BANK = SUBJECT + "入[華源銀行|org.busi #h]。任[該行|org.busi #x =h][協理|comp.func >x]。"
# By itself, nothing shows that the one character stands for the town. The other links of its layer do.
UNCLEAR = SUBJECT + "生於[上海|loc.adm.town #h]。居[滬|loc.adm.town =h]。"
MERGED = "SELECT count(DISTINCT entity_id) = 1 FROM mentions WHERE text IN ('{}', '{}')"


def write(folder, markups, **options):
    for number, markup in enumerate(markups):
        (folder / f"d{number}.xmi").write_bytes(xmi(markup, **({"layers": KINSHIP} | options)))


@pytest.mark.parametrize(("seed", "batch"), [(0, 1), (1, 2), (2, 3), (3, 250)])
def test_links_mean_the_same_in_any_order_and_batch(folder, built, monkeypatch, seed, batch):
    monkeypatch.setattr(batches, "BATCH_DOCUMENTS", batch)
    write(folder, random.Random(seed).sample([FATHER, UNCLEAR, *[SAID_BANK] * 3, BIOGRAPHY], 6))
    graph = built()
    assert column(graph, MERGED.format("沈鶴汀", "沈守拙")) == [False]
    assert column(graph, MERGED.format("上海", "滬")) == [True]
    assert rows(graph, "SELECT kind, count(*) FROM problems GROUP BY 1") == [("link not used", 1)]
    assert graph.report.problems.total() == 1 and graph.report.rows["documents"] == 6
    assert "# Kinship: coreference, links of unknown meaning" in str(graph.report)
    assert list(kg.check(folder).kind) == ["link not used"]
    kg.convert(folder, folder.parent / "out", "xmi")
    assert sum(path.read_text("utf-8").count(":Coreference ") for path in (folder.parent / "out").glob("*.xmi")) == 4


@pytest.mark.parametrize(
    ("one", "between", "other", "tag"),
    [
        ("王德明", "，弟", "王明", "pers.ind"),
        ("王德明", "，父名", "王守拙", "pers.ind"),
        ("王德明", "，其父某，字", "愚齋", "pers.ind"),
        ("John A. Smith", " and ", "John Smith", "pers.ind"),
        ("中國農民銀行", "及", "中國銀行", "org.busi"),
        ("鎮江", "、", "揚州", "loc.adm.town"),
    ],
)
def test_two_full_names_do_not_merge_on_a_guess(folder, built, one, between, other, tag):
    write(folder, [f"[{one}|{tag} #a]{between}[{other}|{tag} =a]。", SAID_BANK, SAID_BANK])
    assert column(built(), MERGED.format(one, other)) == [False]
    assert column(built(settings='[layers]\ncoreference = "Kinship"'), MERGED.format(one, other)) == [True]


@pytest.mark.parametrize("batch", [1, 250])
def test_entity_layers_are_decided_for_the_collection(folder, built, monkeypatch, batch):
    """Alone, the layer of notes would be read as entities for want of any other."""
    monkeypatch.setattr(batches, "BATCH_DOCUMENTS", batch)
    write(folder, [BIOGRAPHY])
    (folder / "notes.xmi").write_bytes(xmi("[某人|doubtful]", entities="Notes"))
    assert column(built(), "SELECT DISTINCT document FROM mentions") == ["d0"]


def test_the_reported_settings_give_the_same_graph(folder, built, tmp_path):
    write(folder, [SAID_BANK, SAID_BANK, UNCLEAR], layers={">": "A", "=": "B"}, entities="Thing")
    graph = built()
    lines = ["[layers]", 'entities = ["Thing"]', 'positions = ["A"]', 'coreference = ["B"]']
    assert "\n    ".join(lines) in str(graph.report)
    assert tenures(graph, "organization") == [("華源銀行",)] * 2
    before = graph.export(tmp_path / "a.nt").read_bytes()
    assert built(settings="\n".join(lines)).export(tmp_path / "b.nt").read_bytes() == before
