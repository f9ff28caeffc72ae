"""The field's fold files: for each fold, an order of the rows, a view mask and a label mask."""

from pathlib import Path

import numpy as np
from scipy.io import loadmat


def read_fold(path: str | Path, fold: int, n: int, m: int, c: int) -> tuple[np.ndarray, ...]:
    """The row order (from 0), the (n, m) view mask and the (n, c) label mask of one fold."""
    parts = []
    for name, shape in (("folds_sample_index", (n,)), ("folds_data", (n, m)), ("folds_label", (n, c))):
        with open(Path(path).expanduser(), "rb") as file:
            cell = loadmat(file, variable_names=[name]).get(name)
        if cell is None:
            raise ValueError(f"{path} is not a fold file: it has no {name!r}.")
        if not 0 <= fold < cell.size:
            raise ValueError(f"fold is {fold}, but {path} holds folds 0 to {cell.size - 1}.")
        part = cell.flat[fold].ravel() if len(shape) == 1 else cell.flat[fold]
        if part.shape != shape:
            raise ValueError(f"{path}: {name!r} has shape {part.shape}; this data needs {shape}.")
        parts.append(part)
    return parts[0].astype(np.int64) - 1, parts[1], parts[2]
