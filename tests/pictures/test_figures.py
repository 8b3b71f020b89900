"""Every number in a figure is compared with a count of the rows that the graph was built from."""

import re
from collections import Counter
from itertools import combinations
from random import Random

import networkx as nx
import numpy
import pandas
import pytest
from matplotlib.colors import to_hex
from matplotlib.patches import Wedge
from matplotlib.text import Text
from PIL import Image

import kg
from kg.pictures import COLOURS
from tests.making import command

pytestmark = pytest.mark.filterwarnings("ignore::kg.pictures.canvas.MissingFont")


@pytest.fixture(scope="module")
def tables():
    """Ninety people, each with one school and three posts in different bodies. One post may precede the study."""
    random, studies, posts = Random(1), [], []
    bodies = [
        f"{name} {kind}"
        for name in ("Ash", "Birch", "Cedar", "Elm", "Fir", "Oak", "Yew")
        for kind in ("Bank", "Club", "Ministry")
    ]
    for number in range(90):
        person = {
            "person_id": f"p{number}",
            "person": f"Ann {random.choice('BCDFG')}o{chr(97 + number % 26)}{chr(97 + number // 26)}",
        }
        person |= {"Sex": random.choice("FMM"), "birth_place": random.choice(["上海", "廣州", "天津", "福州"])}
        school = random.choice(["Alder", "Hazel", "Larch", "Maple"]) + " University"
        studies.append(person | {"school": school, "degree": "BA", "start": 1900, "end": 1904 + number % 3})
        for body, year in zip(random.sample(bodies, 3), sorted(random.sample(range(1903, 1925), 3)), strict=True):
            posts.append(person | {"organization": body, "title": "clerk", "start": year, "end": year + 3})
    return pandas.DataFrame(studies), pandas.DataFrame(posts)


@pytest.fixture(scope="module")
def graph(tables, tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    for name, table in zip(("studies", "posts"), tables, strict=True):
        table.to_csv(folder / f"{name}.csv", index=False)
    return kg.build([folder / "studies.csv", folder / "posts.csv"], folder / "graph.duckdb")


def texts(figure, role):
    return [" ".join(text.get_text().split()) for text in figure.findobj(Text) if text.get_gid() == role]


def legend(figure):
    return [text.get_text() for one in figure.legends for text in one.get_texts()]


def assert_legible(figure):
    """No text covers another or leaves the page, and no name covers a node."""
    figure.canvas.draw()
    shown = [*figure.texts, *(text for axes in figure.axes for text in axes.texts if text.get_text())]
    boxes = [(one, one.get_window_extent()) for one in (*shown, *figure.legends)]
    assert [(one, other) for (one, a), (other, b) in combinations(boxes, 2) if a.padded(-0.5).overlaps(b)] == []
    assert [one for one, box in boxes if figure.bbox.count_contains(box.corners()) < 4] == []
    for node in figure.findobj(lambda artist: artist.get_gid() == "node"):
        [centre] = node.get_transform().transform(node.get_xydata())
        for text in node.axes.texts:
            nearest = centre.clip(*text.get_window_extent().get_points())
            assert text.get_text().isdigit() or numpy.hypot(*(nearest - centre)) >= node.get_ms() / 144 * figure.dpi


DRAWINGS = {
    "crowded": lambda graph, **style: graph.network("affiliation", color="Sex").draw(**style),
    "named": lambda graph, **style: graph.network("affiliation", ego="Alder University", color="Sex").draw(**style),
    "flows": lambda graph, **style: graph.network("flows", color="sector").draw(**style),
    "timeline": lambda graph, **style: graph.person(graph.search(kind="person").entity_id[0]).timeline(**style),
    "map": lambda graph, **style: graph.map("birth", color="Sex").draw(**style),
    "bars": lambda graph, **style: graph.chart("careers", "organization", color="Sex", **style),
    "years": lambda graph, **style: graph.chart("careers", "first_year", **style),
    "table": lambda graph, **style: graph.chart("careers", ["sector", "school"], **style),
}


@pytest.mark.parametrize("kind", DRAWINGS)
def test_every_figure_takes_a_title_a_size_and_greyscale(graph, kind, tmp_path):
    figure = DRAWINGS[kind](graph, title="A $title$", greyscale=True, size="4x5")
    assert texts(figure, "title") == ["A $title$"]
    assert_legible(figure)
    pixels = numpy.asarray(Image.open(figure.save(tmp_path / "figure.png")).convert("RGB"))
    assert pixels.shape == (1500, 1200, 3) and (pixels == pixels[..., :1]).all()


def assert_totals(figure, moves):
    shown = [re.fullmatch(r"(.+) (\d+) \((\d+)\)", text).groups() for text in texts(figure, "total")]
    sides = [moves.groupby(end).person_id.agg(["size", "nunique"]) for end in ("source", "target")]
    for side, labels in zip(sides, (shown[:3], shown[3:]), strict=True):
        assert [(int(n), int(people)) for _, n, people in labels] == [tuple(side.loc[name]) for name, *_ in labels]
        assert [int(n) for _, n, _ in labels] == list(side["size"].nlargest(3))
    drawn = moves.source.isin([one[0] for one in shown[:3]]) & moves.target.isin([one[0] for one in shown[3:]])
    assert f"Of {len(moves)} moves, the bands show the {drawn.sum()} " in texts(figure, "caption")[0]


def test_a_total_counts_the_moves_that_are_not_drawn_too(graph, tables):
    posts = tables[1]
    moves = posts.assign(source=posts.organization, target=posts.groupby("person_id").organization.shift(-1)).dropna()
    assert_totals(graph.network("flows").draw(labels=6), moves)
    near = graph.network("flows", ego="Ash Bank")
    assert all(data["moves_out"] == sum(moves.source == data["label"]) for _, data in near.nodes(data=True))


def test_school_to_employer_is_the_first_post_after_the_study(graph, tables):
    studies, posts = tables
    both = posts.merge(studies[["person_id", "school", "end"]], on="person_id", suffixes=("", "_of_study"))
    later = both[(both.start >= both.end_of_study) & ~both.organization.str.endswith("Club")]
    moves = later.groupby("person_id").head(1).rename(columns={"school": "source", "organization": "target"})
    network = graph.network("school-to-employer", where="sector!=association", color="Sex")
    found = {(network.label(a), network.label(b)): n for a, b, n in network.edges(data="weight")}
    assert found == Counter(zip(moves.source, moves.target, strict=True))
    assert_totals(network.draw(labels=6), moves)
    bands = Counter()
    for band in network.draw(labels=100).axes[0].collections:
        x, y = band.get_paths()[0].vertices.T
        bands[to_hex(band.get_facecolor()[0])] += numpy.ptp(y[x == 0])
    assert bands[COLOURS[1]] / bands.total() == pytest.approx((moves.Sex == "F").mean())


def test_a_study_with_no_year_is_put_first_only_on_request(folder, built):
    (folder / "studies.csv").write_text("person_id,person,school,degree\n1,Ann Ash,Elm University,BA\n")
    rows = "1,Ann Ash,Oak Bank,clerk,1910\n1,Ann Ash,Yew Bank,clerk,1920\n"
    (folder / "posts.csv").write_text("person_id,person,organization,title,start\n" + rows)
    graph = built()
    with pytest.warns(UserWarning, match="--grade undated"):
        assert graph.network("school-to-employer").size() == 0
    network = graph.network("school-to-employer", grade="undated")
    assert [tuple(map(network.label, tie)) for tie in network.edges] == [("Elm University", "Oak Bank")]
    assert "the order of a move is assumed" in texts(network.draw(), "caption")[0]


def test_colleagues_without_associations(graph, tables):
    posts, expected = tables[1], nx.Graph()
    for _, staff in posts[~posts.organization.str.endswith("Club")].groupby("organization"):
        pairs = combinations(staff.itertuples(), 2)
        expected.add_edges_from((a.person, b.person) for a, b in pairs if abs(a.start - b.start) <= 3)
    largest = expected.subgraph(max(nx.connected_components(expected), key=len))
    figure = graph.network("colleagues", where="sector!=association", grade="certain", largest_component=True).draw()
    key = dict(re.fullmatch(r"(.+) \((\d+)\)", text).groups() for text in texts(figure, "key"))
    assert all(largest.degree[name] == int(ties) for name, ties in key.items())
    assert [*map(int, key.values())] == sorted(dict(largest.degree).values(), reverse=True)[:30]
    [caption] = texts(figure, "caption")
    assert f"{len(largest)} nodes and {largest.size()} ties" in caption
    assert "Only where sector is not association" in caption and "Only the largest component" in caption
    assert f"claims where sector is association ({posts.organization.str.endswith('Club').sum()})" in caption


def test_the_largest_component_holds_for_files_and_metrics(example, tmp_path):
    whole, out, metrics = example.network("colleagues", grade="certain"), tmp_path / "n.gexf", tmp_path / "m.csv"
    largest = max(nx.connected_components(whole), key=len)
    options = ["--grade", "certain", "--largest-component", "--metrics", metrics]
    done = command("network", example.path, "colleagues", out, *options)
    assert set(nx.read_gexf(out)) == set(pandas.read_csv(metrics).id) == largest != set(whole)
    assert f"outside the largest component ({len(whole) - len(largest)})" in done.stderr


def test_what_is_too_small_to_draw_is_counted(folder, built):
    pairs = [("Ann Ash", "Bo Ash"), ("Ann Ash", "Cy Ash"), *((f"Di Elm{n}", f"Ed Elm{n}") for n in range(70))]
    (folder / "kin.csv").write_text("person,relative,relation\n" + "".join(f"{a},{b},brother\n" for a, b in pairs))
    figure = built().network("kinship").draw()
    assert "Not drawn: 140 nodes in 70 separate groups" in texts(figure, "caption")[0]
    assert sorted(text.get_text() for text in figure.axes[0].texts) == ["Ann Ash", "Bo Ash", "Cy Ash"]


def test_bars_and_their_parts(graph, tables):
    posts, figure = tables[1], graph.chart("careers", "organization", color="Sex")
    names, sizes = texts(figure, "row")[1:], posts.organization.value_counts()
    assert texts(figure, "number") == [f"{sizes[name]} ({sizes[name]} persons)" for name in names]
    assert len(names) == len(sizes) and legend(figure) == ["M", "F"]
    sexes = dict(zip(COLOURS, legend(figure), strict=False))
    parts = {
        (names[round(bar.get_center()[1])], sexes[to_hex(bar.get_fc())]): bar.get_width()
        for bar in figure.axes[0].patches
    }
    assert parts == posts.groupby(["organization", "Sex"]).size().to_dict()
    years = graph.chart("careers", "first_year").axes[0].texts
    assert {text.xy[0]: int(text.get_text()) for text in years} == posts.start.value_counts().to_dict()


def test_the_key_of_a_map_runs_from_one_to_the_largest_circle(graph, tables):
    names = legend(graph.map("birth").draw())
    assert (names[0], names[-1]) == ("1 person", str(tables[0].birth_place.value_counts().max()))


def test_bars_of_yes_and_no_are_divided_too(folder, built):
    (folder / "kin.csv").write_text("person,relative,relation\nAnn Ash,Bo Ash,brother\nAnn Ash,Cy Ash,father\n")
    figure = built().chart("relations", "kinship", color="relation")
    assert texts(figure, "row")[1:] == ["true"] and legend(figure) == ["brother", "father"]


def test_somebody_with_several_values_counts_once_in_a_bar(graph, tables):
    figure = graph.chart("persons", "Sex", color="sector")
    assert sum(bar.get_width() for bar in figure.axes[0].patches) == len(tables[0])
    assert texts(figure, "number") == [*map(str, tables[0].Sex.value_counts())]


def test_the_cells_of_a_table(graph, tables):
    figure = graph.chart("studies", ["school", "Sex"])
    [axes], rows = figure.axes, texts(figure, "row")[1:]
    columns = [text.get_text() for text in axes.texts if not text.get_gid()]
    cells = {text.get_position(): int(text.get_text()) for text in axes.texts if text.get_gid() == "number"}
    assert {(rows[y], columns[x]): n for (x, y), n in cells.items()} == tables[0].groupby(
        ["school", "Sex"]
    ).size().to_dict()


def test_the_slices_of_a_map(graph, tables):
    people, [axes] = tables[0], graph.map("birth", color="Sex").draw().axes
    places = people.birth_place.value_counts()
    assert sorted(text.get_text() for text in axes.texts) == sorted(f"{place} {n}" for place, n in places.items())
    women = [(one.theta2 - one.theta1) / 360 for one in axes.findobj(Wedge) if to_hex(one.get_fc()) == COLOURS[1]]
    assert sorted(women) == pytest.approx(sorted((people.Sex == "F").groupby(people.birth_place).mean()))


def test_a_timeline_is_drawn_again_with_the_options_of_save(graph, tables, tmp_path):
    own = tables[1][tables[1].person_id == "p0"]
    figure = graph.person(own.person.iloc[0]).timeline()
    bars = [(bar.get_x(), bar.get_width()) for bar in figure.axes[0].patches if bar.get_clip_on()]
    assert sorted(bars) == [(1900, 5), *((year, 4) for year in own.start)]
    assert "3 posts and 1 study, from 2 documents" in texts(figure, "caption")[0]
    saved = figure.save(tmp_path / "t.svg", title="A life", color="sector", size=(5, 4)).read_text("utf-8")
    assert "A life" in saved and "<!-- education -->" in saved and 'width="360pt"' in saved


def test_tags_are_given_in_words(example):
    figures = [
        example.network("affiliation", organization_type="org.edu").draw(),
        example.network("organizations", color="type", where="type!=org.asso").draw(),
        example.chart("careers", "type"),
    ]
    for figure in figures:
        words = " ".join(" ".join(text.get_text() for text in figure.findobj(Text)).split())
        assert "school, university or academy" in words and "org." not in words


def test_the_command_draws_a_count(graph, tmp_path):
    done = command("count", graph.path, "careers", "--by", "sector", "-o", tmp_path / "a.pdf", "--size", "10x8cm")
    assert done.returncode == 0 and b"/Type3" not in (tmp_path / "a.pdf").read_bytes()


def test_options_that_cannot_be_met_are_refused(graph, tmp_path):
    calls = {
        "Only a picture takes title": lambda: graph.network("flows").save(tmp_path / "a.gexf", title="A"),
        "Only a picture takes color": lambda: graph.count("persons", "Sex", color="Sex"),
        "one or two fields": lambda: graph.count("persons", out=tmp_path / "a.png"),
        "nothing to draw": lambda: graph.chart("persons", "death_year"),
        "needs a height of": lambda: graph.chart("persons", "Sex", title="long " * 200, size="3x3"),
    }
    for message, call in calls.items():
        with pytest.raises(kg.KgError, match=message):
            call()
    assert not any(tmp_path.iterdir())
