"""Checks for lesson 04, proposals and aggregation."""

from typing import Any

import numpy as np
import torch

from ._checking import call, compare, require, unpack


def exercise_1(function: Any) -> str:
    mean = torch.tensor([1.0, -2.0], requires_grad=True)
    log_var = torch.tensor([-1.0, 1.5], requires_grad=True)
    noise = torch.tensor([[0.5, -1.0], [2.0, 0.3], [-1.2, 0.8]])
    spread = (log_var / 2).exp() * noise
    got = call(function, mean, log_var, noise)
    mistakes = {
        "You scaled the noise by the variance. It needs the standard deviation.": mean
        + log_var.exp() * noise,
        "That scales the noise by the logarithm. Undo it with exp first.": mean + log_var * noise,
        "The mean is missing.": spread,
    }
    compare(got, mean + spread, "the codes", mistakes)
    cut = "The values are right, but no gradient reaches {}. Stay in torch, and do not detach."
    require(torch.is_tensor(got) and got.requires_grad, cut.format("the inputs"))
    gradients = torch.autograd.grad(got.sum(), [mean, log_var], allow_unused=True)
    for name, gradient in zip(("mean", "log_var"), gradients, strict=True):
        require(gradient is not None, cut.format(name))
    return "Gradients reach both the mean and the variance."


def exercise_2(function: Any) -> str:
    for means, variances in ([2.0, -1.0, 0.5], [0.5, 2.0, 0.25]), ([-3.0, 1.0], [0.1, 4.0]):
        mu, kappa = np.array(means), 1 / np.array(variances)
        total, rest = 1 + kappa.sum(), 1 + kappa[1:].sum()
        result = call(function, float(kappa @ mu / total), float(1 / total), means[0], variances[0])
        mean, var = unpack(result, "mean", "var")
        mistakes = {
            "Variances do not subtract; precisions do.": 1 / total - variances[0],
            "That is the precision. Return its reciprocal.": rest,
            "That multiplies the expert in once more. Subtract its precision.": 1 / (total + kappa[0]),
            "The prior is in the product already, and should stay there just once.": 1 / (rest + 1),
        }
        compare(var, 1 / rest, "the variance", mistakes)
        weighted = kappa[1:] @ mu[1:]
        mistakes = {
            "That is precision times mean. Divide by the new precision.": weighted,
            "Divide by the new precision, not the old one.": weighted / total,
        }
        compare(mean, weighted / rest, "the mean", mistakes)
    return "An expert leaves as easily as it joins."


def exercise_3(function: Any) -> str:
    rng = np.random.default_rng(0)
    mask = np.array([[True, True], [True, False], [False, True], [True, False]])
    views = [np.where(mask[:, [v]], rng.normal(size=(4, width)), np.nan) for v, width in enumerate((2, 5))]
    decoded = [rng.normal(size=x.shape) for x in views]
    pairs = list(zip(views, decoded, strict=True))
    errors = np.nan_to_num(np.column_stack([((x - guess) ** 2).mean(1) for x, guess in pairs]))
    mistakes = {
        "NaN times 0 is still NaN. Select the observed rows instead of multiplying by the mask.": np.nan,
        "You filled the missing views with zeros and scored them. Leave them out.": sum(
            ((np.nan_to_num(x) - guess) ** 2).mean() for x, guess in pairs
        ),
        "Take the mean over a view's features, or wide views will drown the rest.": errors.mean(0) @ [2, 5],
        "Divide by the number of rows, not of observed (row, view) pairs.": errors[mask].mean(),
        "Divide by all the rows, not only those that have the view.": (errors.sum(0) / mask.sum(0)).sum(),
    }
    compare(call(function, views, decoded, mask), errors.sum(1).mean(), "the loss", mistakes)
    return "The package avoids the trap by never storing a missing view."
