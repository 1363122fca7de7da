"""Poise: table-based reinforcement learning and balance control.

Names load on first use, so that `import poise` and `poise --help` cost nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from poise.registration import register_environments

if TYPE_CHECKING:
    from poise.public import *  # noqa: F403

register_environments()


def _public(name: str) -> object:
    if name == "__all__" or not name.startswith("_"):
        public = import_module("poise.public")
        if name == "__all__" or name in public.__all__:
            return getattr(public, name)
    raise AttributeError(f"module 'poise' has no attribute {name!r}")


if not TYPE_CHECKING:  # a type checker would take any misspelt name on trust
    __getattr__ = _public


def __dir__() -> list[str]:
    return list(import_module("poise.public").__all__)
