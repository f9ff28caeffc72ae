"""What V2L and the baselines share: scaling, early stopping, prediction and files."""

import copy
import math
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted
from torch import Tensor, nn
from tqdm.auto import tqdm

from ._files import read_archive, write_archive
from ._inputs import Inputs
from ._settings import check_settings
from ._training import Schedule, train
from .data._arrays import listing
from .data.dataset import Dataset, check_paired
from .metrics import evaluate
from .model.batch import Batch
from .model.losses import bce, masked_mean

_FORMAT_VERSION = 1
_CHUNK = 512  # rows predicted at once
_SEEDING = threading.RLock()


class Classifier(BaseEstimator):
    """A subclass supplies its automatic settings, its network and its objective.

    ClassifierMixin is left out on purpose: with it, scikit-learn scores unknown labels as NaN.
    """

    device: Any
    verbose: bool
    random_state: Any
    settings_: dict[str, Any]
    network_: Any
    history_: pd.DataFrame
    best_epoch_: int
    _inputs: Inputs

    def _automatic(self, n: int, widths: list[int], c: int) -> dict[str, Any]:
        """Values for the arguments left at None, given n rows, the views' widths and c labels."""
        raise NotImplementedError

    def _arguments(self) -> dict[str, Any]:
        return self.get_params(deep=False)

    def _build(self, widths: list[int], log_odds: Tensor) -> nn.Module:
        """A new network, whose predictions start from each label's log-odds."""
        raise NotImplementedError

    def _objective(self, network: Any, noisy: Batch, clean: Batch, labels: Tensor) -> dict[str, Tensor]:
        cls = masked_mean(bce(network(noisy), labels), ~labels.isnan())
        return {"cls": cls, "loss": cls}

    def _logits(self, batch: Batch) -> Tensor:
        return self.network_(batch)

    def fit(
        self,
        views: Any,
        labels: Any,
        validation: tuple[Any, Any] | None = None,
        callback: Callable[[Self], object] | None = None,
    ) -> Self:
        """Train, and keep the epoch with the best validation (AP + AUC) / 2.

        validation: (views, labels). Without it, `validation_fraction` of the rows are held out.
        callback: called after each epoch with a copy of the model as it then is.

        After an interruption, the model is the best one so far and can be used or saved.
        """
        check_settings(self.get_params(deep=False), automatic=self._automatic(1, [1], 1))
        seed = int(check_random_state(self.random_state).randint(2**31))
        # All work is done on a copy, so that a failed refit cannot leave a mix of old and new parts.
        draft = copy.copy(self)
        rows, targets, held_out = draft._prepare(Dataset(views, labels), validation, seed)
        settings, history, best = draft.settings_, [], -math.inf
        schedule = Schedule(*(settings[field.name] for field in fields(Schedule)))
        bar = tqdm(
            total=schedule.max_epochs, desc=type(self).__name__, unit="epoch", disable=not self.verbose
        )
        with _seeded(seed, self.device), torch.enable_grad(), bar:
            network = (
                draft._build([x.shape[1] for x in rows.views], _log_odds(targets)).float().to(self.device)
            )
            start = time.perf_counter()
            epochs = train(network, draft._objective, rows.to(self.device), targets.to(self.device), schedule)
            for epoch, (draft.network_, losses) in enumerate(epochs, 1):
                metrics, merit = draft._validate(*held_out) if held_out else ({}, epoch)
                history.append({"epoch": epoch, **losses, **metrics, "seconds": time.perf_counter() - start})
                draft.history_, draft.best_epoch_ = pd.DataFrame(history), epoch
                if merit >= best:
                    best = merit
                    self.__dict__.update(vars(draft), network_=copy.deepcopy(draft.network_))
                self.history_ = draft.history_
                bar.set_postfix(
                    {k: v for k, v in history[-1].items() if k in ("loss", "val_AP")}, refresh=False
                )
                bar.update()
                if callback is not None:
                    with torch.random.fork_rng([]):  # whatever the callback draws, the fit stays the same
                        snapshot = copy.copy(draft)
                        snapshot.network_ = copy.deepcopy(draft.network_)
                        callback(snapshot)
                if epoch - self.best_epoch_ >= (settings["patience"] or math.inf):
                    break
                start = time.perf_counter()
        return self

    def _prepare(self, data: Dataset, validation: Any, seed: int) -> tuple[Batch, Tensor, Any]:
        """Settle the scaling and settings. Returns the training rows, their labels and held-out data."""
        if data.labels is None:
            raise ValueError("There are no labels; expected an (n, c) matrix of 0, 1 or NaN.")
        given, labels = self._arguments(), np.asarray(data.labels)
        rows, held = data.views.mask.sum(axis=1) > 0, np.zeros(len(data), bool)
        _warn_viewless(data.views.mask, "left out of training")
        labelled = np.flatnonzero(rows & ~np.isnan(labels).all(axis=1))
        if not len(labelled):
            raise ValueError("No row has both a view and a known label, so there is nothing to learn from.")
        if validation is None:
            count = min(math.ceil(given["validation_fraction"] * len(labelled)), len(labelled) - 1)
            held[np.random.default_rng(seed).permutation(labelled)[:count]] = True
            rows = rows & ~held
        inputs = self._inputs = Inputs.learn(data, rows, given["scaling"])
        if unseen := [name for name, seen in zip(data.view_names, inputs.trained, strict=True) if not seen]:
            warnings.warn(f"No training row has {listing(unseen)}, so it counts as missing.", stacklevel=3)

        automatic = self._automatic(int(rows.sum()), inputs.widths, inputs.n_labels)
        self.settings_ = {
            name: automatic.get(name) if value is None else value for name, value in given.items()
        }
        for name in ("device", "verbose", "random_state"):
            self.settings_.pop(name, None)
        held_out = (inputs.batch(data.views, held), labels[held]) if held.any() else None
        if validation is not None:
            if not isinstance(validation, tuple | list) or len(validation) != 2:
                raise ValueError("validation must be a pair (views, labels).")
            val_views, val_labels = inputs.match_views(validation[0]), inputs.match_labels(validation[1])
            check_paired(val_views, validation[1])
            if np.isnan(val_labels).all():
                raise ValueError("No validation label is known, so no epoch could be chosen.")
            held_out = inputs.batch(val_views), val_labels
        return inputs.batch(data.views, rows), torch.from_numpy(labels[rows]), held_out

    def _validate(self, batch: Batch, labels: np.ndarray) -> tuple[dict[str, float], float]:
        """The validation metrics, and the one figure by which epochs are compared."""
        logits, truth = self._in_chunks(self._logits, batch), torch.from_numpy(labels)
        if not logits.isfinite().all():
            raise FloatingPointError("The validation logits are not finite. Try a smaller learning_rate.")
        metrics = evaluate(labels, logits.sigmoid())
        metrics["BCE"] = masked_mean(bce(logits, truth), ~truth.isnan()).item()
        merit = (metrics["AP"] + metrics["AUC"]) / 2
        # Whether there is anything to rank depends on the labels alone, so one fit keeps to one rule.
        ranked = ((labels == 1).any(axis=1) & (labels == 0).any(axis=1)).any()
        merit = (metrics["AP"] if math.isnan(merit) else merit) if ranked else -metrics["BCE"]
        return {f"val_{name}": value for name, value in metrics.items()}, merit

    @property
    def view_names_(self) -> list[str]:
        return list(self._inputs.view_names)

    @property
    def label_names_(self) -> list[str]:
        return list(self._inputs.label_names or (f"label {j}" for j in range(self._inputs.n_labels)))

    def to_batch(self, views: Any) -> Batch:
        """`views` as `network_` takes them: matched by name, scaled and packed. On the CPU."""
        check_is_fitted(self, "network_")
        return self._inputs.batch(self._inputs.match_views(views))

    @torch.no_grad()
    def _in_chunks(self, function: Callable[[Batch], Tensor], batch: Batch) -> Tensor:
        device = next(self.network_.parameters()).device
        starts = range(0, max(len(batch), 1), _CHUNK)
        return torch.cat([function(batch[start : start + _CHUNK].to(device)).cpu() for start in starts])

    def _apply(self, function: Callable[[Batch], Tensor], views: Any) -> np.ndarray:
        batch = self.to_batch(views)
        _warn_viewless(batch.mask.numpy(), "predicted from the prior")
        result = self._in_chunks(function, batch).numpy()
        if not np.isfinite(result).all():
            row = np.argwhere(~np.isfinite(result))[0, 0]
            raise ValueError(f"Row {row} lies so far from the training data that its result overflows.")
        return result

    def predict_proba(self, views: Any) -> np.ndarray:
        """Each label's probability, (n, c)."""
        return self._apply(lambda batch: self._logits(batch).sigmoid(), views)

    def predict(self, views: Any) -> np.ndarray:
        """1 where the probability is above 0.5, else 0. (n, c)"""
        return (self.predict_proba(views) > 0.5).astype(int)

    def predict_table(self, views: Any) -> pd.DataFrame:
        """`predict_proba` with a row per id and a column per label name."""
        return pd.DataFrame(self.predict_proba(views), self._row_names(views), self.label_names_)

    def _row_names(self, views: Any) -> pd.Index:
        views = self._inputs.match_views(views)
        return pd.RangeIndex(len(views), name="row") if views.ids is None else pd.Index(views.ids, name="id")

    def score(self, views: Any, labels: Any) -> float:
        """AP over the known labels. With one label a row has nothing to rank, so the rows are ranked."""
        scores, truth = self.predict_proba(views), self._inputs.match_labels(labels)
        check_paired(self._inputs.match_views(views), labels)
        return (evaluate(truth.T, scores.T) if truth.shape[1] == 1 else evaluate(truth, scores))["AP"]

    def save(self, path: str | Path) -> None:
        """Write the weights, settings, scaling, names and history to one file, atomically."""
        check_is_fitted(self, "network_")
        inputs, arrays = self._inputs.to_archive()
        arrays |= {f"network.{name}": x.cpu().numpy() for name, x in self.network_.state_dict().items()}
        params = self.get_params(deep=False) | {"device": "cpu"}
        # Where an argument is code, the fitted network's own part is the one that `load` can ask for.
        params |= {k: x for k, x in self.settings_.items() if callable(x) or callable(params.get(k))}
        if not isinstance(self.random_state, int | np.integer):
            params["random_state"] = None
        header = {
            "class": type(self).__name__,
            "params": _without_code(params),
            "settings": _without_code(self.settings_),
            "inputs": inputs,
            "history": self.history_.to_dict("list"),
            "best_epoch": self.best_epoch_,
        }
        write_archive(path, "model", _FORMAT_VERSION, header, arrays)

    @classmethod
    def load(cls, path: str | Path, device: Any = "cpu", **parts: Callable[..., nn.Module]) -> Self:
        """Open a saved model. The file holds no code, so pass a custom part again: `perception=MyNetwork`."""
        header, arrays = read_archive(path, "model", _FORMAT_VERSION)
        try:
            if header["class"] not in [parent.__name__ for parent in cls.__mro__]:
                raise ValueError(f"it holds a {header['class']}, not a {cls.__name__}")
            custom = {name: x["custom"] for name, x in header["settings"].items() if isinstance(x, dict)}
            if set(custom) != set(parts):
                wanted = ", ".join(f"{name}={code}" for name, code in custom.items())
                raise ValueError(
                    f"pass its custom part again, {wanted}" if custom else "it has no custom part"
                )
            model = cls(**(header["params"] | parts | {"device": device}))
            model.settings_ = header["settings"] | parts
            model._inputs = inputs = Inputs.from_archive(header["inputs"], arrays)
            model.history_, model.best_epoch_ = pd.DataFrame(header["history"]), header["best_epoch"]
            with _seeded(0, "cpu"):
                network = model._build([len(s.columns) for s in inputs.scalers], torch.zeros(inputs.n_labels))
            weights = {k.removeprefix("network."): x for k, x in arrays.items() if k.startswith("network.")}
            network.float().load_state_dict({name: torch.from_numpy(x) for name, x in weights.items()})
        except (KeyError, RuntimeError, TypeError, ValueError) as error:
            raise ValueError(f"Cannot load the model {path}: {error}.") from error
        model.network_ = network.to(device).eval()
        return model


@contextmanager
def _seeded(seed: int, device: Any) -> Iterator[None]:
    """Seed torch, and put the caller's generator back afterwards. It is global, so threads take turns."""
    device = torch.device(device)
    devices = [] if device.type == "cpu" else [device]
    with _SEEDING, torch.random.fork_rng(devices, device_type=device.type):
        (torch.manual_seed if devices else torch.default_generator.manual_seed)(seed)
        yield


def _log_odds(labels: Tensor) -> Tensor:
    """Of each label among the rows where it is known, with half a case added to either side."""
    return ((labels.nansum(0) + 0.5) / ((~labels.isnan()).sum(0) + 1)).logit()


def _warn_viewless(mask: np.ndarray, fate: str) -> None:
    rows = np.flatnonzero(~mask.any(axis=1)).tolist()
    if rows:
        warnings.warn(f"{len(rows)} row(s) without any view are {fate}: {listing(rows)}.", stacklevel=4)


def _without_code(values: dict[str, Any]) -> dict[str, Any]:
    return {k: {"custom": getattr(x, "__name__", "...")} if callable(x) else x for k, x in values.items()}
