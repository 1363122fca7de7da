"""A task for each plant that is registered."""

from pkgutil import resolve_name

from poise.domains.balance.own import restored
from poise.domains.balance.pendulum import PendulumTask
from poise.domains.task import Domain
from poise.registration import PLANTS

TASKS: dict[str, type[PendulumTask]] = {
    title: type(
        title,
        (PendulumTask,),
        {
            "name": title.lower(),
            "Own": resolve_name(f"poise.plants.{rig}"),
            "__module__": __name__,
            "__doc__": f"The task `{title.lower()}`: {about}. Its keywords are its settings.",
        },
    )
    for title, (rig, about) in PLANTS.items()
}
globals().update(TASKS)  # so that a pickle can name them
CartPole: type[PendulumTask]
SwingUp: type[PendulumTask]
Rotary: type[PendulumTask]
Double: type[PendulumTask]

DOMAIN = Domain(
    {task.name: (task, PLANTS[title][1]) for title, task in TASKS.items()},
    {"plant": restored},
)
