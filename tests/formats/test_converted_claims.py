"""A graph built from converted files makes the same claims."""

import pytest

import kg
from tests.making import DATA, needs_data, rows, tenures

WITH_LINKS = ["inception", "xmi", "json", "tsv", "brat"]
TEXT = "Ida Roth, wife of Max Roth, is clerk of Elm Mill (EM). She studied at Ash College, and he sued Oak Bank."
SPANS = {
    "PERSON": ["Ida Roth", "Max Roth"],
    "PROFESSION": ["clerk"],
    "ORGANIZATION": ["Elm Mill", "EM", "Ash College", "Oak Bank"],
}
LINKS = [
    ("Ida Roth", "WORKS_AS", "clerk"),
    ("clerk", "WORKPLACE", "Elm Mill"),
    ("EM", "ABBREVIATION", "Elm Mill"),
    ("Ida Roth", "SCHOOLS_ATTENDED", "Ash College"),
    ("Ida Roth", "SPOUSE", "Max Roth"),
    ("Max Roth", "SUED", "Oak Bank"),
    ("Max Roth", "MEMBER_OF", "Oak Bank"),
]


def claims(graph):
    asked = {
        "tenures": "document, person, title, organization, place, first_year, last_year",
        "studies": "document, person, organization, degree, first_year, last_year",
        "relations": "document, subject, relation, wording, object, first_year, last_year",
        "entities": "kind, label",
        "facts": "document, property, value",
    }
    return {table: rows(graph, f"SELECT {columns} FROM {table} ORDER BY ALL") for table, columns in asked.items()}


@pytest.mark.parametrize("to", WITH_LINKS)
def test_labels_and_direction_are_kept(folder, tmp_path, built, to):
    tags = {name: tag for tag, names in SPANS.items() for name in names}
    ids = {name: f"T{number}" for number, name in enumerate(tags, 1)}
    lines = [
        f"{ids[name]}\t{tag} {TEXT.index(name)} {TEXT.index(name) + len(name)}\t{name}" for name, tag in tags.items()
    ]
    lines += [f"R{n}\t{label} Arg1:{ids[one]} Arg2:{ids[other]}" for n, (one, label, other) in enumerate(LINKS, 1)]
    (folder / "a.txt").write_text(TEXT)
    (folder / "a.ann").write_text("\n".join([*lines, "A1\tNegation R7"]))
    before = claims(built(folder))
    assert not kg.convert(folder, tmp_path / "out", to).lost
    graph = built(tmp_path / "out")
    assert claims(graph) == before
    assert tenures(graph, "person, title, organization") == [("Ida Roth", "clerk", "Elm Mill")]
    assert rows(graph, "SELECT person, organization FROM studies") == [("Ida Roth", "Ash College")]
    assert rows(graph, "SELECT subject, object FROM relations WHERE wording = 'SUED'") == [("Max Roth", "Oak Bank")]


@needs_data
def test_a_real_corpus_keeps_its_claims(tmp_path, built):
    before = claims(built(DATA / "brat"))
    assert before["tenures"] and before["relations"]
    for to in WITH_LINKS:
        kg.convert(DATA / "brat", tmp_path / to, to)
        assert claims(built(tmp_path / to)) == before, to
