"""Fields that are put together from several cells of a row."""

import re
from collections.abc import Iterator

from kg.annotations.document import ART, COURTESY
from kg.formats.tabular import tables
from kg.names.folding import HAN, fold
from kg.names.specificity import is_full_person_name

# The cells of a row that are filled, by field.
type Said = dict[str, list[str]]
_NAME_TYPES = {"courtesy_name": COURTESY, "art_name": ART, "other_name": "other"}
_HANGUL = re.compile("[가-힣]")
BOUNDS = {
    "start": ("start_before", "start_after"),
    "end": ("end_after", "end_before"),
    "date": ("before", "after"),
}


def _whole_name(surname: str, given: str) -> str:
    return surname + given if HAN.search(surname) or _HANGUL.search(surname) else f"{given} {surname}".strip()


def person_names(said: Said, in_pieces: bool) -> list[str]:
    """
    >>> person_names({"surname": ["Voss"], "given_name": ["Karl"]}, False)
    ['Karl Voss']
    >>> person_names({"person": ["Voss"], "given_name": ["Karl"]}, False)  # Name beside Vorname
    ['Karl Voss']
    """
    names, given = said.get("person", []), said.get("given_name", [""])[0]
    if in_pieces and names:
        return [("" if HAN.search(names[0]) else " ").join(names)]
    if "surname" in said:
        return [*names, _whole_name(said["surname"][0], given)]
    if given and names and fold(given) not in fold(names[0]) and bool(HAN.search(given)) == bool(HAN.search(names[0])):
        return [_whole_name(names[0], given), *names[1:]]
    return names or [given] * bool(given)


def are_pieces(names: list[list[str]]) -> bool:
    """Whether the columns that were given for the person hold parts of a name, and not spellings of it."""
    return 2 * sum(len(some) > 1 and not all(map(is_full_person_name, some)) for some in names) > len(names)


def further_names(said: Said) -> Iterator[tuple[str, str]]:
    for field, type in _NAME_TYPES.items():
        for cell in said.get(field, ()):
            yield from ((name.strip(), type) for name in re.split("[|、;；]", cell) if name.strip())


def own_name_first(names: list[str]) -> list[str]:
    """A translation may serve for two bodies, as "Ministry of Foreign Affairs" does for 外務部 and 外交部."""
    return (
        sorted(names, key=lambda name: not re.search(r"[^\0-\u036f\u1e00-\u206f]", name)) if len(names) > 1 else names
    )


def as_thing(said: Said, field: str) -> Said:
    """In a list of nodes, the columns of a person's name and id also hold those of a body or a place."""
    renamed = {"person": field, "person_id": f"{field}_id"}
    return {renamed.get(key, key): cells for key, cells in said.items()}


def is_repeated(unit: str, body: str) -> bool:
    """Whether a unit's column only says again what the name of its body ends in.

    >>> is_repeated("糧秣處", "北京分會糧秣處"), is_repeated("Law School", "Yale Law School")
    (True, True)
    >>> is_repeated("Mission", "Opium Commission"), is_repeated("總務司", "財政部")
    (False, False)
    """
    if not fold(body).endswith(fold(unit)):
        return False
    return bool(HAN.search(unit)) or fold(body) == fold(unit) or body.casefold().endswith(" " + unit.casefold())


def with_month(said: Said, field: str) -> str:
    date = tables.whole(said[field][0])
    month = said.get("end_month" if field == "end" else "start_month" if field in ("start", "date") else "")
    if not month or not re.fullmatch(r"\d{4}", date) or (field == "date" and "start" in said):
        return date
    number = tables.whole(month[0]).removesuffix("月")
    if number.isdecimal():
        return f"{date}-{int(number):02}" if 1 <= int(number) <= 12 else date
    return f"{date}年{number}月" if HAN.search(number) else f"{month[0]} {date}"


def fill_open_dates(said: Said) -> None:
    """A column of bounds stands in for a missing date. Of two bounds, the one that attests the post counts."""
    for field, bounds in BOUNDS.items():
        if field not in said and (bound := next((one for one in bounds if one in said), None)):
            said[field] = [f"{bound.rpartition('_')[2]} {tables.whole(said[bound][0])}"]


def former_post(said: Said, shares_body: bool) -> Said:
    """Takes out the post that a row says its person left. The row's date ends it, and starts the new one."""
    former: Said = {
        field: said[field] for field in ("person", "surname", "given_name", "person_id", "document") if field in said
    }
    if shares_body:
        former |= {field: said[field] for field in ("organization", "organization_id", "parent") if field in said}
    former |= {field: said.pop(f"former_{field}") for field in ("title", "organization") if f"former_{field}" in said}
    if "date" in said and "start" not in said:
        said["start"] = said.pop("date")
    return former | ({"end": [with_month(said, "start")]} if "start" in said else {})
