"""What each constructor argument may be, and the rules that the automatic values share."""

import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

import numpy as np
import torch

from .data.scaling import SCALINGS
from .model.fusion import PERCEPTIONS


def is_wide(widths: list[int]) -> bool:
    return sum(widths) > 1000


def epochs_for(steps: int, n: int) -> int:
    """The epochs that give about so many steps over n rows, in batches of 128; from 10 to 80."""
    return min(max(round(steps / math.ceil(n / 128)), 10), 80)


def _number(x: Any) -> bool:
    return isinstance(x, Real) and not isinstance(x, bool) and math.isfinite(x)


def _whole(x: Any) -> bool:
    return _number(x) and isinstance(x, Integral)


def _usable(device: Any) -> bool:
    try:
        torch.zeros(1, device=device).item()
    except (AssertionError, ImportError, RuntimeError, TypeError):
        return False
    return True


_WEIGHTS = "cls_weight rele_weight re_weight beta sigma gamma weight_decay"
_RULES: list[tuple[str, str, Callable[[Any], bool]]] = [
    (
        "latent_dim hidden_dim max_epochs batch_size",
        "a whole number, 1 or more",
        lambda x: _whole(x) and x > 0,
    ),
    ("head_rank patience", "a whole number, 0 or more", lambda x: _whole(x) and x >= 0),
    (_WEIGHTS, "a number, 0 or more", lambda x: _number(x) and x >= 0),
    ("learning_rate temperature", "a number above 0", lambda x: _number(x) and x > 0),
    ("omega", "a number from 0 to 1", lambda x: _number(x) and 0 <= x <= 1),
    (
        "input_dropout hidden_dropout averaging validation_fraction",
        "a number from 0 to below 1",
        lambda x: _number(x) and 0 <= x < 1,
    ),
    ("anneal shared_classifier informed_start", "True or False", lambda x: isinstance(x, bool | np.bool_)),
    ("scaling", f"one of {SCALINGS}", lambda x: x in SCALINGS),
    ("decode_from", "'view' or 'joint'", lambda x: x in ("view", "joint")),
    (
        "perception",
        f"one of {tuple(PERCEPTIONS)}, or a class that is built as Network(m, c)",
        lambda x: x in tuple(PERCEPTIONS) or (callable(x) and not isinstance(x, torch.nn.Module)),
    ),
    ("device", "a torch device that this machine has, such as 'cpu'", _usable),
]


def check_settings(settings: dict[str, Any], automatic: Any = ()) -> None:
    """Refuse a value that makes no sense. The `automatic` arguments may also be None."""
    for names, expected, allowed in _RULES:
        for name in settings.keys() & names.split():
            value = settings[name]
            if not (value is None and name in automatic) and not allowed(value):
                raise ValueError(f"{name} is {value!r}; expected {expected}.")
