"""A figure with controls."""

from collections.abc import Callable
from typing import Any


def explore(draw: Callable[..., Any], height: int | None = None, **controls: Any) -> Any:
    """A widget that calls `draw(**values)` whenever a control changes, and shows the figure that it made.

    `draw` makes one matplotlib figure and does not call `plt.show()`; what it prints appears underneath.
    `height` is in pixels, and is by default that of the first figure. A control is one of

    - `(low, high)`, `(low, high, step)` or `(low, high, step, start)`: a slider, of integers if all are;
    - a list, or a dict of label -> value: a dropdown;
    - `True` or `False`: a checkbox;
    - any ipywidgets control.

    Sliders and dropdowns start at `draw`'s default for that argument, if it has one.
    """
    try:
        from ._explorer import Explorer
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("Widgets need ipywidgets: install v2l_lite's `course` extra.") from error
    return Explorer(draw, height, controls)
