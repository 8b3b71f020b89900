"""The interactive network. Its slider asks for each period anew, so the grades are those of `Graph.network`."""

from heapq import nlargest
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlencode

from starlette.requests import Request
from starlette.responses import Response

from kg.pictures.legend import legend_of
from kg.problems import KgError, left_out_lines, one_of
from kg.web.site import Page, Site, View

if TYPE_CHECKING:
    from kg.networks.results import Network
    from kg.questions.filters import Asked

KINDS = (
    "affiliation",
    "colleagues",
    "classmates",
    "organizations",
    "flows",
    "kinship",
    "relations",
    "hierarchy",
    "comentions",
)
MOST_NODES, MOST_TIES = 250, 2500
_MOST_COMPUTED, _MOST_IDS = 500_000, 200
_COLUMNS = ["from", "from>", "to", "to>", "grade", "weight", "through", "evidence", "evidence>"]


def _network(site: Site, view: View) -> "Network":
    from kg.networks import kinds

    name, years = one_of("kind", view.asked.get("kind", KINDS[0]), KINDS), (view.number("from"), view.number("until"))
    wished = {
        "period": years if any(years) else None,
        "grade": view.asked.get("grade"),
        "roll_up": "roll_up" in view.asked,
        "max_members": view.number("max_members"),
        "ego": view.asked.get("ego"),
        "radius": (2 if name == "affiliation" else 1) if "ego" in view.asked else None,
        "max_ties": _MOST_COMPUTED,
    }
    asked: Asked = {key: value for key, value in wished.items() if key in kinds.KINDS[name].takes}  # type: ignore[assignment]
    asked |= {"where": view.conditions(), "color": view.asked.get("color")}
    return kinds.network(site.graph, name, asked)


def _evidence(tie: dict[str, Any]) -> tuple[str, str]:
    from kg.networks.results import claim_ids

    if ids := claim_ids(tie):
        return "passages", "/evidence?" + urlencode({"ids": " ".join(ids[:_MOST_IDS])})
    return "document", "/document/" + quote(tie["documents"].split(" | ")[0], safe="")


def _drawing(network: "Network") -> dict[str, Any]:
    from kg.pictures.layout import layout

    shown = network.part(nlargest(MOST_NODES, network, network.degree))
    ties = nlargest(MOST_TIES, shown.edges(data=True), key=lambda tie: tie[2].get("weight", 1))
    nodes = [
        {
            "data": {
                "id": node,
                "label": shown.label(node),
                "kind": shown.nodes[node]["kind"],
                "degree": shown.degree(node),
                **({"color": shown.nodes[node]["color"]} if "color" in network.graph else {}),
            },
            "position": {"x": round(x * 130), "y": round(-y * 130)},
        }
        for node, (x, y) in layout(shown).items()
    ]
    edges = [
        {
            "data": {
                "id": f"tie-{number}",
                "source": a,
                "target": b,
                "grade": tie.get("grade", ""),
                "weight": tie.get("weight", 1),
                "href": _evidence(tie)[1],
            }
        }
        for number, (a, b, tie) in enumerate(ties)
    ]
    return {"nodes": nodes, "edges": edges, "directed": network.is_directed()}


def page(site: Site, request: Request) -> Response:
    view = View(request)
    with site.opened() as opened:
        extent = Page(request, opened).rows("extent")[0]
    try:
        network = _network(site, view)
    except KgError as error:
        return view.render("network", kinds=KINDS, extent=extent, network=None, notes=[str(error)])
    every = network.edges(data=True)
    whole = view.asked.get("csv") == "ties"
    listed = every if whole else nlargest(MOST_TIES, every, key=lambda tie: tie[2].get("weight", 1))
    rows = [
        (
            *(network.label(a), f"/entity/{a}", network.label(b), f"/entity/{b}", tie.get("grade"), tie.get("weight")),
            next(
                (tie[name] for name in ("relation", "organizations", "titles", "people", "documents") if name in tie),
                None,
            ),
            *_evidence(tie),
        )
        for a, b, tie in listed
    ]
    ties = view.listing("ties", _COLUMNS, rows)
    drawing, notes = _drawing(network), [str(network).split("\n")[1] + ".", *left_out_lines(network.left_out)]
    legend = legend_of(network) if "color" in network.graph else {}
    if len(drawing["nodes"]) < len(network) or len(drawing["edges"]) < network.size():
        notes.append(
            f"Only the {len(drawing['nodes'])} most tied nodes are drawn, "
            f"and {MOST_TIES:,} ties at most are listed. The CSV has all."
        )
    return view.render(
        "network", kinds=KINDS, extent=extent, network=network, notes=notes, ties=ties, drawing=drawing, legend=legend
    )
