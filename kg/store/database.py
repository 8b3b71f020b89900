"""Opening a graph file, of this format or an earlier one."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg.display import SEVERAL
from kg.facts import merge_keys
from kg.problems import KgError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from kg.wording.lexicon import Lexicon

FORMAT_VERSION = 2
MEMORY_LIMIT = "1GB"  # while a graph is built or dumped. Beyond it DuckDB spills to disk
_MACROS = f"""{merge_keys.MACROS}
CREATE TEMP MACRO is_byname(type) AS type IN {{bynames}};
CREATE TEMP MACRO in_one_cell(items) AS array_to_string(items, '{SEVERAL}');
"""


def literal(text: object) -> str:
    """For the few places where DuckDB takes no parameter."""
    return "'" + str(text).replace("'", "''") + "'"


def quoted(name: str) -> str:
    """The name of a table or a column."""
    return '"' + name.replace('"', '""') + '"'


def connect(scratch: Path | None = None) -> DuckDBPyConnection:
    """A database in memory, to attach a graph to. It never downloads an extension, and spills to `scratch`."""
    import duckdb

    from kg.facts.rows import BYNAMES

    spill = scratch or Path(tempfile.gettempdir()) / f"kg-{os.urandom(8).hex()}"
    connection = duckdb.connect(
        config={"autoinstall_known_extensions": False, "temp_directory": str(spill / "spill" if scratch else spill)}
    )
    # In a notebook without ipywidgets there is no bar, and DuckDB refuses to turn it off.
    with suppress(duckdb.InvalidInputException):
        connection.execute("SET enable_progress_bar = false")
    connection.execute(_MACROS.format(bynames=BYNAMES))
    return connection


@contextmanager
def opened(path: Path) -> Iterator[DuckDBPyConnection]:
    """A read-only connection, held no longer than needed so that a rebuild can replace the file."""
    import duckdb

    if not path.is_file():
        raise KgError(f"There is no graph file at {path}. Make one with: kg build INPUT -o {path}")
    with connect() as connection:
        try:
            connection.execute(f"ATTACH {literal(path.absolute())} AS graph (TYPE duckdb, READ_ONLY); USE graph")
            version = int(info(connection)["format_version"])
        except (duckdb.Error, KeyError, ValueError) as error:
            if "lock" in str(error).lower().replace("block", ""):
                raise KgError(f"{path} is open for writing in another program. Close it there first.") from None
            raise KgError(
                f"{path} is not a histkg graph, or is damaged. Give the file that `kg build` wrote."
            ) from None
        if version > FORMAT_VERSION:
            raise KgError(
                f"{path} has format version {version}, and this histkg reads up to {FORMAT_VERSION}. Upgrade histkg."
            )
        if version < FORMAT_VERSION:
            copy = Path(_migrated(path.absolute(), stamp(path)).name, path.name)
            connection.execute("USE memory; DETACH graph")
            connection.execute(f"ATTACH {literal(copy)} AS graph (TYPE duckdb, READ_ONLY); USE graph")
        yield connection


def stamp(path: Path) -> str:
    """Changes whenever the file is replaced."""
    status = path.stat()
    return f"{status.st_ino:x}-{status.st_size:x}-{status.st_mtime_ns:x}"


@contextmanager
def changed_copy(source: Path, copy: Path) -> Iterator[DuckDBPyConnection]:
    """Copy a graph, bring the copy up to date, and open it for writing."""
    from kg.store import migrations

    shutil.copyfile(source, copy)
    with connect(copy.parent) as connection:
        connection.execute(f"ATTACH {literal(copy)} AS graph (TYPE duckdb); USE graph")
        migrations.migrate(connection, int(info(connection)["format_version"]))
        yield connection
        connection.execute("CHECKPOINT graph")


@lru_cache(maxsize=4)
def _migrated(path: Path, stamp: str) -> tempfile.TemporaryDirectory[str]:
    """A folder with the graph in the current format. It is made once in a process, and goes with it."""
    import duckdb

    folder = tempfile.TemporaryDirectory(prefix="kg-", ignore_cleanup_errors=True)
    try:
        with changed_copy(path, Path(folder.name, path.name)):
            return folder
    except (OSError, duckdb.Error) as error:
        raise KgError(
            f"{path} is of an earlier format, and no updated copy of it could be made ({str(error).splitlines()[0]}). "
            "Check the free space in the temporary folder."
        ) from None


def info(connection: DuckDBPyConnection) -> dict[str, str]:
    return dict(connection.execute("SELECT key, value FROM graph_info").fetchall())


def column_types(connection: DuckDBPyConnection, table: str) -> dict[str, str]:
    """The columns of a table or a view, in their order."""
    return {name: type_ for name, type_, *_ in connection.execute(f"DESCRIBE FROM {table}").fetchall()}


def lexicon(connection: DuckDBPyConnection) -> Lexicon:
    """The word lists with which the graph was built."""
    from kg.wording.lexicon import with_additions  # here, since every command would pay for its import

    added = json.loads(info(connection).get("words", "{}"))
    return with_additions({heading: tuple(words) for heading, words in added.items()})


def stream(result: DuckDBPyConnection) -> Iterator[tuple[Any, ...]]:
    """The rows of a result, without holding them all."""
    return chain.from_iterable(iter(lambda: result.fetchmany(10_000), []))
