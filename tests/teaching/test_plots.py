import itertools

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import v2l_lite as v2l
from v2l_lite.teaching import plots

HARD = [r"$\frac{$", "from $5 to $9", r"a\$b$", "_hidden", "long " * 60 + "end", "two\nlines"]
HISTORY = pd.DataFrame({"epoch": [1, 2], "loss": [3, 2], "cls": [2, 1], "val_AP": np.nan, "seconds": [4, 5]})

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # such as a layout that collapses


@pytest.fixture(autouse=True)
def style(monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: pytest.fail("showing is the caller's business"))
    with plt.rc_context():
        plots.use_style()
        yield
    plt.close("all")


@pytest.fixture
def data():
    views = {"colour": [[1], [np.nan], [3]], "shape": [[np.nan], [5], [6]]}
    return v2l.Dataset(views, [[1, np.nan], [0, 1], [1, np.nan]], label_names=["sky", "sea"])


def texts(artists):
    return [artist.get_text() for artist in artists]


def assert_legible(ax):
    """Drawn whole, with no name cut off, on top of another, or taken for a formula."""
    figure = ax.figure
    figure.canvas.draw()
    box = figure.get_tightbbox()
    assert min(box.x0, box.y0) >= 0 and (box.max <= figure.get_size_inches()).all()
    names = [name.get_window_extent().padded(-1) for name in ax.get_yticklabels()]
    assert not any(a.overlaps(b) for a, b in itertools.pairwise(names))
    assert all(text.count("$") == text.count(r"\$") for text in texts(figure.findobj(Text)))


def test_colours_are_distinct_and_go_by_position():
    colours = list(plots.view_colours(map(str, range(40))).values())
    assert len(set(colours)) == 40
    assert list(plots.view_colours(["b", "a"]).values()) == colours[:2]
    assert plt.rcParams["axes.prop_cycle"].by_key()["color"] == colours[:12]


def test_every_picture_is_shown_under_its_title():
    pictures = np.arange(5, dtype=np.uint8)[:, None, None] * np.ones((4, 6), np.uint8)
    shown = [ax for ax in plots.show_images(pictures, "abcde", columns=3).axes if ax.images]
    assert [(ax.get_title(), ax.images[0].get_array()[0, 0]) for ax in shown] == list(
        zip("abcde", range(5), strict=True)
    )
    assert shown[0].images[0].get_clim() == (0, 255)  # a dark picture stays dark


def test_pictures_take_hard_titles():
    figure = plots.show_images(np.zeros((6, 4, 4, 3)), HARD)
    figure.canvas.draw()
    assert not any(
        a.title.get_window_extent().overlaps(b.title.get_window_extent())
        for a, b in itertools.pairwise(figure.axes)
    )


def test_a_dataset_gives_W_and_its_labels_give_R(data):
    W, R = [[1, 0], [0, 1], [1, 1]], [[1, 0], [1, 1], [1, 0]]
    for source, mask, names in (
        (data, W, ["colour", "shape"]),
        (data.views.mask, W, ["0", "1"]),
        (pd.DataFrame(W, columns=["a", "b"]), W, ["a", "b"]),
        (data.labels, R, ["sky", "sea"]),
        (np.asarray(data.labels), R, ["0", "1"]),
        (data.labels[[1]], [[1, 1]], ["sky", "sea"]),  # a negative label is a known one
    ):
        ax = plots.plot_mask(source)
        assert ax.images[0].get_array().T.tolist() == mask and texts(ax.get_yticklabels()) == names


def test_a_missing_view_is_told_from_one_without_weight():
    weights = np.array([[1.0, 0, 0], [0.75, 0, 0.25]])
    ax = plots.plot_relevance(weights, "abc", ["sky", "sea"], mask=[1, 0, 1])
    assert ax.images[0].get_array().tolist() == [[1, None, 0], [0.75, None, 0.25]]
    assert [(text.get_text(), text.get_position()[0]) for text in ax.texts] == [("missing", 1)]
    assert texts(ax.get_xticklabels()) == ["a", "b", "c"] and texts(ax.get_yticklabels()) == ["sky", "sea"]
    assert ax.images[0].colorbar.vmin == 0 and np.isfinite(weights).all()


def test_a_row_without_views_can_be_drawn():
    ax = plots.plot_relevance(np.zeros((1, 2)), "ab", ["sky"], mask=[0, 0])
    assert_legible(ax)
    assert ax.images[0].get_clim() == (0, 1)


def test_the_colour_bar_shows_when_vmax_cuts_weights_off():
    bars = [plots.plot_relevance([[0.8, 0.2]], "ab", "c", vmax=top).images[0].colorbar for top in (0.5, 1)]
    assert [(bar.vmax, bar.extend) for bar in bars] == [(0.5, "max"), (1, "neither")]


def test_label_counts_keep_unknown_apart_from_negative(data):
    parts = {part.get_label(): part.get_data() for part in plots.plot_label_counts(data).patches}
    counts = {name: (part.values - part.baseline).tolist() for name, part in parts.items()}
    assert counts == {"positive": [2, 1], "negative": [1, 0], "unknown": [0, 2]}


@pytest.mark.parametrize("names", [HARD, [f"{HARD[j % 6]} {j}" for j in range(300)]], ids=["few", "hundreds"])
def test_hard_names_stay_legible_and_no_label_is_dropped(names):
    c = len(names)
    data = v2l.Dataset([np.ones((9, 1))], np.eye(9, c), label_names=names)
    heat = plots.plot_relevance(np.ones((c, 6)) / 6, HARD, names, title=HARD[0])
    assert heat.images[0].get_array().shape == (c, 6)
    for ax in (heat, plots.plot_mask(data.labels), plots.plot_label_counts(data)):
        assert_legible(ax)
        assert ax.get_ylim() == (c - 0.5, -0.5)
        if c == 6:
            assert len(ax.get_yticks()) == 6 and not ax.get_ylabel()
        else:
            assert f"all 300 labels drawn, 1 in {ax.get_yticks()[1]:g} named" == ax.get_ylabel()
            assert all(
                name.get_text().endswith(f" {name.get_position()[1]}") for name in ax.get_yticklabels()
            )


def test_given_axes_are_used(data):
    figure, (a, b, c) = plt.subplots(1, 3)
    assert plots.plot_mask(data, ax=a) is a and plots.plot_label_counts(data, ax=b) is b
    assert plots.plot_relevance(np.eye(2), "ab", "cd", ax=c) is c
    assert plt.get_fignums() == [figure.number]


def test_history_shows_the_terms_that_were_recorded_or_asked_for():
    def curves(*terms):
        return [ax.lines[0].get_xydata().tolist() for ax in plots.plot_history(HISTORY, *terms).axes]

    assert curves() == [[[1, 3], [2, 2]], [[1, 2], [2, 1]]]
    assert curves(["seconds"]) == curves("seconds") == [[[1, 4], [2, 5]]]


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: plots.show_images(None), "one or more pictures"),
        (lambda: plots.show_images(np.zeros((8, 8, 3))), "one or more pictures"),
        (lambda: plots.show_images(np.zeros((2, 8, 8)), ["a"]), "1 titles; expected 2"),
        (lambda: plots.plot_mask([[0.5]]), "holds 0.5"),
        (lambda: plots.plot_relevance(np.ones((4, 2, 3)), "abc", "de"), r"relevance\[i\]"),
        (lambda: plots.plot_relevance(np.ones((3, 2)), "abc", "de"), "3 view names; expected 2"),
        (lambda: plots.plot_relevance(np.ones((2, 3)), "abc", "de", mask=np.ones((4, 3))), r"mask\[i\]"),
        (lambda: plots.plot_history(HISTORY, ["los"]), "the history has 'epoch', 'loss'"),
        (lambda: plots.plot_label_counts(v2l.Dataset([[[1]]])), "with labels"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
