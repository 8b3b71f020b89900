"""The kinds of claim. The views, the RDF, the property graph, the pages and scoring follow from these."""

from collections.abc import Iterator
from typing import NamedTuple

from kg.facts.rows import ClaimRow


class End(NamedTuple):
    """One of the two entities that a claim ties together."""

    column: str  # the view has its name under this, and its id under this with "_id"
    term: str  # the RDF property that leads to it


class ClaimKind(NamedTuple):
    name: str  # its value in `claims.kind`, and the type of its edges
    view: str
    subject: End
    object: End
    title: str  # what the view calls the column `title`
    classes: tuple[str, ...]  # in RDF; the first is our own
    scored: tuple[str, ...]  # the columns of `claims` that `kg score` compares, the most telling first
    wikidata: str | None = None  # the property that QuickStatements proposes

    @property
    def rows(self) -> str:
        """Its part of the table `claims`, as a subquery."""
        return f"(FROM claims WHERE kind = '{self.name}')"

    @property
    def names(self) -> dict[str, str]:
        """The columns of `claims` that go by another name in the view."""
        ends = {"subject": self.subject.column, "object": self.object.column}
        ids = {f"{end}_id": f"{column}_id" for end, column in ends.items()}
        return ends | ids | {"title": self.title, "claim_id": f"{self.name}_id"}


_PERSON, _BODY = End("person", "org:member"), End("organization", "org:organization")
_POST = ("subject", "title", "object", "place", "first_year", "last_year")

TENURE = ClaimKind(
    name="tenure",
    view="tenures",
    subject=_PERSON,
    object=_BODY,
    title="title",
    classes=("kg:Tenure", "org:Membership"),
    scored=_POST,
    wikidata="P108",
)
DEGREE = ClaimKind(
    name="degree",
    view="degrees",
    subject=_PERSON,
    object=_BODY,
    title="degree",
    classes=("kg:Degree",),
    scored=_POST,
    wikidata="P69",
)
KINDS = {kind.name: kind for kind in (TENURE, DEGREE)}
# The kinds that put a person in a body. Careers, staff lists and most networks are made of them.
AFFILIATIONS = {name: kind for name, kind in KINDS.items() if (kind.subject, kind.object) == (_PERSON, _BODY)}


class View(NamedTuple):
    name: str
    columns: dict[str, str]  # those of `claims` that it shows, with what it calls them
    condition: str

    @property
    def query(self) -> str:
        columns = ", ".join(f'"{column}" AS "{name}"' for column, name in self.columns.items())
        return f"SELECT {columns} FROM claims WHERE {self.condition}"


def claim_views() -> Iterator[View]:
    for kind in KINDS.values():
        columns = {column: kind.names.get(column, column) for column in ClaimRow._fields if column != "kind"}
        yield View(kind.view, columns, f"kind = '{kind.name}'")
    names = TENURE.names | {"kind": "type", "claim_id": "id"}
    yield View("affiliations", {one: names.get(one, one) for one in ClaimRow._fields}, f"kind IN {(*AFFILIATIONS,)}")
