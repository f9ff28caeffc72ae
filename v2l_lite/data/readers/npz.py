"""The .npz file that `Dataset.save` writes. Any other .npz is searched like a MATLAB file."""

import math
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from ..._files import read_archive, write_archive
from ..dataset import Dataset
from ..views import Views
from .common import Reading

_VERSION = 1


def write_npz(data: Dataset, path: str | Path) -> None:
    if Path(path).suffix.lower() != ".npz":
        raise ValueError(f"{path} does not end in .npz, so load() would not know it.")
    views = data.views
    header = {
        "name": data.name,
        "views": views.names,
        "named": views.named,
        "columns": views.columns,
        "ids": views.ids,
        "fill": views.fill,
        "labels": data.label_names,
        "folds": data.folds and str(data.folds),
    }
    arrays = {f"view_{v}": array for v, array in enumerate(views.values())}
    for key in ("labels", "images", "visibility"):
        if getattr(data, key) is not None:
            arrays[key] = np.asarray(getattr(data, key))
            if arrays[key].dtype == object:  # which NumPy would pickle
                raise ValueError(f"Cannot save the {key}; expected one array of numbers.")
    write_archive(path, "dataset", _VERSION, header, arrays)


def read_npz(
    path: Path, reading: Reading, *, views: Any = None, labels: Any = None, fill: Any = None, rows: Any = None
) -> Dataset:
    try:
        with zipfile.ZipFile(path) as archive:
            sizes = {member: _size(archive, member) for member in archive.namelist()}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise ValueError(f"It is cut off, damaged or not an .npz file of plain arrays ({error}).") from error
    reading.take(sum(sizes.values()))
    if "header.npy" not in sizes:
        from .matlab import from_variables

        try:
            with np.load(path, allow_pickle=False) as arrays:
                found = {key: _variable(arrays[key]) for key in arrays}
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise ValueError(f"It is damaged ({error}).") from error
        return from_variables(found, path.stem, reading, views, labels, fill, rows)
    if views is not None or labels is not None or rows is not None:
        raise ValueError(
            "A saved Dataset already has its views and labels, so views=, labels= and rows= do not apply."
        )
    header, found = read_archive(path, "dataset", _VERSION)
    try:
        parts = {name: found[f"view_{v}"] for v, name in enumerate(header["views"])}
        content = Views(parts, columns=header["columns"], ids=header["ids"], fill=fill or header["fill"])
        content.named = header["named"]
        unnamed = header["labels"] == [f"label {j}" for j in range(len(header["labels"]))]
        return Dataset(
            content,
            found["labels"] if header["labels"] else None,
            label_names=None if unnamed else header["labels"],
            name=header["name"],
            images=found.get("images"),
            visibility=found.get("visibility"),
            folds=header["folds"],
        )
    except (KeyError, TypeError) as error:
        raise ValueError(f"It is damaged: a part is absent or of the wrong kind ({error}).") from error


def _size(archive: zipfile.ZipFile, member: str) -> int:
    """An array's bytes once it is read, from its header alone."""
    with archive.open(member) as file:
        first = np.lib.format.read_magic(file) == (1, 0)
        shape, _, dtype = (
            np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0
        )(file)
    if dtype.hasobject:
        raise ValueError(f"{member} holds pickled objects, which are never read")
    return math.prod(shape) * max(dtype.itemsize, 1 if member == "images.npy" else 4)


def _variable(array: np.ndarray) -> Any:
    if array.dtype.kind == "U":
        return array.ravel().tolist()
    return array.reshape(-1, 1) if array.ndim < 2 else array
