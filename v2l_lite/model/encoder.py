"""From each observed view to m Gaussian proposals, from those to one posterior, and back to the view."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .batch import Batch
from .gaussian import Gaussian, product_of_experts

MIN_VARIANCE = 1e-6  # keeps every precision finite


def _layer(n_in: int, n_out: int) -> nn.Sequential:
    # LayerNorm works row by row. BatchNorm would let a row's batch mates change its result.
    return nn.Sequential(nn.Linear(n_in, n_out), nn.LayerNorm(n_out), nn.GELU())


class Heads(nn.Module):
    """The m heads of one source view: each a Linear, a LayerNorm and a GELU, stored side by side.

    With a `rank`, a wide view is first narrowed by one linear map that its m heads share.
    """

    def __init__(self, width: int, m: int, d: int, rank: int | None = None) -> None:
        super().__init__()
        self.narrow: nn.Module = nn.Identity()
        if rank is not None and rank < width:
            self.narrow, width = nn.Linear(width, rank, bias=False), rank
        self.linear = nn.Linear(width, m * d)
        self.gain, self.shift = nn.Parameter(torch.ones(m, d)), nn.Parameter(torch.zeros(m, d))

    def forward(self, x: Tensor) -> Tensor:
        """(rows, d_v) -> (rows, m, d)"""
        m, d = self.gain.shape
        hidden = self.linear(self.narrow(x)).unflatten(-1, (m, d))
        return F.gelu(F.layer_norm(hidden, (d,)) * self.gain + self.shift)


class ProposalEncoder(nn.Module):
    """m x m heads, then one trunk that all of them share."""

    def __init__(self, widths: Sequence[int], d: int, hidden: int, rank: int | None = None) -> None:
        super().__init__()
        self.heads = nn.ModuleList(Heads(width, len(widths), d, rank) for width in widths)
        self.trunk = nn.Sequential(_layer(d, hidden), _layer(hidden, d))
        self.mean, self.var = nn.Linear(d, d), nn.Linear(d, d)

    def forward(self, batch: Batch) -> Gaussian:
        """The proposals r[v->l], packed: (N, m, d)."""
        hidden = self.trunk(torch.cat([heads(x) for heads, x in zip(self.heads, batch.views, strict=True)]))
        return Gaussian(self.mean(hidden), F.softplus(self.var(hidden)) + MIN_VARIANCE)


def aggregate(proposals: Gaussian) -> Gaussian:
    """Eq. 14: a view's proposals and the prior, weighted by precision. (N, m, d) -> (N, d)"""
    return product_of_experts(proposals)


class Decoders(nn.Module):
    """One small network per view, from the latent back to the features."""

    def __init__(self, widths: Sequence[int], d: int) -> None:
        super().__init__()
        self.networks = nn.ModuleList(nn.Sequential(_layer(d, d), nn.Linear(d, width)) for width in widths)

    def forward(self, z: Tensor, mask: Tensor) -> list[Tensor]:
        """Packed latents (N, d) -> m of (rows that have view v, d_v)."""
        latents = z.split(mask.sum(0).tolist())
        return [network(z_v) for network, z_v in zip(self.networks, latents, strict=True)]
