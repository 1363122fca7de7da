"""Seeds side by side in processes, each with an environment of its own.

A worker keeps its seed's run, and sends the arrays back at short intervals. So stopping loses
nothing, and the result is that of one process.
"""

import pickle
import queue
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from typing import Protocol

from poise.compile import Array
from poise.engine.process import Process
from poise.engine.workers import share_out
from poise.errors import PoiseError, failure
from poise.signals import ENDINGS

INTERVAL = 0.5  # seconds


class Seed(Protocol):
    """A run of one seed."""

    process: Process

    def require(self) -> None: ...


class _PauseError(Exception):
    pass


_own: list[Seed] = []  # in a worker


def learn_apart(
    process: Process,
    only: Callable[[int], Seed],
    rows: Sequence[int],
    workers: int,
    on_poll: Callable[[], None],
    until: float,
) -> None:
    from loky import BrokenProcessPool

    idle: queue.SimpleQueue[Executor] = queue.SimpleQueue()
    seeds = {row: only(row) for row in rows}  # here, on the thread that made the environment

    def work(row: int, stop: threading.Event) -> None:
        worker, done = idle.get(), False
        try:
            worker.submit(_take, seeds.pop(row)).result()
            while not (done or stop.is_set()):
                done, arrays = worker.submit(_advance, until).result()
                for name, array in arrays.items():
                    process.memory.arrays[name][row] = array[0]
        except (BrokenProcessPool, pickle.PicklingError) as error:
            cause = str(error.__cause__ or error).strip('"\n').splitlines()[-1]
            raise PoiseError(f"the seeds cannot run in processes ({cause}): use jobs=1") from None
        finally:
            idle.put(worker)

    process.worker(process.limits, 1)  # compiles once, and into the cache that the workers read
    with ExitStack() as stack:
        pools = [stack.enter_context(pool_of(1)) for _ in range(workers)]
        for worker, ready in [(worker, worker.submit(int)) for worker in pools]:
            ready.result()
            idle.put(worker)
        with process.timed():
            share_out(work, rows, workers, on_poll)


@contextmanager
def pool_of(workers: int) -> Iterator[Executor]:
    """Left to itself, loky takes a worker that has grown for a leak, and replaces it."""
    from loky import ProcessPoolExecutor

    lasting = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"}
    pool = ProcessPoolExecutor(workers, initializer=_deafen, env=lasting)
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def _deafen() -> None:
    """A terminal sends Ctrl-C to every process, and only the first is to answer it."""
    for number in (signal.SIGINT, *(s for s in ENDINGS if s != signal.SIGTERM)):
        signal.signal(number, signal.SIG_IGN)


def _take(seed: Seed) -> None:
    seed.require()
    _own[:] = [seed]


def _advance(until: float) -> tuple[bool, dict[str, Array]]:
    process, due = _own[0].process, time.monotonic() + INTERVAL

    def poll() -> None:
        if time.monotonic() > due:
            raise _PauseError

    try:
        process.run(1, poll, until)
    except _PauseError:
        return False, process.memory.arrays
    except PoiseError:
        raise
    except Exception as error:  # its traceback cannot cross
        raise failure("the environment", error) from None
    return True, process.memory.arrays
