"""Poise's tasks as Gymnasium environments. They call the same step that the engine compiles."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec

from poise.compile import Memory
from poise.domains.balance.task import BalanceAids, BalanceTask
from poise.domains.maps.picture import Picture
from poise.domains.maze.task import Maze
from poise.domains.registry import open_plant
from poise.domains.task import Task
from poise.drawing import shapes
from poise.drawing.text import text
from poise.envs.env import Moment
from poise.errors import PoiseError, unknown
from poise.settings import refuse_unknown

PIXELS = 640


class TaskEnv(gymnasium.Env[Any, Any]):
    metadata = {"render_modes": ["rgb_array", "ansi"], "render_fps": 50}  # noqa: RUF012
    _spec: EnvSpec | None = None

    def __init__(self, task: Task, aid_settings: Any, render_mode: str | None) -> None:
        if render_mode not in (None, *TaskEnv.metadata["render_modes"]):
            raise unknown("render_mode", render_mode, TaskEnv.metadata["render_modes"])
        self.task, self.render_mode = task, render_mode
        self.dynamics: Any = task.dynamics(Memory(1), aid_settings)
        self.episode = 0

    @property
    def spec(self) -> EnvSpec | None:
        """With the task's step limit, which follows its settings, so no registry can hold it."""
        return self._spec and replace(self._spec, max_episode_steps=self.task.max_steps)

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        self._spec = spec

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.episode += 1
        self.trail = [self.dynamics.start(self._now())]
        return self.observation(), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        chosen = self.act(action)
        outcome = self.dynamics.step(self.trail[-1], chosen, self._now())
        self.trail.append(outcome.state)
        cut = len(self.trail) > self.task.max_steps
        ended, info = bool(outcome.ended), {}
        if ended or cut:
            info["is_success"] = self.task.succeeded(outcome.state, ended)
        return self.observation(), float(outcome.reward), ended, cut, info

    def render(self) -> Any:
        from poise.drawing.pixels import image

        if self.render_mode == "rgb_array":
            return np.array(image(self.scene(), PIXELS))
        return self.text() if self.render_mode else None

    def act(self, action: Any) -> int:
        if not self.action_space.contains(action):
            raise PoiseError(f"the action {action!r} is not in {self.action_space}")
        return int(action)

    def observation(self) -> Any:
        raise NotImplementedError

    def scene(self) -> shapes.Scene:
        raise NotImplementedError

    def text(self) -> str:
        return text(self.scene(), 78, plain=True)

    def _now(self) -> Moment:
        return Moment(int(self.np_random.bit_generator.random_raw()), 0, self.episode)


class MazeEnv(TaskEnv):
    """`poise/Maze-v0`: the classic maze, or the map in a file. An observation is a state number."""

    metadata = TaskEnv.metadata | {"render_fps": 6}
    task: Maze

    def __init__(
        self, map: str | Path | None = None, render_mode: str | None = None, **settings: Any
    ) -> None:
        super().__init__(Maze.read(map, **settings) if map else Maze(**settings), None, render_mode)
        self.observation_space = spaces.Discrete(self.task.states)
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

    task: BalanceTask

    def __init__(
        self,
        plant: str = "cartpole",
        continuous: bool = False,
        force_levels: tuple[float, ...] | None = None,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        if continuous and force_levels:
            raise PoiseError("force_levels does not apply to a continuous force")
        aid_settings = BalanceAids.pick({"force_levels": force_levels or (-1, 1)})
        task = open_plant(plant)
        refuse_unknown(settings, task.Own)
        super().__init__(task.changed(settings), aid_settings, render_mode)
        self.levels = None if continuous else self.dynamics.drives
        self.metadata = self.metadata | {"render_fps": self.task.steps_in(1)}
        self.observation_space = spaces.Box(-np.inf, np.inf, (len(task.axes),), np.float64)
        self.action_space = (
            spaces.Box(-1, 1, (1,))
            if continuous
            else spaces.Discrete(len(aid_settings.force_levels))
        )
        self.drive = 0.0

    def act(self, action: Any) -> int:
        if self.levels:
            self.drive = self.levels[super().act(action)]
        elif np.size(action) == 1 and np.isfinite(action).all():
            self.drive = np.clip(action, -1, 1).item() * self.task.rig.drive_limit
        else:
            raise PoiseError(f"the action {action!r} is not one finite number")
        self.dynamics = self.dynamics._replace(drives=(self.drive,))
        return 0

    def observation(self) -> np.ndarray:
        return np.array(self.trail[-1])

    def scene(self) -> shapes.Scene:
        return self.task.rig.scene(self.trail[-1], self.drive if len(self.trail) > 1 else 0.0)
