"""The course's standard figures. Each returns its Axes or Figure; in a notebook, end the line with `;`."""

import math
import textwrap
from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from ..data._arrays import as_array, as_mask, as_matrix, column_names, listing
from ..data.dataset import Dataset
from ..data.labels import Labels
from ..data.views import Views

# Okabe and Ito's palette for colour-blind readers, then four of Paul Tol's muted colours.
_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"]
_COLOURS += ["#f0e442", "#000000", "#332288", "#999933", "#882255", "#44aa99"]
_MISSING = "#e3e3e3"
_TERMS = {
    "loss": "total loss",
    "cls": r"$L_\mathrm{cls}$: classification",
    "rele": r"$L_\mathrm{rele}$: relevance",
    "re": r"$L_\mathrm{re}$: reconstruction",
    "consis": r"$L_\mathrm{consis}$: consistency",
    "intra": r"$L_\mathrm{intra}$",
    "cross": r"$L_\mathrm{cross}$",
    "val_AP": "validation AP",
}


def use_style() -> None:
    """Give every later figure the course's look, at a resolution that keeps notebooks small."""
    style: Any = {
        "figure.figsize": (6.4, 3.4),
        "figure.dpi": 84,
        "figure.facecolor": "white",  # legible on a dark notebook theme too
        "figure.constrained_layout.use": True,
        "font.size": 10,
        "axes.titlesize": 11,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": "#666666",
        "axes.axisbelow": True,
        "axes.prop_cycle": f"cycler(color={_COLOURS})",
        "grid.color": _MISSING,
        "legend.frameon": False,
        "legend.fontsize": 9,
        "lines.linewidth": 1.8,
        "xtick.labelsize": 9,
        "ytick.labelsize": 9,
    }
    plt.rcParams.update(style)


def view_colours(names: Iterable[str]) -> dict[str, str]:
    """One colour per view, by position. After twelve, the same hues return in ever paler tints.

    >>> view_colours(["hue", "edges"])
    {'hue': '#0072b2', 'edges': '#e69f00'}
    """
    colours = {}
    for v, name in enumerate(names):
        lap, place = divmod(v, len(_COLOURS))
        red, green, blue = (1 - (1 - part) / (1 + lap) for part in to_rgb(_COLOURS[place]))
        colours[name] = to_hex((red, green, blue))
    return colours


def show_images(images: Iterable[Any], titles: Iterable[Any] | None = None, columns: int = 8) -> Figure:
    """Pictures in a grid, such as `data.images[:16]`, with one title each if given."""
    pictures = [] if images is None else [as_array(image) for image in images]
    one_rgb = isinstance(images, np.ndarray) and images.ndim == 3 and images.shape[2] <= 4
    if one_rgb or not pictures or any(picture.ndim not in (2, 3) for picture in pictures):
        raise ValueError("Expected one or more pictures, such as data.images[:8] or [picture].")
    if columns < 1:
        raise ValueError(f"columns is {columns}; expected at least 1.")
    wrapped = [
        [
            part
            for line in title.splitlines()
            for part in textwrap.wrap(line, 18, max_lines=6, placeholder="…")
        ]
        for title in ([""] * len(pictures) if titles is None else _names(titles, len(pictures), "titles"))
    ]
    columns = min(columns, len(pictures))
    rows = math.ceil(len(pictures) / columns)
    size = (1.2 * columns, rows * (1.2 + 0.15 * max(map(len, wrapped))))
    figure, axes = plt.subplots(rows, columns, figsize=size, squeeze=False, layout="constrained")
    for ax in axes.flat:
        ax.set_axis_off()
    for ax, picture, lines in zip(axes.flat, pictures, wrapped, strict=False):
        white = 255 if picture.dtype == np.uint8 else None
        ax.imshow(picture, cmap="gray", vmin=white and 0, vmax=white, interpolation="nearest")
        ax.set_title(_literal("\n".join(lines)), fontsize=8, pad=3)
    return figure


def plot_mask(data_or_mask: Any, names: Iterable[Any] | None = None, ax: Axes | None = None) -> Axes:
    """What is there and what is missing: one strip per view or label, with the data's rows running across.

    A Dataset or its `.views` gives W, and its `.labels` give R. Any other (n, k) matrix is the mask
    itself, 1 where observed, unless it holds NaN: then the NaN cells are the missing ones.
    """
    source = data_or_mask.views if isinstance(data_or_mask, Dataset) else data_or_mask
    own_names: Any
    if isinstance(source, Views):
        mask, own_names, kind = source.mask, source.names, "views"
    else:
        matrix = as_matrix(source, "The mask").astype(float)
        if isinstance(source, Labels):
            mask, own_names, kind = ~np.isnan(matrix), source.names, "labels"
        else:
            mask = ~np.isnan(matrix) if np.isnan(matrix).any() else as_mask(matrix, matrix.shape, "The mask")
            own_names, kind = column_names(source), "columns"
    if not len(mask):
        raise ValueError("The mask has no rows; expected at least one.")
    names = _names(own_names if names is None else names, mask.shape[1], f"names of {kind}")
    ax = ax or _new_axes(6.4, len(names))
    ax.imshow(mask.T, cmap=ListedColormap([_MISSING, _COLOURS[0]]), vmin=0, vmax=1, aspect="auto")
    ax.set_xlabel("row of the data")
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    _name_rows(ax, names, kind)
    _rule_cells(ax, *mask.T.shape)
    present, absent = ("known", "unknown") if kind == "labels" else ("observed", "missing")
    _legend_below(
        ax,
        [
            Patch(color=_COLOURS[0], label=f"{present} ({mask.mean():.0%})"),
            Patch(color=_MISSING, label=f"{absent} ({1 - mask.mean():.0%})"),
        ],
    )
    return ax


def plot_relevance(
    relevance: Any,
    view_names: Iterable[Any],
    label_names: Iterable[Any],
    *,
    mask: Any = None,
    ax: Axes | None = None,
    title: str | None = None,
    vmax: float | None = None,
) -> Axes:
    """One row's relevance graph B, or a mean of several, as a (labels, views) heat map.

    mask: (m,), 1 where the view is observed, such as `views.mask[i]`. A missing view is hatched, so
        that it is not mistaken for one which is there and gets no weight.
    vmax: the top of the colour scale; by default the largest weight. Fix it to compare heat maps.
    """
    weights = as_array(relevance).astype(float)
    if weights.ndim != 2 or weights.size == 0:
        raise ValueError(
            f"The relevance has shape {weights.shape}; expected (labels, views). "
            "Take one row with relevance[i], or the mean with relevance.mean(axis=0)."
        )
    c, m = weights.shape
    views, labels = _names(view_names, m, "view names"), _names(label_names, c, "label names")
    if mask is not None and as_array(mask).shape != (m,):
        raise ValueError(f"The mask has shape {as_array(mask).shape}; expected ({m},), as in views.mask[i].")
    observed = np.ones(m, bool) if mask is None else as_mask(mask, (m, 1), "The mask")[:, 0]
    weights[:, ~observed] = np.nan
    finite = weights[np.isfinite(weights)]

    ax = ax or _new_axes(min(1.9 + 0.4 * m, 12) + 0.07 * max(len(_short(name)) for name in labels), c)
    image = ax.imshow(
        weights,
        cmap=plt.get_cmap("YlGnBu").with_extremes(bad=_MISSING),
        vmin=finite.min(initial=0),
        vmax=vmax or finite.max(initial=0) or 1,
        aspect="auto",
        interpolation="nearest" if c <= 500 else "antialiased",  # "nearest" skips rows thinner than a pixel
    )
    clipped = finite.max(initial=0) > image.get_clim()[1]
    bar = ax.figure.colorbar(
        image, ax=ax, label="relevance", aspect=30, extend="max" if clipped else "neither"
    )
    bar.ax.spines[:].set_visible(False)
    for v in np.flatnonzero(~observed).tolist():
        ax.add_patch(Rectangle((v - 0.5, -0.5), 1, c, fill=False, hatch="///", edgecolor="#bbbbbb", lw=0))
        ax.text(v, (c - 1) / 2, "missing", rotation=90, ha="center", va="center", size=8, color="#444444")
    ax.set_xticks(range(m), map(_short, views), rotation=40, ha="right", rotation_mode="anchor")
    _name_rows(ax, labels, "labels")
    _rule_cells(ax, c, m)
    if title is not None:
        ax.set_title(_literal(title))
    return ax


def plot_history(history: Any, terms: Iterable[str] | None = None) -> Figure:
    """One panel per column of `model.history_`: by default each loss term and the validation AP."""
    if terms is None:
        terms = [term for term in _TERMS if term in history and history[term].notna().any()]
    terms = [terms] if isinstance(terms, str) else list(terms)
    if not terms or any(term not in history for term in terms):
        raise ValueError(f"Cannot plot the terms {terms}; the history has {listing(history, 20)}.")
    rows = math.ceil(len(terms) / 4)
    columns = math.ceil(len(terms) / rows)
    figure = plt.figure(figsize=(max(2.4 * columns, 4.2), 0.5 + 1.9 * rows), layout="constrained")
    epochs = history.get("epoch", range(1, len(history) + 1))
    for k, term in enumerate(terms):
        ax = figure.add_subplot(rows, columns, k + 1)
        colour = _COLOURS[1 if term.startswith("val_") else 0]
        ax.plot(epochs, history[term], color=colour, marker="." if len(history) < 12 else "")
        ax.set_title(_TERMS.get(term) or _short(term.replace("val_", "validation ")), fontsize=10)
        ax.set_xlabel("epoch" if k + columns >= len(terms) else "")
        ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
        ax.grid(axis="y")
    return figure


def plot_label_counts(data: Dataset, ax: Axes | None = None) -> Axes:
    """For each label, how many rows are known to have it, known not to, and unknown."""
    if not isinstance(data, Dataset) or data.labels is None:
        raise ValueError("plot_label_counts() needs a Dataset with labels.")
    labels = np.asarray(data.labels)
    c = labels.shape[1]
    ax = ax or _new_axes(6.4, c)
    left, edges, parts = np.zeros(c), np.arange(c + 1) - 0.5, []
    for name, cells, colour in (
        ("positive", labels == 1, _COLOURS[0]),
        ("negative", labels == 0, "#a9d3ec"),
        ("unknown", np.isnan(labels), _MISSING),
    ):
        if cells.any():  # one stepped shape draws far faster than hundreds of bars
            right = left + cells.sum(axis=0)
            parts.append(
                ax.stairs(
                    right, edges, baseline=left, orientation="horizontal", fill=True, color=colour, label=name
                )
            )
            left = right
    ax.set(xlabel="rows", xlim=(0, max(len(data), 1)), ylim=(c - 0.5, -0.5))
    _name_rows(ax, data.label_names, "labels")
    _rule_cells(ax, c, 1)
    _legend_below(ax, parts)
    return ax


def _new_axes(width: float, rows: int) -> Axes:
    return plt.subplots(figsize=(width, min(1.4 + 0.18 * rows, 9)), layout="constrained")[1]


def _name_rows(ax: Axes, names: list[str], kind: str) -> None:
    """Name as many rows as fit the axes' height, and say so when that is not all of them."""
    points = ax.bbox.height * 72 / ax.figure.dpi
    step = math.ceil(len(names) / max(points // 7.5, 1))
    shown = range(0, len(names), step)
    ax.set_yticks(shown, [_short(names[j]) for j in shown], size=np.clip(0.85 * points / len(shown), 6.5, 9))
    if step > 1:
        ax.set_ylabel(f"all {len(names)} {kind} drawn, 1 in {step} named")


def _rule_cells(ax: Axes, rows: int, columns: int) -> None:
    """White lines between the cells, where those are large enough, in place of a frame."""
    for count, rule in ((rows, ax.axhline), (columns, ax.axvline)):
        for k in range(1, count if count <= 60 else 0):
            rule(k - 0.5, color="white", linewidth=1)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0 if rows <= 60 else 2)
    ax.grid(False)


def _legend_below(ax: Axes, handles: list[Any]) -> None:
    """Under the axis label, which leaves the top free for a title."""
    ax.legend(
        handles=handles,
        loc="upper center",
        bbox_to_anchor=(0.5, 0, 0, 0),
        borderaxespad=3.4,
        ncols=3,
        fontsize=9,
        frameon=False,
    )


def _names(names: Iterable[Any] | None, count: int, what: str) -> list[str]:
    texts = [str(name) for name in (range(count) if names is None else names)]
    if len(texts) != count:
        raise ValueError(f"Found {len(texts)} {what}; expected {count}.")
    return texts


def _short(name: str) -> str:
    """A long name loses its middle, since names that are alike tend to differ at one end."""
    name = " ".join(name.split())
    return _literal(name if len(name) <= 28 else f"{name[:16]}…{name[-11:]}")


def _literal(text: str) -> str:
    """Matplotlib would read whatever stands between two dollar signs as a formula."""
    return text.replace("$", r"\$")
