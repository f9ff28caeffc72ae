"""Checks for lesson 05, perturbation and regularisers."""

from itertools import combinations
from typing import Any

import numpy as np
import torch

from ._checking import call, compare


def exercise_1(function: Any) -> str:
    mean = np.array([[0.0, 1.0], [2.0, -1.0], [0.5, 3.0], [1.0, 1.0]])
    for means, var in (mean, 0.5), (mean[:3] / 2, 2.0):
        k = len(means)
        want = np.mean([(a - b) ** 2 for a, b in combinations(means, 2)]) / (2 * var)
        mistakes = {
            "A source is never compared with itself: divide by k (k - 1) pairs, not k^2.": want * (k - 1) / k,
            "With equal variances the KL is the squared distance over 2 var. The 2 is missing.": 2 * want,
            "That is one shift only. Average over every pair of different sources.": np.mean(
                (means - np.roll(means, 1, 0)) ** 2 / (2 * var)
            ),
        }
        compare(call(function, means, var), want, "the expected loss", mistakes)
    return "L_consis is the variance between the sources, measured in units of the encoder's noise."


def exercise_2(function: Any) -> str:
    for m, var in (6, 0.5), (2, 3.0):
        share = 1 / (var + m)
        mistakes = {
            "That is the floor, which is reached only as var goes to 0. The prior has a share too.": (
                np.log(m) + 1 / m - 1
            )
            / 2,
            "That KL runs the other way. The view posterior comes first.": (np.log(share) + 1 / share - 1)
            / 2,
            "The factor 1/2 is missing.": share - np.log(share) - 1,
        }
        want = (share - np.log(share) - 1) / 2
        compare(call(function, m, var), want, f"the loss at m = {m}, var = {var}", mistakes)
    return "Heads that agree perfectly still pay, and can pay less only by growing more confident."


def exercise_3(function: Any) -> str:
    u = torch.tensor([[2.0, 0.1], [0.3, 0.4], [-1.0, 2.0], [1.0, -3.0]])
    v = torch.tensor([[1.0, 0.5], [3.0, 1.0], [0.2, 0.9], [-0.5, -1.0]])
    cosine = torch.cosine_similarity(u[:, None], v[None], dim=-1)

    def both_ways(scores: torch.Tensor) -> torch.Tensor:
        return -torch.stack([scores.log_softmax(axis).diag().mean() for axis in (0, 1)])

    for temperature in 0.5, 0.1:
        losses = both_ways(cosine / temperature)
        mistakes = {
            "That is one direction only: u picks among v. Let v pick among u too.": losses[1],
            "That is one direction only: v picks among u. Let u pick among v too.": losses[0],
            "Average the two directions, rather than adding them.": losses.sum(),
            "Scale each code to length 1 first.": both_ways(u @ v.T / temperature).mean(),
            "Divide by the temperature, rather than multiplying.": both_ways(cosine * temperature).mean(),
        }
        compare(call(function, u, v, temperature), losses.mean(), "the loss", mistakes)
    return "Now the order in which the views are listed makes no difference."
