import pytest

from kg import KgError
from tests.making import BIOGRAPHY, SUBJECT, column, problem_kinds, rows, tenures, xmi

ALL_THREE = (
    SUBJECT
    + "字[雲皋|pers.ind =s]。任[安定|org.edu #a +t][宗文|org.edu #b +t]兩[中學堂|org.edu #t][敎員|comp.func >a >b]。"
    "入[華源銀行|org.busi #h]。任[該行|org.busi #x =h][協理|comp.func >x]。"
)
BODIES = [("安定中學堂",), ("宗文中學堂",), ("華源銀行",)]


@pytest.mark.parametrize("names", [("A", "B", "C"), ("Arrow", "Arrow", "Arrow"), ("Lien", "Coréférence", "Discontinu")])
def test_layers_are_found_whatever_they_are_called(folder, built, names):
    (folder / "a.xmi").write_bytes(xmi(ALL_THREE, entities="Thing", layers=dict(zip(">=+", names, strict=True))))
    graph = built()
    assert tenures(graph, "organization") == BODIES
    assert "webanno.custom.Thing: entities" in str(graph.report)
    assert problem_kinds(graph) == []


def test_a_link_between_two_people_is_not_taken_for_identity(folder, built):
    (folder / "a.xmi").write_bytes(xmi(BIOGRAPHY + "父[沈守拙|pers.ind >s]。"))
    graph = built()
    assert column(graph, "SELECT count(*) FROM entities WHERE kind = 'person'") == [2]
    assert problem_kinds(graph) == ["link not used"]


def test_settings_override_what_is_detected(folder, built):
    markup = SUBJECT + "入[同文書院|org.edu #a]。任[南偉大學|org.edu #b =a][敎員|comp.func >b]。"
    (folder / "a.xmi").write_bytes(xmi(markup, layers={">": "A", "=": "B"}))
    assert tenures(built(), "organization") == [("南偉大學",)]
    assert tenures(built(settings='[layers]\ncoreference = "B"'), "organization") == [("同文書院",)]


def test_unknown_tags_are_kept_and_reported(graph_of):
    graph = graph_of(BIOGRAPHY + "[陸軍|org.mil][五元|price]")
    assert rows(graph, "SELECT tag, entity_id IS NOT NULL FROM mentions WHERE start_char > 15") == [
        ("org.mil", True),
        ("price", False),
    ]
    assert problem_kinds(graph) == ["unknown tag"] * 2


def test_a_layer_of_unknown_tags_alone_is_still_read(graph_of):
    assert column(graph_of("[甲|Who]在[乙|Where]"), "SELECT tag FROM mentions") == ["Who", "Where"]


def test_own_tags_can_be_mapped(graph_of):
    markup = "[沈鶴汀|人物]任[華源銀行|機構 #o][協理|職位 >o]"
    settings = '[tags]\n"人物" = "pers.ind"\n"機構" = "org"\n"職位" = "comp.func"'
    assert tenures(graph_of(markup, settings=settings), "person, organization") == [("沈鶴汀", "華源銀行")]


def test_ids_have_three_states(graph_of):
    graph = graph_of(
        "[王甲|pers.ind @Q5 @323][王乙|pers.ind @NIL][王丙|pers.ind][王丁|pers.ind @https://baike.example/1][王戊|pers.ind @X9]"
    )
    assert set(rows(graph, "SELECT label, wikidata, mcbd, link_state FROM entities")) == {
        ("王甲", "Q5", 323, "linked"),
        ("王乙", None, None, "nil"),
        *((name, None, None, "unlinked") for name in ("王丙", "王丁", "王戊")),
    }
    assert rows(graph, "SELECT property, value FROM facts") == [("identifier", "https://baike.example/1")]
    assert problem_kinds(graph) == ["malformed id"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("anotator = 'mei'", "no setting anotator; use annotator"),
        ("[layers]\nentity = 'A'", "use entities"),
        ("genre = 'novel'", "genre: Input should be"),
        ("genre = novel", "not valid TOML"),
        ("base_iri = 'a b'", "base_iri must be"),
        ("[tags]\nx = 'pers.indd'", "try pers.ind"),
    ],
)
def test_bad_settings_are_explained(graph_of, settings, message):
    with pytest.raises(KgError, match=message):
        graph_of(BIOGRAPHY, settings=settings)
