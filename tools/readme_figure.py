"""Train on the synthetic scenes and draw docs/relevance.png: python tools/readme_figure.py

The model has the default settings, and trains with half of the views and half of the labels missing.
The figure shows the first three test pictures, whatever they look like, with all six views observed.
"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

import v2l_lite as v2l
from v2l_lite.teaching import setup

TARGET = Path(__file__).resolve().parents[1] / "docs" / "relevance.png"
TRUE, FAINT = "#d55e00", "#666666"


def draw(rows: v2l.Dataset, relevance: np.ndarray) -> Figure:
    """Each row's picture beside its relevance graph, with the true labels marked."""
    assert rows.images is not None
    n, c, m = relevance.shape
    figure, step = plt.figure(figsize=(4.6 * n, 4.6), layout="none"), 0.94 / n
    for i, (picture, truth, weights) in enumerate(zip(rows.images, rows.labels, relevance, strict=True)):
        # Placed by hand: a picture tucks in beside the short label names, nearer its own map than the last.
        left = figure.add_axes((0.005 + i * step, 0.17, 0.42 * step, 0.73))
        right = figure.add_axes((0.005 + (i + 0.6) * step, 0.17, 0.31 * step, 0.73))
        left.imshow(picture, interpolation="nearest")
        left.set_anchor("N")
        left.set_axis_off()
        cells = right.pcolormesh(weights, cmap="Blues", vmin=0, vmax=1, edgecolor="white", linewidth=1)
        right.set_xticks(np.arange(m) + 0.5, rows.view_names, rotation=50, ha="right", rotation_mode="anchor")
        right.set_yticks(np.arange(c) + 0.5, rows.label_names)
        right.tick_params(length=0, labelsize=10.5)
        right.spines[:].set_visible(False)
        right.invert_yaxis()
        for j, name in enumerate(right.get_yticklabels()):
            name.set(color=TRUE if truth[j] else FAINT, weight="bold" if truth[j] else "normal")
            if truth[j]:
                right.add_patch(plt.Rectangle((0, j), m, 1, fill=False, color=TRUE, lw=1.3, clip_on=False))
    bar = figure.colorbar(
        cells, figure.add_axes((0.94, 0.17, 0.008, 0.73)), label="the view's weight for the label"
    )
    bar.ax.spines[:].set_visible(False)
    figure.suptitle(
        "Which view does V2L listen to? Synthetic test pictures, with their true labels in orange", size=13
    )
    return figure


def main() -> None:
    setup()
    data = v2l.load("scenes", shared=0)
    train, val, _ = v2l.split(data, missing_views=0.5, missing_labels=0.5, seed=0)
    test = v2l.split(data, missing_views=0, missing_labels=0, seed=0)[2]  # the same seed, so the same rows
    model = v2l.V2LClassifier(random_state=0, verbose=False)
    model.fit(train.views, train.labels, validation=(val.views, val.labels))
    shown = test[:3]
    draw(shown, model.relevance(shown.views)).savefig(TARGET, dpi=120)
    print(f"Wrote {TARGET.name}: {TARGET.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
