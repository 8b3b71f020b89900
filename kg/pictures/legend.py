"""Which values of a field get which colour, or which grey, in a picture, in a file or on a page."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from kg.display import SEVERAL
from kg.pictures import COLOURS, NO_VALUE
from kg.pictures.words import value_name

if TYPE_CHECKING:
    import networkx

# A printer keeps few greys apart, so hatching tells the rest.
_GREY_FILLS = [
    ("#404040", ""),
    ("#a0a0a0", ""),
    ("white", "//////"),
    ("white", "......"),
    ("#c8c8c8", "\\\\\\\\"),
    ("white", "xxxxx"),
    ("white", "-----"),
    ("#c8c8c8", "||||"),
]


class Group(NamedTuple):
    """One entry of a legend. Groups sort in the legend's order."""

    rank: int
    name: str

    @property
    def has_value(self) -> bool:
        return self.rank < len(COLOURS)

    @property
    def colour(self) -> str:
        return COLOURS[self.rank] if self.has_value else NO_VALUE

    def fill(self, greyscale: bool, parted: bool = True) -> dict[str, Any]:
        """For a bar, a band or a slice. The white line by which colours are `parted` would hide a very small one."""
        if not greyscale:
            return {"facecolor": self.colour, "edgecolor": "white", "linewidth": 0.3 * parted}
        grey, hatch = _GREY_FILLS[self.rank] if self.has_value else ("white", "")
        return {"facecolor": grey, "hatch": hatch, "edgecolor": "black", "linewidth": 0.3}


def are_numbers(values: Iterable[str]) -> bool:
    return all(value.removeprefix("-").isdecimal() for value in values)


def in_order(values: Sequence[str | None]) -> list[str | None]:
    """Years and other whole numbers rise. Anything else keeps its order. No value comes last.

    >>> in_order(["10", None, "2 | 10", "2"])
    ['2', '10', '2 | 10', None]
    """
    parts = {value: value.split(SEVERAL) for value in values if value is not None}
    given: list[str | None] = [*parts]
    if are_numbers(one for several in parts.values() for one in several):
        given = [*sorted(parts, key=lambda value: (len(parts[value]), [*map(int, parts[value])]))]
    return given + [None] * (None in values)


def grouped(field: str, values: Iterable[str | None]) -> dict[str | None, Group]:
    """The group of each value. The commonest have a colour each, and the rarer ones share the last."""
    sizes = Counter(value for value in values if value is not None)
    ranked, last = sorted(sizes, key=lambda value: (-sizes[value], value)), len(COLOURS) - 1
    own, rare = (ranked, []) if len(ranked) <= len(COLOURS) else (ranked[:last], ranked[last:])
    groups = {value: Group(rank, value_name(field, value)) for rank, value in enumerate(in_order(own))}
    groups |= dict.fromkeys(rare, Group(last, f"{len(rare):,} other values"))
    return groups | {None: Group(len(COLOURS), value_name(field, None))}


def segments(parts: Mapping[str | None, int], groups: Mapping[str | None, Group]) -> Iterator[tuple[Group, int, int]]:
    """A bar or a circle in the legend's order: the group of each piece, where it begins, and its size."""
    sizes, start = Counter[Group](), 0
    for value, number in parts.items():
        sizes[groups[value]] += number
    for group, size in sorted(sizes.items()):
        yield group, start, size
        start += size


def _kind_of(node: dict[str, Any]) -> str:
    kind: str = node.get("kind", "node")
    if sector := kind != "person" and node.get("sector"):
        return str(sector)
    return "sector unknown" if kind == "organization" else kind


def node_groups(network: networkx.Graph[str]) -> dict[str, Group]:
    """By the field that the network is coloured by. With none, people are one group and each sector is another."""
    field = network.graph.get("color")
    values = {node: data.get(field) if field else _kind_of(data) for node, data in network.nodes(data=True)}
    values = {node: None if value is None else str(value) for node, value in values.items()}
    groups = grouped(field or "", values.values())
    return {node: groups[value] for node, value in values.items()}
