"""A name cut into the places that it states, each within the one before."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from kg import resources
from kg.gazetteer.index import Match, PlaceIndex, key_of
from kg.gazetteer.places import Place, kilometres
from kg.names.folding import HAN

LONGEST_NAME = 12  # characters or words
NEIGHBOURING = 130  # kilometres: 寧波鎮海 and 重慶江津 put a county under the city nearby
CUES = {name: tuple(words) for name, *words in resources.word_lines("gazetteer/data/cues.txt")}
_LATIN_LEAD = re.compile(rf"^(?:the )?(?:(?:{'|'.join(CUES['before_of'])}) of )?", re.IGNORECASE)
_NATIVE = re.compile(rf"(?:{'|'.join(CUES['native'])})\Z")


class Parse(NamedTuple):
    parts: tuple[str, ...]
    """The known places, as written, the largest first."""
    matches: Sequence[Match]
    """What the last of them can be."""
    rest: tuple[str, ...]
    """The characters or words that are left."""


@cache
def _endings() -> list[tuple[str, list[str]]]:
    return [(key_of(ending), kinds) for ending, *kinds in resources.word_lines("gazetteer/data/endings.txt")]


def matches(index: PlaceIndex, name: str) -> list[Match]:
    """The places of one name, which may end in a word for its kind: 上海縣, Kiangsu Province."""
    key = key_of(_LATIN_LEAD.sub("", name))
    found = index.named(key_of(name)) or index.named(key)
    if found:
        return found
    for ending, kinds in _endings():
        stem = key.removesuffix(ending)
        if stem != key and len(stem) > (3 if stem.isascii() else 0 if ending == "省" else 1):
            found += [match for match in index.named(stem) if match.place.kind in (*kinds, "place")]
    return found


def _under(match: Match, parent: Place) -> Match | None:
    """The place as part of the parent that a source states, unless it must be a namesake."""
    place = match.place
    if place.is_within(parent):
        return match
    if parent.key in match.also_under and parent.kind in ("region", "country"):
        return match
    same_province = place.province is not None and place.province == parent.province and place.kind != "province"
    near = bool(place.point and parent.point and kilometres(place.point, parent.point) < NEIGHBOURING)
    if parent.key in match.also_under or (same_province and (near or parent.kind == "prefecture")):
        return match if parent.is_within(place) else match._replace(place=replace(place, parents=parent.chain))
    return None


def within(found: Sequence[Match], parents: Sequence[Match]) -> list[Match]:
    fitting: dict[str, Match] = {}
    for match in found:
        for parent in parents:
            if placed := _under(match, parent.place):
                fitting.setdefault(match.place.key, placed)
    # 吉林吉林 is the city, but 上海上海 is just 上海.
    stated = {parent.place.key for parent in parents}
    inner = [match for key, match in fitting.items() if key not in stated]
    if len(fitting) > 1 and not inner:
        inner = [m for m in fitting.values() if any(above.key in stated for above in m.place.parents)]
    return inner or list(fitting.values())


def joined(units: Sequence[str]) -> str:
    return ("" if any(map(HAN.search, units)) else " ").join(units).strip(" ,")


def from_the_front(index: PlaceIndex, units: Sequence[str], parents: Sequence[Match] = ()) -> Iterator[Parse]:
    """Every way to read places off the front of some characters or words, longer names first."""
    for end in range(min(len(units), LONGEST_NAME), 0, -1):
        part, rest = joined(units[:end]), tuple(units[end:])
        found = matches(index, part)
        if parents:
            found = within(found, parents)
        if not found or (parents and len(part) == 1):
            continue
        if len(part) > 1 or not rest:
            yield Parse((part,), found, rest)
        inner = rest[1:] if rest and rest[0] in CUES["joining"] else rest
        # A name that only repeats its parent ends the reading, which keeps the search small.
        if not parents or {m.place.key for m in found} != {m.place.key for m in parents}:
            for parse in from_the_front(index, inner, found):
                yield parse._replace(parts=(part, *parse.parts))


def _from_the_back(
    index: PlaceIndex, pieces: Sequence[str], parents: Sequence[Match], *, spaced: bool
) -> Iterator[Parse]:
    """Likewise for "Ningpo, Chekiang, China". Words without commas (`spaced`) may group into one name."""
    for start in range(max(0, len(pieces) - LONGEST_NAME) if spaced else len(pieces) - 1, len(pieces)):
        part, rest = joined(pieces[start:]), tuple(pieces[:start])
        found = within(matches(index, part), parents) if parents else matches(index, part)
        if found:
            yield Parse((part,), found, rest)
            if rest and {m.place.key for m in found} != {m.place.key for m in parents}:
                for parse in _from_the_back(index, rest, found, spaced=spaced):
                    yield parse._replace(parts=(part, *parse.parts))


def parse(index: PlaceIndex, name: str, parents: Sequence[Match] = ()) -> Parse | None:
    """The reading that accounts for most of a name, in the fewest parts."""
    if HAN.search(name.replace("，", ",")):  # HAN takes in the wide comma, which Latin names may have
        characters = [character for character in _NATIVE.sub("", name) if character.isalnum()]
        found = list(from_the_front(index, characters, parents))
        # 南京路 is not in 南京, and one character more is more often another name than a part.
        found = [p for p in found if len(p.rest) != 1 or len(p.parts) > 1 or p.parts[0][-1] in CUES["closing"]]
        found = [p for p in found if len(p.parts) > 1 or len(p.rest) != 2 or p.rest[-1] not in CUES["street"]]
    else:
        pieces = [piece.strip() for piece in re.split("[,，;()]", name) if key_of(piece)]
        found = [p for p in _from_the_back(index, name.replace(",", " ").split(), parents, spaced=True) if not p.rest]
        # Without a comma only a province, state or country is a parent: Cambridge Mass., but not West Paris.
        found = [p for p in found if len(p.parts) == 1 or _is_large(index, p.parts[0])]
        if len(pieces) > 1:
            found += _from_the_back(index, pieces, parents, spaced=False)
            found += [p for p in _from_the_back(index, pieces[::-1], parents, spaced=False) if not p.rest]
    return min(found, key=lambda p: (len(p.rest), len(p.parts)), default=None)


def _is_large(index: PlaceIndex, name: str) -> bool:
    return any(match.place.kind in ("country", "province", "state", "region") for match in matches(index, name))
