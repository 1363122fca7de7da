"""From the sliders to a plant, and from a plant to words."""

from typing import NamedTuple

from poise.api.registry import usual_algo
from poise.api.run import Run
from poise.domains.task import Task
from poise.errors import PoiseError
from poise.lab.setups import OPENED, PendulumSetup
from poise.lab.shared import Opened, built_in, task_named
from poise.language import series, tr
from poise.plants.pendulum import Pendulum
from poise.settings import Json, pairs

TASKS = ("cartpole", "swingup", "rotary", "double")
TWINS = ("gym:CartPole-v1",)
HEAVIER = ("pole_mass", "upper_mass", "inertia")
COUNTS = (0, 200, 400, 600, 1024, 2048, 2400, 4096, 8192)  # of an encoder, where 0 is a perfect one


class Slider(NamedTuple):
    label: str
    values: list[float]  # that it stops at
    form: str

    def through(self, value: float) -> list[float]:
        """An opened run's own value is a stop too."""
        return sorted({*self.values, value})

    def read(self, value: float) -> str:
        return self.form.format(value) if value else tr("none")


def rig_of(task: Task) -> Pendulum:
    if not isinstance(task.rig, Pendulum):
        raise PoiseError("the lab shows mazes and pendulums: see this plant with poise report")
    return task.rig


def setup_of(run: Run) -> PendulumSetup:
    task, setup = run.task, run.setup
    rig_of(task)
    name = built_in(task, (*TASKS, *TWINS))
    rig = {key: value for key, value in task.given().items() if key != "max_steps"}
    return PendulumSetup(task=name, rig=rig, algo=setup.method.name).but(preset=setup.preset)


def usual_setup(name: str) -> PendulumSetup:
    return PendulumSetup(task=name, algo=usual_algo(task_named(name, TASKS, None)))


def bare_task(setup: PendulumSetup, opened: Opened | None) -> Task:
    return task_named(setup.task, (*TASKS, *TWINS), opened)


def task_for(setup: PendulumSetup, opened: Opened | None) -> Task:
    task = bare_task(setup, opened).changed(setup.rig)
    if setup.mass != 1:
        numbers = rig_of(task).parameters()
        task = task.changed(
            {name: numbers[name] * setup.mass for name in HEAVIER if name in numbers}
        )
    return task if setup.length == 1 else task.changed(rig_of(task).longer(setup.length))


def sliders(task: Task) -> dict[str, Slider]:
    """Those that act on this plant. A twin of Gymnasium's has none."""
    rig, times = rig_of(task), "\N{MULTIPLICATION SIGN} {:g}"
    most, unit = rig.input_limit / 5, f"{{:g}} {rig.control.unit}"

    def upto(last: float, first: float = 0.0, steps: int = 20) -> list[float]:
        return [float(f"{first + (last - first) * n / steps:.6g}") for n in range(steps + 1)]

    known = {
        "length": Slider(tr("Pole length"), upto(5, 0.2, 48), times),
        "mass": Slider(tr("Pole mass"), upto(10, 0.2, 98), times),
        "delay": Slider(tr("Delay"), upto(5 * rig.sample_time), "{:g} s"),
        "motor_lag": Slider(tr("Motor lag"), upto(5 * rig.sample_time), "{:g} s"),
        "dead_zone": Slider(tr("Dead zone"), upto(most), unit),
        "dry_friction": Slider(tr("Dry friction"), upto(most), unit),
        "encoder_counts": Slider(tr("Angle encoder"), list(COUNTS), tr("{:g} counts")),
        "position_resolution": Slider(
            tr("Position encoder"), upto(rig.reach / 240), f"{{:g}} {tr(rig.position.unit)}"
        ),
        "angle_offset": Slider(tr("Sensor offset"), upto(2, -2), f"{{:g}} {tr('deg')}"),
    }
    own = task.Own.model_fields.keys() - (["dry_friction"] if rig.servo else [])
    own |= {"length"} if own & rig.longer(2).keys() else set()
    own |= {"mass"} if own & {*HEAVIER} else set()
    return {name: slider for name, slider in known.items() if name in own}


def positions(setup: PendulumSetup, task: Task) -> Json:
    """Each slider's value."""
    factors, rig = {"length": setup.length, "mass": setup.mass}, rig_of(task)
    return {name: factors[name] if name in factors else rig.real(name) for name in sliders(task)}


def moved(setup: PendulumSetup, name: str, value: bool | float | str) -> PendulumSetup:
    if name in ("length", "mass"):
        return setup.but(**{name: value})
    others = {key: setup.rig[key] for key in setup.rig if key != name}
    return setup.but(rig=others | ({name: value} if value else {}))


def described(setup: PendulumSetup, task: Task) -> str:
    """An opened run or a link may have changed numbers that no slider has."""
    known, usual = sliders(task), task.Own().in_force()
    others = {k: v for k, v in setup.rig.items() if k not in known and usual.get(k) != v}
    changes = [
        f"{known[name].label.lower()} {known[name].read(value)}"
        for name, value in positions(setup, task).items()
        if value != (name in ("length", "mass"))
    ]
    changes += [pairs(others, " ")] * bool(others)
    own = setup.task == OPENED
    return series(changes) or (tr("the run's own plant") if own else tr("the usual plant"))
