"""Small synthetic data, and a model that fits it in a moment."""

import numpy as np

import v2l_lite as v2l


def toy(n=60, widths=(4, 6, 3), c=4, seed=0, missing=0.3):
    rng = np.random.default_rng(seed)
    cause = rng.normal(size=(n, 3))
    mask = rng.random((n, len(widths))) > missing
    mask[np.arange(n), np.arange(n) % len(widths)] = True
    views = {}
    for v, width in enumerate(widths):
        x = cause @ rng.normal(size=(3, width)) + 0.3 * rng.normal(size=(n, width))
        views[f"v{v}"] = np.where(mask[:, [v]], x, np.nan).astype(np.float32)
    labels = (cause @ rng.normal(size=(3, c)) > 0).astype(np.float32)
    labels[rng.random((n, c)) < missing] = np.nan
    return views, labels


def small(**changes):
    settings = dict(latent_dim=8, hidden_dim=8, max_epochs=2, batch_size=32, verbose=False, random_state=0)
    return v2l.V2LClassifier(**settings | changes)
