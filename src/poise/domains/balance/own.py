"""`Balance`: a task from a user's own plant."""

import logging
from collections import namedtuple
from collections.abc import Sequence
from inspect import signature
from math import inf
from typing import Any, Self, cast

import numpy as np
from pydantic import create_model

from poise.agents.agent import Traits
from poise.compile import Floats, part
from poise.domains.balance.general import Description, GeneralRig, GeneralTask
from poise.domains.balance.pendulum import PendulumTask
from poise.domains.balance.systems import from_system, is_system
from poise.domains.balance.task import BalanceTask
from poise.domains.task import Task
from poise.errors import PoiseError, one_line, trying
from poise.plants.own import LinearSystem, compiled, frozen
from poise.plants.rig import Quantity, Rig
from poise.plants.track import Track
from poise.settings import Given, Json, setting

MOST_STATES = 16


class Balance(BalanceTask):
    """A plant with one input, which is to be held at the zero state.

    `plant` is a function `rates(state, input)`, a python-control system, or a NamedTuple of numbers
    with such a method, whose fields become settings. `limits` has a number for each state, or
    `inf`. `names` and `units` have one for each state, and perhaps one more for the input.

    Without `limits`, it is a NamedTuple with the cart-pole's four states, limits and recipes.
    """

    own_part = "plant"
    _probe: list[float] | None = None

    def __new__(cls, plant: Any = None, *, limits: object = None, **others: object) -> Self:
        if cls is not Balance:
            return object.__new__(cls)
        return cast(Self, object.__new__(OwnCart if limits is None else OwnPlant))

    def __init__(
        self,
        plant: Any,
        *,
        limits: Sequence[float] | None = None,
        input_limit: float | None = None,
        names: Sequence[str] | None = None,
        units: Sequence[str] | None = None,
        name: str | None = None,
        **settings: object,
    ) -> None:
        is_part = hasattr(plant, "_asdict") and hasattr(plant, "rates")
        if isinstance(plant, type) or not (is_part or callable(plant)):
            raise PoiseError(
                "a plant is a function rates(state, input), a python-control system, or a "
                "NamedTuple with such a method, as in MyPlant()"
            )
        self._given = (
            plant,
            {"limits": limits, "input_limit": input_limit, "names": names, "units": units},
        )
        if callable(plant) and not is_system(plant) and not _takes_two(plant):
            raise PoiseError("a plant's function takes the state and the input, which is a number")
        self.name = name or (type(plant).__name__ if is_part else _name_of(plant))
        rig: Any
        with trying(f"the plant {self.name}"):
            values = plant._asdict() if is_part else {}
            fields: Any = {k: (float, setting(float(v), "the plant's")) for k, v in values.items()}
            if limits is None:
                if not is_part or names or units:
                    raise PoiseError("this plant needs limits: a number for each state, or inf")
                rig = create_model("OwnRig", __base__=Track, **fields)
                settings |= {} if input_limit is None else {"force_limit": input_limit}
            else:
                if is_system(plant):
                    plant, names = from_system(plant, len(limits), names, settings)
                rig = create_model("OwnRig", __base__=GeneralRig, **fields)
                rig.described = described = _described(limits, input_limit, names, units)
                rig.axes = tuple(described.names[:-1])
                rig.motor = Quantity(described.names[-1], described.units[-1])
                rig.function = [] if is_part else [frozen(plant)]
            rig.Plant, self.Own = part(type(plant)) if is_part else None, rig  # type: ignore[misc]
            super().__init__(**settings)
            self._check_rest()
            if isinstance(plant, LinearSystem):
                self.own_part = ""
            elif not is_part:
                self._compile(rig)

    def _check_rest(self) -> None:
        rates = np.array(self.rig.plant.rates(self.origin, 0.0), float)
        if np.isnan(rates).any():
            raise PoiseError("the plant must return a number for each state's rate")
        if rates.shape != (len(self.origin),):
            raise PoiseError(f"the plant gives {rates.size} rates, for {len(self.origin)} states")
        if not abs(rates).max() <= 1e-9:
            raise PoiseError(
                "a plant's rates are zero at the zero state, and these are "
                f"{rates.round(9).tolist()}: count the state and the input from the operating point"
            )

    def _compile(self, rig: type[GeneralRig]) -> None:
        if (fast := compiled(rig.function[0], _point(rig.described.limits))) is None:
            logging.getLogger("poise").info(
                f"Numba cannot compile {self.name}, so it runs in Python."
            )
        else:
            rig.Plant = type(fast)
        vars(self).pop("facts", None)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        """The class of its settings is made on the spot, so a pickle cannot name it."""
        made = self.source() if self.missing else self._given
        return _rebuilt, (made, self.name, self.given() | self.aids.model_dump())

    def with_code_of(self, other: Task) -> "Balance | None":
        ours, theirs = self.source(), other.source()
        same = self.missing and all(ours.get(k) == theirs.get(k) for k in ("fields", "limits"))
        if not same:
            return None
        own = cast(Balance, other).changed(self.given()).aided(dict(self.aids))
        return (
            own
            if self._probe is None or np.allclose(own.probe() or [], self._probe, 1e-9, 0)
            else None
        )

    def probe(self) -> list[float] | None:
        """Its rates at one point, by which a run file knows its plant again."""
        if self.missing:
            return self._probe
        *state, control = _point([*self.rig.limits, self.rig.input_limit]).tolist()
        with trying(f"the plant {self.name}"):
            return np.nan_to_num(self.rig.plant.rates(tuple(state), control)).tolist()  # type: ignore[no-any-return]

    def source(self) -> Json:
        return {
            "kind": "plant",
            "name": self.name,
            "fields": list(self.rig.parameters()),
            "probe": self.probe(),
        }

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        own = super().recipe(preset, traits, given)  # type: ignore[safe-super]
        return own | ({"mirror": False} if own.get("mirror") and not self._is_odd() else {})

    @property
    def symmetric(self) -> bool:
        return super().symmetric and self._is_odd()

    def _is_odd(self) -> bool:
        """Whether the opposite state and input give the opposite rates, in a hundred samples."""
        rig: Rig = self.rig
        sizes = np.nan_to_num([*rig.limits, rig.input_limit], posinf=2.0)
        points = np.random.default_rng(0).uniform(-1, 1, (100, len(sizes))) * sizes
        with trying(f"the plant {self.name}"):
            there, opposite = (
                np.array([rig.plant.rates(tuple(p[:-1]), p[-1]) for p in side.tolist()])
                for side in (points, -points)
            )
        return bool(np.allclose(there, -opposite))


class OwnCart(Balance, PendulumTask):
    def interface(self) -> list[str]:
        return [
            f"state[0] to state[3]: the state of {self.name}.rates, in its own units and signs",
            f"Returns the input of {self.name}.rates, within {self.rig.input_limit:g} either way.",
            self.pace(),
        ]


class OwnPlant(Balance, GeneralTask):
    def source(self) -> Json:
        limits, names, units = self.rig.described
        shape = {"limits": [n if n < inf else 0 for n in limits], "names": names, "units": units}
        return super().source() | shape | (vars(self.rig.linear) if self.rig.linear else {})


def restored(source: Given) -> Balance:
    """From a run file, which holds a linear system, and of any other plant all but the
    equations."""
    name, shape = str(source["name"]), Json()
    if "limits" in source:
        *limits, input_limit = (limit or inf for limit in source["limits"])
        shape = {"limits": limits, "input_limit": input_limit}
        shape |= {key: source[key] for key in ("names", "units")}
    if "a" in source:
        system = LinearSystem(np.array(source["a"], float), np.array(source["b"], float))
        return Balance(system, name=name, **shape)
    numbers = namedtuple("numbers", source["fields"])  # type: ignore[misc]
    kind = type(name, (numbers,), {"rates": lambda self, state, force: (0.0,) * len(state)})
    task = Balance(kind(*[0.0] * len(numbers._fields)), **shape)
    task.missing, task._probe = True, source.get("probe")
    return task


def _point(limits: Sequence[float]) -> Floats:
    return np.asarray(np.nan_to_num(limits, posinf=1.0) * np.linspace(0.1, 0.2, len(limits)))


def _rebuilt(made: Any, name: str, settings: Json) -> Balance:
    stored = isinstance(made, dict)
    task = restored(made) if stored else Balance(made[0], name=name, **made[1])
    return task.changed(settings).aided(settings)


def _takes_two(function: Any) -> bool:
    try:
        signature(function).bind(0, 0)
    except TypeError:
        return False
    return True


def _name_of(plant: object) -> str:
    name = str(getattr(plant, "__name__", getattr(plant, "name", "")))
    return name if name.isidentifier() and name != "rates" else "plant"


def _described(limits: Any, input_limit: Any, names: Any, units: Any) -> Description:
    if any(map(np.ndim, limits)):
        raise PoiseError("each limit is one number, which holds either way")
    sizes = np.array([*limits, input_limit or 0], float).tolist()
    if not (0 < sizes[-1] < inf):
        raise PoiseError("input_limit must be a positive number")
    if not (
        1 <= len(limits) <= MOST_STATES
        and all(size > 0 for size in sizes)
        and min(sizes[:-1]) < inf
    ):
        raise PoiseError(
            f"limits must be 1 to {MOST_STATES} positive numbers. All but one of them may be inf"
        )
    usual = {
        "names": [*(f"state[{n}]" for n in range(len(limits))), "input"],
        "units": [""] * len(sizes),
    }
    for key, given in (("names", names), ("units", units)):
        if given is not None:
            if isinstance(given, str) or len(given) - len(limits) not in (0, 1):
                raise PoiseError(f"{key} needs {len(limits)} items, and perhaps one for the input")
            usual[key][: len(given)] = (one_line(str(item)) for item in given)
    if len(set(usual["names"])) < len(sizes):
        raise PoiseError("the names must all differ")
    return Description(sizes, **usual)
