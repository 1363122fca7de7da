"""A stand-in for NumPy's `Generator`, whose draws take each of their branches in turn."""

from collections.abc import Callable, Iterator, MutableSequence, Sequence
from functools import lru_cache
from math import floor, prod
from operator import index
from typing import Any, NoReturn

import numpy as np

from poise.envs.tabular import SLACK

NEGLIGIBLE = 1e-14  # the chance of a branch that is left out
MOST_BRANCHES = 200_000  # of one action in one state
Size = int | tuple[int, ...] | None


class Unknowable(BaseException):
    """Why the branches cannot be followed. A user's `except Exception` must not catch it."""


class _Negligible(BaseException):
    pass


class Draws:
    """`path` has the branch to take at each draw. A draw past its end takes its first."""

    def __init__(self) -> None:
        self.path: list[int] = []
        self._counts: list[int] = []
        self._chance = 1.0

    def each(self, function: Callable[..., Any], *arguments: object) -> Iterator[tuple[float, Any]]:
        """The chance and the result of every way that a call can go."""
        path = self.path = []
        for _ in range(MOST_BRANCHES):
            yield from self.once(function, *arguments)
            counts = self._counts
            while path and path[-1] + 1 == counts[len(path) - 1]:
                path.pop()
            if not path:
                return
            path[-1] += 1
        raise Unknowable(f"its draws can go over {MOST_BRANCHES:,} ways")

    def once(self, function: Callable[..., Any], *arguments: object) -> list[tuple[float, Any]]:
        """The same for the present path, unless it is all but impossible."""
        self._counts, self._chance = [], 1.0
        try:
            result = function(*arguments, self)
        except _Negligible:
            return []
        finally:
            del self.path[len(self._counts) :]
        return [(self._chance, result)]

    def branch(self, count: int, chances: Sequence[float] | None = None) -> int:
        depth, path = len(self._counts), self.path
        self._counts.append(count)
        if depth == len(path):
            path.append(0)
        if count > MOST_BRANCHES or depth > 1000:
            raise Unknowable(f"its draws can go over {MOST_BRANCHES:,} ways")
        taken = path[depth] = min(path[depth], count - 1)
        self._chance *= 1 / count if chances is None else float(chances[taken])
        if self._chance < NEGLIGIBLE:
            raise _Negligible
        return taken

    def random(self, size: Size = None) -> Any:
        return Uniform(self, [0.0, 1.0]) if size is None else _many(self.random, size, object)

    def uniform(self, low: float = 0.0, high: float = 1.0, size: Size = None) -> Any:
        return self.random(size) * (high - low) + low

    def integers(
        self, low: int, high: int | None = None, size: Size = None, *, endpoint: bool = False
    ) -> Any:
        if size is not None:
            return _many(lambda: self.integers(low, high, endpoint=endpoint), size)
        low, high = (0, index(low)) if high is None else (index(low), index(high))
        if high + endpoint <= low:
            raise ValueError("low >= high")
        return low + self.branch(high + endpoint - low)

    def choice(self, a: Any, size: Size = None, replace: bool = True, p: Any = None) -> Any:
        items = range(a) if isinstance(a, int | np.integer) else a
        if len(self.path) == len(self._counts):  # this draw is new
            _check_choice(items, p)
        if size is None:
            item = items[taken := self.branch(len(items), p)]
            return np.asarray(items)[taken] if isinstance(item, tuple | list) else item
        weights = np.ones(len(items)) if p is None else np.array(p, float)

        def one() -> int:
            if not weights.any():
                raise ValueError("cannot take a larger sample than there is, without replacement")
            taken = self.branch(len(weights), (weights / weights.sum()).tolist())
            weights[taken] *= replace
            return taken

        return np.asarray(items)[_many(one, size)]

    def permutation(self, x: Any) -> Any:
        items = np.arange(x) if isinstance(x, int | np.integer) else np.array(x)
        return items[self._order(len(items))]

    def shuffle(self, x: MutableSequence[Any]) -> None:
        x[:] = [x[place] for place in self._order(len(x))]

    def binomial(self, n: int, p: float, size: Size = None) -> Any:
        return self._count("binom", (index(n), float(p)), size)

    def poisson(self, lam: float = 1.0, size: Size = None) -> Any:
        return self._count("poisson", (float(lam),), size)

    def geometric(self, p: float, size: Size = None) -> Any:
        return self._count("geom", (float(p),), size)

    def negative_binomial(self, n: float, p: float, size: Size = None) -> Any:
        return self._count("nbinom", (float(n), float(p)), size)

    def hypergeometric(self, ngood: int, nbad: int, nsample: int, size: Size = None) -> Any:
        return self._count("hypergeom", (index(ngood + nbad), index(ngood), index(nsample)), size)

    def __getattr__(self, name: str) -> NoReturn:
        if not hasattr(np.random.Generator, name):
            hint = "it has integers, random and choice, among others"
            raise AttributeError(f"NumPy's Generator has no attribute {name!r}: {hint}", obj=self)
        raise Unknowable(f"it uses rng.{name}, whose results cannot be listed")

    def _count(self, family: str, parameters: tuple[float, ...], size: Size) -> Any:
        if size is not None:
            return _many(lambda: self._count(family, parameters, None), size)
        least, chances = _distribution(family, parameters)
        return least + self.branch(len(chances), chances)

    def _order(self, count: int) -> list[int]:
        left = list(range(count))
        return [left.pop(self.branch(len(left))) for _ in range(count)]


def _many(draw: Callable[[], object], size: int | tuple[int, ...], kind: type = int) -> Any:
    return np.array([draw() for _ in range(prod(np.atleast_1d(size)))], kind).reshape(size)


def _check_choice(items: Any, chances: Any) -> None:
    if isinstance(items, str) or not len(items):
        raise ValueError("rng.choice needs a list with at least one item")
    if chances is not None:
        if len(chances) != len(items) or min(chances) < 0:
            raise ValueError("rng.choice needs a probability for each item, and none negative")
        if not abs(sum(chances) - 1) < SLACK:
            raise ValueError(f"the probabilities of rng.choice sum to {sum(chances):.7g}, not 1")


@lru_cache(maxsize=2**14)
def _distribution(family: str, parameters: tuple[float, ...]) -> tuple[int, list[float]]:
    """The least count that is not negligible, and the chances from there on."""
    from scipy import stats

    law = getattr(stats, family)
    with np.errstate(all="ignore"):
        low, high = law.ppf([NEGLIGIBLE, 1 - NEGLIGIBLE], *parameters)
        if parameters[0] == 0 and family in ("binom", "hypergeom"):
            return 0, [1.0]
        if np.isnan(low):
            raise ValueError(f"there is no such distribution as {family}{parameters}")
        if high - low > MOST_BRANCHES:
            raise Unknowable(f"its draws can go over {MOST_BRANCHES:,} ways")
        return int(low), law.pmf(np.arange(low, high + 1), *parameters).tolist()


class Uniform:
    """`scale * u + shift`, for a `u` that is only known to lie in a range. Each comparison with a
    number is a draw, which narrows that range."""

    __array_ufunc__ = None  # so that NumPy's numbers leave the comparing to this class

    def __init__(self, draws: Draws, span: list[float], scale: float = 1, shift: float = 0) -> None:
        self._draws, self._span, self._scale, self._shift = draws, span, scale, shift

    def __lt__(self, other: Any) -> Any:
        if isinstance(other, np.ndarray) and other.ndim:
            return np.array([self < item for item in other])
        (low, high), scale = self._span, self._scale
        edge = (float(other) - self._shift) / scale
        below = edge >= high
        if low < edge < high:
            share = (edge - low) / (high - low)
            below = not self._draws.branch(2, (share, 1 - share))
            self._span[below] = edge
        return below == (scale > 0)

    def __gt__(self, other: Any) -> Any:
        return (self < other) ^ True

    __le__, __ge__ = __lt__, __gt__

    def __add__(self, other: float) -> "Uniform":
        return Uniform(self._draws, self._span, self._scale, self._shift + float(other))

    def __mul__(self, other: float) -> "Uniform | float":
        times = float(other)
        return times and Uniform(self._draws, self._span, self._scale * times, self._shift * times)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: float) -> "Uniform":
        return self + -float(other)

    def __rsub__(self, other: float) -> "Uniform | float":
        return self * -1 + other

    def __truediv__(self, other: float) -> "Uniform | float":
        return self * (1 / float(other))

    def __floor__(self) -> int:
        low, high = sorted(floor(end * self._scale + self._shift) for end in self._span)
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (low, middle - 1) if self < middle else (middle, high)
        return low

    def __int__(self) -> int:
        return floor(self) + int(self < 0)

    def __float__(self, *_: object) -> NoReturn:
        raise Unknowable("it uses a uniform draw as a number, and not only to compare")

    __hash__ = __eq__ = __bool__ = __round__ = __pow__ = __abs__ = __float__
