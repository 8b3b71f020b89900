"""The tag set of `ontology/tags.ttl`, and what a tag as written means."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Literal, NamedTuple, cast

from kg import resources

NAMESPACE = "urn:histkg:tag:"

Kind = Literal[
    "person", "organization", "place", "event", "work", "time",
    "position", "degree", "name", "title", "qualifier", "demonym", "unit", "address_number", "unknown",
]  # fmt: skip
ENTITY_KINDS = frozenset({"person", "organization", "place", "event", "work"})
CLAIM_KINDS = frozenset({"position", "degree"})


class Meaning(NamedTuple):
    concept: str | None  # the tag's standard spelling, or that of its nearest known supertype
    kind: Kind
    known: bool


UNKNOWN = Meaning(None, "unknown", False)


@cache
def _by_spelling() -> dict[str, Meaning]:
    import pyoxigraph

    said: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value, _ in pyoxigraph.parse(path=resources.shipped("ontology") / "tags.ttl"):
        said[subject.value][predicate.value.rpartition("#")[2]].append(value.value)

    def kind(iri: str) -> Kind:
        return cast(Kind, said[iri]["kind"][0]) if said[iri]["kind"] else kind(said[iri]["broader"][0])

    return {
        spelling.lower(): Meaning(about["notation"][0], kind(iri), True)
        for iri, about in said.items()
        for spelling in about["notation"] + about["hiddenLabel"]
    }


def concepts() -> set[str]:
    return {meaning.concept for meaning in _by_spelling().values() if meaning.concept}


class Tags(dict[str | None, Meaning]):
    """The meaning of each tag as written. `own` maps a project's tags to standard ones.

    >>> Tags()["COMP.function"]
    Meaning(concept='comp.func', kind='position', known=True)
    >>> Tags()["org.military"]
    Meaning(concept='org', kind='organization', known=False)
    """

    def __init__(self, own: Mapping[str, str] | None = None) -> None:
        super().__init__({None: UNKNOWN})
        standard = _by_spelling()
        self._spellings = standard | {tag.lower(): standard[meant.lower()] for tag, meant in (own or {}).items()}

    def __missing__(self, tag: str) -> Meaning:
        spelling = tag.strip().lower()
        meaning = self._spellings.get(spelling)
        head, dot, rest = spelling.partition(".")
        if meaning is None and dot:
            # PER.ind is pers.ind, and pers.rare is at least a person.
            top = self._spellings.get(head, UNKNOWN).concept or head
            meaning = self._spellings.get(f"{top}.{rest}")
            steps = [top, *rest.split(".")[:3]]
            while meaning is None and steps:
                broader = self._spellings.get(".".join(steps))
                meaning = broader and broader._replace(known=False)
                steps.pop()
        self[tag] = meaning = meaning or UNKNOWN
        return meaning
