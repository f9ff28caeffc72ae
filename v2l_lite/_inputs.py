"""What a fitted model remembers of its data: names, widths and scaling."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import torch

from .data._arrays import match_names
from .data.dataset import Dataset
from .data.labels import as_labels
from .data.scaling import Scaler
from .data.views import Views
from .model.batch import Batch


@dataclass(frozen=True)
class Inputs:
    view_names: list[str]
    named: bool  # False where the views came as a list
    widths: list[int]
    columns: dict[str, list[str]]
    fill: str | None
    trained: list[bool]  # False for a view that no training row has
    n_labels: int
    label_names: list[str] | None
    scalers: list[Scaler]

    @classmethod
    def learn(cls, data: Dataset, rows: np.ndarray, scaling: str) -> "Inputs":
        """From the training `rows` (booleans) of `data`. Nothing else is looked at."""
        views = data.views
        scalers = [Scaler.fit(x[rows & views.mask[:, v]], scaling) for v, x in enumerate(views.values())]
        trained = views.mask[rows].any(axis=0).tolist()
        about_views = (views.names, views.named, views.widths, views.columns, views.fill, trained)
        return cls(*about_views, len(data.label_names), data.labels.names, scalers)

    def match_views(self, data: Any) -> Views:
        """`data` with its views and columns in the training order: by name where both have names."""
        views = Views(data.views if isinstance(data, Dataset) else data, fill=self.fill)
        names = views.names
        if self.named and views.named:
            names = [names[v] for v in match_names(names, self.view_names, "views")]
        elif len(names) != len(self.view_names):
            raise ValueError(f"Found {len(names)} views; the model was trained on {len(self.view_names)}.")
        arrays = [views[name] for name in names]
        for v, (name, own_name, width) in enumerate(zip(names, self.view_names, self.widths, strict=True)):
            found, expected = views.columns.get(name), self.columns.get(own_name)
            if found and expected and found != expected:
                arrays[v] = arrays[v][:, match_names(found, expected, f"columns of view {name!r}")]
            elif arrays[v].shape[1] != width:
                raise ValueError(
                    f"View {name!r} has {arrays[v].shape[1]} columns in every row; the model expects {width}."
                )
        unchanged = all(a is b for a, b in zip(arrays, views.values(), strict=True))
        return views if unchanged else Views(arrays, ids=views.ids, fill=views.fill)

    def match_labels(self, labels: Any) -> np.ndarray:
        """`labels` in the training order: by name where both have names."""
        labels = as_labels(labels)
        if labels.names and self.label_names:
            return labels[:, match_names(labels.names, self.label_names, "labels")]
        if labels.shape[1] != self.n_labels:
            raise ValueError(f"Found {labels.shape[1]} labels; the model was trained on {self.n_labels}.")
        return np.asarray(labels)

    def batch(self, views: Views, rows: np.ndarray | None = None) -> Batch:
        """The observed views of `rows` (booleans; by default all), scaled."""
        rows = np.ones(len(views), bool) if rows is None else rows
        mask, scaled = views.mask & self.trained, []
        for v, (x, scaler) in enumerate(zip(views.values(), self.scalers, strict=True)):
            observed = np.flatnonzero(rows & mask[:, v])
            packed = np.empty((len(observed), len(scaler.columns)), np.float32)
            for start in range(0, len(observed), 512):  # in blocks, to need no second copy of the view
                packed[start : start + 512] = scaler(x[observed[start : start + 512]])
            scaled.append(torch.from_numpy(packed))
        return Batch(scaled, torch.from_numpy(mask[rows]))

    def to_archive(self) -> tuple[dict[str, Any], dict[str, Any]]:
        header = {name: value for name, value in vars(self).items() if name != "scalers"}
        arrays = {f"scaler.{v}.{k}": x for v, one in enumerate(self.scalers) for k, x in vars(one).items()}
        return header, arrays

    @classmethod
    def from_archive(cls, header: dict[str, Any], arrays: dict[str, Any]) -> "Inputs":
        views = range(len(header["view_names"]))
        scalers = [Scaler(*(arrays[f"scaler.{v}.{field.name}"] for field in fields(Scaler))) for v in views]
        return cls(**header, scalers=scalers)
