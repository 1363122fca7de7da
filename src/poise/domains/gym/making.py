"""Making an environment with a user's options, and making it again."""

import inspect
import json
import warnings
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any, NamedTuple

import gymnasium
from gymnasium.envs.registration import find_highest_version, load_env_creator, parse_env_id

from poise.errors import PoiseError, failure
from poise.settings import Given, Json, plain

RESET_OPTIONS = "reset_options"
HARMLESS = tuple(f"gymnasium.envs.{kind}" for kind in ("toy_text", "classic_control", "box2d"))


class ResetOptions(gymnasium.Wrapper[Any, Any, Any, Any]):
    def __init__(self, env: Any, options: Json) -> None:
        super().__init__(env)
        self.options = options

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        return self.env.reset(seed=seed, options=dict(self.options))


class Maker(NamedTuple):
    """A call of `gymnasium.make`, or of a user's function or class."""

    source: Any  # an environment's spec, or the function
    options: Json
    names: tuple[str, ...] = ()  # of all that it takes

    @classmethod
    def of(cls, source: Any, settings: Json) -> "Maker":
        """It takes its options out of the settings."""
        creator = getattr(source, "entry_point", source)
        names = {RESET_OPTIONS}
        with suppress(TypeError, ValueError, ImportError, gymnasium.error.Error):
            creator = load_env_creator(creator) if isinstance(creator, str) else creator
            parameters = inspect.signature(creator).parameters.values()
            names |= {
                p.name for p in parameters if p.kind in (p.KEYWORD_ONLY, p.POSITIONAL_OR_KEYWORD)
            }
        options = {name: settings[name] for name in settings if name in names}
        for name in options.keys() - {"max_steps"}:  # a limit must hold for Poise too
            del settings[name]
        return cls(source, options, tuple(sorted(names)))

    def make(self) -> Any:
        """One from a spec has no time limit, which is the task's to keep."""
        options = dict(self.options)
        resetting = options.pop(RESET_OPTIONS, None)
        try:
            with warnings.catch_warnings(action="ignore"):
                if callable(self.source):
                    env = self.source(**options)
                else:
                    env = gymnasium.make(self.source, -1, disable_env_checker=True, **options)
        except PoiseError:
            raise
        except Exception as error:
            name = getattr(self.source, "id", getattr(self.source, "__name__", "your function"))
            raise failure(f"making {name}", error) from None
        return with_reset_options(env, resetting)

    @property
    def kept(self) -> Json:
        """The options as a run file holds them."""
        return dict(json.loads(json.dumps(plain(self.options), default=repr)))


def with_reset_options(env: Any, options: object) -> Any:
    if options is None:
        return env
    if not isinstance(options, Mapping):
        raise PoiseError(f"{RESET_OPTIONS} is a table, such as {{low = -0.1, high = 0.1}}")
    return ResetOptions(env, dict(options))


def spec_of(name: str) -> Any:
    """Of `gym:ID`, which may be `gym:MODULE:ID`, or lack its version."""
    module, _, identity = name.removeprefix("gym:").rpartition(":")
    try:
        if module:
            import_module(module)
        if (version := find_highest_version(*parse_env_id(identity)[:2])) is not None:
            identity += f"-v{version}" * (parse_env_id(identity)[2] is None)
        return gymnasium.spec(identity)
    except (gymnasium.error.Error, ImportError, ValueError) as error:
        raise PoiseError(f"cannot make {name}: {error}") from None


def remaker(name: str, options: Given) -> Maker | None:
    """For a run file, if it names one of Gymnasium's own, and no option could name a file."""
    spec = gymnasium.registry.get(name.removeprefix("gym:"))
    if spec is None or not str(spec.entry_point).startswith(
        HARMLESS if options else "gymnasium.envs."
    ):
        return None
    return Maker(spec, dict(options))
