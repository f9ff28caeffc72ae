"""V2L as a scikit-learn estimator."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from ._classifier import Classifier
from ._settings import epochs_for, is_wide
from .model.batch import Batch
from .model.fusion import PERCEPTIONS
from .model.losses import LossWeights, loss_terms
from .model.network import V2L

_PAPER = {
    "latent_dim": 512,
    "hidden_dim": 1024,
    "head_rank": 0,
    "shared_classifier": False,
    "informed_start": False,
    "perception": "active",
    "decode_from": "view",
    "omega": 0.5,
    "cls_weight": 1.0,
    "rele_weight": 1.0,
    "re_weight": 1.0,
    "beta": 1.0,
    "sigma": 0.1,
    "gamma": 0.1,
    "temperature": 0.1,
    "scaling": "standard",
    "input_dropout": 0.4,
    "learning_rate": 1e-3,
    "anneal": False,
    "weight_decay": 0.0,
    "averaging": 0.0,
    "batch_size": 128,
    "max_epochs": 200,
    "patience": 0,
}


class V2LClassifier(Classifier):
    """Predicts many labels from several views, when some views and some labels are missing.

    An argument left at None is chosen from the data's shape; `settings_` holds what was used.

    The network
        latent_dim, hidden_dim: d, and the width of the shared trunk.
        head_rank: a wider view is first narrowed to this many features. 0 keeps the full heads.
        shared_classifier: one classifier reads the joint latent and every view's, which helps rare labels.
        perception: how the views are weighed: "label_aware", "active" (the paper's), "static", "uniform",
            or an nn.Module class of one's own (see `model.fusion`).
        decode_from: reconstruct a view from its own latent ("view") or from the "joint" one.
        omega: the late branch's share of the logits. 0 is mid-level fusion alone, 1 late fusion alone.
    The losses, each of which 0 switches off
        cls_weight (lambda), rele_weight, re_weight: of L_cls, L_rele and L_re.
        beta, sigma, gamma: of L_consis, L_intra and L_cross; `temperature` is that of L_cross.
    Training
        informed_start: start from the labels' log-odds, with little sampling noise and larger classifiers.
        scaling: "auto", "standard" or "histogram" (see `data.scaling`).
        input_dropout: the share of features zeroed at each step.
        learning_rate, weight_decay: of AdamW. With `anneal`, the rate warms up and falls to nearly 0.
        averaging: predictions use a moving average of the weights, which keeps this share at each step.
        patience: stop after so many epochs without a better one. 0 runs all `max_epochs`.
        validation_fraction: of the rows, held out when `fit` gets no validation data.

    After `fit`: `network_` (a `model.network.V2L`), `history_`, `best_epoch_`, `settings_`,
    `view_names_` and `label_names_`.
    """

    def __init__(
        self,
        *,
        latent_dim: int | None = None,
        hidden_dim: int | None = None,
        head_rank: int = 128,
        shared_classifier: bool | None = None,
        perception: str | Callable[[int, int], nn.Module] = "label_aware",
        decode_from: str = "view",
        omega: float = 0.5,
        cls_weight: float | None = None,
        rele_weight: float | None = None,
        re_weight: float = 1.0,
        beta: float = 1.0,
        sigma: float = 0.1,
        gamma: float | None = None,
        temperature: float = 0.1,
        informed_start: bool = True,
        scaling: str = "auto",
        input_dropout: float | None = None,
        learning_rate: float | None = None,
        anneal: bool = True,
        weight_decay: float = 0.0,
        averaging: float = 0.95,
        batch_size: int = 128,
        max_epochs: int | None = None,
        patience: int = 10,
        validation_fraction: float = 0.15,
        device: Any = "cpu",
        verbose: bool = True,
        random_state: Any = None,
    ) -> None:
        self.latent_dim, self.hidden_dim, self.head_rank = latent_dim, hidden_dim, head_rank
        self.perception, self.decode_from, self.omega = perception, decode_from, omega
        self.cls_weight, self.rele_weight, self.re_weight = cls_weight, rele_weight, re_weight
        self.beta, self.sigma, self.gamma, self.temperature = beta, sigma, gamma, temperature
        self.scaling, self.input_dropout, self.averaging = scaling, input_dropout, averaging
        self.learning_rate, self.anneal, self.weight_decay = learning_rate, anneal, weight_decay
        self.batch_size, self.max_epochs, self.patience = batch_size, max_epochs, patience
        self.shared_classifier, self.informed_start = shared_classifier, informed_start
        self.validation_fraction = validation_fraction
        self.device, self.verbose, self.random_state = device, verbose, random_state

    @classmethod
    def paper(cls, **changes: Any) -> Self:
        """The published hyperparameters, with any `changes`. Slow without a GPU."""
        return cls(**(_PAPER | changes))  # type: ignore[arg-type]

    def _automatic(self, n: int, widths: list[int], c: int) -> dict[str, Any]:
        wide, many_labels = is_wide(widths), c > 50
        return {
            "latent_dim": 128 if wide or many_labels else 32,
            "hidden_dim": 128 if wide or many_labels else 64,
            "shared_classifier": many_labels,
            "cls_weight": max(10.0, 0.75 * c),  # L_cls is a mean over labels, which thins each one's signal
            "rele_weight": 7.5 * c if many_labels else 1.0,
            "gamma": 1.0 if wide else 0.1,
            "input_dropout": (0.35 if n >= 1000 else 0.6) if wide else 0.3,
            "learning_rate": 3e-3 if wide or many_labels else 2e-2,
            "max_epochs": epochs_for(420 if wide or many_labels else 330, n),
        }

    def _build(self, widths: list[int], log_odds: Tensor) -> V2L:
        settings = self.settings_
        network = V2L(
            widths,
            len(log_odds),
            settings["latent_dim"],
            settings["hidden_dim"],
            omega=settings["omega"],
            perception=PERCEPTIONS.get(settings["perception"], settings["perception"]),
            decode_from=settings["decode_from"],
            head_rank=settings["head_rank"] or None,
            shared_classifier=settings["shared_classifier"],
        )
        if settings["informed_start"]:
            with torch.no_grad():
                # With torch's usual start, the first epochs go to drowning out the sampling noise.
                network.encoder.var.bias.sub_(2)
                for classifier in {network.mid_classifier, *network.view_classifiers}:
                    classifier.get_parameter("weight").mul_(4)
                    classifier.get_parameter("bias").copy_(log_odds)
        return network

    def _objective(self, network: V2L, noisy: Batch, clean: Batch, labels: Tensor) -> dict[str, Tensor]:
        names = ("cls_weight", "rele_weight", "re_weight", "beta", "sigma", "gamma")
        if not any(self.settings_[name] for name in names):
            raise ValueError(f"All of {', '.join(names)} are 0, so there is nothing to minimise.")
        weights = LossWeights(*(self.settings_[name] for name in names))
        terms = loss_terms(network, network(noisy), clean, labels, self.settings_["temperature"])
        return terms._asdict() | {"loss": terms.total(weights)}

    def _logits(self, batch: Batch) -> Tensor:
        return self.network_(batch).logits

    def relevance(self, views: Any) -> np.ndarray:
        """The relevance graph B, (n, c, m). It sums to 1 over a row's views, and is 0 on a missing one."""
        return self._apply(lambda batch: self.network_(batch).relevance, views)

    def relevance_table(self, views: Any) -> pd.DataFrame:
        """`relevance` with a row per (id, label) and a column per view."""
        relevance, rows = self.relevance(views), self._row_names(views)
        index = pd.MultiIndex.from_product([rows, self.label_names_], names=[rows.name, "label"])
        return pd.DataFrame(relevance.reshape(len(index), len(self.view_names_)), index, self.view_names_)

    def view_logits(self, views: Any) -> np.ndarray:
        """What each view says on its own, L: (n, c, m), and 0 for a missing view."""
        return self._apply(lambda batch: self.network_(batch).view_logits, views)

    def transform(self, views: Any) -> np.ndarray:
        """The means of the joint posterior, (n, d)."""
        return self._apply(lambda batch: self.network_(batch).joint.mean, views)
