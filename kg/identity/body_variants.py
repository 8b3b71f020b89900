"""Bodies whose names are variants in one language: by spelling, by a place in front, or by the list of known bodies."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations

from kg.gazetteer import Place
from kg.gazetteer.nearby import overlap
from kg.identity.body_records import Bodies, BodyRecord, endings
from kg.names import body_keys, specificity
from kg.names.bodies import words
from kg.wording import BUILT_IN

_MOST_PLACES = 8  # an ending that more names share is a common one


def _merge(bodies: Bodies, groups: Iterable[Sequence[BodyRecord]], reason: str) -> None:
    for group in groups:
        if len(group) > 1:
            bodies.clusters.merge([one.id for one in group], reason)


def merge_spellings(bodies: Bodies) -> None:
    plain, spelt, turned = (defaultdict[Hashable, list[BodyRecord]](list) for _ in range(3))
    for one in bodies.self_standing:
        name = one.wording
        if one.in_chinese:
            plain[body_keys.plain(name)].append(one)
            spelt[body_keys.spelling_key(name)].append(one)
        elif len(words(name)) > 1:
            turned[body_keys.variant_key(name), *(found.body for found in bodies.identify(name))].append(one)
    _merge(
        bodies,
        (group for group in plain.values() if _can_be_one(bodies, group)),
        "the same name, but for a prefix or ending",
    )
    spellings = (group for group in spelt.values() if len({body_keys.plain(one.wording) for one in group}) > 1)
    _merge(bodies, spellings, "two transliterations of one name")
    _merge(bodies, turned.values(), "the same words, but for their order or short forms")


def _can_be_one(bodies: Bodies, group: Sequence[BodyRecord]) -> bool:
    """A state and a private school of law are two, however alike their names."""
    if len(group) < 2:
        return True
    founders = {found[0] for one in group if (found := BUILT_IN.pattern("{likeness_founders}").search(one.key))}
    key = body_keys.plain(group[0].key)
    if not founders or bodies.known.named(key):
        return True
    split = bodies.split(key)
    return not bodies.glossary.is_ordinary(split[1] if split and len(founders) > 1 else key)


def merge_known(bodies: Bodies) -> None:
    groups = defaultdict[Hashable, list[BodyRecord]](list)
    for one in bodies.self_standing:
        for body, is_loose, branch in bodies.identify(one.wording):
            if not is_loose:
                groups[body, one.in_chinese, branch and branch.key].append(one)
    _merge(bodies, groups.values(), "names of one body in the list of known bodies")


def merge_placed(bodies: Bodies) -> None:
    """上海某書院 is 某書院, unless the graph has a 某書院 in another place too."""
    bare = defaultdict[str, list[BodyRecord]](list)
    longer = defaultdict[str, list[tuple[BodyRecord, int]]](list)
    for one in bodies.self_standing:
        key = body_keys.plain(one.key) if one.in_chinese else ""
        if body_keys.is_one_site(key) or body_keys.is_railway(key):
            bare[body_keys.spelling_key(key)].append(one)
            for length, rest in endings(key):
                longer[body_keys.spelling_key(rest)].append((one, length))
    for rest, found in longer.items():
        unplaced = bare.get(rest, [])
        is_common = len(found) > _MOST_PLACES and not (unplaced and body_keys.is_railway(rest))
        if len(found) + len(unplaced) < 2 or is_common or bodies.identify(rest) or not _is_telling(bodies, rest):
            continue
        placed = [
            (one, place) for one, length in found if (place := bodies.leading_place(body_keys.plain(one.key), length))
        ]
        if not placed:
            continue
        places = {place.key: place for _, place in placed}
        places |= {place.key: place for one in unplaced for place in _stated_places(bodies, one)}
        if body_keys.is_railway(rest) or all(overlap(one, other) for one, other in combinations(places.values(), 2)):
            group = [*unplaced, *(one for one, _ in placed)]
            _merge(bodies, [group], "the same name with a place in front, and no namesake elsewhere")


def _is_telling(bodies: Bodies, key: str) -> bool:
    """Whether a name has a word of its own. That of 大冶鐵礦 is a place, but that of 軍醫學校 is missing."""
    is_short = len(body_keys.stem_of_school(key) or key[:-1]) < 2
    is_vague = specificity.is_generic(key, bodies.words) or specificity.is_indefinite(key, bodies.words)
    return not (is_short or is_vague or bodies.glossary.is_ordinary(key))


def _stated_places(bodies: Bodies, record: BodyRecord) -> list[Place]:
    """Where its claims put a body, and where its own name does, or that of the known school it is called after."""
    places = bodies.places(bodies.stays[record.id])
    if split := bodies.split(record.key):
        places.append(split[0])
    seats = (bodies.known.seat_of_namesake(record.key[:length]) for length in range(2, len(record.key) - 1))
    return [*places, *(place for seat in seats if seat and (place := bodies.place(seat)))]


def merge_units(bodies: Bodies) -> None:
    """Level by level, since each merge may make the parents of further units one."""
    units, root = [one for one in bodies.records if one.parent_id], bodies.clusters.root
    before = -1
    while before < len(bodies.clusters.merges):
        before, groups = len(bodies.clusters.merges), defaultdict[Hashable, list[BodyRecord]](list)
        for one in units:
            groups[root(one.parent_id or ""), one.own_key].append(one)
        _merge(bodies, groups.values(), "units of one body, with the same name")
