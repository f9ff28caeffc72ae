"""Which of a file's variables are the views and which the labels: by name, else by structure."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .._arrays import as_array
from ..dataset import Dataset
from ..views import Views
from .common import Reading, choose_columns, natural, select
from .matfile import is_matrix, read_variables

_LABELS = re.compile(r"(true_?|gt_?|all_?)?(y|labels?|targets?|class(es)?)|gt|gnd|(ground_?)?truth", re.I)
_VIEWS = re.compile(r"xs?|data(set)?|views?|feas?|feat(ure)?s?", re.I)
_NEITHER = re.compile(r"mask|miss|fold|ind(ex|ices|icator)|idx|perm|split|train|test|^ids?$|^w$", re.I)


def read_matlab(
    path: Path, reading: Reading, *, views: Any = None, labels: Any = None, fill: Any = None, rows: Any = None
) -> Dataset:
    return from_variables(read_variables(path, reading), path.stem, reading, views, labels, fill, rows)


def from_variables(
    found: dict[str, Any], name: str, reading: Reading, views: Any, labels: Any, fill: Any, rows: Any
) -> Dataset:
    """Empties `found`, so that each array is freed as soon as its float32 copy is made."""
    if not found:
        raise ValueError("It holds no variables; expected views and labels.")
    if "folds_sample_index" in found and len(found) <= 3:
        raise ValueError("It is a fold file, not data: pass it to split(data, folds=...).")
    holds = ", ".join(f"{key} ({_describe(value)})" for key, value in list(found.items())[:30])
    try:
        return _assemble(found, name, reading, views, labels, fill, rows)
    except ValueError as error:
        raise ValueError(f"{error} The file holds {holds}.") from None


def _assemble(
    found: dict[str, Any], name: str, reading: Reading, views: Any, labels: Any, fill: Any, rows: Any
) -> Dataset:
    texts = {key: value for key, value in found.items() if _is_text(value)}
    arrays = {key: _parts(found.pop(key)) for key in list(found) if _parts(found[key])}
    odd = {key: getattr(value, "shape", ()) for key, value in found.items() if key not in texts}
    keys = _variables(views, list(arrays))
    label_key = None
    if labels is None:
        label_key = _find_labels(arrays, texts, list(keys.values()))
    elif isinstance(labels, str) and (labels in arrays or labels in texts):
        label_key, labels = labels, None
    target = None if label_key is None else _label_array(label_key, arrays, texts)
    by_column = (views is not None and not keys) or (labels is not None and labels is not False)

    chosen = keys or {key: key for key in _find_views(arrays, target)}
    parts = {
        title if len(arrays[key]) == 1 else f"{title}{{{k}}}": part
        for title, key in chosen.items()
        for k, part in enumerate(arrays[key], 1)
    }
    n = _count_rows([part.shape for part in parts.values()], target, rows)
    unused = [key for key in arrays if key not in chosen.values() and n in arrays[key][0].shape]
    if unused and target is None and labels is None:
        raise ValueError(
            "Cannot tell which variable holds the labels. Name it with labels=, or pass labels=False."
        )
    if not keys:
        reading.left_out("variables that views= or labels= could name", unused)
        reading.left_out("what is not a real matrix", [key for key in odd if n in odd[key] or "{" in key])
    arrays.clear()

    turned = any(part.shape[0] != n for part in parts.values())  # a square view follows the others
    for title in parts:
        parts[title] = _upright(parts[title], n, turned)
    label_names = None
    if target is not None:
        target, label_names = _label_matrix(target, n, turned, reading)
        if label_names in (None, *([str(j + first) for j in range(target.shape[1])] for first in (0, 1))):
            label_names = _names(texts, "label|class|target|tag|cate|concept", target.shape[1]) or label_names

    content: Any = parts
    columns = None
    if by_column:
        if len(parts) > 1:
            raise ValueError(
                f"views={views!r} and labels={labels!r} must name variables, or split one matrix."
            )
        (matrix,) = parts.values()
        headers = _names(texts, "fea|attr|col|var", matrix.shape[1])
        names = headers or [str(j) for j in range(matrix.shape[1])]
        groups, picked = choose_columns(reading, names, None if keys else views, labels)
        content = {title: matrix.take(group, axis=1) for title, group in groups.items()}
        columns = headers and {title: [names[j] for j in group] for title, group in groups.items()}
        if picked:
            target, label_names = _label_matrix(matrix[:, picked], n, False, reading)
            label_names = label_names or (headers and [names[j] for j in picked])
    elif not isinstance(views, Mapping) and len(chosen) == 1:
        titles = _names(texts, "view|modal|fea", len(parts))
        content = dict(zip(titles, parts.values(), strict=True)) if titles else list(parts.values())
    return Dataset(
        Views(content, columns=columns or None, fill=fill), target, label_names=label_names, name=name
    )


def _variables(views: Any, keys: list[str]) -> dict[str, str]:
    """View name -> variable, if `views` names variables and not columns."""
    specs = list(views.values()) if isinstance(views, Mapping) else views
    specs = specs if isinstance(specs, list | tuple) else [specs]
    if not all(isinstance(spec, str) and spec != "*" for spec in specs):
        return {}
    try:
        groups = [sorted((keys[j] for j in select(spec, keys, "views=")), key=natural) for spec in specs]
    except ValueError:
        return {}
    if not isinstance(views, Mapping):
        return {key: key for group in groups for key in group}
    if any(len(group) > 1 for group in groups):
        raise ValueError("Each entry of views= must name one variable.")
    return {title: group[0] for title, group in zip(views, groups, strict=True)}


def _find_labels(arrays: dict[str, list[Any]], texts: dict[str, list[str]], taken: list[str]) -> str | None:
    keys = [key for key in arrays if key not in taken and max(arrays[key][0].shape) > 1]
    keys += [key for key, text in texts.items() if len(set(text)) < len(text)]  # a class name for each row
    found = [key for key in keys if _LABELS.fullmatch(_last(key))]
    if not found and len(arrays) > 1:
        stems = [_stem(key) for key in arrays]
        found = [
            key
            for key in keys
            if len(arrays.get(key, ())) == 1
            and not (_NEITHER.search(_last(key)) or re.fullmatch(r"data|(x|view|fea).*", _last(key), re.I))
            and stems.count(_stem(key)) == 1
            and any(set(arrays[key][0].shape) & set(arrays[k][0].shape) - {1} for k in arrays if k != key)
            and _could_be_labels(arrays[key][0])
        ]
    if len(found) > 1 and all(key in arrays for key in found):  # some files keep a copy under another name
        first, *others = (as_array(arrays[key][0]) for key in found)
        found = found[:1] if all(np.array_equal(first, other) for other in others) else found
    if len(found) > 1:
        raise ValueError(f"The labels could be {' or '.join(found)}. Name one with labels=.")
    return found[0] if found else None


def _could_be_labels(array: Any) -> bool:
    values = array.data if hasattr(array, "toarray") else array
    if min(array.shape) > 1:
        return bool(((values == 0) | (np.abs(values) == 1) | (values != values)).all())
    values = values[values == values]
    return bool((values == np.round(values)).all() and len(np.unique(values)) <= max(array.shape) / 2)


def _find_views(arrays: dict[str, list[Any]], target: Any) -> list[str]:
    def fits(key: str) -> bool:
        shapes = [part.shape for part in arrays[key]] + ([] if target is None else [target.shape])
        return bool(set.intersection(*map(set, shapes)) - {1}) and not _LABELS.fullmatch(_last(key))

    keys = sorted((key for key in arrays if fits(key) and not _NEITHER.search(_last(key))), key=natural)
    cells = [key for key in keys if len(arrays[key]) > 1]
    named = [key for key in cells or keys if _VIEWS.fullmatch(_last(key))]
    if len(cells) == 1 or len(keys) == 1:
        return cells or keys
    if cells and len(named) == 1:
        return named
    plain = all(1 < min(arrays[key][0].shape) < max(arrays[key][0].shape) for key in keys)
    if keys and not cells and not named and (plain or len(set(map(_stem, keys))) == 1):
        return keys  # X1, X2, ..., or one matrix per source
    wide = [key for key in keys if min(arrays[key][0].shape) > 1]
    if not cells and len(named) == 1 and wide == named:
        return named
    raise ValueError(
        "Cannot tell which variables are the views, with one row or column per label row. "
        "Name them with views=, such as views='X' or views=['X1', 'X2'], and the labels with labels=."
    )


def _count_rows(shapes: list[tuple[int, ...]], target: Any, rows: Any) -> int:
    """The size that the views and the labels share."""
    shapes = shapes + ([] if target is None else [target.shape])
    sizes = set.intersection(*map(set, shapes))
    sizes = sizes & {rows} if rows is not None else sizes - {1} or sizes
    if not sizes:
        raise ValueError(
            "The views and the labels do not have the same number of rows. Check views= and labels=."
        )
    if len(sizes) == 1:
        return sizes.pop()
    if len({shape[0] for shape in shapes}) == 1 and (target is None or shapes[0][0] == max(sizes)):
        return shapes[0][0]
    raise ValueError(f"There could be {min(sizes)} or {max(sizes)} samples. Say which with rows=.")


def _upright(array: Any, n: int, turned: bool) -> np.ndarray:
    array = array.T if array.shape[0] != n or (turned and array.shape[1] == n) else array
    with np.errstate(over="ignore"):  # too large a number becomes infinity, which Views refuses
        return np.ascontiguousarray(as_array(array.tocsr() if hasattr(array, "tocsr") else array), np.float32)


def _label_array(key: str, arrays: dict[str, list[Any]], texts: dict[str, list[str]]) -> np.ndarray:
    if key in texts:
        return np.array(texts.pop(key))[:, None]
    first, *copies = map(as_array, arrays.pop(key))
    if first.size == 1 and all(copy.size == 1 for copy in copies):  # a cell with one class number in each
        return np.vstack([first, *copies])
    if not all(
        np.array_equal(first, copy, equal_nan=True) for copy in copies
    ):  # some files keep one per view
        raise ValueError(f"The cells of {key} differ; expected one label matrix. Name it with labels=.")
    return first


def _label_matrix(target: np.ndarray, n: int, turned: bool, reading: Reading) -> tuple[np.ndarray, Any]:
    """One column of classes becomes one label per class, named after it."""
    text = target.dtype.kind == "U"
    target = target if text else _upright(target, n, turned)
    known = target != "" if text else ~np.isnan(target)
    classes: Any = np.unique(target[known]) if target.shape[1] == 1 else []
    if not text and (set(classes) <= {0, 1} or min(classes) < 0 or np.any(np.mod(classes, 1))):
        return target, None
    reading.take(4 * n * len(classes))
    matrix = np.where(known, target == classes, np.float32("nan"))
    return matrix, [str(value if text else int(value)) for value in classes]


def _names(texts: dict[str, list[str]], hint: str, count: int) -> list[str] | None:
    found = [text for key, text in texts.items() if re.search(hint, key, re.I) and len(text) == count]
    return found[0] if len(found) == 1 and len(set(found[0])) == count else None


def _is_text(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], str)


def _parts(value: Any) -> list[Any]:
    """A variable's matrices: one, those of a cell, or none."""
    return [part for part in (value if isinstance(value, list) else [value]) if is_matrix(part)]


def _last(key: str) -> str:
    return key.rpartition(".")[2]


def _stem(key: str) -> str:
    return re.sub(r"\d+", "#", key.casefold())


def _describe(value: Any) -> str:
    if _is_text(value):
        return f"{len(value)} text(s)"
    if isinstance(value, list):
        return "cell of " + ", ".join(map(_describe, value[:6])) + (", ..." if len(value) > 6 else "")
    size = " x ".join(map(str, getattr(value, "shape", ())))
    return size if is_matrix(value) else f"{size} not a real matrix".strip()
