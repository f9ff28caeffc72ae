import shutil

import numpy as np
import pytest
from data.readers.layouts import draw, save_arff

import v2l_lite as v2l

pytestmark = pytest.mark.filterwarnings("error")

HEADER = """% a comment
@relation 'mixed: -C -1'
@attribute protein string
@ATTRIBUTE\t"wing, length"\tREAL % in cm
@attribute colour{red, 'dark blue', 'it\\'s'}
@attribute motif {YES,NO}
@attribute tag {0,1}
@data
"""


@pytest.fixture
def arff(tmp_path):
    def save(text):
        (tmp_path / "mine.arff").write_text(text)
        return tmp_path / "mine.arff"

    return save


@pytest.mark.parametrize("meka", [False, True])
@pytest.mark.parametrize("sparse_rows", [False, True])
def test_random_datasets_come_back(tmp_path, sparse_rows, meka):
    for seed in range(10):
        truth = draw(np.random.default_rng(seed))
        save_arff(tmp_path / "x.arff", truth, sparse_rows, meka)
        data = v2l.load(tmp_path / "x.arff", views=[f"{name}_*" for name in truth.views])
        truth.check(data)
        assert (data.view_names, data.label_names) == (list(truth.views), truth.label_names)


def test_quotes_nominal_values_and_sparse_defaults(arff):
    data = v2l.load(arff(HEADER + "'p, 1%',1.5,'it\\'s',NO,?  % note\n{0 p2,4 1}\n{0 p3, 2 'dark blue'}\n"))
    assert list(data.ids) == ["p, 1%", "p2", "p3"]
    assert data.views.columns["features"] == [
        "wing, length",
        "colour=red",
        "colour=dark blue",
        "colour=it's",
        "motif",
    ]
    assert data.views["features"].tolist() == [[1.5, 0, 0, 1, 0], [0, 1, 0, 0, 1], [0, 0, 1, 0, 1]]
    np.testing.assert_array_equal(data.labels, [[np.nan], [1], [0]])


def test_letter_codes_are_not_merged_as_yes_and_no(arff):
    data = v2l.load(arff("@relation r\n@attribute a {t,y,n}\n@data\ny\n"), labels=False)
    assert data.views["features"].tolist() == [[0, 1, 0]]


def test_text_that_is_no_id_is_named(arff):
    with pytest.warns(UserWarning, match="'protein'"):
        assert v2l.load(arff(HEADER + "p,1,red,NO,1\n" * 2)).ids is None


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("p,abc,red,NO,1", "Line 9, column 'wing, length' holds 'abc'"),
        ("p,1,green,NO,1", "Line 9, column 'colour' holds 'green'"),
        ("p,?,red,NO,1", "Line 9, column 'wing, length' is empty.*fill='mean'"),
        ("p,1,red,NO", "Line 9 has 4 values"),
        ("{5 1}", "Line 9 is not a sparse row"),
        ("{1 1,1 2}", "Line 9 is not a sparse row"),
        ("{1 1,4 1", "Line 9 is not a sparse row"),
        ("", "It has no rows"),
    ],
)
def test_faulty_rows_are_named(arff, rows, message):
    with pytest.raises(ValueError, match=f"mine.arff: {message}"):
        v2l.load(arff(HEADER + rows))


def test_the_xml_file_is_shared_by_train_and_test_and_checked(tmp_path):
    truth = draw(np.random.default_rng(0), missing=0)
    save_arff(tmp_path / "x.arff", truth)
    path = (tmp_path / "x.arff").rename(tmp_path / "x-train.arff")
    assert v2l.load(path).label_names == truth.label_names
    (tmp_path / "x.xml").unlink()
    with pytest.raises(ValueError, match="labels="):
        v2l.load(path)
    (tmp_path / "other.xml").write_text('<labels><label name="absent"/></labels>')
    with pytest.raises(ValueError, match="other.xml names 'absent'"):
        v2l.load(path, labels="other.xml")


def test_published_files_agree_with_their_matlab_copies(real_data):
    files = real_data / "files"
    emotions = v2l.load(files / "emotions.arff", views={"rhythm": "BH*", "timbre": "*"})
    assert emotions.views.widths == [8, 64] and emotions.label_names[0] == "amazed-suprised"
    np.testing.assert_array_equal(emotions.labels, v2l.load(files / "emotions_v73.mat").labels)
    medical = [v2l.load(files / name) for name in ("medical.arff", "medical_one_matrix.mat")]
    rows = [sorted(map(bytes, np.hstack([*data.views.values(), data.labels]))) for data in medical]
    assert rows[0] == rows[1] and medical[0].labels.shape == (978, 45)  # the same rows in another order


def test_a_stale_label_count_is_not_trusted(real_data, tmp_path):
    """This file says -C 45, but a filter has since moved its labels to the end."""
    with pytest.raises(ValueError, match="labels="):
        v2l.load(shutil.copy(real_data / "files" / "medical.arff", tmp_path))
