"""Checks for lesson 07, training."""

from itertools import combinations
from typing import Any

import numpy as np
import torch

from ._checking import call, compare, unpack


def exercise_1(function: Any) -> str:
    u, v = torch.tensor([1.0, 2.0], requires_grad=True), torch.tensor([[3.0]], requires_grad=True)
    shared = u * u  # as with V2L's losses, both come from one forward pass
    a, b = shared.sum() + v.sum(), shared[0] - shared[1] - 3 * v.sum()
    of_a, of_b = np.array([2, 4, 1]), np.array([2, -4, -3])
    mistakes = {
        "That is the dot product. Divide by both gradients' lengths.": of_a @ of_b,
        "Join the parameters' gradients into one vector first, then take one cosine.": (-0.6 - 1) / 2,
        "That is the first parameter alone. Join the gradients of all of them.": -0.6,
    }
    want = of_a @ of_b / np.linalg.norm(of_a) / np.linalg.norm(of_b)
    compare(call(function, a, b, [u, v]), want, "the cosine", mistakes)
    return "Where the cosine is negative, a small step down one loss is a step up the other."


def exercise_2(function: Any) -> str:
    cases = [
        ([0.5, 0.7, 0.6, 0.65, 0.62, 0.9], 2, (2, 4)),
        ([0.5, 0.4, 0.6, 0.55, 0.7, 0.1, 0.2, 0.3], 2, (5, 7)),
        ([0.1, 0.2, 0.4, 0.3], 3, (3, 4)),
    ]
    for scores, patience, (kept, last) in cases:
        got = unpack(call(function, list(scores), patience), "kept", "last")
        mistakes = {
            "Count the epochs from 1.": (kept - 1, last - 1),
            "You stop one epoch late: leave when epoch - kept reaches the patience.": (kept, last + 1),
            "Keep the best epoch, not the last.": (last, last),
            "Training stops before it sees that best score.": (np.argmax(scores) + 1, len(scores)),
        }
        compare(got, (kept, last), f"(kept, last) of {scores} with patience {patience}", mistakes)
    return "Patience saves time, at the risk of missing a late recovery."


def exercise_3(function: Any) -> str:
    mask = np.array([[1, 1, 0, 0], [1, 1, 1, 0], [1, 1, 1, 1], [0, 0, 1, 0], [1, 0, 0, 0]], bool)
    proposals, similarities = unpack(call(function, mask), "proposals", "similarities")
    mistakes = {
        "Each observed view makes m proposals, not one.": mask.sum(),
        "Missing views make no proposals.": mask.size * 4,
        "An observed view uses all m heads, even those of missing views.": (mask.sum(axis=1) ** 2).sum(),
    }
    compare(proposals, mask.sum() * 4, "the proposals", mistakes)
    shared = np.array([(u & v).sum() for u, v in combinations(mask.T, 2)])
    used = shared[shared >= 2]
    mistakes = {
        "A pair of views with a single shared row is skipped.": (shared**2).sum(),
        "Count each pair of views once, with u < v.": 2 * (used**2).sum(),
        "Every shared row meets every shared row, so square their number.": used.sum(),
    }
    compare(similarities, (used**2).sum(), "the similarities", mistakes)
    return "Try it on rows[:128].mask.numpy(), and on a mask with nothing missing."
