"""What the engine asks of a learner, and what a learner says of itself."""

from collections.abc import Callable
from typing import Any, ClassVar, Literal, NamedTuple

from poise.agents.masks import Masking, Unmasked
from poise.agents.values import Values
from poise.compile import Context, Memory, Part, Vector, inline, pick, switch
from poise.compile.vectors import Tuples, Vectors
from poise.errors import PoiseError
from poise.features.features import Features, Location
from poise.features.tiles import Tiles
from poise.settings import Settings, setting

ROUNDING = 1e-14  # an error this small beside its value is no learning


class Transition(NamedTuple):
    """One step of experience, as an agent's `update` gets it."""

    state: Location  # before the step
    values: Vector  # the policy's there, as `act` got them
    action: int  # its number
    reward: float  # as the learner is paid
    next_state: Location  # after the step
    continues: float  # 0 after an ending, and else 1: a time limit leaves the future its value
    done: bool  # terminated or truncated
    next_action: int  # for an agent that foresees, as is `worth`
    worth: float  # of the next state
    ratio: float  # of the action's chances under the target and behaviour policies


class Change(NamedTuple):
    """What an update did. A run with patience reads `moved`, and a lesson shows the rest."""

    moved: bool
    value: float = 0.0
    next_value: float = 0.0
    action_gap: float = 0.0
    error: float = 0.0
    step_size: float = 0.0


@inline
def moves(error: float, value: float) -> bool:
    return abs(error) > ROUNDING * abs(value)


@inline
def changed(moved: bool) -> Change:
    """For an update that has no numbers to show."""
    return Change(moved, 0.0, 0.0, 0.0, 0.0, 0.0)


class AgentSpec(NamedTuple):
    """The sizes of the task, and the makers of tables, as an agent's `memory` gets them."""

    memory: Memory  # its `floats` and `integers` make other arrays
    features: Features
    actions: int  # how many there are
    corners: int  # entries that share one state
    episode_steps: int
    branching: int  # the most outcomes that an action has
    vectors: Vectors
    masks: Masking
    off_policy: bool = False  # its steps have ratios other than 1
    checked: bool = False  # its tables refuse an entry or action that they lack

    @property
    def entries(self) -> int:
        """The number of rows in a table."""
        return self.features.entries()

    def require_cells(self, what: str) -> None:
        """Refuse a grid or tiles, for an agent that counts single states."""
        if self.corners > 1:
            raise PoiseError(
                f"{what} needs table=cells or single states: a grid, tiles or features are blended"
            )

    def table(self, name: str, mirrored: bool = False, fill: float = 0.0) -> Values:
        """A number for each entry and action. The one named `q` is the run's table."""
        slots = self.memory.floats(name, self.entries, self.actions, fill=fill).reshape(-1)
        # Each tiling takes a whole update, so that a step size means the same as for cells.
        boost = self.corners if isinstance(self.features, Tiles) else 1
        masks = self.masks if name == "q" else Unmasked()
        return Values(
            slots, self.vectors, masks, switch(mirrored), float(boost), switch(self.checked)
        )

    def state_table(self, name: str, mirrored: bool = False) -> Values:
        """One number for each entry, which is read and written as action 0."""
        slots = self.memory.floats(name, self.entries, 1).reshape(-1)
        return Values(
            slots, Tuples((0.0,)), Unmasked(), switch(mirrored), 1.0, switch(self.checked)
        )


class Traits(NamedTuple):
    """What kind of learner an agent is, so that a preset can choose settings for it."""

    on_policy: bool = False  # its values include its own exploring
    bootstraps: bool = True  # its targets use its own values, and not whole returns
    action_values: bool = True  # its table holds values, and not preferences
    step_size: bool = True  # or else each update is a whole expectation
    needs_cells: bool = False  # it counts steps between single states
    model: Literal["given", "learned"] | None = None  # that it plans a whole grid on
    episodic: bool = False  # it plans each episode to its limit, and explores by that plan
    average: bool = False  # it seeks the best mean reward, in a task that never ends
    table: bool = True  # or else it learns a quadratic form, and its input is continuous
    settles: bool = True  # its table stops changing once it is right, so a run may stop early


def discount_setting(default: float) -> float:
    return setting(default, "the worth of a reward that is one step away", ge=0, le=1)


class AgentSettings(Settings):
    discount: float = discount_setting(0.99)


class Agent(Part):
    """A learner, written for one seed. Its fields never change, but the arrays in them do."""

    Settings: ClassVar[type[AgentSettings]] = AgentSettings
    traits: ClassVar[Traits] = Traits()

    @classmethod
    def memory(cls, settings: Any, spec: AgentSpec) -> "Agent":
        """A new one, from its own kind of settings, with arrays that it asks the spec for."""
        raise NotImplementedError

    def policy(self, state: Location) -> Vector:
        """Each action's value, or preference, in a state."""
        raise NotImplementedError

    def act(self, values: Vector, state: Location, now: Context) -> int:
        """The action to take, given what `policy` says of the state."""
        raise NotImplementedError

    def update(self, step: Transition, now: Context) -> Any:
        """Learn from a step. Poise's own learners return a `Change`."""
        raise NotImplementedError

    def foresees(self) -> bool:
        """Whether it chooses its next action before it learns, as SARSA does."""
        return False

    def foresee(self, values: Vector, state: Location, now: Context) -> tuple[int, float]:
        """That action, and what the state that a step has reached is worth."""
        then = Context(now.bits, now.key, now.age + 1, now.episode, now.progress)
        action = self.act(values, state, then)
        return action, pick(values, action)


class AgentWrapper(Agent):
    """It acts as another agent does, and has a say in what that one learns from."""

    agent: Agent

    def policy(self, state: Location) -> Vector:
        return self.agent.policy(state)

    def act(self, values: Vector, state: Location, now: Context) -> int:
        return self.agent.act(values, state, now)

    def foresees(self) -> bool:
        return self.agent.foresees()

    def foresee(self, values: Vector, state: Location, now: Context) -> tuple[int, float]:
        return self.agent.foresee(values, state, now)


class NoForesight(Agent):
    def foresee(self, values: Vector, state: Location, now: Context) -> tuple[int, float]:
        return 0, 0.0


class Learner(NamedTuple):
    name: str
    title: str
    about: str
    settings: type[Settings]
    memory: Callable[[Any, AgentSpec], Agent]
    traits: Traits = Traits()
    target: str = ""  # what it takes the next state to be worth, if one update tells all
    keeps: tuple[str, ...] = ()  # the settings whose own defaults no recipe overrules

    @classmethod
    def of(cls, agent: type[Agent], name: str, title: str, about: str, *keeps: str) -> "Learner":
        return cls(name, title, about, agent.Settings, agent.memory, agent.traits, "", keeps)
