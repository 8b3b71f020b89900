"""Fields as attributes of a network's nodes and ties, and as the colour of its nodes."""

import json
from collections import defaultdict
from typing import Any

from kg.display import SEVERAL
from kg.export.attributes import attribute_name, headers
from kg.networks.results import Network, claim_ids
from kg.pictures.legend import node_groups
from kg.questions.fields import Field
from kg.questions.selection import Selection

_OF_NODES = ("sector", "birth_place", "birth_province", "native_place", "native_province", "province")


def _values(selection: Selection, pairs: str) -> dict[str, list[str]]:
    found = selection.rows(f"SELECT id, list_sort(list(DISTINCT value::VARCHAR)) FROM ({pairs}) GROUP BY id")
    return dict(found)


def _set(network: Network, name: str, values: dict[str, list[str]]) -> None:
    for node in values.keys() & network.nodes:
        network.nodes[node][name] = SEVERAL.join(values[node])


def describe_nodes(network: Network, selection: Selection) -> None:
    own = headers(selection.connection, of_claims=False)
    taken = {name for _, data in network.nodes(data=True) for name in data}
    for name in [*(one for one in _OF_NODES if one not in map(str.lower, own)), *own]:
        _set(network, attribute_name(name, taken), _values(selection, selection.fields.find(name).of_owners()))


def describe_ties(network: Network, selection: Selection) -> None:
    """For networks in which a tie stands for claims about its own two ends."""
    if not (own := headers(selection.connection, of_claims=True)):
        return
    taken = {name for *_, tie in network.edges(data=True) for name in tie}
    ties_of: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for *_, tie in network.edges(data=True):
        for id_ in dict.fromkeys(claim_ids(tie)):
            ties_of[id_].append(tie)
    for header in own:
        name = attribute_name(header, taken)
        values = "SELECT owner_id, value FROM variables WHERE owner = 'claim' AND lower(name) = lower(?) ORDER BY 2"
        for id_, value in selection.rows(values, header):
            for tie in ties_of.get(id_, ()):
                if value not in (present := tie[name].split(SEVERAL) if name in tie else []):
                    tie[name] = SEVERAL.join([*present, value])


def colour(network: Network, selection: Selection, field: Field, by_claims: bool) -> None:
    """Nodes take their own values. If none has any, they take those of their claims in this network."""
    values = _values(selection, field.of_owners())
    if not values.keys() & network.nodes:
        claims = "(FROM claims WHERE claim_id IN (SELECT id FROM chosen WHERE reason ISNULL))"
        values = _values(selection, field.through_claims(claims if by_claims else "claims"))
    shown = {node: SEVERAL.join(values[node]) for node in network if node in values}
    present = {name.lower(): name for _, data in network.nodes(data=True) for name in data}
    name = present.get(field.name.lower(), field.name)
    if any(data[name] != shown.get(node) for node, data in network.nodes(data=True) if name in data):
        name = attribute_name(field.name, present)
    _set(network, name, values)
    network.graph["color"] = name
    for node, group in node_groups(network).items():
        network.nodes[node]["color"] = group.colour


def colour_moves(network: Network, selection: Selection, field: Field) -> None:
    """Divide each flow by the values of the posts joined or, if those have none, by those of what was left."""
    selection.rows(f"CREATE TEMP TABLE valued AS SELECT id, value::VARCHAR AS value FROM ({field.of_claims()})")
    end = "other" if selection.rows("FROM moves SEMI JOIN valued ON id = other LIMIT 1") else "one"
    movers = f"""
        SELECT source, target, in_order(list(value), ?) AS value FROM moves LEFT JOIN valued ON id = {end}
        GROUP BY source, target, person_id
    """
    parts = defaultdict[tuple[str, str], list[Any]](list)
    for source, target, *part in selection.rows(
        f"SELECT *, count(*) FROM ({movers}) GROUP BY ALL ORDER BY ALL", SEVERAL
    ):
        parts[source, target].append(part)
    for source, target, tie in network.edges(data=True):
        tie["moves_by_color"] = json.dumps(parts[source, target], ensure_ascii=False)
