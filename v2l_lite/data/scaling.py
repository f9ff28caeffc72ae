"""Scaling: learnt from a view's observed training rows, then applied to any row."""

from dataclasses import dataclass

import numpy as np

SCALINGS = ("auto", "standard", "histogram")
_KEPT_VARIANCE = 0.98


@dataclass(frozen=True)
class Scaler:
    """x -> (root(x[columns]) - mean) * factor, for one view."""

    columns: np.ndarray
    root: bool
    mean: np.ndarray
    factor: np.ndarray

    @classmethod
    def fit(cls, x: np.ndarray, method: str = "auto") -> "Scaler":
        """Learn from the observed rows `x`, (rows, d_v).

        "standard": every column gets mean 0 and variance 1.
        "histogram": standardise the square roots, with the columns' mean variance added to each one's own.
            That keeps a nearly empty bin small. The emptiest, with 2% of the variance in all, are left out.
        "auto": "histogram" for a view that looks like counts, and otherwise "standard".
        """
        counts = method == "auto" and not (x < 0).any() and np.count_nonzero(x) < 0.9 * x.size
        if counts or method == "histogram":
            mean, var = _moments(_root(x))
            # Where a few columns hold nearly all the variance, the columns have unlike units.
            if var.any() and (method == "histogram" or var.sum() ** 2 > 16 * (var**2).sum()):
                var_scaled = var / (var + var.mean())
                order = np.argsort(-var_scaled, kind="stable")
                enough = np.searchsorted(var_scaled[order].cumsum(), _KEPT_VARIANCE * var_scaled.sum())
                kept = np.flatnonzero(var_scaled >= var_scaled[order[enough]])
                return cls(kept, True, mean[kept], (var[kept] + var.mean()) ** -0.5)
        mean, var = _moments(x)
        # A column that was constant in training has taught the model nothing, so it always reads 0.
        varies = var > (1e-9 * mean) ** 2 + 1e-70  # below that, the factor would overflow float32
        return cls(np.arange(x.shape[1]), False, mean, varies / np.sqrt(np.where(varies, var, 1)))

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """(rows, d_v) -> (rows, kept columns), float32. An empty cell gets the training mean."""
        x = x.take(self.columns, axis=1)
        x = _root(x) if self.root else x
        x -= self.mean.astype(np.float32)
        x *= self.factor.astype(np.float32)
        x[np.isnan(x)] = 0
        return x


def _root(x: np.ndarray) -> np.ndarray:
    return np.copysign(np.sqrt(np.abs(x)), x)


def _moments(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and variance over its filled cells; float64, a few columns at a time."""
    means, variances = [], []
    for start in range(0, x.shape[1], 128):
        block = x[:, start : start + 128].astype(np.float64)
        filled = ~np.isnan(block)
        count = np.maximum(filled.sum(axis=0), 1)
        means.append(block.sum(axis=0, where=filled) / count)
        variances.append(((block - means[-1]) ** 2).sum(axis=0, where=filled) / count)
    return np.concatenate(means), np.concatenate(variances)
