"""networkx graphs that also know what they left out and where their ties come from."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from heapq import nlargest
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import networkx

from kg import display
from kg.dates.years import Years
from kg.networks import files
from kg.pictures.style import Styled, is_picture, style_of
from kg.pictures.words import left_out_sentence
from kg.problems import KgError, counted, left_out_lines
from kg.questions.lookup import GraphDirectory, candidates
from kg.saving import PathLike, as_path
from kg.store import database
from kg.store.kinds import KINDS, edge_type

if TYPE_CHECKING:
    import pandas

    from kg.pictures.canvas import Picture


# The kinds that are made of moves and drawn as bands, with the heads of their two sides.
FLOWS = {"flows": ("Body left", "Body joined"), "school-to-employer": ("School", "First employer")}
_MOST_NODES_DRAWN, _MOST_TIES_DRAWN = 2000, 50_000
# A period alone would keep all that has no date, so it is not among these.
_NARROWING = {
    "grade": "--grade certain (and a --period)",
    "claims": "--claims studies",
    "ego": "--ego NAME",
    "where": "--where FIELD=VALUE",
}
_EVIDENCE = f"""
SELECT {edge_type()} AS type, subject AS person, title, object AS organization, first_year, last_year, date_text,
       document, passage, claim_id AS id
FROM claims WHERE id IN ? ORDER BY organization, person, first_year, id
"""


def claim_ids(tie: Mapping[str, Any]) -> list[str]:
    """The ids of the claims that a tie rests on."""
    return [id_ for kind in KINDS.values() for id_ in tie.get(kind.view, "").split()]


class Network(networkx.Graph):  # type: ignore[type-arg]
    """A `networkx.Graph` whose nodes are entity ids, each with a `label`."""

    _file: Path | None = None
    _takes: Sequence[str] = ("where",)

    def made_from(self, file: Path, takes: Sequence[str]) -> None:
        """Note the graph file, and the filters that this kind of network takes."""
        self._file, self._takes = file, takes

    def describe(self, kind: str, meaning: str, period: Years | None, left_out: Mapping[str, int]) -> None:
        """Everything in `graph` is text, so that networkx can write it."""
        counts = {reason: number for reason, number in sorted(left_out.items()) if number}
        name = f"{kind}, {period}" if period else kind
        self.graph.update(name=name, kind=kind, meaning=meaning, left_out=json.dumps(counts, ensure_ascii=False))

    @property
    def left_out(self) -> dict[str, int]:
        """How many records were left out, for each reason."""
        return dict(json.loads(self.graph.get("left_out", "{}")))

    @property
    def notes(self) -> list[str]:
        """What was left out, and what may count twice."""
        return [*left_out_lines(self.left_out), *filter(None, [self.graph.get("caveat")])]

    def _lines(self) -> list[str]:
        size = f"{counted(len(self), 'node')}, {counted(self.number_of_edges(), 'tie')}"
        return [f"{self.name}: {self.graph.get('meaning', '')}", size, *self.notes]

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    __str__ = __repr__

    def _repr_html_(self) -> str:
        title, *notes = self._lines()
        busiest = nlargest(5, self.degree, key=lambda pair: pair[1])
        return display.card(title, notes, ["most tied", "ties"], [(self.label(node), ties) for node, ties in busiest])

    def label(self, node: str) -> str:
        return str(self.nodes[node].get("label", node))

    def node(self, name: str) -> str:
        """The node with this id or label, or else with any name that the graph knows it by."""
        found = [name] if name in self else [node for node in self if self.label(node) == name]
        if not found and self._file:
            with database.opened(self._file) as connection:
                found = [one.id for one in candidates(GraphDirectory(connection), name) if one.id in self]
        if len(found) != 1:
            raise KgError(f"{len(found)} nodes are called “{name}”. Give an id{': ' * bool(found)}{', '.join(found)}.")
        return found[0]

    def evidence(self, one: str, other: str) -> pandas.DataFrame:
        """The claims behind the tie between two nodes, each given by id or label, with their passages."""
        data: Any = self.get_edge_data(self.node(one), self.node(other))
        if data is None:
            raise KgError(f"There is no tie from {one} to {other}.")
        if self._file is None:
            raise KgError("A copy does not know its graph file. Ask the network that Graph.network() returned.")
        ids = (
            [id_ for key, tie in data.items() for id_ in (key, *claim_ids(tie))]
            if self.is_multigraph()
            else claim_ids(data)
        )
        with database.opened(self._file) as connection:
            result = connection.execute(_EVIDENCE, [ids])
            return display.frame([column[0] for column in result.description], result.fetchall())

    def metrics(self, *, seed: int = 0) -> pandas.DataFrame:
        """Degree, betweenness and eigenvector centrality, cutpoints and Louvain communities, a row for each node."""
        from kg.networks import metrics

        return display.frame(metrics.COLUMNS, metrics.measure(self, seed))

    @property
    def fits_a_picture(self) -> bool:
        return len(self) <= _MOST_NODES_DRAWN and self.number_of_edges() <= _MOST_TIES_DRAWN

    def draw(self, *, labels: int | None = None, seed: int = 0, **styled: Unpack[Styled]) -> Picture:
        """A picture, in which the `labels` nodes with most ties are named. Flows are drawn as bands.

        `title`, `greyscale` and `size` are as for any figure.
        """
        from kg.pictures import flows, network

        title, meaning = (text[:1].upper() + text[1:] for text in (self.name, self.graph.get("meaning", "")))
        style = style_of(title.replace("-to-", " to "), **styled)
        notes = [meaning, self.graph.get("filters", ""), left_out_sentence(self.left_out), self.graph.get("caveat", "")]
        heads = FLOWS.get(self.graph.get("kind", ""))
        if heads and isinstance(self, networkx.DiGraph) and self.number_of_edges():
            figure = flows.draw(self, style, notes, labels, heads)
        elif self.fits_a_picture:
            figure = network.draw(self, style, notes, labels, seed)
        else:
            ways = " or ".join(way for name, way in _NARROWING.items() if name in self._takes)
            raise KgError(
                f"{len(self):,} nodes and {self.number_of_edges():,} ties are too many for a picture, which takes "
                f"{_MOST_NODES_DRAWN:,} and {_MOST_TIES_DRAWN:,}. Keep fewer with {ways}. Or save as .gexf for Gephi."
            )
        figure.redraw = partial(self.draw, labels=labels, seed=seed, **styled)
        return figure

    def save(self, out: PathLike, **styled: Unpack[Styled]) -> Path:
        """Write .graphml, .gexf, a .csv of ties, a picture (.png, .svg, .pdf), or with no ending Cytoscape's tables.

        A picture takes `title`, `greyscale` and `size`.
        """
        files.ending_of(path := as_path(out))
        return self.draw(**styled).save(path) if is_picture(path, styled) else files.save(self, path, self._file)


class DirectedNetwork(Network, networkx.DiGraph):  # type: ignore[type-arg]
    """The same, as a `networkx.DiGraph`."""


class PropertyNetwork(Network, networkx.MultiDiGraph):  # type: ignore[type-arg]
    """The same, as a `networkx.MultiDiGraph` whose keys are the ids of claims and facts."""
