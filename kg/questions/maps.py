"""Where people were born, came from or held posts, counted by place or by province."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg.dates.years import PeriodLike
from kg.display import frame
from kg.formats.tabular.spreadsheets import as_csv
from kg.gazetteer import Context, Gazetteer
from kg.pictures import ENDINGS
from kg.problems import KgError, counted, left_out_lines, one_of
from kg.questions import counts
from kg.questions.conditions import Where
from kg.saving import PathLike
from kg.store import database, overwriting

if TYPE_CHECKING:
    import pandas
    from duckdb import DuckDBPyConnection

    from kg.pictures.canvas import Picture


class Subject(NamedTuple):
    title: str
    counted: str  # as `kg count` calls it
    field: str
    place: str


SUBJECTS = {
    "birth": Subject("Birthplaces", "persons", "kg:birth_place_id", "birthplace"),
    "native": Subject("Native places", "persons", "kg:native_place_id", "native place"),
    "posts": Subject("Places of posts", "careers", "kg:place_id", "place"),
}
LEVELS = ("place", "province")
_SIZES = (3, 40)  # inches
_CREDIT = "Places from GeoNames (CC BY 4.0) and model-compiled lists, with the provinces of the Republic."
# Someone born in 浙江 by one source, and in 浙江定海 by another, is counted in 定海 alone.
_FINEST = """
WITH RECURSIVE said AS (SELECT DISTINCT unit, person, by_0 AS place FROM kept),
nested AS (
    SELECT subject_id AS part, object_id AS whole FROM facts WHERE property = 'within'
    UNION SELECT part, object_id FROM nested JOIN facts ON subject_id = whole WHERE property = 'within'
),
wider AS (SELECT unit, whole AS place FROM said JOIN nested ON part = place ANTI JOIN (
    SELECT whole AS part, part AS whole FROM nested) USING (part, whole))
FROM said ANTI JOIN wider USING (unit, place)
"""
_PLACES = "SELECT label, province, country, latitude, longitude, precision, entity_id, point_from FROM places"


class Spot(NamedTuple):
    """A row of a map. `rows` counts posts, or people again where the map is of people."""

    place: str
    province: str | None
    country: str | None
    latitude: float | None
    longitude: float | None
    precision: str | None
    place_id: str | None
    point_from: str | None
    persons: int = 0
    rows: int = 0


@dataclass(frozen=True)
class Map:
    """`spots` has every place, located or not, the largest first. `notes` say what was counted and what was not."""

    graph: Path
    what: str
    by: str
    spots: list[Spot]
    notes: list[str]
    unlocated: int
    rough: int
    title: str
    greyscale: bool
    size: tuple[float, float]

    def __repr__(self) -> str:
        return "\n".join(self.notes)

    def _repr_png_(self) -> bytes | None:
        return self.draw()._repr_png_() if self.located else None

    @property
    def located(self) -> list[Spot]:
        return [spot for spot in self.spots if spot.latitude is not None]

    @property
    def noun(self) -> str:
        return counts.NOUNS[SUBJECTS[self.what].counted]

    @property
    def credit(self) -> str:
        linked = sorted({str(spot.point_from) for spot in self.located} - {"gazetteer"})
        return _CREDIT + f" Further coordinates: {', '.join(linked)}." * bool(linked)

    @property
    def table(self) -> "pandas.DataFrame":
        return frame(Spot._fields, self.spots)

    def draw(self) -> "Picture":
        from kg.pictures.map import Mark, draw

        marks = [
            Mark(one.place, one.latitude, one.longitude, one.rows, one.precision == "area" and self.by == "place")
            for one in self.spots
            if one.latitude is not None and one.longitude is not None
        ]
        if not marks:
            raise KgError(f"There is nothing to draw. {' '.join(self.notes)}")
        caption = " ".join([*self.notes, self.credit, "Coastlines from Natural Earth."])
        return draw(marks, self.noun, self.title, caption, self.size, self.greyscale)

    def _geojson(self) -> bytes:
        features = [
            {
                "type": "Feature",
                "geometry": {"type": "Point", "coordinates": [spot.longitude, spot.latitude]},
                "properties": spot._asdict(),
            }
            for spot in self.located
        ]
        about = {"generator": "histkg", "name": self.title, "notes": self.notes, "attribution": self.credit}
        return json.dumps({"type": "FeatureCollection", **about, "features": features}, ensure_ascii=False).encode()

    def save(self, out: PathLike) -> Path:
        """Write .png, .svg, .pdf, .geojson or .csv. Only the last has the places that could not be located."""
        if (ending := (path := Path(out)).suffix.lower()) in ENDINGS:
            overwriting.check(path, self.graph)
            return self.draw().save(path)
        if ending not in (".geojson", ".csv"):
            raise KgError(
                f"A map cannot be written as {path.name}. End the name in {', '.join(ENDINGS)}, .geojson or .csv."
            )
        overwriting.save(path, as_csv(Spot._fields, self.spots) if ending == ".csv" else self._geojson(), self.graph)
        return path


def _inches(size: str | Sequence[float] | None) -> tuple[float, float]:
    """
    >>> _inches("6x8"), _inches("12.7 x 25.4 cm"), _inches((5, 4))
    ((6.0, 8.0), (5.0, 10.0), (5.0, 4.0))
    """
    written = (size if isinstance(size, str) else "x".join(map(str, size or (6.5, 8)))).lower().replace("×", "x")
    try:
        width, height = (float(one) / (2.54 if "cm" in written else 1) for one in written.removesuffix("cm").split("x"))
    except ValueError:
        width = height = 0
    if not all(_SIZES[0] <= side <= _SIZES[1] for side in (width, height)):
        raise KgError(
            f"“{size}” is no size. Give each side from {_SIZES[0]} to {_SIZES[1]} inches, as in 6x8 or 15x20cm."
        )
    return width, height


def _by_province(places: dict[str, Spot]) -> dict[str, Spot]:
    """Abroad, a place counts for its country. One whose province is not known stays as it is, with no point."""
    gazetteer, wider = Gazetteer(), {}
    ids = {(spot.place, spot.precision): id_ for id_, spot in places.items() if spot.precision == "area"}
    for id_, spot in places.items():
        name = spot.province or (spot.country != "China" and spot.country)
        area = (
            gazetteer.read(name, Context(kinds=("province" if spot.province else "country",))).place if name else None
        )
        if name and area:
            own = ids.get((name, "area"))
            wider[id_] = Spot(
                name, spot.province, spot.country, area.latitude, area.longitude, "area", own, "gazetteer"
            )
        else:
            wider[id_] = spot._replace(latitude=None, longitude=None, precision=None, point_from=None)
    return wider


def _spots(connection: "DuckDBPyConnection", by: str) -> tuple[list[Spot], list[set[str | None]]]:
    """The rows of the map, and for each person or post the precisions of its places, which is empty if it has none."""
    places = {spot.place_id or "": spot for spot in (Spot(*row) for row in connection.execute(_PLACES).fetchall())}
    places = _by_province(places) if by == "province" else places
    units, persons = defaultdict[Spot, set[int]](set), defaultdict[Spot, set[int]](set)
    precisions: dict[int, set[str | None]] = {}
    for unit, person, place in connection.execute(_FINEST).fetchall():
        own = precisions.setdefault(unit, set())
        if spot := places.get(place):
            units[spot].add(unit)
            persons[spot].add(person)
            own.add(spot.precision)
    spots = [spot._replace(persons=len(persons[spot]), rows=len(units[spot])) for spot in units]
    return sorted(spots, key=lambda spot: (-spot.rows, spot.place, spot.place_id or "")), list(precisions.values())


def locate(
    graph: Path,
    what: str,
    by: str = "place",
    where: Where | None = None,
    period: PeriodLike | None = None,
    grade: str | None = None,
    title: str | None = None,
    greyscale: bool = False,
    size: str | Sequence[float] | None = None,
) -> Map:
    what, by, inches = one_of("map", what, SUBJECTS), one_of("level", by, LEVELS), _inches(size)
    subject = SUBJECTS[what]
    with database.opened(graph) as connection:
        question = counts.ask(connection, subject.counted, subject.field, where, period, grade)
        left_out = counts.answer(connection, question).left_out
        spots, precisions = _spots(connection, by)
    best = Counter(
        next((one for one in ("town", "parent", "area", None) if one in own), "no place") for own in precisions
    )
    noun, located = counts.NOUNS[subject.counted], [spot for spot in spots if spot.latitude is not None]
    shown, rough = best["town"] + best["parent"] + best["area"], (best["parent"] + best["area"]) * (by == "place")
    areas = counted(len(located), "place") if by == "place" else f"{len(located)} provinces or foreign countries"
    notes = [f"Located {shown:,} of {counted(len(precisions), noun)}, in {areas}."]
    if rough:
        notes.append(
            f"Only roughly located: {rough:,} ({best['area']:,} in the middle of a wider area, "
            f"{best['parent']:,} at the town that the place belongs to)."
        )
    lost = ", ".join(spot.place for spot in [one for one in spots if one.latitude is None][:3])
    notes.append(f"Could not be located: {best[None]:,}" + f", as in {lost}" * bool(best[None]) + ".")
    notes += [f"No {subject.place} is given for {best['no place']:,}."] * bool(best["no place"])
    if (total := sum(spot.rows for spot in located)) > shown:
        notes.append(f"Some have several places, so the numbers add up to {total:,}.")
    notes += [f"Only where {' and '.join(map(str, question.where))}."] * bool(question.where)
    if question.period:
        whom = "Posts" if what == "posts" else "People with a post or a study"
        notes.append(f"{whom} in {question.period}, down to the grade “{question.grade}”.")
    notes += [f"{line}." for line in left_out_lines(left_out) if left_out]
    heading = subject.title + " by province" * (by == "province") if title is None else title
    return Map(graph, what, by, spots, notes, best[None], rough, heading, greyscale, inches)
