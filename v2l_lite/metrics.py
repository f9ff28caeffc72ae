"""The field's six metrics, each turned so that higher is better."""

from typing import Any

import numpy as np

from .data._arrays import as_matrix, column_names, match_names
from .data.labels import as_labels

METRICS = ("AP", "1-HL", "1-RL", "AUC", "1-OE", "1-Cov")


def evaluate(labels: Any, scores: Any, empty_rows: str = "skip", label_mask: Any = None) -> dict[str, float]:
    """The six metrics of (n, c) `scores` against labels that are 0, 1 or NaN (unknown).

    Tied scores all take their worst rank. A metric that is undefined is NaN.

    A row ranks its known labels only. That is an easier task, so figures from partly known labels
    compare only with each other.

    empty_rows: "skip" leaves rows without a positive out of AP, 1-RL, 1-OE and 1-Cov. "count" is the
        rule of the published tables: AP 0, no misordered pair, a miss in 1-OE and depth 0.

    >>> evaluate([[1, 0, 1]], [[0.9, 0.6, 0.3]])["AP"]  # (1/1 + 2/3) / 2
    0.8333333333333333
    """
    _check_empty_rows(empty_rows)
    truth, scores = _checked(labels, scores, label_mask)
    known, c = ~np.isnan(truth), truth.shape[1]
    result = dict.fromkeys(METRICS, float("nan"))
    result["1-HL"] = _mean(((scores > 0.5) == truth)[known])
    if c == 1:
        return result

    # Sort each row from best to worst. Unknown labels go last, and count as neither class.
    keys = np.where(known, -scores, np.inf)
    order = np.argsort(keys, axis=1)
    keys, truth = np.take_along_axis(keys, order, 1), np.take_along_axis(truth, order, 1)
    positive, negative = truth == 1, truth == 0
    ends_tie = np.concatenate([keys[:, :-1] != keys[:, 1:], np.ones((len(keys), 1), bool)], axis=1)
    rank = np.minimum.accumulate(np.where(ends_tie, np.arange(1, c + 1), c)[:, ::-1], axis=1)[:, ::-1]
    hits = np.take_along_axis(positive.cumsum(axis=1), rank - 1, 1)  # positives ranked at or above

    n_positive, n_negative = positive.sum(axis=1), negative.sum(axis=1)
    rows = n_positive > 0 if empty_rows == "skip" else known.any(axis=1)
    precision = (positive * hits / rank).sum(axis=1) / np.maximum(n_positive, 1)
    misordered = (positive * (rank - hits)).sum(axis=1) / np.maximum(n_positive * n_negative, 1)
    depth = ((positive * rank).max(axis=1) - 1) / np.maximum(n_positive + n_negative, 1)
    result["AP"] = _mean(precision[rows])
    result["1-RL"] = 1 - _mean(misordered[rows])
    result["1-OE"] = _mean((hits[:, 0] == rank[:, 0])[rows])  # a tie at the top must be all positive
    result["1-Cov"] = 1 - _mean(depth[rows])
    result["AUC"] = _pooled_auc(rank[positive], rank[negative], c)
    return result


def _pooled_auc(positive_ranks: np.ndarray, negative_ranks: np.ndarray, c: int) -> float:
    """The area under the curve of predicting every row's top k, for k = 1..c. This is not macro AUC."""
    if not len(positive_ranks) or not len(negative_ranks):
        return float("nan")
    tpr, fpr = (
        np.bincount(r, minlength=c + 1)[1:].cumsum() / len(r) for r in (positive_ranks, negative_ranks)
    )
    return float(np.trapezoid(tpr, fpr) / (fpr[-1] - fpr[0])) if fpr[-1] > fpr[0] else float("nan")


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if values.size else float("nan")


def _check_empty_rows(empty_rows: str) -> None:
    if empty_rows not in ("skip", "count"):
        raise ValueError(f"empty_rows is {empty_rows!r}; expected 'skip' or 'count'.")


def _checked(labels: Any, scores: Any, label_mask: Any) -> tuple[np.ndarray, np.ndarray]:
    truth, names = as_labels(labels, label_mask), column_names(scores)
    scores = as_matrix(scores, "The score matrix").astype(np.float64)
    if scores.shape != truth.shape:
        raise ValueError(f"The scores have shape {scores.shape}, but the labels have {truth.shape}.")
    if names and truth.names and sorted(map(str, names)) == sorted(truth.names):
        scores = scores[:, match_names([str(name) for name in names], truth.names, "labels")]
    wrong = ~np.isfinite(scores) & ~np.isnan(truth)
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        raise ValueError(
            f"The score in row {row}, column {column} is {scores[row, column]}; expected a finite number."
        )
    return np.asarray(truth), scores
