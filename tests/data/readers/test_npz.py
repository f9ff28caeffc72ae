import json
from pathlib import Path

import numpy as np
import pytest
from data.readers.layouts import draw

import v2l_lite as v2l


@pytest.mark.parametrize("seed", range(12))
def test_random_datasets_come_back_whole(tmp_path, seed):
    rng = np.random.default_rng(seed)
    truth = draw(rng)
    (n, c), m = truth.labels.shape, len(truth.views)

    def maybe(value):
        return value if rng.random() < 0.6 else None

    named = maybe({f"../$ {name}": x for name, x in truth.views.items()})
    columns = named and maybe({"../$ a": truth.columns("a")})
    views = v2l.Views(
        named or list(truth.views.values()), columns=columns, ids=maybe(truth.ids), fill=maybe("mean")
    )
    data = v2l.Dataset(
        views,
        maybe(truth.labels),
        label_names=maybe(truth.label_names),
        name="größe",
        images=maybe(rng.integers(0, 256, (n, 4, 4), np.uint8)),
        visibility=maybe(rng.random((c, m)) < 0.5),
        folds=maybe("folds.mat"),
    )
    data.save(tmp_path / "x.npz")
    again = v2l.load(tmp_path / "x.npz")
    np.testing.assert_equal(vars(again.views), vars(data.views))
    np.testing.assert_equal(vars(again) | {"views": None}, vars(data) | {"views": None})
    assert getattr(again.labels, "names", None) == getattr(data.labels, "names", None)
    with np.load(tmp_path / "x.npz", allow_pickle=False) as arrays:
        assert all(array.dtype != object for array in arrays.values())


def test_a_version_1_file_still_opens():
    data = v2l.load(Path(__file__).with_name("version_1.npz"))
    assert (data.name, data.label_names, list(data.ids)) == ("plants", ["wet", "tall"], ["007", "b"])
    assert (data.views.columns, data.views.fill) == ({"size": ["height", "width"]}, "mean")
    np.testing.assert_array_equal(data.views["size"], [[1.5, 2], [3, np.nan]])
    np.testing.assert_array_equal(data.views["hue"], [[np.nan], [0.25]])
    np.testing.assert_array_equal(data.labels, [[1, 0], [np.nan, 1]])
    assert data.images.tolist() == [[[0]], [[255]]] and data.visibility.tolist() == [
        [True, False],
        [False, True],
    ]


def test_newer_damaged_and_pickled_files_are_refused(tmp_path):
    path = tmp_path / "x.npz"
    for version, message in ((2, "Upgrade"), (1, "damaged")):
        header = json.dumps({"format": "v2l_lite dataset", "version": version}).encode()
        np.savez(path, header=np.frombuffer(header, np.uint8))
        with pytest.raises(ValueError, match=message):
            v2l.load(path)
    np.savez(path, X=np.array([{}], object))
    with pytest.raises(ValueError, match="pickled"):
        v2l.load(path)
    whole = Path(__file__).with_name("version_1.npz").read_bytes()
    for damaged in (b"", whole[:-30], whole.replace(b"plants", b"planks")):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match="x.npz.*damaged"):
            v2l.load(path)


def test_plain_numpy_archives_are_searched_like_matlab_files(tmp_path):
    truth = draw(np.random.default_rng(0))
    np.savez_compressed(tmp_path / "x.npz", **truth.views, Y=truth.labels, label_names=truth.label_names)
    data = v2l.load(tmp_path / "x.npz")
    truth.check(data)
    assert (data.view_names, data.label_names) == (list(truth.views), truth.label_names)


def test_save_needs_the_ending_and_a_folder(tmp_path):
    data = v2l.Dataset([np.eye(2)])
    with pytest.raises(ValueError, match=".npz"):
        data.save(tmp_path / "x.csv")
    with pytest.raises(FileNotFoundError, match="absent"):
        data.save(tmp_path / "absent" / "x.npz")
