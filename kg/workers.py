"""Running one function over batches on every core, with the results in order."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import islice

from kg.problems import KgError

# One process loads what the others produce, and cannot keep up with more than these.
MAX_WORKERS = 8
# A forked worker ends up with its own copy of the list of batches, so beyond this many, workers start afresh.
_MOST_FORKED = 400


@contextmanager
def garbage_collection_paused() -> Iterator[None]:
    """Speeds up code that makes many small objects and keeps them all, which the collector would scan in vain."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _start(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    gc.freeze()  # what a fork inherits is never garbage, and looking at it would copy its pages

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _pool(size: int, batches: int) -> Executor:
    # Forking starts at once, but is safe only on Linux with no other thread, so not in a notebook.
    if sys.platform == "linux" and threading.active_count() == 1 and batches <= _MOST_FORKED:
        return ProcessPoolExecutor(size, multiprocessing.get_context("fork"), _start, (os.getpid(),))
    return started_afresh(size)


def started_afresh(size: int) -> Executor:
    # Unlike the standard library's, loky's workers do not run the user's script again.
    import loky

    pool: Executor = loky.ProcessPoolExecutor(size, initializer=_start, initargs=(os.getpid(),))
    return pool


@contextmanager
def mapped[Batch, Result](function: Callable[[Batch], Result], batches: Sequence[Batch]) -> Iterator[Iterator[Result]]:
    """Work starts on entry, and stays only a few batches ahead of the reader."""
    size = min(os.process_cpu_count() or 1, MAX_WORKERS, len(batches))
    if size < 2:
        yield map(function, batches)
        return
    pool, waiting = _pool(size, len(batches)), iter(batches)
    running = deque(pool.submit(function, batch) for batch in islice(waiting, 3 * size))

    def results() -> Iterator[Result]:
        while running:
            running.extend(pool.submit(function, batch) for batch in islice(waiting, 1))
            result = running.popleft().result()
            if not running:
                pool.shutdown()  # the reader may go on for long, and need their memory
            yield result

    try:
        yield results()
    except BrokenExecutor:
        raise KgError("A worker process was killed, most likely for lack of memory. Nothing was changed.") from None
    finally:
        for future in running:
            future.cancel()
        pool.shutdown()
