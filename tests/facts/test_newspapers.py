import pytest

from tests.making import DATA, f1, needs_data, tenures

WU = "[吳鐵成|comp.name]"
MAYOR = "[市長|comp.func]"


@pytest.fixture
def paper(graph_of):
    return lambda markup: graph_of(markup, date="19340501", genre="newspaper")


@pytest.mark.parametrize(
    ("markup", "year"),
    [
        (f"[{MAYOR}{WU}|pers.ind]", 1934),
        (f"[前{MAYOR}{WU}|pers.ind]", None),
        (f"與前[{MAYOR}{WU}|pers.ind]", None),
        (f"[[前市長|comp.func]{WU}|pers.ind]", None),
        (f"[前[上海|loc]{MAYOR}{WU}|pers.ind]", None),
        (f"曾任[{MAYOR}之{WU}|pers.ind]", None),
        ("[吳鐵成|pers.ind #w]曾任[市長|comp.func >w]", None),
        ("[吳鐵成|pers.ind #w]歷任[市長|comp.func >w]", None),
        (f"日前[{MAYOR}{WU}|pers.ind]", 1934),
        (f"前往謁見[{MAYOR}{WU}|pers.ind]", 1934),
        (f"渠曾訪[{MAYOR}{WU}|pers.ind]", 1934),
        (f"[{MAYOR}{WU}|pers.ind]曾往", 1934),
        (f"[[前敵總指揮|comp.func]{WU}|pers.ind]", 1934),
        ("[[曾|comp.name][市長|comp.func][養甫|comp.name]|pers.ind]", 1934),
        ("[[ancien maire|comp.func] [Stump|comp.name]|pers.ind]", None),
        (f"[去年|time #d]任[[市長|comp.func >d]之{WU}|pers.ind]", 1933),
    ],
)
def test_a_title_takes_the_issue_date_unless_it_is_past(paper, markup, year):
    assert tenures(paper(markup), "first_year") == [(year,)]


def test_former_and_present_titles_of_one_man(paper):
    graph = paper(f"[前[外交部|org][部長|comp.func]現[上海|loc]{MAYOR}{WU}|pers.ind]")
    assert tenures(graph, "title, first_year") == [("部長", None), ("市長", 1934)]


@pytest.mark.parametrize(
    ("markup", "body", "place"),
    [
        (f"[[上海|loc]銀行|org][經理|comp.func]{WU}", "上海銀行", None),
        (f"[上海|loc][華源銀行|org][經理|comp.func]{WU}", "華源銀行", "上海"),
        (f"[[華源銀行|org]長|comp.func]{WU}", "華源銀行", None),
        (f"駐[滬|loc][美|loc][總領事|comp.func]{WU}", None, "滬"),
    ],
)
def test_the_body_and_place_beside_a_title(paper, markup, body, place):
    assert tenures(paper(f"[{markup}|pers.ind]"), "organization, place") == [(body, place)]


@pytest.mark.parametrize(
    ("again", "mentions"),
    [
        ("[[孔|comp.name][理事長|comp.func]|pers.ind =k]", [2]),
        ("[[孔|comp.name][理事長|comp.func]|pers.ind]", [2]),
        ("[[中央银行|org][理事长|comp.func][孔祥熙|comp.name]|pers.ind]", [2]),
        ("[[孔|comp.name][部長|comp.func]|pers.ind =k]", [1, 1]),
        ("[[中國銀行|org][理事長|comp.func][孔祥熙|comp.name]|pers.ind]", [1, 1]),
        ("[[宋|comp.name][理事長|comp.func]|pers.ind]", [1, 1]),
    ],
)
def test_a_repeated_claim_is_one_tenure(paper, again, mentions):
    graph = paper(f"{again}昨到、[[中央銀行|org][理事長|comp.func][孔祥熙|comp.name]|pers.ind #k]演說")
    assert [count for (count,) in tenures(graph, "len(mention_ids)")] == mentions


@needs_data
def test_the_labelled_newspaper(built):
    assert f1(built(DATA / "labelled/newspaper-xmi"), "tenures", DATA / "labelled/newspaper-tenures.csv") >= 0.9
