"""Where pieces run: on this machine's cores, or on a Dask cluster."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any

from poise.compile.waiting import POLL
from poise.domains.task import Task
from poise.engine.workers import share_out
from poise.errors import PoiseError, missing_extra
from poise.experiments.sweeps.pieces import Piece, Result, work
from poise.version import version

Keep = Callable[[Piece, Result], None]
Poll = Callable[[str], None]
Executor = Callable[[list[Piece], Keep, Poll], None]
PATIENCE = 8  # seconds, for a scheduler to answer
IN_FLIGHT = 2000  # pieces that a scheduler is told of at once


@contextmanager
def executor(task: Task, jobs: int | None, scheduler: Any) -> Iterator[Executor]:
    """`scheduler` is an address, a Dask client, or None for this machine."""
    if scheduler is None:
        yield partial(_locally, task, 1 if task.facts.serial else jobs)
    elif task.own_code:
        raise PoiseError(
            f"your own {task.own_code} cannot travel to a cluster: sweep without a scheduler"
        )
    elif jobs is not None:
        raise PoiseError("jobs does not apply with a scheduler, whose workers have their own cores")
    elif isinstance(scheduler, str):
        with _connected(scheduler) as client:
            yield partial(_on_cluster, task, client)
    else:
        yield partial(_on_cluster, task, scheduler)


def _locally(task: Task, jobs: int | None, pieces: list[Piece], keep: Keep, poll: Poll) -> None:
    turns = threading.Lock()

    def one(piece: Piece, stop: threading.Event) -> None:
        if (result := work(task, piece, stop)) is not None:
            with turns:
                keep(piece, result)

    share_out(one, pieces, jobs, lambda: poll(""))


def _connected(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("a scheduler", "cluster") from None
    try:
        return Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError):
        raise PoiseError(f"no Dask scheduler answers at {address}") from None


def _on_cluster(task: Task, client: Any, pieces: list[Piece], keep: Keep, poll: Poll) -> None:
    """The scheduler gives a dead worker's pieces to the others."""
    from distributed import as_completed

    source = client.submit(dict, list(task.whole_source().items()), pure=False)  # sent only once
    waiting, arrivals = iter(pieces), as_completed(loop=client.loop)
    running: dict[Any, Piece] = {}
    errand = _errand(version())
    try:
        while True:
            for piece in islice(waiting, IN_FLIGHT - len(running)):
                future = client.submit(errand, source, *piece, pure=False)
                running[future] = piece
                arrivals.add(future)
            if not running:
                return
            for future in arrivals.next_batch(block=False):
                keep(running.pop(future), _result(future))
            if client.status != "running":
                raise PoiseError("the scheduler is gone; run the sweep again to finish it")
            poll("" if client.scheduler_info().get("workers") else ", waiting for a worker")
            time.sleep(POLL)
    finally:
        if running and client.status == "running":
            client.cancel(list(running))


def _errand(ours: str) -> Callable[..., Result | str | None]:
    """A nested function travels as its code, so it runs whichever Poise a worker has, or none."""

    def errand(*job: Any) -> "Result | str | None":
        try:
            from poise.version import version
        except ImportError:
            return "an older Poise or none"
        if version() != ours:
            return f"Poise {version()}"
        from poise.experiments.sweeps.pieces import work_remotely

        return work_remotely(*job)

    return errand


def _result(future: Any) -> Any:
    try:
        if isinstance(result := future.result(), str):
            raise PoiseError(
                f"a worker has {result}, and this is version {version()}: "
                "install the same one everywhere"
            )
        return result
    except PoiseError:
        raise
    except Exception as error:
        raise PoiseError(
            f"the cluster failed ({error!r:.200}); run the sweep again to finish it"
        ) from None
