import numpy as np
import pytest
from numpy.testing import assert_array_equal

import v2l_lite as v2l


def numbered(n=200, m=4):
    """Every view holds the row's number, so that a part shows where its rows came from."""
    labels = np.random.default_rng(0).random((n, 5)) < 0.3
    return v2l.Dataset([np.arange(n)[:, None]] * m, labels)


def numbers(part):
    return np.nanmax(np.hstack(part.views.values()), axis=1).astype(int)


@pytest.mark.parametrize(("m", "rate"), [(2, 0.5), (4, 0.3), (4, 0.75), (6, 0.5), (12, 0.9)])
def test_views_and_labels_are_hidden_as_the_protocol_says(m, rate):
    data = numbered(201, m)
    parts = train, val, test = v2l.split(data, rate, 0.5, seed=3)
    assert [len(part) for part in parts] == [141, 31, 29]
    assert sorted(np.concatenate([numbers(part) for part in parts])) == list(range(201))
    for part in parts:
        assert part.views.mask.any(axis=1).all()
        assert np.abs((~part.views.mask).sum(axis=0) - rate * len(part)).max() <= 1
        assert_array_equal(np.isnan(np.hstack(part.views.values())), ~part.views.mask)
    for part in (val, test):
        assert_array_equal(part.labels, data.labels[numbers(part)])
    truth = data.labels[numbers(train)]
    for value in (0, 1):
        assert_array_equal((np.isnan(train.labels) & (truth == value)).sum(0), (truth == value).sum(0) // 2)
    assert data.views.mask.all() and not np.isnan(data.labels).any()


def test_the_seed_fixes_the_split():
    a, b, c = (v2l.split(numbered(), 0.5, 0.5, seed)[0] for seed in (1, 1, 2))
    assert_array_equal(a.labels, b.labels)
    assert_array_equal(a.views.mask, b.views.mask)
    assert not np.array_equal(numbers(a), numbers(c))


def test_an_impossible_rate_is_refused_with_the_highest_possible_one():
    with pytest.raises(ValueError, match="highest possible rate is 0.75"):
        v2l.split(numbered(), missing_views=0.8)
    with pytest.raises(ValueError, match="share from 0 to 1"):
        v2l.split(numbered(), missing_labels=50)


def test_masks_of_ones_own_follow_the_datas_row_order():
    rng = np.random.default_rng(0)
    W, R = (rng.random((200, 4)) < 0.5) | [True, False, False, False], rng.random((200, 5)) < 0.5
    train, val, _ = v2l.split(numbered(), view_mask=W, label_mask=R)
    assert_array_equal(val.views.mask, W[numbers(val)])
    assert_array_equal(~np.isnan(train.labels), R[numbers(train)])
    assert not np.isnan(val.labels).any()
