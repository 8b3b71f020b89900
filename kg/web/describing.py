"""The RDF of one entity and its claims, which needs no store of the whole graph."""

from kg.sparql import parts
from kg.sparql.triple_store import Build

_QUERY = """
CONSTRUCT { ?s ?p ?o } WHERE {
  { BIND (<IRI> AS ?s) <IRI> ?p ?o } UNION { ?s org:member <IRI> ; ?p ?o } UNION { ?s org:organization <IRI> ; ?p ?o }
  UNION { ?s kg:subject|kg:object <IRI> ; ?p ?o }
}"""
MOST_SUBJECTS = 20_000
# All that ?s can be in the query.
_SUBJECTS = """
CREATE TEMP TABLE subjects AS
SELECT $id AS id UNION ALL SELECT claim_id FROM claims WHERE $id IN (subject_id, object_id) LIMIT $most
"""


def query(iri: str) -> str:
    return _QUERY.replace("IRI", iri)


def triples(iri: str, build: Build, _query: str, needed: parts.Parts) -> str | None:
    """The N-Triples that answer the query as the whole graph would. None if they are too many to hold."""
    id_ = iri.removeprefix(build.prefixes["id"])
    with build.opened() as connection:
        if connection.execute(_SUBJECTS, {"id": id_, "most": MOST_SUBJECTS}).fetchall() == [(MOST_SUBJECTS,)]:
            return None
        selects = [
            one._replace(rows=f"(FROM {one.rows} WHERE {one.subject.value} IN (FROM subjects))").select()
            for one in parts.joined(needed.values())
        ]
        return "".join(parts.batches(connection, selects))
