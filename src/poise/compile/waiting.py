"""Waiting for machine code, which does not hear Ctrl-C."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

Result = TypeVar("Result")
POLL = 0.1  # seconds; on Windows, a wait without a time-out does not hear Ctrl-C either


def abandonable(work: Callable[[], Result]) -> Result:
    """Run work that cannot be asked to stop, such as the compiler, so that Ctrl-C leaves it."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    future: Future[Result] = Future()

    def attempt() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    while not wait([future], POLL).done:
        pass
    return future.result()
