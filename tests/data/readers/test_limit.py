"""Each file here is small, and would expand to at least 16 MB. None may be let to."""

import tracemalloc
import zipfile

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
from data.readers.layouts import cell, save_v73
from PIL import Image
from scipy import sparse
from scipy.io import savemat

import v2l_lite as v2l
from v2l_lite.data.readers.common import MAX_BYTES

SIDE = 2000
ZEROS = np.zeros((SIDE, SIDE), np.uint8)


def hdf5(path):
    with h5py.File(path, "w") as file:
        file.create_dataset("X", (SIDE, SIDE), "f8", compression="gzip")


def arff(path):
    attributes = "".join(f"@attribute a{j} numeric\n" for j in range(SIDE))
    path.write_text(f"@relation r\n{attributes}@data\n" + "{}\n" * SIDE)


def workbook(path):
    openpyxl.Workbook().save(path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 4 * SIDE**2)


def joined(path):
    """A wide view with one row, which the join would spread over every id."""
    path.mkdir()
    (path / "long.csv").write_text("id,x\n" + "".join(f"r{i},1\n" for i in range(SIDE)))
    (path / "wide.csv").write_text("id" + "".join(f",x{j}" for j in range(SIDE)) + "\nr0" + ",1" * SIDE)


def photo(path):
    path.mkdir()
    Image.fromarray(ZEROS).save(path / "large.png")


WRITERS = {
    "cell.mat": lambda path: savemat(path, {"s": {"X": cell([ZEROS])}}, do_compression=True),
    "sparse.mat": lambda path: savemat(path, {"X": sparse.csc_matrix((SIDE, SIDE))}),
    "sparse4.mat": lambda path: savemat(path, {"X": sparse.csc_matrix((SIDE, SIDE))}, format="4"),
    "sparse73.mat": lambda path: save_v73(path, {"X": sparse.csc_matrix((SIDE, SIDE))}),
    "dense73.mat": hdf5,
    "sparse.arff": arff,
    "plain.npz": lambda path: np.savez_compressed(path, X=ZEROS),
    "saved.npz": lambda path: v2l.Dataset([ZEROS]).save(path),
    "table.csv": lambda path: path.write_text(
        ",".join(f"x{j}" for j in range(10)) + ("\n" + "1," * 9 + "1") * 400000
    ),
    "book.xlsx": workbook,
    "joined": joined,
    "photo": photo,
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_large_file_is_refused_before_the_memory_is_taken(tmp_path, name):
    WRITERS[name](tmp_path / name)

    def refuse():
        with pytest.raises(ValueError, match=f"{name}.*max_bytes="):
            v2l.load(tmp_path / name, labels=False, max_bytes=5e6)

    refuse()  # once before measuring, for the imports
    tracemalloc.start()
    try:
        refuse()
        assert tracemalloc.get_traced_memory()[1] < 3e6
    finally:
        tracemalloc.stop()


def test_the_limit_counts_numbers_not_text_and_can_be_raised(tmp_path):
    frame = pd.DataFrame(np.ones((500, 10), int)).add_prefix("x")
    frame.to_csv(tmp_path / "x.csv", index=False)
    for source in (frame, tmp_path / "x.csv"):
        with pytest.raises(ValueError, match="max_bytes="):
            v2l.load(source, labels=False, max_bytes=19_999)
        assert len(v2l.load(source, labels=False, max_bytes=20_000)) == 500


def test_class_numbers_count_as_their_one_hot_labels(tmp_path):
    savemat(tmp_path / "x.mat", {"X": np.ones((SIDE, 2)), "y": np.arange(SIDE)})
    with pytest.raises(ValueError, match="max_bytes="):
        v2l.load(tmp_path / "x.mat", max_bytes=5e6)


def test_the_default_is_well_above_mirflickr_in_double_precision():
    assert MAX_BYTES > 2 * 25_000 * 13_900 * 8
