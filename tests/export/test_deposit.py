import csv
import json
import shutil
import warnings

import pytest
import rdflib

import kg
from tests.making import EXAMPLE, column

pytestmark = pytest.mark.filterwarnings("ignore:The deposit lacks")

SETTINGS = """
[dataset]
title = 'Bankers: "a" #1'
creators = ["Shen, Mei", { name = "Roux, Anne", affiliation = "Example University", orcid = "0000-0000-0000-0001" }, "某研究所"]
license = "CC BY 4.0"
version = 2
year = 2027
doi = "10.1234/example"
[dataset.variables]
rank = "The grade."
[variables]
Rank = "claim"
label = "person"
"""
POSTS = """Name,Position,Institution,Start,Rank,label,"=a\nb"
沈鶴汀,經理,華源銀行,1920,1,甲,"x; ""y"" z"
沈鹤汀,协理,华源银行,1915,2,甲,=1+1
"""


def table(folder, name):
    with open(folder / f"{name}.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def errors(folder):
    frictionless = pytest.importorskip("frictionless")
    return frictionless.validate(str(folder / "datapackage.json")).flatten(["type", "note"])


@pytest.fixture(scope="module")
def bankers(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("bankers") / "in").mkdir()
    (folder / "posts.csv").write_text(POSTS, encoding="utf-8")
    (folder / "kg.toml").write_text(SETTINGS, encoding="utf-8")
    (folder.parent / "graph.decisions.csv").write_text("decision,name,set_name\n,華源銀行,華源", encoding="utf-8")
    return kg.build(folder, folder.parent / "graph.duckdb")


@pytest.fixture(scope="module")
def deposit(bankers):
    with warnings.catch_warnings(action="error", category=UserWarning):
        return bankers.export(bankers.path.parent / "deposit", "deposit")


@pytest.mark.parametrize("text", [True, False])
def test_the_example_is_valid(example, tmp_path, text):
    out = example.export(tmp_path / "out", "deposit", text=text)
    assert errors(out) == []
    assert ("text is left out" in (out / "README.md").read_text("utf-8")) != text
    for name in ("tenures", "studies", "relations", "careers", "mentions", "entities"):
        assert [len(table(out, name))] == column(example, f"SELECT count(*) FROM {name}")


def test_every_file_is_listed_and_every_column_described(deposit):
    assert errors(deposit) == []
    resources = json.loads((deposit / "datapackage.json").read_bytes())["resources"]
    assert {one["path"] for one in resources} == files(deposit).keys() - {"datapackage.json"}
    fields = {
        (one["name"], field["name"]): field["description"]
        for one in resources
        if "schema" in one and one["name"] != "codebook"
        for field in one["schema"]["fields"]
    }
    assert all(fields.values())
    assert list(fields.values()) == [row["description"] for row in table(deposit, "codebook")]
    assert fields["tenures", "Rank"] == "The grade. A variable of the claim, from the column “Rank” of posts."


def test_the_keys_are_checked(deposit, tmp_path):
    copy = shutil.copytree(deposit, tmp_path / "copy")
    (copy / "persons.csv").write_bytes((deposit / "persons.csv").read_bytes().splitlines()[0])
    assert "foreign-key" in {type_ for type_, _ in errors(copy)}


def test_standard_names_and_variables_stand_beside_the_wording(deposit):
    shown = ("organization", "organization_standard", "first_year", "Rank", "'=a b")
    assert [[row[name] for name in shown] for row in table(deposit, "tenures")] == [
        ["華源銀行", "華源", "1920", "1", 'x; "y" z'],
        ["华源银行", "華源", "1915", "2", "'=1+1"],
    ]
    assert [row["own_label"] for row in table(deposit, "persons")] == ["甲"]
    assert [(row["decision"], row["label"], row["applied"]) for row in table(deposit, "decisions")] == [
        ("fix", "華源", "True")
    ]


def test_the_citation_and_the_credits(deposit):
    title = 'Bankers: "a" #1'
    cited = pytest.importorskip("yaml").safe_load((deposit / "CITATION.cff").read_bytes())
    assert (cited["title"], cited["license"], cited["version"]) == (title, "CC-BY-4.0", "2")
    assert cited["authors"][::2] == [{"family-names": "Shen", "given-names": "Mei"}, {"name": "某研究所"}]
    readme = (deposit / "README.md").read_text("utf-8")
    assert (
        f"Shen, Mei; Roux, Anne; 某研究所 (2027). {title} (version 2) [Data set]. https://doi.org/10.1234/example"
        in readme
    )
    assert "GeoNames" in readme
    void = rdflib.Graph().parse(deposit / "void.ttl")
    graph = rdflib.URIRef("urn:histkg:id:graph")
    assert str(void.value(graph, rdflib.DCTERMS.title)) == title
    data, ontology = (rdflib.Graph().parse(deposit / name) for name in ("graph.ttl", "ontology.ttl"))
    assert void.value(graph, rdflib.VOID.triples).toPython() == len(data)
    assert {one for one in data.predicates() if one.startswith("urn:histkg:ontology")} <= {*ontology.subjects()}


def test_what_is_missing_is_said_and_not_invented(folder, built, tmp_path):
    (folder / "posts.csv").write_text(POSTS, encoding="utf-8")
    with pytest.warns(UserWarning, match="lacks its title, license"):
        out = built(settings='[dataset]\ncreators = "Shen, Mei"').export(tmp_path / "out", "deposit")
    assert not {"title", "licenses", "citation"} & json.loads((out / "datapackage.json").read_bytes()).keys()
    assert "Not given yet: title, license" in (out / "README.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('licence = "MIT"', "use license"),
        ('creators = [{ name = "A", orchid = "1" }]', "use orcid"),
        ('creators = [{ name = "A", orcid = "1" }]', "not an ORCID"),
        ('doi = "soon"', "not a DOI"),
    ],
)
def test_a_wrong_setting_is_named(built, line, message):
    with pytest.raises(kg.KgError, match=message):
        built(settings=f"[dataset]\n{line}")


def test_a_rebuild_gives_the_same_bytes(example, built, tmp_path):
    first = files(example.export(tmp_path / "out", "deposit"))
    assert files(built(EXAMPLE).export(tmp_path / "out", "deposit")) == first


@pytest.mark.parametrize("name", ["README.md", "CITATION.cff", "datapackage.json", "persons.csv"])
def test_an_edited_file_is_not_overwritten(bankers, deposit, tmp_path, name):
    copy = shutil.copytree(deposit, tmp_path / "copy")
    (copy / name).write_bytes((copy / name).read_bytes().replace(b"\r\n", b",mine\r\n") + b"\n")
    before = files(copy)
    with pytest.raises(kg.KgError, match=f"{name} exists"):
        bankers.export(copy, "deposit")
    assert files(copy) == before


def test_a_deposit_is_no_source_even_in_a_zip(deposit, folder, built):
    shutil.copytree(deposit, folder / "deposit")
    shutil.make_archive(folder / "download", "zip", deposit)
    (folder / "own.csv").write_text("Name,Position\n陸文淵,經理", encoding="utf-8")
    graph = built()
    assert column(graph, "SELECT document FROM documents") == ["own"]
    assert len(column(graph, "SELECT file FROM problems WHERE message LIKE '%is an export%'")) == 2 * len(
        files(deposit)
    )


def test_people_have_their_origins(folder, built, tmp_path):
    (folder / "people.csv").write_text("Name,出生地,籍貫省,籍貫縣\n白文淵,無錫,浙江,紹興\n程子和,,,", encoding="utf-8")
    with pytest.warns(UserWarning, match="lacks its title"):
        out = built().export(tmp_path / "out", "deposit")
    shown = ("label", "birth_place", "birth_province", "native_place", "native_province")
    assert [[row[name] for name in shown] for row in table(out, "persons")] == [
        ["白文淵", "無錫", "江蘇", "紹興", "浙江"],
        ["程子和", "", "", "", ""],
    ]
