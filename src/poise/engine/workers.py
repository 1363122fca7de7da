"""Work on threads, while the calling thread shows progress and answers Ctrl-C."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from time import monotonic
from typing import TypeVar

from poise.compile.waiting import POLL
from poise.errors import whole_number
from poise.signals import uninterrupted

Item = TypeVar("Item")
Result = TypeVar("Result")
MAX_JOBS = 1024


def cores(jobs: int | None = None) -> int:
    if jobs is not None:
        return whole_number("jobs", jobs, 1, MAX_JOBS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _Polling(threading.Event):
    """Shows progress whenever the work asks whether to stop."""

    def __init__(self, on_poll: Callable[[], None]) -> None:
        super().__init__()
        self._on_poll, self._due = on_poll, monotonic() + POLL

    def is_set(self) -> bool:
        if monotonic() >= self._due:
            self._on_poll()
            self._due = monotonic() + POLL
        return super().is_set()


def share_out(
    work: Callable[[Item, threading.Event], Result],
    items: Iterable[Item],
    jobs: int | None = None,
    on_poll: Callable[[], None] = lambda: None,
) -> list[Result]:
    """Work on each item. After an interrupt or an error, the event asks the others to stop.

    One job stays on the caller's thread, where a user's environment was made.
    """
    if jobs == 1:
        polling = _Polling(on_poll)
        with uninterrupted(polling.set):
            return [work(item, polling) for item in items if not polling.is_set()]
    stop = threading.Event()
    pool = ThreadPoolExecutor(cores(jobs))
    try:
        futures = pending = [pool.submit(work, item, stop) for item in items]
        while pending:
            done, waiting = wait(pending, POLL, FIRST_EXCEPTION)
            for future in done:
                future.result()
            pending = list(waiting)
            on_poll()
        return [future.result() for future in futures]
    finally:
        with uninterrupted():
            stop.set()
            pool.shutdown(cancel_futures=True)
