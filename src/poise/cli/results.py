"""What `train`, `resume` and `evaluate` print."""

from pathlib import Path

import numpy as np

from poise.api.evaluation import Evaluation
from poise.api.run import Run
from poise.cli import console, lessons, maps, plants
from poise.control.controllers import CONTROLLERS
from poise.domains.finite.average import AverageSolution
from poise.domains.finite.solution import Solution
from poise.domains.maps.layout import TRAP
from poise.domains.task import Task
from poise.evaluation.scores import pooled_interval
from poise.evaluation.trials import Trials, reference_name
from poise.plants.rig import Rig
from poise.settings import Json, pairs

FEW = 8  # seeds that are listed one by one


def show_setup(run: Run, task: Task | None = None) -> None:
    setup, seeds = run.setup, run.seeds
    which = f"seed {seeds[0]}" if len(seeds) == 1 else f"seeds {seeds[0]} to {seeds[-1]}"
    print(f"{setup.method.name} on {setup.task.name}, {setup.preset} preset, {which}")
    own = (task or setup.task).settings.in_force()
    console.labelled("Task:", pairs({**setup.task.options, **own}))
    if setup.task.about:
        console.labelled("Found:", setup.task.about)
    console.labelled(
        "Learner:", pairs({k: v for k, v in setup.plain_settings.items() if k not in own})
    )
    console.labelled("Aids:", pairs(setup.aids) or "none")


def show(
    evaluation: Evaluation,
    json: bool,
    show_q: bool,
    saved: Path | None = None,
    every_seed: bool = False,
) -> None:
    run = evaluation.run
    if json:
        extras: Json = {"file": str(saved)} if saved else {}
        console.show_json(
            evaluation.as_dict()
            | extras
            | (maps.axes(run.task) if show_q else {})
            | ({"q": [run.table(row).tolist() for row in range(len(run.seeds))]} if show_q else {})
        )
        return
    steps = int(run.steps.sum())
    millions = steps / run.seconds / 1e6 if run.seconds > 0.1 else 0
    rate = f" ({millions:,.3g} million a second)" if millions >= 0.1 else ""
    unfinished = "" if run.finished else "; the run is unfinished"
    print(f"\nLearned for {steps:,} steps in {run.seconds:.3g} s{rate}{unfinished}.")
    if run.task.rig and (seconds := run.experience.max()):
        most = "at most " * bool(np.ptp(run.experience))
        print(f"A seed took {most}{seconds:,.{1 if seconds < 1000 else 0}f} s of the plant's time.")
    print()
    _show_scores(evaluation, every_seed or len(run.seeds) <= FEW)
    if evaluation.optimum:
        _show_finite(evaluation, evaluation.optimum)
    if run.setup.method.traits.average:
        _show_average(evaluation)
    if run.task.labels and not show_q:
        maps.show_policy(run.task, run.table(evaluation.best), evaluation.optimum)
    if not run.setup.method.traits.table:
        print(f"\nSeed {run.seeds[evaluation.best]}.", end=" ")
        plants.show_gains(run.task.plant_rig(), run.gains(evaluation.best), evaluation.lqr_gain)
    if evaluation.trials:
        _show_trials(evaluation, evaluation.trials, every_seed)
    for finding in evaluation.diagnosis:
        print()
        console.labelled("Advice:", finding)
    if show_q:
        lessons.show_table(run, evaluation.best)
    if saved:
        moves = run.task.rig or (run.task.board and run.task.board.text)
        verb = "watch" if moves else "report"
        print(f"\nSaved {saved}. See it: poise {verb} {saved}{run.task.again}")


def _show_scores(evaluation: Evaluation, every_seed: bool) -> None:
    run = evaluation.run
    columns = {
        "steps": ",.0f",
        "episodes": ",.0f",
        "return": ".6g",
        "length": ".6g",
        "success": ".1%",
    }
    scores = evaluation.scores
    numbers = np.column_stack([run.steps, run.episodes, np.array(scores, float)])
    if np.isnan(numbers[:, -1]).all():
        del columns["success"]
        numbers = numbers[:, :-1]
    if scores[0].interval:
        columns |= {"return from": ".4g", "to": ".4g"}
        numbers = np.hstack([numbers, np.array([score.interval for score in scores], float)])
    if evaluation.trials:
        rig = evaluation.trials.benches[0].rig
        columns |= {"trials passed": ".3g", "endurance": ",.0f"}
        columns |= {f"RMS {gauge.quantity}": gauge.form for gauge in rig.gauges}
        trials = [
            (v.trials - len(v.falls), v.endurance, *(v.rest(gauge.key) for gauge in rig.gauges))
            for v in evaluation.verdicts
        ]
        numbers = np.hstack([numbers, np.array(trials, float)])
    rows = dict(zip(map(str, run.seeds), numbers, strict=True)) if every_seed else {}
    if len(numbers) > 1:
        rows |= {"least": numbers.min(0), "mean": numbers.mean(0), "most": numbers.max(0)}
        if pooled := pooled_interval(scores):
            at = list(columns).index("to") - 1
            rows["mean"][at : at + 2] = pooled
    cells = ([label, *map(console.number, row, columns.values())] for label, row in rows.items())
    console.table(["seed", *columns], cells)
    if scores[0].interval:
        fewest = min(score.episodes or 0 for score in scores)
        each = "at least " * (len(scores) > 1) + f"{fewest:,} episodes"
        print(f"Scores are means of {each}; from and to are the return's 95% interval.")


def _show_finite(evaluation: Evaluation, optimum: Solution) -> None:
    run, best, task = evaluation.run, evaluation.best, optimum.task
    print(f"\n{maps.optimum_line(optimum)}")
    path, board = evaluation.path(best) if task.facts.deterministic else [], task.board
    if path and board and task.settings.success is None:
        score, (gain, shortest, arrives) = evaluation.scores[best], optimum.score
        traps = int(np.sum(board.layout.cells.ravel()[np.unique(path[1:])] == TRAP))
        outcome = f"the treasure in {score.length:.0f} steps" if score.success else "no treasure"
        if traps:
            outcome += f", through {traps} trap{'s' * (traps > 1)}"
        if arrives and gain >= optimum.best_return - 1e-9 * abs(gain):
            outcome += f"; the best path takes {shortest:.0f}"
        elif arrives:
            outcome += f"; at discount {optimum.discount:g}, the optimal path takes {shortest:.0f}"
        elif (
            score.success
            and score.returns < optimum.best_return
            and not optimum.to_goal[path[0]].any()
        ):
            outcome += "; that costs more than it pays, so the optimal policy does not go"
        alike = f"{evaluation.scores.count(score)} of {len(run.seeds)} seeds reach"
        console.labelled(
            "", f"{alike if run.seeds[1:] else 'The greedy policy reaches'} {outcome}.", 0
        )
    elif (
        optimum.best_return > 0 <= min(s.returns for s in evaluation.scores)
        and not optimum.finite.caveat
    ):
        shares = [score.returns / optimum.best_return for score in evaluation.scores]
        print(
            f"The greedy policy reaches {min(shares):.1%} of it"
            + (f" at worst, and {max(shares):.1%} at best." if len(shares) > 1 else ".")
        )
    if board:
        maps.show_map(board, board.arrows(run.table(best)), path)


def _show_average(evaluation: Evaluation) -> None:
    run, best = evaluation.run, evaluation.best
    said = f"Seed {run.seeds[best]} puts its average reward at {run.average_reward[best]:.4g}."
    if isinstance(optimum := evaluation.optimum, AverageSolution):
        own = optimum.average_of(run.table(best).argmax(axis=1))
        said += f" Its greedy policy's is {own:.6g}, and the best is {optimum.average_reward:.6g}."
    console.labelled("", said, 0)


def _show_trials(evaluation: Evaluation, trials: Trials, in_full: bool) -> None:
    print()
    if in_full:
        print(f"Seed {evaluation.run.seeds[evaluation.best]}:")
        plants.show_measures(trials.benches[0].rig, trials.verdicts[evaluation.best])
        print()
    show_observer(trials.benches[0].rig)
    plants.show_verdicts(trials.benches[0].rig, trials.verdicts)
    if evaluation.lqr:
        who = reference_name(rig := trials.benches[0].rig)
        plants.show_verdicts(rig, [evaluation.lqr], who[0].upper() + who[1:])


def show_observer(rig: Rig | None) -> None:
    if rig and rig.observed:
        console.labelled(
            "", "An observer gives the controller its state. It uses the rig's model.", 0
        )


def show_controller(name: str, trials: Trials, json: bool) -> None:
    facts = trials.as_dict()
    if json:
        console.show_json(facts)
        return
    print(f"{name} on {trials.benches[0].task.name}")
    console.labelled("Task:", pairs(facts["settings"]))
    console.labelled("Tuning:", pairs(facts["controller"]))
    print()
    plants.show_measures(trials.benches[0].rig, trials.verdicts[0])
    print()
    show_observer(trials.benches[0].rig)
    plants.show_verdicts(trials.benches[0].rig, trials.verdicts, CONTROLLERS[name].title)
