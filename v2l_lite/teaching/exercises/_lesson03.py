"""Checks for lesson 03, from bottleneck to loss."""

from typing import Any

import numpy as np

from ..information import Discrete
from ._checking import as_array, call, compare, require, unpack


def exercise_1(function: Any) -> str:
    def code(place: int, light: int) -> tuple[float, ...]:
        return tuple(as_array(call(function, place, light), "the code").flat)

    world = Discrete().add("place", [0.25] * 4).add("light", [0.5] * 2).add("z", code, given="place light")
    kept = world.information("z", "place light")
    private = world.information("z", "light", given="place")  # the wind says nothing about the picture
    require(
        np.isclose(kept, 2),
        f"Your code keeps {kept:.2f} bits and the views share 2, so its excess is {kept - 2:+.2f}.",
    )
    require(private > 0, "The excess is zero, but your code keeps nothing private. Make it use the light.")
    return f"Excess 0, private {private:.2f}, and so missed {private:.2f}."


def exercise_2(function: Any) -> str:
    y = np.array([1.0, 0, 0, 1, 0, 0, 0, 0])
    entropy = -(0.25 * np.log(0.25) + 0.75 * np.log(0.75))
    good = np.array([0.8, 0.1, 0.3, 0.6, 0.2, 0.1, 0.05, 0.4])
    for y_hat in good, 1 - good:
        surprise = -np.log(np.where(y == 1, y_hat, 1 - y_hat))
        want = entropy - surprise.mean()
        mistakes = {
            "That is the cross-entropy. Subtract it from H(y).": surprise.mean(),
            "H(y) is missing: add the label's entropy.": -surprise.mean(),
            "The sign is wrong: the cross-entropy is taken away from H(y).": entropy + surprise.mean(),
            "Average over the rows, rather than summing.": entropy - surprise.sum(),
            "That is in bits. Use np.log for nats.": want / np.log(2),
            "H(y) is ln 2 only for a balanced label. Use the share of positives.": np.log(2)
            - surprise.mean(),
            "The negatives count too: add (1 - y) ln(1 - y_hat).": entropy - (y * surprise).mean(),
        }
        compare(call(function, y, y_hat), want, "the bound", mistakes)
    return "For a bad classifier the bound is negative: still true, but of no use."


def exercise_3(function: Any) -> str:
    for rho, noise in (0.8, 0.25), (0.3, 2.0):
        w, variance = unpack(call(function, rho, noise), "w", "variance")
        case, want = f"at rho = {rho}, noise = {noise}", 1 - rho**2 + noise
        mistakes = {
            "With w = 1 the encoder copies view v. What is the mean of view u, given view v?": 1,
            "That is a view's correlation with s. You need its correlation with the other view.": rho**0.5,
        }
        compare(w, rho, f"w {case}", mistakes)
        mistakes = {
            "That is only the encoder's noise. Add what view v cannot know about view u.": noise,
            "That is the variance of view u given view v. The encoder adds its noise to it.": 1 - rho**2,
            "Return the variance, not the standard deviation.": want**0.5,
        }
        compare(variance, want, f"the variance {case}", mistakes)
    return "Your encoder is p(z | view v), so the gap is zero."
