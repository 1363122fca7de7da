"""Kernels' machine code on disk."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


def is_cached(dispatcher: Any) -> bool:
    return isinstance(dispatcher._cache, _ForgivingCache) and dispatcher._cache.is_sealed()


def cache_on_disk(dispatcher: Any, on_miss: Callable[[Path], None]) -> None:
    """`on_miss` is told the cache's folder, before each compile."""
    with suppress(RuntimeError):  # there is no folder to write to
        dispatcher._cache = _ForgivingCache(dispatcher.py_func, on_miss)


class _ForgivingCache(FunctionCache):
    """A damaged or unwritable cache costs a recompile and nothing else.

    Damaged machine code could crash the process, so a seal vouches for a variant's files.
    """

    def __init__(self, function: Any, on_miss: Callable[[Path], None]) -> None:
        super().__init__(function)
        self._seal, self._on_miss = Path(self.cache_path, f"{function.__qualname__}.seal"), on_miss

    def is_sealed(self) -> bool:
        with suppress(OSError):
            return self._seal.read_bytes() == self._digest()
        return False

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(Exception):
            rtsys.initialize(target_context)  # Numba would import its whole compiler here too
            if self.is_sealed() and (loaded := self._load_overload(sig, target_context)):
                return loaded
        self._on_miss(Path(self.cache_path))
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            self.flush()
            super().save_overload(sig, data)
            self._seal.write_bytes(self._digest())

    def _digest(self) -> bytes:
        base = Path(self.cache_path, self._impl.filename_base)
        files = (base.with_name(base.name + ending) for ending in (".nbi", ".1.nbc"))
        return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()
