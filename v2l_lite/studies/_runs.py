"""Many fits: in parallel through joblib, and kept on disk so that a study resumes where it stopped."""

import ast
import functools
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import joblib
import pandas as pd
import torch
from sklearn.base import clone
from tqdm.auto import tqdm

from .._files import atomic_write
from ..data.dataset import Dataset
from ..data.protocol import split
from ..metrics import evaluate

_PACKAGE = Path(__file__).parents[1]
_FORMAT_VERSION = 1
Rows = list[dict[str, Any]]


def metric_rows(model: Any, test: Dataset, empty_rows: str) -> Rows:
    """The six metrics on the test rows, and the training losses of the epoch that was kept."""
    kept = model.history_.iloc[model.best_epoch_ - 1]
    losses = {f"L_{name}": float(kept[name]) for name in ("re", "consis") if name in kept}
    return [evaluate(test.labels, model.predict_proba(test.views), empty_rows) | losses]


@dataclass(frozen=True)
class Run:
    """One fit, and what is measured on it. `tags` become the first columns of its rows."""

    tags: dict[str, Any]
    model: Any
    seed: int
    hiding: dict[str, Any]  # arguments of split()
    measure: Callable[[Any, Dataset, str], Rows]
    empty_rows: str


def perform(
    data: Dataset, runs: Iterable[Run], cache: Any, progress: bool, n_jobs: int | None
) -> pd.DataFrame:
    """The rows of all runs, in their order. The caller's process keeps the files, so workers need no disk."""
    runs, fingerprint = list(runs), _fingerprint(data)
    if not runs:
        raise ValueError("There is nothing to run; expected at least one seed and one setting.")
    folder = None if cache is None else Path(cache).expanduser()
    paths = [_path(folder, fingerprint, run) for run in runs]
    results = {index: rows for index, path in enumerate(paths) if (rows := _read(path))}
    jobs = [joblib.delayed(_fit)(index, data, run) for index, run in enumerate(runs) if index not in results]
    with tqdm(total=len(runs), initial=len(results), desc=data.name, unit="fit", disable=not progress) as bar:
        for index, rows in _parallel(n_jobs)(jobs) if jobs else ():
            results[index] = rows
            if path := paths[index]:
                path.parent.mkdir(parents=True, exist_ok=True)
                with atomic_write(path) as file:
                    file.write(json.dumps({"version": _FORMAT_VERSION, "rows": rows}).encode())
            bar.update()
    return pd.DataFrame(
        {"data": data.name, **run.tags, "seed": run.seed, **row}
        for index, run in enumerate(runs)
        for row in results[index]
    )


def _parallel(n_jobs: int | None) -> joblib.Parallel:
    try:
        return joblib.Parallel(n_jobs, return_as="generator_unordered", batch_size=1)
    except ValueError:  # this backend hands its results back all at once
        return joblib.Parallel(n_jobs)


def _fit(index: int, data: Dataset, run: Run) -> tuple[int, Rows]:
    threads = torch.get_num_threads()
    # Sums round differently on more threads, and results must not depend on the worker.
    torch.set_num_threads(1)
    try:
        if data.folds is None:
            train, val, test = split(data, seed=run.seed, **run.hiding)
        else:
            train, val, test = split(data, fold=run.seed, **run.hiding)
        model = clone(run.model).set_params(random_state=run.seed, verbose=False)
        model.fit(train.views, train.labels, validation=(val.views, val.labels))
        return index, run.measure(model, test, run.empty_rows)
    finally:
        torch.set_num_threads(threads)


def _fingerprint(data: Dataset) -> str:
    folds = None if data.folds is None else Path(data.folds).expanduser().read_bytes()
    content = (data.views.items(), data.labels, data.label_names, data.visibility, folds)
    return joblib.hash((content, _code()))


@functools.cache
def _code() -> list[str]:
    """The code that decides a result, less its comments and docstrings: editing the model starts afresh."""
    patterns = ("*.py", "model/*.py", "data/scaling.py", "data/protocol.py", "studies/*.py")
    trees = [ast.parse(path.read_bytes()) for pattern in patterns for path in sorted(_PACKAGE.glob(pattern))]
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return [ast.unparse(tree) for tree in trees]


def _path(folder: Path | None, fingerprint: str, run: Run) -> Path | None:
    """Where a run is kept. One with the caller's own code in it is not, as that code may have changed."""
    settings = run.model.get_params() | {"random_state": run.seed, "verbose": False}
    own_code = any(map(callable, settings.values())) or not type(run.model).__module__.startswith("v2l_lite.")
    if folder is None or own_code:
        return None
    recipe = [
        type(run.model).__name__,
        settings,
        run.hiding,
        run.measure.__name__,
        run.empty_rows,
        torch.__version__,
    ]
    return folder / f"{joblib.hash(fingerprint + json.dumps(recipe, sort_keys=True, default=str))}.json"


def _read(path: Path | None) -> Rows | None:
    try:
        content = json.loads(path.read_bytes()) if path else {}
        return content["rows"] if content["version"] == _FORMAT_VERSION else None
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        return None  # absent or damaged: run it again
