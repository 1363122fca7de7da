"""Registers Poise's environments with Gymnasium, whichever of the two is imported first.

Importing Gymnasium here would triple the time that every command takes to start.
"""

import sys
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any

# Each plant's rig, in `poise.plants`, and a line about it. In lower case, the key names its task.
PLANTS = {
    "CartPole": ("cartpole:CartPoleRig", "a pole on a cart, with every parameter settable"),
    "SwingUp": ("swingup:SwingUpRig", "a pole on a cart, from hanging"),
    "Rotary": ("rotary:RotaryRig", "a pole on a turning arm, driven by a voltage"),
    "Double": ("double:DoubleRig", "two links on a cart"),
}


def register_environments() -> None:
    if "gymnasium" in sys.modules:
        _register(sys.modules["gymnasium"])
    else:
        sys.meta_path.insert(0, _AfterGymnasium())


def _register(gymnasium: ModuleType) -> None:
    if "poise/Maze-v0" not in gymnasium.registry:
        gymnasium.register("poise/Maze-v0", "poise.domains.gym.envs:MazeEnv")
        for name in PLANTS:
            plant = {"plant": name}
            gymnasium.register(f"poise/{name}-v0", "poise.domains.gym.envs:PlantEnv", kwargs=plant)


class _AfterGymnasium:
    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        spec: Any = PathFinder.find_spec(name) if name == "gymnasium" else None
        if spec is not None:
            execute = spec.loader.exec_module

            def execute_and_register(module: ModuleType) -> None:
                execute(module)
                _register(module)

            spec.loader.exec_module = execute_and_register
        return spec
