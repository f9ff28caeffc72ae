"""Source perturbation: for each head, a row's observed views swap their proposals."""

import torch
from torch import Tensor

from .batch import pack, unpack
from .gaussian import Gaussian


def draw_shifts(mask: Tensor) -> Tensor:
    """A shift per row and head, uniform from 1 to (observed views - 1). (b, m) -> (b, m)

    A row with a single view gets 1, a full turn, and so keeps its own proposals.
    """
    others = (mask.sum(1, keepdim=True) - 1).clamp(min=0)
    return 1 + (torch.rand(mask.shape, device=mask.device) * others).long()


def shifted_sources(mask: Tensor, shifts: Tensor) -> Tensor:
    """pi_l(v): the observed view shifts[i, l] places after v, going round. -> (b, m views, m heads)"""
    observed_first = (~mask).byte().argsort(dim=1, stable=True)
    place = mask.cumsum(1) - 1  # of view v among the row's observed views
    count = mask.sum(1).clamp(min=1)
    new_place = (place[:, :, None] + shifts[:, None, :]) % count[:, None, None]
    return observed_first.gather(1, new_place.flatten(1)).view_as(new_place)


def perturb(proposals: Gaussian, mask: Tensor, shifts: Tensor) -> Gaussian:
    """r~[v->l] = r[pi_l(v)->l]. Packed (N, m, d) -> (N, m, d)"""
    n_pairs, m, _ = proposals.mean.shape
    address = unpack(torch.arange(n_pairs * m, device=mask.device).view(n_pairs, m), mask)  # of r[v->l]
    donors = pack(address.gather(1, shifted_sources(mask, shifts)), mask).flatten()
    mean, var = (x.flatten(0, 1).index_select(0, donors).view_as(x) for x in (proposals.mean, proposals.var))
    return Gaussian(mean, var)
