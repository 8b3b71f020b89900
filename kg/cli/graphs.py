"""Commands that ask, write out or serve a graph."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import kg
from kg.cli.arguments import (
    Color,
    Columns,
    Config,
    Encoding,
    Format,
    Grade,
    GraphFile,
    Greyscale,
    NoText,
    Size,
    Title,
    Where,
    pairs_of,
)
from kg.cli.printing import LoadingLine, Output, progress_bar, say, show
from kg.graph import Answer

_EXPORT_FORMATS = "nt, ttl, jsonld, nq, rdf, void, graphml, gexf, cytoscape, neo4j, parquet, csv, xlsx, qs or deposit."
Saved = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Save as .csv or .xlsx, safe for Excel.")]


def _give(answer: Answer, format: Output, output: Path | None, graph: Path | None) -> None:
    if output:
        answer.save(output, graph)
        say(f"Wrote {output}")
    else:
        show(*answer, format)


def sql(
    graph: GraphFile,
    statement: Annotated[str, Argument(metavar="SQL")],
    format: Format = Output.table,
    output: Saved = None,
) -> None:
    """Ask in SQL.

    Example: kg sql graph.duckdb "SELECT person, title, organization, first_year FROM tenures"
    """
    with kg.Graph(graph).sql_rows(statement) as answer:
        _give(answer, format, output, graph)


def query(
    graph: Annotated[str, Argument(metavar="GRAPH|URL", help="A graph file, or a SPARQL endpoint.")],
    name: Annotated[str | None, Argument(metavar="[NAME|FILE.rq]", help="Leave out to list the queries.")] = None,
    parameters: Annotated[list[str] | None, Option("--parameter", "-p", metavar="KEY=VALUE")] = None,
    format: Format = Output.table,
    output: Saved = None,
) -> None:
    """Ask in SPARQL, with a ready-made query or your own.

    Example: kg query graph.duckdb career -p person=沈鶴汀
    """
    if name is None:
        from kg.sparql.library import ready_made

        rows = [(one.name, " ".join(one.parameters), one.question) for one in ready_made().values()]
        _give(Answer(["name", "parameters", "question"], iter(rows)), format, output, None)
    elif graph.startswith(("http://", "https://")):
        _give(kg.Endpoint(graph).query_rows(name, pairs_of("-p", parameters)), format, output, None)
    else:
        source = kg.Graph(graph)
        _give(source.query_rows(name, pairs_of("-p", parameters), progress=LoadingLine()), format, output, source.path)


def count(
    graph: GraphFile,
    what: Annotated[str, Argument(metavar="persons|careers|studies|relations")],
    by: Annotated[
        list[str] | None, Option(metavar="FIELD", help="A header of your tables, or a built-in field. May be repeated.")
    ] = None,
    where: Where = None,
    period: Annotated[str | None, Option(metavar="1912-1927")] = None,
    grade: Grade = None,
    format: Format = Output.table,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Save as .csv or .xlsx, or draw as .png, .svg or .pdf."),
    ] = None,
    color: Color = None,
    title: Title = None,
    greyscale: Greyscale = False,
    size: Size = None,
) -> None:
    """Count people, posts, studies or relations, as a ranking or a cross-tabulation.

    Example: kg count graph.duckdb careers --by sector --by decade
    """
    found = kg.Graph(graph).count_rows(
        what,
        by or (),
        where=where,
        period=period,
        grade=grade,
        out=output,
        color=color,
        title=title,
        greyscale=greyscale,
        size=size,
    )
    if output:
        say(f"Wrote {output}")
    else:
        show(found.columns, found.rows, format)
    say("\n".join(found.notes))


def export(
    graph: GraphFile,
    out: Annotated[Path, Argument(metavar="OUT", help="Its ending gives the format. Add .gz to compress.")],
    format: Annotated[str | None, Option(help=_EXPORT_FORMATS)] = None,
    gzip: Annotated[bool, Option("--gzip", help="Compress, and add .gz to the name.")] = False,
    profile: Annotated[str | None, Option(help="RDF in another model: crm, oa or nif.")] = None,
    table: Annotated[str | None, Option(help="Which table, for csv and xlsx.")] = None,
    no_text: NoText = False,
) -> None:
    """Write the graph in another format.

    Example: kg export graph.duckdb graph.ttl
    """
    say(f"Wrote {kg.Graph(graph).export(out, format, gzip=gzip, profile=profile, table=table, text=not no_text)}")


def serve(
    graph: GraphFile,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    timeout: Annotated[float, Option(min=0.1, max=86400, metavar="SECONDS", help="For one query.")] = 30,
    max_rows: Annotated[int, Option(min=1, help="A longer answer is refused, never cut.")] = 100_000,
    host: Annotated[str, Option(help="Where to listen. Any other opens the graph to the network.")] = "127.0.0.1",
    allow_host: Annotated[list[str] | None, Option(help="A further name by which it is reached.")] = None,
    allow_origin: Annotated[list[str] | None, Option(help="A site whose pages may read the graph.")] = None,
    review: Annotated[bool, Option("--review", help="Decide who is who in the pages.")] = False,
) -> None:
    """Serve pages to explore the graph, and a read-only SPARQL endpoint.

    Example: kg serve graph.duckdb --port 8000
    """
    kg.Graph(graph).serve(
        port,
        timeout=timeout,
        max_rows=max_rows,
        host=host,
        allow_hosts=allow_host or (),
        allow_origins=allow_origin or (),
        review=review,
        ready=lambda address: say(f"Serving {address} (SPARQL at {address}/sparql). Stop with Ctrl-C."),
        progress=LoadingLine(),
    )


def publish(
    graph: GraphFile,
    url: Annotated[str, Argument(metavar="URL", help="The store's Graph Store address.")],
    named_graph: Annotated[str | None, Option(metavar="IRI", help="In place of the default graph.")] = None,
    user: Annotated[str | None, Option(help="Its password is read from KG_PASSWORD.")] = None,
    no_text: NoText = False,
) -> None:
    """Load the graph into a triple store that you run.

    Example: kg publish graph.duckdb http://localhost:7878/store
    """
    say(f"Published to {kg.Graph(graph).publish(url, named_graph=named_graph, user=user, text=not no_text)}")


def review(
    graph: GraphFile,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="An .xlsx or .csv file.")] = Path(
        "review.xlsx"
    ),
    limit: Annotated[int, Option(min=1, help="The most rows of each sort.")] = 2000,
    encoding: Encoding = None,
) -> None:
    """Write who may be who to a sheet. Mark it, and the next build applies your decisions.

    Example: kg review graph.duckdb -o review.xlsx
    """
    say(kg.Graph(graph).review(output, limit=limit, encoding=encoding))


def link(
    graph: GraphFile,
    authority: Annotated[
        str, Option(metavar="FILE|wikidata", help="A table, a linked corpus, a Wikidata dump, or Wikidata online.")
    ],
    contact: Annotated[str | None, Option(help="Your e-mail address or web page, which Wikidata requires.")] = None,
    columns: Columns = None,
    config: Config = None,
    encoding: Encoding = None,
) -> None:
    """Propose links to Wikidata, MCBD or another authority.

    Example: kg link graph.duckdb --authority mcbd-persons.csv
    """
    with progress_bar() as progress:
        linked = kg.Graph(graph).link(
            authority,
            config=config,
            contact=contact,
            columns=pairs_of("--column", columns),
            encoding=encoding,
            progress=progress,
        )
    say(linked)
