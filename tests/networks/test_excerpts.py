import networkx
import pytest

from kg.networks.excerpts import excerpt, strongest_first
from kg.networks.results import DirectedNetwork, Network, PropertyNetwork


@pytest.mark.parametrize("kind", [Network, DirectedNetwork, PropertyNetwork])
@pytest.mark.parametrize("seed", range(8))
def test_an_excerpt_shows_nobody_alone_who_is_not(kind, seed):
    parts = [networkx.gnp_random_graph(size, chance, seed) for size, chance in ((12, 0.9), (60, 0.03), (5, 1))]
    whole = networkx.relabel_nodes(networkx.disjoint_union_all([*parts, *[networkx.star_graph(20)] * 3]), str)
    network = kind()
    network.add_nodes_from(whole)
    network.add_edges_from(whole.edges)
    shown = excerpt(network, strongest_first(network), 30, 40)
    assert 29 <= len(shown) <= 30 and shown.number_of_edges() == 40
    assert all(network.has_edge(*tie) for tie in shown.edges())
    assert set(networkx.isolates(shown)) <= set(networkx.isolates(whole))
