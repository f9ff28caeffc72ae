"""Right answers written another way, and mistakes as (part of the solution, what replaces it)."""

import torch
import torch.nn.functional as F

MISTAKES = {
    "q1": {
        "prior forgotten": ("1 / prior_var + precision", "precision"),
        "the prior's mean forgotten": ("prior_mean / prior_var + ", ""),
        "mask ignored": ("weights.where(mask, 0)", "weights"),
        "masked too late": (
            "var.where(seen, 1)",
            "var",
            "/ var\n",
            "/ var\n    precision = precision.where(seen, 0)\n",
        ),
    },
    "q2": {"missing experts counted": ("mask.sum(1,", "torch.ones_like(mask).sum(1,")},
    "q3": {
        "the prior counted many times": ("1 / var - 1 / prior_var", "1 / var"),
        "the prior's mean left in": ("mean / var - prior_mean / prior_var", "mean / var"),
    },
    "q4": {
        "disagreement forgotten": ("var + disagreement", "var"),
        "mask ignored": (".square() * seen", ".square()"),
        "prior forgotten": ("spread.where(seen.any(1), 1)", "spread"),
    },
    "q5": {"always 1 / k": ("others * rho", "others"), "rho squared": ("others * rho", "others * rho**2")},
    "q6": {
        "mask ignored": (" & mask[:, None, :]", " & torch.ones_like(mask)[:, None, :]"),
        "unknown taken for negative": ("(labels == value)", "(labels.nan_to_num() == value)"),
        "NaN times 0": ("logits.where(member, 0)", "logits"),
        "empty groups counted": ("int((size > 0).sum())", "len(size)"),
    },
    "q7": {
        "never tries NaN": ("7.0, torch.nan", "7.0, -7.0"),
        "never adds rows": ("(8, 10, 12)", "(12,)"),
        "accuses all": ("return not all", "return True or not all"),
    },
}


def row_by_row(fuse, mask, *tensors):
    rows = [fuse(*(x[i, seen] for x in tensors)) for i, seen in enumerate(mask)]
    return [torch.stack(part) for part in zip(*rows, strict=True)]


def weighted_product(mean, var, mask, weights, prior_mean=0.0, prior_var=1.0):
    def fuse(mean, var, weights):
        s = 1 / (1 / prior_var + weights @ (1 / var))
        return s * (prior_mean / prior_var + weights @ (mean / var)), s

    return row_by_row(fuse, mask, mean, var, weights)


def tempered_product(mean, var, mask, alpha):
    return weighted_product(mean, var * mask.sum(1)[:, None, None] ** alpha, mask, torch.ones(mask.shape))


def pool_posteriors(mean, var, mask, prior_mean=0.0, prior_var=1.0):
    def fuse(mean, var):
        prior = (1 - len(mean)) / prior_var
        precision = prior + (1 / var).sum(0)
        return (prior * prior_mean + (mean / var).sum(0)) / precision, 1 / precision

    return row_by_row(fuse, mask, mean, var)


def mixture_moments(mean, var, mask):
    mean, var = (x.masked_fill(~mask[:, :, None], torch.nan) for x in (mean, var))
    centre = mean.nanmean(1)
    return centre.nan_to_num(0), ((var + mean**2).nanmean(1) - centre**2).nan_to_num(1)


def exact_weights(mask, rho):
    return torch.tensor(
        [[1 / (1 - rho + rho * sum(row)) if x else 0.0 for x in row] for row in mask.tolist()]
    )


def balanced_loss(logits, labels, mask):
    means = []
    for j in range(labels.shape[1]):
        for y in 0, 1:
            group = logits[:, j][mask & (labels[:, [j]] == y)]
            if len(group):
                means.append(F.binary_cross_entropy_with_logits(group, torch.full_like(group, y)))
    return torch.stack(means).mean() if means else logits[:0].sum()


def leaks(loss):
    labels = torch.tensor([[1, torch.nan], [0, 1], [torch.nan, torch.nan], [1, 0]])
    mask = torch.tensor([[1, 0], [1, 1], [1, 1], [0, 0]]).bool()
    logits, unusable = torch.linspace(-2, 2, 16).view(4, 2, 2), labels.isnan()[:, :, None] | ~mask[:, None]
    spoilt = logits.masked_fill(unusable, torch.nan).requires_grad_()
    value = loss(spoilt, labels, mask)
    value.backward()
    return spoilt.grad[unusable].any() or not abs(value - loss(logits[:2], labels[:2], mask[:2])) < 1e-5
