"""Replacing a file so that a crash leaves the old one or the new one, never a part of either.

This is for the files that we keep ourselves. An output that the user names goes through `kg.store.overwriting`.
"""

import os
import shutil
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import blake2b
from pathlib import Path

from kg.problems import KgError

type PathLike = str | os.PathLike[str]
# Libraries report a full disk with errors of their own.
_WRITE_ERRORS = ("IOException", "TransactionException", "FatalException", "FileCreateError")


def as_path(given: PathLike) -> Path:
    """A path as the user gives it. In a notebook there is no shell to read `~` as the home folder."""
    return Path(os.path.expanduser(given))


@contextmanager
def graph_lock(graph: Path) -> Iterator[None]:
    """Runs that change a graph or the files beside it wait for each other."""
    from filelock import FileLock, Timeout  # here, since commands that only read would pay for its import

    name = blake2b(os.fsencode(f"{Path.home()} {os.path.realpath(graph)}"), digest_size=12).hexdigest()
    # The system frees the lock when its process ends, however that ends.
    lock = FileLock(Path(tempfile.gettempdir(), f"histkg-{name}.lock"))
    with ExitStack() as held:
        try:
            held.enter_context(lock.acquire(blocking=False))
        except Timeout:
            warnings.warn(f"Another run is changing {graph}. Waiting for it to end.", stacklevel=1)
            held.enter_context(lock)
        except OSError as error:
            raise KgError(f"No lock could be made in the temporary folder ({error}). Check its free space.") from None
        yield


def _sweep(folder: Path) -> None:
    """Remove the scratch folders of killed runs. A live run holds its lock from before it makes `files`."""
    from filelock import FileLock

    for path in folder.glob(".kg-*.partial/lock"):
        with suppress(OSError, NotImplementedError):
            if path.with_name("files").exists():
                with FileLock(path, blocking=False):
                    pass  # it was free, so its run is over
                shutil.rmtree(path.parent)


@contextmanager
def scratch_folder(folder: Path, for_: Path | None = None) -> Iterator[Path]:
    """A hidden folder inside another, from which files can be moved into place. Errors name `for_`, if given."""
    from filelock import FileLock

    scratch = lock = None
    try:
        folder.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=".kg-", suffix=".partial", dir=folder))
        _sweep(folder)
        lock = FileLock(scratch / "lock")
        with suppress(OSError, NotImplementedError):  # some network drives have no locks, and there nothing is swept
            lock.acquire()
        (scratch / "files").mkdir()
        yield scratch / "files"
    except Exception as error:
        if type(error).__name__ == "OutOfMemoryException":
            raise MemoryError(str(error)) from None
        if not isinstance(error, OSError) and type(error).__name__ not in _WRITE_ERRORS:
            raise
        cause = getattr(error, "strerror", None) or str(error).splitlines()[0]
        message = (
            f"{for_ or folder} could not be written ({cause}), and is as it was. Check the folder and the free space."
        )
        raise KgError(message) from None
    finally:
        if lock:
            lock.release()
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)


def refuse_unwritable(path: Path) -> None:
    if path.is_dir():
        raise KgError(f"{path} is a folder. Give the name of a file to write.")
    if path.exists() and not path.is_file():
        raise KgError(f"{path} is not an ordinary file. Give the name of a file to write.")
    # Moving a file into place ignores the mode of the old one, and so does an administrator's access.
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise KgError(f"{path} is read-only, and was not overwritten. Make it writable, or choose another name.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, in a scratch folder. The file takes the place of `path` only if all goes well."""
    refuse_unwritable(path)
    target = Path(os.path.realpath(path))
    with scratch_folder(target.parent, path) as scratch:
        yield (written := scratch / target.name)
        with open(written, "r+b") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, written)
        os.replace(written, target)


@contextmanager
def filling(folder: Path, check: Callable[[list[Path]], None]) -> Iterator[Path]:
    """A folder to write to. Its files move into `folder` once `check` has passed them. Other files there stay."""
    if folder.is_file():
        raise KgError(f"{folder} is a file, and this is written as a folder of files. Give another name.")
    is_new = not folder.exists()
    try:
        with scratch_folder(folder) as scratch:
            yield scratch
            check(written := sorted(scratch.iterdir()))
            for path in written:
                os.replace(path, folder / path.name)
    except BaseException:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise


def save(path: Path, data: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(data)
