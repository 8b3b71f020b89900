"""Replacing a file so that a crash leaves the old one or the new one, never a part of either."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kg.problems import KgError

_DUCKDB_ERRORS = ("IOException", "TransactionException", "FatalException")


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """A path to write to, in a scratch folder. The file takes the place of `path` only if all goes well."""
    if path.is_dir():
        raise KgError(f"{path} is a folder. Give the name of a file to write.")
    target = Path(os.path.realpath(path))
    scratch = None
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=f".{target.name[:40]}.", suffix=".partial", dir=target.parent))
        yield scratch / target.name
        if durable:
            with open(scratch / target.name, "r+b") as written:
                os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, scratch / target.name)
        os.replace(scratch / target.name, target)
    except Exception as error:
        # DuckDB reports a full disk with errors of its own.
        if not isinstance(error, OSError) and type(error).__name__ not in _DUCKDB_ERRORS:
            raise
        cause = getattr(error, "strerror", None) or str(error).splitlines()[0]
        raise KgError(
            f"{path} could not be written ({cause}), and is as it was. Check the folder and the free space."
        ) from None
    finally:
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)


def save(path: Path, data: bytes, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as temporary:
        temporary.write_bytes(data)
