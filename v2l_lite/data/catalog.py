"""`load`: one way in for the built-in data and for files."""

import codecs
import inspect
import os
import warnings
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from ._arrays import listing
from .dataset import Dataset
from .readers.common import MAX_BYTES, Reading, naming

# Each is a module and a function in it, imported only when it is needed.
_BUILT_IN = {"digits": "bundled.load_digits", "yeast": "bundled.load_yeast", "scenes": "scenes.make_scenes"}
_READERS = {
    ".mat": "matlab.read_matlab",
    ".arff": "arff.read_arff",
    ".npz": "npz.read_npz",
    ".zip": "photos.read_photos",
} | dict.fromkeys((".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm"), "tables.read_table")


def load(
    source: Any,
    *,
    views: Any = None,
    labels: Any = None,
    fill: str | None = None,
    max_bytes: float = MAX_BYTES,
    **options: Any,
) -> Dataset:
    """Open built-in data, a file, a folder or a DataFrame. docs/data.md describes every layout.

    source: "digits", "yeast", "scenes" or "corel5k"; a .mat, .arff, .npz, .csv, .tsv, .txt or .xlsx file;
        a folder with one table per view; a folder or .zip of photos; or a DataFrame.
    views: view name -> columns, as names, positions or patterns such as "BH*"; "*" takes the rest.
        For a MATLAB file also the variables, and for a folder the tables.
    labels: the label columns, variable or table. False means that there are none.
    fill: "mean" allows scattered empty cells, which a model fills with its training means.
    max_bytes: data that would take more memory than this is refused before it is read.
    options: n, shared, seed ("scenes"); cache, progress ("corel5k"); rows (MATLAB); id_column, decimal,
        encoding, sheet (tables); progress (photos). One that does not apply to the source is an error.

    Whatever is left out, such as a column that no view takes, is named in a warning.

    >>> load("yeast")
    Dataset('yeast': 2417 rows, 2 views, 14 labels)
    """
    given = {"views": views, "labels": labels, "fill": fill, **options}
    given = {key: value for key, value in given.items() if value is not None or key in options}
    if isinstance(source, str) and source in _BUILT_IN:
        make = _function(_BUILT_IN[source])
        given |= {} if max_bytes == MAX_BYTES else {"max_bytes": max_bytes}
        _check_arguments(given, list(inspect.signature(make).parameters), repr(source))
        return make(**given)
    if not isinstance(max_bytes, int | float) or not max_bytes > 0:
        raise ValueError(f"max_bytes is {max_bytes!r}; expected a positive number of bytes, such as 16e9.")
    if fill not in (None, "mean"):
        raise ValueError(f"fill is {fill!r}; expected 'mean' or None.")

    try:
        codecs.lookup(options.get("encoding") or "utf-8")
    except LookupError as error:
        raise ValueError(f"encoding is {options['encoding']!r}; expected one such as 'cp1251'.") from error

    if hasattr(source, "iloc") and hasattr(source, "columns"):
        title, reader, barred = "The DataFrame", "tables.read_table", ["encoding", "sheet"]
    elif not isinstance(source, str | os.PathLike):
        raise ValueError(
            f"Cannot load a {type(source).__name__}; expected a name, a path or a DataFrame. "
            "For arrays, use Dataset(views, labels)."
        )
    elif source == "corel5k":
        title, reader, barred = source, "corel5k.read_corel5k", []
    else:
        source = Path(source).expanduser()
        with naming(source):
            title, reader = str(source), _find_reader(source, views, labels)
        barred = [] if source.is_dir() or source.suffix.lower() == ".zip" else ["sheet"]
        barred = ["encoding"] if source.suffix.lower() in (".xlsx", ".xlsm") else barred
    read, reading = _function(f"readers.{reader}"), Reading(max_bytes)
    accepted = [name for name in list(inspect.signature(read).parameters)[2:] if name not in barred]
    _check_arguments(given, [*accepted, "max_bytes"], title)
    with naming(title):
        data = read(source, reading, **given)
    if unseen := (data.views.mask.sum(axis=1) == 0).nonzero()[0].tolist():
        which = unseen if data.ids is None else data.ids[unseen]
        reading.notes.append(f"{len(unseen)} row(s) have no view at all: {listing(which)}.")
    for note in reading.notes:
        warnings.warn(f"{title}: {note}", stacklevel=2)
    return data


def _find_reader(path: Path, views: Any, labels: Any) -> str:
    if path.is_dir():
        from .readers.photos import holds_photos

        return "photos.read_photos" if views is None and holds_photos(path, labels) else "tables.read_tables"
    if not path.exists():
        raise FileNotFoundError(
            f"There is no file or folder {str(path)!r}. The built-in names are "
            f"{listing([*_BUILT_IN, 'corel5k'])}."
        )
    if path.suffix.lower() not in _READERS:
        raise ValueError(
            f"Cannot open a {path.suffix!r} file; expected a folder or one of {', '.join(_READERS)}."
        )
    return _READERS[path.suffix.lower()]


def _function(name: str) -> Callable[..., Dataset]:
    module, _, function = name.rpartition(".")
    return getattr(import_module(f".{module}", __package__), function)


def _check_arguments(given: dict[str, Any], accepted: list[str], title: str) -> None:
    for name in given:
        if name not in accepted:
            takes = ", ".join(f"{option}=" for option in accepted) or "no arguments"
            raise ValueError(f"{title}: {name}= does not apply here. This source takes {takes}.")
