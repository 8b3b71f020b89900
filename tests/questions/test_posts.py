"""Claims fold into posts, and real disputes are told from others."""

import itertools
import random
from collections import Counter

import pytest

from tests.making import column, rows

HEADER = "Name,Zi,Position,Institution,Start,End"
CAREER = "SELECT title, first_year, last_year, len(tenure_ids), disputed FROM careers"


@pytest.fixture
def books(folder, built):
    """Each book is a table of one man's posts in one bank, as "title,start,end"."""

    def build(*tables):
        for number, lines in enumerate(tables):
            own = ["沈鶴汀,雲皋,{},華源銀行,{},{}".format(*line.split(",")) for line in lines.split(";")]
            (folder / f"b{number}.csv").write_text("\n".join([HEADER, *own]), encoding="utf-8")
        return built()

    return build


@pytest.mark.parametrize(
    ("tables", "posts", "disputes"),
    [
        (["經理,1930,", "Manager,,1934"], [("經理", 1930, 1934, 2, False)], []),
        (["秘書,,", "英文秘書,1916,1918"], [("英文秘書", 1916, 1918, 2, False)], []),
        (["經理,1916,", ",1916,"], [("經理", 1916, 1916, 2, False)], []),
        (["經理,1916,", "經理,1917,"], [("經理", 1917, 1917, 2, True)], ["start"]),
        (["經理,1916,1920", "經理,1916,1926"], [("經理", 1916, 1920, 2, True)], ["end"]),
        (["經理,1916,", "經理,1925,"], [("經理", 1916, 1916, 1, False), ("經理", 1925, 1925, 1, False)], ["start"]),
        (["經理,1916,1917", "經理,1918,"], [("經理", 1916, 1917, 1, False), ("經理", 1918, 1918, 1, False)], []),
        (["經理,1916,;經理,1925,"] * 2, [("經理", 1916, 1916, 2, False), ("經理", 1925, 1925, 2, False)], []),
        (["經理,1916,;經理,1916,"], [("經理", 1916, 1916, 1, False)] * 2, []),
        (["副經理,1916,", "Manager,1916,"], [("副經理", 1916, 1916, 1, False), ("Manager", 1916, 1916, 1, False)], []),
        (["總經理,1916,", "經理,1916,"], [("總經理", 1916, 1916, 1, False), ("經理", 1916, 1916, 1, False)], []),
    ],
)
def test_what_folds(books, tables, posts, disputes):
    graph = books(*tables)
    assert Counter(rows(graph, CAREER)) == Counter(posts)
    assert list(graph.query("disputed-dates", person="沈鶴汀").what) == disputes
    assert list(graph.count("careers", by="organization").rows) == [len(posts)]


@pytest.mark.parametrize(
    "tables", [["經理,1916,;經理,1925,", "經理,,"], ["經理,1916,1918", "經理,1925,1927", "經理,,"]]
)
def test_a_claim_that_fits_two_spells_joins_neither(books, tables):
    assert column(books(*tables), "SELECT len(tenure_ids) FROM careers") == [1, 1, 1]


@pytest.mark.parametrize(
    ("tables", "year", "people"),
    [(["經理,1920,", "經理,,1930"], 1925, 1), (["經理,1920,1930", "經理,1922,1930"], 1921, 0)],
)
def test_a_person_is_in_a_period_if_the_post_is(books, tables, year, people):
    graph = books(*tables)
    assert [graph.count(what, period=year).persons[0] for what in ("careers", "persons")] == [people, people]


def test_one_degree_in_two_years_is_one_disputed_study(folder, built):
    for name, year in (("a", 1908), ("b", 1913)):
        (folder / f"{name}.csv").write_text(
            f"Name,Zi,Degree,University,Year\n沈鶴汀,雲皋,學士,明遠書院,{year}", encoding="utf-8"
        )
    assert len((graph := built()).person("沈鶴汀").posts) == 1
    assert rows(graph, "SELECT topic, wording, other_wording FROM disputes") == [("degree year", "1908", "1913")]


@pytest.mark.parametrize(("born", "disputed"), [(1881, []), (1882, []), (1883, []), (1879, ["age"]), (1885, ["age"])])
def test_an_age_against_a_birth_date(graph_of, born, disputed):
    entry = "[沈鶴汀|pers.ind #s]　字[雲皋|pers.ind =s]。{}。"
    graph = graph_of(entry.format("年三十五歲"), entry.format(f"[{born}年|time.abs]生"), date="1917", genre="biography")
    assert list(graph.query("disputed-lives").what) == disputed


@pytest.mark.parametrize("seed", range(3))
def test_partial_reports_of_true_posts_give_those_posts(folder, built, seed):
    """One book has each post's start, and another its end and its title in English. A third knows no dates."""
    chance, titles = random.Random(seed), {"經理": "Manager", "工程師": "Engineer", "秘書": "Secretary"}
    people = {"陸文淵": "靜波", "程子和": "墨莊", "方靜之": "蘭谷", "葉紹棠": "少甫"}
    truth = [
        (person, title, chance.choice(["華源銀行", "同益紗廠"]), start, start + chance.randint(0, 8))
        for person in people
        for title, start in zip(titles, chance.sample(range(1910, 1935), 3), strict=True)
    ]
    for name, line in enumerate(("{title},{body},{start},", "{english},{body},,{end}", "{title},{body},,")):
        said = [
            f"{person},{people[person]},"
            + line.format(title=title, english=titles[title], body=body, start=start, end=end)
            for person, title, body, start, end in truth
        ]
        (folder / f"{name}.csv").write_text("\n".join([HEADER, *said]), encoding="utf-8")
    graph = built()
    assert Counter(rows(graph, "SELECT person, title, organization, first_year, last_year FROM careers")) == Counter(
        truth
    )
    overlapping = {
        (a[0], b[0]) for a in truth for b in truth if a[0] != b[0] and a[2] == b[2] and a[3] <= b[4] and b[3] <= a[4]
    }
    network = graph.network("colleagues")
    assert {(network.label(a), network.label(b)) for a in network for b in network[a]} == overlapping
    for year in (1915, 1925, 1935):
        staff = graph.query("staff", organization="華源銀行", year=year)
        assert set(zip(staff.grade, staff.person, staff.first_year, strict=True)) == {
            ("certain", person, start)
            for person, _, body, start, end in truth
            if body == "華源銀行" and start <= year <= end
        }
    flows = graph.network("flows")
    for person in people:
        found = graph.query("colleagues", person=person)
        assert set(zip(found.grade, found.colleague, strict=True)) == {
            ("certain", b) for a, b in overlapping if a == person
        }
        own = sorted((one for one in truth if one[0] == person), key=lambda one: one[3])
        moves = {(a[3], a[2], b[3], b[2]) for a, b in itertools.pairwise(own) if a[2] != b[2]}
        assert {row[1:] for row in graph.query_rows("moves", {"person": person}).rows} == moves
        assert {(flows.label(a), flows.label(b)) for a, b, names in flows.edges(data="people") if person in names} == {
            move[1::2] for move in moves
        }


@pytest.fixture
def two_books(folder, built):
    """Each book is a table of one man's posts, as "title,body,unit,place,start"."""

    def build(*tables):
        for number, lines in enumerate(tables):
            own = [f"沈鶴汀,雲皋,{line}" for line in lines.split(";")]
            header = "Name,Zi,Position,Institution,Unit,City,Start"
            (folder / f"b{number}.csv").write_text("\n".join([header, *own]), encoding="utf-8")
        return built()

    return build


@pytest.mark.parametrize(
    ("one", "other", "body"),
    [
        ("教授,澄江大學,,,", "教授,澄江大學,工科,,1914", "澄江大學工科"),
        ("駐朝鮮領事,,,,1914", "Consul,Chinese Consulate,,,1914", "Chinese Consulate"),
        ("教員,山西農林學校,,,", "Teacher,Taiyuan Agricultural College,,太原,1916", "山西農林學校"),
        ("經理,上海金鶴保險公司,,,1913", "Manager,Phoenix Assurance Company,,上海,1913", "上海金鶴保險公司"),
    ],
)
def test_one_post_under_two_bodies(two_books, one, other, body):
    graph = two_books(one, other)
    assert rows(graph, "SELECT organization, len(tenure_ids) FROM careers") == [(body, 2)]
    assert list(graph.count("careers").rows) == [1]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("委員,澄江商會,,,", "委員,澄江商會,教育委員會,,1914"),
        ("教授,澄江大學,,,", "教授,澄江大學,工科,,1914;教授,澄江大學,法科,,1914"),
        ("經理,漢口華源銀行,,,1914", "經理,華源銀行,,漢口,1914"),
        ("教授,澄江大學,,,1913", "教授,澄江大學,工科,,1914"),
        ("經理,漢口華源銀行,,,1914", "經理,華源銀行,,,1920"),
        ("領事,,,,", "Consul,Chinese Consulate,,,1914"),
        ("司法總長,,,,1912", "Minister,Ministry of Finance,,,1912"),
        ("司法總長,,,,1912", "總長,財政部,,,1912"),
        ("教員,上海商業學校,,,1916", "Teacher,Shanghai Medical College,,上海,1916"),
        ("教員,上海明遠書院,,,1916", "Teacher,Harbour College,,上海,1916"),
        ("教員,北京大學,,,1916", "Teacher,Peking Agricultural University,,北京,1916"),
        ("教員,山西農林學校,,,1916", "Teacher,Agricultural College,,廣州,1916"),
        ("經理,上海金鶴保險公司,,,", "Manager,Phoenix Assurance Company,,上海,1913"),
    ],
)
def test_posts_that_may_be_in_two_bodies_stay_apart(two_books, one, other):
    assert set(column(two_books(one, other), "SELECT len(tenure_ids) FROM careers")) == {1}


@pytest.mark.parametrize(("parent", "posts"), [("國立中央研究", 1), ("財政部", 2)])
def test_a_parent_whose_name_is_cut_off(folder, built, parent, posts):
    for name, own in (("a", "中央研究院"), ("b", parent)):
        table = f"Name,Zi,Position,OrgSup,Institution\n沈鶴汀,雲皋,秘書,{own},總辦事處"
        (folder / f"{name}.csv").write_text(table, encoding="utf-8")
    assert len(rows(built(), CAREER)) == posts


@pytest.mark.parametrize(("other", "topics"), [("龍田里", []), ("鳳鳴里", ["birthplace"])])
def test_a_village_with_and_without_its_county(folder, built, other, topics):
    for name, place in (("a", "新會龍田里"), ("b", other)):
        (folder / f"{name}.csv").write_text(f"Name,Zi,Birthplace\n沈鶴汀,雲皋,{place}", encoding="utf-8")
    assert column(built(), "SELECT topic FROM disputes") == topics


def test_a_post_under_two_bodies_is_one_move(two_books):
    graph = two_books("經理,同益紗廠,,,1910;教授,澄江大學,,,1914", "教授,澄江大學,工科,,1914")
    flows = graph.network("flows")
    [(source, target)] = [(flows.label(a), flows.label(b)) for a, b in flows.edges]
    assert [row[2::2] for row in graph.query_rows("moves", {"person": "沈鶴汀"}).rows] == [(source, target)]
    assert list(graph.query("moves-from", organization="同益紗廠").to) == [target]
    assert graph.query("concurrent-posts", person="沈鶴汀").empty
