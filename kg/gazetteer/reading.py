"""From a name as a source writes it to one place, or to the reason why not."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from kg import resources
from kg.gazetteer import parsing
from kg.gazetteer.index import CHINA, Match, PlaceIndex, Rank, key_of
from kg.gazetteer.own import OwnPlace, own_places
from kg.gazetteer.places import TOWNS, Context, Decided, Place, Reading
from kg.names.folding import HAN, clean
from kg.problems import KgError

NO_CONTEXT = Context()
DOMINANT_TIMES = 8  # how many times larger than its largest namesake a town must be
DOMINANT_THOUSANDS = 100
_CHINESE = re.compile("(zh|lzh|zho|chi|cmn|chinese)([-_].*)?", re.IGNORECASE)


@cache
def _ordinary_words() -> frozenset[str]:
    return frozenset(map(key_of, resources.words("gazetteer/data/ordinary-words.txt")))


class Gazetteer:
    """The shipped places, and those in the user's own CSV files, which win.

    The shipped files are opened at the first look-up. Each answer is remembered, so keep one instance.
    """

    def __init__(self, own: Iterable[str | Path] = ()) -> None:
        self._index = PlaceIndex()
        self._readings: dict[tuple[str, Context], Reading] = {}
        self._surroundings: dict[tuple[str, ...], tuple[str | None, frozenset[str]]] = {}
        self._parse = cache(partial(parsing.parse, self._index))
        self._add([row for path in own for row in own_places(Path(path))])

    def read(self, name: str, context: Context = NO_CONTEXT) -> Reading:
        """
        >>> reading = Gazetteer().read("浙江省杭州府錢塘縣")
        >>> reading.place.key, reading.parts, reading.decided
        ('CN/浙江/杭州', ('浙江省', '杭州府', '錢塘縣'), 'parent')
        """
        if (name, context) not in self._readings:
            self._readings[name, context] = self._read(clean(name), context)
        return self._readings[name, context]

    def place(self, key: str) -> Place | None:
        """The listed place that has this key."""
        return self._index.place(key)

    def with_short_name(self, character: str) -> list[Place]:
        """
        >>> [place.latin_names[0] for character in "滬寗" for place in Gazetteer().with_short_name(character)]
        ['Shanghai', 'Nanking']
        """
        return self._index.with_short_name(character)

    def latin_names(self, name: str) -> tuple[str, ...]:
        """The Latin names of whatever a name, or a name of one character, can mean.

        >>> Gazetteer().latin_names("漢")[:2]
        ('Hankow', 'Hankou')
        """
        reading = self.read(name)
        places = [*self.with_short_name(name), *([reading.place] if reading.place else reading.candidates)]
        return tuple(dict.fromkeys(latin for place in places for latin in place.latin_names))

    def split_leading(self, name: str, context: Context = NO_CONTEXT) -> tuple[Place, str] | None:
        """The place at the head of a body's name, and the rest, which may be a mere word such as 大學.

        >>> place, rest = Gazetteer().split_leading("上海南洋公學")
        >>> place.label, rest
        ('上海', '南洋公學')
        """
        name = clean(name)
        chinese = bool(HAN.search(name))
        parses = parsing.from_the_front(self._index, list(name) if chinese else name.split())
        for parse in sorted(parses, key=lambda parse: len(parse.rest)):
            rest, last = parsing.joined(parse.rest), parse.parts[-1]
            if len(rest) < 2 or _binds_back(rest) or len(last) < 2 or key_of(last) in _ordinary_words():
                continue
            # Firms and schools take lucky names, and so did counties: a small county must be marked as one.
            marked = chinese and (len(parse.parts) > 1 or bool({last[-1], rest[0]} & set(parsing.CUES["marking"])))
            found = [
                match
                for match in parse.matches
                if match.rank <= Rank.FAMOUS
                or match.place.kind not in TOWNS
                or marked
                or (chinese and _is_famous(match))
            ]
            if found and (place := self._decide(found, parse.parts, context, stated=len(parse.parts) > 1).place):
                return place, rest
        return None

    def _read(self, name: str, context: Context) -> Reading:
        parse = self._parse(name)
        above = self._parse(clean(context.parent)) if context.parent else None
        if above and key_of(name):
            inner = parsing.parse(self._index, name, above.matches)
            if inner and (not parse or len(inner.rest) <= len(parse.rest)):
                return self._concluded(inner, context, stated=True)
            # The name's own province or country stands. Anything else is a place of that name in the parent.
            if not parse or (len(parse.parts) == 1 and all(m.place.kind in TOWNS for m in parse.matches)):
                return self._concluded(above._replace(rest=(name,)), context, stated=True)._replace(parts=(name,))
        if not parse:
            return Reading(None, "unknown", (name,))
        # "La" and "Me" are states only after a town.
        if name.isascii() and len(parse.parts) == 1 and not parse.rest and len(key_of(name)) < 3 and not name.isupper():
            return Reading(None, "unknown", (name,))
        return self._concluded(parse, context, stated=False)

    def _concluded(self, parse: parsing.Parse, context: Context, *, stated: bool) -> Reading:
        found = parse.matches
        if parse.rest:
            found = [match for match in found if match.place.kind not in TOWNS] or found
        reading = self._decide(found, parse.parts, context, stated=stated or len(parse.parts) > 1)
        if not parse.rest:
            return reading
        label = "".join(parse.rest) if HAN.search(parse.rest[0]) else ", ".join(parse.rest)
        parts = (*parse.parts, label)
        if not (parent := reading.place):
            return Reading(None, "unknown", parts)
        # A village is drawn at its county's seat, but a county is not drawn at the middle of its province.
        latitude, longitude = parent.point if parent.point and parent.kind in TOWNS else (None, None)
        stem = re.sub(f"(?<=..)(?:{'|'.join(parsing.CUES['left_off'])})$", "", key_of(label))
        place = Place(f"{parent.key}/{stem}?", label, "place", parent.chain, latitude, longitude)
        return Reading(place, "unlisted", parts)

    def _decide(self, found: Sequence[Match], parts: tuple[str, ...], context: Context, *, stated: bool) -> Reading:
        def chosen(match: Match, how: Decided) -> Reading:
            return Reading(match.place, "own" if match.rank == Rank.OWN else how, parts)

        # 徐州 or 海州 is a county's seat and the prefecture around it. Sources mean the county.
        found = [
            match
            for match in found
            if match.place.kind != "prefecture" or not any(match.place in other.place.parents[:1] for other in found)
        ]
        found = [m for m in found if m.place.kind in context.kinds and m.rank < Rank.MINOR] or found
        if stated and (best := _strongest(found)):
            return chosen(best, "parent")
        country, near = self._surroundings_of(context)
        plain = [match for match in found if stated or not match.needs_context]
        local = [match for match in found if match.place.chain[-1].key == country]
        famous = _strongest([match for match in plain if match.rank <= Rank.FAMOUS])
        if famous or (len(found) == 1 and plain):
            return chosen(famous or plain[0], "only" if len(found) == 1 else "dominant")
        # Canton and Port Arthur are not taken for Chinese without context, but nor for American.
        rivals = [match for match in found if match in plain or match.rank <= Rank.FAMOUS]
        best = _strongest(rivals)
        if best and best in plain and (best in local or not local or best.place.kind not in TOWNS):
            return chosen(best, "dominant")
        if best := _strongest(local):
            return chosen(best, "country" if context.country or context.language else "nearby")
        beside = [match for match in local or plain if near & {place.key for place in match.place.parents[:-1]}]
        if len(beside) == 1:
            return chosen(beside[0], "nearby")
        candidates = tuple(match.place for match in local or rivals)
        return Reading(None, "ambiguous" if candidates else "unknown", parts, candidates)

    def _surroundings_of(self, context: Context) -> tuple[str | None, frozenset[str]]:
        """The key of the country that the source is about, and those of the provinces or states that it names."""
        if context.nearby not in self._surroundings:
            self._surroundings[context.nearby] = None, frozenset()
            places = {place.key: place for name in context.nearby if (place := self.read(name).place)}.values()
            countries = Counter(place.chain[-1].key for place in places)
            most = next((key for key, number in countries.items() if 2 * number > len(places)), None)
            near = frozenset(above.key for place in places for above in place.chain[:-1])
            self._surroundings[context.nearby] = most, near
        country, near = self._surroundings[context.nearby]
        if context.country and (place := self.place(context.country) or self.read(context.country).place):
            return place.chain[-1].key, near
        return CHINA if _CHINESE.fullmatch(context.language or "") else country, near

    def _add(self, rows: list[OwnPlace]) -> None:
        """Parents are added before the places in them, in whichever order the rows come."""
        added: dict[str, str] = {}
        while rows:
            waiting = {key_of(name) for row in rows for name in (row.name, *row.other_names)}
            ready = [row for row in rows if key_of(row.parent) not in waiting - {key_of(row.name)}]
            if not ready:
                raise KgError(f"{rows[0].where}: the parents of “{rows[0].name}” run in a circle. Correct one of them.")
            for row in ready:
                place = self._own_place(row)
                if place.key in added:
                    raise KgError(f"{row.where}: “{row.name}” is already in {added[place.key]}. Keep one of the rows.")
                added[place.key] = row.where
                self._index.add(place, [row.name, *row.other_names])
                self._readings.clear()
                self._parse.cache_clear()
            rows = [row for row in rows if row not in ready]

    def _own_place(self, row: OwnPlace) -> Place:
        """A row that names a listed place corrects it and keeps its key. Any other row is a new place."""
        above = self.read(row.parent) if row.parent else None
        if above and (not above.place or above.decided == "unlisted"):
            fault = "fits several places" if above.candidates else "is not a known place"
            remedy = "Write it with its province or country, or give it a row of its own."
            raise KgError(f"{row.where}: the parent “{row.parent}” {fault}. {remedy}")
        parent = above.place if above else None
        listed = self.read(row.name, Context(parent=row.parent or None))
        if listed.place and listed.decided != "unlisted" and listed.place != parent:
            place = replace(listed.place, label=row.name)
        else:
            key = f"{parent.key if parent else 'own'}/{key_of(row.name)}?"
            place = Place(key, row.name, "place", parent.chain if parent else ())
        latin = [name for name in (row.name, *row.other_names) if not HAN.search(name)]
        latitude, longitude = row.point or (place.latitude, place.longitude)
        latin_names = tuple(dict.fromkeys([*latin, *place.latin_names]))
        return replace(place, latitude=latitude, longitude=longitude, latin_names=latin_names)


def _binds_back(rest: str) -> bool:
    """Whether the words after a place make something else of it, as in 省立 and 南京路."""
    cues = parsing.CUES
    return rest.startswith(cues["founded"] + cues["street"]) and not rest.startswith(cues["not_street"])


def _is_famous(match: Match) -> bool:
    """北平 is only a former name, but of a city that has a short name."""
    return bool(match.place.short_names) and match.rank <= Rank.FORMER


def _strongest(found: Sequence[Match]) -> Match | None:
    """The one place with the best claim to a name, if there is one."""
    ranked = sorted(found, key=lambda match: (match.rank, -match.thousands))
    if len(ranked) < 2 or ranked[0].rank < ranked[1].rank:
        return ranked[0] if ranked else None
    least = max(DOMINANT_THOUSANDS, DOMINANT_TIMES * ranked[1].thousands)
    return ranked[0] if ranked[0].thousands >= least and ranked[1].thousands else None
