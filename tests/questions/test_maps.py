import json
from itertools import combinations

import pandas
import pytest

import kg
from tests.making import column, command

PEOPLE = """name,birth_place,sex
王一,上海,M
王二,江蘇上海,F
王三,無錫,M
王四,浙江,M
王五,柳浪村,M
王六,,F
王七,San Francisco,M
"""
POSTS = """name,title,organization,place,start,end
王一,經理,華源銀行,天津,1912,1914
王一,董事,華源銀行,Tientsin,1920,1922
王二,經理,大通公司,漢口,1921,1923
王三,經理,大通公司,,1921,1923
"""


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    folder = tmp_path_factory.mktemp("map")
    (folder / "people.csv").write_text(PEOPLE, "utf-8")
    (folder / "posts.csv").write_text(POSTS, "utf-8")
    return kg.build(folder, folder / "graph.duckdb")


def numbers(found):
    return {spot.place: (spot.persons, spot.rows) for spot in found.located}


def test_births(graph):
    found = graph.map("birth")
    assert numbers(found) == {"上海": (2, 2), "無錫": (1, 1), "浙江": (1, 1), "San Francisco": (1, 1)}
    assert (found.unlocated, found.rough) == (1, 1)
    assert "Could not be located: 1, as in 柳浪村." in found.notes
    assert numbers(graph.map("birth", by="province")) == {"江蘇": (3, 3), "浙江": (1, 1), "United States": (1, 1)}
    assert numbers(graph.map("birth", where="sex=F")) == {"上海": (1, 1)}


def test_posts(graph):
    assert numbers(graph.map("posts")) == {"天津": (1, 2), "漢口": (1, 1)}
    assert numbers(graph.map("posts", period="1912-1915")) == {"天津": (1, 1)}


def test_a_post_that_two_books_give_is_counted_once(graph_of):
    entry = "[王大吉|pers.ind #s @Q1]　[1920年|time #d]任[{}|loc #p][華源銀行|org #o][協理|comp.func >o >d >p]。"
    assert numbers(graph_of(entry.format("天津"), entry.format("Tientsin")).map("posts")) == {"天津": (1, 1)}


def test_a_person_is_counted_at_the_finer_of_two_nested_places(graph_of):
    graph = graph_of(*(f"[王大吉|pers.ind #s @Q1]　生於[{place}|loc]。" for place in ("浙江", "浙江定海")))
    assert list(numbers(graph.map("birth")).values()) == [(1, 1)]


@pytest.mark.filterwarnings("ignore:No installed font")
def test_outputs_repeat_and_are_no_sources(graph):
    folder = graph.path.parent
    for ending in ("png", "svg", "pdf", "geojson", "csv"):
        first = graph.map("birth").save(out := folder / f"map.{ending}").read_bytes()
        graph.map("birth", out)
        assert out.read_bytes() == first
    feature = json.loads((folder / "map.geojson").read_bytes())["features"][0]
    assert feature["geometry"]["coordinates"] == pytest.approx([121.5, 31.2], abs=0.1)
    assert pandas.read_csv(folder / "map.csv").persons.sum() == 6
    assert column(kg.build(folder, graph.path), "SELECT document FROM documents") == ["people", "posts"]
    with pytest.raises(kg.KgError, match="not overwritten"):
        graph.map("birth", folder / "people.csv")


@pytest.mark.filterwarnings("ignore:No installed font", "ignore:Glyph")
def test_a_picture(graph):
    figure = graph.map("birth", where="sex=M", title="Origins", greyscale=True, size="5x6").draw()
    heading, caption = (" ".join(text.get_text().split()) for text in figure.texts)
    assert (heading, *figure.get_size_inches()) == ("Origins", 5, 6)
    assert "sex is M" in caption and "GeoNames" in caption
    boxes = [text.get_window_extent() for axes in figure.axes for text in axes.texts]
    assert len(boxes) == 4
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


@pytest.mark.parametrize(
    ("what", "out", "options", "message"),
    [
        ("death", "m.csv", {}, "birth, native, posts"),
        ("birth", "m.docx", {}, "geojson"),
        ("birth", "m.png", {"size": "big"}, "no size"),
        ("native", "m.png", {}, "nothing to draw"),
    ],
)
def test_refusals(graph, tmp_path, what, out, options, message):
    with pytest.raises(kg.KgError, match=message):
        graph.map(what, tmp_path / out, **options)


def test_the_command(graph, tmp_path):
    done = command("map", graph.path, "posts", tmp_path / "m.csv", "--by", "province")
    assert "Located 3 of 4 posts" in done.stdout + done.stderr
    assert pandas.read_csv(tmp_path / "m.csv").place.tolist() == ["河北", "湖北"]
