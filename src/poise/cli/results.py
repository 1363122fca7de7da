"""What `train`, `resume` and `evaluate` print."""

from pathlib import Path
from typing import Any

import numpy as np

from poise.api.evaluation import Evaluation
from poise.api.run import Run
from poise.cli import console, lessons
from poise.evaluation.trials import Verdict
from poise.settings import shown
from poise.tasks.maze.layout import TRAP
from poise.tasks.maze.picture import Picture, arrows_of
from poise.tasks.maze.task import Maze
from poise.tasks.task import Task

FEW = 8  # seeds that are listed one by one
WIDEST_MAP = 160


def show_setup(run: Run, task: Task | None = None) -> None:
    setup, seeds = run.setup, run.seeds
    which = f"seed {seeds[0]}" if len(seeds) == 1 else f"seeds {seeds[0]} to {seeds[-1]}"
    print(f"{setup.algo} on {setup.task.name}, {setup.preset} preset, {which}")
    own = (task or setup.task).settings.in_force()
    console.labelled("Task:", _pairs(own))
    console.labelled("Learner:", _pairs({k: v for k, v in setup.method.items() if k not in own}))
    console.labelled("Aids:", _pairs(setup.aids) or "none")


def show(
    evaluation: Evaluation,
    json: bool,
    show_q: bool,
    saved: Path | None = None,
    every_seed: bool = False,
) -> None:
    run = evaluation.run
    if json:
        extras: dict[str, Any] = {"file": str(saved)} if saved else {}
        console.show_json(evaluation.as_dict() | extras | ({"q": run.q.tolist()} if show_q else {}))
        return
    steps = int(run.steps.sum())
    rate = f" ({steps / run.seconds / 1e6:,.3g} million a second)" if run.seconds > 0.1 else ""
    unfinished = "" if run.finished else "; the run is unfinished"
    print(f"\nLearned for {steps:,} steps in {run.seconds:.3g} s{rate}{unfinished}.\n")
    _show_scores(evaluation, every_seed or len(run.seeds) <= FEW)
    if isinstance(evaluation.task, Maze):
        _show_maze(evaluation, evaluation.task)
    if evaluation.verdicts:
        _show_verdicts(evaluation.verdicts, run.seeds)
    if show_q:
        lessons.show_table(run, evaluation.best)
    if saved:
        print(f"\nSaved {saved}. See it move: poise watch {saved}")


def _pairs(settings: dict[str, Any]) -> str:
    return "  ".join(f"{name}={shown(value)}" for name, value in settings.items())


def _show_scores(evaluation: Evaluation, every_seed: bool) -> None:
    run = evaluation.run
    columns = {
        "steps": ",.0f",
        "episodes": ",.0f",
        "return": ".6g",
        "length": ".6g",
        "success": ".0%",
    }
    numbers = np.column_stack([run.steps, run.episodes, evaluation.scores])
    if evaluation.verdicts:
        columns |= {"trials passed": ".3g", "endurance": ",.0f", "RMS m": ".3f", "RMS deg": ".2f"}
        trials = [
            (v.trials - len(v.falls), v.endurance, v.position, v.angle) for v in evaluation.verdicts
        ]
        numbers = np.hstack([numbers, np.array(trials, float)])
    rows = dict(zip(map(str, run.seeds), numbers, strict=True)) if every_seed else {}
    if len(numbers) > 1:
        rows |= {"least": numbers.min(0), "mean": numbers.mean(0), "most": numbers.max(0)}
    console.table(
        ["seed", *columns],
        (
            [
                label,
                *(
                    "-" if np.isnan(n) else format(n, f)
                    for n, f in zip(row, columns.values(), strict=True)
                ),
            ]
            for label, row in rows.items()
        ),
    )


def _show_maze(evaluation: Evaluation, maze: Maze) -> None:
    run, best, layout = evaluation.run, evaluation.best, maze.layout
    path, score = evaluation.path(best), evaluation.scores[best]
    if score.success:
        traps = int(np.sum(layout.cells.ravel()[np.unique(path[1:])] == TRAP))
        through = f", through {traps} trap{'s' * (traps > 1)}" if traps else ""
        outcome = f"the treasure in {score.length:.0f} steps{through}"
    else:
        outcome = f"no treasure within {maze.max_steps} steps"
    if len(run.seeds) > 1:
        alike = evaluation.scores.count(score)
        print(f"\n{alike} of {len(run.seeds)} seeds reach {outcome}. Seed {run.seeds[best]}:")
    else:
        print(f"\nThe greedy policy reaches {outcome}:")

    columns, room = layout.cells.shape[1], console.width()
    if columns > WIDEST_MAP:
        print("The map is too wide to print; `poise watch --gif` draws it.")
        return
    plain, spacing = console.plain(), 2 if 2 * columns < room else 1
    walk = Picture(layout, path, layout.start_state).text(plain, spacing)
    policy = Picture(layout, arrows=arrows_of(run.q[best])).text(plain, spacing)
    panels = [f"{'path':{columns * spacing}}\n{walk}", f"policy\n{policy}"]
    if 2 * spacing * columns + 4 < room:
        panels = ["\n".join(map("    ".join, zip(*map(str.splitlines, panels), strict=True)))]
    print("", *panels, sep="\n")


def _show_verdicts(verdicts: list[Verdict], seeds: range) -> None:
    passed, endured = sum(v.passed for v in verdicts), sum(v.endured for v in verdicts)
    print(
        f"\n{passed} of {len(seeds)} seeds pass all {verdicts[0].trials} standard trials, "
        f"and {endured} the endurance test."
    )
    if passed == len(seeds):
        position, angle = (
            max(getattr(v, name) for v in verdicts) for name in ("position", "angle")
        )
        print(f"The worst settles within {position:.3f} m and {angle:.2f} degrees.")
    else:
        falls = [name for verdict in verdicts for name in verdict.falls]
        counts = (f"{name} ({falls.count(name)})" for name in dict.fromkeys(falls))
        console.labelled("Falls:", ", ".join(counts))
