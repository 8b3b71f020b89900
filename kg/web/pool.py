"""The worker processes of the endpoint."""

import asyncio
import pickle
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from contextlib import suppress

from kg.web.worker import QueryJob, Refusal

# More than there are cores, so that a few runaway queries do not hold up the quick ones.
MAX_WORKERS = 12


class Pool:
    def __init__(self) -> None:
        self._idle: list[Process] = []
        self._places = asyncio.Semaphore(MAX_WORKERS)

    async def _start(self) -> Process:
        return await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", "kg.web.worker", stdin=PIPE, stdout=PIPE, stderr=DEVNULL
        )

    async def warm(self) -> None:
        self._idle.append(await self._start())

    async def close(self) -> None:
        while self._idle:
            await _kill(self._idle.pop())

    async def run(self, job: QueryJob) -> tuple[int, str, bytes]:
        """The status, media type and body. The whole answer is here before any of it is sent."""
        worker = None
        try:
            async with asyncio.timeout(job.seconds), self._places:
                self._idle = [one for one in self._idle if one.returncode is None]
                worker = self._idle.pop() if self._idle else await self._start()
                assert worker.stdin and worker.stdout
                worker.stdin.write(pickle.dumps(tuple(job)))
                status, media_type, length = (await worker.stdout.readline()).decode().split()
                body = await worker.stdout.readexactly(int(length))
                self._idle.append(worker)
                worker = None
                return int(status), media_type, body
        except TimeoutError:
            raise Refusal(
                503, f"The query was stopped after {job.seconds:g} s. Narrow it, or raise --timeout."
            ) from None
        except ValueError, asyncio.IncompleteReadError, ConnectionError:
            raise Refusal(500, "The query needed too much memory, or is nested too deeply. Narrow it.") from None
        finally:
            if worker:
                await _kill(worker)


async def _kill(worker: Process) -> None:
    with suppress(ProcessLookupError):
        worker.kill()
    await worker.wait()
