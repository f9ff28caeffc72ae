"""Checks for lesson 01: views, labels and gaps."""

from typing import Any

import numpy as np

from ...metrics import evaluate
from ._checking import as_array, call, compare, require


def exercise_1(function: Any) -> str:
    p = np.array([[0.9, 0.2, 0.6], [0.3, 0.7, 0.1]])
    y = np.array([[1, np.nan, 0], [np.nan, np.nan, 1]])
    known = ~np.isnan(y)
    losses = -np.log(np.where(y == 1, p, 1 - p))
    want = losses[known].mean()
    mistakes = {
        "A NaN got through: 0 * NaN is NaN. Select the known entries before you compute.": np.nan,
        "You have read the unknown labels as 0. Leave them out.": losses.mean(),
        "Divide by the number of known labels, not by n * c.": losses[known].sum() / y.size,
        "That is the sum. Divide by the number of known labels.": losses[known].sum(),
        "Take one mean over all known labels, not a mean of the rows' means.": (
            losses.mean(axis=1, where=known).mean()
        ),
        "The sign is wrong: the loss is minus the logarithm.": -want,
        "Use the natural logarithm, np.log.": want / np.log(2),
    }
    compare(call(function, p, y), want, "the loss", mistakes)
    with np.errstate(all="ignore"):
        got = call(function, p, np.full_like(p, np.nan))
    compare(got, 0, "the loss without a known label", {"With no known label, return 0, not 0/0.": np.nan})
    return "An unknown label now has no say in the loss."


def exercise_2(function: Any) -> str:
    rng = np.random.default_rng(0)
    observed = np.array([[1, 1, 1], [0, 1, 0], [1, 0, 1], [1, 1, 0]], bool)[:, None]
    opinions, weights = np.where(observed, rng.random((4, 2, 3)), np.nan), rng.random((2, 3)) + 0.1
    total = np.nansum(weights * opinions, axis=2)
    mistakes = {
        "A missing view still counts in your denominator.": total / weights.sum(axis=1),
        "Divide by the sum of the observed views' weights.": total,
        "Divide by the observed views' weights, not by their number.": total / observed.sum(axis=2),
        "That is the plain mean. Use the weights.": np.nanmean(opinions, axis=2),
    }
    compare(call(function, opinions, weights), total / (weights * observed).sum(axis=2), "the vote", mistakes)
    return "V2L's late fusion is such a vote, on logits and with learnt weights."


def exercise_3(probabilities: Any) -> str:
    p = as_array(probabilities, "the probabilities")
    require(p.shape == (5,) and ((p >= 0) & (p <= 1)).all(), "Give a list of five numbers from 0 to 1.")
    metrics = evaluate([[1, 1, 0, 0, 0]], p[None])
    require(metrics["AP"] == 1, f"AP is {metrics['AP']:.2f}. Both true labels must beat every false one.")
    require(metrics["1-HL"] < 0.5, f"AP is perfect, but 1-HL is {metrics['1-HL']:.1f}, and it can go lower.")
    return "The ranking is perfect, and most of the yes-or-no answers are wrong."


def exercise_4(function: Any) -> str:
    for pi, keep_true, keep_false in (0.2, 0.9, 0.3), (0.6, 0.5, 0.5), (0.1, 0.4, 0.0):
        ones, zeros = pi * keep_true, (1 - pi) * keep_false
        mistakes = {
            "That is what reading unknown as 0 teaches. Divide by the share that is recorded.": ones,
            "That holds only when both rates are equal. Count the recorded ones and zeros.": pi,
        }
        what = f"pi={pi}, keep_true={keep_true}, keep_false={keep_false}"
        compare(call(function, pi, keep_true, keep_false), ones / (ones + zeros), what, mistakes)
    return "With rates of 0.9 and 0.3, a real share of 0.2 is learnt as 0.43, mask or no mask."
