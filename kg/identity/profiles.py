"""What is known of an entity, or of an authority's item, for telling it from others."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kg import resources
from kg.identity.ledger import Item
from kg.names import bodies, romanisation, specificity
from kg.names.folding import HAN, fold_person
from kg.wording import BUILT_IN, Lexicon

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Keys that start with these match a name exactly, and a romanisation.
EXACT, ROMANISED = "=", "~"


@dataclass(slots=True, eq=False)
class Profile:
    id: str
    kind: str | None
    label: str
    names: list[str]
    courtesy_names: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    birth_year: int | None = None
    death_year: int | None = None
    wikidata: str | None = None
    mcbd: int | None = None
    link_state: str = "linked"
    employers: list[str] = field(default_factory=list)
    first_year: int | None = None
    last_year: int | None = None
    is_local: bool = False  # its name is generic, or means something only in its document
    key: str = ""
    document: str = ""

    @property
    def in_chinese(self) -> bool:
        return any(map(HAN.search, self.names))

    @property
    def full_names(self) -> list[str]:
        return [name for name in self.names if specificity.is_full_person_name(name)]

    def styled_names(self) -> list[str]:
        """孔庸之: the surname with a 字 or 號."""
        split = next(filter(None, map(romanisation.split_chinese, self.names)), None) if self.courtesy_names else None
        return [split[0] + name for name in self.courtesy_names] if split else []

    def keys(self, romanised: bool, words: Lexicon = BUILT_IN) -> set[str]:
        """Two profiles are compared only if they share one of these."""
        found = set()
        if self.kind in ("person", None):
            names = self.full_names
            found |= {EXACT + fold_person(name) for name in (*names, *self.styled_names())}
            found |= {ROMANISED + key for name in names for key in romanisation.keys(name)} if romanised else set()
        if self.kind != "person":
            found |= {
                key for name in self.names if not specificity.is_anaphor(name, words) for key in bodies.keys(name)
            }
        return found


def of_item(item: Item) -> Profile:
    names = list(dict.fromkeys([*item.names, *item.labels.values()]))
    return Profile(
        id=item.id,
        kind=item.kind,
        label=item.label,
        names=names,
        courtesy_names=item.courtesy_names,
        places=item.places,
        birth_year=item.birth_year,
        death_year=item.death_year,
        wikidata=item.wikidata,
        mcbd=item.mcbd,
    )


def load(connection: DuckDBPyConnection) -> list[Profile]:
    return [Profile(*row) for row in connection.execute(resources.text("identity/profiles.sql")).fetchall()]
