"""Checks of `scenes`. Run as a script, this prints the figures in docs/datasets.md."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

import v2l_lite as v2l
from v2l_lite.data.images import image_views
from v2l_lite.data.scenes import make_scenes

GROUPS = {"colours": slice(0, 6), "shapes": slice(6, 10), "grounds": slice(10, 14), "corners": slice(14, 18)}


def logistic(x, labels, new, C=0.1):
    """One regression per label, on the rows where that label is known."""
    models = [LogisticRegression(C=C, max_iter=300).fit(x[~np.isnan(y)], y[~np.isnan(y)]) for y in labels.T]
    return np.column_stack([model.predict_proba(new)[:, 1] for model in models])


def mlp(x, labels, new):
    network = MLPClassifier((128,), alpha=0.1, learning_rate_init=0.003, tol=0.003, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # 200 epochs are its budget
        return network.fit(x, labels).predict_proba(new)


def probe(data, classifier):
    """(labels, views): AUC on the last half of the rows, of a classifier that sees one view alone."""
    half, labels, columns = len(data) // 2, np.asarray(data.labels), []
    for view in data.views.values():
        x = StandardScaler().fit(view[:half]).transform(view)
        columns.append(
            roc_auc_score(labels[half:], classifier(x[:half], labels[:half], x[half:]), average=None)
        )
    return np.column_stack(columns)


def difficulty(seed):
    """Test AP at 50%/50% of logistic regression, with C chosen on validation rows, and of label frequency."""
    train, val, test = v2l.split(make_scenes(seed=seed), missing_views=0.5, missing_labels=0.5, seed=seed)
    scaler, labels = StandardScaler().fit(np.hstack(train.views.values())), np.asarray(train.labels)

    def features(part):
        return np.hstack([np.nan_to_num(scaler.transform(np.hstack(part.views.values()))), part.views.mask])

    def score(part, C):
        return v2l.evaluate(part.labels, logistic(features(train), labels, features(part), C))["AP"]

    best = max([0.003, 0.01, 0.03, 0.1, 0.3], key=lambda C: score(val, C))
    frequency = np.tile(np.nanmean(labels, axis=0), (len(test), 1))
    return {"logistic": score(test, best), "frequency": v2l.evaluate(test.labels, frequency)["AP"]}


@pytest.fixture(scope="module")
def independent():
    return make_scenes(2000, shared=0)


@pytest.fixture(scope="module")
def themed():
    return make_scenes(600, shared=1)


def test_a_view_sees_a_label_exactly_where_the_table_says(independent):
    auc = probe(independent, logistic)
    assert auc[independent.visibility].min() > 0.68
    assert auc[~independent.visibility].max() < 0.6
    assert auc[~independent.visibility].mean() < 0.52


@pytest.mark.slow
def test_a_nonlinear_probe_finds_nothing_that_the_table_leaves_out():
    data = make_scenes(6000, shared=0, seed=1)
    auc = probe(data, mlp)
    assert auc[data.visibility].min() > 0.7 and auc[~data.visibility].max() < 0.6


@pytest.mark.slow
def test_logistic_regression_finds_it_neither_easy_nor_hopeless():
    assert 0.75 <= difficulty(seed=0)["logistic"] <= 0.85


def test_at_the_top_of_the_dial_every_view_hints_at_every_label(themed):
    assert probe(themed, logistic).min() > 0.68


def test_the_dial_ties_the_kinds_of_label_together(independent, themed):
    def tie(data):
        return np.abs(np.corrcoef(np.asarray(data.labels).T)[:10, 10:]).mean()

    none, some, most = tie(independent), tie(make_scenes(600)), tie(themed)
    assert none < 0.03 and 2 * none < some < most / 2


def test_options_are_equally_common_at_both_ends_of_the_dial(independent, themed):
    for data in (independent, themed):
        for group in GROUPS.values():
            shares = np.asarray(data.labels)[:, group].mean(axis=0)
            assert np.abs(shares - shares.mean()).max() < 0.07


def test_a_picture_has_two_shapes_in_two_corners_on_one_ground(independent):
    counts = {name: set(independent.labels[:, group].sum(axis=1)) for name, group in GROUPS.items()}
    assert counts == {"colours": {1, 2}, "shapes": {1, 2}, "grounds": {1}, "corners": {2}}


def test_the_names_of_corners_and_colours_match_the_pixels(independent):
    pixels, has = independent.images[:300].astype(float), pd.DataFrame(independent.labels[:300] == 1)
    has.columns = independent.label_names
    painted = pixels.max(axis=3) > 180
    for rows, height in ((slice(0, 28), "top"), (slice(36, 64), "bottom")):
        for columns, side in ((slice(0, 28), "left"), (slice(36, 64), "right")):
            assert roc_auc_score(has[f"{height} {side}"], painted[:, rows, columns].sum(axis=(1, 2))) > 0.98
    red, green, blue = np.moveaxis(pixels, 3, 0)
    for name, (high, low) in {
        "red": (red, np.maximum(green, blue)),
        "green": (green, np.maximum(red, blue)),
        "blue": (blue, np.maximum(red, green)),
        "yellow": (np.minimum(red, green), blue),
        "cyan": (np.minimum(green, blue), red),
        "purple": (np.minimum(red, blue), green),
    }.items():
        assert roc_auc_score(has[name], (painted * (high - low)).max(axis=(1, 2))) > 0.85, name


def test_the_views_come_from_the_pixels_alone(themed):
    for name, view in image_views(themed.images[5:10]).items():
        np.testing.assert_allclose(view, themed.views[name][5:10], atol=1e-5)


def test_the_seed_fixes_everything():
    first, again, other = make_scenes(20, seed=3), make_scenes(20, seed=3), make_scenes(20, seed=4)
    assert np.array_equal(first.images, again.images) and np.array_equal(first.labels, again.labels)
    assert np.array_equal(np.hstack(first.views.values()), np.hstack(again.views.values()))
    assert not np.array_equal(first.labels, other.labels)


def test_the_data_is_frozen(themed):
    """Stored results rest on these values. The tolerance allows for rounding on other processors."""
    assert themed.labels.sum(axis=0)[:6].tolist() == [194, 190, 189, 196, 219, 212]
    assert themed.images.mean() == pytest.approx(83.614, abs=0.01)
    means = [np.abs(view).mean() for view in themed.views.values()]
    assert means == pytest.approx([0.028632, 0.017768, 0.1685, 0.23808, 4.2761, 0.26176], rel=1e-3)


@pytest.mark.parametrize("name, value", [("n", 0), ("n", 2.5), ("shared", 50), ("shared", np.nan)])
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(ValueError, match=f"{name} is {value}"):
        make_scenes(**{name: value})


if __name__ == "__main__":
    scenes = make_scenes(6000, shared=0, seed=1)
    for classifier in (logistic, mlp):
        table = pd.DataFrame(probe(scenes, classifier), columns=scenes.view_names)
        spans = {
            name: table[rows].apply(lambda auc: f"{auc.min():.2f}-{auc.max():.2f}")
            for name, rows in GROUPS.items()
        }
        print(f"AUC of single-view probes ({classifier.__name__})\n{pd.DataFrame(spans).T.to_string()}\n")
    results = pd.DataFrame([difficulty(seed) for seed in range(5)])
    print(
        "Test AP at 50%/50%, by seed", pd.concat([results, results.agg(["mean", "sem"])]).round(3), sep="\n"
    )
