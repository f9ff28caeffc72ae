"""Right answers written another way, and mistakes as (part of the solution, what replaces it)."""

from functools import cache
from itertools import permutations

import numpy as np
import torch
from torch import nn

import v2l_lite as v2l

MISTAKES = {
    "q1": {
        "mask ignored": ("view_logits * seen", "view_logits"),
        "a view among its own others": (
            "(own.sum(-1, keepdim=True) - own) / (k - 1)",
            "own.sum(-1, keepdim=True) / k",
        ),
    },
    "q2": {
        "a bias per view": ("torch.zeros(c, 1, 16)", "torch.zeros(c, m, 16)"),
        "mask ignored": ("view_features(view_logits, mask)", "view_features(view_logits, mask | True)"),
        "centred on the batch": (
            "view_features(view_logits,",
            "view_features(view_logits - view_logits.mean(),",
        ),
        "blind to the others": ("view_features(view_logits, mask)", "torch.stack([view_logits] * 3, -1)"),
    },
    "q3": {
        "omega upside down": ("omega=1.0", "omega=0.0"),
        "no validation": (", validation=(val.views, val.labels)", ""),
    },
    "q4": {
        "least important first": ("-importance", "importance"),
        "mask ignored": ("np.where(mask, -importance, np.inf)", "-importance"),
        "the last view goes": ("np.minimum(t, spare)", "t"),
        "unknown taken for negative": ("[known]", ""),
    },
    "q5": {
        "all sets weigh the same": (
            "factorial(size) * factorial(m - 1 - size) / factorial(m)",
            "0.5 ** (m - 1)",
        ),
        "mask ignored": ("mask & np.array(subset)", "(mask | True) & np.array(subset)"),
    },
    "q6": {
        "mask ignored": (" & (mask[:, u] & mask[:, v])[:, None, :]", ""),
        "the reference's ties counted": (" & (actual != 0)", ""),
    },
}


def view_features(view_logits, mask):
    others = (mask[:, :, None] & ~torch.eye(mask.shape[1]).bool()).double()
    gap = view_logits - view_logits.double() @ (others / others.sum(1, keepdim=True))
    share = (1 / mask.sum(1))[:, None, None].expand_as(gap)
    features = torch.stack([view_logits, gap.nan_to_num().float(), share], -1)
    return features.masked_fill(~mask[:, None, :, None], 0)


class SetPerception(nn.Module):
    """Judges pairs of views, and sums over the observed partners."""

    def __init__(self, m, c):
        super().__init__()
        self.judge = nn.Sequential(nn.Linear(2, 32), nn.ReLU(), nn.Linear(32, 1))

    def forward(self, view_logits, mask):
        pairs = torch.stack(torch.broadcast_tensors(view_logits[..., None], view_logits[..., None, :]), -1)
        return (self.judge(pairs)[..., 0] * mask[:, None, None, :]).sum(-1)


def train_and_reopen(perception, train, val, path, **settings):
    model = v2l.V2LClassifier(**settings).set_params(omega=1, perception=perception)
    model.fit(train.views, train.labels, [val.views, val.labels])
    model.save(path)
    return model.load(path, perception=perception)


def deletion_curve(predict, mask, y, importance):
    left, curve = mask.copy(), []
    for _ in mask.T:
        curve.append(-np.nanmean(np.log(np.abs(1 - y - predict(left)))))
        rows = np.flatnonzero(left.sum(1) > 1)
        left[rows, np.where(left, importance, -np.inf).argmax(1)[rows]] = False
    return curve


def shapley_values(value, mask):
    views = range(mask.shape[1])
    f = cache(lambda subset: value(mask & np.isin(views, list(subset))))

    def gain(order, v):
        before = frozenset(order[: order.index(v)])
        return f(before | {v}) - f(before)

    return np.stack([np.mean([gain(order, v) for order in permutations(views)], 0) for v in views], -1)


def pair_agreement(claim, reference, mask, entries):
    marks = []
    for i, j in np.argwhere(entries):
        a, b = (np.subtract.outer(x[i, j, mask[i]], x[i, j, mask[i]]) for x in (claim, reference))
        marks += np.heaviside(a[b > 0], 0.5).tolist()
    return sum(marks) / len(marks) if marks else float("nan")
