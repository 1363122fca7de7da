"""Output for teaching: each episode, each update, and the table."""

import numpy as np

from poise.api.run import Run
from poise.api.teaching import Update, episodes, updates
from poise.cli import maps


def show_log(run: Run, detail: str) -> None:
    for index, seed in enumerate(run.seeds):
        print(f"\nseed {seed}")
        if detail == "episodes":
            for episode in episodes(run, index):
                print(f"episode {episode.number}: {episode.steps} steps, reward {episode.reward:g}")
        else:
            names = run.task.action_names(run.setup.coaching)
            for update in updates(run, index):
                here, there = map(run.task.entry_name, (update.entry, update.next_entry))
                print(
                    f"episode {update.episode} step {update.step}: "
                    f"{here} {names[update.action]} -> {there}   {_arithmetic(run, update)}"
                )


def _arithmetic(run: Run, update: Update) -> str:
    learner, old = run.setup.learner, _number(update.value)
    error = (
        f"{_number(update.reward)} + {learner.discount:g} * {_number(update.next_value)} - {old}"
    )
    if learner.advantage:
        error += f" - {learner.advantage:g} * {_number(update.shortfall)}"
    if learner.trace_decay or run.setup.corners > 1:  # the error reaches many entries
        return f"error = {error} = {update.error:.6g}, spread with step size {update.step_size:.4g}"
    return f"Q = {old} + {update.step_size:.4g} * ({error}) = {update.new_value:.6g}"


def _number(value: float) -> str:
    return f"({value:.6g})" if value < 0 else f"{value + 0:.6g}"


def show_table(run: Run, index: int) -> None:
    q, about = run.q[index], "a row for each state"
    entries = list(range(len(q)))
    if not run.task.states:
        entries = np.flatnonzero((q != run.settings.get("initial_value", 0)).any(axis=1)).tolist()
        about = f"the {len(entries):,} of {len(q):,} entries that have changed"
    print(f"\nThe table of seed {run.seeds[index]}, with {about}:")
    maps.show_q(run.task, q, entries, run.task.action_names(run.setup.coaching))
