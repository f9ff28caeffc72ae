"""What the notebooks use: plots, widgets, live source and exercise checks."""

import numpy as np
import pandas as pd

from .diagram import plot_architecture
from .exercises import check
from .plots import (
    plot_history,
    plot_label_counts,
    plot_mask,
    plot_relevance,
    show_images,
    use_style,
    view_colours,
)
from .source import show_source
from .widgets import explore

__all__ = [
    "check",
    "explore",
    "plot_architecture",
    "plot_history",
    "plot_label_counts",
    "plot_mask",
    "plot_relevance",
    "setup",
    "show_images",
    "show_source",
    "use_style",
    "view_colours",
]


def setup() -> None:
    """Prepare a lesson's kernel: the course's figure style, one torch thread and numbers to three places."""
    import torch

    use_style()
    torch.set_num_threads(1)  # on Binder torch sees the host's cores, but may use only one
    torch.set_printoptions(precision=3, sci_mode=False, linewidth=110)
    np.set_printoptions(precision=3, suppress=True, linewidth=110, legacy="1.25")  # 0.5, not np.float64(0.5)
    pd.set_option("display.precision", 3)
