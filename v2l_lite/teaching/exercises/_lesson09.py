"""Checks for lesson 09, what matters."""

from typing import Any

import numpy as np
from scipy import stats

from ._checking import call, compare, require, unpack


def exercise_1(function: Any) -> str:
    def ends(a: np.ndarray, b: np.ndarray) -> tuple[Any, ...]:
        return unpack(call(function, a, b), "low", "high")

    a, b = np.array([0.40, 0.55, 0.70, 0.45]), np.array([0.46, 0.57, 0.79, 0.48])
    want = np.array(stats.ttest_rel(b, a).confidence_interval())
    mean, half = want.mean(), want - want.mean()
    t = stats.t.ppf(0.975, 3)
    mistakes = {
        "The sign is wrong: the difference is b - a.": -want[::-1],
        "Return the low end first.": want[::-1],
        "That is one standard error each way. Multiply it by Student's t.": mean + half / t,
        "With few seeds 1.96 is too small. Use Student's t.": mean + half / t * 1.96,
        "Use the sample standard deviation: ddof=1.": mean + half * np.sqrt(3 / 4),
        "Divide the standard deviation by the square root of the number of seeds.": mean + 2 * half,
    }
    for advice, quantile, freedom in (
        ("Student's t has one degree of freedom fewer than there are seeds.", 0.975, 4),
        ("A 95% interval leaves 2.5% on each side: use the quantile 0.975.", 0.95, 3),
    ):
        mistakes[advice] = mean + half / t * stats.t.ppf(quantile, freedom)
    unpaired = np.hypot(stats.sem(a), stats.sem(b)) * np.array([-t, t])
    mistakes["That ignores the pairing. Subtract seed by seed, then take the spread."] = mean + unpaired
    compare(ends(a, b), want, "the interval", mistakes)

    crashed = ends(np.append(a, [np.nan, 0.9]), np.append(b, [0.1, np.nan]))
    mistakes = {
        "Leave out every seed in which either score is NaN.": np.full(2, np.nan),
        "Count only the seeds that are left.": mean + half / t * stats.t.ppf(0.975, 5) * np.sqrt(4 / 6),
    }
    compare(crashed, want, "the interval after two crashes", mistakes)

    fewer = stats.ttest_rel(b[:3], a[:3]).confidence_interval()
    compare(ends(a[:3], b[:3]), fewer, "the interval from three seeds")
    return "To halve a standard error takes four times the seeds. Pairing often does it for nothing."


def exercise_2(function: Any) -> str:
    for k, level in ((26, 0.95), (3, 0.8)):
        mistakes = {
            "That is the chance of no false alarm at all.": level**k,
            "That is the expected number of false alarms, which can exceed 1.": k * (1 - level),
            "That is the chance that every interval is a false alarm.": (1 - level) ** k,
        }
        compare(call(function, k, level), stats.binom.sf(0, k, 1 - level), "the chance", mistakes)
    return "With 26 intervals, a false alarm is more likely than not."


def exercise_3(function: Any) -> str:
    cases = [
        (0.02, 0.04, 0.01, "switch", "The whole interval is above the margin."),
        (-0.03, -0.01, 0.01, "stay", "The whole interval is below the margin."),
        (0.002, 0.006, 0.01, "stay", "This win is real, but too small: compare with the margin, not 0."),
        (-0.004, 0.004, 0.01, "stay", "This tie is narrow enough to rule out a gain worth having."),
        (0.005, 0.03, 0.01, "more seeds", "The interval covers the margin: use its ends, not its middle."),
        (-0.02, 0.03, 0.01, "more seeds", "This tie is wide enough to hide a gain worth having."),
        (0.02, 0.04, 0.05, "stay", "Use the margin that you are given."),
    ]
    for low, high, margin, want, reason in cases:
        got = call(function, low, high, margin)
        require(
            isinstance(got, str) and got == want,
            f"For ({low}, {high}) and a margin of {margin}, expected {want!r} but got {got!r}. {reason}",
        )
    return "Choose the margin before you see the results."
