"""All that a control course asks about a plant's linear model."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from poise.compile import Floats, Vector
from poise.control.linear import Linear
from poise.errors import PoiseError
from poise.language import paragraph, series, tr
from poise.plants.rig import Rig
from poise.settings import Json

if TYPE_CHECKING:
    from control import StateSpace, TransferFunction


@dataclass(frozen=True)
class Analysis:
    """Gains are for u = -K z, in SI units and radians."""

    name: str
    rig: Rig
    settings: Json  # the task's
    input: str
    model: Linear
    lqr_q: Vector
    lqr_r: float
    wanted_poles: tuple[complex, ...] = ()

    @property
    def A(self) -> Floats:  # noqa: N802
        """The matrix A of z' = A z + B u."""
        return self.model.a

    @property
    def B(self) -> Floats:  # noqa: N802
        """The matrix B of z' = A z + B u."""
        return self.model.b

    @property
    def poles(self) -> np.ndarray:
        """The eigenvalues of A. One with a positive real part means that the plant falls."""
        return self.model.poles()

    @cached_property
    def gain(self) -> Floats:
        """The K of u = -K z, for the continuous LQR."""
        return self.model.lqr(self.lqr_q, self.lqr_r)

    @cached_property
    def discrete_gain(self) -> Floats:
        """LQR's K for a controller that acts once in each sample time."""
        return self.model.sampled(self.rig.sample_time).lqr(self.lqr_q, self.lqr_r)

    @property
    def holdable(self) -> bool:
        """Whether some gain makes it stable."""
        with suppress(PoiseError):
            return self.model.lqr([1.0] * len(self.B), 1.0) is not None
        return self.model.controllable_rank() == len(self.B)

    @property
    def left_out(self) -> str:
        """What the model lacks of the plant, if anything."""
        names = [tr((*self.rig.axes, self.rig.control.name)[axis]) for axis in self.model.jumps]
        jumps = tr(
            "The rates jump where {names} is 0, as with dry friction. This model is of the smooth "
            "part, without that.",
            names=tr(" or ").join(names),
        )
        flaws = tr("The linear model leaves out {flaws}.", flaws=series(self.rig.flaws))
        return paragraph(jumps * bool(names), flaws * bool(self.rig.flaws))

    @property
    def outputs(self) -> dict[str, int]:
        """The coordinates that sensors measure."""
        return {self.rig.axes[axis]: axis for axis in self.rig.outputs}

    @property
    def observable_ranks(self) -> dict[str, int]:
        sensors = {name: [axis] for name, axis in self.outputs.items()}
        sensors[" and ".join(self.outputs)] = list(self.outputs.values())
        return {name: self.model.observable_rank(axes) for name, axes in sensors.items()}

    @property
    def system(self) -> "StateSpace":
        """A python-control `StateSpace`, from the input to the measured coordinates."""
        import control

        sensors = np.eye(len(self.B))[list(self.outputs.values())]
        names = {
            "states": self.rig.axes,
            "outputs": list(self.outputs),
            "inputs": self.input,
        }
        return control.ss(self.A, self.B[:, None], sensors, 0, **names)

    @property
    def transfer_functions(self) -> "dict[str, TransferFunction]":
        """A minimal python-control `TransferFunction` for each measured coordinate."""
        import control

        return {
            name: control.tf(*self.model.transfer(axis), inputs=self.input, outputs=name)
            for name, axis in self.outputs.items()
        }

    def place(self, poles: Sequence[complex]) -> Floats:
        """The gain that puts the closed loop's poles here. They may repeat."""
        import control

        wanted = np.sort_complex(np.asarray(poles, complex))
        if len(wanted) != len(self.B) or not np.all(abs(wanted) < 1e9):
            raise PoiseError(f"pole placement needs {len(self.B)} finite poles")
        if not np.array_equal(wanted, np.sort_complex(wanted.conj())):
            raise PoiseError("complex poles must come in conjugate pairs, such as -2+3j,-2-3j")
        if self.model.controllable_rank() < len(self.B):
            raise PoiseError("the poles cannot be placed: the input cannot steer the plant")
        return np.asarray(control.acker(self.A, self.B[:, None], wanted)).ravel()

    def as_dict(self) -> Json:
        """What the command prints with `--json`."""

        def pairs(poles: np.ndarray) -> list[list[float]]:
            return [[pole.real, pole.imag] for pole in poles.tolist()]

        transfer = {name: self.model.transfer(axis) for name, axis in self.outputs.items()}
        placed = (
            {"placed_gain": self.place(self.wanted_poles).tolist()} if self.wanted_poles else {}
        )
        return {
            "settings": self.settings,
            "states": self.rig.axes,
            "input": self.input,
            "A": self.A.tolist(),
            "B": self.B.tolist(),
            "poles": pairs(self.poles),
            "transfer_functions": {
                name: {"numerator": top.tolist(), "denominator": bottom.tolist()}
                for name, (top, bottom) in transfer.items()
            },
            "controllable_rank": self.model.controllable_rank(),
            "observable_ranks": self.observable_ranks,
            "lqr_q": self.lqr_q,
            "lqr_r": self.lqr_r,
            "gain": self.gain.tolist() if self.holdable else None,
            "closed_loop_poles": pairs(self.model.poles(self.gain)) if self.holdable else None,
            "discrete_gain": self.discrete_gain.tolist() if self.holdable else None,
            **placed,
            "left_out": self.left_out or None,
        }


def polynomial(coefficients: Floats, digits: int = 7) -> str:
    """Such as `2.5 s^2 - s + 1`."""
    terms = []
    for power, value in zip(range(len(coefficients) - 1, -1, -1), coefficients, strict=True):
        number = "" if abs(value) == 1 and power else f"{abs(value):.{digits}g}"
        variable = {0: "", 1: "s"}.get(power, f"s^{power}")
        if value:
            terms.append(f"{'-' if value < 0 else '+'} " + f"{number} {variable}".strip())
    return " ".join(terms).removeprefix("+ ")


def listed(values: ArrayLike, digits: int = 7) -> str:
    """Real or complex numbers, with commas between them."""
    return ", ".join(
        f"{value if value.imag else value.real:.{digits}g}" for value in np.ravel(values)
    )
