"""The kinds of claim. The views, the RDF, the property graph, the pages and scoring follow from these."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from kg.facts.rows import ClaimRow
from kg.wording.kinship import INVERSES


class ClaimEnd(NamedTuple):
    """One of the two entities that a claim ties together."""

    column: str  # the view has its name under this, and its id under this with "_id"
    term: str  # the RDF property that leads to it


class Subkind(NamedTuple):
    """The claims of a kind that meet a condition. They have a further class in RDF, and their own type of edge."""

    name: str
    condition: str
    rdf_class: str
    view: str | None = None


class ClaimKind(NamedTuple):
    name: str  # its value in `claims.kind`, and the type of its edges
    view: str
    subject: ClaimEnd
    object: ClaimEnd
    title: str  # what the view calls the column `title`
    classes: tuple[str, ...]  # in RDF; the first is our own
    terms: Mapping[str, str]  # the RDF property of `title`, and of each column that not every kind has
    scored: tuple[str, ...]  # the columns of `claims` that `kg score` compares, the most telling first
    subkind: Subkind | None = None
    wikidata: str | None = None  # the property that QuickStatements proposes
    derived: Mapping[str, str] = {}  # further columns of its view, as SQL

    @property
    def types(self) -> list[str]:
        """Those of its edges."""
        return [self.name, self.subkind.name] if self.subkind else [self.name]

    @property
    def rows(self) -> str:
        """Its part of the table `claims`, as a subquery."""
        derived = "".join(f", {value} AS {name}" for name, value in self.derived.items())
        return f"(SELECT *{derived} FROM claims WHERE kind = '{self.name}')"

    @property
    def columns(self) -> dict[str, str]:
        """The columns of `claims` that its view shows, with what it calls them."""
        ends = {"subject": self.subject.column, "object": self.object.column}
        ids = {f"{end}_id": f"{column}_id" for end, column in ends.items()}
        names = ends | ids | {"title": self.title, "claim_id": f"{self.name}_id"}
        of_others = {column for kind in KINDS.values() for column in kind.terms} - {*self.terms}
        return {
            column: names.get(column, column)
            for column in (*ClaimRow._fields, *self.derived)
            if column not in {"kind", *of_others}
        }


_PERSON, _BODY = ClaimEnd("person", "org:member"), ClaimEnd("organization", "org:organization")
_POST_TERMS = {
    "title": "kg:title",
    "role_id": "org:role",
    "verb": "kg:verb",
    "acting": "kg:acting",
    "concurrent": "kg:concurrent",
}
_POST_SCORED = ("subject", "title", "object", "place", "first_year", "last_year")

TENURE = ClaimKind(
    name="tenure",
    view="tenures",
    subject=_PERSON,
    object=_BODY,
    title="title",
    classes=("kg:Tenure", "org:Membership"),
    terms=_POST_TERMS,
    scored=_POST_SCORED,
    wikidata="P108",
)
STUDY = ClaimKind(
    name="study",
    view="studies",
    subject=_PERSON,
    object=_BODY,
    title="degree",
    classes=("kg:Study",),
    terms=_POST_TERMS | {"field": "kg:field"},
    scored=_POST_SCORED,
    subkind=Subkind("degree", "title NOTNULL", "kg:Degree", view="degrees"),
    wikidata="P69",
)
RELATION = ClaimKind(
    name="relation",
    view="relations",
    subject=ClaimEnd("subject", "kg:subject"),
    object=ClaimEnd("object", "kg:object"),
    title="wording",
    classes=("kg:Relation",),
    terms={"title": "kg:wording", "relation": "kg:relation", "inverse": "kg:inverse", "kinship": "kg:kinship"},
    scored=("subject", "object", "relation", "first_year", "last_year"),
    subkind=Subkind("kinship", "kinship", "kg:Kinship"),
    derived={"inverse": f"if(kinship, coalesce(MAP {INVERSES}[relation], 'relative'), NULL)"},
)
KINDS = {kind.name: kind for kind in (TENURE, STUDY, RELATION)}
# The kinds that put a person in a body. Careers, staff lists and most networks are made of them.
AFFILIATIONS = {name: kind for name, kind in KINDS.items() if (kind.subject, kind.object) == (_PERSON, _BODY)}


def edge_type() -> str:
    """As SQL on the table `claims`."""
    cases = (
        f"WHEN kind = '{one.name}' AND {sub.condition} THEN '{sub.name}'"
        for one in KINDS.values()
        if (sub := one.subkind)
    )
    return f"CASE {' '.join(cases)} ELSE kind END"


class ClaimView(NamedTuple):
    name: str
    columns: dict[str, str]  # those of `claims` that it shows, with what it calls them
    rows: str

    @property
    def query(self) -> str:
        columns = ", ".join(f'"{column}" AS "{name}"' for column, name in self.columns.items())
        return f"SELECT {columns} FROM {self.rows}"


def claim_views() -> Iterator[ClaimView]:
    for kind in KINDS.values():
        yield ClaimView(kind.view, kind.columns, kind.rows)
        if (sub := kind.subkind) and sub.view:
            yield ClaimView(
                sub.view, kind.columns | {"claim_id": f"{sub.name}_id"}, f"{kind.rows} WHERE {sub.condition}"
            )
    shared = {column: name for kind in reversed(AFFILIATIONS.values()) for column, name in kind.columns.items()}
    rows = f"(SELECT *, {edge_type()} AS type FROM claims WHERE kind IN {(*AFFILIATIONS,)})"
    yield ClaimView("affiliations", {"kind": "kind", "type": "type"} | shared | {"claim_id": "id"}, rows)


# The `type`s of the affiliations that each view holds.
AFFILIATION_TYPES = {kind.view: kind.types for kind in AFFILIATIONS.values()} | {
    sub.view: [sub.name] for kind in AFFILIATIONS.values() if (sub := kind.subkind) and sub.view
}
