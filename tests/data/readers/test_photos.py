import shutil

import numpy as np
import pytest
from PIL import Image

import v2l_lite as v2l

pytestmark = pytest.mark.filterwarnings("error")

KINDS = {"a/007.png": "RGB", "a/grey.JPG": "L", "b/alpha.png": "RGBA", "b/print.tif": "CMYK", "c.gif": "P"}
LABELS = "photo,wet\nGREY,1\n7,0\nb\\alpha.png,\nprint.tif,1\nc,0\n"
ORDER = ["a/grey.JPG", "a/007.png", "b/alpha.png", "b/print.tif", "c.gif"]


@pytest.fixture
def folder(tmp_path):
    rng, folder = np.random.default_rng(0), tmp_path / "photos"
    for name, mode in KINDS.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        pixels = rng.integers(0, 256, (*rng.integers(1, 150, 2), 4), np.uint8)
        Image.fromarray(pixels).convert(mode).save(folder / name)
    (folder / "._c.gif").write_text("macOS leaves these")
    (folder / "labels.csv").write_text(LABELS)
    return folder


@pytest.mark.parametrize("zipped", [False, True])
def test_photos_of_every_kind_come_in_the_labels_order(folder, zipped):
    source = shutil.make_archive(folder, "zip", folder) if zipped else folder
    data = v2l.load(source, progress=False, **{"labels": folder / "labels.csv"} if zipped else {})
    for name, expected in v2l.image_views([folder / name for name in ORDER]).items():
        np.testing.assert_array_equal(data.views[name], expected)
    np.testing.assert_array_equal(data.labels.ravel(), [1, 0, np.nan, 1, 0])
    assert data.images.shape == (5, 64, 64, 3) and data.ids[0] == "GREY"


def test_without_labels_the_ids_are_the_paths(folder, capsys):
    data = v2l.load(folder, labels=False)
    assert data.labels is None and list(data.ids) == list(KINDS)
    assert "5/5" in capsys.readouterr().err


def test_a_16_bit_photo_is_not_clipped(tmp_path):
    Image.fromarray(np.tile(np.linspace(0, 65535, 64).astype(np.uint16), (64, 1))).save(tmp_path / "ramp.png")
    assert abs(v2l.load(tmp_path, progress=False).images.mean() - 127.5) < 2


def test_an_unreadable_photo_is_named(folder):
    (folder / "b/alpha.png").write_bytes((folder / "b/alpha.png").read_bytes()[:200])
    with pytest.raises(OSError, match="alpha.png"):
        v2l.load(folder, progress=False)


def test_photos_and_ids_that_do_not_pair_are_named(folder):
    shutil.copy(folder / "c.gif", folder / "d.gif")
    with pytest.warns(UserWarning, match="'d.gif'"):
        v2l.load(folder, progress=False)
    for labels, message in [
        ("absent,1", "no photo: 'absent'"),
        ("c,1\nc.gif,0", "more than one row for 'c.gif'"),
        ("alpha,1", "fits 'a/alpha.png', 'b/alpha.png'"),
    ]:
        shutil.copy(folder / "b/alpha.png", folder / "a/alpha.png")
        (folder / "labels.csv").write_text(f"photo,wet\n{labels}\n")
        with pytest.raises(ValueError, match=message):
            v2l.load(folder, progress=False)


@pytest.mark.slow
def test_uc_merced_with_both_label_files(real_data):
    folder = real_data / "ucmerced"
    with pytest.raises(ValueError, match="labels="):
        v2l.load(folder)
    text = v2l.load(folder / "photos.zip", labels="labels.txt", progress=False)
    book = v2l.load(folder, labels="labels.xlsx", progress=False)
    assert text.labels.shape == (2100, 17) and text.label_names == book.label_names
    assert list(text.ids) == list(book.ids)
    np.testing.assert_array_equal(text.labels, book.labels)
    airfields = np.char.startswith(text.ids.astype(str), "airplane")
    assert text.labels[airfields, text.label_names.index("airplane")].mean() > 0.95
