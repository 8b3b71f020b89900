"""What the form of the network page asks for, and the network that answers it."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg.dates.years import Years
from kg.problems import one_of
from kg.questions.lookup import Name, identify
from kg.web.site import Page

if TYPE_CHECKING:
    from kg.networks.excerpts import NetworkTie
    from kg.networks.results import Network
    from kg.pictures.layout import Point

KINDS = (
    "affiliation",
    "colleagues",
    "classmates",
    "organizations",
    "flows",
    "school-to-employer",
    "kinship",
    "relations",
    "hierarchy",
    "comentions",
)
MOST_NODES, MOST_TIES = 600, 2500
_MOST_COMPUTED, _LONGEST_FILE_NAME = 500_000, 180


def filters_of(kind: str) -> tuple[str, ...]:
    from kg.networks import kinds

    return (*kinds.KINDS[kind].takes, "where", "color") if kind in KINDS else ()


@dataclass(frozen=True)
class Choices:
    """Only the filters that apply to the kind have a value."""

    kind: str
    period: Years | None = None
    grade: str | None = None
    ego: Name | None = None
    max_members: int | None = None
    roll_up: bool = False
    where: tuple[str, ...] = ()
    color: str | None = None

    @property
    def words(self) -> list[str]:
        """The filters, for a heading or the name of a file."""
        said = (
            self.period and str(self.period),
            {"certain": "certain", "possible": "certain or possible"}.get(self.grade or ""),
            self.ego and f"around {self.ego.label}",
            self.max_members is not None and f"at most {self.max_members} members",
            self.roll_up and "units as their parents",
            *(one.strip() for one in self.where),
        )
        return [one for one in said if one]

    @property
    def file_name(self) -> str:
        words = (re.sub(r"[^\w=!-]+", "-", one) for one in (self.kind, *self.words))
        return "_".join(words).encode()[:_LONGEST_FILE_NAME].decode(errors="ignore")


def _ego(page: Page, notes: list[str]) -> Name:
    """The form shows a name. Until that is changed, the hidden `ego_id` says which of its bearers is meant."""
    from kg.questions.lookup import KINDS as ENTITY_KINDS

    typed, directory = page.asked["ego"].strip(), page.opened.search
    known = directory.names(ENTITY_KINDS, [page.asked.get("ego_id", "")])
    return next((one for one in known if one.label == typed), None) or identify(directory, typed, warn=notes.append)


def choices(page: Page, notes: list[str]) -> Choices:
    from kg.networks import kinds

    kind = one_of("kind", page.asked.get("kind", KINDS[0]), KINDS)
    read: dict[str, Any] = {
        "period": page.period,
        "grade": lambda: page.asked.get("grade", kinds.KINDS[kind].grade),
        "ego": lambda: _ego(page, notes) if "ego" in page.asked else None,
        "max_members": lambda: page.number("max_members"),
        "roll_up": lambda: "roll_up" in page.asked,
        "where": lambda: tuple(page.conditions()),
        "color": lambda: page.asked.get("color"),
    }
    return Choices(kind, **{name: value() for name, value in read.items() if name in filters_of(kind)})


@dataclass
class RankedNetwork:
    network: Network
    ties: list[NetworkTie]  # the strongest first

    @cached_property
    def drawn(self) -> tuple[Network, dict[str, Point]]:
        """The part that is drawn, and where its nodes go."""
        from kg.networks.excerpts import excerpt
        from kg.pictures.layout import layout

        shown = excerpt(self.network, self.ties, MOST_NODES, MOST_TIES)
        return shown, layout(shown)


@lru_cache(maxsize=2)
def find(graph: Path, version: str, chosen: Choices) -> RankedNetwork:
    """The last networks are kept, for their further pages, their downloads and the passages behind their ties."""
    from kg.networks import excerpts, kinds

    wished: Any = vars(chosen) | {
        "ego": chosen.ego and chosen.ego.id,
        "radius": chosen.ego and (2 if chosen.kind == "affiliation" else 1),
        "where": [*chosen.where],
        "max_ties": _MOST_COMPUTED,
    }
    asked: Any = {name: value for name, value in wished.items() if name in filters_of(chosen.kind)}
    network = kinds.network(graph, chosen.kind, asked)
    network.graph["name"] = ", ".join([chosen.kind, *chosen.words])
    return RankedNetwork(network, excerpts.strongest_first(network))
