import numpy as np
import pytest
from sklearn.neighbors import NearestCentroid

from v2l_lite.data.bundled import load_digits, load_yeast


@pytest.fixture(scope="module")
def digits():
    return load_digits()


def test_digits_have_the_published_sizes(digits):
    assert digits.view_names == ["fourier", "profiles", "karhunen_loeve", "pixels", "zernike", "morphology"]
    assert digits.views.widths == [76, 216, 64, 240, 47, 6]
    assert digits.views.mask.all()
    assert digits.labels[:, :10].sum(axis=0).tolist() == [200] * 10
    assert (digits.labels[:, :10].sum(axis=1) == 1).all()


def test_derived_labels_follow_from_the_digit(digits):
    digit = digits.labels[:, :10].argmax(axis=1)
    found = {name: set(digit[digits.labels[:, j] == 1]) for j, name in enumerate(digits.label_names)}
    assert found == {str(d): {d} for d in range(10)} | {
        "closed loop": {0, 6, 8, 9},
        "even": set(range(0, 10, 2)),
        "prime": {d for d in range(2, 10) if all(d % k for k in range(2, d))},
        "five or more": set(range(5, 10)),
        "straight strokes": {1, 4, 7},
    }


def test_digits_are_shuffled_with_every_view_still_beside_its_label(digits):
    digit = digits.labels[:, :10].argmax(axis=1)
    assert len(set(digit[:60])) == 10
    for view in digits.views.values():
        scaled = view / view.std(axis=0)
        assert NearestCentroid().fit(scaled, digit).score(scaled, digit) > 0.6


def test_a_zero_is_a_dark_ring_on_white(digits):
    assert digits.images.shape == (2000, 16, 15) and digits.images.dtype == np.uint8
    assert (digits.images.min(), digits.images.max()) == (0, 255)
    zero = digits.images[digits.labels[:, 0] == 1].mean(axis=0)
    assert zero[8, 7] > 230 and zero[8, 1] < 80 and zero[8, 13] < 80


def test_yeast_has_the_published_sizes():
    yeast = load_yeast()
    assert yeast.view_names == ["expression", "phylogeny"] and yeast.views.widths == [79, 24]
    assert yeast.labels.shape == (2417, 14) and yeast.views.mask.all()
    assert yeast.labels.sum(axis=1).mean() == pytest.approx(4.237, abs=5e-4)  # its known label cardinality


def test_each_load_is_a_fresh_copy():
    load_yeast().views["expression"][:] = 0
    assert load_yeast().views["expression"].any()
