"""What the page shows of a pendulum's room."""

from typing import TYPE_CHECKING

from poise.control.controllers import CONTROLLERS
from poise.lab.pendulum import plant
from poise.lab.pendulum.cart import picture
from poise.lab.setups import PendulumSetup
from poise.language import paragraph, series, tr
from poise.settings import Json

if TYPE_CHECKING:
    from poise.lab.pendulum.room import PendulumRoom


def view(room: "PendulumRoom") -> Json:
    rig, trainee, carts = room.rig, room.trainee, {}
    for name, cart in room.shown().items():
        setup = trainee.setup if trainee and cart is trainee.replay else room.setup
        carts[name] = picture(cart, setup.length)
    quantities = rig.position, rig.gauges[-1].quantity, rig.control
    limits = rig.reach, 180 if rig.hangs else rig.angle_limit, rig.input_limit
    titles = (f"{tr(name)} ({tr(unit)})" for name, unit, _ in quantities)
    if rig.hangs:
        curve, hint = tr("Return of each episode"), tr("Hold A and D to swing yours up.")
    else:
        curve, hint = tr("Steps in each episode"), tr("Hold A and D to balance yours.")
    controls = _controls(room)
    return controls | {
        "carts": carts,
        "captions": _captions(room),
        "scales": list(zip(titles, limits, strict=True)),
        "curve": trainee.curve if trainee else [[], []],
        "curveTitle": curve,
        "progress": trainee.progress() if trainee else "",
        "gains": trainee.gains() if trainee else "",
        "remark": paragraph(
            hint,
            tr("This plant is fixed.") * (not controls["sliders"]),
            tr("This runs slower than real time.") * room.behind,
        ),
        "panels": [{"command": trainee.command if trainee else "", "hasRun": bool(trainee)}],
    }


def _controls(room: "PendulumRoom") -> Json:
    sliders, values = plant.sliders(room.task), plant.positions(room.setup, room.task)
    tasks = {name: tr(name) for name in plant.TASKS}
    if room.first.task not in tasks:
        tasks[room.first.task] = room.opened.run.task.name if room.opened else room.first.task
    return {
        "controls": room.setup.model_dump(exclude={"rig"}) | values,
        "sliders": {
            name: {"label": slider.label, "values": slider.through(values[name])}
            for name, slider in sliders.items()
        },
        "readings": {name: slider.read(values[name]) for name, slider in sliders.items()},
        "menus": {
            "task": tasks,
            "algo": room.algos(room.opened),
            "preset": {"default": tr("default"), "textbook": tr("textbook")},
        },
    }


def _captions(room: "PendulumRoom") -> dict[str, Json]:
    """Each controller's name, and the plant that it was made for."""

    def described(setup: PendulumSetup) -> str:
        return plant.described(setup, plant.task_for(setup, room.opened))

    learner = {"title": tr("Learner"), "made": "", "idle": tr("press Train")}
    if trainee := room.trainee:
        run = trainee.run
        unaware = run.settings.get("ideal_rig") and trainee.rig.flaws
        made = paragraph(
            tr("Trained for {plant}.", plant=described(trainee.setup)),
            tr("While it learns, its own plant has no flaws.") * bool(unaware),
            tr("It is unfinished.") * (not trainee.learning and not run.finished),
        )
        title = series([tr(run.setup.method.title), tr(run.setup.preset)])
        learner = {"title": title, "made": made, "idle": tr("learning")}
    made = tr("Designed for {plant}.", plant=described(room.designed))
    classic = {"title": tr(CONTROLLERS[room.kind].title), "made": made}
    return {"table": learner, "lqr": classic, "you": {"title": tr("You"), "made": ""}}
