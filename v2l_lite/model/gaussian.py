"""Diagonal Gaussians: sampling, divergence and products."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor


@dataclass(frozen=True)
class Gaussian:
    """One Gaussian per leading index. `mean` and `var` are (..., d)."""

    mean: Tensor
    var: Tensor

    def __getitem__(self, index: Any) -> "Gaussian":
        return Gaussian(self.mean[index], self.var[index])

    def sample(self) -> Tensor:
        """A reparameterised draw: the noise has no parameters, so gradients reach `mean` and `var`."""
        return self.mean + self.var.sqrt() * torch.randn_like(self.mean)


def kl(p: Gaussian, q: Gaussian) -> Tensor:
    """KL(p || q), as the mean over the d dimensions. (..., d) -> (...)"""
    return 0.5 * ((q.var / p.var).log() + (p.var + (p.mean - q.mean).square()) / q.var - 1).mean(-1)


def symmetric_kl(p: Gaussian, q: Gaussian) -> Tensor:
    """(KL(p || q) + KL(q || p)) / 2, in which the logarithms cancel. (..., d) -> (...)"""
    gap = (p.mean - q.mean).square()
    return 0.25 * ((p.var + gap) / q.var + (q.var + gap) / p.var - 2).mean(-1)


def product_of_experts(experts: Gaussian, mask: Tensor | None = None) -> Gaussian:
    """The product of k experts and the prior N(0, 1). (..., k, d) -> (..., d)

    Precisions add, and each mean counts by its precision. `mask` (..., k) is False for an absent expert.
    """
    mean, precision = experts.mean, experts.var.reciprocal()
    if mask is not None:
        mean, precision = mean.where(mask[..., None], 0), precision.where(mask[..., None], 0)
    var = (1 + precision.sum(-2)).reciprocal()  # the 1 is the prior's precision; its mean is 0
    return Gaussian(var * (precision * mean).sum(-2), var)
