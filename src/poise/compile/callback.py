"""Calls from compiled code back into Python. An exception cannot cross, so it waits outside."""

import ctypes
import threading
from collections.abc import Callable
from typing import Any

_SIGNATURE = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64)


class _Pending(threading.local):
    error: Exception | None = None


_pending = _Pending()


def callback(function: Callable[[int, int], None]) -> Any:
    def guarded(first: int, second: int) -> None:
        if _pending.error is None:
            try:
                function(first, second)
            except Exception as error:
                _pending.error = error

    return _SIGNATURE(guarded)


def reraise() -> None:
    """Call this after a kernel that may have called back."""
    error, _pending.error = _pending.error, None
    if error is not None:
        raise error
