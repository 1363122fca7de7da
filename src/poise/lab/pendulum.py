"""The pendulum in one tab: training, and then a table, LQR and the player side by side."""

from dataclasses import dataclass
from math import degrees
from time import perf_counter

from poise.api.evaluation import bench, classical
from poise.api.run import Run
from poise.api.training import prepare
from poise.compile import Vector
from poise.compile.numbers import clipped
from poise.control.controllers import StateFeedback
from poise.domains.balance.domain import CartPole
from poise.domains.balance.testbeds import PendulumTestbed
from poise.engine.rollout import Policy
from poise.envs.balancing import fallen
from poise.errors import PoiseError
from poise.evaluation.simulation import Bench, Live
from poise.lab.messages import Act, Alter, Force, Message, Train
from poise.lab.shared import SLICE, command_line, curve_of, learners
from poise.plants.pendulum import Pendulum
from poise.settings import Json

PUSH = 0.1  # seconds
PAUSE = 1.5  # seconds that a fallen pole lies there
GROWTH = 0.06  # of the steps so far, in each frame, which keeps the curve moving on a log axis
SLOW = 0.25


@dataclass
class Cart:
    controller: Policy | None  # None for the player's
    live: Live
    drive: float = 0.0
    standing: float = 0.0  # seconds
    lying: float = 0.0
    waiting: bool = False

    @property
    def state(self) -> Vector:
        return self.live.state


class PendulumRoom:
    def __init__(self, run: Run | None) -> None:
        task = run.task if run else CartPole()
        if not isinstance(rig := task.plant_rig(), Pendulum):
            raise PoiseError("the lab shows mazes and pendulums: see this plant with poise report")
        self.rig, self.changed = rig, True
        self.task, self.altered, self.run = task, task, run
        self.training, self.owed, self.pace = False, 0.0, 1.0
        self.push, self.pushing, self.hand = 0.0, 0.0, 0.0
        self.reset()

    def reset(self) -> None:
        controllers = {"lqr": classical("lqr", self.task, {}).controller, "you": None}
        self.command = ""
        if self.run and not self.training:
            controllers["table"] = bench(self.run, 0, self.run.task).controller
            self.command = command_line(self.run, self.task.name)
        self.carts = {name: self._cart(controller) for name, controller in controllers.items()}

    def handle(self, message: Message) -> None:
        rig = self.rig
        match message:
            case Train(algo=algo, preset=preset):
                self.run, self.training = prepare(self.task, algo=algo, preset=preset), True
                self.stepper = self.run.process.stepper(0)
                self.reset()
            case Act(do="reset"):
                self.reset()
            case Force(do="push", share=share):
                self.push, self.pushing = share * rig.input_limit, PUSH
            case Force(share=share):
                self.hand = share * rig.input_limit
                self.carts["you"].waiting &= not share
            case Alter(length=length, mass=mass, slow=slow):
                heavier = ("pole_mass", "upper_mass", "inertia")
                changes = {n: size * mass for n, size in rig.parameters().items() if n in heavier}
                task = self.task.changed(changes)
                self.altered = task.changed(task.plant_rig().longer(length))
                self.pace = SLOW if slow else 1.0
            case _:
                raise PoiseError("that does not apply to the pendulum")

    def tick(self, elapsed: float) -> Json | None:
        news = self._train() if self.training else {}
        rig, samples = self.rig, []
        self.owed = min(self.owed + elapsed * self.pace, 0.2)
        while self.owed >= rig.sample_time:
            self.owed -= rig.sample_time
            samples.append({name: self._move(cart) for name, cart in self.carts.items()})
            self.pushing -= rig.sample_time
        if not samples and not news:
            return None
        carts = {name: self._picture(cart) for name, cart in self.carts.items()}
        scales = {
            str(rig.position): rig.reach,
            "angle (deg)": 180 if rig.hangs else rig.angle_limit,
            str(rig.control): rig.input_limit,
        }
        frame: Json = {"view": "pendulum", "carts": carts, "samples": samples}
        frame |= {"scales": scales, "sampleTime": rig.sample_time}
        frame |= {"training": self.training, "command": self.command}
        return (
            frame
            | news
            | {"learners": learners(lambda traits: traits.table and not traits.needs_cells)}
        )

    def _train(self) -> Json:
        assert self.run
        goal, deadline = self.run.steps[0] * (1 + GROWTH) + 200, perf_counter() + SLICE
        while self.run.steps[0] < goal and not self.stepper.done and perf_counter() < deadline:
            self.stepper.advance(int(min(goal - self.run.steps[0] + 1, 5000)))
        if self.stepper.done:
            self.training = False
            self.reset()
        return {"curve": curve_of(self.run, "steps"), "steps": int(self.run.steps[0])}

    def _cart(self, controller: Policy | None) -> Cart:
        rig = self.rig
        start = PendulumTestbed(rig).at_rest(0, 180 if rig.hangs else 2 * rig.scale[2])
        idle = StateFeedback(self.task.origin)
        return Cart(
            controller,
            Live(Bench(self.task, controller or idle), start),
            waiting=controller is None,
        )

    def _move(self, cart: Cart) -> list[float]:
        rig = self.altered.plant_rig()
        if fallen(cart.state, rig.bounds):
            cart.drive, cart.lying = 0.0, cart.lying + rig.sample_time
            if cart.lying > PAUSE * self.pace:
                vars(cart).update(vars(self._cart(cart.controller)))
        elif not cart.waiting:
            hand = (
                None if cart.controller else clipped(self.hand, -rig.input_limit, rig.input_limit)
            )
            cart.drive = cart.live.step(rig.motion, self.push * (self.pushing > 1e-9), hand)
            cart.standing += rig.sample_time
        return [cart.state[0] * self.rig.position.per_si, degrees(cart.state[2]), cart.drive]

    def _picture(self, cart: Cart) -> Json:
        scene = self.altered.plant_rig().scene(cart.state, cart.drive)
        shapes = [{"kind": type(shape).__name__, **shape._asdict()} for shape in scene.shapes]
        status = "waiting" if cart.waiting else "fallen" if cart.lying else "up"
        return {
            "low": scene.low,
            "high": scene.high,
            "shapes": shapes,
            "status": status,
            "seconds": cart.standing,
        }
