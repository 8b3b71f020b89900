"""The tag set of `ontology/tags.ttl`, and what a tag as written means."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Literal, NamedTuple, cast

from kg import resources

NAMESPACE = "urn:histkg:tag:"

Kind = Literal[
    "person", "organization", "place", "event", "work", "time",
    "position", "degree", "name", "title", "qualifier", "demonym", "unit", "address_number",
    "field", "funding", "value", "unknown",
]  # fmt: skip
ENTITY_KINDS = frozenset({"person", "organization", "place", "event", "work"})
CLAIM_KINDS = frozenset({"position", "degree"})


class Meaning(NamedTuple):
    concept: str | None  # the tag's standard spelling, or that of its nearest known supertype
    kind: Kind
    known: bool
    foreign: bool = False  # from another tag set, whose dates are not expected to be ones that we can read


UNKNOWN = Meaning(None, "unknown", False)


def _statements(file: str) -> dict[str, dict[str, list[str]]]:
    import pyoxigraph

    said: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value, _ in pyoxigraph.parse(path=resources.shipped("ontology") / file):
        said[subject.value][predicate.value.rpartition("#")[2]].append(value.value)
    return said


@cache
def _standard() -> dict[str, Meaning]:
    said = _statements("tags.ttl")

    def kind(iri: str) -> Kind:
        return cast(Kind, said[iri]["kind"][0]) if said[iri]["kind"] else kind(said[iri]["broader"][0])

    return {
        spelling.lower(): Meaning(about["notation"][0], kind(iri), True)
        for iri, about in said.items()
        for spelling in about["notation"] + about["hiddenLabel"]
    }


@cache
def _foreign() -> dict[str, Meaning]:
    return {
        label.lower(): _standard()[about["broadMatch"][0].removeprefix(NAMESPACE)]._replace(foreign=True)
        for about in _statements("other-tags.ttl").values()
        for label in about["notation"]
    }


def concepts() -> set[str]:
    return {meaning.concept for meaning in _standard().values() if meaning.concept}


class Tags(dict[str | None, Meaning]):
    """The meaning of each tag as written. `own` maps a project's tags to standard ones.

    >>> Tags()["COMP.function"].concept, Tags()["PERSONTYPE"].kind
    ('comp.func', 'position')
    >>> Tags()["org.military"][:3]
    ('org', 'organization', False)
    """

    def __init__(self, own: Mapping[str, str] | None = None, *, foreign: bool = False) -> None:
        super().__init__({None: UNKNOWN})
        mapped = {tag.lower(): _standard()[meant.lower()] for tag, meant in (own or {}).items()}
        self._spellings = (_standard() | _foreign() if foreign else _foreign() | _standard()) | mapped
        self._foreign = self if foreign else Tags(own, foreign=True)

    def beside(self, tags: Iterable[str | None]) -> Tags:
        """The meanings in a document that has these tags. If all are plain capitals, they are another tag set's.

        So `name` beside pers.ind is a component, and NAME beside ORG is a person.
        """
        return self if any(tag and ("." in tag or not tag.isupper()) for tag in tags) else self._foreign

    def __missing__(self, tag: str) -> Meaning:
        spelling = tag.strip().lower()
        meaning = self._spellings.get(spelling)
        head, dot, rest = spelling.partition(".")
        if meaning is None and dot:
            # PER.ind is pers.ind, and pers.rare is at least a person.
            top = _standard().get(head, UNKNOWN).concept or head
            meaning = self._spellings.get(f"{top}.{rest}")
            steps = [top, *rest.split(".")[:3]]
            while meaning is None and steps:
                broader = self._spellings.get(".".join(steps))
                meaning = broader and broader._replace(known=False)
                steps.pop()
        self[tag] = meaning = meaning or UNKNOWN
        return meaning
