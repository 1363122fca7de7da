"""From the evidence to its causes."""

from collections.abc import Callable, Iterator

import numpy as np

from poise.compile import Flags, Floats
from poise.engine.budget import BUDGETS
from poise.evaluation.advice.case import Advice, Case
from poise.evaluation.advice.reach import held_back, out_of_reach
from poise.evaluation.advice.shortfall import shortfall
from poise.features.quadratic import greedy_gain
from poise.language import paragraph, tr
from poise.recipes.finite import FACTS
from poise.settings import pairs

DIVERGED = 1000  # times the most that any return can be
SPARSE = 0.05  # of a table
SATURATED = 0.2  # of an episode
NO_DEPARTURE = {"task", "algo", "preset", "seeds", "seed", "patience", *FACTS}


def diagnose(case: Case, trail: Callable[[], Floats]) -> list[Advice]:
    """`trail` plays one greedy episode."""
    if diverged := list(_diverged(case)):
        return diverged
    reach, short = out_of_reach(case.task), shortfall(case)
    limits = [reach] if reach and reach.settings else list(held_back(case))
    if short is None:
        return limits + list(_hardly_visited(case, SPARSE / 5))
    if not short:
        return limits
    if not case.finished:
        return [*limits, Advice(paragraph(short, tr("The run is unfinished: resume it.")))]
    first, *others = (
        [*_short_sighted(case), *_unexcited(case)]
        or list(_never_found(case))
        or [
            *_saturated(case, trail),
            *_hardly_visited(case, SPARSE),
            *_greedy_too_soon(case),
        ]
        or [_departures(case) or _no_cause(case)]
    )
    return [*limits, Advice(paragraph(short, first), first.settings), *others]


def _try(measured: str, **settings: object) -> Advice:
    return Advice(paragraph(measured, tr("Try {change}.", change=pairs(settings, " "))), settings)


def _tenfold(case: Case) -> dict[str, int]:
    return {unit: 10 * case.settings[unit] for unit in BUDGETS if unit in case.settings}


def _unchanged(case: Case) -> Flags:
    """For each value in use, whether it is still what the table started at."""
    q = np.delete(case.q, case.task.unused, axis=0)
    return np.asarray(q == case.settings.get("initial_value", 0))


def _diverged(case: Case) -> Iterator[Advice]:
    settings, largest = case.settings, abs(case.q[case.q != -np.inf]).max(initial=0)
    if finite := case.task.model:
        model = finite.problem.model
        reward = abs(model.rewards[model.legal]).max() + settings.get("step_cost", 0)
    else:
        reward = max(1, abs(case.curve.returns).max(initial=np.inf * (not len(case.curve.steps))))
    steps = case.curve.steps.max(initial=0) + case.task.max_steps
    horizon = min(1 / max(1 - settings["discount"], 1e-300), steps)
    possible = abs(settings.get("initial_value", 0)) + float(reward) * horizon
    possible /= 1 - settings.get("advantage", 0)
    if "step_size" in settings and not largest <= DIVERGED * possible:
        calmer = {"step_size": float(f"{settings['step_size'] / 10:.3g}")}
        calmer |= {"trace_decay": 0.0} if settings.get("trace_decay") else {}
        size = tr("reach {size:.2g}", size=largest) if np.isfinite(largest) else tr("overflowed")
        said = tr("The values diverged: those of seed {seed} {size}.", seed=case.seed, size=size)
        yield _try(said, **calmer)


def _short_sighted(case: Case) -> Iterator[Advice]:
    """It begins with actions that are right at its discount, and yet falls short."""
    if not (case.optimum and case.settings["discount"] == 0):
        return
    starts = np.flatnonzero(case.optimum.finite.problem.starts)
    if case.optimum.best_actions()[starts, case.q[starts].argmax(axis=1)].all():
        yield Advice(
            tr(
                "At a discount of 0 only an action's own reward counts, so more steps cannot teach "
                "it what pays later."
            )
        )


def _unexcited(case: Case) -> Iterator[Advice]:
    if case.settings.get("excitation", 1) < 0.3 and not greedy_gain(case.q).round(6).any():
        yield _try(
            tr("Its exploring showed no gain at all, as where that lies within a dead zone."),
            excitation=0.3,
        )


def _never_found(case: Case) -> Iterator[Advice]:
    task, curve = case.task, case.curve
    if task.facts.haste <= 0 or task.settings.success or case.score.success or not len(curve.steps):
        return
    # Holes end episodes too. Where only the goal pays, the returns show whether it was met.
    only_goals_pay = (finite := task.model) and np.array_equal(
        np.sign(np.nan_to_num(finite.problem.model.rewards[finite.live], neginf=0)),
        finite.goal.wins[finite.live] > 0,
    )
    if not curve.ended.any() or (only_goals_pay and not curve.returns.any()):
        said = tr(
            "The goal was never found in {count:,.0f} training episodes.", count=curve.episodes[-1]
        )
        yield _with_remedy(case, said)


def _saturated(case: Case, trail: Callable[[], Floats]) -> Iterator[Advice]:
    settings = case.settings
    if "ranges" not in settings:
        return
    ranges, fewest, outside = list(settings["ranges"]), 2 + (settings["table"] == "cells"), []
    for axis, (name, values) in enumerate(zip(case.task.facts.axes, trail().T, strict=True)):
        low, high = (
            ranges[axis] if isinstance(ranges[axis], list) else (-ranges[axis], ranges[axis])
        )
        share = np.mean((values < low) | (values > high))
        if share > SATURATED and settings["bins"][axis] >= fewest:  # fewer have no outer edges
            facts = {"name": tr(name), "low": low, "high": high, "share": share}
            outside.append(tr("{name} is outside {low:g} to {high:g} for {share:.0%}", **facts))
            middle = (low + high) / 2
            reach = float(f"{1.2 * abs(values - middle).max():.2g}")
            ranges[axis] = [middle - reach, middle + reach] if middle else reach
    if outside:
        said = tr(
            "The table is saturated at its edges: in a greedy episode, {outside} of the steps.",
            outside=tr(", and ").join(outside),
        )
        yield _try(said, ranges=ranges)


def _hardly_visited(case: Case, threshold: float) -> Iterator[Advice]:
    if "bins" in case.settings and (share := np.mean(~_unchanged(case).all(axis=1))) < threshold:
        said = tr(
            "The table was hardly visited: learning changed {share:.2g}% of its {count:,} entries.",
            share=100 * share,
            count=len(case.q),
        )
        yield _with_remedy(case, said)


def _greedy_too_soon(case: Case) -> Iterator[Advice]:
    settings = case.settings
    if "epsilon" not in settings or settings["random_first_action"]:
        return
    first, end = settings["epsilon"], settings.get("epsilon_end")
    halfway = {
        "constant": first,
        "linear": (first + (end or 0)) / 2,
        "quadratic": (first + 3 * (end or 0)) / 4,
        "exponential": (first * (end or first / 100)) ** 0.5,
    }.get(settings["epsilon_schedule"], 1)
    if halfway < 0.02 and (share := _unchanged(case).mean()) > 0.25:
        yield _with_remedy(
            case,
            tr(
                "Exploration was gone too early: epsilon was {epsilon:.2g} halfway through, and "
                "{share:.0%} of the values never changed.",
                epsilon=halfway,
                share=share,
            ),
        )


def _with_remedy(case: Case, measured: str) -> Advice:
    if remedy := _departures(case):
        return Advice(paragraph(measured, remedy), remedy.settings)
    return _try(measured, **_tenfold(case))


def _departures(case: Case) -> Advice | None:
    settings, recipe = case.settings, case.recipe
    if settings["preset"] != "default":
        said = tr("The {preset} preset has none of the default's aids.", preset=settings["preset"])
        return _try(said, preset="default")
    own = {*case.task.Own.model_fields, *NO_DEPARTURE}
    if case.optimum:  # which is at the run's discount, so that is an aim and no cause
        own.add("discount")
    differing = {
        name: value
        for name, value in settings.items()
        if name not in own and recipe.get(name, value if name == "ranges" else None) != value
    }
    spent = {"steps": case.curve.steps.max(initial=0), "episodes": settings.get("episodes", 0)}
    if any(max(spent[u], settings.get(u, 0)) >= recipe[u] for u in BUDGETS if u in recipe):
        differing = {name: value for name, value in differing.items() if name not in BUDGETS}
    if not differing:
        return None
    said = tr(
        "This run departs from the default recipe with {change}. Try it without.",
        change=pairs(differing, " "),
    )
    return Advice(said, dict.fromkeys(differing))


def _no_cause(case: Case) -> Advice:
    more = _tenfold(case)
    if any(more[unit] >= 100 * case.recipe.get(unit, np.inf) for unit in more):
        return Advice(
            tr("Poise found no cause, and this run had ten times the usual budget or more.")
        )
    said = tr("Poise found no cause, and cannot tell whether more learning would help.")
    return Advice(paragraph(said, tr("To find out, try {change}.", change=pairs(more))), more)
