import matplotlib.pyplot as plt
import pytest
from matplotlib.colors import to_rgb

from v2l_lite.teaching import plot_architecture

LOSSES = {"re", "consis", "intra", "cross", "rele", "cls"}


@pytest.mark.parametrize(
    ("lit", "losses"),
    [
        (None, LOSSES),
        ("losses", LOSSES),
        ("encoder", {"re"}),
        ("regularisers", {"consis", "intra", "cross"}),
        ("fusion", {"rele", "cls"}),
    ],
)
def test_a_lit_part_shows_its_own_losses_dark(lit, losses):
    figure, ax = plt.subplots()
    assert plot_architecture(lit, ax) is ax
    dark = {text.get_text() for text in ax.texts if max(to_rgb(text.get_color())) < 0.5}
    plt.close(figure)
    assert {name for name in LOSSES if rf"$L_\mathrm{{{name}}}$" in dark} == losses
    assert ("$B$" in dark) == (lit in (None, "fusion"))


def test_an_unknown_part_is_refused():
    with pytest.raises(ValueError, match="regularisers"):
        plot_architecture("decoder")
