"""Checks that views and labels share: numbers, masks and names."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np


def as_array(data: Any) -> np.ndarray:
    """NumPy, pandas, SciPy sparse or torch data as an array, uncopied where that is possible."""
    if hasattr(data, "detach"):
        return data.detach().cpu().to_dense().float().numpy()
    if hasattr(data, "toarray"):
        return data.astype(np.float32).toarray()
    if hasattr(data, "iloc"):
        array = data.to_numpy()
        return np.where(data.isna().to_numpy(), np.nan, array) if array.dtype == object else array
    if isinstance(data, np.ma.MaskedArray):
        return np.ma.filled(data.astype(np.float32), np.nan)
    return np.asarray(data)


def as_matrix(data: Any, what: str) -> np.ndarray:
    """`data` with one row per sample; a flat list is one column."""
    try:
        array = as_array(data)
    except ValueError as error:
        raise ValueError(f"{what} has rows of unequal length; expected a rectangular table.") from error
    if array.ndim not in (1, 2):
        raise ValueError(f"{what} has shape {array.shape}; expected (rows, columns).")
    array = array[:, None] if array.ndim == 1 else array
    if array.shape[1] == 0:
        raise ValueError(f"{what} has no columns; expected at least one.")
    return array


def as_float32(array: np.ndarray, what: str, mask: np.ndarray | None = None) -> np.ndarray:
    """A matrix as float32, with NaN where `mask` is False. What stood there is not read."""
    if array.dtype.kind in "cmM":
        raise ValueError(f"{what} holds {array.dtype} values; expected real numbers.")
    if array.dtype.kind not in "biuf":
        array = array.astype(object)
    if mask is not None and not mask.all():
        array = np.where(mask, array, np.float32("nan"))
    try:
        with np.errstate(over="ignore"):  # too large a number becomes infinity, which callers refuse
            return array.astype(np.float32, copy=False)
    except (TypeError, ValueError):
        for (row, column), value in np.ndenumerate(array):
            try:
                float(np.nan if value is None else value)
            except (TypeError, ValueError):
                raise ValueError(
                    f"{what}, row {row}, column {column} holds {value!r}; expected a number."
                ) from None
        raise


def as_mask(mask: Any, shape: tuple[int, ...], what: str) -> np.ndarray:
    """A 0/1 mask as booleans, True where observed."""
    array = as_matrix(mask, what)
    if array.shape != shape:
        raise ValueError(f"{what} has shape {array.shape}; expected {shape}.")
    wrong = np.argwhere((array != 0) & (array != 1))
    if len(wrong):
        row, column = wrong[0]
        raise ValueError(
            f"{what}, row {row}, column {column} holds {array[row, column]}; expected 1 (observed) or 0."
        )
    return np.asarray(array == 1)


def as_names(names: Iterable[Any], count: int, what: str) -> list[str]:
    """`count` distinct strings."""
    texts = [str(name) for name in names]
    if len(texts) != count:
        raise ValueError(f"Found {len(texts)} {what}; expected {count}.")
    for name, times in Counter(texts).items():
        if times > 1:
            raise ValueError(f"{name!r} stands {times} times among the {what}; each must be distinct.")
    return texts


def column_names(data: Any) -> list[Any] | None:
    """A DataFrame's column names, unless they are only pandas' own 0, 1, 2, ..."""
    names = list(data.columns) if hasattr(data, "columns") else None
    return None if names is None or names == list(range(len(names))) else names


def match_names(found: list[str], expected: list[str], what: str) -> list[int]:
    """Where each expected name stands in `found`. Letter case and outer spaces do not count."""
    if set(found) != set(expected):
        spelling = {name.strip().casefold(): name for name in expected}
        found = [name if name in expected else spelling.get(name.strip().casefold(), name) for name in found]
    absent, extra = Counter(expected) - Counter(found), Counter(found) - Counter(expected)
    if absent or extra:
        faults = [
            f"{kind}: {listing(names)}"
            for kind, names in (("absent", absent), ("unexpected", extra))
            if names
        ]
        raise ValueError(f"The {what} differ from those seen in training ({'; '.join(faults)}).")
    position = {name: index for index, name in enumerate(found)}
    return [position[name] for name in expected]


def listing(names: Iterable[Any], most: int = 8) -> str:
    """The first few names, for a message."""
    texts = [repr(name) for name in names]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most} more" if len(texts) > most else "")
