"""Telling which record of this build is the one that an earlier build saw.

A record is recognised by what its source says of it. Where it stands only breaks ties between records that are alike.
Where the evidence points two ways it is not recognised at all, since a lost id gets noticed and a misplaced one not.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence

from kg.facts.traits import Sighting, Traits, members
from kg.identity.clusters import MAX_BIRTH_GAP
from kg.names.folding import fold_person

# How much of a document must be left for it to count as corrected: under its old name, and under another.
_SAME_FILE, _RENAMED_FILE = 0.4, 0.7
_MOST_CANDIDATES = 50  # a trait that more namesakes share does not lead to any of them


def _share(one: str, other: str) -> float:
    first, second = members(one), members(other)
    return len(first & second) / (len(first | second) or 1)


def _contradict(old: Traits, new: Traits) -> bool:
    if any(
        one and other and not _share(one, other)
        for one, other in ((old.styles, new.styles), (old.holders, new.holders))
    ):
        return True
    born_apart = old.born and new.born and abs(int(old.born) - int(new.born)) > MAX_BIRTH_GAP
    return bool(born_apart) and not _share(old.styles, new.styles)


def _fits_in_text(old: Traits, new: Traits, same_place: bool) -> bool:
    same_context = bool(members(old.own) & members(new.own))
    if (old.placed or new.placed) and not same_context:
        return False
    if old.text == new.text:
        return True
    left = _share(old.source, new.source)
    in_same_file = old.document == new.document and (left >= _SAME_FILE or (same_place and same_context))
    return not _contradict(old, new) and (in_same_file or left >= _RENAMED_FILE)


def _fits_in_table(old: Traits, new: Traits, same_place: bool) -> bool:
    before, after = members(old.own), members(new.own)
    shared, fewest = len(before & after), min(len(before), len(after))
    mostly = shared >= 2 and 2 * shared > fewest
    if _contradict(old, new):
        return False
    if shared == fewest >= 2:
        return True  # rows or columns were only added, or only taken away
    if old.document != new.document:
        return mostly and _share(old.source, new.source) >= _RENAMED_FILE
    if same_place and not old.placed and (shared or fewest < 2):
        return True
    return mostly or (2 * shared >= fewest > 0 and _share(old.source, new.source) >= _SAME_FILE)


def likeness(earlier: Sighting, now: Sighting) -> tuple[float, ...] | None:
    """How well a changed record fits an earlier sighting, for ranking. None if it must not be taken for it."""
    old, new, same_place = Traits.parse(earlier.traits), Traits.parse(now.traits), earlier.anchor == now.anchor
    one, other = fold_person(earlier.name), fold_person(now.name)
    # An annotator may lengthen or shorten a span in a text that stays as it was.
    same_span = old.text and old.text == new.text and (same_place or _share(old.own, new.own))
    respanned = same_span and (one in other or other in one)
    if earlier.kind != now.kind or bool(old.text) != bool(new.text) or not (one == other or respanned):
        return None
    if not (_fits_in_text if old.text else _fits_in_table)(old, new, same_place):
        return None
    alike = _share(old.own, new.own) + _share(old.source, new.source) + _share(old.styles, new.styles)
    return one == other, old.text == new.text, alike, _share(old.further, new.further), same_place


def _leads(sighting: Sighting) -> Iterator[Hashable]:
    """Two sightings are compared only if they share one of these."""
    traits, name = Traits.parse(sighting.traits), fold_person(sighting.name)
    yield from (sighting.anchor, name, (name, traits.document), (name, traits.text))
    for member in members(traits.own):
        yield traits.text or name, member
    for member in members(traits.source):
        yield name, member


class _Recogniser:
    def __init__(self, history: Mapping[str, Sequence[Sighting]], current: Sequence[Sighting]) -> None:
        self.history = history
        self.missing = {record: sightings[-1] for record, sightings in history.items()}
        self.unknown = {one.record: one for one in current}
        self.found: dict[str, str] = {}

    def _pair(self, earlier: str, now: str) -> None:
        self.found[earlier] = now
        del self.missing[earlier], self.unknown[now]

    def by_equal(self, earlier: Iterable[Sighting], key: Callable[[Sighting], Hashable]) -> None:
        if not (earlier := list(earlier)):
            return
        waiting: dict[Hashable, list[str]] = defaultdict(list)
        for one in reversed(self.unknown.values()):
            waiting[key(one)].append(one.record)
        for one in earlier:
            if one.record in self.missing and (equal := waiting.get(key(one))):
                self._pair(one.record, equal.pop())

    def by_likeness(self) -> None:
        """Pairs in which each is the other's one best fit."""
        earlier = [one for one in self.missing.values() if one.traits]
        led: dict[Hashable, list[Sighting]] = defaultdict(list)
        for now in self.unknown.values() if earlier else ():
            for lead in set(_leads(now)) if now.traits else ():
                led[lead].append(now)
        fits: dict[tuple[bool, str], list[tuple[tuple[float, ...], str]]] = defaultdict(list)
        for old in earlier if led else ():
            blocks = (led.get(lead, ()) for lead in _leads(old))
            for now in {one for block in blocks if len(block) <= _MOST_CANDIDATES for one in block}:
                if score := likeness(old, now):
                    fits[True, old.record].append((score, now.record))
                    fits[False, now.record].append((score, old.record))
        best = {}
        for side, scored in fits.items():
            (top, other), *rest = sorted(scored, reverse=True)
            if not rest or rest[0][0] < top:
                best[side] = other
        for (is_earlier, record), other in best.items():
            if is_earlier and best.get((False, other)) == record:
                self._pair(record, other)


def recognise(history: Mapping[str, Sequence[Sighting]], current: Sequence[Sighting]) -> dict[str, str]:
    """For each registered record that is still there, its record in this build. No two get the same one."""
    search = _Recogniser(history, current)
    missing = search.missing

    def with_traits() -> list[Sighting]:
        return [one for one in missing.values() if one.traits]

    def without_traits() -> list[Sighting]:
        return [one for one in missing.values() if not one.traits]

    search.by_equal(missing.values(), lambda one: (one.fingerprint, one.anchor))
    search.by_equal(with_traits(), lambda one: tuple(one.version))
    search.by_equal(with_traits(), lambda one: one.fingerprint)
    # A correction may have been taken back.
    earlier = [one for last in with_traits() for one in history[last.record] if one.traits]
    search.by_equal(earlier, lambda one: one.fingerprint)
    search.by_likeness()
    # Registers of format 1 have no traits. There a record is known by where it stood, so its name must fit as well.
    search.by_equal(without_traits(), lambda one: (one.record, fold_person(one.name)))
    search.by_equal(without_traits(), lambda one: (one.anchor, fold_person(one.name)))
    # Format 1 gave no surname to a relative who is named by his given name alone.
    given_names = [one for one in without_traits() if len(one.name) == 2]
    search.by_equal(given_names, lambda one: (one.record, fold_person(one.name)[-2:]))
    # A new link changes the record of a body or a place, but not its anchor.
    search.by_equal(without_traits(), lambda one: (one.anchor, one.traits))
    return search.found
