"""The kinds of network. Each leaves the views `points` and `ties`, and counts what it left out."""

import warnings
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import networkx
import pyarrow

from kg.export.property_graph import define_views
from kg.networks import attributes, handover
from kg.networks.results import FLOWS, DirectedNetwork, Network, PropertyNetwork
from kg.pictures.words import value_name
from kg.problems import KgError, counted, one_of
from kg.questions import conditions, filters, repeats
from kg.questions.lookup import KINDS as ENTITY_KINDS
from kg.questions.selection import Selection
from kg.store import database
from kg.store.kinds import STUDY, TENURE

_FEWER_PEOPLE = (
    "Leave out large bodies with max_members (--max-members 500) or without (--without NAME), "
    "give a period, or ask for affiliation, which has one tie for each person in a body."
)
_CLAIMS_IN_WORDS = {"tenures": "posts", "studies": "studies", "degrees": "degrees", "all": "posts and studies"}
_GRADES_IN_WORDS = {
    "certain": "Only what the years in the sources make certain.",
    "possible": "Only what the years in the sources make certain or possible.",
    "undated": "What has no date is included.",
}
_PAIRS_LEFT_OUT = ["", "that only possibly overlapped", "whose overlap is undated", "that cannot have overlapped"]


def _refuse_too_many(selection: Selection, groups: str, way_on: str) -> None:
    """`groups` selects a label and a size for each group whose members would all be tied to each other."""
    sized = f"SELECT *, sum(size * (size - 1) // 2) OVER () FROM ({groups}) AS _(label, size) ORDER BY 2 DESC, 1"
    largest = selection.rows(f"{sized} LIMIT 3")
    if largest and (ties := largest[0][2]) > selection.filters.max_ties:
        raise KgError(
            f"This network could have {ties:,} ties, and the limit is {selection.filters.max_ties:,}. "
            f"The largest groups are {', '.join(f'{label} ({size:,})' for label, size, _ in largest)}. {way_on} "
            "Or raise max_ties (--max-ties): a million ties take about 1 GB."
        )


def _property(selection: Selection) -> None:
    selection.choose_claims()
    define_views(selection.connection)
    selection.run("questions/relations")
    selection.run("networks/steps/property")
    selection.apply_where()
    selection.count("claims")
    [(selection.left_out["facts and mentions from other sources"],)] = selection.rows(
        "SELECT count(*) FROM edges ANTI JOIN chosen USING (id) WHERE NOT from_chosen_source(document)"
    )


def _affiliation(selection: Selection) -> None:
    selection.choose_claims()
    selection.count("claims")
    selection.run("networks/steps/affiliation")


def _organizations(selection: Selection) -> None:
    selection.choose_claims()
    selection.count("claims")
    _refuse_too_many(
        selection,
        "SELECT any_value(label), count(*) FROM memberships JOIN entities ON entity_id = person_id GROUP BY person_id",
        "Give a period, a source or an organization_type.",
    )
    selection.run("networks/steps/organizations")


def _near_ego(selection: Selection) -> None:
    """Keep only the people whom shared bodies bring within reach, before any pairs are made."""
    selection.rows("CREATE TEMP TABLE near AS SELECT ? AS person_id", selection.ego)
    for _ in range(selection.filters.radius):
        [(added,)] = selection.rows(
            "INSERT INTO near SELECT person_id FROM kept"
            " WHERE body IN (SELECT body FROM kept SEMI JOIN near USING (person_id)) EXCEPT FROM near"
        )
        if not added:
            break
    selection.leave_out("outside the ego network", "person_id NOT IN (FROM near)")


def _overlaps(selection: Selection) -> None:
    selection.choose_claims()
    if selection.ego:
        _near_ego(selection)
    selection.count("claims")
    selection.run("networks/steps/spells")
    _refuse_too_many(selection, "SELECT any_value(label), count(*) FROM spells GROUP BY body", _FEWER_PEOPLE)
    selection.run("networks/steps/overlaps")
    for grade, number in selection.rows(
        "SELECT best, count(*) FROM pairs WHERE best > getvariable('weakest') GROUP BY 1"
    ):
        selection.left_out[f"pairs {_PAIRS_LEFT_OUT[grade]}"] = number


def _places(selection: Selection) -> None:
    selection.choose_claims()
    selection.count("claims")
    selection.run("networks/steps/places")
    sizes = "SELECT any_value(label), count(*) FROM holdings JOIN entities ON entity_id = body GROUP BY body"
    _refuse_too_many(selection, sizes, _FEWER_PEOPLE)
    if selection.filters.k:
        _widen_places(selection)
        _refuse_too_many(selection, sizes, f"Give a smaller k. {_FEWER_PEOPLE}")


def _widen_places(selection: Selection) -> None:
    """A k-place is a largest group of places of which any two share an institution and differ in at most k."""
    alike: networkx.Graph[int] = networkx.Graph()
    alike.add_nodes_from(place for (place,) in selection.rows("SELECT place FROM places"))
    alike.add_edges_from(
        selection.rows(
            "SELECT a.place, b.place FROM holdings a JOIN holdings b USING (body) WHERE a.place < b.place"
            " GROUP BY a.place, b.place, a.size, b.size HAVING a.size + b.size - 2 * count(*) <= ?",
            selection.filters.k,
        )
    )
    most = 20 * len(alike)
    if len(groups := list(islice(networkx.find_cliques(alike), most + 1))) > most:
        raise KgError(f"With k={selection.filters.k} there are over {most:,} k-places. Give a smaller k.")
    selection.connection.register(
        "groups", pyarrow.table({"group": pyarrow.array(groups, pyarrow.list_(pyarrow.int64()))})
    )
    selection.run("networks/steps/k_places")


def _dated_steps(selection: Selection) -> None:
    selection.leave_out("with no first year", "first_year ISNULL")
    selection.run("questions/moves")


def _first_posts(selection: Selection) -> None:
    selection.run("networks/steps/first_posts")
    if selection.filters.grade == "undated":
        return
    selection.leave_out(
        "in moves whose order is not known, for lack of years",
        "id IN (SELECT unnest([one, other]) FROM moves WHERE undated) "
        "AND id NOT IN (SELECT unnest([one, other]) FROM moves WHERE NOT undated)",
    )
    if selection.rows("SELECT bool_and(undated) FROM moves") == [(True,)]:
        warnings.warn(
            "Nobody has both a dated study and a later dated post. To take each person's studies as coming before "
            "their posts, give the grade undated (--grade undated).",
            stacklevel=6,
        )
    selection.rows("DELETE FROM moves WHERE undated")


def _flows(selection: Selection, find_moves: Callable[[Selection], None] = _dated_steps) -> None:
    # The period and the grade are those of the move, so what was left may lie before the period.
    first, last = selection.filters.period or (None, None)
    selection.rows('SET VARIABLE "first" = NULL::INTEGER; SET VARIABLE "last" = NULL::INTEGER')
    selection.rows("SET VARIABLE weakest = ?::TINYINT", filters.GRADES.index("undated"))
    selection.choose_claims()
    find_moves(selection)
    selection.run("networks/steps/flows")
    selection.leave_out("that are no step of a move", "id NOT IN (SELECT unnest([one, other]) FROM moves)")
    if selection.filters.period:
        selection.rows("DELETE FROM moves WHERE year ISNULL OR year < ?::INTEGER OR year > ?::INTEGER", first, last)
    selection.leave_out("in moves outside the period", "id NOT IN (SELECT unnest([one, other]) FROM moves)")
    selection.count("claims")


def _relations(selection: Selection, condition: str = "true") -> None:
    selection.run("questions/relations")
    selection.rows(f"CREATE TEMP TABLE chosen AS FROM graded_relations WHERE {condition}")
    selection.apply_where()
    selection.leave_out("whose two ends are now one entity", "subject_id = object_id")
    selection.count("claims")
    selection.run("networks/steps/relations")


def _hierarchy(selection: Selection) -> None:
    selection.run("networks/steps/hierarchy")
    for one in selection.where:
        selection.leave_out(one.failure, f"source NOT IN ({one.entities()})")
    selection.count("facts")


def _comentions(selection: Selection) -> None:
    kinds = [one_of("kind of entity", kind, ENTITY_KINDS) for kind in selection.filters.of]
    selection.rows('SET VARIABLE "of" = ?', kinds)
    selection.rows(f"CREATE TEMP TABLE wanted_entities AS {conditions.entities_meeting(selection.where)}")
    selection.run("networks/steps/comentions")
    [(selection.left_out["entities that do not meet the conditions"],)] = selection.rows(
        "SELECT count(*) FROM entities ANTI JOIN wanted_entities USING (entity_id) WHERE kind IN getvariable('of')"
    )
    sizes = "SELECT document, count(*) AS size FROM appearances GROUP BY 1"
    if (most := selection.filters.max_members) is not None:
        selection.leave_out(
            f"with more than {most:,} names", f"document IN (SELECT document FROM ({sizes}) WHERE size > ?)", most
        )
    selection.count("documents")
    _refuse_too_many(
        selection, sizes, "Leave out long lists of names with max_members (--max-members 50), or give a period."
    )


class Kind(NamedTuple):
    select: Callable[[Selection], None]
    takes: tuple[str, ...]
    meaning: str
    claims: str = "all"
    result: type[Network] = Network
    grade: str = "undated"


_EGO = ("ego", "radius")
_BODIES = ("period", "organization_type", "source", "roll_up", "without", "max_members")
_PAIRS = (*_BODIES, "grade", "max_ties")
_TIES = ("period", "grade", "source", *_EGO)
KINDS = {
    "property": Kind(
        _property,
        ("period", "grade", "organization_type", "source", *_EGO),
        "the whole typed graph",
        result=PropertyNetwork,
    ),
    "affiliation": Kind(_affiliation, (*_BODIES, "grade", "claims", *_EGO), "people and their organisations"),
    "organizations": Kind(_organizations, (*_PAIRS, "claims", *_EGO), "bodies that share people"),
    "colleagues": Kind(
        _overlaps, (*_PAIRS, *_EGO), "people who may have served in a body at the same time", TENURE.view
    ),
    "classmates": Kind(
        _overlaps, (*_PAIRS, *_EGO), "people who may have been at a school at the same time", STUDY.view
    ),
    "places": Kind(_places, (*_PAIRS, "claims", "k"), "groups of people with the same set of institutions"),
    "flows": Kind(
        _flows, (*_BODIES, "claims", *_EGO), "moves from one institution to the next", TENURE.view, DirectedNetwork
    ),
    "school-to-employer": Kind(
        partial(_flows, find_moves=_first_posts),
        (*_BODIES, "grade", *_EGO),
        "moves from each school of a person to their first dated post after it",
        result=DirectedNetwork,
        grade="certain",
    ),
    "kinship": Kind(
        partial(_relations, condition="kinship"), _TIES, "people and their relatives", result=PropertyNetwork
    ),
    "relations": Kind(_relations, _TIES, "every stated tie but posts and studies", result=PropertyNetwork),
    "hierarchy": Kind(
        _hierarchy, ("organization_type", "source", *_EGO), "units and their parents", result=DirectedNetwork
    ),
    "comentions": Kind(
        _comentions,
        ("period", "grade", "source", "max_members", "of", "max_ties", *_EGO),
        "co-occurrence in a document, which is not a relationship",
    ),
}


def _keep_near(network: Network, selection: Selection) -> None:
    if selection.ego not in network:
        near = {}
    else:
        undirected = network.to_undirected(as_view=True)
        near = networkx.single_source_shortest_path_length(undirected, selection.ego, selection.filters.radius)
    far = [node for node in network if node not in near]
    network.remove_nodes_from(far)
    network.graph["ego"] = selection.ego
    selection.left_out["nodes outside the ego network"] = len(far)


def _keep_largest(network: Network, selection: Selection) -> None:
    largest = max(networkx.connected_components(network.to_undirected(as_view=True)), key=len, default=set())
    others = [node for node in network if node not in largest]
    network.remove_nodes_from(others)
    selection.left_out["nodes outside the largest component"] = len(others)


def _filters_in_words(selection: Selection, kind: Kind) -> str:
    """For a caption."""
    chosen = selection.filters

    def names(variable: str) -> str:
        found = selection.rows(f"SELECT label FROM entities WHERE entity_id IN getvariable('{variable}') ORDER BY 1")
        return ", ".join(label for (label,) in found)

    types = selection.rows("SELECT unnest(getvariable('types'))")
    ego = selection.rows("SELECT label FROM entities WHERE entity_id = ?", selection.ego)
    said = [
        chosen.period and f"In {chosen.period}.",
        "grade" in kind.takes and _GRADES_IN_WORDS[chosen.grade],
        kind.grade != chosen.grade == "undated" and "Where years are missing, the order of a move is assumed.",
        "claims" in kind.takes and f"Made from {_CLAIMS_IN_WORDS[chosen.claims]}.",
        types and f"Only bodies of the type {' or '.join(value_name('type', one) for (one,) in types)}.",
        chosen.source and f"Only from {', '.join(chosen.source)}.",
        filters.only_where(selection.where),
        chosen.without and f"Without {names('without')}.",
        chosen.roll_up and "Units count as their parents.",
        chosen.max_members is not None and f"Only groups of at most {chosen.max_members:,}.",
        chosen.k and f"Places may differ in {counted(chosen.k, 'institution')}.",
        "of" in kind.takes and f"Names of the kind {' or '.join(chosen.of)}.",
        ego and f"Within {counted(chosen.radius, 'tie')} of {ego[0][0]}.",
        chosen.largest_component and "Only the largest component.",
    ]
    return " ".join(one for one in said if one and isinstance(one, str))


def _caveat(network: Network, selection: Selection) -> str:
    """On the posts and studies of the people and bodies that are left in the network."""
    people, bodies = list[str](), list[str]()
    for node, data in network.nodes(data=True):
        if data["kind"] == "group":
            people += data["person_ids"].split()
        else:
            (people if data["kind"] == "person" else bodies).append(node)
    claims = "SELECT id AS claim_id, body FROM kept WHERE true"
    for column, ids in {"person_id": people, "body": bodies}.items():
        if ids:
            selection.connection.register(f"shown_{column}", pyarrow.table({"id": ids}))
            claims += f" AND {column} IN (FROM shown_{column})"
    return repeats.caveat(selection.connection, claims, by_body=True) if network else ""


def _list_degrees(network: Network, selection: Selection) -> None:
    degrees = {id_ for (id_,) in selection.rows("SELECT degree_id FROM degrees")}
    for *_, tie in network.edges(data=True):
        if own := [id_ for id_ in tie["studies"].split() if id_ in degrees]:
            tie["degrees"] = " ".join(own)


def network(graph: Path, name: str, asked: filters.Asked) -> Network:
    kind = KINDS[name := one_of("kind of network", name, KINDS)]
    takes = (*kind.takes, "where", "color", "largest_component")
    chosen = filters.checked(name, asked, takes, kind.claims, kind.grade)
    with database.opened(graph) as connection:
        selection = Selection(connection, chosen)
        colour = selection.fields.find(chosen.color) if chosen.color else None
        kind.select(selection)
        result = handover.fill(kind.result(), connection, {"ids": kind.claims})
        if kind.claims == STUDY.view:
            _list_degrees(result, selection)
        if selection.ego:
            _keep_near(result, selection)
        if chosen.largest_component:
            _keep_largest(result, selection)
        if name != "property":  # whose views have the variables already
            attributes.describe_nodes(result, selection)
        if name in ("affiliation", "kinship", "relations"):
            attributes.describe_ties(result, selection)
        if colour:
            attributes.colour(result, selection, colour, by_claims=name not in ("hierarchy", "comentions"))
            if name in FLOWS:
                attributes.colour_moves(result, selection, colour)
        result.graph["filters"] = _filters_in_words(selection, kind)
        if "roll_up" in kind.takes:  # those that are made of posts and studies
            result.graph["caveat"] = _caveat(result, selection)
    result.made_from(graph, takes)
    result.describe(name, kind.meaning, chosen.period, selection.left_out)
    return result
