"""A task for each plant that is registered."""

from pkgutil import resolve_name

from poise.domains.balance.own import Balance
from poise.domains.balance.task import BalanceTask
from poise.domains.task import Domain
from poise.registration import PLANTS

TASKS: dict[str, type[BalanceTask]] = {
    title: type(
        title,
        (BalanceTask,),
        {"name": title.lower(), "__module__": __name__, "Own": resolve_name(f"poise.plants.{rig}")},
    )
    for title, (rig, _) in PLANTS.items()
}
globals().update(TASKS)  # so that a pickle can name them
CartPole: type[BalanceTask]
SwingUp: type[BalanceTask]
Rotary: type[BalanceTask]
Double: type[BalanceTask]

DOMAIN = Domain(
    {task.name: (task, PLANTS[title][1]) for title, task in TASKS.items()},
    {"plant": lambda source: Balance.absent(str(source["name"]), source["fields"])},
)
