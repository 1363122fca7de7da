"""The pendulum view of one tab. The sliders change the plant under the controllers, and Train
makes both of them anew for the plant that is shown."""

from math import ceil
from time import perf_counter

from poise.api.evaluation import bench, classical
from poise.api.run import Run
from poise.api.setup import Setup
from poise.control.controllers import StateFeedback
from poise.errors import PoiseError
from poise.evaluation.simulation import Bench
from poise.lab.messages import Act, Choose, Force, Message
from poise.lab.pendulum import plant
from poise.lab.pendulum.cart import Cart, Replay, reading
from poise.lab.pendulum.trainee import Trainee
from poise.lab.pendulum.view import view
from poise.lab.setups import OPENED, Link, PendulumSetup
from poise.lab.shared import SLICE, Opened, algo_named, learners
from poise.language import tr
from poise.settings import Json

PUSH, PUSH_SHOWN = 0.1, 0.5  # seconds
SLOW = 0.25  # of real time
HAND = 0.5  # of the input's limit
TRACE = 0.02  # seconds between the points of a trace, at the least


class PendulumRoom:
    def __init__(self, opened: Opened | None, link: Link) -> None:
        self.opened, self.hand, self.push, self.since_push = opened, 0, 0.0, PUSH_SHOWN
        self.owed, self.samples, self.points, self.behind = 0.0, 0, list[Json](), False
        self.first = plant.setup_of(opened.run) if opened else link.pendulum
        self._left = dict[str, tuple[PendulumSetup, Trainee | None]]()  # on other plants
        self._begin(
            self.first, opened and Trainee(opened.run.only(0), self.first, False, opened.repeats)
        )
        algo_named(self.setup.algo, self.algos(None), opened)

    def linked(self) -> Json:
        known = self.setup.task != OPENED and self.setup.algo in self.algos(None)
        return {"pendulum": self.setup} if known else {}

    def run(self, panel: int) -> Run:
        if self.trainee is None:
            raise PoiseError(tr("there is no run yet: train first"))
        return self.trainee.run

    def algos(self, opened: Opened | None) -> dict[str, str]:
        linear = self.rig.has_trials and not self.rig.hangs
        return learners(lambda traits: not traits.needs_cells and (traits.table or linear), opened)

    def _begin(self, setup: PendulumSetup, trainee: Trainee | None) -> None:
        task = plant.task_for(setup, self.opened)
        rig = plant.rig_of(task)
        kind = "energy" if rig.hangs else "lqr"
        weights = {} if trainee is None else trainee.run.setup.learner.in_force()
        tuning = {name: weights[name] for name in weights.keys() & {"lqr_q", "lqr_r"}}
        carts = {
            "lqr": Cart(classical(kind, task, tuning), rig),
            "you": Cart(Bench(task, StateFeedback(task.origin)), rig, by_hand=True),
        }
        self.setup, self.task, self.rig, self.kind = setup, task, rig, kind
        self.designed, self.carts, self.trainee = setup, carts, trainee
        self._put_on()

    def _put_on(self) -> None:
        """A controller that has done learning gets its cart."""
        if self.trainee and not self.trainee.learning:
            self.carts["table"] = Cart(bench(self.trainee.run, 0, self.trainee.run.task), self.rig)
        for cart in self.carts.values():
            cart.reset()

    def handle(self, message: Message) -> None:
        match message:
            case Act(do="train"):
                algo = algo_named(self.setup.algo, self.algos(None), self.opened)
                run = Run(Setup.from_preset(self.task, algo, self.setup.preset, {}))
                self._begin(self.setup, Trainee(run, self.setup, True, True))
            case Act(do="reset"):
                self._put_on()
            case Force(do="push", direction=direction):
                self.push, self.since_push = direction * self.setup.strength, 0.0
            case Force(direction=direction):
                self.hand = direction
            case Choose(name=name, value=value):
                self._choose(name, value)
            case _:
                raise PoiseError(tr("that does not apply here"))

    def _choose(self, name: str, value: bool | float | str) -> None:
        if name == "task":
            left = self._left | {self.setup.task: (self.setup, self.trainee)}
            self._begin(*left.get(str(value)) or (plant.usual_setup(str(value)), None))
            self._left = left
        elif name in ("algo", "preset", "strength", "slow"):
            setup = self.setup.but(**{name: value})
            algo_named(setup.algo, self.algos(None), self.opened)
            self.setup = setup
        elif name in plant.sliders(self.task):
            task = plant.task_for(setup := plant.moved(self.setup, name, value), self.opened)
            self.setup, self.task, self.rig = setup, task, plant.rig_of(task)
            for cart in self.carts.values():
                cart.move_to(self.rig)
        else:
            raise PoiseError(tr("that does not apply here"))

    def shown(self) -> dict[str, Cart | Replay]:
        replay = self.trainee and self.trainee.replay
        return {**self.carts, **({"table": replay} if replay else {})}

    def tick(self, elapsed: float) -> bool:
        """Return whether there is news."""
        if learning := bool(self.trainee and self.trainee.learning):
            assert self.trainee
            self.trainee.learn()
            if not self.trainee.learning:
                self._put_on()
        time, limit, before = self.rig.sample_time, self.rig.input_limit, self.samples
        self.owed += elapsed * (SLOW if self.setup.slow else 1)
        deadline, carts = perf_counter() + 4 * SLICE, self.shown()
        while self.owed >= time and perf_counter() < deadline:
            share = min(max(PUSH - self.since_push, 0) / time, 1)  # of this sample
            for cart in carts.values():
                cart.step(round(share, 9) * self.push * limit, HAND * self.hand * limit)
            if self.samples % ceil(TRACE / time) == 0:
                self.points.append({name: reading(cart) for name, cart in carts.items()})
            self.owed, self.since_push = self.owed - time, self.since_push + time
            self.samples += 1
        self.behind, self.owed = self.owed > time + 0.1, self.owed % time
        return self.samples != before or (learning and not (self.trainee and self.trainee.replay))

    def frame(self) -> Json:
        points, self.points = self.points, []
        spacing = self.rig.sample_time * ceil(TRACE / self.rig.sample_time)
        push = self.push if self.since_push < PUSH_SHOWN else 0
        return {"samples": points, "spacing": spacing, "push": push} | view(self)
