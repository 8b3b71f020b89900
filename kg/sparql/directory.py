"""The names that an endpoint knows: what questions/names.sql and details.sql read from a graph file."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pyoxigraph import Literal

from kg.export.mapping import CLASSES
from kg.problems import KgError
from kg.questions.lookup import Name
from kg.sparql import remote

_CLASSES = CLASSES | {"title": "org:Role"}
_NAMES, _BYNAMES = "rdfs:label|skos:altLabel|skos:hiddenLabel", "kg:courtesyName|kg:artName"
_DETAILS = {
    "also": _BYNAMES,
    "born": "kg:birthYear",
    "died": "kg:deathYear",
    "part of": "org:subOrganizationOf/rdfs:label",
    "within": "kg:within/rdfs:label",
    "native place": "kg:nativePlace/rdfs:label",
    "posts at": "^org:organization/kg:place/rdfs:label",
    "biography": "^kg:biographyOf/rdfs:label",
    "named in": "^kg:refersTo/kg:document/rdfs:label",
}


def _id_of(iri: str) -> str:
    return re.split("[/#:]", iri)[-1]


class EndpointDirectory:
    def __init__(self, url: str) -> None:
        self._url = url

    def _ask(self, columns: str, patterns: Sequence[str]) -> list[Any]:
        where = " UNION ".join(f"{{ {pattern} }}" for pattern in patterns)
        query = f"{remote.PROLOGUE}SELECT DISTINCT {columns} WHERE {{ {where} }}"
        return list(remote.ask(self._url, query, attempts=2)[1])

    @cached_property
    def _base(self) -> str:
        """What the IRI of an entity has before its id."""
        found = self._ask("?id", ["SELECT ?id WHERE { ?id a kg:Document } LIMIT 1"])
        return str(found[0][0]).removesuffix(_id_of(found[0][0])) if found else "urn:"

    def names(self, kinds: Sequence[str], texts: Sequence[str] | None) -> list[Name]:
        values = f"VALUES ?name {{ {' '.join(str(Literal(text)) for text in texts)} }}" if texts else ""
        ways = [
            ("name", f"{values} ?id {_NAMES} ?name BIND (?name AS ?text)"),
            ("byname", f"{values} ?id {_NAMES} ?name ; {_BYNAMES} ?text"),
        ]
        for text in dict.fromkeys(filter(re.compile("[A-Za-z0-9][A-Za-z0-9-]*").fullmatch, texts or ())):
            iri, bind = f"<{self._base}{text}>", f'BIND ("{text}" AS ?text)'
            links = (f"VALUES ?id {{ {iri} }}", f"{iri} dcterms:isReplacedBy ?id", f"?id kg:wikidata wd:{text}")
            ways += [("id", f"{link} {bind}") for link in links]
        # The LIMIT is meant to cut nothing. It makes a store answer the subquery first, which is the narrow part.
        patterns = [
            f"{{ SELECT ?id ?text WHERE {{ {way} }} LIMIT 999999 }} ?id rdfs:label ?label "
            f'FILTER EXISTS {{ ?id a {_CLASSES[kind]} }} BIND ("{kind}" AS ?kind) BIND ("{form}" AS ?form)'
            for form, way in ways
            for kind in kinds
        ]
        try:
            return [Name(_id_of(row[0]), *row) for row in self._ask("?id ?kind ?label ?form ?text", patterns)]
        except KgError:
            if texts:
                raise
            return []  # A large endpoint may refuse to list every name. Then there are no near names to offer.

    def details(self, found: Sequence[Name]) -> list[tuple[str, str, str]]:
        values = f"VALUES ?id {{ {' '.join(f'<{one.iri}>' for one in found)} }}"
        patterns = [f'{values} ?id {path} ?value BIND ("{heading}" AS ?heading)' for heading, path in _DETAILS.items()]
        return [(_id_of(iri), what, str(value)) for iri, what, value in self._ask("?id ?heading ?value", patterns)]
