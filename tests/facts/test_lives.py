import pytest

from tests.making import SUBJECT, column, problem_kinds, rows


def biography(graph_of, wording, date="1936"):
    return graph_of(SUBJECT + wording, date=date, genre="biography")


@pytest.mark.parametrize(
    ("wording", "said"),
    [
        ("生於[浙江|loc]。", {"birth_place": "浙江"}),
        ("生\n於[光緒八年|time]。", {"birth_date": "光緒八年"}),
        ("（公曆[1882年|time]生）", {"birth_date": "1882年"}),
        (
            "[1882年|time]生於[上海|loc]，[1930年|time]卒於[北平|loc]。",
            {"birth_date": "1882年", "birth_place": "上海", "death_date": "1930年", "death_place": "北平"},
        ),
        ("生於[1882年|time]，[1900年|time]赴[美|loc]。", {"birth_date": "1882年"}),
        ("born in [Canton|loc], [1882|time]; went to [Peking|loc]", {"birth_place": "Canton", "birth_date": "1882"}),
        ("父生於[浙江|loc]。", {}),
        ("[1921年|time]生產激增。爲留學生於[日本|loc]。", {}),
        ("[吳興人|comp.demonym]。", {"native_place": "吳興"}),
        ("年五十五歲。", {"age": "55"}),
        ("年二十歲入學。", {}),
    ],
)
def test_what_the_wording_ties_to_the_subject(graph_of, wording, said):
    assert dict(rows(biography(graph_of, wording), "SELECT property, value FROM facts WHERE document NOTNULL")) == said


def test_a_relative_keeps_his_own_birthplace(graph_of):
    graph = biography(graph_of, "父[沈守拙|pers.ind]，生於[浙江|loc]。")
    assert column(graph, "SELECT label FROM facts JOIN entities ON entity_id = subject_id WHERE document NOTNULL") == [
        "沈守拙"
    ]


def test_further_names_are_typed(graph_of):
    graph = biography(graph_of, "字[雲皋|pers.ind]，別號[[退翁|comp.name]|pers.ind]，原名[沈鶴|pers.ind =s]。")
    assert set(rows(graph, "SELECT name, type FROM names")) == {
        ("雲皋", "courtesy"),
        ("退翁", "art"),
        ("沈鶴", "other"),
    }


@pytest.mark.parametrize(
    ("wording", "dates"),
    [
        (
            "[民國五年|time]，[是年|time]，[次年|time]，[八月|time]，[十四年|time]",
            ["1916", "1916", "1917", "1917-08", "1925"],
        ),
        ("[民國五年|time]，[明年|time]，[去年|time]", ["1916", "1917", "1935"]),
        ("[民國五年|time]。民國九年赴美。[是年|time]", ["1916", "1920"]),
        ("[民國五年|time]，[不詳|time]，[是年|time]", ["1916", None, None]),
        ("[是年|time]，[八月|time]，[昨日|time]", [None] * 3),
        ("[宣統三年|time]，[二年|time]", ["1911-01-30/1912-02-17", "1913"]),
        ("[光緒三十年|time]，[三十二年|time]", ["1904-02-16/1905-02-03", "1906-01-25/1907-02-12"]),
        ("生於[光緒十年|time]，[十四年|time]", ["1884-01-28/1885-02-14", "1925"]),
        ("[1896年|time]生，[十四年|time]", ["1896", "1925"]),
        ("年五十歲。[丙子|time]", ["1936-01-24/1937-02-10"]),
        ("[1870年|time]，[丙子|time]，[1880年|time]", ["1870", "1876-01-26/1877-02-12", "1880"]),
        ("[丙子|time]", [None]),
    ],
)
def test_dates_follow_the_text_or_the_book(graph_of, wording, dates):
    graph = biography(graph_of, wording)
    assert column(graph, "SELECT date FROM mentions WHERE tag = 'time'") == dates
    assert problem_kinds(graph) == ["date not read"] * dates.count(None)
