"""The field's protocol: split the rows 70/15/15, hide views everywhere and labels in training."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import as_mask
from .dataset import Dataset


def split(
    data: Dataset,
    missing_views: float = 0.0,
    missing_labels: float = 0.0,
    seed: int | None = 0,
    *,
    view_mask: Any = None,
    label_mask: Any = None,
    folds: str | Path | None = None,
    fold: int | None = None,
) -> tuple[Dataset, Dataset, Dataset]:
    """Training, validation and test parts of `data`, which itself stays as it is.

    missing_views: each view is hidden in this share of the rows that have it. Every row keeps a view.
    missing_labels: each label loses this share of its positives and of its negatives, in training rows.
    view_mask, label_mask: masks of one's own in place of the rates, in the data's row order, 1 = keep.
        The label mask too is applied to training rows only; a label that nobody knows is NaN in `data`.
    folds, fold: a fold file and the fold to take from it (from 0). It fixes the order and both masks.
    """
    if not isinstance(data, Dataset) or data.labels is None:
        raise ValueError(
            "split() needs a Dataset with labels, such as load('digits') or Dataset(views, labels)."
        )
    for name, rate, mask in (("views", missing_views, view_mask), ("labels", missing_labels, label_mask)):
        if not 0 <= rate <= 1:
            raise ValueError(f"missing_{name} is {rate}; expected a share from 0 to 1.")
        if rate and mask is not None:
            raise ValueError(f"Give missing_{name} or a mask for the {name}, not both.")
    n, rng = len(data), np.random.default_rng(seed)
    if folds is None and fold is None:
        order = rng.permutation(n)
    elif missing_views or missing_labels or view_mask is not None or label_mask is not None:
        raise ValueError("A fold file fixes what is hidden, so give no rate or mask beside it.")
    else:
        from .readers.folds import read_fold

        path = folds or data.folds
        if path is None:
            raise ValueError(f"fold={fold} needs a fold file: pass folds='PATH.mat'.")
        order, view_mask, label_mask = read_fold(
            path, fold or 0, n, *data.views.shape[1:], len(data.label_names)
        )

    n_train, n_val = math.ceil(7 * n / 10), math.ceil(15 * n / 100)
    if n_train + n_val >= n:
        raise ValueError(f"{n} rows are too few to leave a test row after 70% and 15%.")
    parts = np.split(order, [n_train, n_train + n_val])
    if view_mask is None:
        view_mask = _draw_view_mask(data.views.mask, missing_views, parts, rng)
    view_mask = as_mask(view_mask, data.views.shape, "The view mask")

    train, val, test = (data[rows] for rows in parts)  # copies, so we may write to them
    for part, rows in zip((train, val, test), parts, strict=True):
        part.views.mask &= view_mask[rows]
        for v, array in enumerate(part.views.values()):
            array[~part.views.mask[:, v]] = np.nan
    if label_mask is None:
        known = _draw_label_mask(train.labels, missing_labels, rng)
    else:
        known = as_mask(label_mask, data.labels.shape, "The label mask")[parts[0]]
    train.labels[~known] = np.nan
    return train, val, test


def _draw_view_mask(
    observed: np.ndarray, rate: float, parts: list[np.ndarray], rng: np.random.Generator
) -> np.ndarray:
    mask = observed.copy()
    if rate == 0:
        return mask
    # Each row first reserves a view that cannot be hidden. The rows with least choice go first,
    # and take the view of which the smallest share is reserved so far.
    m, sizes = observed.shape[1], np.maximum(observed.sum(axis=0), 1)
    reserved, load = np.zeros_like(observed), np.zeros(m)
    order = np.concatenate(parts)
    for row in order[np.argsort(observed[order].sum(axis=1), kind="stable")]:
        if observed[row].any():
            view = np.where(observed[row], load / sizes, np.inf).argmin()
            reserved[row, view] = True
            load[view] += 1
    highest = 1 - 1 / m if observed.all() else 1 - (load / sizes).max()
    if rate > highest + 1e-9:
        raise ValueError(
            f"missing_views={rate:g} would leave rows without a view. With these {m} view(s) the highest "
            f"possible rate is {math.floor(highest * 1e4 + 1e-6) / 1e4:g}."
        )
    for rows in parts:
        for v in range(m):
            free = rows[observed[rows, v] & ~reserved[rows, v]]
            mask[rng.permutation(free)[: round(rate * observed[rows, v].sum())], v] = False
    return mask


def _draw_label_mask(labels: np.ndarray, rate: float, rng: np.random.Generator) -> np.ndarray:
    known = np.ones(labels.shape, bool)
    for j in range(labels.shape[1]):
        for value in (0, 1):
            rows = np.flatnonzero(labels[:, j] == value)
            # Rounding down lets a label with a single positive keep it.
            known[rng.permutation(rows)[: math.floor(rate * len(rows) + 1e-9)], j] = False
    return known
