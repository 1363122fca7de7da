"""Poise's tasks as Gymnasium environments. They call the same step that the engine compiles."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec

from poise.compile import Context, Memory
from poise.compile.random import context_of
from poise.domains.balance.domain import TASKS
from poise.domains.balance.pendulum import PendulumTask
from poise.domains.balance.wiring import randomized, wired
from poise.domains.maps.picture import Picture
from poise.domains.maze.task import CLASSIC, Maze
from poise.domains.task import Task
from poise.drawing import shapes
from poise.drawing.text import text
from poise.envs.env import Env
from poise.errors import PoiseError, unknown
from poise.settings import Json

PIXELS = 640


class TaskEnv(gymnasium.Env[Any, Any]):
    metadata = {"render_modes": ["rgb_array", "ansi"], "render_fps": 50}  # noqa: RUF012
    _spec: EnvSpec | None = None

    def __init__(self, task: Task, env: Env, render_mode: str | None) -> None:
        if render_mode not in (None, *TaskEnv.metadata["render_modes"]):
            raise unknown("render_mode", render_mode, TaskEnv.metadata["render_modes"])
        self.task, self.dynamics, self.render_mode = task, env, render_mode
        self.episode = 0

    @property
    def spec(self) -> EnvSpec | None:
        """With the task's step limit, which follows its settings, so no registry can hold it."""
        return self._spec and replace(self._spec, max_episode_steps=self.task.max_steps)

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        self._spec = spec

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, Json]:
        super().reset(seed=seed)
        self.episode += 1
        self.trail = [self.dynamics.reset(self._now())]
        return self.observation(), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Json]:
        chosen = self.act(action)
        outcome = self.dynamics.step(self.trail[-1], chosen, self._now())
        self.trail.append(outcome.state)
        cut = len(self.trail) > self.task.max_steps
        ended, info = bool(outcome.terminated), {}
        if ended or cut:
            info["is_success"] = self.task.succeeded(outcome.state, ended)
        return self.observation(), float(outcome.reward), ended, cut, info

    def render(self) -> Any:
        from poise.drawing.pixels import image

        if self.render_mode == "rgb_array":
            return np.array(image(self.scene(), PIXELS))
        return self.text() if self.render_mode else None

    def act(self, action: Any) -> float:
        if not self.action_space.contains(action):
            raise PoiseError(f"the action {action!r} is not in {self.action_space}")
        return int(action)

    def observation(self) -> Any:
        raise NotImplementedError

    def scene(self) -> shapes.Scene:
        raise NotImplementedError

    def text(self) -> str:
        return text(self.scene(), 78, plain=True)

    def _now(self) -> Context:
        return context_of(int(self.np_random.bit_generator.random_raw()), 0, self.episode)


class MazeEnv(TaskEnv):
    """`poise/Maze-v0`: the classic maze, or the map in a file. An observation is a state number."""

    metadata = TaskEnv.metadata | {"render_fps": 6}
    task: Maze

    def __init__(
        self, map: str | Path | None = None, render_mode: str | None = None, **settings: object
    ) -> None:
        maze = Maze(Path(map) if map else CLASSIC, name=None, **settings)
        super().__init__(maze, maze.env(Memory(1)), render_mode)
        self.observation_space = spaces.Discrete(self.task.facts.states)
        self.action_space = spaces.Discrete(4)

    def observation(self) -> int:
        return int(self.trail[-1][0])

    def picture(self) -> Picture:
        return Picture(
            self.task.layout, [int(state) for (state,) in self.trail], self.observation()
        )

    def scene(self) -> shapes.Scene:
        return self.picture().scene()

    def text(self) -> str:
        return self.picture().text(plain=True)


class PlantEnv(TaskEnv):
    """`poise/CartPole-v0` and its like. An action picks one of `force_levels`; if `continuous`,
    it is a share of the input's limit, from -1 to 1."""

    task: PendulumTask

    def __init__(
        self,
        plant: str = "CartPole",
        continuous: bool = False,
        force_levels: tuple[float, ...] | None = None,
        render_mode: str | None = None,
        **settings: object,
    ) -> None:
        if continuous and force_levels:
            raise PoiseError("force_levels does not apply to a continuous force")
        task = TASKS[plant](**settings).aided({"force_levels": force_levels or (-1, 1)})
        if task.rig.observer:
            raise PoiseError(
                "observer does not apply here: an observation is what the sensors read"
            )
        memory = Memory(1)
        env = wired(randomized(task.plant_env(), task.rig, memory), task.rig, memory)
        super().__init__(task, env, render_mode)
        self.levels = None if continuous else task.levels
        self.metadata = self.metadata | {"render_fps": task.rig.steps_in(1)}
        self.observation_space = spaces.Box(-np.inf, np.inf, (len(task.rig.axes),), np.float64)
        self.action_space = (
            spaces.Box(-1, 1, (1,)) if continuous else spaces.Discrete(len(task.levels))
        )
        self.control = 0.0

    def act(self, action: Any) -> float:
        if self.levels:
            self.control = self.levels[int(super().act(action))]
        elif np.size(action) == 1 and np.isfinite(action).all():
            self.control = np.clip(action, -1, 1).item() * self.task.rig.input_limit
        else:
            raise PoiseError(f"the action {action!r} is not one finite number")
        return self.control

    def observation(self) -> np.ndarray:
        return np.array(self.dynamics.observe(self.trail[-1], context_of(0, 0, 0)))

    def scene(self) -> shapes.Scene:
        return self.task.rig.scene(self.trail[-1], self.control if len(self.trail) > 1 else 0.0)
