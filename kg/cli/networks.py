"""Commands for networks, sequences and pictures."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import kg
from kg.cli.arguments import Color, Grade, GraphFile, Greyscale, Size, Title, Where
from kg.cli.printing import say
from kg.problems import KgError, counted, left_out_lines

if TYPE_CHECKING:
    from kg.questions.filters import Asked

_KINDS = (
    "property, affiliation, organizations, colleagues, classmates, places, flows, school-to-employer, kinship, "
    "relations, hierarchy or comentions."
)
Types = Annotated[list[str] | None, Option("--organization-type", help="Such as org.edu or busi. May be repeated.")]
Sources = Annotated[list[str] | None, Option("--source", help="A book, a newspaper or a document. May be repeated.")]
Claims = Annotated[str | None, Option(help="tenures, studies, degrees or all.")]
RollUp = Annotated[bool, Option("--roll-up", help="Count units as their parents.")]
Without = Annotated[list[str] | None, Option(metavar="NAME", help="A body to leave out. May be repeated.")]


def _table_file(path: Path) -> Path:
    if path.suffix.lower() != ".csv":
        raise KgError(f"This table is written as CSV. End the name {path.name} in .csv.")
    return path


def network(
    graph: GraphFile,
    kind: Annotated[str, Argument(metavar="KIND", help=_KINDS)],
    out: Annotated[Path, Argument(metavar="OUT", help=".graphml, .gexf, .csv, .png, .svg, .pdf, or a folder.")],
    period: Annotated[
        list[str] | None, Option(metavar="[NAME=]1912-1927", help="If repeated, each gets a file of its own.")
    ] = None,
    grade: Grade = None,
    organization_type: Types = None,
    source: Sources = None,
    claims: Claims = None,
    roll_up: RollUp = False,
    without: Without = None,
    where: Where = None,
    color: Color = None,
    largest_component: Annotated[
        bool, Option("--largest-component", help="Keep only the largest group of nodes that ties connect.")
    ] = False,
    max_members: Annotated[int | None, Option(help="Leave out bodies, or documents, with more people.")] = None,
    ego: Annotated[str | None, Option(metavar="NAME", help="Keep only those near this person or body.")] = None,
    radius: Annotated[int | None, Option(help="How many ties away from the ego. By default 1.")] = None,
    k: Annotated[int | None, Option("--k", help="For places: in how many institutions they may differ.")] = None,
    of: Annotated[list[str] | None, Option(help="For comentions: person, organization, place, event or work.")] = None,
    max_ties: Annotated[int | None, Option(help="A larger network is refused. By default 2,000,000.")] = None,
    metrics: Annotated[Path | None, Option(metavar="FILE.csv", help="Write centralities and communities too.")] = None,
    title: Title = None,
    greyscale: Greyscale = False,
    size: Size = None,
) -> None:
    """Write a network for Gephi or Cytoscape, or draw it.

    Example: kg network graph.duckdb colleagues colleagues.gexf --period 1912-1927
    """
    from kg.formats.tabular.spreadsheets import as_csv
    from kg.networks import files
    from kg.networks.metrics import COLUMNS, measure
    from kg.store import overwriting

    files.ending_of(out)
    metrics = metrics and _table_file(metrics)
    asked: Asked = {"grade": grade, "organization_type": organization_type, "source": source, "claims": claims}
    asked |= {"roll_up": roll_up, "without": without, "max_members": max_members, "ego": ego, "radius": radius}
    asked |= {
        "k": k,
        "of": of,
        "max_ties": max_ties,
        "where": where,
        "color": color,
        "largest_component": largest_component,
    }
    opened = kg.Graph(graph)
    found = opened.networks(kind, period, **asked) if period else {"": opened.network(kind, **asked)}
    outs = {
        name: out.with_stem(out.stem + "-" + re.sub(r"[^\w-]", "_", name)) if len(found) > 1 else out for name in found
    }
    for path in outs.values():
        files.check(path, graph)
        if metrics and metrics.resolve() == path.resolve():
            raise KgError(f"The network and its metrics would both be written to {metrics}. Give two names.")
    if metrics:
        overwriting.check(metrics, graph)
    for name, one in found.items():
        heading = f"{title}, {name}" if title and len(found) > 1 else title
        say(f"{one}\nWrote {one.save(outs[name], title=heading, greyscale=greyscale, size=size)}")
    if metrics:
        rows = ((*row, name)[: len(row) + bool(period)] for name, one in found.items() for row in measure(one, 0))
        overwriting.save(metrics, as_csv(COLUMNS + ["period"] * bool(period), rows), graph)
        say(f"Wrote {metrics}")


def sequences(
    graph: GraphFile,
    out: Annotated[Path, Argument(metavar="OUT.csv")],
    state: Annotated[
        str, Option(metavar="FIELD", help="Such as organization, sector, title or place.")
    ] = "organization",
    period: Annotated[str | None, Option(metavar="1912-1927")] = None,
    grade: Annotated[str | None, Option(help="certain, or possible to fill further years, marked with ?.")] = None,
    organization_type: Types = None,
    source: Sources = None,
    claims: Claims = None,
    roll_up: RollUp = False,
    without: Without = None,
    where: Where = None,
) -> None:
    """Write careers year by year, for TraMineR.

    Example: kg sequences graph.duckdb sequences.csv --state type
    """
    from kg.formats.tabular.spreadsheets import as_csv
    from kg.store import overwriting

    asked: Asked = {"period": period, "grade": grade, "organization_type": organization_type, "source": source}
    asked |= {"claims": claims, "roll_up": roll_up, "without": without, "where": where}
    table = kg.Graph(graph).sequences(state, **asked)
    rows = table.to_numpy(object, na_value="").tolist()
    overwriting.save(_table_file(out), as_csv(list(table.columns), rows), graph)
    say("\n".join([*left_out_lines(table.attrs["left_out"]), f"Wrote {counted(len(table), 'career')} to {out}"]))


def timeline(
    graph: GraphFile,
    person: Annotated[str, Argument(metavar="PERSON", help="Any name, or an id.")],
    out: Annotated[Path, Argument(metavar="OUT", help=".png, .svg or .pdf.")],
    color: Color = None,
    title: Title = None,
    greyscale: Greyscale = False,
    size: Size = None,
) -> None:
    """Draw a career.

    Example: kg timeline graph.duckdb 沈鶴汀 career.png
    """
    figure = kg.Graph(graph).person(person).timeline(color=color, title=title, greyscale=greyscale, size=size)
    say(f"Wrote {figure.save(out)}")
