"""Requests to stop: Ctrl-C, a closed terminal, or a cluster's time limit."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType

# The terminal closes with SIGHUP, or on Windows with SIGBREAK.
ENDINGS = [s for s in signal.Signals if s.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]


@contextmanager
def uninterrupted(hurry: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Hold every request to stop back until a piece of work is whole. `hurry` hears of it."""
    with _deferred([signal.SIGINT, *ENDINGS], hurry):
        yield


@contextmanager
def ending_like_ctrl_c() -> Iterator[None]:
    """Let a signal that would kill the process raise KeyboardInterrupt first, and kill it after."""

    def interrupt() -> None:
        raise KeyboardInterrupt

    with _deferred([s for s in ENDINGS if signal.getsignal(s) == signal.SIG_DFL], interrupt):
        yield


@contextmanager
def _deferred(signals: Iterable[int], at_once: Callable[[], None]) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    heard: list[int] = []

    def hear(number: int, frame: FrameType | None) -> None:
        heard.append(number)
        if len(heard) == 1:  # a closing terminal may send two, and the second must not stop a save
            at_once()

    usual = {number: signal.signal(number, hear) for number in signals}
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
        for number in heard[:1]:
            signal.raise_signal(number)
