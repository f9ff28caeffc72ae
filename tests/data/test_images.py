"""Checks of `image_views`. Run as a script on the UC Merced folder, this prints the docs' figures."""

import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import v2l_lite as v2l
from v2l_lite.data.images import image_views

NOISE = np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)
Y, X = np.mgrid[:64, :64]


def describe(picture):
    return {name: view[0] for name, view in image_views([picture]).items()}


def changed(first, second):
    """The views that tell two pictures apart."""
    a, b = describe(first), describe(second)
    return {name for name in a if not np.allclose(a[name], b[name], atol=1e-4)}


def flat(colour):
    return np.full((64, 64, len(colour)), colour, np.uint8)


@pytest.mark.parametrize("size", [(1, 1), (2, 300), (300, 2), (64, 64), (481, 640)])
@pytest.mark.parametrize("channels", [(), (1,), (2,), (3,), (4,)])
def test_any_size_and_channel_count_gives_the_same_finite_columns(size, channels):
    views = image_views([np.random.default_rng(0).random(size + channels), NOISE])
    assert views.names == ["hue", "rgb", "edges", "texture", "spectrum", "layout"]
    assert views.widths == [36, 125, 72, 90, 72, 32]
    assert all(np.isfinite(view).all() for view in views.values())


def test_the_form_of_a_picture_does_not_matter(tmp_path):
    Image.fromarray(NOISE).save(tmp_path / "a.png")
    paths = [tmp_path / "a.png", str(tmp_path / "a.png")]
    arrays = [NOISE / 255, NOISE.astype(float), NOISE.tolist(), NOISE * np.uint16(257), torch.tensor(NOISE)]
    for form in [*paths, *arrays, Image.fromarray(NOISE), Image.fromarray(NOISE).convert("CMYK")]:
        assert not changed(form, NOISE)


def test_grey_and_palette_files_equal_their_rgb(tmp_path):
    grey, palette = NOISE[:, :, 0], Image.fromarray(NOISE).quantize(16)
    for image, rgb in (
        (Image.fromarray(grey), np.dstack([grey] * 3)),
        (Image.fromarray(grey * np.uint16(257)), np.dstack([grey] * 3)),
        (palette, np.array(palette.convert("RGB"))),
    ):
        image.save(tmp_path / "a.png")
        assert not changed(tmp_path / "a.png", rgb)


def test_transparent_parts_count_as_white(tmp_path):
    alpha = np.where(X < 30, 255, 0).astype(np.uint8)
    Image.fromarray(np.dstack([NOISE, alpha])).save(tmp_path / "a.png")
    assert not changed(tmp_path / "a.png", np.where(alpha[:, :, None], NOISE, 255))
    assert not changed(flat([7, 0]), flat([255]))


def test_a_photo_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # orientation: to be turned clockwise
    Image.fromarray(np.rot90(NOISE)).save(tmp_path / "a.png", exif=exif)
    assert not changed(tmp_path / "a.png", NOISE)


def test_rows_keep_their_order_and_ignore_their_neighbours():
    pictures = np.random.default_rng(1).integers(0, 256, (40, 20, 30, 3), np.uint8)
    before, together = pictures.copy(), image_views(pictures)
    for name, view in image_views(pictures[i] for i in (39, 0, 32)).items():
        np.testing.assert_allclose(view, together[name][[39, 0, 32]], atol=1e-5)
    assert np.array_equal(pictures, before)


def test_only_the_colour_views_see_a_change_of_hue():
    assert changed(NOISE, np.roll(NOISE, 1, axis=2)) == {"hue", "rgb"}


def test_the_colour_views_do_not_see_where_pixels_are():
    shuffled = np.random.default_rng(0).permutation(NOISE.reshape(-1, 3)).reshape(NOISE.shape)
    assert changed(NOISE, shuffled) == {"edges", "texture", "spectrum", "layout"}


def test_texture_does_not_see_a_quarter_turn():
    assert changed(NOISE, np.rot90(NOISE)) == {"edges", "spectrum", "layout"}


@pytest.mark.parametrize("colour, degrees", [((255, 0, 0), 0), ((200, 200, 0), 60), ((0, 0, 90), 240)])
def test_hue_has_a_bin_per_ten_degrees(colour, degrees):
    assert np.flatnonzero(describe(flat(colour))["hue"]).tolist() == [degrees // 10]


def test_rgb_is_the_root_of_a_colour_histogram():
    counts = np.histogramdd(NOISE.reshape(-1, 3), bins=5, range=[(0, 255.01)] * 3)[0]
    np.testing.assert_allclose(describe(NOISE)["rgb"] ** 2, counts.ravel() / 64**2, atol=1e-6)


@pytest.mark.parametrize("light, degrees", [(X > 30, 0), (Y > 30, 90), (X < 30, 180), (X + Y > 60, 45)])
def test_edges_face_the_light_side(light, degrees):
    assert describe(light)["edges"][:24].argmax() == degrees // 15


def test_finer_stripes_fall_in_a_higher_band():
    bands = [
        describe(0.5 + 0.4 * np.sin(2 * np.pi * X / period))["spectrum"][::6].argmax()
        for period in (16, 8, 4)
    ]
    assert bands[0] < bands[1] < bands[2]


def test_layout_is_a_thumbnail():
    cells = NOISE.max(axis=2).reshape(4, 16, 4, 16).mean(axis=(1, 3)).ravel() / 255
    np.testing.assert_allclose(describe(NOISE)["layout"], [*cells - cells.mean(), *sorted(cells)], atol=1e-5)


def test_an_unreadable_file_is_named(tmp_path):
    Image.fromarray(NOISE).save(tmp_path / "whole.jpg")
    whole = (tmp_path / "whole.jpg").read_bytes()
    for name, content in {
        "cut.jpg": whole[: len(whole) // 2],
        "empty.png": b"",
        "text.png": b"hello",
    }.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "folder").mkdir()
    for name in ("cut.jpg", "empty.png", "text.png", "folder", "absent.png"):
        with pytest.raises(OSError, match=f"{name} cannot be read"):
            image_views([NOISE, tmp_path / name])
    with Image.open(tmp_path / "cut.jpg") as image, pytest.raises(OSError, match="Picture 1 cannot be read"):
        image_views([NOISE, image])


@pytest.mark.parametrize(
    "images, message",
    [
        ([], "no pictures"),
        (NOISE, "For one, pass"),
        (Image.fromarray(NOISE), "For one, pass"),
        ("photos", "for a folder"),
        ([NOISE, NOISE.T], r"Picture 1 .* \(3, 64, 64\)"),
        ([None], "Picture 0 holds object"),
        ([NOISE / 127.5 - 1], "from -1 to 1"),
        ([np.full((8, 8), np.nan)], "from nan"),
    ],
)
def test_what_is_no_list_of_pictures_is_refused(images, message):
    with pytest.raises(ValueError, match=message):
        image_views(images)


def aerial_scores(folder):
    """Test AP on UC Merced of label frequency, and of logistic regression on each view and on all six."""
    table = pd.read_csv(folder / "labels.txt", sep="\t", index_col=0)
    with ZipFile(folder / "photos.zip") as archive:
        members = {Path(name).stem: name for name in archive.namelist()}
        views = image_views(Image.open(archive.open(members[name])) for name in table.index)
    train, _, test = v2l.split(v2l.Dataset(views, table.to_numpy()), seed=0)
    scores = {"frequency": np.tile(train.labels.mean(axis=0), (len(test), 1))}
    for title, names in ({name: [name] for name in views.names} | {"all": views.names}).items():
        x, new = (np.hstack([part.views[name] for name in names]) for part in (train, test))
        model = make_pipeline(StandardScaler(), OneVsRestClassifier(LogisticRegression(C=0.1, max_iter=300)))
        scores[title] = model.fit(x, np.asarray(train.labels)).predict_proba(new)
    return pd.Series({title: v2l.evaluate(test.labels, score)["AP"] for title, score in scores.items()})


@pytest.mark.slow
def test_every_view_is_of_use_on_real_photos(real_data):
    ap = aerial_scores(real_data / "ucmerced")
    single = ap.drop(["frequency", "all"])
    assert single.min() > ap["frequency"] + 0.05 and ap["all"] > max(single.max(), 0.9)


if __name__ == "__main__":
    print(aerial_scores(Path(sys.argv[1])).round(3).to_string())
