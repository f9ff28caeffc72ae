"""The label matrix: 1, 0, or NaN where unknown."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ._arrays import as_float32, as_mask, as_matrix, as_names, column_names


class Labels(np.ndarray):
    """A plain (n, c) array that also knows its column names, so that `fit` can pass them on.

    The names survive a choice of rows. Any other operation drops them, lest they mislead.
    """

    names: list[str] | None = None

    def __getitem__(self, key: Any) -> Any:
        part = np.asarray(self)[key]
        rows_only = not isinstance(key, tuple) or (len(key) == 2 and key[1] is Ellipsis)
        if rows_only and np.ndim(part) == 2:
            part = part.view(Labels)
            part.names = self.names
        return part

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __reduce__(self) -> Any:  # pickling, as joblib does for its workers, must keep the names
        return np.ndarray.view, (np.asarray(self), Labels), {"names": self.names}

    def __setstate__(self, state: Any) -> None:
        self.names = state["names"]

    def __deepcopy__(self, memo: Any) -> "Labels":
        twin = self.copy()
        twin.names = self.names
        return twin

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def as_labels(labels: Any, mask: Any = None, names: Iterable[Any] | None = None) -> Labels:
    """Labels written as 0/1 or -1/+1, as a new float32 matrix of 0, 1 and NaN.

    `mask` is R in the paper: 1 where a label is known. What stands in a masked slot is never read.
    """
    if labels is None:
        raise ValueError("There are no labels; expected an (n, c) matrix of 0, 1 or NaN.")
    matrix = as_matrix(labels, "The label matrix")
    known = None if mask is None else as_mask(mask, matrix.shape, "The label mask")
    values = as_float32(matrix, "The label matrix", known)
    if names is None:
        names = labels.names if isinstance(labels, Labels) else column_names(labels)
    names = None if names is None else as_names(names, values.shape[1], "label names")

    def first(where: np.ndarray) -> str:
        row, column = np.argwhere(where)[0]
        return f"label {names[column] if names else int(column)!r}, row {row} is {values[row, column]:g}"

    wrong = ~np.isnan(values) & (values != 0) & (np.abs(values) != 1)
    if wrong.any():
        raise ValueError(f"Labels must be 0/1, -1/+1 or NaN for unknown, but {first(wrong)}.")
    if (values == -1).any() and (values == 0).any():
        raise ValueError(
            f"The labels mix two codes: {first(values == -1)} and {first(values == 0)}. "
            "Use 0/1 or -1/+1, and NaN for unknown."
        )
    result = np.maximum(values, 0).view(Labels)
    result.names = names
    return result
