"""Networks against networkx's own projections, a brute-force reading of the bounds, and published figures."""

import random
from collections import defaultdict
from itertools import combinations, product

import networkx as nx
import pytest
from networkx.algorithms import bipartite

import kg
from kg.dates.years import period_of
from kg.networks.evidence import grounds
from kg.networks.kinds import KINDS
from kg.networks.results import claim_ids
from tests.making import DATA, needs_data, rows

GRADES = ["certain", "possible", "undated"]


@pytest.fixture
def posts(folder, built):
    def build(lines):
        text = "person,organization,title,start,end\n" + "".join(",".join(map(str, line)) + "\n" for line in lines)
        (folder / "posts.csv").write_text(text, encoding="utf-8")
        return built()

    return build


def random_posts(seed, dated):
    chance = random.Random(seed)
    for number in range(120):
        start = chance.randrange(1900, 1940)
        end = start + chance.randrange(6)
        dates = [(start, end), (start, ""), ("", end), ("", ""), (f"{start}-09-01", f"{end + 1}-03-01")]
        yield (
            f"Person {chance.randrange(40)}",
            f"Acme {chance.randrange(14)} Bank",
            f"Post {number % 7}",
            *(chance.choice(dates) if dated else ("", "")),
        )


def weights(network):
    return {
        (tuple if network.is_directed() else frozenset)((one, other)): weight
        for one, other, weight in network.edges(data="weight")
    }


def labelled(network, attribute="weight"):
    return {(network.label(one), network.label(other)): value for one, other, value in network.edges(data=attribute)}


@pytest.mark.parametrize("seed", range(3))
def test_projections_equal_those_of_networkx(posts, seed):
    graph = posts(random_posts(seed, dated=False))
    memberships = rows(graph, "SELECT person_id, organization_id FROM tenures")
    two_mode = nx.Graph(memberships)
    assert weights(graph.network("affiliation")).keys() == weights(two_mode).keys()
    for side, kind in enumerate(("colleagues", "organizations")):
        expected, found = (
            bipartite.weighted_projected_graph(two_mode, {pair[side] for pair in memberships}),
            graph.network(kind),
        )
        assert (set(found), weights(found)) == (set(expected), weights(expected))
    sets = {frozenset(two_mode[person]) for person, _ in memberships}
    assert {frozenset(ids.split()) for _, ids in graph.network("places").nodes(data="organization_ids")} == sets


def by_brute_force(graph, years):
    """Goes through the years one at a time."""
    claims = graph.sql("FROM tenures").astype(object)
    claims = claims.where(claims.notna(), None).itertuples()
    found = defaultdict(list)
    for pair in combinations(claims, 2):
        one, other = pair
        if one.organization_id != other.organization_id or one.person_id == other.person_id:
            continue
        if any(a.start_earliest and b.end_latest and a.start_earliest > b.end_latest for a, b in (pair, pair[::-1])):
            continue
        if not any(
            all((c.possible_from or year) <= year <= (c.possible_until or year) for c in pair) for year in years
        ):
            continue
        if not (one.first_year and other.first_year):
            grade = 2
        else:
            grade = 0 if any(all(c.first_year <= year <= c.certain_until for c in pair) for year in years) else 1
        found[frozenset((one.person_id, other.person_id))].append(
            (grade, one.organization_id, one.tenure_id, other.tenure_id)
        )
    return found


@pytest.mark.parametrize("seed", range(3))
def test_grades_equal_a_brute_force_check(posts, seed):
    graph = posts(random_posts(seed, dated=True))
    for period in (None, (1912, 1920), (1930, 1930)):
        meetings = by_brute_force(graph, range(period[0], period[1] + 1) if period else range(1850, 2000))
        for weakest, grade in enumerate(GRADES):
            kept = {
                pair: kept for pair, every in meetings.items() if (kept := [one for one in every if one[0] <= weakest])
            }
            expected = {
                pair: (GRADES[min(held)[0]], len({one[1] for one in held}), {id_ for one in held for id_ in one[2:]})
                for pair, held in kept.items()
            }
            ties = graph.network("colleagues", period=period, grade=grade).edges(data=True)
            assert {
                frozenset((a, b)): (tie["grade"], tie["weight"], set(tie["tenures"].split())) for a, b, tie in ties
            } == expected
    assert graph.network("colleagues").left_out["pairs that cannot have overlapped"] > 0


@pytest.mark.parametrize("kind", ["colleagues", "classmates"])
def test_grades_equal_those_of_the_ready_made_query(example, kind):
    network = example.network(kind)
    answer = example.query(kind, person="祝頌堯")
    expected = answer.groupby(kind[:-1]).grade.min().to_dict()
    found = sorted((tie["grade"], network.label(other)) for other, tie in network[network.node("祝頌堯")].items())
    assert expected and {name: grade for grade, name in reversed(found)} == expected


@pytest.mark.parametrize("kind", ["colleagues", "classmates", "affiliation"])
def test_the_page_of_a_tie_grades_it_as_the_network_does(example, kind):
    for period, roll_up in ((None, False), (period_of("1905-1927"), True)):
        network = example.network(kind, period=period, roll_up=roll_up)
        # One tie of each grade, for each number of claims up to three.
        ties = {(tie["grade"], min(len(claim_ids(tie)), 3)): tie for *_, tie in network.edges(data=True)}
        assert len(ties) > 1
        for tie in ties.values():
            found = grounds(example.path, kind, claim_ids(tie), period, roll_up)
            assert found[0].grade == tie["grade"]
            assert sorted(claim.id for one in found for claim in one.claims) == sorted(claim_ids(tie))
            if kind != "affiliation":
                bodies = zip(tie["organizations"].split(" | "), tie["grades"].split(" | "), strict=True)
                assert {one.label: one.grade for one in found} == dict(bodies)


def test_the_units_of_a_tie_stand_under_their_parent(folder, built):
    lines = ["Ann Ash,Clerk,Elm Bank,Loans,1910,1915", "Bo Oak,Clerk,Elm Bank,Audit,1912,1920"]
    (folder / "posts.csv").write_text("\n".join(["person,title,organization,unit,start,end", *lines]), "utf-8")
    graph = built()
    [(*_, tie)] = graph.network("colleagues", roll_up=True).edges(data=True)
    [ground] = grounds(graph.path, "colleagues", claim_ids(tie), None, True)
    assert (ground.label, ground.grade) == ("Elm Bank", "certain")
    assert [one.years for one in ground.claims] == ["1910–1915", "1912–1920"] and "Loans" in ground.claims[0].title
    assert {name for _, name in graph.network("hierarchy").nodes(data="unit_name")} == {"Loans", "Audit", None}


def test_a_picture_that_is_refused_names_only_filters_of_its_kind(example):
    for kind, has_ego in (("affiliation", True), ("places", False)):
        network = example.network(kind)
        network.add_nodes_from(range(2000))
        with pytest.raises(kg.KgError, match="--grade certain") as refusal:
            network.draw()
        assert ("--ego" in str(refusal.value)) == has_ego


@needs_data
def test_armands_published_figures(built):
    table = DATA / "historians/american-university-men-1936/aucplaces.csv"
    graph = built(table, columns={"person": "Name_eng", "organization": "University"})
    sides = [side for _, side in graph.network("affiliation").nodes(data="bipartite")]
    assert (sides.count(0), sides.count(1), len(graph.network("places"))) == (418, 147, 223)


def test_k_places_gather_those_who_differ_little(posts):
    schools = {"Ann": "AB", "Bo": "AB", "Cy": "ABC", "Di": "AD", "Ed": "E"}
    graph = posts((person, f"{school}x Bank", "Clerk", "", "") for person, every in schools.items() for school in every)
    groups = {k: sorted(people for _, people in graph.network("places", k=k).nodes(data="people")) for k in range(4)}
    assert groups[0] == ["Ann | Bo", "Cy", "Di", "Ed"]
    assert groups[1] == ["Ann | Bo | Cy", "Di", "Ed"]
    assert groups[2] == ["Ann | Bo | Cy", "Ann | Bo | Di", "Ed"]
    assert groups[3] == ["Ann | Bo | Cy | Di", "Ed"]


def test_no_move_is_made_up_by_a_filter(posts):
    career = [("Ax Bank", 1910), ("Bx Bank", 1915), ("Cx Bank", 1920), ("Dx Bank", 1925), ("Ex Bank", "")]
    graph = posts(("Ann", body, "Clerk", year, "") for body, year in career)
    assert len(labelled(flows := graph.network("flows"))) == 3
    assert flows.left_out == {"claims with no first year": 1}
    assert labelled(graph.network("flows", without="Bx Bank")) == {("Cx Bank", "Dx Bank"): 1}
    assert labelled(graph.network("flows", period="1912-1918")) == {("Ax Bank", "Bx Bank"): 1}


def test_a_huge_employer_is_named_with_a_way_on(posts):
    graph = posts(
        [*((f"Person {n}", "Great Bank", "Clerk", "", "") for n in range(2100)), ("Ann", "Small Bank", "Clerk", "", "")]
    )
    with pytest.raises(kg.KgError, match=r"2,203,950 ties.*Great Bank \(2,100\).*--max-members"):
        graph.network("colleagues")
    assert graph.network("colleagues", max_members=500).left_out == {"claims in a body of more than 500 people": 2100}
    assert len(graph.network("colleagues", ego="Ann")) == 1


@pytest.mark.parametrize(
    "filters",
    [
        {},
        {"period": "1920-1925", "grade": "certain"},
        {"organization_type": "edu"},
        {"source": "擬實業名人傳", "roll_up": True},
        {"without": ["华源银行", "滬濱日報"]},
    ],
)
def test_every_claim_is_in_a_tie_or_is_counted(example, filters):
    network = example.network("affiliation", **filters)
    used = sum(
        len(tie.get(name, "").split()) for (*_, tie), name in product(network.edges(data=True), ("tenures", "studies"))
    )
    [(claims,)] = rows(example, "SELECT (SELECT count(*) FROM tenures) + (SELECT count(*) FROM studies)")
    assert used > 0 and used + sum(network.left_out.values()) == claims


def test_units_roll_up_into_their_parents(example):
    assert ("華源銀行漢口分行", "華源銀行") in labelled(example.network("hierarchy"))
    bodies = {label for _, label in example.network("organizations", roll_up=True).nodes(data="label")}
    assert "華源銀行" in bodies and "華源銀行漢口分行" not in bodies


@pytest.mark.parametrize(("kind", "radius"), list(product(["colleagues", "affiliation", "flows"], [1, 2])))
def test_an_ego_network_equals_that_of_networkx(example, kind, radius):
    whole, ego = example.network(kind), "湖嘉鐵路" if kind == "flows" else "章蘊華"
    expected = nx.ego_graph(whole, whole.node(ego), radius, undirected=True)
    assert weights(example.network(kind, ego=ego, radius=radius)) == weights(expected)


def test_comentions_say_that_they_are_co_occurrence(example):
    network = example.network("comentions", period=1935)
    assert set(labelled(network, "type").values()) == {"co-occurrence"} and len(network) == 3
    assert "not a relationship" in str(network)


def test_the_property_graph_has_every_fact_or_counts_it(example):
    whole, part = example.network("property"), example.network("property", source="alumni-01")
    assert {key for *_, key in whole.edges} >= set(example.sql("FROM facts WHERE object_id NOTNULL").fact_id)
    assert part.size() + sum(part.left_out.values()) == whole.size()


def test_the_property_graph_has_every_entity_and_claim(example):
    network = example.network("property")
    assert isinstance(network, nx.MultiDiGraph)
    assert {key for *_, key in network.edges} >= set(example.sql("FROM tenures").tenure_id)
    assert set(network) >= set(example.sql("FROM entities").entity_id)


@pytest.mark.parametrize("kind", KINDS)
def test_a_graph_with_no_claims_gives_an_empty_network(graph_of, kind):
    network = graph_of("無事。").network(kind)
    assert network.size() == 0 and len(network.metrics()) == len(network) and network.draw()._repr_png_()


@pytest.mark.parametrize(
    ("kind", "filters", "message"),
    [
        ("friends", {}, "Use one of: property"),
        ("hierarchy", {"period": 1920}, "does not take period"),
        ("colleagues", {"period": "1927-12"}, "ends before it starts"),
        ("colleagues", {"period": "the thirties"}, "not a period"),
        ("colleagues", {"source": "x'; --"}, "No source or document"),
        ("colleagues", {"organization_type": "navy"}, "This graph has: org.adm"),
        ("colleagues", {"ego": "葉景棠"}, "names 3 entities"),
        ("places", {"k": -1}, "whole number"),
    ],
)
def test_wrong_filters_are_explained(example, kind, filters, message):
    with pytest.raises(kg.KgError, match=message):
        example.network(kind, **filters)


def test_sequences_fill_only_what_is_attested(posts):
    graph = posts(
        [
            ("Ann", "Ax Bank", "Clerk", 1910, 1912),
            ("Ann", "Bx Bank", "Head", 1912, ""),
            ("Bo", "Ax Bank", "Clerk", "", ""),
        ]
    )
    found = graph.sequences(period="1909-1913")
    assert found.iloc[:, 1:].to_numpy(object, na_value="").tolist() == [
        ["Ann", "", "Ax Bank", "Ax Bank", "Ax Bank + Bx Bank", ""]
    ]
    assert found.attrs["left_out"] == {"claims with no first year": 1}
    assert graph.sequences("title", period="1909-1913", grade="possible").y1913[0] == "Head?"
