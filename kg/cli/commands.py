"""The commands and their options."""

import datetime
import warnings
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import kg
from kg.cli.printing import Output, harmless, progress_bar, say, show
from kg.problems import KgError

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)

Inputs = Annotated[list[Path], Argument(metavar="INPUT...", help="Files, folders or zips.")]
GraphFile = Annotated[Path, Argument(metavar="GRAPH", help="A file that `kg build` wrote.")]
Config = Annotated[Path | None, Option(help="Settings. By default the kg.toml in the input or the working folder.")]
Encoding = Annotated[str | None, Option(help="Of files that are not Unicode: gb18030, big5, cp1252…")]
Columns = Annotated[list[str] | None, Option("--column", metavar="FIELD=HEADER", help="What a table's column holds.")]
NoText = Annotated[bool, Option("--no-text", help="Leave out the sources' text, which is often licensed.")]
_EXPORT_FORMATS = "nt, ttl, jsonld, nq, rdf, void, graphml, gexf, cytoscape, neo4j, parquet, csv, xlsx or qs."
Format = Annotated[Output, Option(case_sensitive=False, help="How to print the rows.")]


def _pairs(option: str, pairs: list[str] | None) -> dict[str, str]:
    for pair in pairs or []:
        if "=" not in pair:
            raise KgError(f"{option} takes KEY=VALUE, and “{pair}” has no “=”.")
    return {key.strip(): value for key, _, value in (pair.partition("=") for pair in pairs or [])}


def _version(wanted: bool) -> None:
    if wanted:
        print(f"histkg {kg.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    """Turn annotated historical sources into a graph, and ask it who held which post, where and when."""


@app.command()
def build(
    inputs: Inputs,
    output: Annotated[Path, Option("--output", "-o", metavar="GRAPH", help="The file to write.")] = Path(
        "graph.duckdb"
    ),
    config: Config = None,
    columns: Columns = None,
    encoding: Encoding = None,
    strict: Annotated[bool, Option("--strict", help="Stop at the first error, and write nothing.")] = False,
) -> None:
    """Build a graph from annotations.

    Example: kg build examples/whos-who -o graph.duckdb
    """
    with progress_bar() as progress, warnings.catch_warnings(action="ignore", category=kg.IncompleteGraph):
        report = kg.build(
            inputs,
            output,
            config=config,
            columns=_pairs("--column", columns),
            encoding=encoding,
            strict=strict,
            progress=progress,
        ).report
    say(report)
    if report and report.unread:
        raise typer.Exit(1)


@app.command()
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


@app.command()
def serve(
    graph: GraphFile,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    timeout: Annotated[float, Option(min=0.1, max=86400, metavar="SECONDS", help="For one query.")] = 30,
    max_rows: Annotated[int, Option(min=1, help="A longer answer is refused, never cut.")] = 100_000,
    host: Annotated[str, Option(help="Where to listen. Any other opens the graph to the network.")] = "127.0.0.1",
    allow_host: Annotated[list[str] | None, Option(help="A further name by which it is reached.")] = None,
    allow_origin: Annotated[list[str] | None, Option(help="A site whose pages may read the graph.")] = None,
) -> None:
    """Serve a read-only SPARQL endpoint.

    Example: kg serve graph.duckdb --port 8000
    """
    say("Preparing the triples. For a large graph this takes a while, once after each build.")
    kg.Graph(graph).serve(
        port,
        timeout=timeout,
        max_rows=max_rows,
        host=host,
        allow_hosts=allow_host or (),
        allow_origins=allow_origin or (),
        ready=lambda address: say(f"Serving {address}/sparql. Stop with Ctrl-C."),
    )


@app.command()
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


@app.command()
def sql(graph: GraphFile, statement: Annotated[str, Argument(metavar="SQL")], format: Format = Output.table) -> None:
    """Ask in SQL.

    Example: kg sql graph.duckdb "SELECT person, title, organization, first_year FROM tenures"
    """
    with kg.Graph(graph).sql_rows(statement) as answer:
        show(*answer, format)


@app.command()
def query(
    graph: Annotated[str, Argument(metavar="GRAPH|URL", help="A graph file, or a SPARQL endpoint.")],
    name: Annotated[str | None, Argument(metavar="[NAME|FILE.rq]", help="Leave out to list the queries.")] = None,
    parameters: Annotated[list[str] | None, Option("--parameter", "-p", metavar="KEY=VALUE")] = None,
    format: Format = Output.table,
) -> None:
    """Ask in SPARQL, with a ready-made query or your own.

    Example: kg query graph.duckdb career -p person=沈鶴汀
    """
    if name is None:
        from kg.sparql.library import ready_made

        rows = [(one.name, " ".join(one.parameters), one.question) for one in ready_made().values()]
        show(["name", "parameters", "question"], rows, format)
    else:
        source = kg.Endpoint(graph) if graph.startswith(("http://", "https://")) else kg.Graph(graph)
        show(*source.query_rows(name, _pairs("-p", parameters)), format)


@app.command()
def check(
    inputs: Inputs,
    config: Config = None,
    format: Format = Output.table,
    strict: Annotated[bool, Option("--strict", help="Exit with status 1 if anything is found.")] = False,
) -> None:
    """Check annotations against the guidelines.

    Example: kg check examples/whos-who --format csv > findings.csv
    """
    from kg.checking.corpus import Finding
    from kg.formats.spreadsheets import inert
    from kg.graph import findings

    with progress_bar() as progress:
        checked = findings(inputs, config, progress)
    if format is Output.table:
        for one in checked.findings:
            place = ", ".join(filter(None, (one.document or one.file, one.location)))
            print(harmless(f"{place}: {one.kind}: {one.message}" + (f"\n    {one.passage}" if one.passage else "")))
    else:
        show(Finding._fields, ([*map(inert, one)] if format is Output.csv else one for one in checked.findings), format)
    say(checked)
    if checked.unread or (strict and checked.findings):
        raise typer.Exit(1)


@app.command()
def date(
    text: str,
    on: Annotated[str | None, Option(metavar="DATE", help="The document's date, such as 1934-05-01.")] = None,
    format: Format = Output.table,
) -> None:
    """Read a date as the sources word it.

    Example: kg date 光緒二十四年八月初六日
    """
    try:
        issued = datetime.date.fromisoformat(on) if on else None
    except ValueError:
        raise KgError(f"--on takes a day such as 1934-05-01, and “{on}” is not one.") from None
    dating = kg.parse_date(text, issued)
    show(["first", "last", "edtf", "basis"], [(dating.first, dating.last, dating.edtf, dating.basis)], format)


@app.command()
def convert(
    inputs: Inputs,
    output: Annotated[Path, Option("--output", "-o", metavar="OUT", help="The folder to write into.")],
    to: Annotated[str, Option(help="xmi, json, tsv, hipe, conll or enamex.")],
    config: Config = None,
    encoding: Encoding = None,
) -> None:
    """Write documents in another annotation format, and say what it could not hold.

    Example: kg convert examples/whos-who -o converted --to tsv
    """
    with progress_bar() as progress:
        converted = kg.convert(inputs, output, to, config=config, encoding=encoding, progress=progress)
    say(converted)
    if converted.unread:
        raise typer.Exit(1)


@app.command()
def review(
    graph: GraphFile,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="An .xlsx or .csv file.")] = Path(
        "review.xlsx"
    ),
    limit: Annotated[int, Option(min=1, help="The most rows of each sort.")] = 2000,
) -> None:
    """Write who may be who to a sheet. Mark it, and the next build applies your decisions.

    Example: kg review graph.duckdb -o review.xlsx
    """
    say(kg.Graph(graph).review(output, limit=limit))


@app.command()
def link(
    graph: GraphFile,
    authority: Annotated[
        str, Option(metavar="FILE|wikidata", help="A table, a linked corpus, a Wikidata dump, or Wikidata online.")
    ],
    contact: Annotated[str | None, Option(help="Your e-mail address or web page, which Wikidata requires.")] = None,
    columns: Columns = None,
    config: Config = None,
) -> None:
    """Propose links to Wikidata, MCBD or another authority.

    Example: kg link graph.duckdb --authority mcbd-persons.csv
    """
    with progress_bar() as progress:
        linked = kg.Graph(graph).link(
            authority, config=config, contact=contact, columns=_pairs("--column", columns), progress=progress
        )
    say(linked)
