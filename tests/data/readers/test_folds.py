import numpy as np
import pytest
from data.readers.layouts import cell, draw, save_v73
from scipy.io import savemat

import v2l_lite as v2l
from v2l_lite.data.readers.folds import read_fold

N, M, C = 100, 3, 8


def folds(training=70):
    rng = np.random.default_rng(0)
    orders = [rng.permutation(N) for _ in range(2)]
    views = [np.maximum(rng.random((N, M)) < 0.5, np.eye(M)[np.arange(N) % M]) for _ in orders]
    labels = [
        (rng.random((N, C)) < 0.5) * np.isin(range(N), order[:training])[:, None] * 1.0 for order in orders
    ]
    return {
        "folds_sample_index": cell([order[None] + 1.0 for order in orders]),
        "folds_data": cell(views),
        "folds_label": cell(labels),
    }


@pytest.mark.parametrize("write", [savemat, save_v73])
def test_the_label_mask_reaches_training_rows_only(tmp_path, write):
    content, truth = folds(), draw(np.random.default_rng(0), N, [2] * M, C, missing=0)
    write(tmp_path / "folds.mat", content)
    parts = v2l.split(v2l.Dataset(truth.views, truth.labels), folds=tmp_path / "folds.mat", fold=1)
    order = content["folds_sample_index"][0, 1][0].astype(int) - 1
    np.testing.assert_array_equal(
        np.vstack([p.views.mask for p in parts]), content["folds_data"][0, 1][order]
    )
    np.testing.assert_array_equal(~np.isnan(parts[0].labels), content["folds_label"][0, 1][order[:70]])
    np.testing.assert_array_equal(parts[2].labels, truth.labels[order[85:]])


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("folds_sample_index", lambda x: x - 1, "not a permutation"),
        ("folds_sample_index", lambda x: np.minimum(x, N - 1), "not a permutation"),
        ("folds_data", lambda x: 2 * x, "expected 1"),
        ("folds_data", lambda x: x[:, :2], "other data"),
        ("folds_label", lambda x: x[1:], "other data"),
        ("folds_label", lambda x: folds(training=40)["folds_label"][0, 0], "first 40 rows"),
    ],
)
def test_faulty_folds_are_refused(tmp_path, name, change, message):
    content = folds()
    content[name][0, 0] = change(content[name][0, 0])
    savemat(tmp_path / "folds.mat", content)
    with pytest.raises(ValueError, match=f"folds.mat.*{message}"):
        read_fold(tmp_path / "folds.mat", 0, N, M, C)


def test_a_wrong_fold_or_file(tmp_path):
    savemat(tmp_path / "folds.mat", folds())
    for fold in (2, -1, 0.5):
        with pytest.raises(ValueError, match="folds 0 to 1"):
            read_fold(tmp_path / "folds.mat", fold, N, M, C)
    savemat(tmp_path / "data.mat", {"X": np.eye(3)})
    with pytest.raises(ValueError, match="not a fold file"):
        read_fold(tmp_path / "data.mat", 0, N, M, C)


def test_a_published_fold_file(real_data):
    order, views, labels = read_fold(real_data / "files" / "pascal07_folds.mat", 29, 9963, 6, 20)
    assert views.any(axis=1).all() and abs(views.mean() - 0.5) < 0.02
    assert abs(labels[order[:6975]].mean() - 0.5) < 0.02 and not labels[order[6975:]].any()
