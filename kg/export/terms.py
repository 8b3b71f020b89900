"""RDF terms as SQL expressions that spell them in N-Triples."""

from collections.abc import Sequence
from typing import NamedTuple

from kg.annotations import identifiers, tags
from kg.store.database import literal

PREFIXES = {
    "kg": "urn:histkg:ontology#",
    "tag": tags.NAMESPACE,
    "crm": "http://www.cidoc-crm.org/cidoc-crm/",
    "itsrdf": "http://www.w3.org/2005/11/its/rdf#",
    "nif": "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#",
    "oa": "http://www.w3.org/ns/oa#",
    "void": "http://rdfs.org/ns/void#",
    "dcterms": "http://purl.org/dc/terms/",
    "org": "http://www.w3.org/ns/org#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "wd": identifiers.WIKIDATA_IRI,
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


def expand(name: str) -> str:
    prefix, _, local = name.partition(":")
    return PREFIXES[prefix] + local


class Term(NamedTuple):
    """`value` is SQL, with constant text either side of it. Where it is NULL, there is no triple."""

    before: str
    value: str | None
    after: str
    among: tuple[str, ...] = ()  # the only IRIs that it can be, where those are known

    @property
    def spelled(self) -> str:
        return f"concat({literal(self.before)}, {self.value or 'NULL'}, {literal(self.after)})"

    def may_be(self, iri: str) -> bool:
        return iri in self.among if self.among else f"<{iri}>".startswith(self.before)


def constant(name: str) -> Term:
    return Term(f"<{expand(name)}>", None, "")


def iri(namespace: str, value: str) -> Term:
    return Term(f"<{namespace}", value, ">")


def constant_if(condition: str, name: str) -> Term:
    return iri("", f"if({condition}, {literal(expand(name))}, NULL)")


def term_for(column: str, names: dict[str, str]) -> Term:
    """A value with no term stops the dump, since it would otherwise be written as the empty IRI."""
    cases = " ".join(f"WHEN {literal(value)} THEN {literal(expand(name))}" for value, name in names.items())
    value = f"CASE {column} {cases} ELSE error('No RDF term is declared for ' || {column}) END"
    return iri("", value)._replace(among=tuple(map(expand, names.values())))


def text(value: str) -> Term:
    """A JSON string is also an N-Triples string, with everything escaped that must be."""
    return Term("", f"to_json({value})::VARCHAR", "")


def word(value: str) -> Term:
    """Text of our own making, which needs no escapes."""
    return Term('"', value, '"')


def typed(value: str, datatype: str) -> Term:
    return Term('"', value, f'"^^<{expand(datatype)}>')


def integer(value: str) -> Term:
    return typed(value, "xsd:integer")


def day(value: str) -> Term:
    return typed(value, "xsd:date")


def flag(condition: str) -> Term:
    return typed(f"if({condition}, 'true', NULL)", "xsd:boolean")


type Always = list[tuple[str | Term, Term]]


class Triples(NamedTuple):
    """What each row of a query says about one subject. The objects in `always` are never NULL."""

    rows: str
    subject: Term
    always: Always
    optional: Sequence[tuple[str | Term, Term]] = ()

    def select(self) -> str:
        """One string a row, with a line for each triple."""
        subject = Term(self.subject.before, "_subject", self.subject.after)
        pieces = [(subject, predicate, value) for predicate, value in self.always]
        values = "".join(f", {term.value} AS _{n}" for n, (_, term) in enumerate(self.optional))
        lines = [[(subject, name, term._replace(value=f"_{n}"))] for n, (name, term) in enumerate(self.optional)]
        optional = [f"CASE WHEN _{n} IS NOT NULL THEN concat({_spell(line)}) END" for n, line in enumerate(lines)]
        source = f"SELECT *, {self.subject.value} AS _subject{values} FROM {self.rows}"
        return f"SELECT concat({', '.join([_spell(pieces), *optional])}) FROM ({source})"


def _spell(triples: Sequence[tuple[Term, str | Term, Term]]) -> str:
    """The arguments of `concat`, with neighbouring constants run together."""
    arguments, pending = [], ""
    for triple in triples:
        for term in triple:
            before, value, after, _ = constant(term) if isinstance(term, str) else term
            pending += before
            if value:
                arguments += [literal(pending), value]
                pending = ""
            pending += after + " "
        pending += ".\n"
    return ", ".join([*arguments, literal(pending)])
