"""Which place records are one place, and which one record is two, by the gazetteer."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from typing import TYPE_CHECKING, NamedTuple

from kg.facts.mentions import digest
from kg.facts.merge_keys import is_local
from kg.facts.traits import Sighting
from kg.gazetteer import Gazetteer, Place
from kg.gazetteer.index import key_of
from kg.identity import place_spellings
from kg.identity.clusters import DECIDED, Clusters, Constraints
from kg.names.folding import HAN, fold
from kg.problems import Problem
from kg.store import schema
from kg.store.place_uses import PlaceUse, inferred_id, read_uses

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_LINKS = "SELECT record_id, wikidata, mcbd, nil, NULL, NULL FROM distinct_records WHERE kind = 'place'"
_UNDECIDED = "undecided"
_TONED = re.compile("[À-ɏḀ-ỿ\u0300-\u036f]")


class _Move(NamedTuple):
    in_document: str
    old: str
    new: str
    meaning: str


def _meaning(use: PlaceUse) -> str | None:
    """None for a name that the gazetteer lacks, which may well be the place that other documents say more of."""
    return use.key or (_UNDECIDED if use.reading.candidates else None)


class Places:
    """The place records of a build. `registered` are the keys in the id register."""

    def __init__(self, connection: DuckDBPyConnection, gazetteer: Gazetteer, registered: Container[str]) -> None:
        self._connection, self._registered = connection, registered
        self._uses = [use for use in read_uses(connection, gazetteer) if not is_local(use.merge_key)]
        self._false_names = place_spellings.drop_false(connection, self._uses, gazetteer)

    def divide(self, columns: Sequence[tuple[str, str]]) -> None:
        """A name that means several places gets a record for each.

        The name's own record, and so its id, stays with what it meant in earlier builds, or else with the commonest.
        """
        meanings = defaultdict[str, Counter[str | None]](Counter)
        for use in self._uses:
            meanings[use.merge_key][_meaning(use)] += len(use.documents)
        earlier = {use.key for use in self._uses if self._was_meant(use)}
        moves = []
        for number, use in enumerate(self._uses):
            counts, meaning = meanings[use.merge_key], _meaning(use)
            if len(counts.keys() - {None}) > 1 or self._divided(use.id, meaning) in self._registered:
                free = [one for one in counts if self._divided(use.id, one) not in self._registered]
                if meaning != min(free, key=lambda one: (one not in earlier, -counts[one], str(one)), default=""):
                    self._uses[number] = use._replace(id=(new := self._divided(use.id, meaning)))
                    moves += [_Move(document, use.id, new, digest(str(meaning))) for document in use.documents]
        if moves:
            schema.replace_table(self._connection, "moved_places", _Move, moves, temporary=True)
            self._connection.execute("""
                UPDATE records SET record_id = new, anchor = 'a' || new[2:], merge_key = merge_key || ' ' || meaning
                FROM moved_places WHERE record_id = old AND document = in_document
            """)
            for table, column in columns:
                moved = f"moved_places WHERE {column} = old AND document = in_document"
                self._connection.execute(f"UPDATE {table} SET {column} = new FROM {moved}")

    @staticmethod
    def _divided(record: str, meaning: str | None) -> str:
        return "e" + digest(f"{record} as {meaning}")

    def _was_meant(self, use: PlaceUse) -> bool:
        return bool(use.key) and (use.reading.decided == "only" or inferred_id(str(use.key)) in self._registered)

    def _stand_ins(self) -> dict[str, Place]:
        """The places that the register follows by their keys in the gazetteer: those that no source names, or once did
        not, and those whose name could come to mean another place too.
        """
        named = {use.key for use in self._uses}
        places = {place.key: place for use in self._uses for place in use.needed_parents if place.key not in named}
        for use in self._uses:
            has_namesakes = len(use.reading.parts) == 1 and use.reading.decided != "only"
            if (place := use.reading.place) and (has_namesakes or inferred_id(place.key) in self._registered):
                places[place.key] = place
        return places

    def inferred(self) -> list[Sighting]:
        ids = {inferred_id(key): place for key, place in sorted(self._stand_ins().items())}
        return [Sighting(id_, "place", place.label, "a" + id_[1:], "") for id_, place in ids.items()]

    def merge(self, clusters: Clusters, problems: list[Problem]) -> dict[str, str]:
        """Returns the name that a merged place should go by, which is the plainest that a source gives it."""
        problems += self._false_names
        links = {id_: Constraints(*ids) for id_, *ids in self._connection.execute(_LINKS).fetchall()}
        groups: dict[str, dict[str, PlaceUse]] = defaultdict(dict)
        for use in sorted(self._uses, key=_plainest_first):
            if use.key and use.id in links and not any(_differ_in_tone(use, one) for one in groups[use.key].values()):
                groups[use.key].setdefault(use.id, use)
                clusters.add(use.id, links[use.id])
        labels, stand_ins = {}, self._stand_ins()
        for key, group in groups.items():
            first, *others = group.values()
            place = first.reading.place
            assert place
            reason = f"one place in the gazetteer, {_described(place)}"
            if len({links[id_][:3] for id_ in group} - {(None, None, False)}) > 1:
                conflict = clusters.merge(group, reason)
                if conflict not in (None, DECIDED) and (other := _other_name(first, others, clusters)):
                    message = f"“{first.name}” and “{other}” are {reason}, but have {conflict}, so they are kept apart."
                    problems.append(Problem("warning", "identity conflict", message, document=first.documents[0]))
            else:  # one by one, so that a decision against one merge leaves the others
                for use in others:
                    clusters.merge((first.id, use.id), reason)
            if others and len(first.reading.parts) == 1:
                labels[first.id] = first.name
            if key in stand_ins:
                clusters.add(stand_in := inferred_id(key), Constraints(None, None, False, None, None))
                clusters.merge((first.id, stand_in), reason)
                clusters.merges.pop()  # it is no source's record, so there is nothing to review
        return labels


def _plainest_first(use: PlaceUse) -> tuple[bool, int, bool, int, str, str]:
    label = use.reading.place.label if use.reading.place else ""
    romanised = bool(HAN.search(label)) and not HAN.search(use.name)
    return use.name != label, len(use.reading.parts), romanised, -len(use.documents), use.name, use.id


def _differ_in_tone(one: PlaceUse, other: PlaceUse) -> bool:
    """The gazetteer has no accents, so it cannot say that Hà Nội and Hà Nỗi are one. Either may be Hanoi."""
    if not (_TONED.search(one.name) and _TONED.search(other.name)):
        return False
    return key_of(one.name) == key_of(other.name) and fold(one.name) != fold(other.name)


def _other_name(first: PlaceUse, others: list[PlaceUse], clusters: Clusters) -> str | None:
    """A conflict between records of one name has been reported already."""
    apart = (use.name for use in others if clusters.root(use.id) != clusters.root(first.id))
    return next((name for name in apart if fold(name) != fold(first.name)), None)


def _described(place: Place) -> str:
    above = next((one.label for one in place.parents if one.kind in ("province", "state", "country")), None)
    return f"{place.label} in {above}" if above else place.label
