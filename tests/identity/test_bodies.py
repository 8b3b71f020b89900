import pytest

from kg.identity.body_merging import unsure_pairs
from kg.store import database
from tests.identity.test_review import mark
from tests.making import column, rows

PEOPLE = [surname + "大吉" for surname in "王李張劉陳楊黃趙"]


@pytest.fixture
def posts(folder, built):
    """Builds a table from (person's number, body, year, place), of which the last two may be left out."""

    def build(*given, settings=None):
        lines = [f"N{n},{PEOPLE[n]},教員,{','.join(map(str, [*rest, '', ''][:3]))}\n" for n, *rest in given]
        text = "NameID,Name,Position,Organization,Start,Place\n" + "".join(lines)
        (folder / "posts.csv").write_text(text, encoding="utf-8")
        return built(settings=settings)

    return build


def bodies(graph):
    """The names of each body that has several."""
    sql = "SELECT list(DISTINCT name) FROM records WHERE kind = 'organization' GROUP BY entity_id"
    return {frozenset(names) for names in column(graph, sql) if len(names) > 1}


def groups(*written):
    return {frozenset(group.split("=")) for group in written}


def test_variants_in_one_language_merge_without_shared_people(posts):
    same = groups(
        "南洋公學=上海南洋公學",
        "哈佛大學=美國哈佛大學=哈佛大學校",
        "明遠大學=國立明遠大學=明遠大學堂",
        "鶴汀書院=杭州鶴汀書院=浙江鶴汀書院",
        "伊里諾愛大學=伊利諾愛大學",
        "威立斯頓學校=威里士登學堂",
        "華源紡織公司=華源紡織股份有限公司",
        "University of Oregon=Oregon University",
        "Ming-Yuan Ry.=Ming Yuan Railway",
        "川漢鐵路=宜昌川漢鐵路",
    )
    apart = [
        *("中國銀行", "漢口中國銀行", "北京中國銀行", "華源銀行", "上海華源銀行"),
        *("守拙學校", "上海守拙學校", "蘇州守拙學校", "軍醫學校", "廣州軍醫學校"),
        *("西北大學", "美國西北大學", "中央大學", "日本中央大學", "哈佛醫學校", "上海哈佛醫學校"),
        *("北京大學", "北平大學", "清華學校", "清華大學", "山西師範大學", "陝西師範大學", "德惠文大學", "德維文大學"),
        *("國立北京法政學校", "私立北京法政學校", "泰晤士報", "上海泰晤士報"),
        *("Washington University", "University of Washington", "Nanyang College"),
    ]
    names = sorted(name for group in same for name in group)
    graph = posts(*((0, name) for name in [*names, *apart[:-1]]), (1, apart[-1]))
    assert bodies(graph) == same


def test_two_languages_merge_by_list_words_places_and_sound(posts):
    same = groups(
        "南洋公學=Nanyang College",
        "吉長鐵路=Kirin-Changchun Railway",
        "武昌造幣廠=Wuchang Mint",
        "明遠大學=Ming Yuan University",
        "法巴來蘇大學=Valparaiso University=法巴來酥大學",
    )
    given = [(n, name, 1915) for n, group in enumerate(sorted(map(sorted, same))) for name in group]
    # Three men in both, and nothing in the names.
    given += [(n, name, 1915) for n in (5, 6, 7) for name in ("京漢鐵路", "Ministry of Communications")]
    graph = posts(*given)
    assert bodies(graph) == same
    reasons = column(graph, "SELECT reason FROM merges WHERE reason LIKE '%in both'")
    assert len(reasons) == 6 and "the names sound alike; 1 person in both" in reasons
    assert bodies(posts(*reversed(given))) == same


def test_what_is_less_sure_is_left_for_review(posts):
    graph = posts(
        *((0, "財政部", 1915), (1, "Ministry of Finance", 1915)),
        *((2, "武昌造幣廠", 1905), (2, "Wuchang Mint", 1925)),
        *((3, "漢口華源銀行", 1915), (3, "Hua Yuan Bank", 1915, "Hankow"), (4, "Hua Yuan Bank", 1915, "Tientsin")),
    )
    assert bodies(graph) == set()
    with database.opened(graph.path) as connection:
        doubts = {
            pair.english.name: pair.features[-1].name for pair in unsure_pairs(connection, database.lexicon(connection))
        }
    assert set(graph.suggestions().query("kind == 'organization'").name) == set(doubts)
    assert doubts == {"Wuchang Mint": "years", "Hua Yuan Bank": "place"}


MINISTRIES = [
    *((0, "外務部", 1905), (0, "Ministry of Foreign Affairs", 1905, "Peking")),
    *((n, name, 1915, "Peking") for n in (1, 2) for name in ("外交部", "Ministry of Foreign Affairs")),
]
STAFF = "SELECT list(DISTINCT person ORDER BY person) FROM tenures GROUP BY organization_id ORDER BY ALL"


def test_an_english_name_does_not_fuse_a_body_and_its_successor(posts):
    graph = posts(*MINISTRIES)
    assert bodies(graph) == groups("外務部=Ministry of Foreign Affairs", "外交部=Ministry of Foreign Affairs")
    assert column(graph, STAFF) == [sorted(PEOPLE[1:3]), PEOPLE[:1]]


@pytest.mark.parametrize("chinese", ["外務部", "外交部"])
def test_a_merge_is_undone_from_the_review_sheet(posts, tmp_path, chinese):
    sheet = tmp_path / "review.xlsx"
    posts(*MINISTRIES).review(sheet)
    mark(sheet, chinese, "Ministry of Foreign Affairs", decision="different")
    (tmp_path / "in" / sheet.name).write_bytes(sheet.read_bytes())
    graph = posts(*MINISTRIES)
    assert rows(graph, "SELECT decision, applied FROM decisions") == [("different", True)]
    assert [chinese in group for group in bodies(graph)] == [False]


def test_units_follow_their_parents(graph_of):
    unit = "[[{}|org][電機科|comp.unit]|org]"
    graph = graph_of(unit.format("南洋公學"), unit.format("上海南洋公學"), unit.format("明遠大學"))
    assert bodies(graph) == groups("南洋公學=上海南洋公學", "南洋公學電機科=上海南洋公學電機科")


def test_users_add_bodies_and_words(posts):
    given = (0, "鶴汀書院"), (0, "Crane Hall"), (1, "杭州蠶桑學校"), (1, "Hangchow Sericulture School"), (2, "南洋學院")
    given += ((3, "南洋公學"),)
    assert bodies(posts(*given)) == set()
    settings = (
        '[words]\nknown_bodies = ["鶴汀書院 | Crane Hall", "南洋公學 | 南洋學院"]\nbody_words = ["蠶桑 = sericulture"]'
    )
    expected = groups("鶴汀書院=Crane Hall", "杭州蠶桑學校=Hangchow Sericulture School", "南洋公學=南洋學院")
    assert bodies(posts(*given, settings=settings)) == expected


def test_suggestions_use_the_words_of_the_build(posts):
    given = (0, "杭州蠶桑學校", 1905), (0, "Hangchow Sericulture School", 1925)
    assert posts(*given).suggestions().empty
    graph = posts(*given, settings='[words]\nbody_words = ["蠶桑 = sericulture"]')
    assert list(graph.suggestions().other_name) == ["杭州蠶桑學校"]
