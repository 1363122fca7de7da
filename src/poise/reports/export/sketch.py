"""A header inside a whole Arduino sketch, which also records the log for `identify`."""

from poise.domains.task import Task
from poise.errors import PoiseError
from poise.files.writing import Kind
from poise.identification.shaking import Shaking
from poise.reports.export.header import ORIGIN, rendered

# It holds the user's own functions once they are filled in, so no sketch is Poise's to replace.
SKETCH = Kind("an untouched sketch", ".ino", lambda path: False)


def check_for_a_sketch(task: Task) -> None:
    rig = task.rig
    if (
        not (rig and rig.has_trials and len(rig.angles) == 1 and rig.units[0] == 1)
        or rig.hangs
        or task.missing
    ):
        raise PoiseError(
            "a sketch is for a cart whose pole is lifted by hand: export this one as c"
        )
    if not all(rig.hardware.resolutions):
        raise PoiseError("a sketch needs the rig's encoder_counts and position_resolution")


def sketch(task: Task, header: str, name: str) -> str:
    rig = task.plant_rig()
    fields = {
        "rig": rig,
        "shaking": Shaking.of(rig),
        "known": task.given().keys() & rig.parameters().keys() - {"pole_mass"},
    }
    return rendered("sketch.ino", origin=ORIGIN, header=header, name=name, **fields)
