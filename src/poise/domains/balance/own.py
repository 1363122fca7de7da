"""A user's own plant, with the cart-pole's limits, recipes, trials and picture."""

from collections import namedtuple
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from pydantic import create_model

from poise.agents.agent import Traits
from poise.compile import part
from poise.domains.balance.task import BalanceTask
from poise.domains.task import Task
from poise.errors import PoiseError, trying
from poise.plants.track import Track
from poise.settings import Given, Json, setting


class Balance(BalanceTask):
    """`plant` is a NamedTuple of numbers with a method `rates(state, force)`.

    Its state is (position, velocity, angle, angular velocity), at rest and upright at zero.
    Its fields become settings.
    """

    own_part = "plant"

    def __init__(self, plant: Any, **settings: object) -> None:
        if not (hasattr(plant, "_asdict") and hasattr(plant, "rates")) or isinstance(plant, type):
            raise PoiseError("a plant is a NamedTuple with a method rates(state, force)")
        self.name, self._plant = type(plant).__name__, plant
        with trying(f"the plant {self.name}"):
            fields: Any = {
                k: (float, setting(float(v), "the plant's")) for k, v in plant._asdict().items()
            }
            rig = create_model("OwnRig", __base__=Track, **fields)
            rig.Plant, self.Own = part(type(plant)), rig  # type: ignore[misc]
            super().__init__(**settings)
            rates = np.array(self.rig.plant.rates(self.origin, 0.0), float)
        if rates.shape != (4,) or not abs(rates).max() <= 1e-9:
            raise PoiseError("a plant's rates are four numbers, which are zero at the zero state")

    @classmethod
    def absent(cls, name: str, fields: list[str]) -> "Balance":
        """What a run file knows of such a task: all but the equations."""
        numbers = namedtuple("numbers", fields)  # type: ignore[misc]
        kind = type(name, (numbers,), {"rates": lambda self, state, force: (0.0,) * 4})
        task = cls(kind(*[0.0] * len(fields)))
        task.missing = True
        return task

    def __copy__(self) -> "Balance":
        twin = object.__new__(Balance)
        vars(twin).update(vars(self))
        return twin

    def __reduce__(self) -> tuple[Callable[..., "Balance"], tuple[object, ...]]:
        """The class of its settings is made on the spot, so a pickle cannot name it."""
        plant = (self.name, list(self.rig.parameters())) if self.missing else self._plant
        return _rebuilt, (plant, self.missing, self.given() | self.aids.model_dump())

    def with_code_of(self, other: Task) -> "Balance | None":
        same = self.missing and other.source().get("fields") == self.source()["fields"]
        return cast(Balance, other).changed(self.given()).aided(dict(self.aids)) if same else None

    def source(self) -> Json:
        return {"kind": "plant", "name": self.name, "fields": list(self.rig.parameters())}

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        return super().recipe(preset, traits, given) | ({} if self._is_odd() else {"mirror": False})

    @property
    def symmetric(self) -> bool:
        return super().symmetric and self._is_odd()

    def _is_odd(self) -> bool:
        """Whether the opposite state and input give the opposite rates, in a hundred samples."""
        rig = self.rig
        sizes = *np.multiply(rig.ranges, rig.scale), rig.input_limit
        points = np.random.default_rng(0).uniform(-1, 1, (100, 5)) * sizes
        with trying(f"the plant {self.name}"):
            there, opposite = (
                np.array([rig.plant.rates(tuple(p[:4]), p[4]) for p in side.tolist()])
                for side in (points, -points)
            )
        return bool(np.allclose(there, -opposite))

    def interface(self) -> list[str]:
        return [
            f"state[0] to state[3]: the state of {self.name}.rates, in its own units and signs",
            f"Returns the input of {self.name}.rates, within {self.rig.input_limit:g} either way.",
            self.pace(),
        ]


def _rebuilt(plant: Any, missing: bool, settings: Json) -> Balance:
    return (Balance.absent(*plant) if missing else Balance(plant)).changed(settings).aided(settings)
