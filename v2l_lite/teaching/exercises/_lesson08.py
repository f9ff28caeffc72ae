"""Checks for lesson 08, the relevance graph."""

from typing import Any

import numpy as np

from ._checking import as_array, call, compare, require


def exercise_1(function: Any) -> str:
    graph = np.random.default_rng(0).dirichlet(np.ones(3), size=(5, 4))

    def distances(usual: np.ndarray) -> np.ndarray:
        return np.maximum(graph - usual, 0).sum(axis=2)

    each = distances(graph.mean(axis=0))
    want = each.mean(axis=1)
    mistakes = {
        "Each piece of weight is counted twice, where it leaves and where it arrives. Halve it.": 2 * want,
        "Average over the labels, rather than summing.": each.sum(axis=1),
        "Return one number per row: do not average over the rows.": want.mean(),
        "Now average over the labels.": each,
        "Gains and losses cancel. Take absolute values before you add them up.": np.zeros(5),
        "Each label has its own usual weights: take the mean over rows only.": distances(
            graph.mean(axis=(0, 1))
        ).mean(axis=1),
    }
    compare(call(function, graph), want, "the weight moved", mistakes)
    return "A distance of 0.1 means that a tenth of the weight sits on other views than usual."


def exercise_2(function: Any) -> str:
    visibility = np.array([[1, 1, 0, 0], [0, 1, 1, 1], [0, 0, 0, 1]], dtype=bool)
    mask = np.array([[1, 1, 1, 1], [1, 0, 1, 0], [0, 0, 0, 1], [1, 1, 0, 1], [1, 1, 0, 0]], dtype=bool)
    seeing = (mask[:, None] & visibility).sum(axis=2)
    observed = mask.sum(axis=1, keepdims=True)
    mistakes = {
        "Divide by the number of views that the row has, not by the number of all views.": seeing / 4,
        "That counts the views that see the label. Divide by the number of observed views.": seeing,
        "A product of two boolean arrays gives True or False, not a count. Make the weights first.": (
            (seeing > 0) / observed
        ),
        "Put the rows first: the shape is (rows, labels).": (seeing / observed).T,
    }
    compare(call(function, visibility, mask), seeing / observed, "the chance mass", mistakes)
    return "Report this beside the mass whenever views are missing."


def exercise_3(function: Any) -> str:
    rng = np.random.default_rng(0)
    weights, costs = rng.dirichlet(np.ones(4), size=(5, 3)), rng.normal(size=(5, 3, 4))
    gaps = np.array(
        [
            [c.max() - c[w.argmax()] for w, c in zip(*row, strict=True)]
            for row in zip(weights, costs, strict=True)
        ]
    )
    mistakes = {
        "The sign is wrong: take the chosen view's cost away from the largest.": -gaps.mean(),
        "Use the cost of the one view with the largest weight, not a weighted mean.": (
            costs.max(axis=2) - (weights * costs).sum(axis=2)
        ).mean(),
        "Average over rows and labels, rather than summing.": gaps.sum(),
    }
    compare(call(function, weights, costs), gaps.mean(), "the regret", mistakes)

    # One row without its last view. The regrets are 2 and 1, and the third label is unknown.
    weights = np.array([[[0.7, 0.3, 0], [0.2, 0.8, 0], [0.6, 0.4, 0]]])
    costs = np.array([[[1, 3, np.nan], [-1, -2, np.nan], [np.nan] * 3]])
    mistakes = {
        "Leave out the NaN costs of missing views and of unknown labels.": np.nan,
        "An unknown label is not a regret of 0: leave it out of the mean.": 1.0,
        "NaN is not a cost of 0: real costs can be negative, and unknown labels do not count.": 4 / 3,
    }
    compare(call(function, weights, costs), 1.5, "the regret with gaps", mistakes)
    return "Regret is never negative, and 0 only for a ranking that always picks a costliest view."


def exercise_4(answer: Any) -> str:
    weights = as_array(answer, "the weights")
    require(weights.shape == (3,), "Give three weights, one per view.")
    require((weights >= 0).all() and np.isclose(weights.sum(), 1), "Weights are 0 or more, and add up to 1.")
    require(np.isclose(weights[1], 0), "The second view should get no weight.")
    late = weights @ [4, 1, -2]
    require(np.isclose(late, 1), f"Your weights give a late logit of {late:.3g}, not 1.")
    return "The two graphs have no view in common, and make the same prediction."
