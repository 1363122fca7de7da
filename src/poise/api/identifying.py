"""`identify`: from a rig's log to its settings."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

from poise.api.display import Displayed
from poise.api.training import gather
from poise.errors import PoiseError
from poise.files.reading import PathLike, read_text
from poise.files.writing import Guard, Kind, write_bytes
from poise.identification.log import read_log
from poise.identification.shaking import SEQUENCE, Shaking
from poise.plants.cartpole import CartPoleRig
from poise.settings import Given, Json, Settings, refuse_unknown, setting

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from poise.identification.fit import Estimate, Fit

TITLE = "# A rig that Poise identified from a log. Each +- is half of a 95% interval."


def _sealed(text: str) -> str:
    return f"{text}# {crc32(text.encode()):08x} shows that nobody has edited this file.\n"


def _is_untouched(path: Path) -> bool:
    return _sealed((text := read_text(path)).rpartition("# ")[0]) == text


RIG_FILE = Kind("an unedited rig file", ".toml", _is_untouched)


class LogSettings(Settings):
    pwm_limit: float | None = setting(None, "the PWM number that gives force_limit", gt=0)


@dataclass(frozen=True)
class Identification(Displayed):
    """What `identify` found. Pass its `settings` to `poise.CartPole` or `poise.train`."""

    settings: Json  # the rig's, both given and fitted
    fit: "Fit"
    notes: list[str]  # what was assumed, and what was done to the log

    @property
    def estimates(self) -> dict[str, "Estimate"]:
        """With the pole's `frequency` in rad/s, and the `lateness`: the delay plus the lag."""
        return self.fit.estimates

    @property
    def unfixed(self) -> list[str]:
        """The settings that the log cannot determine."""
        return self.fit.unfixed

    def as_dict(self) -> Json:
        """What the command prints with `--json`."""
        return {
            "settings": self.settings,
            "estimates": {name: each._asdict() for name, each in self.estimates.items()},
            "explained": dict(zip(("cart", "pole"), self.fit.explained.tolist(), strict=True)),
            "unfixed": self.unfixed,
            "notes": self.notes,
        }

    def as_toml(self) -> str:
        lines = [TITLE, *(f"# {note}" for note in self.notes)]
        for name, value in self.settings.items():
            doubt = (
                f"  # +- {self.estimates[name].uncertainty:.2g}" if name in self.estimates else ""
            )
            lines.append(f"{name} = {json.dumps(value)}{doubt}")
        return _sealed("\n".join(lines) + "\n")

    def facts(self) -> Json:
        found = {name: "{:.4g} +- {:.2g}".format(*each) for name, each in self.estimates.items()}
        return found | {"notes": " ".join(self.notes)}

    def draw(self, panel: "Axes") -> None:
        """The cart's acceleration in the part of the log that was not used."""
        from poise.reports.charts import LINES

        for label, values, style in zip(("log", "model"), self.fit[-2:], LINES, strict=False):
            panel.plot(self.fit.time, values[0], label=label, **style)
        panel.set(xlabel="time (s)", ylabel="the cart's acceleration (m/s²)")
        panel.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)

    def __repr__(self) -> str:
        return f"<Identification: the model explains {self.fit.explained.min():.1%}>"


def identify(
    log: PathLike,
    *,
    out: PathLike | None = None,
    force: bool = False,
    config: PathLike | None = None,
    **settings: object,
) -> Identification:
    """Fit a cart-pole to a log of its cart being shaken while the pole hangs.

    The settings are what you know of it, which is not fitted. `out` writes a file for `config`.
    """
    from poise.identification.fit import fit
    from poise.identification.motion import motion_of

    known, guard = gather(config, settings), Guard(force, (log, config))
    refuse_unknown(known, CartPoleRig, LogSettings)
    rig, scales = CartPoleRig.pick(known), LogSettings.pick(known).in_force()
    known = rig.model_dump(mode="json", exclude_unset=True)
    path, read = out and guard.target(out, RIG_FILE), read_log(log, known | scales)
    try:
        motion = motion_of(read, rig.gravity)
        found = fit(motion, rig, known)
    except PoiseError as error:
        raise PoiseError(f"{log}: {error}") from None
    own = {
        n: float(f"{e.value:.5g}")
        for n, e in found.estimates.items()
        if n in CartPoleRig.model_fields
    }
    own = {name: value * (abs(value) > 1e-7) for name, value in own.items()}
    whole = {"sample_time": float(f"{motion.step:.3g}")} | known | own
    whole |= {"inertia": "rod"} if found.rod else {}
    notes = [*motion.notes, *[f"{read.skipped:,} line(s) held no sample."] * bool(read.skipped)]
    if found.rod and "inertia" not in known:
        notes.append("The log cannot fix all of the pole, so it is taken to be a uniform rod.")
    if found.unfixed:
        notes.append(
            f"The log cannot fix {', '.join(found.unfixed)}: other values fit about as well."
        )
    limits = zip(_limits(known), (rig.input_limit, rig.track_limit), strict=True)
    for name, usual in (pair for pair in limits if pair[0] not in known):
        whole[name] = float(f"{usual:.3g}")
        notes.append(f"A log does not show {name}, so {whole[name]:g} stands in for it. Set it.")
    pole = CartPoleRig.pick(whole).parameters()
    if pole["inertia"] > pole["pole_mass"] * pole["half_length"] ** 2:
        notes.append(
            "This pole's inertia is over three times a rod's: check pole_mass, and the force's "
            "scale."
        )
    result = Identification(whole, found, notes)
    if path:
        write_bytes(Path(path), result.as_toml().encode())
    return result


def _limits(known: Given) -> tuple[str, str]:
    return "acceleration_limit" if known.get(
        "input"
    ) == "acceleration" else "force_limit", "track_limit"


def shaking(
    out: PathLike, *, force: bool = False, config: PathLike | None = None, **settings: object
) -> Shaking:
    """Write the inputs to play for a log, as CSV. The settings are the rig's."""
    refuse_unknown(known := gather(config, settings), CartPoleRig)
    for name in {*_limits(known), "sample_time"} - known.keys():
        raise PoiseError(f"a shaking sequence needs the rig's {name}")
    sequence = Shaking.of(rig := CartPoleRig.pick(known))
    write_bytes(Guard(force, (config,)).target(out, SEQUENCE), sequence.as_csv(rig))
    return sequence
