"""Gymnasium's tasks. Gymnasium itself is imported only once one of them needs it."""

import sys

from poise.domains.gym.cart_pole import GymCartPole
from poise.domains.gym.mountain_car import MountainCar
from poise.domains.gym.spaces import Spaces
from poise.domains.gym.stepped import Stepped
from poise.domains.task import Domain, Task
from poise.errors import PoiseError
from poise.settings import Given


def _opened(task: object) -> Task | None:
    is_env = "gymnasium" in sys.modules and isinstance(task, sys.modules["gymnasium"].Env)
    if is_env or (isinstance(task, str) and task.startswith("gym:")):
        from poise.domains.gym import bridge

        return bridge.from_object(task) if is_env else bridge.from_name(str(task))
    if hasattr(task, "step") and hasattr(task, "reset"):
        raise PoiseError("an environment must be an instance of a subclass of gymnasium.Env")
    return None


def _restored(source: Given) -> Task:
    from poise.domains.gym.bridge import remake

    name, spaces, made = str(source["name"]), Spaces(**source["spaces"]), bool(source["made"])
    return Stepped(spaces, int(source["limit"]), name, remake(name, spaces) if made else None, made)


DOMAIN = Domain(
    {
        GymCartPole.name: (GymCartPole, "a compiled twin of Gymnasium's"),
        MountainCar.name: (MountainCar, "likewise; or give gym: and any other environment's id"),
    },
    {"environment": _restored},
    _opened,
)
