"""How a report writes a rig's quantities and trials."""

import re
from math import floor, log10

from numpy.typing import ArrayLike

from poise.control.analysis import listed
from poise.language import phrase, tr
from poise.plants.rig import Quantity, Rig


def named(quantity: Quantity) -> Quantity:
    return quantity._replace(name=tr(quantity.name), unit=tr(quantity.unit).replace("^2", "²"))


def axes_of(rig: Rig) -> list[str]:
    return list(map(tr, rig.axes))


def trial_name(name: str) -> str:
    """Such as `push +5 N`, word by word."""
    return " ".join(map(phrase, name.split(" ")))


def topic(rig: Rig, experiment: str) -> str:
    """What an experiment varies."""
    starts = {
        gauge.key: tr("different starts of {name}", name=named(gauge.quantity).name)
        for gauge in rig.gauges
    }
    usual = {
        "angle": tr("different initial angles"),
        "position": tr("different initial positions"),
        "push": tr("pushes"),
        "pole": tr("a pole of another length, which the controllers were not designed for"),
    }
    other = tr("another {setting}, which they were not designed for", setting=experiment)
    return (starts | usual).get(experiment, other)


def size_in(trial: str) -> str:
    """A trial's name without what is varied, such as `+5 N`."""
    return found[1] if (found := re.search(r" ((x )?[-+]?\d.*)", trial)) else trial


def decimals(rig: Rig) -> int:
    """Enough for a ten-thousandth of the smallest limit."""
    return 4 - min(0, floor(log10(min(rig.input_limit, *(gauge.limit for gauge in rig.gauges)))))


def numbers(values: ArrayLike, digits: int = 5) -> str:
    """With minus signs, since a line may break after a hyphen."""
    return listed(values, digits).replace("-", "\N{MINUS SIGN}")
