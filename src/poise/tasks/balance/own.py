"""A user's own plant, with the cart-pole's limits, recipes, trials and picture."""

from collections import namedtuple
from typing import Any

from pydantic import create_model

from poise.compiled import part
from poise.errors import PoiseError
from poise.plants.track import Track
from poise.settings import setting
from poise.tasks.balance.task import BalanceTask


class Balance(BalanceTask):
    """`plant` is a NamedTuple of numbers with a method `rates(state, force)`.

    Its state is (position, velocity, angle, angular velocity), at rest and upright at zero.
    Its fields become settings.
    """

    def __init__(self, plant: Any, **settings: Any) -> None:
        if not (hasattr(plant, "_asdict") and hasattr(plant, "rates")):
            raise PoiseError("a plant is a NamedTuple with a method rates(state, force)")
        self.name = type(plant).__name__
        fields: Any = {
            k: (float, setting(float(v), "the plant's")) for k, v in plant._asdict().items()
        }
        rig = create_model("OwnRig", __base__=Track, **fields)
        rig.Plant, self.Own = part(type(plant)), rig  # type: ignore[misc]
        super().__init__(**settings)
        if len(rates := self.rig.plant.rates(self.origin, 0.0)) != 4 or max(map(abs, rates)) > 1e-9:
            raise PoiseError("a plant's rates are four numbers, which are zero at the zero state")

    @classmethod
    def absent(cls, name: str, fields: list[str]) -> "Balance":
        """What a run file knows of such a task: all but the equations."""
        numbers = namedtuple("numbers", fields)  # type: ignore[misc]
        kind = type(name, (numbers,), {"rates": lambda self, state, force: (0.0,) * 4})
        task = cls(kind(*[0.0] * len(fields)))
        task.missing = "plant"
        return task

    def source(self) -> dict[str, Any]:
        return {"kind": "plant", "name": self.name, "fields": list(self.plant_settings)}
