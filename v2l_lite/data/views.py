"""Several descriptions of the same rows, any of which may be missing. Every entry point validates here."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

import numpy as np

from ._arrays import as_float32, as_mask, as_matrix, as_names, column_names, listing


class Views:
    """m float32 arrays with the same n rows. A row that is all NaN is a missing view.

    Parameters
    ----------
    views: a list of arrays, or a dict of name -> array (NumPy, pandas, SciPy sparse or torch).
    mask: (n, m), 1 where a view is observed. What stands in a masked row is never read.
    columns: view name -> column names. A DataFrame brings its own.
    ids: one name per row, for tables of predictions.
    fill: "mean" allows scattered NaN cells, which a model then fills with its training means.

    >>> views = Views({"colour": [[1.0, 2.0], [3.0, 4.0]], "shape": [[5.0], [np.nan]]})
    >>> views.mask.tolist()
    [[True, True], [True, False]]
    >>> views[[1]]["colour"].tolist()
    [[3.0, 4.0]]
    """

    names: list[str]
    named: bool  # False for a list, whose views can be matched by position only
    columns: dict[str, list[str]]
    ids: np.ndarray | None
    fill: str | None
    mask: np.ndarray  # W in the paper

    def __init__(
        self,
        views: Any,
        mask: Any = None,
        *,
        columns: Mapping[str, Iterable[Any]] | None = None,
        ids: Iterable[Any] | None = None,
        fill: str | None = None,
    ) -> None:
        if fill not in (None, "mean"):
            raise ValueError(f"fill is {fill!r}; expected 'mean' or None.")
        if isinstance(views, Views):
            columns, fill = columns or views.columns, fill or views.fill
            ids = views.ids if ids is None else ids
        if not isinstance(views, Views | Mapping | list | tuple):
            raise ValueError(
                f"The views are a {type(views).__name__}; expected a list of arrays or a dict of "
                "name -> array. For a single view, pass [X]."
            )
        self.named = views.named if isinstance(views, Views) else isinstance(views, Mapping)
        if isinstance(views, list | tuple):
            views = {f"view {v}": data for v, data in enumerate(views)}
        sources = list(views.values())
        if not sources:
            raise ValueError("There are no views; expected at least one.")
        self.names, self.fill = as_names(views.keys(), len(sources), "view names"), fill

        matrices = [as_matrix(data, f"View {name!r}") for name, data in zip(self.names, sources, strict=True)]
        n = len(matrices[0])
        for name, matrix in zip(self.names, matrices, strict=True):
            if len(matrix) != n:
                raise ValueError(
                    f"View {name!r} has {len(matrix)} rows, but view {self.names[0]!r} has {n}. "
                    "Give a missing view a row of NaN."
                )
        index = _shared_index(self.names, sources)
        ids = index if ids is None else ids
        self.ids = None if ids is None else np.array([str(name) for name in ids], dtype=object)
        if self.ids is not None and len(self.ids) != n:
            raise ValueError(f"Found {len(self.ids)} ids; expected {n}, one per row.")

        keep = (
            np.ones((n, len(sources)), bool)
            if mask is None
            else as_mask(mask, (n, len(sources)), "The view mask")
        )
        self._arrays: dict[str, np.ndarray] = {}
        self.columns = {}
        for v, name in enumerate(self.names):
            self._arrays[name] = as_float32(matrices[v], f"View {name!r}", keep[:, [v]])
            headers = (columns or {}).get(name, column_names(sources[v]))
            if headers is not None:
                self.columns[name] = as_names(headers, matrices[v].shape[1], f"column names of view {name!r}")
        self.mask = np.stack([_observed_rows(name, array, fill) for name, array in self.items()], axis=1)

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, views). With this, scikit-learn can split a Views like an array."""
        return len(self.mask), len(self.names)

    @property
    def widths(self) -> list[int]:
        return [array.shape[1] for array in self.values()]

    def keys(self) -> list[str]:
        return list(self._arrays)

    def values(self) -> list[np.ndarray]:
        return list(self._arrays.values())

    def items(self) -> list[tuple[str, np.ndarray]]:
        return list(self._arrays.items())

    def __len__(self) -> int:
        return len(self.mask)

    def __contains__(self, name: object) -> bool:
        return name in self._arrays

    def __iter__(self) -> NoReturn:
        raise TypeError("Iterating over Views could mean rows or views. Use .keys(), .values() or .items().")

    def __getitem__(self, key: Any) -> Any:
        """A name gives that view's array; a slice, index list or boolean array gives those rows."""
        if isinstance(key, str):
            if key not in self:
                raise KeyError(f"There is no view {key!r}; the views are {listing(self.names)}.")
            return self._arrays[key]
        if isinstance(key, tuple) and len(key) == 2 and key[1] is Ellipsis:  # scikit-learn's form
            key = key[0]
        if not isinstance(key, slice) and (isinstance(key, tuple) or np.ndim(key) != 1):
            raise TypeError(
                f"The index {key!r} could mean a row or a view. Use a list for rows, a name for a view."
            )
        rows = copy.copy(self)
        rows._arrays = {name: array[key] for name, array in self.items()}
        rows.mask = self.mask[key]
        rows.ids = None if self.ids is None else self.ids[key]
        return rows

    def __repr__(self) -> str:
        widths = ", ".join(f"{name} ({array.shape[1]})" for name, array in self.items())
        return f"Views({len(self)} rows: {widths})"


def _observed_rows(name: str, array: np.ndarray, fill: str | None) -> np.ndarray:
    observed = np.empty(len(array), bool)
    for start in range(0, len(array), 1024):  # in blocks, to take no memory of the view's size
        block = array[start : start + 1024]
        empty = np.isnan(block)
        seen = observed[start : start + 1024] = ~empty.all(axis=1)
        if np.isinf(block).any():
            row, column = np.argwhere(np.isinf(block))[0]
            raise ValueError(
                f"View {name!r}, row {start + row}, column {column} is infinite or too large for "
                "float32; expected a finite number."
            )
        partly = seen & empty.any(axis=1)
        if fill is None and partly.any():
            row = partly.argmax()
            raise ValueError(
                f"View {name!r}, row {start + row} is partly NaN (column {empty[row].argmax()}). A missing "
                "view is NaN in every column. To fill single cells with the training means, pass "
                "fill='mean' to load() or Views()."
            )
    return observed


def _shared_index(names: list[str], sources: list[Any]) -> Any:
    """The index of the views that are DataFrames. Pairing rows under unlike indexes would be a misread."""
    frames = [(name, data.index) for name, data in zip(names, sources, strict=True) if hasattr(data, "iloc")]
    for name, index in frames[1:]:
        if not index.equals(frames[0][1]):
            raise ValueError(
                f"Views {frames[0][0]!r} and {name!r} have different row indexes. Align them with "
                ".reindex(), or pass .to_numpy() to pair the rows by position."
            )
    return frames[0][1] if frames else None
