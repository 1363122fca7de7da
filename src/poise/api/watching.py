"""`watch`: an agent in motion."""

from collections.abc import Iterable, Iterator
from itertools import count
from math import ceil

from rich.console import Console

from poise.api.evaluation import bench, changed_task, chosen_seed
from poise.api.loading import as_run, paths_of
from poise.api.run import Run
from poise.api.training import gather
from poise.domains.maps.board import Board
from poise.domains.maps.picture import Picture
from poise.domains.registry import TaskLike
from poise.domains.task import Task
from poise.engine.process import finish
from poise.errors import PoiseError, whole_number
from poise.evaluation.scores import trail
from poise.files.reading import PathLike
from poise.files.writing import Guard, write_bytes
from poise.reports import animation
from poise.reports.animation import Frame, plant_frames, play, thinned

MAZE_DELAY, PLANT_DELAY = 0.15, 0.04  # seconds a frame
PRINTED_FRAMES = 12  # of a plant, where frames cannot replace each other


def watch(
    run: Run | PathLike,
    *,
    task: TaskLike | None = None,
    gif: PathLike | None = None,
    force: bool = False,
    seed: int | None = None,
    learning: bool = False,
    every: int | None = None,
    delay: float | None = None,
    config: PathLike | None = None,
    **settings: object,
) -> None:
    """Animate the best seed, or the given one, in the terminal or as a GIF.

    With `learning`, a maze is learned again before your eyes: every so many episodes, or
    by default each of the first ten and then ever fewer.
    """
    guard = Guard(force, (config, *paths_of(run)))
    run, console = as_run(run, task), Console()
    task = changed_task(run, gather(config, settings | {"delay": settings.pop("rig_delay", None)}))
    path = None if gif is None else guard.target(gif, animation.ANIMATION)
    if delay is not None and not 0 <= delay <= 60:
        raise PoiseError(f"delay cannot be {delay}: it is from 0 to 60 seconds")
    if every is not None and not learning:
        raise PoiseError("every does not apply here: it needs learning")
    index = chosen_seed(run, seed)
    printed = path is None and not console.is_interactive

    frames: Iterable[Frame]
    if (board := task.board) and board.text:
        pace = MAZE_DELAY
        frames = (
            _learning(run, index, task, board, every)
            if learning
            else _greedy(run, index, task, board)
        )
    elif (rig := task.rig) and not learning:
        stride, tried = rig.steps_in(PLANT_DELAY), bench(run, index, task)
        pace, frames = (
            stride * rig.sample_time,
            plant_frames(rig, tried.run(tried.testbed.show()), stride),
        )
        frames = thinned(frames, PRINTED_FRAMES) if printed else frames
    else:
        raise PoiseError("watch shows mazes and pendulums, and only mazes while they are learned")

    if path is None:
        play(frames, delay if delay is not None else 0 if printed else pace, console)
    else:
        write_bytes(path, animation.gif(frames, pace if delay is None else delay))


def _greedy(run: Run, index: int, maze: Task, board: Board) -> Iterator[Frame]:
    states = trail(maze, run.setup.lookup, run.table(index))[:, 0].astype(int)
    arrows = board.arrows(run.table(index))
    for step, state in enumerate(states):
        picture = Picture(board.layout, states[: step + 1], state, arrows)
        yield Frame(f"seed {run.seeds[index]}, greedy: step {step}", picture)


def _learning(
    trained: Run, index: int, maze: Task, board: Board, every: int | None
) -> Iterator[Frame]:
    trained.require()
    if trained.changes:
        raise PoiseError("this run's settings changed on the way, so it cannot be learned again")
    run = Run(trained.setup.changed(maze.given()), seed=trained.seeds[index])
    stepper = run.process.stepper(0)
    for episode in _shown_episodes(every):
        finish(stepper, episode - 1)
        if stepper.done:
            break
        states: list[int] = []
        while not stepper.done and run.episodes[0] < episode:
            stepper.advance(1)
            states.append(int(stepper.block.state[0, 0]))
            caption = (
                f"episode {episode}, step {len(states)}, reward {stepper.block.episode_return[0]:g}"
            )
            arrows = board.arrows(run.table(0))
            yield Frame(caption, Picture(board.layout, states[:], states[-1], arrows))
    yield from _greedy(run, 0, maze, board)


def _shown_episodes(every: int | None) -> Iterator[int]:
    if every is not None:
        yield from count(1, whole_number("every", every, 1, 10**9))
    episode = 1
    while True:
        yield episode
        episode = episode + 1 if episode < 10 else ceil(episode * 1.5)
