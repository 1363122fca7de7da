"""The command that fits a rig to its log."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import poise
from poise.cli import options

DERIVED = {"frequency": "rad/s", "lateness": "s"}


def identify(
    log: Annotated[
        Path | None, Argument(metavar="[LOG.csv]", help="Time, force, position and angle.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="RIG.toml", help="Write the rig here.")] = None,
    plot: Annotated[Path | None, Option(metavar="FILE.png", help="Draw the fit.")] = None,
    shake: Annotated[
        Path | None, Option(metavar="FILE.csv", help="With no log: write the inputs to play.")
    ] = None,
    force: options.Force = False,
    set_: options.Set = None,
    config: options.Config = None,
    json: options.Json = False,
) -> None:
    """Find a cart-pole's numbers from a log of shaking it."""
    from poise.cli import console
    from poise.files.writing import Guard, Kind, write_bytes

    settings = options.settings(set_)
    if shake and not (log or out or plot or json):
        sequence = poise.shaking(shake, force=force, config=config, **settings)
        print(
            f"Wrote {shake}. From each input, take {sequence.spring:.3g} x position and "
            f"{sequence.damping:.3g} x velocity. Past {sequence.within:.3g} m, play 0 in its place."
        )
        return
    if shake or not log:
        raise poise.PoiseError("give either a log, or just --shake FILE.csv")
    if plot:
        Guard(force, (log, config)).target(plot, Kind("a picture", ".png", lambda _: False))
    found = poise.identify(log, out=out, force=force, config=config, **settings)
    if plot:
        from poise.reports.notebook import picture

        write_bytes(plot, picture(found.draw))
    if json:
        console.show_json(found.as_dict())
        return
    units = {name: note.unit for name, note in poise.CartPole.Own.notes()} | DERIVED
    rows = [
        [name, f"{value:.4g}", f"{doubt:.2g}", units[name]]
        for name, (value, doubt) in found.estimates.items()
    ]
    console.table(["", "value", "+-", "unit"], rows)
    cart, pole = found.fit.explained
    said = (
        "In the last quarter of the log, which was not fitted, this rig explains "
        f"{cart:.1%} of the cart's acceleration and {pole:.1%} of the pole's."
    )
    meaning = (
        "The lateness is the delay plus the motor's lag. Each +- is half of a 95% interval, which "
        "leaves out any error in the model itself."
    )
    console.paragraphs([meaning, said, *found.notes])
    for path in filter(None, (out, plot)):
        print(f"Wrote {path}")
