from benchmarks import identity
from tests.making import DATA, needs_data


@needs_data
def test_matching_keeps_its_figures(tmp_path):
    figures = identity.measure(DATA / "historians", tmp_path)
    assert figures["1944 directory"][0] >= 0.8
    assert all(figures["histkg"][2] > figures[name][2] for name in ("ratio", "token_sort_ratio", "token_set_ratio"))
