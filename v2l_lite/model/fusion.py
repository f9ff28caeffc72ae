"""Late fusion: perception networks score the views, and the relevance graph weighs their logits.

A perception network is built as `Network(m, c)` and called with the views' logits (b, c, m), which
are 0 for a missing view, and the mask (b, m). It returns one score per logit, (b, c, m).
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class ActivePerception(nn.Module):
    """The paper's f_act: one small network for all labels, which sees a label's m logits."""

    def __init__(self, m: int, c: int) -> None:
        super().__init__()
        hidden = max(8, 2 * m)
        self.network = nn.Sequential(nn.LayerNorm(m), nn.Linear(m, hidden), nn.GELU(), nn.Linear(hidden, m))

    def forward(self, view_logits: Tensor, mask: Tensor) -> Tensor:
        return self.network(view_logits)


class LabelAwarePerception(nn.Module):
    """An f_act that also knows which label it is judging, and which views are there."""

    def __init__(self, m: int, c: int) -> None:
        super().__init__()
        hidden = max(8, 2 * m)
        self.from_logits, self.from_mask = nn.Linear(m, hidden), nn.Linear(m, hidden, bias=False)
        self.label_embedding = nn.Parameter(torch.zeros(c, hidden))
        self.to_scores = nn.Linear(hidden, m, bias=False)
        self.label_view_bias = nn.Parameter(torch.zeros(c, m))

    def forward(self, view_logits: Tensor, mask: Tensor) -> Tensor:
        context = self.from_mask(mask.to(view_logits.dtype))[:, None] + self.label_embedding
        return self.to_scores(F.gelu(self.from_logits(view_logits) + context)) + self.label_view_bias


class StaticWeights(nn.Module):
    """For comparison: one learnt score per view, the same for every row and label."""

    def __init__(self, m: int, c: int) -> None:
        super().__init__()
        self.scores = nn.Parameter(torch.zeros(m))

    def forward(self, view_logits: Tensor, mask: Tensor) -> Tensor:
        return self.scores.expand_as(view_logits)


class UniformWeights(nn.Module):
    """For comparison: every observed view counts the same."""

    def __init__(self, m: int, c: int) -> None:
        super().__init__()

    def forward(self, view_logits: Tensor, mask: Tensor) -> Tensor:
        return torch.zeros_like(view_logits)


PERCEPTIONS = {
    "active": ActivePerception,
    "label_aware": LabelAwarePerception,
    "static": StaticWeights,
    "uniform": UniformWeights,
}


def softmax_over_views(scores: Tensor, mask: Tensor) -> Tensor:
    """Weights that sum to 1 over a row's observed views, and are exactly 0 elsewhere. (b, c, m)"""
    observed = mask[:, :, None]
    # torch is several times faster when the short view axis is not the last. The lowest float stands in
    # for -inf, which would give NaN in a row without any view.
    scores = scores.mT.where(observed, torch.finfo(scores.dtype).min)
    return (scores.softmax(1) * observed).mT


def late_fusion(relevance: Tensor, view_logits: Tensor) -> Tensor:
    """Each label's logits, weighted by the relevance graph B. (b, c, m) -> (b, c)"""
    return (relevance * view_logits).sum(-1)


def hybrid_fusion(mid_logits: Tensor, late_logits: Tensor, omega: float) -> Tensor:
    """The two branches, mixed as logits. (b, c) -> (b, c)"""
    return (1 - omega) * mid_logits + omega * late_logits
