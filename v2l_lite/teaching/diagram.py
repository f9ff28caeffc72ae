"""V2L on one page, for a row that has two of its three views."""

from dataclasses import dataclass
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import FancyBboxPatch

from .plots import view_colours

_PARTS = ("encoder", "regularisers", "fusion", "losses")
_INK, _LOSS = "#333333", "#882255"
_UPPER, _LOWER = 38, 18  # the heights of the two lanes


@dataclass
class _Pen:
    """Draws things that belong to `parts`: in full strength if one of those is lit, or else faintly."""

    ax: Axes
    lit: str | None
    parts: str
    colour: str = _INK

    def tint(self, strength: float = 1) -> Any:
        if self.lit is not None and self.lit not in self.parts.split():
            strength *= 0.3
        return tuple(1 - strength * (1 - np.array(to_rgb(self.colour))))

    def text(self, x: float, y: float, text: str, size: float = 8.5) -> None:
        self.ax.text(x, y, text, size=size, color=self.tint(), ha="center", va="center")

    def box(self, x: float, y: float, width: float, height: float, text: str = "", size: float = 11) -> None:
        corner = (x - width / 2, y - height / 2)
        style = f"round,pad=0,rounding_size={height / 2 if self.colour == _LOSS else 0.7}"
        self.ax.add_patch(FancyBboxPatch(corner, width, height, style, fc=self.tint(0.1), ec=self.tint()))
        _Pen(self.ax, self.lit, self.parts).text(x, y, text, size)

    def bell(self, x: float, y: float, width: float, height: float, mean: float, spread: float) -> None:
        t = np.linspace(-1, 1, 60)
        curve = height * np.exp(-0.5 * ((t - mean) / spread) ** 2)
        self.ax.fill_between(x + t * width / 2, y, y + curve, color=self.tint(0.75), linewidth=0)

    def arrow(self, x0: float, y0: float, x1: float, y1: float) -> None:
        style = {"arrowstyle": "-|>", "color": self.tint(), "shrinkA": 0, "shrinkB": 0, "linewidth": 1.1}
        self.ax.annotate("", (x1, y1), (x0, y0), arrowprops=style)

    def loss(self, x: float, y: float, name: str, *ties: tuple[float, float]) -> None:
        """A loss, with dotted lines to the things it compares."""
        pen = _Pen(self.ax, self.lit, f"{self.parts} losses", _LOSS)
        for tie_x, tie_y in ties:
            self.ax.plot([x, tie_x], [y, tie_y], ":", color=pen.tint(), linewidth=1.3, zorder=0.5)
        pen.box(x, y, 7.6, 3.4, rf"$L_\mathrm{{{name}}}$")


def plot_architecture(lit: str | None = None, ax: Axes | None = None) -> Axes:
    """The whole model. `lit` picks out "encoder", "regularisers", "fusion" or "losses", and dims the rest."""
    if lit is not None and lit not in _PARTS:
        raise ValueError(f"lit is {lit!r}; expected None or one of {_PARTS}.")
    ax = ax or plt.subplots(figsize=(10, 5.1), layout="constrained")[1]
    ax.set(xlim=(0, 104), ylim=(1.5, 54), aspect="equal")
    ax.set_axis_off()
    _draw_encoder(ax, lit)
    _draw_regularisers(ax, lit)
    _draw_fusion(ax, lit)
    return ax


def _draw_encoder(ax: Axes, lit: str | None) -> None:
    for v, (y, colour) in enumerate(zip((_UPPER, _LOWER), view_colours("12").values(), strict=True), 1):
        pen = _Pen(ax, lit, "encoder", colour)
        gaussians = _Pen(ax, lit, "encoder regularisers", colour)
        pen.box(4.5, y, 7, 5, f"$x^{{({v})}}$")
        for head, rise in enumerate((4, 0, -4), 1):
            pen.arrow(8, y + rise / 4, 14, y + rise)
            gaussians.box(19.5, y + rise, 11, 3.4)
            gaussians.bell(22.2, y + rise - 1.2, 4.6, 2.3, 0.2 * (head - 2) * (-1) ** v, 0.2 + 0.05 * head)
            _Pen(ax, lit, gaussians.parts).text(17.1, y + rise - 0.2, rf"$r^{{{v} \to {head}}}$", 10)
            pen.arrow(25, y + rise, 33, y + rise / 3)
        gaussians.box(38, y, 10, 6)
        gaussians.bell(40.2, y - 2.2, 4.4, 4.4, 0, 0.2)
        _Pen(ax, lit, gaussians.parts).text(35.8, y, f"$z^{{({v})}}$", 11)
        outwards = 1 if y == _UPPER else -1
        pen.arrow(38, y + 3 * outwards, 38, y + 7 * outwards)
        pen.box(38, y + 9 * outwards, 7, 4, rf"$\hat x^{{({v})}}$")
    pen, grey = _Pen(ax, lit, "encoder"), _Pen(ax, lit, "encoder", "#777777")
    for x, title in ((4.5, "views"), (19.5, "$m$ proposals each"), (38, "view posteriors")):
        pen.text(x, 52, title, 10)
    pen.text(38, 5.3, "decoded view")
    pen.loss(48, 47, "re", (41.5, 47))
    ax.add_patch(FancyBboxPatch((1.7, 4.2), 5.6, 3.6, "round,pad=0.7", fc="none", ec=grey.tint(), ls="--"))
    grey.text(4.5, 6, "$x^{(3)}$", 11)
    grey.text(14.7, 6, "missing, so\nnever encoded")


def _draw_regularisers(ax: Axes, lit: str | None) -> None:
    pen = _Pen(ax, lit, "regularisers")
    pen.loss(19.5, 28, "consis", (19.5, _UPPER - 5.7), (19.5, _LOWER + 5.7))
    pen.text(9.5, 28, "swap sources,\nhead by head")
    pen.loss(29, 47, "intra", (24, _UPPER + 5.7), (34, _UPPER + 3))
    pen.loss(38, 28, "cross", (38, _UPPER - 3), (38, _LOWER + 3))


def _draw_fusion(ax: Axes, lit: str | None) -> None:
    for y, colour in zip((_UPPER, _LOWER), view_colours("12").values(), strict=True):
        for lane in (_UPPER, _LOWER):
            _Pen(ax, lit, "fusion", colour).arrow(43, y + (lane - y) / 10, 53, lane + (y - lane) / 10)
    pen = _Pen(ax, lit, "fusion")
    pen.text(70, 52, "hybrid fusion", 10)
    pen.text(99, 52, "labels", 10)
    pen.box(58, _UPPER, 10, 6)
    pen.bell(60, _UPPER - 2.2, 4.4, 4.6, 0, 0.13)
    pen.text(55.8, _UPPER, "$z$", 11)
    pen.text(59, _UPPER - 5.4, "product\nof experts")
    pen.arrow(63, _UPPER, 75, _UPPER)
    pen.text(69, _UPPER + 1.5, "classifier")
    pen.box(79, _UPPER, 8, 5, r"$\ell_\mathrm{mid}$")
    pen.text(79, _UPPER + 4.3, "mid-level branch")

    pen.box(58, _LOWER, 10, 6, r"$\ell^{(1)},\ \ell^{(2)}$")
    pen.text(59, _LOWER + 5.4, "each view's\nown logits")
    pen.arrow(63, _LOWER, 75, _LOWER)
    pen.text(69, _LOWER + 1.5, "weighted sum")
    pen.box(79, _LOWER, 8, 5, r"$\ell_\mathrm{late}$")
    pen.text(79, _LOWER + 4.3, "late branch")
    pen.arrow(58, _LOWER - 3, 58, 11)
    pen.box(58, 9, 8, 4, r"$f_\mathrm{act}$")
    pen.arrow(62, 9, 66, 9)
    pen.box(69, 9, 6, 4, "$B$")
    pen.arrow(69, 11, 69, _LOWER - 0.3)
    pen.text(58, 4.5, "active\nperception")
    pen.text(69, 4.5, "relevance\ngraph")
    pen.loss(79, 9, "rele", (72, 9))

    pen.arrow(83, _UPPER, 88.5, 30)
    pen.arrow(83, _LOWER, 88.5, 26)
    pen.text(89.5, 35, r"$1 - \omega$", 10)
    pen.text(87.8, 21, r"$\omega$", 10)
    pen.box(89, 28, 4, 4, "$+$")
    pen.arrow(91, 28, 96, 28)
    pen.box(99, 28, 6, 5, r"$\hat y$")
    pen.text(99, 32.3, "sigmoid")
    pen.loss(99, 18, "cls", (99, 25.5))
