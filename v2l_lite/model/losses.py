"""The six losses and their weighted sum. Labels are (b, c) floats, NaN where unknown."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from .batch import Batch, unpack
from .fusion import softmax_over_views
from .gaussian import Gaussian, kl, symmetric_kl
from .network import V2L, Forward
from .perturbation import draw_shifts, perturb


def masked_mean(values: Tensor, mask: Tensor, dim: tuple[int, ...] | None = None) -> Tensor:
    """The mean of the finite `values` where `mask` is True. A mean over nothing is 0."""
    return (values * mask).sum(dim) / mask.sum(dim).clamp(min=1)


def bce(logits: Tensor, labels: Tensor) -> Tensor:
    """Binary cross-entropy, entry by entry. An unknown label gives a finite number for the caller to mask."""
    return F.softplus(logits * (1 - 2 * labels.nan_to_num()))


def _supervised(labels: Tensor, mask: Tensor) -> Tensor:
    """R * W: the label is known and the view is observed. -> (b, c, m)"""
    return (~labels.isnan()[:, None, :] & mask[:, :, None]).mT


def reconstruction_loss(reconstructions: list[Tensor], batch: Batch) -> Tensor:
    """L_re: each view's mean squared error, summed over a row's observed views, averaged over rows."""
    pairs = zip(reconstructions, batch.views, strict=True)
    errors = [F.mse_loss(x_hat, x, reduction="sum") / x.shape[1] for x_hat, x in pairs]
    return torch.stack(errors).sum() / len(batch)


def consistency_loss(proposals: Gaussian, perturbed: Gaussian, mask: Tensor) -> Tensor:
    """L_consis: a proposal should not depend on which view it came from. Packed (N, m, d) -> ()"""
    divergence = unpack(symmetric_kl(proposals, perturbed).mean(1), mask)
    return masked_mean(divergence, mask, dim=(1,)).mean()


def intra_loss(posteriors: Gaussian, proposals: Gaussian) -> Tensor:
    """L_intra: a view's proposals should stay near their aggregate. (N, d), (N, m, d) -> ()"""
    divergence = kl(posteriors[:, None], proposals)
    return divergence.sum() / max(divergence.numel(), 1)


def cross_loss(posteriors: Gaussian, mask: Tensor, temperature: float = 0.1) -> Tensor:
    """L_cross: InfoNCE. For views u < v, a row seen in u must pick itself among the rows seen in v."""
    directions = unpack(F.normalize(posteriors.mean, dim=-1), mask).unbind(1)
    total, anchors = posteriors.mean.new_zeros(()), 0
    for u, v in combinations(range(mask.shape[1]), 2):
        rows = (mask[:, u] & mask[:, v]).nonzero()[:, 0]
        if len(rows) >= 2:  # a single row has nobody to be confused with
            similarity = directions[u].index_select(0, rows) @ directions[v].index_select(0, rows).T
            total = total - (similarity / temperature).log_softmax(1).trace()
            anchors += len(rows)
    return total / max(anchors, 1)


def relevance_target(view_logits: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
    """What B should be: more weight for a view with a smaller error. (b, c, m) -> (b, c, m)"""
    return softmax_over_views(-bce(view_logits.detach(), labels[..., None]), mask)


def relevance_loss(relevance: Tensor, view_logits: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
    """L_rele: the squared distance of B from its target."""
    distance = (relevance - relevance_target(view_logits, labels, mask)).square()
    return masked_mean(distance, _supervised(labels, mask))


def classification_loss(logits: Tensor, view_logits: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
    """L_cls: the error of the fused prediction, plus the mean error of the views' own."""
    fused = masked_mean(bce(logits, labels), ~labels.isnan())
    per_view = masked_mean(bce(view_logits, labels[..., None]), _supervised(labels, mask), dim=(0, 1))
    return fused + per_view.mean()


@dataclass(frozen=True)
class LossWeights:
    """The weight of each term. The defaults are the paper's."""

    cls: float = 1.0  # lambda
    rele: float = 1.0
    re: float = 1.0
    consis: float = 1.0  # beta
    intra: float = 0.1  # sigma
    cross: float = 0.1  # gamma


class LossTerms(NamedTuple):
    """The six losses, unweighted."""

    cls: Tensor
    rele: Tensor
    re: Tensor
    consis: Tensor
    intra: Tensor
    cross: Tensor

    def total(self, weights: LossWeights) -> Tensor:
        """Eq. 38. A term with weight 0 is left out, so that no time is spent on its gradient."""
        weighted = [w * term for name, term in self._asdict().items() if (w := getattr(weights, name))]
        return torch.stack(weighted).sum()


def loss_terms(
    network: V2L,
    out: Forward,
    batch: Batch,
    labels: Tensor,
    temperature: float = 0.1,
    shifts: Tensor | None = None,
) -> LossTerms:
    """All six losses of one forward pass. `batch` holds the clean inputs, which L_re must recover."""
    mask = batch.mask
    perturbed = perturb(out.proposals, mask, draw_shifts(mask) if shifts is None else shifts)
    return LossTerms(
        cls=classification_loss(out.logits, out.view_logits, labels, mask),
        rele=relevance_loss(out.relevance, out.view_logits, labels, mask),
        re=reconstruction_loss(network.reconstruct(out, mask), batch),
        consis=consistency_loss(out.proposals, perturbed, mask),
        intra=intra_loss(out.posteriors, out.proposals),
        cross=cross_loss(out.posteriors, mask, temperature),
    )
