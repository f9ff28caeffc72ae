import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.preprocessing import StandardScaler

from v2l_lite.data.scaling import Scaler

RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(np.geomspace(1e-3, 5, 200), (300, 200)).astype(np.float32)


def test_standard_scaling_matches_scikit_learn_and_fills_empty_cells():
    x = RNG.normal(1000, [0.1, 1, 100], (50, 3)).astype(np.float32)
    x[3, 1] = np.nan
    expected = np.nan_to_num(StandardScaler().fit_transform(x.astype(float)))
    assert_allclose(Scaler.fit(x)(x), expected, atol=1e-3)


def test_counts_get_roots_and_a_pooled_variance():
    scaler, roots = Scaler.fit(COUNTS), np.sqrt(COUNTS.astype(float))
    expected = (roots - roots.mean(0)) / np.sqrt(roots.var(0) + roots.var(0).mean())
    assert_allclose(scaler(COUNTS), expected[:, scaler.columns], atol=1e-5)
    assert len(scaler.columns) < 200 and scaler(COUNTS).var(0).sum() >= 0.98 * expected.var(0).sum()
    assert np.isfinite(scaler(-COUNTS)).all()


def test_columns_with_unlike_units_are_standardised():
    table = np.column_stack([COUNTS[:, 100:] > 0, RNG.exponential(5e4, 300)]).astype(np.float32)
    scaler = Scaler.fit(table)
    assert not scaler.root and len(scaler.columns) == 101


def test_a_constant_or_unseen_view_reads_zero():
    for rows in (
        np.full((9, 4), 0.1, np.float32),
        np.zeros((9, 4), np.float32),
        np.zeros((0, 4), np.float32),
    ):
        for method in ("auto", "standard", "histogram"):
            assert_array_equal(Scaler.fit(rows, method)(COUNTS[:2, -4:]), 0)


def test_the_ends_of_float32_stay_finite():
    x = (RNG.normal(size=(50, 3)) * [1e-42, 1e-30, 1e36]).astype(np.float32)
    assert_allclose(Scaler.fit(x)(x).std(axis=0), [0, 1, 1], atol=1e-4)
