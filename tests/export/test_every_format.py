import csv

import duckdb
import networkx
import openpyxl
import pytest
import rdflib

from tests.making import DATA, column, needs_data

NAME = '=cmd|"a" <b>\x01&\nc'
SYNTAXES = {"nt": "nt", "ttl": "turtle", "jsonld": "json-ld", "nq": "nquads", "rdf": "xml"}
VOCABULARIES = ("ns/org#", "ns/prov#", "skos/core#", "ns/oa#", "cidoc-crm/")


@pytest.fixture
def awkward(folder, built):
    with open(folder / "posts.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["person", "title", "organization"], ["沈鶴汀", "協理", NAME]])
    graph = built()
    (label,) = column(graph, "SELECT organization FROM tenures")
    assert label.startswith('=cmd|"a" <b>\x01&')
    return graph, label


def triples(path, syntax):
    return {quad[:3] for quad in rdflib.Dataset().parse(path, format=syntax).quads()}


def cells(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return {cell for row in csv.reader(file) for cell in row}


@pytest.mark.parametrize("ending", SYNTAXES)
def test_names_stay_text_in_rdf(awkward, tmp_path, ending):
    graph, label = awkward
    found = {str(value) for *_, value in triples(graph.export(tmp_path / f"x.{ending}"), SYNTAXES[ending])}
    assert (label.replace("\x01", "␁") if ending == "rdf" else label) in found


@pytest.mark.parametrize("ending", ["graphml", "gexf"])
def test_names_stay_text_for_networkx(awkward, tmp_path, ending):
    graph, label = awkward
    network = getattr(networkx, f"read_{ending}")(graph.export(tmp_path / f"x.{ending}"))
    assert label.replace("\x01", "␁") in dict(network.nodes(data="label")).values()


def test_names_stay_text_in_tables(awkward, tmp_path):
    graph, label = awkward
    assert "'" + label in cells(graph.export(tmp_path / "x.csv"))
    assert "'" + label in cells(graph.export(tmp_path / "c", "cytoscape") / "nodes.csv")
    assert label in cells(graph.export(tmp_path / "n", "neo4j") / "nodes.csv")
    nodes = graph.export(tmp_path / "p", "parquet") / "nodes.parquet"
    assert (label,) in duckdb.read_parquet(str(nodes)).select("label").fetchall()
    sheet = openpyxl.load_workbook(graph.export(tmp_path / "x.xlsx"))["tenures"]
    assert {cell.data_type for cell in sheet[2] if str(cell.value).startswith("=cmd")} == {"s"}


@pytest.mark.parametrize("ending", ["nq", "rdf"])
def test_every_syntax_holds_the_same_triples(example, tmp_path, ending):
    expected = triples(example.export(tmp_path / "x.nt"), "nt")
    assert triples(example.export(tmp_path / f"x.{ending}"), SYNTAXES[ending]) == expected


def test_void_counts_the_triples(example, tmp_path):
    void = rdflib.Graph().parse(example.export(tmp_path / "x.void"), format="turtle")
    size = void.value(rdflib.URIRef("urn:histkg:id:graph"), rdflib.VOID.triples).toPython()
    assert size == len(triples(example.export(tmp_path / "x.nt"), "nt"))


def test_every_edge_joins_declared_nodes(example, tmp_path):
    network = networkx.read_graphml(example.export(tmp_path / "x.graphml"))
    assert network.edges and all(kind for _, kind in network.nodes(data="kind"))


@needs_data
@pytest.mark.parametrize("profile", [None, "crm", "oa"])
def test_borrowed_terms_exist(example, tmp_path, profile):
    known = {
        str(subject)
        for path in (DATA / "vocabularies").iterdir()
        for subject, *_ in triples(path, SYNTAXES[path.suffix[1:]])
    }
    terms = {
        str(term) for triple in triples(example.export(tmp_path / "x.nt", profile=profile), "nt") for term in triple
    }
    borrowed = {term for term in terms if any(space in term for space in VOCABULARIES)}
    assert borrowed and not borrowed - known


def test_quickstatements_are_about_linked_people_only(graph_of, tmp_path):
    graph = graph_of(
        "[[沈鶴汀|comp.name]|pers.ind #s @Q1]　生於[1882年|time]。",
        "[[陳硯農|comp.name]|pers.ind #s]　生於[1883年|time]。",
        genre="biography",
    )
    lines = graph.export(tmp_path / "x.qs").read_text("utf-8").splitlines()
    assert lines == ['Q1\tAzh\t"沈鶴汀"', "Q1\tP569\t+1882-00-00T00:00:00Z/9"]


def test_quickstatements_give_confirmed_employers_and_keep_one_command_to_a_line(folder, built, tmp_path):
    with open(folder / "posts.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [["person", "title", "organization", "start", "end"], [NAME, "協理", "華源銀行", 1920, 1925]]
        )
    (person,) = column(built(), "SELECT person FROM tenures")
    with open(built().path.with_suffix(".decisions.csv"), "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["decision", "name", "set_wikidata"], ["", person, "Q1"], ["", "華源銀行", "Q2"]])
    assert built().export(tmp_path / "x.qs").read_text("utf-8").splitlines() == [
        'Q1\tAen\t"=cmd "a" <b> & c"',
        "Q1\tP108\tQ2\tP580\t+1920-00-00T00:00:00Z/9\tP582\t+1925-00-00T00:00:00Z/9",
    ]


@pytest.mark.parametrize("profile", ["crm", "oa", "nif"])
def test_names_stay_text_in_the_profiles(graph_of, tmp_path, profile):
    name = '=cmd"a"\\\n\tb'
    graph = graph_of(f"[[沈鶴汀|comp.name]|pers.ind #s]　任[{name}|org.busi #o][協理|comp.func >o]。")
    found = {str(value) for *_, value in triples(graph.export(tmp_path / "x.nt", profile=profile), "nt")}
    assert any(value.startswith('=cmd"a"\\') and value.endswith("b") for value in found)
