"""Kernels: the entry points into compiled code, cached on disk and safe against stale caches."""

import gc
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
from time import perf_counter
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_name

from poise.compile.backend import pipeline
from poise.compile.backend.cache import cache_on_disk, is_cached
from poise.compile.waiting import abandonable
from poise.errors import PoiseError, at_line, is_users
from poise.version import source_digest

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
log = logging.getLogger("poise")
_compiling = threading.Lock()
PLAIN_STEP = 1e-6  # about the seconds that Python takes over one pass of an inner loop
COMPILING, COMPILING_A_PART = 0.2, 0.08  # and that the compiler takes over a kernel
TABLES = " (a table has `at`, `of` and `add`, and `poise.largest` takes a maximum)"
HINT = "; check what each method returns, or train with compiled=False to see Python's own error"


class Kernel(Generic[Arguments, Result]):
    """A function of parts, compiled once for each combination of their classes."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self.function = function
        self._compiled: dict[object, Callable[Arguments, Result]] = {}
        self._spare: dict[object, float] = {}  # seconds of plain Python that beat compiling

    def __call__(self, *arguments: Arguments.args, **none: Arguments.kwargs) -> Result:
        return self.compiled_for(*arguments, **none)(*arguments, **none)

    def sized(self, work: float) -> Callable[Arguments, Result]:
        """For a job of so many passes of an inner loop, whose bits are the same in plain Python."""

        def call(*arguments: Arguments.args, **none: Arguments.kwargs) -> Result:
            if self.repays(work, *arguments):
                return self(*arguments, **none)
            with self.plainly(*arguments):
                return self.function(*arguments, **none)

        return call

    def repays(self, work: float, *arguments: object) -> bool:
        """Whether machine code is at hand, or is worth waiting for. Small jobs add up: once they
        have taken as long as compiling would, it is."""
        outline = _outline(arguments)
        if outline in self._compiled:
            return True
        if outline not in self._spare:
            signature = tuple(map(numba.typeof, arguments))
            homes = _homes(*signature)
            # A user's part is always compiled, so that its faults show on the first try.
            due = not _ours(homes) or is_cached(self._dispatcher(signature))
            self._spare[outline] = 0 if due else COMPILING + COMPILING_A_PART * len(homes)
        return work * PLAIN_STEP >= self._spare[outline]

    @contextmanager
    def plainly(self, *arguments: object) -> Iterator[None]:
        """Around a call of `function` that stands in for the machine code."""
        began = perf_counter()
        with np.errstate(all="ignore"):
            yield
        self._spare[_outline(arguments)] -= perf_counter() - began

    def compiled_for(
        self, *arguments: Arguments.args, **none: Arguments.kwargs
    ) -> Callable[Arguments, Result]:
        """The machine code for arguments of exactly these types. It does not check them again."""
        outline = _outline(arguments)
        if outline not in self._compiled:
            abandonable(lambda: self._compile(outline, tuple(map(numba.typeof, arguments))))
        return self._compiled[outline]

    def _compile(self, outline: object, signature: tuple[Any, ...]) -> None:
        with _compiling:
            if outline not in self._compiled:
                with _naming_the_fault(), _without_collecting():
                    self._compiled[outline] = self._dispatcher(signature).compile(signature)

    def _dispatcher(self, signature: tuple[Any, ...]) -> Any:
        # Numba notices an edit only in the kernel's own file, and tells named tuples apart
        # only by name. A digest in the function's name gives every variant its own cache.
        homes = _homes(*signature)
        facts = repr((signature, homes, sys.version, get_host_cpu_name(), pipeline.TARGET))
        digests = f"{source_digest()[:10]}{hashlib.sha256(facts.encode()).hexdigest()[:16]}"
        variant = FunctionType(self.function.__code__, self.function.__globals__)
        variant.__qualname__ = f"{self.function.__name__}_{digests}"
        calls_back = "ExternalFunctionPointer" in facts  # so it would only take the lock again
        dispatcher = pipeline.dispatcher(variant, nogil=not calls_back)
        # No digest can cover all that a user's own part may call, so that is never cached.
        if _ours(homes):
            cache_on_disk(dispatcher, _before_compiling)
        return dispatcher


@contextmanager
def _naming_the_fault() -> Iterator[None]:
    """Numba's message has every call on the way to a fault. The first cause in it is the fault."""
    try:
        yield
    except Exception as error:
        text = re.sub(r"\x1b\[\d*m", "", str(error))
        places = list(re.finditer(r'File "(.+?)", line (\d+)', text))
        own = [place for place in places if is_users(os.path.abspath(place[1]))]
        place = next(iter(own or places), None)
        lines = [line.strip() for line in text[: place.start() if place else None].splitlines()]
        starts = [n + 1 for n, line in enumerate(lines) if "Failed in nopython" in line]
        cause = next((line for line in lines[max(starts, default=0) :] if line), repr(error))
        if cause.endswith("signature:"):  # the call itself follows, with its types spelled out
            call = re.search(r">>> ([\w.]+)", text)
            cause = f"{call[1] if call else 'a call'} does not work on these types{TABLES}"
        where = (f"; {at_line(place[1], int(place[2]))}" if place else "") + HINT * (not own)
        raise PoiseError(f"Numba cannot compile your part: {cause[:200]}{where}") from None


@contextmanager
def _without_collecting() -> Iterator[None]:
    """The compiler makes millions of objects and little garbage."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@cache
def _before_compiling(folder: Path) -> None:
    """Say so, and delete what other versions of the source left, which nothing will load again."""
    _announce()
    with suppress(OSError):
        for file in folder.iterdir():
            cached = re.search(r"_([0-9a-f]{20,26})(-.*\.nb[ic]|\.seal)$", file.name)
            if cached and not cached[1].startswith(source_digest()[:10]):
                file.unlink()


@cache
def _announce() -> None:
    log.info("Compiling for this kind of run, which takes a few seconds the first time only.")


def _outline(value: object) -> object:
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


def _homes(*kinds: Any) -> list[str]:
    """The modules of the parts in these types."""
    own = [kind.instance_class.__module__ for kind in kinds if hasattr(kind, "instance_class")]
    return own + [home for kind in kinds for home in _homes(*getattr(kind, "types", ()))]


def _ours(homes: list[str]) -> bool:
    return all(home.startswith("poise.") for home in homes)
