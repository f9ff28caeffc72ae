"""The one training loop, which V2L and the baselines share."""

import copy
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from .model.batch import Batch

# (network, corrupted batch, clean batch, labels) -> named loss terms, of which "loss" is minimised
Objective = Callable[[nn.Module, Batch, Batch, Tensor], dict[str, Tensor]]


@dataclass(frozen=True)
class Schedule:
    max_epochs: int
    batch_size: int
    learning_rate: float
    anneal: bool
    weight_decay: float
    input_dropout: float
    averaging: float


def rate_factor(step: int, steps: int) -> float:
    """The learning rate's share at `step` (from 1): a short warm-up, a plateau, then a fall to nearly 0."""
    return min(step / (0.05 * steps), 1, 0.02 + 2 * (1 - step / steps))


def train(
    network: nn.Module, objective: Objective, rows: Batch, labels: Tensor, schedule: Schedule
) -> Iterator[tuple[nn.Module, dict[str, float]]]:
    """After each epoch, yield the network with averaged weights, and the mean of each loss term."""
    averaged = copy.deepcopy(network).eval()
    optimiser = torch.optim.AdamW(
        network.parameters(), schedule.learning_rate, weight_decay=schedule.weight_decay, fused=True
    )
    step, steps = 0, schedule.max_epochs * math.ceil(len(rows) / schedule.batch_size)
    for epoch in range(1, schedule.max_epochs + 1):
        means: dict[str, float] = {}
        for chosen in torch.randperm(len(rows)).split(schedule.batch_size):
            step += 1
            clean = rows[chosen]
            terms = objective(network, clean.dropout(schedule.input_dropout), clean, labels[chosen])
            for name, term in terms.items():
                if not math.isfinite(value := term.item()):
                    raise FloatingPointError(
                        f"The loss term {name!r} became {value} in epoch {epoch}. "
                        "Try a smaller learning_rate or a smaller weight for that term."
                    )
                means[name] = means.get(name, 0) + value * len(chosen) / len(rows)

            if schedule.anneal:
                optimiser.param_groups[0]["lr"] = schedule.learning_rate * rate_factor(step, steps)
            optimiser.zero_grad()
            if terms["loss"].requires_grad:
                terms["loss"].backward()
            optimiser.step()
            # A plain mean at first, so that the random initial weights leave the average at once.
            _move_average(averaged, network, max(1 - schedule.averaging, 1 / step))
        yield averaged, means


@torch.no_grad()
def _move_average(averaged: nn.Module, network: nn.Module, share: float) -> None:
    for mean, weight in zip(averaged.parameters(), network.parameters(), strict=True):
        mean.lerp_(weight, share)
    for kept, buffer in zip(averaged.buffers(), network.buffers(), strict=True):
        kept.copy_(buffer)
