"""Right answers written another way, and mistakes as (part of the solution, what replaces it)."""

import numpy as np
from scipy.special import softmax
from scipy.stats import entropy

MISTAKES = {
    "q1": {
        "KL reversed": ("rel_entr(y_given_x, p_y)", "rel_entr(p_y, y_given_x)"),
        "an x that never occurs": ("np.where(p_x > 0, p_x, 1)", "p_x"),
        "nats": (" / np.log(2)", ""),
    },
    "q2": {
        "keep taken for the missing rate": ("keep, 1 - keep", "1 - keep, keep"),
        "all sets equally likely": ("np.where(arrived, keep, 1 - keep).prod()", "0.5 ** len(keep)"),
    },
    "q3": {
        "the views swapped": ("p_uv[:, :, None] * encoder", "(p_uv[:, :, None] * encoder).swapaxes(0, 1)"),
        "zeros": ("rel_entr(marginal, 1)", "(marginal * np.log(marginal))"),
        "excess clipped": ("missed, excess\n", "missed, max(excess, 0)\n"),
    },
    "q4": {
        "KL reversed": ("p_zy, p_zy.sum(1, keepdims=True) * q", "p_zy.sum(1, keepdims=True) * q, p_zy"),
        "H(z) for H(y)": ("p_zy.sum(0)", "p_zy.sum(1)"),
    },
    "q5": {
        "the chance of 0": ("[:, 1]", "[:, 0]"),
        "joint for conditional": (" / p_z", ""),
    },
    "q6": {
        "KL reversed": ("r_u[:, None], r_v[None, :]", "r_v[None, :], r_u[:, None]"),
        "the wrong conditional": ("p_uv.sum(0)", "p_uv.sum(1, keepdims=True)"),
    },
}


def bits(p, *axes):
    return entropy(p.sum(tuple(set(range(p.ndim)) - set(axes))).ravel(), base=2)


def specific_information(p_xy):
    return [entropy(row, p_xy.sum(0), base=2) if row.any() else 0 for row in p_xy]


def information_with_gaps(p, keep, v=0):
    if v == len(keep):
        return bits(p, *range(v)) + bits(p, v) - bits(p, *range(v + 1))
    with_it, without = (information_with_gaps(x, keep, v + 1) for x in (p, p.sum(v, keepdims=True)))
    return keep[v] * with_it + (1 - keep[v]) * without


def decompose(p_uv, encoder):
    def mutual(p):
        return bits(p, 0) + bits(p, 1) - bits(p, 0, 1)

    def conditional(slices):
        return sum(p.sum() * mutual(p) for p in slices if p.any())

    p = np.einsum("uv,uvz->uvz", p_uv, encoder)
    return [conditional(p.swapaxes(0, 1)), conditional(p.T), mutual(p.sum(1)) - mutual(p_uv)]


def label_bound(p_zy, q):
    surprise = -np.sum(p_zy * np.log2(q + 1e-12))
    return np.array([bits(p_zy, 1) - surprise, surprise - bits(p_zy, 0, 1) + bits(p_zy, 0)])


def best_independent(p):
    flat, labels = p.reshape(len(p), -1), range(1, p.ndim)
    chances = flat @ np.array(list(np.ndindex(p.shape[1:]))) / flat.sum(1, keepdims=True)
    return chances, sum(bits(p, 0, j) - bits(p, 0) for j in labels) - bits(p, 0, *labels) + bits(p, 0)


def consistency_bound(p_uv, r_u, r_v):
    return -np.sum(p_uv * (r_u @ np.log2(r_v).T)) - p_uv.sum(1) @ entropy(r_u, base=2, axis=1)


def best_partner(p_uv, r_u):
    return softmax(np.log(p_uv.T @ r_u), axis=1)
