"""Views and labels together, with their names."""

import copy
import html
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from .labels import as_labels
from .views import Views


class Dataset:
    """Rows with several views and, unless they are only to be predicted, labels.

    Parameters
    ----------
    views: anything that `Views` takes.
    labels: (n, c) of 0/1 or -1/+1, NaN where unknown; or None.
    label_mask: (n, c), 1 where a label is known.
    images: one picture per row, for display.
    visibility: (c, m) booleans, True where a view can see a label. Only generated data knows this.
    folds: the fold file that `split(data, fold=k)` reads.
    """

    def __init__(
        self,
        views: Any,
        labels: Any = None,
        *,
        label_names: Iterable[Any] | None = None,
        label_mask: Any = None,
        name: str = "data",
        images: np.ndarray | None = None,
        visibility: np.ndarray | None = None,
        folds: str | Path | None = None,
    ) -> None:
        self.views = Views(views)
        self.labels: Any = None
        self.label_names: list[str] = []
        if labels is not None:
            self.labels = as_labels(labels, label_mask, label_names)
            check_paired(self.views, labels)
            self.label_names = self.labels.names or [f"label {j}" for j in range(self.labels.shape[1])]
        if images is not None and len(images) != len(self):
            raise ValueError(f"There are {len(images)} images for {len(self)} rows; expected one each.")
        self.name, self.images, self.visibility, self.folds = name, images, visibility, folds

    @property
    def view_names(self) -> list[str]:
        return self.views.names

    @property
    def ids(self) -> np.ndarray | None:
        return self.views.ids

    def __len__(self) -> int:
        return len(self.views)

    def __getitem__(self, rows: Any) -> "Dataset":
        """Those rows: a slice, an index list or a boolean array."""
        if isinstance(rows, str):
            raise TypeError(f"A Dataset is indexed by rows. For a view, use data.views[{rows!r}].")
        part = copy.copy(self)
        part.views, part.folds = self.views[rows], None
        part.labels = None if self.labels is None else self.labels[rows]
        part.images = None if self.images is None else self.images[rows]
        return part

    def save(self, path: str | Path) -> None:
        """Write everything to a versioned .npz file, without pickle, that `load` opens."""
        from .readers.npz import write_npz

        write_npz(self, path)

    def _repr_html_(self) -> str:
        """The summary that a notebook shows: sizes, missing shares and label counts."""
        n = max(len(self), 1)
        missing = (~self.views.mask).sum(axis=0) / n
        views = zip(self.view_names, self.views.widths, missing, strict=True)
        title = f"{len(self):,} rows, {len(self.view_names)} view(s), "
        tables = _table(["view", "columns", "missing"], [(v, f"{d:,}", f"{p:.0%}") for v, d, p in views])
        if self.labels is None:
            title += "no labels"
        else:
            positives, unknown = (self.labels == 1).sum(axis=0), np.isnan(self.labels).sum(axis=0) / n
            title += f"{len(positives):,} label(s); {positives.sum() / n:.2f} known positives a row"
            title += f", {unknown.mean():.0%} of labels unknown"
            commonest = np.argsort(-positives, kind="stable")
            rows = [(self.label_names[j], f"{positives[j]:,}", f"{unknown[j]:.0%}") for j in commonest]
            tables += _table(["label", "positives", "unknown"], rows)
        return (
            f"<div><p><b>{_escape(self.name)}</b>: {title}</p>"
            f'<div style="display:flex;flex-wrap:wrap;gap:2em;align-items:flex-start">{tables}</div></div>'
        )

    def __repr__(self) -> str:
        sizes = f"{len(self)} rows, {len(self.view_names)} views, {len(self.label_names)} labels"
        return f"Dataset({self.name!r}: {sizes})"


def check_paired(views: Views, labels: Any) -> None:
    """Refuse labels whose rows are not the views' rows."""
    n = labels.shape[0] if hasattr(labels, "shape") else len(labels)
    if n != len(views):
        raise ValueError(f"The labels have {n} rows, but view {views.names[0]!r} has {len(views)}.")
    if hasattr(labels, "iloc") and views.ids is not None:
        index, ids = [str(name) for name in labels.index], list(views.ids)
        if index != ids and set(index) == set(ids):
            raise ValueError(
                "The labels' index holds the views' ids in another order. Align them with .loc[], "
                "or pass .to_numpy() to pair the rows by position."
            )


def _table(header: list[str], rows: list[tuple[str, str, str]]) -> str:
    if len(rows) > 10:
        rows = [*rows[:7], (f"… {len(rows) - 9} more", "", ""), *rows[-2:]]
    head = "".join(f"<th>{cell}</th>" for cell in header)
    body = "".join("<tr>" + "".join(f"<td>{_escape(cell)}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<table style="width:auto;margin:0"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def _escape(name: Any) -> str:
    """A user's name as short, inert HTML. A $ stands in an element of its own, lest it start a formula."""
    text = str(name)
    return html.escape(text if len(text) <= 40 else text[:39] + "…").replace("$", "<span>$</span>")
