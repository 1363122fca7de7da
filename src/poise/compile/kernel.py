"""Kernels: the entry points into compiled code, cached on disk and safe against stale caches."""

import hashlib
import logging
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_name
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from poise.compile.parts import OPTIONS
from poise.compile.waiting import abandonable
from poise.errors import PoiseError, at_line, is_users
from poise.version import source_digest

log = logging.getLogger("poise")
_compiling = threading.Lock()


class Kernel:
    """A function of parts, compiled once for each combination of their classes."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self._compiled: dict[Any, Callable[..., Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        return self.compiled_for(*arguments)(*arguments)

    def compiled_for(self, *arguments: Any) -> Callable[..., Any]:
        """The machine code for arguments of exactly these types. It does not check them again."""
        outline = _outline(arguments)
        if outline not in self._compiled:
            abandonable(lambda: self._compile(outline, tuple(map(numba.typeof, arguments))))
        return self._compiled[outline]

    def _compile(self, outline: Any, signature: tuple[Any, ...]) -> None:
        with _compiling:
            if outline not in self._compiled:
                with _blaming_own_parts(signature):
                    self._compiled[outline] = self._dispatcher(signature).compile(signature)

    def _dispatcher(self, signature: tuple[Any, ...]) -> Any:
        # Numba notices an edit only in the kernel's own file, and tells named tuples apart
        # only by name. A digest in the function's name gives every variant its own cache.
        homes = [home for kind in signature for home in _homes(kind)]
        digest = hashlib.sha256(
            repr((source_digest(), signature, homes, sys.version, get_host_cpu_name())).encode()
        )
        variant = FunctionType(self.function.__code__, self.function.__globals__)
        variant.__qualname__ = f"{self.function.__name__}_{digest.hexdigest()[:20]}"
        dispatcher: Any = numba.njit(nogil=True, **OPTIONS)(variant)
        # No digest can cover all that a user's own part may call, so that is never cached.
        if all(home.startswith("poise.") for home in homes):
            with suppress(RuntimeError):  # there is no folder to write to
                dispatcher._cache = _ForgivingCache(variant)
        return dispatcher


@contextmanager
def _blaming_own_parts(signature: tuple[Any, ...]) -> Iterator[None]:
    """Numba's message has every call on the way to a fault. The first cause in it is the fault."""
    try:
        yield
    except Exception as error:
        if all(home.startswith("poise.") for kind in signature for home in _homes(kind)):
            raise
        text = re.sub(r"\x1b\[\d*m", "", str(error))
        places = re.finditer(r'File "(.+?)", line (\d+)', text)
        place = next((p for p in places if is_users(os.path.abspath(p[1]))), None)
        lines = [line.strip() for line in text[: place.start() if place else None].splitlines()]
        starts = [n + 1 for n, line in enumerate(lines) if "Failed in nopython" in line]
        cause = next((line for line in lines[max(starts, default=0) :] if line), repr(error))
        where = f"; {at_line(place[1], int(place[2]))}" if place else ""
        raise PoiseError(f"Numba cannot compile your part: {cause[:200]}{where}") from None


class _ForgivingCache(FunctionCache):
    """A damaged or unwritable cache costs a recompile and nothing else.

    Damaged machine code could crash the process, so a seal vouches for a variant's files.
    """

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._seal = Path(self.cache_path, f"{function.__qualname__}.seal")

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(Exception):
            sealed = self._seal.read_bytes() == self._digest()
            rtsys.initialize(target_context)  # Numba would import its whole compiler here too
            if sealed and (loaded := self._load_overload(sig, target_context)):
                return loaded
        _announce()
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


@cache
def _announce() -> None:
    log.info("Compiling for this kind of run, which takes a few seconds the first time only.")


def _outline(value: Any) -> Any:
    """All that decides a value's type, found far faster than Numba would."""
    if isinstance(value, tuple):
        return type(value), *map(_outline, value)
    if isinstance(value, np.ndarray):
        return (
            value.dtype,
            value.ndim,
            value.flags.c_contiguous or value.flags.f_contiguous * 2,
            value.flags.writeable,
        )
    return value.dtype if isinstance(value, np.void) else type(value)


def _homes(kind: Any) -> list[str]:
    """The modules of the parts in a type."""
    own = [kind.instance_class.__module__] if hasattr(kind, "instance_class") else []
    return own + [home for member in getattr(kind, "types", ()) for home in _homes(member)]
