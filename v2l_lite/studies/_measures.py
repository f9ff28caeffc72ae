"""Measures of a relevance graph: how it varies, whether it is right, and whether the model acts on it."""

from typing import Any

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..data.views import Views
from ..estimator import V2LClassifier
from ..metrics import evaluate


def relevance_variation(relevance: np.ndarray) -> dict[str, float]:
    """The variance of B, (n, c, m), in four parts that add up to it.

    "views": some views weigh more everywhere. "labels": each label has its own favourites. "instances":
    each row has. "pairs": what remains, which depends on the row and the label together.
    """
    by_view = relevance.mean(axis=(0, 1), dtype=np.float64)
    by_label = relevance.mean(axis=0, keepdims=True) - by_view
    by_row = relevance.mean(axis=1, keepdims=True) - by_view
    rest = relevance - by_view - by_label - by_row
    parts = {"views": by_view - by_view.mean(), "labels": by_label, "instances": by_row, "pairs": rest}
    return {name: float(np.mean(part**2)) for name, part in parts.items()}


def view_rankings(model: V2LClassifier, views: Any, seed: int = 0) -> dict[str, np.ndarray]:
    """Ways to weigh the views, each (n, c, m) with sum 1 over a row's observed views.

    "learnt" is B. "largest logit" is the softmax of the views' logits. "static" is B's mean per view, and
    "static per label" its mean per label and view. "random" is drawn anew for each row and label.
    """
    learnt, logits = model.relevance(views), model.view_logits(views)
    observed = model.to_batch(views).mask.numpy()[:, None, :]
    logits = np.where(observed, logits, -1e30)
    per_label = learnt.sum(axis=0) / np.maximum(observed.sum(axis=0), 1)
    weights = {
        "learnt": learnt,
        "largest logit": np.exp(logits - logits.max(axis=2, keepdims=True)),
        "static": per_label.mean(axis=0),
        "static per label": per_label,
        "random": np.random.default_rng(seed).exponential(size=learnt.shape),
    }
    weights = {name: np.broadcast_to(w * observed, learnt.shape) for name, w in weights.items()}
    return {name: w / np.maximum(w.sum(axis=2, keepdims=True), 1e-30) for name, w in weights.items()}


def hiding_costs(model: V2LClassifier, views: Any, labels: Any) -> np.ndarray:
    """How much each label's cross-entropy rises when one view is hidden, (n, c, m).

    NaN for an unknown label, a view that is missing already, and a row's only view.
    """
    views, truth = model._inputs.match_views(views), model._inputs.match_labels(labels)

    def error(mask: np.ndarray) -> np.ndarray:
        p = model.predict_proba(Views(views, mask)).astype(np.float64).clip(1e-7, 1 - 1e-7)
        return -(truth * np.log(p) + (1 - truth) * np.log1p(-p))

    before, costs = error(views.mask), []
    for v in range(views.shape[1]):
        mask, can_hide = views.mask.copy(), views.mask[:, v] & (views.mask.sum(axis=1) > 1)
        mask[can_hide, v] = False
        costs.append(np.where(can_hide[:, None], error(mask) - before, np.nan))
    return np.stack(costs, axis=2)


def relevance_report(model: V2LClassifier, data: Dataset, seed: int = 0) -> pd.DataFrame:
    """B beside the simpler rankings of `view_rankings`, for positive and negative labels apart.

    faithfulness: the mean rise in cross-entropy from hiding the view that is ranked first.
    mass, first: the weight on the views that can see the label, and how often such a view is first.
        Only where the data states its `visibility`.
    """
    costs, rows = hiding_costs(model, data.views, data.labels), []
    if data.view_names != model.view_names_ or data.label_names != model.label_names_:
        raise ValueError("The data must have the model's views and labels, in the model's order.")
    for ranking, weights in view_rankings(model, data.views, seed).items():
        first = weights.argmax(axis=2)[:, :, None]
        measures = {"faithfulness": np.take_along_axis(costs, first, 2)[:, :, 0]}
        if data.visibility is not None:
            measures["mass"] = (weights * data.visibility).sum(axis=2)
            measures["first"] = np.take_along_axis(data.visibility[None], first, 2)[:, :, 0]
        for kind, value in (("positive", 1), ("negative", 0)):
            for name, values in measures.items():
                mean = pd.Series(values[np.asarray(data.labels) == value], dtype=float).mean()
                rows.append({"measure": name, "ranking": ranking, "entries": kind, "value": float(mean)})
    return pd.DataFrame(rows)


def relevance_rows(model: V2LClassifier, test: Dataset, empty_rows: str) -> list[dict[str, Any]]:
    """All that the relevance study records of one fit."""
    parts = relevance_variation(model.relevance(test.views))
    overall = {f"variance over {name}": value for name, value in parts.items()}
    overall["AP"] = evaluate(test.labels, model.predict_proba(test.views), empty_rows)["AP"]
    rows = [{"measure": k, "ranking": "learnt", "entries": "all", "value": x} for k, x in overall.items()]
    return rows + relevance_report(model, test, model.random_state).to_dict("records")
