import gzip
import shutil

import duckdb
import pyshacl
import pytest
import rdflib
from rdflib import OWL, RDF, RDFS, SKOS, Literal, Namespace, URIRef

import kg
from kg import KgError
from kg.export.mapping import mapping
from kg.export.terms import PREFIXES
from tests.making import BIOGRAPHY, DATA, ROOT, column, needs_data, xmi

KG = Namespace(PREFIXES["kg"])
AWKWARD = '"a\\b" <c> \x01\t\u2028=1+1 𠀀'


def parsed(path):
    return rdflib.Graph().parse(path)


@pytest.fixture(scope="module")
def triples(example, tmp_path_factory):
    return parsed(example.export(tmp_path_factory.mktemp("rdf") / "graph.nt"))


def conforms(triples):
    valid, _, report = pyshacl.validate(triples, shacl_graph=parsed(ROOT / "ontology/shapes.ttl"))
    return valid or report


def test_the_example_conforms_to_the_shapes(triples):
    assert conforms(triples) is True
    broken = triples + rdflib.Graph()
    broken.add((next(triples.subjects(RDF.type, KG.Person)), RDFS.label, Literal("a second label")))
    assert conforms(broken) is not True


@needs_data
def test_real_annotations_conform_too(built, tmp_path):
    graph = built(DATA / "labelled/biographies-xmi", DATA / "labelled/newspaper-xmi")
    assert conforms(parsed(graph.export(tmp_path / "graph.nt"))) is True


@pytest.mark.parametrize("ending", ["ttl", "jsonld"])
def test_every_syntax_holds_the_same_triples(example, triples, tmp_path, ending):
    assert set(parsed(example.export(tmp_path / f"graph.{ending}"))) == set(triples)


@pytest.mark.parametrize("ending", ["nt", "ttl", "jsonld"])
def test_gzip_on_request(example, tmp_path, ending):
    plain = example.export(tmp_path / f"graph.{ending}").read_bytes()
    assert gzip.decompress(example.export(tmp_path / f"graph.{ending}.gz").read_bytes()) == plain


def test_rdflib_gets_them_too(example, triples):
    graph = example.rdflib()
    assert len(graph) == len(triples)
    assert (None, RDFS.label, Literal("沈鶴汀")) in graph
    assert set(graph) == set(triples)


def test_every_mention_is_there_and_nothing_twice(example, triples, tmp_path):
    assert [len(set(triples.subjects(RDF.type, KG.Mention)))] == column(example, "SELECT count(*) FROM mentions")
    assert example.export(tmp_path / "graph.nt").read_bytes().count(b"\n") == len(triples)
    assert not any(isinstance(term, rdflib.BNode) for term in triples.all_nodes())


def test_only_persons_are_the_same_as_their_item(graph_of):
    graph = graph_of(
        "[王甲|pers.ind @Q1 @323]在[漢口|loc @Q2]", settings='mcbd_url = "https://db.example/{id}"'
    ).rdflib()
    assert [
        str(item)[-2:] for predicate in (OWL.sameAs, SKOS.closeMatch) for item in graph.objects(None, predicate)
    ] == ["Q1", "Q2"]
    assert list(graph.objects(None, RDFS.seeAlso)) == [URIRef("https://db.example/323")]


@pytest.mark.parametrize("ending", ["nt", "ttl", "jsonld"])
def test_text_stays_text(folder, built, tmp_path, ending):
    data = xmi(BIOGRAPHY.replace("華源", AWKWARD.replace("\x01", "¤") + "\r\n")).replace("¤".encode(), b"&#1;")
    (folder / "it's.xmi").write_bytes(data)
    found = parsed(built().export(tmp_path / f"it's.{ending}"))
    assert (None, KG.text, Literal(AWKWARD + "\r\n銀行")) in found


def test_the_mapping_and_the_ontology_have_the_same_terms():
    sql = " ".join(triples.select() for triples in mapping({"base_iri": "urn:x:", "mcbd_url": "https://x/{id}"}))
    emitted = {KG[piece.partition(">")[0].partition("'")[0]] for piece in sql.split(str(KG))[1:]}
    declared = {term for term in parsed(ROOT / "ontology/histkg.ttl").subjects(RDFS.comment) if term in KG}
    assert emitted == declared - {KG.Entity, KG.Claim, KG.kind}


def test_an_unknown_format_lists_the_known_ones(example, tmp_path):
    with pytest.raises(KgError, match="nt, ttl, jsonld"):
        example.export(tmp_path / "graph.doc")
    with pytest.raises(KgError, match="the graph itself"):
        example.export(example.path, "nt")


def test_a_property_with_no_term_stops_the_dump(example, tmp_path):
    with duckdb.connect(copy := shutil.copy(example.path, tmp_path)) as connection:
        connection.execute("UPDATE facts SET property = 'hobby' WHERE property = 'age'")
    with pytest.raises(kg.KgError, match="No RDF term is declared for hobby"):
        kg.open(copy).export(tmp_path / "graph.nt")
    assert not (tmp_path / "graph.nt").exists()
