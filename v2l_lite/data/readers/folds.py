"""The field's fold files: for each fold, an order of the rows, a view mask and a label mask."""

import math
from pathlib import Path

import numpy as np

from .._arrays import as_array, as_mask, listing
from .common import Reading, naming
from .matfile import is_matrix, read_variables


def read_fold(path: str | Path, fold: int, n: int, m: int, c: int) -> tuple[np.ndarray, ...]:
    """The row order (from 0), the (n, m) view mask and the (n, c) label mask of one fold.

    Both masks are in the data's own row order. The label mask speaks of the training rows only.
    """
    path = Path(path).expanduser()
    with naming(path):
        found, parts = read_variables(path, Reading()), []
        for name, shape in (("folds_sample_index", (n, 1)), ("folds_data", (n, m)), ("folds_label", (n, c))):
            if name not in found:
                raise ValueError(
                    f"It is not a fold file: it has no {name!r}, only {listing(found) or 'a header'}."
                )
            cell = found[name] if isinstance(found[name], list) else [found[name]]
            if not isinstance(fold, int | np.integer) or not 0 <= fold < len(cell):
                raise ValueError(f"fold is {fold!r}, but the file holds folds 0 to {len(cell) - 1}.")
            if not is_matrix(cell[fold]):
                raise ValueError(f"{name!r} holds no matrix for fold {fold}.")
            part = as_array(cell[fold])
            if shape not in (part.shape, part.T.shape):
                raise ValueError(
                    f"{name!r} has shape {part.shape}, but {n} rows, {m} views and {c} labels need {shape}. "
                    "Are these the folds of other data?"
                )
            parts.append(part if part.shape == shape else part.T)
        if not np.array_equal(np.sort(parts[0].ravel()), np.arange(1, n + 1)):
            raise ValueError(f"'folds_sample_index' of fold {fold} is not a permutation of 1 to {n}.")
        order = parts[0].ravel().astype(np.int64) - 1
        view_mask = as_mask(parts[1], (n, m), "'folds_data'")
        label_mask = as_mask(parts[2], (n, c), "'folds_label'")

        # Folds drawn for a smaller training share end in more unlabelled rows than chance explains.
        labelled = label_mask[order[: math.ceil(7 * n / 10)]].sum(axis=1) > 0
        last = len(np.trim_zeros(labelled, "b"))
        if (1 - (labelled.sum() + 1) / (last + 2)) ** (len(labelled) - last) < 1e-12:
            raise ValueError(
                f"Fold {fold} has labels for its first {last} rows only; expected the {len(labelled)} of a "
                "70% training share."
            )
    return order, view_mask, label_mask
