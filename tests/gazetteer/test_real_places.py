from benchmarks import places
from tests.making import DATA, needs_data

pytestmark = needs_data


def test_birthplaces_are_located():
    for title, cases in places.birthplaces(DATA).items():
        assert sum(places.is_located(reading) for _, reading in cases) >= 0.9 * len(cases), title


def test_a_county_gives_its_province():
    outcomes = places.county_tables(DATA)["1944 officials"]
    total = sum(map(len, outcomes.values()))
    assert len(outcomes["right"]) >= 0.75 * total
    assert len(outcomes["wrong"]) < 0.05 * total


def test_european_newspapers_gain_no_chinese_place():
    named = {"China", "Chine", "Shanghai", "Schanghai", "Peking", "Pékin", "Hankau", "Chantoung"}
    assert {name for name, _ in places.chinese_in_hipe(DATA)[1]} == named
