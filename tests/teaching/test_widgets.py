import io
import subprocess
import sys

import ipywidgets
import matplotlib.pyplot as plt
import pytest
from course.in_kernel import drive

from v2l_lite.model.gaussian import Gaussian, kl
from v2l_lite.teaching import explore, show_source


def swatch(grey=0.5, **others):
    plt.figure(figsize=(1, 0.5), dpi=40, facecolor=str(grey))


def shown_grey(widget):
    return plt.imread(io.BytesIO(widget.picture.value))[0, 0, 0]


def test_the_picture_follows_the_control_and_no_figure_stays_open():
    before = plt.get_fignums()
    widget = explore(swatch, grey=(0.0, 1.0))
    assert shown_grey(widget) == pytest.approx(0.5, abs=0.01)
    widget.controls["grey"].value = 0.2
    assert shown_grey(widget) == pytest.approx(0.2, abs=0.01)
    assert plt.get_fignums() == before
    assert widget.picture.layout.height == "20px"
    assert explore(swatch, height=300).picture.layout.height == "300px"


def test_shorthands():
    own = ipywidgets.FloatLogSlider(description="mine")
    made = explore(
        swatch, n=(1, 9, 2, 5), x=(0, 1, 0.1), a_name=["a", "b"], code={"one": 1}, on=True, own=own
    )
    kinds = [type(control).__name__ for control in made.controls.values()]
    assert kinds == ["IntSlider", "FloatSlider", "Dropdown", "Dropdown", "Checkbox", "FloatLogSlider"]
    assert [control.value for control in made.controls.values()] == [5, 0, "a", 1, True, 1]
    assert not any(made.controls[name].continuous_update for name in ("n", "x", "own"))
    assert (made.controls["a_name"].description, own.description) == ("a name", "mine")
    with pytest.raises(ValueError, match="'grey'"):
        explore(swatch, grey="dark")


def test_an_error_is_raised_and_shown_until_the_next_good_value():
    widget = explore(swatch, grey=(0.0, 2.0))
    with pytest.raises(ValueError):
        widget.controls["grey"].value = 2.0
    assert "ValueError" in widget.caption.value
    widget.controls["grey"].value = 1.0
    assert widget.caption.value == ""


def test_printed_text_is_the_caption():
    assert "1 &lt; 2" in explore(lambda: (swatch(), print("1 < 2"))).caption.value


def test_draw_must_make_a_figure():
    with pytest.raises(ValueError, match="one figure"):
        explore(lambda: None)


def test_the_course_driver_finds_broken_widgets():
    drive(explore(swatch, grey=(0.0, 1.0)))
    with pytest.raises(ValueError):
        drive(explore(swatch, grey=[0.5, "no colour", 1.0]))
    with pytest.raises(AssertionError, match="changes nothing"):
        drive(explore(swatch, unused=(0, 3)))
    shared = [0.1]
    widget = explore(lambda: swatch(shared[0]))
    shared[0] = 0.9
    with pytest.raises(AssertionError, match="shared global"):
        drive(widget)


def test_show_source(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", shown.append)
    show_source(kl, Gaussian.sample)
    assert shown[0].data.startswith("````python\n# v2l_lite.model.gaussian\ndef kl(")
    assert "\ndef sample(self)" in shown[0].data


def test_only_explore_needs_ipywidgets():
    code = "import sys; sys.modules['ipywidgets'] = None; import v2l_lite.teaching as t; t.explore(print)"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "`course` extra" in result.stderr.splitlines()[-1]
