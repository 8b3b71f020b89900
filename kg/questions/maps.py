"""Where people were born, came from or held posts, counted by place or by province."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Unpack

from kg.dates.years import PeriodLike
from kg.display import frame
from kg.formats.tabular.spreadsheets import as_csv
from kg.gazetteer import Context, Gazetteer
from kg.pictures import ENDINGS
from kg.pictures.style import Styled, is_picture, style_of
from kg.pictures.words import left_out_sentence
from kg.problems import KgError, counted, one_of
from kg.questions import counts
from kg.questions.charts import colours_of_units
from kg.questions.conditions import Where
from kg.questions.filters import only_where
from kg.saving import PathLike, as_path
from kg.store import database, overwriting

if TYPE_CHECKING:
    import pandas
    from duckdb import DuckDBPyConnection

    from kg.pictures.canvas import Picture


class MapKind(NamedTuple):
    title: str
    counted: str  # as `kg count` calls it
    field: str
    place: str


SUBJECTS = {
    "birth": MapKind("Birthplaces", "persons", "kg:birth_place_id", "birthplace"),
    "native": MapKind("Native places", "persons", "kg:native_place_id", "native place"),
    "posts": MapKind("Places of posts", "careers", "kg:place_id", "place"),
}
LEVELS = ("place", "province")
_CREDIT = "Places from GeoNames (CC BY 4.0), cpca and model-compiled lists, with the provinces of the Republic."
# A post that is in 浙江 by one source, and in 浙江定海 by another, is counted in 定海 alone.
_FINEST = """
WITH said AS (SELECT DISTINCT unit, person, by_0 AS place FROM kept),
nested AS MATERIALIZED (FROM nested_places()),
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
    styled: Styled
    color: str | None
    question: counts.CountQuestion
    members: dict[Spot, dict[int, str]]  # the people or posts of each spot, each with the id of its own place

    def __repr__(self) -> str:
        return "\n".join(self.notes)

    def _repr_png_(self) -> bytes | None:
        return self.draw()._repr_png_() if self.located else None

    @property
    def located(self) -> list[Spot]:
        return [spot for spot in self.spots if spot.latitude is not None]

    @property
    def noun(self) -> str:
        return self.question.noun

    @property
    def credit(self) -> str:
        linked = sorted({str(spot.point_from) for spot in self.located} - {"gazetteer"})
        return _CREDIT + f" Further coordinates: {', '.join(linked)}." * bool(linked)

    @property
    def table(self) -> pandas.DataFrame:
        return frame(Spot._fields, self.spots)

    def draw(self, *, color: str | None = None, **styled: Unpack[Styled]) -> Picture:
        """The options are those of `Graph.map`, and take the place of any that were given there."""
        from kg.pictures.map import Mark, draw

        color, styled = color or self.color, self.styled | styled
        colours = colours_of_units(self.graph, self.question, color) if color else {}
        marks = [
            Mark(
                label=one.place,
                latitude=one.latitude,
                longitude=one.longitude,
                number=one.rows,
                is_area=one.precision == "area" and self.by == "place",
                parts=Counter(map(colours.get, self.members[one].items())),
            )
            for one in self.spots
            if one.latitude is not None and one.longitude is not None
        ]
        if not marks:
            raise KgError(f"There is nothing to draw. {' '.join(self.notes)}")
        caption = [*self.notes, self.credit, "Coastlines from Natural Earth."]
        figure = draw(marks, self.noun, color, style_of(self.title, **styled), caption)
        figure.redraw = partial(self.draw, color=color, **styled)
        return figure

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

    def save(self, out: PathLike, *, color: str | None = None, **styled: Unpack[Styled]) -> Path:
        """Write .png, .svg, .pdf, .geojson or .csv. Only the last has the places that could not be located."""
        if is_picture(path := as_path(out), {"color": color, **styled}):
            overwriting.check(path, self.graph)
            return self.draw(color=color, **styled).save(path)
        if (ending := path.suffix.lower()) not in (".geojson", ".csv"):
            raise KgError(
                f"A map cannot be written as {path.name}. End the name in {', '.join(ENDINGS)}, .geojson or .csv."
            )
        overwriting.save(path, as_csv(Spot._fields, self.spots) if ending == ".csv" else self._geojson(), self.graph)
        return path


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


def _spots(connection: DuckDBPyConnection, by: str) -> tuple[dict[Spot, dict[int, str]], list[set[str | None]]]:
    """The rows of the map with their members, and for each person or post the precisions of its places, if any."""
    places = {spot.place_id or "": spot for spot in (Spot(*row) for row in connection.execute(_PLACES).fetchall())}
    places = _by_province(places) if by == "province" else places
    units, persons = defaultdict[Spot, dict[int, str]](dict), defaultdict[Spot, set[int]](set)
    precisions: dict[int, set[str | None]] = {}
    for unit, person, place in connection.execute(_FINEST).fetchall():
        own = precisions.setdefault(unit, set())
        if spot := places.get(place):
            units[spot][unit] = min(place, units[spot].get(unit, place))
            persons[spot].add(person)
            own.add(spot.precision)
    members = {spot._replace(persons=len(persons[spot]), rows=len(own)): own for spot, own in units.items()}
    return members, list(precisions.values())


def locate(
    graph: Path,
    what: str,
    by: str = "place",
    where: Where | None = None,
    period: PeriodLike | None = None,
    grade: str | None = None,
    color: str | None = None,
    **styled: Unpack[Styled],
) -> Map:
    what, by = one_of("map", what, SUBJECTS), one_of("level", by, LEVELS)
    subject = SUBJECTS[what]
    title = style_of(subject.title + " by province" * (by == "province"), **styled).title
    with database.opened(graph) as connection:
        question = counts.ask(connection, subject.counted, subject.field, where, period, grade)
        left_out = counts.left_out(connection, question, counts.tally(connection, question))
        caveat = counts.caveat(connection, question)
        members, precisions = _spots(connection, by)
    spots = sorted(members, key=lambda spot: (-spot.rows, spot.place, spot.place_id or ""))
    best = Counter(
        next((one for one in ("town", "parent", "area", None) if one in own), "no place") for own in precisions
    )
    noun, located = question.noun, [spot for spot in spots if spot.latitude is not None]
    shown, rough = best["town"] + best["parent"] + best["area"], (best["parent"] + best["area"]) * (by == "place")
    areas = counted(len(located), by)
    if by == "province":
        areas += " or foreign country" if len(located) == 1 else " or foreign countries"
    notes = [f"Located {shown:,} of {counted(len(precisions), noun)}, in {areas}."]
    if rough:
        ways = {"in the middle of a wider area": best["area"], "at the town that the place belongs to": best["parent"]}
        each = ", ".join(f"{number:,} {way}" for way, number in ways.items() if number)
        notes.append(f"Only roughly located: {rough:,} ({each}).")
    lost = ", ".join(spot.place for spot in [one for one in spots if one.latitude is None][:3])
    notes.append(f"Could not be located: {best[None]:,}" + f", as in {lost}" * bool(best[None]) + ".")
    notes += [f"No {subject.place} is given for {best['no place']:,}."] * bool(best["no place"])
    if (total := sum(spot.rows for spot in located)) > shown:
        notes.append(f"Some have several places, so the numbers add up to {total:,}.")
    notes.append(only_where(question.where))
    if question.period:
        whom = "Posts" if what == "posts" else "People with a post or a study"
        notes.append(f"{whom} in {question.period}, down to the grade “{question.grade}”.")
    notes += [left_out_sentence(left_out) * bool(left_out), caveat]
    return Map(
        graph=graph,
        what=what,
        by=by,
        spots=spots,
        notes=[*filter(None, notes)],
        unlocated=best[None],
        rough=rough,
        title=title,
        styled=styled,
        color=color,
        question=question,
        members=members,
    )
