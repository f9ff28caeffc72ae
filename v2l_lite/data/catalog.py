"""`load`: one way in for the built-in data and for files."""

from pathlib import Path
from typing import Any

import numpy as np

from .dataset import Dataset
from .views import Views


def load(
    source: Any,
    *,
    views: Any = None,
    labels: Any = None,
    fill: str | None = None,
    max_bytes: float = 8e9,
    **options: Any,
) -> Dataset:
    """Open "digits", "yeast", "scenes" or a MATLAB file."""
    if source == "scenes":
        from .scenes import make_scenes

        return make_scenes(**options)
    if source in ("digits", "yeast"):
        from . import bundled

        return getattr(bundled, f"load_{source}")()
    from scipy.io import loadmat

    with open(Path(source).expanduser(), "rb") as file:
        content = loadmat(file)
    cell = list(content.pop(views or "X").flat)
    arrays = [np.ascontiguousarray(cell.pop(0), np.float32) for _ in range(len(cell))]
    return Dataset(Views(arrays, fill=fill), content[labels or "label"], name=Path(source).stem)
