"""Where the name of a body puts it, and whether two places can be where one body is."""

from kg.gazetteer.places import TOWNS, Context, Place, kilometres
from kg.gazetteer.reading import Gazetteer

_IN_CHINESE = Context(language="zh")
_SAME_TOWN = 25  # kilometres: 吳淞 counts as 上海, and 漢陽 as 漢口


def listed_place(gazetteer: Gazetteer, name: str | None) -> Place | None:
    reading = gazetteer.read(name, _IN_CHINESE) if name else None
    return reading.place if reading and reading.decided != "unlisted" else None


def place_in_front(gazetteer: Gazetteer, name: str) -> tuple[Place, str] | None:
    """With the rest of the name."""
    return gazetteer.split_leading(name, _IN_CHINESE)


def overlap(one: Place, other: Place) -> bool:
    return one.is_within(other) or other.is_within(one) or is_beside(one, other)


def is_beside(one: Place, other: Place) -> bool:
    are_towns = one.kind in TOWNS and other.kind in TOWNS
    return bool(are_towns and one.point and other.point and kilometres(one.point, other.point) < _SAME_TOWN)
