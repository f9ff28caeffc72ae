"""Rows with missing views. Only what is observed is stored, so nothing else can be read.

A *packed* tensor has one entry per observed (row, view) pair: view 0's rows first, then view 1's, and so on.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Batch:
    views: list[Tensor]  # m of (rows that have view v, d_v)
    mask: Tensor  # (b, m), True where observed: W in the paper

    @classmethod
    def from_dense(cls, views: Sequence[Tensor], mask: Tensor) -> "Batch":
        """Keep the observed rows of m tensors (b, d_v)."""
        mask = mask.bool()
        return cls([x[mask[:, v]] for v, x in enumerate(views)], mask)

    def __len__(self) -> int:
        return len(self.mask)

    def __getitem__(self, rows: Tensor | slice) -> "Batch":
        mask, place = self.mask[rows], (self.mask.cumsum(0) - 1)[rows]
        return Batch([x.index_select(0, place[mask[:, v], v]) for v, x in enumerate(self.views)], mask)

    def to(self, device: torch.device | str) -> "Batch":
        return Batch([x.to(device) for x in self.views], self.mask.to(device))

    def dropout(self, rate: float) -> "Batch":
        """Zero a random share of the features, and scale up the rest to keep their expectation."""
        if rate == 0:
            return self
        return Batch([x * torch.rand_like(x).ge_(rate).div_(1 - rate) for x in self.views], self.mask)


def pack(dense: Tensor, mask: Tensor) -> Tensor:
    """(b, m, ...) -> (N, ...)"""
    return dense.transpose(0, 1)[mask.T]


def unpack(packed: Tensor, mask: Tensor, fill: float = 0) -> Tensor:
    """(N, ...) -> (b, m, ...), with `fill` for the missing views."""
    dense = packed.new_full((*mask.T.shape, *packed.shape[1:]), fill)
    dense[mask.T] = packed
    return dense.transpose(0, 1)
