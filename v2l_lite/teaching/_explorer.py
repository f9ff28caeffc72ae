"""The widget behind `explore`. It has a file of its own so that ipywidgets loads only on use."""

import contextlib
import html
import inspect
import io
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt


def _control(name: str, spec: Any, default: Any) -> widgets.Widget:
    start = {} if default is inspect.Parameter.empty else {"value": default}
    if isinstance(spec, widgets.Widget):
        control = spec
    elif isinstance(spec, bool):
        control = widgets.Checkbox(spec, indent=False)
    elif isinstance(spec, list | dict):
        control = widgets.Dropdown(options=spec, **start)
    elif isinstance(spec, tuple) and 2 <= len(spec) <= 4:
        whole = all(isinstance(number, int) for number in spec)
        settings = {"value": spec[0], "step": 1 if whole else (spec[1] - spec[0]) / 20} | start
        settings |= dict(zip(("min", "max", "step", "value"), spec, strict=False))
        control = (widgets.IntSlider if whole else widgets.FloatSlider)(**settings)
    else:
        raise ValueError(
            f"Control {name!r} is {spec!r}; expected a range, a list, a dict, a bool or a widget."
        )
    control.description = control.description or name.replace("_", " ")
    control.style.description_width = "initial"
    if control.has_trait("continuous_update"):
        control.continuous_update = False  # draw on release, not at every pixel of a drag
    return control


class Explorer(widgets.VBox):
    """Controls, a picture and a caption. The picture is replaced in place, so it never flickers."""

    def __init__(self, draw: Callable[..., Any], height: int | None, controls: dict[str, Any]) -> None:
        defaults = {name: parameter.default for name, parameter in inspect.signature(draw).parameters.items()}
        self.draw = draw
        self.controls = {
            name: _control(name, spec, defaults.get(name, inspect.Parameter.empty))
            for name, spec in controls.items()
        }
        self.picture = widgets.Image(layout={"object_fit": "contain", "object_position": "left top"})
        self.picture.layout.height = height and f"{height}px"
        self.caption = widgets.HTML()
        row = widgets.HBox(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([row, self.picture, self.caption])
        self.redraw()
        for control in self.controls.values():
            control.observe(self.redraw, "value")

    def redraw(self, change: Any = None) -> None:
        before, text, png = set(plt.get_fignums()), io.StringIO(), io.BytesIO()
        try:
            with contextlib.redirect_stdout(text):
                self.draw(**{name: control.value for name, control in self.controls.items()})
            new = set(plt.get_fignums()) - before
            if len(new) != 1:
                raise ValueError(
                    f"`draw` must leave one figure open, without plt.show(); it left {len(new)}."
                )
            figure = plt.figure(new.pop())
            figure.savefig(png, format="png", dpi=figure.dpi)
            self.picture.value = png.getvalue()
            self.picture.layout.height = (
                self.picture.layout.height or f"{figure.get_figheight() * figure.dpi:.0f}px"
            )
        except Exception as error:
            # JupyterLab sends a callback's traceback to its log, where no reader looks.
            text.write(f"{type(error).__name__}: {error}")
            raise
        finally:
            self.caption.value = text.getvalue() and f"<pre>{html.escape(text.getvalue())}</pre>"
            for number in set(plt.get_fignums()) - before:
                plt.close(number)
