"""Checks for lesson 06, hybrid fusion."""

from typing import Any

import numpy as np

from ._checking import call, compare, unpack


def exercise_1(function: Any) -> str:
    for means, variances in ([1.0, -0.5, 2.0], [0.5, 0.25, 0.8]), ([0.7], [0.4]):
        mu, kappa, k = np.array(means), 1 / np.array(variances), len(means)
        mean, var = unpack(call(function, mu, 1 / kappa), "mean", "var")
        precision = kappa.sum() - (k - 1)
        mistakes = {
            "That is V2L's rule, which counts the prior k + 1 times.": 1 / (kappa.sum() + 1),
            "The prior is still counted k times: once inside each view posterior.": 1 / kappa.sum(),
            "You removed every copy of the prior. Keep one.": 1 / (kappa.sum() - k),
            "That is the precision. Return its reciprocal.": precision,
        }
        compare(var, 1 / precision, "the variance", mistakes)
        mistakes = {"Divide by the corrected precision in the mean too.": kappa @ mu / kappa.sum()}
        compare(mean, kappa @ mu / precision, "the mean", mistakes)
    return "With one view, your joint posterior is that view's posterior, as it should be."


def exercise_2(function: Any) -> str:
    scores = np.array([[1.0, 3.0, -1.0, 0.5], [0.0, -2.0, 2.0, 1.0], [0.3, 0.3, 0.3, 0.3]])
    observed = np.array([True, False, True, True])

    def normalised(odds: np.ndarray, axis: int = 1) -> np.ndarray:
        return odds / odds.sum(axis, keepdims=True).clip(min=1e-12)

    mistakes = {
        "The missing view has a weight. Use `observed`.": normalised(np.exp(scores)),
        "A score of 0 is not a weight of 0, since exp(0) = 1.": normalised(np.exp(scores * observed)),
        "You masked after the softmax, so the weights no longer sum to 1.": normalised(np.exp(scores))
        * observed,
        "You normalised over the labels. Each label's weights sum to 1 over the views.": normalised(
            np.exp(scores) * observed, 0
        ),
    }
    compare(call(function, scores, observed), normalised(np.exp(scores) * observed), "the weights", mistakes)
    return "A missing view gets exactly 0, and the others share all of the weight."


def exercise_3(function: Any) -> str:
    chances = np.array([0.9, 0.4, 0.05])
    for y in 1, 0:
        for power in 1, 4:
            right = chances if y else 1 - chances
            mistakes = {
                "For a negative label, a view is right with chance 1 - p.": chances**power
                / (chances**power).sum(),
                "Normalise, so that the target sums to 1.": right**power,
                "`power` is not used. What is exp(-power * E)?": right / right.sum(),
                "The softmax is of -E, the logarithm of the chance, and not of the chance itself.": np.exp(
                    power * right
                )
                / np.exp(power * right).sum(),
            }
            want = right**power / (right**power).sum()
            compare(call(function, chances, y, power), want, f"the target at y = {y}", mistakes)
    return "A power sharpens the target, but never changes the order of the views."
