import pytest
import rdflib

import kg
from kg.sparql import cache
from kg.sparql.triple_store import Build
from kg.web import describing
from tests.conftest import EXAMPLE
from tests.making import column
from tests.web.serving import send, serving

KG = rdflib.Namespace("urn:histkg:ontology#")
ENDS = (rdflib.ORG.member, rdflib.ORG.organization, KG.subject, KG.object)
SOME = """
SELECT entity_id FROM entities QUALIFY row_number() OVER (PARTITION BY kind ORDER BY entity_id) <= 2
UNION SELECT unnest([min(subject_id), min(object_id)]) FROM claims GROUP BY kind
"""


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return kg.build(EXAMPLE, tmp_path_factory.mktemp("describing") / "graph.duckdb")


def test_an_entity_is_described_as_in_the_dump_with_no_store(graph, tmp_path):
    dump = rdflib.Graph().parse(graph.export(tmp_path / "graph.nt"))
    with serving(graph) as endpoint:
        for id_ in filter(None, column(graph, SOME)):
            entity = rdflib.URIRef(f"urn:histkg:id:{id_}")
            subjects = {entity, *(claim for end in ENDS for claim in dump.subjects(end, entity))}
            given = rdflib.Graph().parse(data=send(endpoint.replace("sparql", f"entity/{id_}.nt"))[1], format="nt")
            assert set(given) == {triple for subject in subjects for triple in dump.triples((subject, None, None))}
    assert cache.stores(cache.folder_of(graph.path)) == []


def test_an_entity_with_too_many_claims_is_left_to_the_store(graph, tmp_path, monkeypatch):
    monkeypatch.setattr(describing, "MOST_SUBJECTS", 2)
    [busiest] = column(graph, "SELECT mode(subject_id) FROM claims")
    build, iri = Build(graph.path, tmp_path), f"urn:histkg:id:{busiest}"
    assert describing.triples(iri, build, describing.query(iri), build.parts) is None
