"""What checkers share. A checker raises `Wrong` with advice, or returns, perhaps with a closing remark."""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np


class Wrong(Exception):
    """The answer is wrong; the message tells the student how."""


class NotAttempted(Exception):
    """The stub is as it was handed out."""


def is_blank(value: Any) -> bool:
    """Is this a stub's `...`, alone or inside a tuple, list or dict?"""
    parts = (
        value.values() if isinstance(value, dict) else value if isinstance(value, tuple | list) else [value]
    )
    return any(part is ... for part in parts)


def require(condition: Any, advice: str) -> None:
    if not condition:
        raise Wrong(advice)


def call(function: Any, *args: Any, **kwargs: Any) -> Any:
    """Run the student's function. Arrays are copied first, so that it cannot change the checker's own."""
    require(callable(function), "Pass the function itself to `check`, without calling it.")
    try:
        result = function(*map(_copy, args), **{name: _copy(value) for name, value in kwargs.items()})
    except NotImplementedError:
        raise NotAttempted from None
    except Exception as error:
        raise Wrong(f"Your code raised {type(error).__name__}: {error}") from None
    if is_blank(result):
        raise NotAttempted
    require(result is not None, "Your function returned None. Is a `return` missing?")
    return result


def _copy(value: Any) -> Any:
    if hasattr(value, "clone"):  # a tensor; gradients still reach the original
        return value.clone()
    return copy.deepcopy(value) if isinstance(value, np.ndarray) else value


def as_array(value: Any, what: str = "the result") -> np.ndarray:
    """A number, list, array, table or tensor as an array of floats."""
    try:
        array = np.asarray(value.detach().cpu() if hasattr(value, "detach") else value)
    except (TypeError, ValueError, RuntimeError):
        array = np.array(None)
    require(array.dtype.kind in "biuf", f"Expected numbers for {what}, but got a {type(value).__name__}.")
    return array.astype(float)


def unpack(result: Any, *names: str) -> tuple[Any, ...]:
    """The parts of a result that should be a tuple: `mean, var = unpack(result, "mean", "var")`."""
    right = isinstance(result, tuple | list) and len(result) == len(names)
    require(right, f"Return {len(names)} things: ({', '.join(names)}).")
    return tuple(result)


def compare(
    got: Any,
    want: Any,
    what: str = "the result",
    mistakes: Mapping[str, Any] | None = None,
    tolerance: float = 1e-4,
) -> None:
    """Require `got` to equal `want`. `mistakes` maps advice to the value that a typical mistake gives."""
    got, want = as_array(got, what), as_array(want)

    def equals(other: np.ndarray) -> bool:
        return got.shape == other.shape and np.allclose(got, other, tolerance, tolerance, equal_nan=True)

    if equals(want):
        return
    for advice, value in (mistakes or {}).items():
        require(not equals(as_array(value)), advice)
    expected = f"shape {want.shape}" if want.ndim else "a single number"
    require(got.shape == want.shape, f"Expected {expected} for {what}, but got shape {got.shape}.")
    require(
        np.isfinite(got[np.isfinite(want)]).all(),
        f"There is a NaN or an infinity in {what}. Look for 0/0, log 0 or a missing value that was read.",
    )
    first = tuple(np.argwhere(~np.isclose(got, want, tolerance, tolerance, equal_nan=True))[0].tolist())
    place = f" at index {list(first)}" if first else ""
    raise Wrong(f"Expected {want[first]:.4g} for {what}{place}, but got {got[first]:.4g}.")
