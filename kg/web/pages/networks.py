"""The interactive network, its downloads, and the passages behind a tie. All three are one `Graph.network`."""

import tempfile
import threading
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from starlette.requests import Request
from starlette.responses import Response

from kg.display import SEVERAL
from kg.pictures import ENDINGS as PICTURES
from kg.pictures.legend import Group, node_groups
from kg.problems import KgError, counted, one_of
from kg.questions.filters import GRADES
from kg.web.messages import without_folder
from kg.web.network_choices import KINDS, Choices, RankedNetwork, choices, filters_of, find
from kg.web.site import Page, Site, attachment
from kg.web.worker import Refusal

if TYPE_CHECKING:
    from kg.networks.excerpts import NetworkTie
    from kg.networks.results import Network

_DOWNLOADS = {"gexf": "GEXF", "graphml": "GraphML", "csv": "CSV of ties", "nodes.csv": "CSV of nodes"}
_PICTURES = {ending[1:]: ending[1:].upper() for ending in PICTURES}
_COLUMNS = ["from", "from>", "to", "to>", "grade", "weight", "through", "evidence", "evidence>"]
_PAINTING = threading.Lock()  # matplotlib's settings are shared by all threads


def _download(network: Network, chosen: Choices, ending: str) -> Response:
    ending = one_of("download", ending, _DOWNLOADS | _PICTURES)
    with tempfile.TemporaryDirectory(prefix="kg-") as folder, _PAINTING:
        if ending == "nodes.csv":
            file = network.save(Path(folder, "tables")) / ending
        else:
            file = network.save(Path(folder, f"network.{ending}"))
        content = file.read_text("utf-8").encode("utf-8-sig") if ending == "nodes.csv" else file.read_bytes()
    return attachment(content, f"{chosen.file_name}.{ending}")


def _through(tie: dict[str, Any]) -> str | None:
    if "grades" in tie:
        bodies = zip(tie["organizations"].split(SEVERAL), tie["grades"].split(SEVERAL), strict=False)
        return "; ".join(f"{body} ({grade})" for body, grade in sorted(bodies, key=lambda one: GRADES.index(one[1])))
    if "documents" in tie:
        return counted(len(tie["documents"].split(SEVERAL)), "document")
    return next((tie[name] for name in ("relation", "titles", "people") if name in tie), None)


def _row(page: Page, network: Network, tie: NetworkTie) -> list[Any]:
    ends = [cell for node in tie[:2] for cell in (network.label(node), f"/entity/{node}")]
    passages = page.address(ties_page=None, tie=f"{tie.source} {tie.target}")
    return [*ends, tie.data.get("grade"), tie.data.get("weight"), _through(tie.data), "passages", passages]


def _drawing(page: Page, found: RankedNetwork) -> dict[str, Any]:
    """What the script draws, and the key to it."""
    network, (shown, positions) = found.network, found.drawn
    if "color" in network.graph:
        groups = node_groups(network)
    else:
        is_person = {node: shown.nodes[node]["kind"] == "person" for node in shown}
        groups = {node: Group(0, "person") if is_person[node] else Group(1, "organisation or other") for node in shown}
    nodes = [
        {
            "data": {
                "id": node,
                "label": shown.label(node),
                "kind": shown.nodes[node]["kind"],
                "degree": network.degree(node),
                "color": groups[node].colour,
                "ego": node == network.graph.get("ego"),
            },
            "position": {"x": round(x * 1300) / 10, "y": round(-y * 1300) / 10},
        }
        for node, (x, y) in positions.items()
    ]
    edges = [
        {"data": {"source": one, "target": other, "grade": tie.get("grade", ""), "weight": tie.get("weight", 1)}}
        for one, other, tie in shown.edges(data=True)
    ]
    tie_address = page.address(ties_page=None, tie="")
    return {
        "drawing": {"nodes": nodes, "edges": edges, "directed": network.is_directed(), "tieAddress": tie_address},
        "legend": [(group.name, group.colour) for group in sorted({*groups.values()})],
        "grades": [grade for grade in GRADES if any(edge["data"]["grade"] == grade for edge in edges)],
    }


def _tie(page: Page, network: Network, chosen: Choices) -> Response:
    from kg.networks.evidence import grounds
    from kg.networks.results import claim_ids

    one, _, other = page.asked["tie"].partition(" ")
    if (data := network.get_edge_data(one, other)) is None:
        raise Refusal(404, "This network has no such tie. The graph may have been built again.")
    ties: Any = [*data.values()] if network.is_multigraph() else [data]
    ids = [id_ for tie in ties for id_ in claim_ids(tie)]
    page.values |= {"ends": [one, other], "documents": ties[0].get("documents", "").split(SEVERAL)}
    return page.render(
        "tie",
        chosen=chosen,
        meaning=network.graph["meaning"],
        ends=[(node, network.label(node)) for node in (one, other)],
        grade=ties[0].get("grade"),
        grounds=grounds(page.opened.path, chosen.kind, ids, chosen.period, chosen.roll_up),
        citations=page.opened.citations,
        mentions=None if ids else page.table("mentioned_together"),
    )


def _shown(page: Page, found: RankedNetwork) -> dict[str, Any]:
    network = found.network
    return {
        "network": network,
        "ties": page.listing("ties", _COLUMNS, found.ties, partial(_row, page, network)),
        "downloads": _DOWNLOADS | (_PICTURES if network.fits_a_picture else {}),
        **_drawing(page, found),
    }


def page(site: Site, request: Request) -> Response:
    """A network may take seconds, so other pages get the graph in the meantime."""
    notes: list[str] = []
    with site.opened() as opened:
        page, graph = Page(request, opened), site.graph
        takes = filters_of(page.asked.get("kind", KINDS[0]))
        form = {"kinds": KINDS, "takes": takes, "extent": page.rows("extent")[0], "fields": opened.field_names}
        try:
            chosen = choices(page, notes)
        except KgError as error:
            return page.render("network", **form, network=None, error=without_folder(str(error), graph))
    if chosen.grade not in (None, GRADES[-1]):  # the form shows the kind's own grade, if none was asked for
        page.asked["grade"] = str(chosen.grade)
    if chosen.ego:
        page.asked |= {"ego": chosen.ego.label, "ego_id": chosen.ego.id}
    try:
        found = find(graph, opened.version, chosen)
    except KgError as error:
        return page.render("network", **form, network=None, error=without_folder(str(error), graph))
    if ending := page.asked.get("download", "csv" if "csv" in page.asked and "tie" not in page.asked else None):
        return _download(found.network, chosen, ending)
    if "tie" in page.asked:
        with site.opened() as opened:
            return _tie(Page(request, opened), found.network, chosen)
    return page.render("network", **form, chosen=chosen, notes=notes, **_shown(page, found))
