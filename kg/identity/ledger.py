"""What link runs found. It is kept beside the graph, so that a rebuild needs neither the authority nor the network."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from kg.identity.side_files import load_json, save_json

NIL = "NIL"


def scheme_of(link: str) -> str:
    """Whose id a link is. NIL says that Wikidata has no item.

    >>> [scheme_of(link) for link in ("Q8686", "NIL", "mcbd:12", "Qing officials:12")]
    ['wikidata', 'wikidata', 'mcbd', 'other']
    """
    if link == NIL or (link[:1] == "Q" and link[1:].isdecimal()):
        return "wikidata"
    return "mcbd" if link.startswith("mcbd:") else "other"


@dataclass
class Item:
    """An entry of an authority."""

    id: str  # Q…, mcbd:…, or the authority's own
    kind: str | None = None  # None where the authority does not say, and "other" for anything but a person
    wikidata: str | None = None  # differs from `id` if the item was merged into another
    mcbd: int | None = None
    labels: dict[str, str] = field(default_factory=dict)  # by language, the one to show first
    names: list[str] = field(default_factory=list)
    courtesy_names: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    birth_year: int | None = None
    death_year: int | None = None
    latitude: float | None = None
    longitude: float | None = None
    other_ids: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        return next(iter([*self.names, *self.labels.values(), self.id]))


class Candidate(NamedTuple):
    id: str
    score: float
    evidence: str


@dataclass
class Ledger:
    """All by authority. Proposals are by the key of a record, and searches by name."""

    items: dict[str, dict[str, Item]] = field(default_factory=dict)
    proposals: dict[str, dict[str, list[Candidate]]] = field(default_factory=dict)
    searches: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path) -> Ledger:
        return load_json(path, cls._parse)

    @classmethod
    def _parse(cls, content: dict[str, Any]) -> Ledger:
        items = {
            name: {key: Item(**item) for key, item in own.items()} for name, own in content.get("items", {}).items()
        }
        proposals = {
            name: {key: [Candidate(*one) for one in found] for key, found in own.items()}
            for name, own in content.get("proposals", {}).items()
        }
        return cls(items, proposals, content.get("searches", {}))

    def save(self, path: Path) -> None:
        items = {
            name: {
                key: {what: value for what, value in asdict(item).items() if value or value == 0}
                for key, item in own.items()
            }
            for name, own in self.items.items()
        }
        proposals = {
            name: {key: list(map(list, found)) for key, found in own.items()} for name, own in self.proposals.items()
        }
        save_json(path, {"items": items, "proposals": proposals, "searches": self.searches})

    def item(self, id_: str) -> Item | None:
        return next((own[id_] for own in self.items.values() if id_ in own), None)

    def redirects(self) -> dict[str, str]:
        """Wikidata ids that now lead to another item."""
        items = (item for own in self.items.values() for item in own.values())
        return {
            item.id: item.wikidata for item in items if item.wikidata and item.id[0] == "Q" and item.id != item.wikidata
        }
