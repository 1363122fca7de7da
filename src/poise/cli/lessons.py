"""Output for teaching: each episode, each update, and the table."""

import numpy as np

from poise.api.run import Run
from poise.api.teaching import arithmetic, episodes, updates
from poise.cli import console, maps


def show_log(run: Run, detail: str) -> None:
    for index, seed in enumerate(run.seeds):
        print(f"\nseed {seed}")
        if detail == "episodes":
            for episode in episodes(run, index):
                print(f"episode {episode.number}: {episode.steps} steps, reward {episode.reward:g}")
        else:
            names = run.task.action_names()
            for update in updates(run, index):
                here, there = map(run.task.entry_name, (update.entry, update.next_entry))
                print(
                    f"episode {update.episode} step {update.step}: "
                    f"{here} {names[update.action]} -> {there}   {arithmetic(run, update)}"
                )


def show_table(run: Run, index: int) -> None:
    q, about = run.table(index), "a row for each state"
    entries = list(range(len(q)))
    if not run.setup.method.traits.table:
        names = [*run.task.facts.axes, run.task.plant_rig().control.name]
        print(f"\nThe quadratic form of seed {run.seeds[index]}:")
        rows = ([name, *(f"{v:.5g}" for v in row)] for name, row in zip(names, q, strict=True))
        return console.table(["", *names], rows)
    if not run.task.facts.states:
        entries = np.flatnonzero((q != run.settings.get("initial_value", 0)).any(axis=1)).tolist()
        about = f"the {len(entries):,} of {len(q):,} entries that have changed"
    print(f"\nThe table of seed {run.seeds[index]}, with {about}:")
    maps.show_q(run.task, q, entries, run.task.action_names())
    return None
