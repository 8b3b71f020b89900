"""The map, with the counts of `Graph.map`."""

from starlette.requests import Request
from starlette.responses import Response

from kg.questions import maps
from kg.web.site import Site, View

_COLUMNS = [
    "place",
    "place>",
    "province",
    "country",
    "latitude",
    "longitude",
    "precision",
    "coordinates from",
    "people",
]


def page(site: Site, request: Request) -> Response:
    """Unless one is asked for, it shows the first kind of map that has something on it."""
    view = View(request)
    for what in [view.asked["what"]] if "what" in view.asked else maps.SUBJECTS:
        found = maps.locate(site.graph, what, view.asked.get("by", "place"), period=view.asked.get("period"))
        if found.located:
            break
    columns = _COLUMNS + ["posts"] * (found.what == "posts")
    rows = [
        (
            *(one.place, one.place_id and f"/entity/{one.place_id}", one.province, one.country),
            *(one.latitude, one.longitude, one.precision, one.point_from, one.persons, one.rows),
        )[: len(columns)]
        for one in found.spots
    ]
    return view.render(
        "map",
        found=found,
        subjects=sorted(maps.SUBJECTS, key=lambda one: one != found.what),
        levels=maps.LEVELS,
        points=[one._asdict() for one in found.located],
        places=view.listing("places", columns, rows),
    )
