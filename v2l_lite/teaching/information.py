"""Exact information quantities in worlds small enough to write down.

A world is built one named variable at a time. Wherever a name is expected, several names separated by
spaces stand for those variables taken together.
"""

from collections.abc import Callable, Iterable, Mapping
from string import ascii_letters
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr, rel_entr, softmax

__all__ = ["Discrete", "LinearGaussian", "bottleneck", "information_plane"]


class _World:
    names: tuple[str, ...] = ()

    def entropy(self, a: str, given: str = "") -> float:
        """H(a | given) = H(a, given) - H(given)"""
        return self._joint_entropy(f"{a} {given}") - self._joint_entropy(given)

    def information(self, a: str, b: str, given: str = "") -> float:
        """I(a; b | given) = H(a | given) - H(a | b, given)"""
        drop = self.entropy(a, given) - self.entropy(a, f"{b} {given}")
        return 0.0 if abs(drop) < 1e-12 else drop  # rounding would print as -0.000

    def _joint_entropy(self, names: str) -> float:
        raise NotImplementedError

    def _axes(self, names: str) -> list[int]:
        for name in names.split():
            if name not in self.names:
                raise ValueError(f"There is no variable {name!r}; this world has {list(self.names)}.")
        return [self.names.index(name) for name in dict.fromkeys(names.split())]

    def _with(self, name: str) -> Self:
        if name in self.names or name.split() != [name]:
            raise ValueError(f"{name!r} cannot name a new variable: it must be one word, and not yet in use.")
        world = type(self)()
        world.names = (*self.names, name)
        return world


class Discrete(_World):
    """Variables with values 0, 1, 2, ..., held as one table of probabilities. Results are in bits.

    >>> coins = Discrete().add("a", [0.5, 0.5]).add("b", [0.5, 0.5])
    >>> coins = coins.add("c", lambda a, b: a != b, given="a b")
    >>> coins.information("a", "c"), coins.information("a", "c", given="b")
    (0.0, 1.0)
    """

    _p = np.ones(())

    def add(self, name: str, rule: ArrayLike | Callable[..., Any], given: str = "") -> "Discrete":
        """A new world with one more variable, which depends on the others only through `given`.

        `rule` is the table p(name | given), with the new variable on its last axis, or a function of the
        given values, whose distinct results are numbered in sorted order.
        """
        parents = self._axes(given)
        shape = tuple(self._p.shape[axis] for axis in parents)
        if callable(rule):
            results = [rule(*values) for values in np.ndindex(shape)]
            outcomes = sorted(set(results))
            rule = np.reshape([[result == each for each in outcomes] for result in results], (*shape, -1))
        table = _distributions(rule, f"The table for {name!r}", axis=-1)
        if table.shape[:-1] != shape:
            raise ValueError(
                f"The table for {name!r} has shape {table.shape}; expected {shape} and one more axis."
            )
        world, old, new = self._with(name), range(self._p.ndim), self._p.ndim
        world._p = np.einsum(
            f"{_letters(old)},{_letters([*parents, new])}->{_letters([*old, new])}", self._p, table
        )
        return world

    def table(self, names: str) -> np.ndarray:
        """The joint probabilities of these variables, one axis each, with all others summed out."""
        return np.einsum(f"{_letters(range(self._p.ndim))}->{_letters(self._axes(names))}", self._p).copy()

    def _joint_entropy(self, names: str) -> float:
        return float(_bits(self.table(names), axis=None))


class LinearGaussian(_World):
    """Real variables with mean 0, each a weighted sum of earlier ones plus noise. Results are in nats.

    >>> channel = LinearGaussian().add("x").add("z", {"x": 1}, noise=0.25)
    >>> round(channel.information("x", "z"), 3)  # ln(1 + 1 / 0.25) / 2
    0.805
    """

    _loadings = np.zeros((0, 0))  # row i: variable i as a sum of independent standard normals

    def add(
        self, name: str, weights: Mapping[str, float] | None = None, noise: float = 1.0
    ) -> "LinearGaussian":
        """A new world with `name` = sum of weight * variable, plus fresh noise of variance `noise`."""
        if not noise > 0:
            raise ValueError(f"noise is {noise}; it must be positive, or the information would be infinite.")
        world, weights = self._with(name), weights or {}
        world._loadings = np.pad(self._loadings, (0, 1))
        world._loadings[-1, :-1] = list(weights.values()) @ self._loadings[self._axes(" ".join(weights))]
        world._loadings[-1, -1] = np.sqrt(noise)
        return world

    def covariance(self, names: str) -> np.ndarray:
        rows = self._loadings[self._axes(names)]
        return rows @ rows.T

    def _joint_entropy(self, names: str) -> float:
        return float(np.linalg.slogdet(2 * np.pi * np.e * self.covariance(names))[1] / 2)


def information_plane(p_xy: ArrayLike, encoders: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """I(x; z) and I(z; y) in bits, for a table p(x, y) and encoders r(z | x) of shape (..., x, z)."""
    p_xy, encoders = _distributions(p_xy, "p(x, y)", axis=None), _distributions(encoders, "r(z | x)", axis=-1)

    def information(p: np.ndarray) -> np.ndarray:
        return (_bits(p.sum(-1), -1) + _bits(p.sum(-2), -1) - _bits(p, (-2, -1))).clip(min=0)

    return information(p_xy.sum(1)[:, None] * encoders), information(encoders.mT @ p_xy)


def bottleneck(p_xy: ArrayLike, betas: ArrayLike, steps: int = 2000) -> np.ndarray:
    """For each beta, an encoder r(z | x) that maximises I(z; y) - beta * I(x; z). -> (betas, x, z)

    Every step improves the objective. The problem is not convex, so an optimum may be only a local one.
    """
    p_xy, betas = _distributions(p_xy, "p(x, y)", axis=None), np.reshape(betas, (-1, 1, 1))
    if p_xy.ndim != 2 or not p_xy.sum(1).all() or not (betas > 0).all():
        raise ValueError("Expected a two-way table in which every x can occur, and positive betas.")
    n, p_x = len(p_xy), p_xy.sum(1)
    y_given_x = p_xy / p_x[:, None]
    encoders = np.tile(0.99 * np.eye(n) + 0.01 / n, (len(betas), 1, 1))  # begin by keeping nearly all
    for _ in range(steps):
        p_z = (p_x @ encoders)[:, None]  # (betas, 1, z)
        y_given_z = encoders.mT @ p_xy / p_z.mT
        mismatch = rel_entr(y_given_x[:, None], y_given_z[:, None]).sum(-1)  # KL, (betas, x, z)
        encoders = softmax(np.log(p_z) - mismatch / betas, axis=-1).clip(min=1e-100)  # no p(z) reaches 0
    return encoders


def _letters(axes: Iterable[int]) -> str:
    return "".join(ascii_letters[axis] for axis in axes)


def _bits(p: np.ndarray, axis: int | tuple[int, int] | None) -> np.ndarray:
    return entr(p).sum(axis) / np.log(2)


def _distributions(values: ArrayLike, what: str, axis: int | None) -> np.ndarray:
    p = np.atleast_1d(np.asarray(values, dtype=float))
    if (p < 0).any() or not np.allclose(p.sum(axis), 1):
        raise ValueError(f"{what} must be non-negative and sum to 1{' along its last axis' if axis else ''}.")
    return p
