"""The section on methods, from the settings in force."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from poise.domains.task import Task
from poise.engine.method import Method
from poise.features.features import Features
from poise.language import tr
from poise.reports.document import Algorithm, Item, Text
from poise.reports.methods.cells import cells
from poise.reports.methods.notation import notation
from poise.reports.methods.parameters import parameters, remarks
from poise.reports.methods.rewards import rewards
from poise.settings import Given


class Described(NamedTuple):
    task: Task
    method: Method
    settings: Given
    features: Features


def methods(learners: Mapping[str, Described]) -> list[Item]:
    items, seen = list[Item](), dict[tuple[Item, ...], str]()
    for name, (task, method, settings, features) in learners.items():
        if method.pseudocode is None:
            items.append(
                Text(
                    tr("{name} is your own learner, so Poise has no pseudocode for it.", name=name)
                )
            )
        else:
            lines = [*parameters(settings), *method.pseudocode(settings), *remarks(settings)]
            items.append(Algorithm(name, lines))
        for formulas, same in (
            (rewards(task, settings), partial(tr, "Its reward is as for {name}.")),
            (cells(task, features), partial(tr, "Its table is as for {name}.")),
        ):
            first = seen.setdefault(tuple(formulas), name)
            items += formulas if first == name or not formulas else [Text(same(name=first))]
    return items and [*notation(task), *items]
