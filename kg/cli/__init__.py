"""The `kg` command. It parses and prints; the work is one call of the Python API."""

import atexit
import gc
import io
import os
import signal
import sys
import warnings

from kg.cli import libraries
from kg.problems import KgError


def main() -> None:
    # Python's garbage collector would find nothing while libraries load or at the exit, so it is kept from looking.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    libraries.do_without_unused("".join(sys.argv[1:2]))
    from kg.cli.commands import app
    from kg.cli.printing import say

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Being told to stop cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
    try:
        app(prog_name="kg")
    except KgError as error:
        say(f"Error: {error}")
        sys.exit(1)
    except MemoryError:
        say("Error: there is not enough memory, and nothing was changed. Close other programs, or divide the input.")
        sys.exit(1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
