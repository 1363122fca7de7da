"""How results show themselves in a notebook: a summary with a picture, and `plot`."""

from typing import TYPE_CHECKING

from poise.control import analysis
from poise.domains.finite import solution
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
    def facts(self) -> Json:
        found = self.as_dict()
        names = {"task": self.task.name, "discount": self.discount}
        return names | {
            name: found[name]
            for name in ("return", "value", "length", "solved")
            if found.get(name) is not None
        }

    def draw(self, panel: "Axes") -> None:
        from poise.reports.values import draw_by_state, draw_values

        if board := self.task.board:
            draw_values(panel, board, self.table, [], self.choices)
        else:
            draw_by_state(panel, self.task, {"optimal": self.table})

    def __repr__(self) -> str:
        return f"<Solution of {self.task.name}: the start is worth {self.value:.6g}>"


class Analysis(analysis.Analysis, Displayed):
    def facts(self) -> Json:
        facts = {"plant": self.name, "poles": analysis.listed(self.poles, 5)}
        for name, axis in self.outputs.items():
            facts[f"{name} / {self.input}"] = "({}) / ({})".format(
                *map(analysis.polynomial, self.model.transfer(axis))
            )
        return (
            facts
            | {"LQR gain": analysis.listed(self.gain, 5)}
            | ({"left out": self.left_out} if self.left_out else {})
        )

    def draw(self, panel: "Axes") -> None:
        from poise.reports.pendulum.model import draw_poles

        draw_poles(panel, self)
