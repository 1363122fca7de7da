"""What UCBVI and posterior sampling share: they follow the best plan in an imagined task.

A plan is by backward induction, and has a table for each step of an episode. The table `q` is the
first step's plan in the likeliest task, so it leaves the exploring out.
"""

from math import inf

from poise.agents.agent import Agent, AgentSettings, AgentSpec, Change, Traits, Transition, changed
from poise.agents.experience import Experience, experience, outcomes_setting
from poise.agents.exploration import any_from
from poise.agents.values import Values
from poise.compile import Context, Floats, Integers, Part, Vector, largest, put
from poise.compile.numbers import signed, unsigned
from poise.features.features import Location
from poise.settings import Json, setting


class EpisodicSettings(AgentSettings):
    reward_bound: float = setting(1.0, "no reward is larger than this, either way", gt=0, le=1e100)
    replan_after: float = setting(
        0.0, "plan again only once the episodes have grown by this share", aid=True, ge=0, le=1
    )
    outcomes: int | None = outcomes_setting()


class Imagined(Part):
    """A task, with the same room for each slot's outcomes. The last state is the ending."""

    targets: Floats  # slots x room
    chances: Floats
    rewards: Floats
    values: Floats  # of each state, on two steps in turn

    def backup(self, slot: int, discount: float, side: int) -> float:
        total, chances = 0.0, self.chances[unsigned(slot)]
        for place in range(len(chances)):
            if chances[place] == 0:
                break
            total += chances[place] * self.values[side, unsigned(self.targets[slot, place])]
        return float(self.rewards[unsigned(slot)] + discount * total)


class Episodic(Agent):
    traits = Traits(step_size=False, needs_cells=True, episodic=True, settles=False)

    q: Values
    model: Experience
    imagined: Imagined
    plan: Floats  # steps x slots
    planned_at: Integers
    discount: float
    bound: float
    replan_after: float

    def imagine(self, slot: int, now: Context) -> None:
        """Turn the likeliest outcomes and reward of a slot into those to explore by."""
        raise NotImplementedError

    def cap(self, steps: int) -> float:
        """The most that a plan expects of so many steps."""
        return inf

    def policy(self, state: Location) -> Vector:
        return self.q.at(state)

    def act(self, values: Vector, state: Location, now: Context) -> int:
        plan, hopes = self.plan[min(signed(now.age), len(self.plan) - 1)], self.q.vectors.fresh()
        for action in range(len(hopes)):
            hope = plan[self.q.slot(state[0][0], action)]
            hopes = put(hopes, action, hope if values[action] > -inf else -inf)
        return any_from(hopes, largest(hopes), now)

    def update(self, step: Transition, now: Context) -> Change:
        self.model.remember(signed(self.q.slot(step.state[0][0], step.action)), step)
        if step.done and now.episode + 1 >= (1 + self.replan_after) * self.planned_at[0]:
            self.planned_at[0] = now.episode + 1
            for exploring in (False, True):
                self.replan(exploring, now)
        return changed(True)

    def replan(self, exploring: bool, now: Context) -> None:
        for slot in range(len(self.q.slots)):
            if exploring:
                self.imagine(slot, now.branch(slot + 1))
            else:
                self.estimate(slot)
        for entry in range(self.imagined.values.shape[1]):
            self.imagined.values[0, entry] = 0.0
        for left in range(len(self.plan)):
            self.induct(left, self.cap(left + 1) if exploring else inf)
        for entry in range(0 if exploring else self.model.ending):
            self.adopt(entry)

    def adopt(self, entry: int) -> None:
        """The plan's first step, in a state that has been met."""
        q, met = self.q, False
        for action in range(q.vectors.size()):
            met |= self.model.tries(signed(q.slot(entry, action))) > 0
        for action in range(q.vectors.size() if met else 0):
            if q.if_legal(((entry,), (1.0,)), action) > -inf:
                q.slots[q.slot(entry, action)] = self.plan[0, q.slot(entry, action)]

    def estimate(self, slot: int) -> None:
        """An untried action is taken to end the episode, for the least reward."""
        model, imagined, tries = self.model, self.imagined, self.model.tries(slot)
        imagined.rewards[slot] = 0.0 if tries else -self.bound
        for place in range(imagined.chances.shape[1]):
            imagined.chances[slot, place] = 0.0
        for place in range(model.room if tries else 0):
            record = slot * model.room + place
            chance = imagined.chances[slot, place] = model.counts[record] / tries
            imagined.targets[slot, place] = model.targets[record]
            imagined.rewards[slot] += chance * model.rewards[record]

    def induct(self, left: int, cap: float) -> None:
        """Plan the step after which so many are left."""
        q, plan, side = self.q, self.plan[len(self.plan) - 1 - left], left % 2
        for entry in range(self.model.ending):
            best = -inf
            for action in range(q.vectors.size()):
                slot = q.slot(entry, action)
                plan[slot] = min(self.imagined.backup(slot, self.discount, side), cap)
                if q.if_legal(((entry,), (1.0,)), action) > -inf:
                    best = max(best, plan[slot])
            self.imagined.values[1 - side, entry] = best


def episodic(settings: EpisodicSettings, spec: AgentSpec, extra_room: int = 0) -> Json:
    """The fields of an `Episodic`."""
    memory, slots = spec.memory, spec.entries * spec.actions
    model = experience(spec, settings.outcomes)
    shapes = *[(slots, model.room + extra_room)] * 2, (slots,), (2, spec.entries + 1)
    return {
        "q": spec.table("q"),
        "model": model,
        "imagined": Imagined(*(memory.scratch(*shape) for shape in shapes)),
        "plan": memory.floats("plan", spec.episode_steps, slots),
        "planned_at": memory.integers("planned_at"),
        "discount": settings.discount,
        "bound": settings.reward_bound,
        "replan_after": settings.replan_after,
    }
