"""RDF dumps. DuckDB spells N-Triples, and pyoxigraph streams those into the other syntaxes."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, cast

from kg.export.mapping import CLASSES, mapping
from kg.export.options import Options
from kg.export.profiles import PROFILES
from kg.export.streams import XmlStream, opened
from kg.export.terms import PREFIXES, expand
from kg.store import database
from kg.store.kinds import KINDS

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_ROWS_AT_ONCE = 2048


def prefixes(connection: DuckDBPyConnection) -> dict[str, str]:
    return PREFIXES | {"id": database.info(connection)["base_iri"]}


def _lines(connection: DuckDBPyConnection, profile: str | None) -> str:
    info = database.info(connection)
    return " UNION ALL ".join(
        one.select() for one in (PROFILES[profile](info["base_iri"]) if profile else mapping(info))
    )


def _copy(connection: DuckDBPyConnection, lines: str, path: Path, compressed: bool) -> None:
    """An Arrow column of strings is those strings end to end, so each is written as it is while the next is made."""
    # With more threads, DuckDB holds the lines back to keep them in order, which is slower and takes gigabytes.
    connection.execute("SET threads = 1; SET arrow_large_buffer_size = true")
    connection.execute(f"SET memory_limit = '{database.MEMORY_LIMIT}'")
    with opened(path, compressed) as stream, ThreadPoolExecutor(1) as writer:
        writing = writer.submit(stream.write, b"")
        for batch in connection.sql(lines).to_arrow_reader(_ROWS_AT_ONCE):
            _, offsets, text = (column := batch.column(0)).buffers()
            bounds = memoryview(offsets).cast("q")[column.offset :]
            writing.result()
            writing = writer.submit(stream.write, memoryview(text)[bounds[0] : bounds[len(column)]])
        writing.result()
    connection.execute("RESET threads; RESET memory_limit")


def write_ntriples(connection: DuckDBPyConnection, path: Path, options: Options) -> None:
    _copy(connection, _lines(connection, options.profile), path, options.compressed)


def write_nquads(connection: DuckDBPyConnection, path: Path, options: Options) -> None:
    """Line breaks in text are escaped, so each real one ends a triple."""
    ending = database.literal(f" <{database.info(connection)['base_iri']}graph> .\n")
    quads = (
        f"SELECT replace(line, ' .' || chr(10), {ending}) FROM ({_lines(connection, options.profile)}) AS lines(line)"
    )
    _copy(connection, quads, path, options.compressed)


def _serialize(
    triples: Iterable[Any], connection: DuckDBPyConnection, path: Path, options: Options, syntax: str
) -> None:
    import pyoxigraph

    with opened(path, options.compressed) as stream:
        output = cast(IO[bytes], XmlStream(stream)) if syntax == "rdf" else stream
        pyoxigraph.serialize(
            triples, output, pyoxigraph.RdfFormat.from_extension(syntax), prefixes=prefixes(connection)
        )


def write(connection: DuckDBPyConnection, path: Path, options: Options, *, syntax: str) -> None:
    """`syntax` is the usual file ending. `path` must lie in a scratch folder."""
    import pyoxigraph

    write_ntriples(connection, source := path.with_name(path.name + ".nt"), options._replace(compressed=False))
    triples = pyoxigraph.parse(path=source, format=pyoxigraph.RdfFormat.N_TRIPLES, lenient=True)
    _serialize(triples, connection, path, options, syntax)
    del triples  # which holds the file open
    source.unlink()


def write_void(connection: DuckDBPyConnection, path: Path, options: Options) -> None:
    """A description of the default dump, and of the build that made it, in Turtle."""
    from pyoxigraph import Literal, NamedNode, Triple

    def count(rows: str) -> Literal:
        return Literal(int(connection.execute(f"SELECT {rows}").fetchall()[0][0] or 0))

    def term(name: str) -> NamedNode:
        return NamedNode(base + name[1:] if name[0] == ":" else expand(name))

    info = database.info(connection)
    base = info["base_iri"]
    sizes = {name: f"entities WHERE kind = '{kind}'" for kind, name in CLASSES.items()}
    sizes |= {"kg:Document": "documents", "kg:Mention": "mentions"}
    for kind in KINDS.values():
        sizes[kind.classes[0]] = kind.rows
        sizes |= {kind.subkind.rdf_class: f"{kind.rows} WHERE {kind.subkind.condition}"} if kind.subkind else {}
    lines = f"sum(strlen(line) - strlen(replace(line, chr(10), ''))) FROM ({_lines(connection, None)}) AS lines(line)"
    said: list[tuple[str, str, str | Literal | NamedNode]] = [
        (":graph", "rdf:type", "void:Dataset"),
        (":graph", "void:uriSpace", Literal(base)),
        (":graph", "void:triples", count(lines)),
        (":graph", "void:entities", count("count(*) FROM entities")),
        *(
            (":graph", "void:vocabulary", NamedNode(PREFIXES[name]))
            for name in ("kg", "org", "prov", "skos", "dcterms")
        ),
        *((":graph", "void:classPartition", f":graph-{name[3:]}") for name in sizes),
        (":graph", "void:subset", ":wikidata-links"),
        (":graph", "prov:wasGeneratedBy", ":build"),
        *(
            (":graph", "dcterms:source", Literal(source))
            for (source,) in connection.execute(
                "SELECT DISTINCT source FROM documents WHERE source NOTNULL ORDER BY 1"
            ).fetchall()
        ),
        (":wikidata-links", "rdf:type", "void:Linkset"),
        (":wikidata-links", "void:linkPredicate", "kg:wikidata"),
        (":wikidata-links", "void:triples", count("count(wikidata) FROM entities")),
        (":build", "rdf:type", "prov:Activity"),
        (":build", "prov:endedAtTime", Literal(info["built"], datatype=term("xsd:dateTime"))),
        (":build", "prov:wasAssociatedWith", ":histkg"),
        *(
            (":build", "prov:used", f":{document}")
            for (document,) in connection.execute("SELECT document_id FROM documents").fetchall()
        ),
        (":histkg", "rdf:type", "prov:SoftwareAgent"),
        (":histkg", "rdfs:label", Literal(f"histkg {info['histkg_version']}")),
    ]
    for name, rows in sizes.items():
        said += [
            (f":graph-{name[3:]}", "void:class", name),
            (f":graph-{name[3:]}", "void:entities", count(f"count(*) FROM {rows}")),
        ]
    triples = (
        Triple(term(subject), term(name), term(value) if isinstance(value, str) else value)
        for subject, name, value in said
    )
    _serialize(triples, connection, path, options, "ttl")
