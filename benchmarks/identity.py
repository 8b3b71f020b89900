"""How well romanised names and the names of bodies are matched, on historians' own tables.

python benchmarks/identity.py HISTORIANS_FOLDER
"""

import sys
import tempfile
from itertools import combinations
from pathlib import Path

import pandas
from rapidfuzz import fuzz, utils

import kg


def romanised(table: pandas.DataFrame, latin: str, chinese: str, folder: Path) -> tuple[float, float]:
    """With only the romanised names in the graph, how often the right Chinese one comes first, or in the top five."""
    right = table[chinese].str.strip()
    pandas.DataFrame({"person_id": range(len(table)), "person": table[latin]}).to_csv(folder / "latin.csv", index=False)
    pandas.DataFrame({"name": right.unique()}).rename_axis("id").to_csv(folder / "chinese.csv")
    graph = kg.build(folder / "latin.csv", folder / f"{chinese}.duckdb")
    graph.link(folder / "chinese.csv")
    found = graph.sql("SELECT merge_key, rank, label FROM proposals JOIN records USING (entity_id)")
    ranks = found["rank"][found.label == [right[int(key.rpartition("#")[2])] for key in found.merge_key]]
    return (ranks == 1).sum() / len(table), (ranks <= 5).sum() / len(table)


def bodies(table: pandas.DataFrame, folder: Path) -> dict[str, tuple[float, float, float]]:
    """Pairwise precision, recall and F1 over distinct strings. Each baseline gets the threshold that suits it best."""
    meant = table.groupby(table.Text.str.strip()).Organization.agg(set)
    pairs = list(combinations(meant.index, 2))
    right = {pair for pair in pairs if meant[pair[0]] & meant[pair[1]]}

    def scored(found: set[tuple[str, str]]) -> tuple[float, float, float]:
        hits = len(found & right)
        return hits / max(len(found), 1), hits / len(right), 2 * hits / (len(found) + len(right))

    pandas.DataFrame({"person": "-?", "organization": meant.index}).to_csv(folder / "bodies.csv", index=False)
    graph = kg.build(folder / "bodies.csv", folder / "bodies.duckdb")
    entity = dict(
        zip(meant.index, graph.sql("SELECT organization_id FROM tenures ORDER BY row").organization_id, strict=True)
    )
    suggested = set(map(frozenset, graph.suggestions()[["entity_id", "other_id"]].values))
    results = {
        "histkg": scored({(a, b) for a, b in pairs if entity[a] == entity[b] or {entity[a], entity[b]} in suggested})
    }
    for scorer in (fuzz.ratio, fuzz.token_sort_ratio, fuzz.token_set_ratio):
        scores = {pair: scorer(*pair, processor=utils.default_process) for pair in pairs}
        close = {pair: score for pair, score in scores.items() if score >= 60}
        tried = (scored({pair for pair, score in close.items() if score >= least}) for least in range(60, 101))
        results[scorer.__name__] = max(tried, key=lambda result: result[2])
    return results


def measure(historians: Path, folder: Path) -> dict[str, tuple[float, ...]]:
    directory, book = historians / "alt-names/youmei1944_main.csv", historians / "youmei-1917/main.csv"
    return {
        "1944 directory": romanised(pandas.read_csv(directory), "Name_WG", "FullName", folder),
        "1917 book": romanised(pandas.read_csv(book, sep=";"), "FullName_wg", "FullName_zh", folder),
        **bodies(pandas.read_csv(historians / "american-university-men-1936/aum_org_detail.csv", sep=";"), folder),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name, figures in measure(Path(sys.argv[1]), Path(scratch)).items():
            print(f"{name:18}", *(f"{figure:.3f}" for figure in figures))
