"""Relations in the queries, networks and dumps, against answers worked out from seeded tables."""

import random
from collections import Counter
from itertools import permutations, product

import networkx
import pyshacl
import pytest
import rdflib

import kg
from tests.making import ROOT

ON_RELATIONS = {"chain", "relatives", "relatives-in-one-body"}
PEOPLE = [surname + given for surname, given in product("陸程方葉", ["文淵", "子和", "靜之"])]
# What each wording is, and what it is from the other end.
KIN = {"父": ("father", "child"), "弟": ("brother", "sibling"), "Wife": ("spouse", "spouse")}
BODIES = [("華源銀行", ""), ("華源銀行", "總務處"), ("同益紗廠", ""), ("明遠書院", "")]


@pytest.fixture(scope="module", params=range(3))
def world(request, tmp_path_factory):
    chance, folder = random.Random(request.param), tmp_path_factory.mktemp("relations")
    pairs = chance.sample(list(permutations(PEOPLE, 2)), 12)
    ties = [(one, other, chance.choice([*KIN, "teacher"])) for one, other in pairs]
    posts = [(person, *chance.choice(BODIES), 1910 + n) for n, person in enumerate(PEOPLE * 2)]
    for name, header, lines in (
        ("ties", "ego,relative,relation", ties),
        ("posts", "Name,Institution,Department,Start,Position", [(*post, "經理") for post in posts]),
    ):
        text = "\n".join([header, *(",".join(map(str, line)) for line in lines)])
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    return kg.build(folder, tmp_path_factory.mktemp("graph") / "graph.duckdb"), ties, posts


def answer(graph, name, width, **parameters):
    return Counter(row[:width] for row in graph.query_rows(name, parameters).rows)


def test_relatives_from_both_ends(world):
    graph, ties, _ = world
    for person in PEOPLE:
        right = [(a, KIN[word][0], b, word, "ties") for a, b, word in ties if a == person and word in KIN]
        right += [(b, KIN[word][1], a, word, "ties") for a, b, word in ties if b == person and word in KIN]
        assert answer(graph, "relatives", 5, person=person) == Counter(right)


def test_relatives_in_one_body(world):
    graph, ties, posts = world
    right = {
        (own[1], a, KIN[word][0], b, "經理", own[3], "經理", other[3])
        for (a, b, word), own, other in product(ties, posts, posts)
        if word in KIN and (own[0], other[0], own[1]) == (a, b, other[1])
    }
    assert right and answer(graph, "relatives-in-one-body", 8) == Counter(right)


def test_a_chain_is_a_shortest_path_of_stated_ties(world):
    graph, ties, _ = world
    oracle = networkx.Graph([tie[:2] for tie in ties])
    stated = {(a, KIN.get(word, [word])[0], b) for a, b, word in ties}
    for one, other in product(PEOPLE[:2], PEOPLE[2:]):
        reach = networkx.single_source_shortest_path_length(oracle, one, 6) if one in oracle else {}
        found = list(graph.query_rows("chain", {"person": one, "other": other}).rows)
        assert [length for length, _ in found] == ([reach[other]] if other in reach else [])
        for length, chain in found:
            names, arrows = chain.split()[::2], chain.split()[1::2]
            assert (names[0], names[-1], len(arrows)) == (one, other, length)
            for a, arrow, b in zip(names, arrows, names[1:], strict=False):
                assert ((a, arrow[1:-1], b) if arrow.endswith("→") else (b, arrow[1:-1], a)) in stated


@pytest.mark.parametrize("kind", ["kinship", "relations", "property"])
def test_each_tie_is_an_edge_with_its_passage(world, kind, tmp_path):
    graph, ties, _ = world
    network = graph.network(kind)
    right = [(a, b, KIN.get(word, [word])[0]) for a, b, word in ties if word in KIN or kind != "kinship"]
    written = networkx.read_graphml(network.save(tmp_path / "ties.graphml"))
    labels = dict(written.nodes(data="label"))
    assert Counter((labels[a], labels[b], word) for a, b, word in written.edges(data="relation") if word) == Counter(
        right
    )
    one, other, _ = right[0]
    assert all(one in passage and other in passage for passage in network.evidence(one, other).passage)


def test_the_dump_conforms_and_crm_has_both_ends(world, tmp_path):
    graph, ties, _ = world
    conforms, _, why = pyshacl.validate(
        str(graph.export(tmp_path / "g.ttl")), shacl_graph=str(ROOT / "ontology/shapes.ttl")
    )
    assert conforms, why
    found = (
        rdflib.Graph()
        .parse(graph.export(tmp_path / "crm.ttl", profile="crm"))
        .query("""
        SELECT ?one ?other ?word WHERE {
          ?tie crm:P2_has_type kg:Relation, [ rdfs:label ?word ] ;
               crm:P14_carried_out_by/rdfs:label ?one ; crm:P11_had_participant/rdfs:label ?other }""")
    )
    assert Counter(tuple(map(str, row)) for row in found) == Counter(
        (a, b, KIN.get(word, [word])[0]) for a, b, word in ties
    )
