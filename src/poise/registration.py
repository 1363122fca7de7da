"""Registers Poise's environments with Gymnasium, whichever of the two is imported first.

Importing Gymnasium here would triple the time that every command takes to start.
"""

import sys
from importlib.machinery import PathFinder
from typing import Any

PLANTS = ("CartPole", "SwingUp", "Rotary", "Double")


def register_environments() -> None:
    if "gymnasium" in sys.modules:
        _register(sys.modules["gymnasium"])
    else:
        sys.meta_path.insert(0, _AfterGymnasium())


def _register(gymnasium: Any) -> None:
    if "poise/Maze-v0" not in gymnasium.registry:
        gymnasium.register("poise/Maze-v0", "poise.domains.gym.envs:MazeEnv")
        for name in PLANTS:
            plant = {"plant": name.lower()}
            gymnasium.register(f"poise/{name}-v0", "poise.domains.gym.envs:PlantEnv", kwargs=plant)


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
