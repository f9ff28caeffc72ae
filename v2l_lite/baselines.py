"""What V2L has to beat. These share its interface, scaling, training loop and weight averaging."""

from typing import Any

import torch
from torch import Tensor, nn

from ._classifier import Classifier
from ._settings import epochs_for, is_wide
from .model.batch import Batch


class _Constant(nn.Module):
    def __init__(self, log_odds: Tensor) -> None:
        super().__init__()
        self.log_odds = nn.Parameter(log_odds, requires_grad=False)

    def forward(self, batch: Batch) -> Tensor:
        return self.log_odds.expand(len(batch), -1)


class _Concatenated(nn.Module):
    """A linear map of the concatenated views and their mask, in which a missing view reads 0."""

    def __init__(self, widths: list[int], n_out: int) -> None:
        super().__init__()
        self.from_views = nn.ModuleList(nn.Linear(width, n_out, bias=False) for width in widths)
        self.from_mask = nn.Linear(len(widths), n_out)

    def forward(self, batch: Batch) -> Tensor:
        total = self.from_mask(batch.mask.float())
        for v, (linear, x) in enumerate(zip(self.from_views, batch.views, strict=True)):
            total = total.index_add(0, batch.mask[:, v].nonzero()[:, 0], linear(x))  # no sums over zeros
        return total


class FrequencyBaseline(Classifier):
    """Ignores the views, and predicts each label's share among the rows where it is known."""

    def __init__(self, *, device: Any = "cpu", verbose: bool = False, random_state: Any = None) -> None:
        self.device, self.verbose, self.random_state = device, verbose, random_state

    def _arguments(self) -> dict[str, Any]:
        nothing = (
            "validation_fraction",
            "learning_rate",
            "anneal",
            "weight_decay",
            "input_dropout",
            "averaging",
        )
        return dict.fromkeys((*nothing, "patience"), 0) | {
            "max_epochs": 1,
            "batch_size": 512,
            "scaling": "auto",
        }

    def _automatic(self, n: int, widths: list[int], c: int) -> dict[str, Any]:
        return {}

    def _build(self, widths: list[int], log_odds: Tensor) -> nn.Module:
        return _Constant(log_odds)


class LogisticBaseline(Classifier):
    """Logistic regression on the concatenated views and their mask, fitted to the known labels.

    The arguments mean what they do in `V2LClassifier`.
    """

    def __init__(
        self,
        *,
        scaling: str = "auto",
        input_dropout: float | None = None,
        learning_rate: float | None = None,
        anneal: bool = True,
        weight_decay: float | None = None,
        averaging: float = 0.95,
        batch_size: int = 128,
        max_epochs: int | None = None,
        patience: int = 10,
        validation_fraction: float = 0.15,
        device: Any = "cpu",
        verbose: bool = True,
        random_state: Any = None,
    ) -> None:
        self.scaling, self.input_dropout, self.averaging = scaling, input_dropout, averaging
        self.learning_rate, self.anneal, self.weight_decay = learning_rate, anneal, weight_decay
        self.batch_size, self.max_epochs, self.patience = batch_size, max_epochs, patience
        self.validation_fraction = validation_fraction
        self.device, self.verbose, self.random_state = device, verbose, random_state

    def _automatic(self, n: int, widths: list[int], c: int) -> dict[str, Any]:
        wide = is_wide(widths)
        return {
            "input_dropout": 0.4,
            "learning_rate": 3e-4 if wide else 2e-2,
            "weight_decay": 0.1,
            "max_epochs": epochs_for(420 if wide else 660, n),
        }

    def _build(self, widths: list[int], log_odds: Tensor) -> nn.Module:
        network = _Concatenated(widths, len(log_odds))
        with torch.no_grad():
            for parameter in network.parameters():
                parameter.zero_()
            network.from_mask.bias.copy_(log_odds)
        return network


class MLPBaseline(Classifier):
    """A network with one hidden layer on the concatenated views and their mask, fitted to the known labels.

    hidden_dim, hidden_dropout: of that layer. The other arguments mean what they do in `V2LClassifier`.
    """

    def __init__(
        self,
        *,
        hidden_dim: int | None = None,
        hidden_dropout: float | None = None,
        scaling: str = "auto",
        input_dropout: float | None = None,
        learning_rate: float | None = None,
        anneal: bool = True,
        weight_decay: float | None = None,
        averaging: float = 0.95,
        batch_size: int = 128,
        max_epochs: int | None = None,
        patience: int = 10,
        validation_fraction: float = 0.15,
        device: Any = "cpu",
        verbose: bool = True,
        random_state: Any = None,
    ) -> None:
        self.hidden_dim, self.hidden_dropout = hidden_dim, hidden_dropout
        self.scaling, self.input_dropout, self.averaging = scaling, input_dropout, averaging
        self.learning_rate, self.anneal, self.weight_decay = learning_rate, anneal, weight_decay
        self.batch_size, self.max_epochs, self.patience = batch_size, max_epochs, patience
        self.validation_fraction = validation_fraction
        self.device, self.verbose, self.random_state = device, verbose, random_state

    def _automatic(self, n: int, widths: list[int], c: int) -> dict[str, Any]:
        wide = is_wide(widths)
        return {
            "hidden_dim": 512,
            "hidden_dropout": 0.5,
            "input_dropout": 0.6 if wide else 0.4,
            "learning_rate": 3e-3 if wide else 1e-2,
            "weight_decay": 2.0 if wide else 0.5,
            "max_epochs": epochs_for(420 if wide else 660, n),
        }

    def _build(self, widths: list[int], log_odds: Tensor) -> nn.Module:
        hidden, dropout = self.settings_["hidden_dim"], self.settings_["hidden_dropout"]
        output = nn.Linear(hidden, len(log_odds))
        with torch.no_grad():
            output.bias.copy_(log_odds)
        first = _Concatenated(widths, hidden)
        return nn.Sequential(first, nn.LayerNorm(hidden), nn.GELU(), nn.Dropout(dropout), output)
