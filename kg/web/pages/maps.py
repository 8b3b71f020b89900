"""The map, with the counts of `Graph.map`."""

from functools import lru_cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from kg.problems import KgError
from kg.questions import maps
from kg.web.messages import without_folder
from kg.web.site import Site, Visit

_WHEREABOUTS = ["province", "country", "latitude", "longitude", "precision", "coordinates from"]


@lru_cache(maxsize=16)
def _located(graph: Path, version: str, what: str, by: str, where: tuple[str, ...], period: str | None) -> maps.Map:
    """A map counts over the whole graph, so it is kept for the build."""
    return maps.locate(graph, what, by, where, period)


def page(site: Site, request: Request) -> Response:
    """Unless one is asked for, it shows the first kind of map that has something on it."""
    view = Visit(request)
    with site.opened() as opened:
        graph, form = site.graph, {"levels": maps.LEVELS, "fields": opened.field_names}
    filters = view.asked.get("by", "place"), tuple(view.conditions()), view.asked.get("period")
    try:
        for what in [view.asked["what"]] if "what" in view.asked else maps.SUBJECTS:
            if (found := _located(graph, opened.version, what, *filters)).located:
                break
    except KgError as error:
        return view.render(
            "map", 400, **form, subjects=maps.SUBJECTS, found=None, error=without_folder(str(error), graph)
        )
    counts = ["people", "posts"] if found.what == "posts" else ["people"]
    rows = [
        (
            *(one.place, one.place_id and f"/entity/{one.place_id}", *(one.persons, one.rows)[: len(counts)]),
            *(one.province, one.country, one.latitude, one.longitude, one.precision, one.point_from),
        )
        for one in found.spots
    ]
    return view.render(
        "map",
        found=found,
        subjects=sorted(maps.SUBJECTS, key=lambda one: one != found.what),
        **form,
        points=[one._asdict() for one in found.located],
        places=view.listing("places", ["place", "place>", *counts, *_WHEREABOUTS], rows),
    )
