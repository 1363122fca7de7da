"""How results show themselves in a notebook: a summary with a picture, and `plot`."""

from pathlib import Path
from typing import TYPE_CHECKING

from poise.control import analysis
from poise.domains.finite import average, solution
from poise.files.reading import PathLike
from poise.files.writing import Guard, write_bytes
from poise.settings import Json

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Displayed:
    def facts(self) -> Json:
        """The summary."""
        raise NotImplementedError

    def draw(self, panel: "Axes") -> None:
        raise NotImplementedError

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw on these Matplotlib axes, or on new ones, and return them."""
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.subplots(layout="constrained")[1]
        self.draw(ax)
        return ax

    def _repr_html_(self) -> str:
        from poise.reports.notebook import card

        return card(self.facts(), self.draw)


class Solution(solution.Solution, Displayed):
    """A finite task's exact answer, as `solve` returns it."""

    def facts(self) -> Json:
        found = self.as_dict()
        names = {"task": self.task.name, "discount": self.discount}
        return names | {
            name: found[name]
            for name in ("return", "value", "length", "solved", "average_reward")
            if found.get(name) is not None
        }

    def draw(self, panel: "Axes") -> None:
        from poise.reports.values import draw_by_state, draw_values

        if board := self.task.board:
            draw_values(panel, board, self.table, [], self.choices)
        else:
            draw_by_state(panel, self.task, {"optimal": self.table})

    def animate(self, path: PathLike, *, force: bool = False) -> Path:
        """Write a GIF of the values and the policy after each sweep or improvement."""
        from poise.reports.animation import ANIMATION
        from poise.reports.planning import film

        target = Guard(force, (self.task.path,)).target(path, ANIMATION)
        write_bytes(target, film(self))
        return target

    def __repr__(self) -> str:
        after = "" if self.iterations is None else f" after {self.iterations:,} iterations"
        return f"<Solution of {self.task.name}: the start is worth {self.value:.6g}{after}>"


class AverageSolution(average.AverageSolution, Solution):
    def __repr__(self) -> str:
        return f"<Solution of {self.task.name}: the average reward is {self.average_reward:.6g}>"


class Analysis(analysis.Analysis, Displayed):
    """A plant's linear model about upright, and its LQR gains, as `analyze` returns them."""

    def facts(self) -> Json:
        facts = {"plant": self.name, "poles": analysis.listed(self.poles, 5)}
        for name, axis in self.outputs.items():
            facts[f"{name} / {self.input}"] = "({}) / ({})".format(
                *map(analysis.polynomial, self.model.transfer(axis))
            )
        return (
            facts
            | {"LQR gain": analysis.listed(self.gain, 5) if self.holdable else "none"}
            | ({"left out": self.left_out} if self.left_out else {})
        )

    def draw(self, panel: "Axes") -> None:
        from poise.reports.pendulum.model import draw_poles

        draw_poles(panel, self)
