"""Building a graph file."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from copy import deepcopy
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from kg import resources, saving, workers
from kg.building import identifying, loading, signatures
from kg.building.cache import Cache
from kg.building.last_build import LastBuild
from kg.building.packs import Pack
from kg.building.renewing import Renewal
from kg.building.report import Report
from kg.display import Progress
from kg.formats import inputs
from kg.formats.files import File
from kg.formats.finds import Inputs
from kg.identity import link_tables
from kg.identity.ledger import Ledger
from kg.names.folding import fold
from kg.problems import KgError, Problem
from kg.settings import Settings
from kg.store import database, deriving, overwriting, schema, variables
from kg.store.kinds import KINDS

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class _Folded(NamedTuple):
    label: str
    name_key: str


def build(
    paths: Sequence[Path], settings: Settings, blank: Report, *, strict: bool, progress: Progress | None
) -> Report:
    """`blank` names the graph and the settings file, and a filled copy of it is returned."""
    blank.inputs = {label: path for path, label in inputs.labels(paths).items()}
    cache = Cache.beside(blank.graph, signatures.of_reading(settings))
    shelved, recognised = cache.read_index()
    with workers.garbage_collection_paused():
        found = inputs.find(paths, settings, blank.graph, recognised=recognised)
    del recognised
    for file in found.settings_files:
        if file.members or not (blank.settings_file and blank.settings_file.samefile(file.path)):
            found.pass_over(file, "a build has one file of settings. To use this one, give it with --config.")
    renewal = Renewal(cache, shelved, found.sources, settings)
    found.sources, found.copies = [], []  # so that the renewal can free them

    info = {"built": datetime.now(UTC).isoformat(timespec="seconds"), **overwriting.remembered(found, blank.graph)}

    def write(path: Path, packs: Iterable[Pack]) -> Report:
        report = deepcopy(blank)
        report.layers.update(found.catalogue.fates)
        path.unlink(missing_ok=True)  # from a round that was broken off
        _write(path, packs, found, info, report, strict=strict, beside_workers=renewal.uses_workers)
        report.layer_settings = renewal.uses.settings_lines()
        report.reused = report.rows["documents"] - renewal.documents_read
        return report

    # The cache is made once the graph is known to be ours to write, and is tidied if that fails even at the very end.
    with ExitStack() as outer, overwriting.replacing(blank.graph, earlier=_is_graph) as path:
        outer.enter_context(cache.filling())
        report = renewal.process(partial(write, path), progress)
    cache.replace_index(renewal.shelved, found.recognised)
    pack_files = [one.file for one in renewal.shelved]
    LastBuild(settings, info, found.problems, found.corrections, pack_files).save(blank.graph)
    return report


def apply_decisions(graph: Path) -> None:
    """Build again from the rows and with the settings of the last build. No source is read.

    Raises:
        KgError: those rows were not kept. The graph is left as it was.
    """
    last = LastBuild.of(graph)
    found = Inputs(last.settings, problems=last.problems, corrections=last.corrections)
    with saving.replacing(graph) as path:
        _write(path, last.packs(graph), found, last.info, Report(graph), strict=False, beside_workers=False)


def _write(
    path: Path,
    packs: Iterable[Pack],
    found: Inputs,
    info: Mapping[str, str | None],
    report: Report,
    *,
    strict: bool,
    beside_workers: bool,
) -> None:
    with database.connect(path.parent) as connection:
        writer = _Writer(connection, path, report, strict)
        with loading.loader(connection, beside_workers=beside_workers) as loader:
            writer.load(loader, found.problems, packs)
            if not report.rows["documents"]:
                raise _no_documents(report)
            with workers.garbage_collection_paused():  # all this while the last rows go in
                schema.warm_up()
                beside = identifying.read_beside(found, report.graph)
        with workers.garbage_collection_paused():
            writer.identify(found, beside)
            writer.finish(info, found.settings)


def _no_documents(report: Report) -> KgError:
    cause = "No document could be read." if report.unread else inputs.NONE_FOUND
    return KgError("\n".join([f"{cause} {report.graph} was not written.", *report.problem_lines()]))


def _is_graph(file: File) -> bool:
    """Opening it gives the more exact refusal: that it is damaged, in use, or of a newer format."""
    try:
        with database.opened(Path(file.path)):
            return True
    except KgError as error:
        raise KgError(f"{error} It was not overwritten: choose another name for the output, or delete it.") from None


class _Writer:
    def __init__(self, connection: DuckDBPyConnection, path: Path, report: Report, strict: bool) -> None:
        self._connection, self._report, self._strict = connection, report, strict
        self._ledger = Ledger()
        # FSST compression would make the file a third smaller and its writing half as slow again.
        connection.execute(f"SET memory_limit = '{database.MEMORY_LIMIT}'; SET disabled_compression_methods = 'fsst'")
        # The oldest storage version, so that the DuckDB in someone's R or GIS can open the file too.
        # It needs no log, since an unfinished file is thrown away.
        options = "TYPE duckdb, STORAGE_VERSION 'v1.0.0', RECOVERY_MODE no_wal_writes, ROW_GROUP_SIZE 16384"
        # Small groups of rows are written while the workers run, where large ones would all wait for the end.
        connection.execute("SET write_buffer_row_group_count = 1")
        connection.execute(f"ATTACH {database.literal(path)} AS graph ({options})")
        connection.execute("USE graph; BEGIN")
        connection.execute(";".join(map(schema.create_table, schema.ROW_TYPES)))

    def _note(self, problems: list[Problem], insert: Callable[[str, Any], None]) -> None:
        if self._strict and (error := next((one for one in problems if one.severity == "error"), None)):
            raise KgError(
                f"{self._report.located(error)}\n"
                f"The build is strict, so it stopped here and {self._report.graph} was not written."
            )
        if problems:
            self._report.note(problems)
            self._report.rows["problems"] += len(problems)
            insert("problems", schema.to_arrow(problems))

    def add_problems(self, problems: list[Problem]) -> None:
        self._note(problems, partial(schema.insert, self._connection))

    def load(self, loader: loading.Loader, problems: list[Problem], packs: Iterable[Pack]) -> None:
        self._note(problems, loader.add)
        for pack in packs:
            self._note(pack.problems, loader.add)
            for table, chunks in pack.tables.items():
                for chunk in chunks:
                    loader.add(table, chunk.unpacked())
                    self._report.rows[table] += chunk.size
            self._report.layers.update(pack.layers)
        loader.start()

    def identify(self, found: Inputs, beside: identifying.Beside) -> None:
        identified = identifying.identify(self._connection, found, beside)
        self.add_problems(identified.problems)
        self._report.decisions, self._ledger = identified.decisions, identified.ledger

    def finish(self, of_sources: Mapping[str, str | None], settings: Settings) -> None:
        connection, report = self._connection, self._report
        connection.execute(resources.text("building/finish.sql"))
        schema.define_views(connection)
        labels = [label for (label,) in connection.execute("SELECT DISTINCT label FROM roles").fetchall()]
        schema.replace_table(connection, "folded", _Folded, [_Folded(one, fold(one)) for one in labels], temporary=True)
        connection.execute("UPDATE roles SET name_key = folded.name_key FROM folded WHERE folded.label = roles.label")
        link_tables.fill(connection, self._ledger)
        self.add_problems(deriving.derive(connection, settings))
        report.variables = variables.report_lines(connection)
        info = {
            "format_version": database.FORMAT_VERSION,
            "histkg_version": resources.VERSION,
            **of_sources,
            "base_iri": settings.base_iri,
            "mcbd_url": settings.mcbd_url,
            "sources": json.dumps(settings.sources, ensure_ascii=False) if settings.sources else None,
            "dataset": settings.dataset.as_json(),
            "words": json.dumps(added, ensure_ascii=False) if (added := dict(settings.lexicon.additions)) else None,
            "open_end_years": settings.open_end_years,
            **identifying.remembered(report.graph, settings),
        }
        connection.execute("CREATE TABLE graph_info (key VARCHAR, value VARCHAR)")
        connection.executemany(
            "INSERT INTO graph_info VALUES (?, ?)", [(k, str(v)) for k, v in info.items() if v is not None]
        )

        def counts(column: str, rows: str) -> dict[Any, int]:
            return dict(
                connection.execute(f"SELECT {column}, count(*) FROM {rows} GROUP BY 1 ORDER BY 2 DESC, 1").fetchall()
            )

        report.genres, report.entities = counts("genre", "documents"), counts("kind", "entities")
        report.rows.update({KINDS[kind].view: number for kind, number in counts("kind", "claims").items()})
        report.annotators = counts("annotator", "documents WHERE annotator IS NOT NULL")
        connection.execute("COMMIT; CHECKPOINT graph")
