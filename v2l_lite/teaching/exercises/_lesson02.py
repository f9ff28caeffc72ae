"""Checks for lesson 02, the information bottleneck."""

from typing import Any

import numpy as np

from ..information import Discrete, information_plane
from ._checking import as_array, call, compare, require


def exercise_1(function: Any) -> str:
    dense = np.array([[0.3, 0.05, 0.05], [0.1, 0.3, 0.2]])
    with_zeros = np.array([[0.5, 0], [0.125, 0.125], [0, 0.25]])
    for p in dense, with_zeros:
        want = information_plane(p, np.eye(len(p)))[1]
        with np.errstate(all="ignore"):
            got = call(function, p)
        mistakes = {
            "That is in nats. Use np.log2 for bits.": want * np.log(2),
            "The sign is wrong: the joint table goes on top of the ratio.": -want,
        }
        if p is with_zeros:
            mistakes["A zero in the table gave NaN. Leave those cells out: 0 log 0 counts as 0."] = np.nan
        compare(got, want, f"the information in {p.tolist()}", mistakes)
    return "The divergence and the three entropies give the same number."


def exercise_2(function: Any) -> str:
    rng = np.random.default_rng(0)
    p_xy = rng.dirichlet(np.ones(10)).reshape(5, 2)
    largest = 0.0
    for r in rng.dirichlet([0.2] * 3, (200, 5)):
        got, want = call(function, p_xy, r), r.T @ p_xy
        mistakes = {
            "Your table is transposed: codes go in the rows.": want.T,
            "That is p(y | z). The joint table sums to 1 as a whole.": want / want.sum(1, keepdims=True),
            "That makes z and y independent. Multiply first, then sum over x.": np.outer(
                want.sum(1), want.sum(0)
            ),
        }
        compare(got, want, "p(z, y)", mistakes)
        table = as_array(got)
        largest = max(largest, float(information_plane(table / table.sum(), np.eye(3))[1]))
    ceiling = information_plane(p_xy, np.eye(5))[1]
    return (
        f"In a random world with I(x; y) = {ceiling:.3f}, the best of 200 encoders kept {largest:.3f} bits."
    )


def exercise_3(price: Any) -> str:
    boat = np.array([0.02, 0.25, 0.70, 0.95])
    p_xy = np.column_stack([1 - boat, boat]) / 4
    cost, value = information_plane(p_xy, np.eye(4)[[[0, 1, 2, 3], [0, 0, 1, 1]]])
    want = (value[0] - value[1]) / (cost[0] - cost[1])
    mistakes = {
        "That is upside down: a price is value gained per bit of cost.": 1 / want,
        "The sign is wrong: subtract in the same order above and below.": -want,
        'That is where "by the sea?" ties with "nothing". Compare it with "the place".': value[1] / cost[1],
        'That is where "the place" ties with "nothing". Use the differences.': value[0] / cost[0],
    }
    compare(price, want, "the price", mistakes, tolerance=1e-3)
    return f"The second bit of the place is worth only {want:.3f} bits of label."


def exercise_4(function: Any) -> str:
    def label(place: int, light: int, wind: int) -> bool:
        answer = as_array(call(function, place, light, wind), "the label")
        require(answer.shape == () and answer in (0, 1), "The label must be True or False (or 1 or 0).")
        return bool(answer)

    world = Discrete().add("place", [0.25] * 4).add("light", [0.5] * 2).add("wind", [0.5] * 2)
    world = world.add("y", label, given="place light wind")
    for view, variables in ("picture", "place light"), ("sound", "place wind"):
        told = world.information(variables, "y")
        require(told == 0, f"The {view} alone gives {told:.2f} bits about your label; it should give none.")
    require(world.entropy("y") > 0.999, "Your label never changes, so there is nothing to learn about it.")
    return "Each view gives 0 bits, and the two together give 1."
