from itertools import product

import numpy as np
import pytest
from scipy import optimize, stats

from v2l_lite.teaching.information import Discrete, LinearGaussian, bottleneck, information_plane

BOAT = np.array([0.02, 0.25, 0.7, 0.95])  # the label of lesson 02, by place


def coin(p):
    return stats.entropy([p, 1 - p], base=2, axis=0)


def test_discrete_quantities_match_their_defining_sums():
    rng = np.random.default_rng(0)
    p_a, p_b, p_c = rng.dirichlet([1] * 2), rng.dirichlet([1] * 3, 2), rng.dirichlet([1] * 4, (3, 2))
    world = Discrete().add("a", p_a).add("b", p_b, given="a").add("c", p_c, given="b a")
    p, information = np.zeros((2, 3, 4)), 0
    for a, b, c in np.ndindex(p.shape):
        p[a, b, c] = p_a[a] * p_b[a, b] * p_c[b, a, c]
    for a, b, c in np.ndindex(p.shape):
        information += p[a, b, c] * np.log2(
            p[a, b, c] * p[..., c].sum() / p[a, :, c].sum() / p[:, b, c].sum()
        )
    assert world.table("c a") == pytest.approx(p.sum(1).T)
    assert world.entropy("a b c") == pytest.approx(stats.entropy(p.ravel(), base=2))
    assert world.information("a", "b", given="c") == pytest.approx(information)
    assert world.information("a", "a") == pytest.approx(stats.entropy(p_a, base=2))
    assert information_plane(p.sum(0), np.eye(3))[1] == pytest.approx(world.information("b", "c"))
    assert information_plane(p.sum(1), p_b)[0] == pytest.approx(world.information("a", "b"))


def test_a_function_makes_a_variable_and_leaves_the_old_world_alone():
    coins = Discrete().add("a", [0.5, 0.5]).add("b", [0.5, 0.5])
    assert coins.add("sum", lambda a, b: a + b, given="a b").table("sum") == pytest.approx([0.25, 0.5, 0.25])
    xor = coins.add("c", lambda a, b: a != b, given="a b")
    assert (xor.information("a", "c"), xor.information("a", "c", given="b")) == pytest.approx((0, 1))
    assert coins.names == ("a", "b")


def test_gaussian_quantities_match_partial_correlations():
    world = LinearGaussian().add("a", noise=2).add("b", {"a": 0.5}).add("c", {"b": -1, "a": 2}, noise=0.3)
    mix = np.linalg.inv([[1, 0, 0], [-0.5, 1, 0], [-2, 1, 1]])
    covariance = mix @ np.diag([2, 1, 0.3]) @ mix.T
    precision = np.linalg.inv(covariance)
    partial = precision[0, 1] ** 2 / precision[0, 0] / precision[1, 1]
    assert world.covariance("a b c") == pytest.approx(covariance)
    assert world.entropy("a b c") == pytest.approx(stats.multivariate_normal(cov=covariance).entropy())
    assert world.information("a", "b", given="c") == pytest.approx(-np.log(1 - partial) / 2)


def test_bottleneck_matches_the_closed_form_for_a_noisy_bit():
    """Mrs Gerber's lemma: the best encoder flips the bit with some probability."""
    p_xy, betas = np.array([[0.45, 0.05], [0.05, 0.45]]), np.array([0.05, 0.2, 0.4, 0.6, 0.8])
    flip = np.linspace(0, 0.5, 200_001)[:, None]
    best = (1 - coin(0.1 + 0.8 * flip) - betas * (1 - coin(flip))).max(0)
    cost, value = information_plane(p_xy, bottleneck(p_xy, betas))
    assert value - betas * cost == pytest.approx(best, abs=1e-6)


def test_the_curve_of_lesson_02_is_the_global_optimum():
    """A linear programme, which has no local optima, chooses the best mixture of posteriors p(place | z)."""
    grid = np.array([(*k, 40 - sum(k)) for k in product(range(41), repeat=3) if sum(k) <= 40]) / 40
    costs, values = 2 - stats.entropy(grid, base=2, axis=1), coin(BOAT.mean()) - coin(grid @ BOAT)
    p_xy = np.repeat(np.c_[1 - BOAT, BOAT], 2, axis=0) / 8
    betas = np.geomspace(0.01, 0.8, 12)
    for beta, cost, value in zip(betas, *information_plane(p_xy, bottleneck(p_xy, betas)), strict=True):
        on_grid = -optimize.linprog(beta * costs - values, A_eq=grid.T, b_eq=[0.25] * 4).fun
        assert -1e-5 < value - beta * cost - on_grid < 2e-3


def test_bottleneck_copes_with_a_certain_label():
    p_xy = np.array([[0.25, 0], [0.25, 0], [0, 0.5]])
    assert np.ravel(information_plane(p_xy, bottleneck(p_xy, 0.001))) == pytest.approx([1, 1])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda world: world.entropy("b"), "no variable 'b'"),
        (lambda world: world.add("a", [1]), "not yet in use"),
        (lambda world: world.add("b", [0.5, 0.6]), "sum to 1"),
        (lambda world: world.add("b", [0.5, 0.5], given="a"), "shape"),
        (lambda world: LinearGaussian().add("x", noise=0), "positive"),
        (lambda world: bottleneck(np.eye(2) / 2, 0), "positive betas"),
    ],
)
def test_bad_input(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake(Discrete().add("a", [0.5, 0.5]))
