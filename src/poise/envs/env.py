"""What the engine asks of a problem, and how one is wrapped."""

from typing import Any, NamedTuple

from poise.compile import Context, Part, Vector, replaced


class Step(NamedTuple):
    state: Vector
    reward: float  # the task's own, which scores and curves use
    shaped_reward: float  # what the learner is paid: the same, unless an aid shapes it
    terminated: bool
    truncated: bool  # time is called, which is not an ending


class Env(Part):
    """A part. A state is a few floats, or one whole number. An action is a number."""

    def reset(self, now: Context) -> Vector:
        raise NotImplementedError

    def step(self, state: Vector, action: Any, now: Context) -> Step:
        raise NotImplementedError

    def observe(self, state: Vector, now: Context) -> Vector:
        """What a policy sees of the state."""
        return state

    def action_mask(self, state: Vector) -> Vector | None:
        """1 for each action that is legal now. It is asked only if the task's facts say so."""
        return None


class Wrapper(Env):
    """Whatever a subclass does not change is the wrapped env's."""

    env: Env

    def reset(self, now: Context) -> Vector:
        return self.env.reset(now)

    def step(self, state: Vector, action: Any, now: Context) -> Step:
        return self.env.step(state, action, now)

    def observe(self, state: Vector, now: Context) -> Vector:
        return self.env.observe(state, now)

    def action_mask(self, state: Vector) -> Vector | None:
        return self.env.action_mask(state)


def innermost(env: Env) -> Env:
    return innermost(env.env) if isinstance(env, Wrapper) else env


def rebuilt(env: Env, **fields: object) -> Env:
    """With these fields of the innermost env replaced."""
    changes = {"env": rebuilt(env.env, **fields)} if isinstance(env, Wrapper) else fields
    return replaced(env, **changes)
