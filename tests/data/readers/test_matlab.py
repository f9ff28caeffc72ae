import numpy as np
import pytest
from data.readers.layouts import cell, draw, save_v73
from scipy import sparse
from scipy.io import savemat

import v2l_lite as v2l

pytestmark = pytest.mark.filterwarnings("error")

WRITERS = {"v5": savemat, "v7": lambda path, x: savemat(path, x, do_compression=True), "v7.3": save_v73}
LAYOUTS = {
    "row of cells": lambda xs, y: {"X": cell(xs), "label": y},
    "column of cells": lambda xs, y: {"data": cell(xs, column=True), "target": y},
    "unknown names": lambda xs, y: {"foo": cell(xs), "bar": y, "note": "text", "count": np.array([[3.0]])},
    "numbered": lambda xs, y: {"gt": y} | {f"X{9 + v}": x for v, x in reversed(list(enumerate(xs)))},
    "one per source": lambda xs, y: dict(zip(["bbc", "cnn", "dpa", "efe"], xs, strict=False)) | {"tags": y},
    "struct": lambda xs, y: {"db": {"views": cell(xs), "Y": y}},
    "struct of views": lambda xs, y: {"X": {f"v{v}": x for v, x in enumerate(xs)}, "Y": y},
    "labels per view": lambda xs, y: {"data": cell(xs), "truelabel": cell([y] * len(xs))},
}
RNG = np.random.default_rng(0)
A, B, Y = RNG.normal(size=(20, 3)), RNG.normal(size=(20, 5)), (RNG.random((20, 4)) < 0.5) * 1.0


@pytest.fixture(params=["v7", "v7.3"])
def saved(request, tmp_path):
    def save(**content):
        WRITERS[request.param](tmp_path / "mine.mat", content)
        return tmp_path / "mine.mat"

    return save


@pytest.mark.parametrize("version", WRITERS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_random_datasets_come_back(tmp_path, version, layout):
    for seed in range(6):
        rng = np.random.default_rng([seed, len(layout), len(version)])
        truth = draw(rng)
        views = [x.T if rng.random() < 0.5 else x for x in truth.views.values()]
        views = [sparse.csc_matrix(x) if rng.random() < 0.3 else x for x in views]
        labels = 2 * truth.labels - 1 if rng.random() < 0.5 else truth.labels
        WRITERS[version](tmp_path / "x.mat", LAYOUTS[layout](views, labels.T if seed % 2 else labels))
        truth.check(v2l.load(tmp_path / "x.mat"))


def test_version_4(tmp_path):
    savemat(tmp_path / "old.mat", {"X": A, "Y": Y}, format="4")
    np.testing.assert_array_equal(v2l.load(tmp_path / "old.mat").labels, Y)


def test_stored_names(saved):
    data = v2l.load(
        saved(X=cell([A, B]), Y=Y, viewNames=cell(["hue", "größe"]), label_names=cell(list("wxyz")))
    )
    assert (data.view_names, data.label_names) == (["hue", "größe"], list("wxyz"))
    assert not v2l.load(saved(X=cell([A, B]), Y=Y)).views.named


@pytest.mark.parametrize("first", [0, 1])
def test_class_numbers_become_one_hot(saved, first):
    classes = np.arange(20) % 3
    data = v2l.load(saved(X=cell([A, B]), kind=classes[None] + first, class_names=cell(["a", "b", "c"])))
    np.testing.assert_array_equal(data.labels, np.eye(3)[classes])
    assert data.label_names == ["a", "b", "c"]


def test_other_label_columns(saved):
    assert v2l.load(saved(X=A, y=cell(["dog", "cat"] * 10))).labels[:2].tolist() == [[0, 1], [1, 0]]
    np.testing.assert_array_equal(v2l.load(saved(X=A, y=2 * Y[:, :1] - 1)).labels, Y[:, :1])
    with pytest.raises(ValueError, match="Labels must be"):
        v2l.load(saved(X=A, y=np.arange(20.0)[None] % 4 - 1))  # -1 may mean "unlabelled"


def test_a_square_view_is_turned_with_the_others(saved):
    square = RNG.normal(size=(20, 20)).astype(np.float32)
    np.testing.assert_array_equal(v2l.load(saved(X=cell([A.T, square.T]), Y=Y)).views["view 1"], square)


@pytest.mark.parametrize(
    ("content", "message", "settle"),
    [
        ({"X": cell([A, B]), "Y": Y, "gt": 1 - Y}, "labels=", {"views": "X", "labels": "Y"}),
        ({"raw": cell([A, B]), "scaled": cell([B, A]), "Y": Y}, "views=", {"views": "raw"}),
        ({"X": A, "X_scaled": 2 * A, "Y": Y}, "views=", {"views": "X"}),
        ({"X": cell([A, B]), "mask": Y}, "labels=", {"views": "X", "labels": "mask"}),
        ({"X": np.hstack([A, A])[:, :4].T, "Y": Y.T}, "rows=", {"rows": 20}),
        (
            {"train_data": A, "train_target": Y, "test_data": A[:9], "test_target": Y[:9]},
            "views=",
            {"views": "train_data", "labels": "train_target"},
        ),
    ],
)
def test_ambiguity_lists_the_content_and_names_the_argument(saved, content, message, settle):
    path = saved(**content)
    with pytest.raises(ValueError, match=message) as error:
        v2l.load(path)
    assert all(f"{name} (" in str(error.value) for name in content) and "mine.mat" in str(error.value)
    np.testing.assert_array_equal(v2l.load(path, **settle).labels, Y)


def test_what_is_left_out_is_named(saved):
    with pytest.warns(UserWarning, match="'mask'"):
        v2l.load(saved(X=cell([A, B]), Y=Y, mask=Y[:, :2]))
    with pytest.warns(UserWarning, match=r"X\{2\}"):
        v2l.load(saved(X=cell([A, np.ones((20, 4, 4)), B]), Y=Y))


@pytest.mark.parametrize("names", [("m1", "m2"), ("X_image", "X_words")])
def test_a_binary_view_is_not_taken_for_labels(saved, names):
    data = v2l.load(saved(**{names[0]: A, names[1]: Y}))
    assert data.labels is None and data.views.widths == [3, 4]


def test_views_and_labels_choose_variables_or_split_one_matrix(saved):
    path = saved(X1=A, X2=B, Y=Y)
    assert v2l.load(path, views={"b": "X2", "a": "X1"}).views.widths == [5, 3]
    assert v2l.load(path, views="X*").view_names == ["X1", "X2"]
    path = saved(all=np.hstack([A, B, Y]))
    data = v2l.load(path, views={"a": range(3), "b": "*"}, labels=slice(-4, None))
    np.testing.assert_array_equal(data.views["b"], B.astype(np.float32))
    np.testing.assert_array_equal(data.labels, Y)
    path = saved(X=A, Y=Y, feature_names=cell(["p1", "q", "p2"]))
    assert v2l.load(path, views=["p*", "q"]).views.columns == {"p": ["p1", "p2"], "q": ["q"]}


def test_unequal_rows_are_refused(saved):
    with pytest.raises(ValueError, match="mine.mat.*20 x 3, 19 x 5"):
        v2l.load(saved(X=cell([A, B[1:]]), Y=Y))


def test_a_cut_off_file_is_refused(saved):
    path = saved(X=cell([A, B]), Y=Y)
    whole = path.read_bytes()
    for size in [0, 1, 100, 130, *range(200, len(whole) - 8, len(whole) // 15)]:
        path.write_bytes(whole[:size])
        with pytest.raises(ValueError, match="mine.mat"):
            v2l.load(path)


@pytest.mark.parametrize(
    ("name", "rows", "widths", "labels"),
    [
        ("emotions_view_label.mat", 593, [8, 64], 6),
        ("emotions_column_cells.mat", 593, [8, 64], 6),
        ("emotions_transposed_target.mat", 593, [64, 8], 6),
        ("emotions_v73.mat", 593, [8, 64], 6),
        ("medical_one_matrix.mat", 978, [1449], 45),
        ("movies_class_index.mat", 617, [1878, 1398], 17),
    ],
)
def test_published_files(real_data, name, rows, widths, labels):
    data = v2l.load(real_data / "files" / name)
    assert (data.views.widths, data.labels.shape) == (widths, (rows, labels))
    assert set(np.unique(data.labels)) == {0, 1}
    assert (data.view_names == ["Rhythmic", "Timbre"]) == (name == "emotions_view_label.mat")


@pytest.mark.parametrize("name", ["empty_hdf5.mat", "bbc_scipy_typeerror.mat", "pascal07_folds.mat"])
def test_published_files_that_hold_no_data(real_data, name):
    with pytest.raises(ValueError, match=name):
        v2l.load(real_data / "files" / name)


def test_a_damaged_sparse_index_is_refused(saved):
    damaged = sparse.csc_matrix(A)
    damaged.indices[-1] = 2**30
    with pytest.raises(ValueError, match="damaged"):
        v2l.load(saved(X=damaged, Y=Y))
