"""Gymnasium's tasks. Gymnasium itself is imported only once one of them needs it."""

import sys

from poise.domains.gym.cart_pole import GymCartPole
from poise.domains.gym.mountain_car import MountainCar
from poise.domains.task import Domain, Task
from poise.errors import PoiseError
from poise.settings import Given, Json


def _opened(task: object, settings: Json) -> object:
    is_env = "gymnasium" in sys.modules and isinstance(task, sys.modules["gymnasium"].Env)
    if is_env or callable(task) or (isinstance(task, str) and task.startswith("gym:")):
        from poise.domains.gym import bridge

        if is_env:
            return bridge.from_object(task, settings)
        if callable(task):
            return bridge.from_function(task, settings)
        return bridge.from_name(str(task), settings)
    if hasattr(task, "step") and hasattr(task, "reset"):
        raise PoiseError("an environment must be an instance of a subclass of gymnasium.Env")
    return None


def _restored(source: Given) -> Task:
    from poise.domains.gym import bridge

    return bridge.restored(source)


DOMAIN = Domain(
    {
        GymCartPole.name: (GymCartPole, "a compiled twin of Gymnasium's"),
        MountainCar.name: (MountainCar, "likewise; or give gym: and any other environment's id"),
    },
    {"environment": _restored},
    _opened,
)
