"""Registers Poise's environments with Gymnasium, whichever of the two is imported first.

Importing Gymnasium here would triple the time that every command takes to start.
"""

import sys
from importlib.machinery import PathFinder
from typing import Any

ENVIRONMENTS = {"poise/Maze-v0": "MazeEnv", "poise/CartPole-v0": "CartPoleEnv"}


def register_environments() -> None:
    if "gymnasium" in sys.modules:
        _register(sys.modules["gymnasium"])
    else:
        sys.meta_path.insert(0, _AfterGymnasium())


def _register(gymnasium: Any) -> None:
    for name, cls in ENVIRONMENTS.items():
        if name not in gymnasium.registry:
            gymnasium.register(name, f"poise.tasks.gym.envs:{cls}")


class _AfterGymnasium:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec: Any = PathFinder.find_spec(name) if name == "gymnasium" else None
        if spec is not None:
            execute = spec.loader.exec_module

            def execute_and_register(module: Any) -> None:
                execute(module)
                _register(module)

            spec.loader.exec_module = execute_and_register
        return spec
