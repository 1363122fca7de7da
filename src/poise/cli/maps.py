"""What the commands print about finite tasks: maps, solutions and marked tables."""

from collections.abc import Sequence

import numpy as np

from poise.cli import console
from poise.compile import Floats, Integers
from poise.domains.finite.solution import METHODS, Solution
from poise.domains.labels import as_data
from poise.domains.maps.board import Board
from poise.domains.maps.picture import Picture
from poise.domains.task import Task
from poise.evaluation.marking import Marks
from poise.planners.horizon import TINY
from poise.settings import Json, pairs, plain

WIDEST_MAP = 160
FEW_STATES, FEW_ROWS = 60, 20


def show_map(
    board: Board, arrows: Integers, path: Sequence[int] = (), wrong: Sequence[int] = ()
) -> None:
    layout, room = board.layout, console.width()
    columns = layout.cells.shape[1]
    if columns > WIDEST_MAP:
        print("The map is too wide to print; `poise report` draws it.")
        return
    pictures = {"path": Picture(layout, path, layout.start_state)} if path else {}
    pictures["policy"] = Picture(layout, arrows=arrows, wrong=wrong)
    ascii_only, spacing = console.plain(), 2 if 2 * columns < room else 1
    panels = [
        f"{name:{columns * spacing}}\n{p.text(ascii_only, spacing)}" for name, p in pictures.items()
    ]
    if len(panels) * spacing * columns + 4 < room:
        panels = ["\n".join(map("    ".join, zip(*map(str.splitlines, panels), strict=True)))]
    print("", *panels, sep="\n")


def show_q(task: Task, q: Floats, entries: Sequence[int], actions: list[str]) -> None:
    """An illegal action has a dash."""
    unused = set(task.unused.tolist())
    named = task.entry_name(0) != "0" and not task.labels
    console.table(
        ["state" if task.facts.states else "entry", *["cell"] * named, *actions],
        (
            [str(task.cell(e)), *[task.entry_name(e)] * named, *map(_value, q[e])]
            for e in entries
            if not (task.labels and e in unused)
        ),
    )


def show_policy(task: Task, q: Floats, optimum: Solution | None = None) -> None:
    """In a problem's own words, with the optimum beside it."""
    states, names = np.setdiff1d(range(len(q)), task.unused).tolist(), task.action_names()
    tables = {"": q} | ({"optimal ": optimum.table} if optimum and optimum.bounded else {})
    print()
    console.table(
        ["state", *(whose + what for whose in tables for what in ("action", "value"))],
        (
            [task.entry_name(state)]
            + [
                c
                for t in tables.values()
                for c in (names[t[state].argmax()], _value(t[state].max()))
            ]
            for state in states[:FEW_ROWS]
        ),
    )
    if len(states) > FEW_ROWS:
        print(f"These are {FEW_ROWS} of {len(states):,} states; --show-q prints all.")


def _value(value: float) -> str:
    return "-" if value == -np.inf else f"{value * (abs(value) > TINY) + 0:.5g}"


def axes(task: Task) -> Json:
    """What the rows and columns of a table in JSON stand for."""
    if task.labels is None:
        return {}
    return {
        "rows": plain(as_data(task.labels.states.values)),
        "columns": plain(as_data(task.actions)),
    }


def optimum_line(solution: Solution) -> str:
    task = solution.task
    best = f"best expected return within {task.max_steps:,} steps is {solution.best_return:.6g}"
    return (
        f"For {caveat}, the {best}."
        if (caveat := solution.finite.caveat)
        else f"The {best}, exactly."
    )


def show_solution(solution: Solution, json: bool, table: bool) -> None:
    task, facts = solution.task, solution.as_dict()
    if json:
        console.show_json(facts | ({"q": solution.table.tolist(), **axes(task)} if table else {}))
        return
    print(f"{task.name}: {len(solution.finite.live):,} states")
    console.labelled("Task:", pairs({**task.options, **facts["settings"]}))
    print(f"\n{optimum_line(solution)}")
    console.labelled(
        "",
        f"{_worth(solution)} "
        f"expects a return of {facts['policy_return']:.6g} in {facts['length']:.6g} steps"
        + (
            "." if (wins := facts["success"]) is None else f", and succeeds {wins:.2%} of the time."
        ),
        0,
    )
    if not solution.solves_bellman and solution.iterations is None:
        print(
            f"These values are not exact: they miss Bellman's equation by {solution.residual:.2g}."
        )
    if board := task.board:
        show_map(
            board, board.arrows(solution.table, solution.choices), _walk(task, solution.choices)
        )
    if table:
        print()
        show_q(task, solution.table, range(task.facts.states), task.action_names())
    elif task.labels:
        show_policy(task, solution.table)


def _worth(solution: Solution) -> str:
    if (average := solution.as_dict().get("average_reward")) is not None:
        return f"The best average reward is {average:.6g} a step. That policy"
    worth = f"discount {solution.discount:g} the start is worth {solution.value:.6g}."
    if (count := solution.iterations) is None:
        return f"At {worth} That policy"
    word = "sweep" if solution.method == METHODS[0] else "improvement"
    settled = "have settled" if solution.solves_bellman else "are not yet the optimal ones"
    whose = "Their greedy policy" if word == "sweep" else "That policy"
    return f"After {count:,} {word}{'s' * (count != 1)} at {worth} The values {settled}. {whose}"


def show_marks(marks: Marks, json: bool) -> None:
    if json:
        console.show_json(marks.as_dict())
        return
    optimum, score = marks.optimum, marks.score
    task, mistakes = optimum.task, marks.mistakes.tolist()
    gain = f"{score.returns:.6g}"
    if score.interval:
        gain += " (95% interval {:.4g} to {:.4g})".format(*score.interval)
    success = "" if score.success is None else f", success {score.success:.2%}"
    print(f"Its greedy policy has return {gain}{success}, and length {score.length:.6g}.")
    print(optimum_line(optimum))
    print(
        f"At discount {optimum.discount:g}, its action is wrong in {len(mistakes):,} of "
        f"{len(optimum.finite.live):,} states" + (":" if mistakes else ".")
    )
    names = optimum.finite.action_names
    for state in mistakes[:FEW_STATES]:
        taken, right = names[marks.q[state].argmax()], names[optimum.choices[state]]
        print(f"  {task.entry_name(state)} takes {taken}, and {right} is better")
    if len(mistakes) > FEW_STATES:
        print("  ... --json lists them all")
    if more := len(marks.wrong) - len(mistakes):
        print(f"Following the table is not optimal from {more:,} more, which can lead to those.")
    if board := task.board:
        policy = marks.q.argmax(axis=1)
        show_map(board, board.arrows(marks.q, policy), _walk(task, policy), mistakes)
    for advice in marks.diagnosis:
        print()
        console.labelled("Advice:", advice)


def _walk(task: Task, policy: Integers) -> list[int]:
    """The states of the one episode that a maze without slips has."""
    board = task.board
    if board is None or not task.facts.deterministic:
        return []
    path, standing = [board.layout.start_state], np.ones(task.facts.states, bool)
    standing[task.unused] = False
    while standing[path[-1]]:
        standing[path[-1]] = False
        path.append(int(board.layout.destinations[path[-1], policy[path[-1]]]))
    return path
