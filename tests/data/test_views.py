import numpy as np
import pandas as pd
import pytest
import torch
from scipy import sparse
from sklearn.model_selection import train_test_split

from v2l_lite import Views

X = np.array([[1, 2], [np.nan, np.nan], [0, 4]])


@pytest.mark.parametrize(
    "kind",
    [
        np.array,
        np.ndarray.tolist,
        np.ma.masked_invalid,
        pd.DataFrame,
        lambda x: pd.DataFrame(x).convert_dtypes(),
        sparse.csr_matrix,
        lambda x: torch.tensor(x, requires_grad=True),
    ],
)
def test_every_kind_of_array_gives_the_same_view(kind):
    views = Views({"a": kind(X)})
    np.testing.assert_array_equal(views["a"], X.astype(np.float32), strict=True)
    assert views.mask.ravel().tolist() == [True, False, True]


def test_float32_is_not_copied_and_a_mask_leaves_the_input_alone():
    array = np.array([[1, 2], [np.inf, 3]], np.float32)
    assert np.shares_memory(Views([array[:1]])["view 0"], array)
    np.testing.assert_array_equal(Views([array], mask=[[1], [0]])["view 0"], [[1, 2], [np.nan, np.nan]])
    assert array[1].tolist() == [np.inf, 3]


def test_a_frame_brings_its_columns_and_ids():
    views = Views({"a": pd.DataFrame(X, list("pqr"), ["u", "v"])})[1:]
    assert (views.columns, list(views.ids)) == ({"a": ["u", "v"]}, ["q", "r"])


def test_scikit_learn_splits_it_by_rows():
    views, _, rows, _ = train_test_split(Views([np.arange(9), -np.arange(9)]), np.arange(9), random_state=0)
    np.testing.assert_array_equal(np.hstack(views.values()), np.c_[rows, -rows])


def test_what_could_mean_rows_or_views_is_refused():
    for action in (list, lambda views: views[0], lambda views: views[:, 0]):
        with pytest.raises(TypeError, match="could mean"):
            action(Views([X]))


@pytest.mark.parametrize(
    ("views", "options", "message"),
    [
        (X, {}, r"pass \[X\]"),
        ([], {}, "no views"),
        ([X, X[:2]], {}, "'view 1' has 2 rows"),
        ({"a": [[1, np.nan]]}, {}, "'a', row 0 is partly NaN.*fill='mean'"),
        ({"a": [[1e60]]}, {}, "too large"),
        ({"a": [[1, "tall"]]}, {}, "column 1 holds 'tall'"),
        ({"a": [[1, 2], [3]]}, {}, "unequal length"),
        ([X], {"mask": [[1], [2], [0]]}, "row 1, column 0 holds 2"),
        ([X], {"ids": "pq"}, "2 ids"),
        ([pd.DataFrame(X), pd.DataFrame(X)[::-1]], {}, "different row indexes"),
    ],
)
def test_bad_input_names_its_cause(views, options, message):
    with pytest.raises(ValueError, match=message):
        Views(views, **options)
