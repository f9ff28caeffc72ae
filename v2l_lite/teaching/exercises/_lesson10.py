"""Checks for lesson 10, your own data."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from ...data.dataset import Dataset
from ._checking import as_array, call, compare, require, unpack


def exercise_1(function: Any) -> str:
    table = pd.DataFrame(
        {
            "id": ["B1", "B2", "B3"],
            "lab_glucose": [4.9, np.nan, 11.2],
            "lab_iron": [15.0, np.nan, 8.5],
            "height": [165, 178, 171],
            "weight": [58, 80, 92],
            "insulin_given": [0, 0, 20],
            "has_diabetes": ["no", "no", "yes"],
            "has_anaemia": ["no", None, "yes"],
        }
    )
    with warnings.catch_warnings(action="ignore"):  # leaving a column unused is right here
        data = call(function, table.copy())
    require(isinstance(data, Dataset), "Return what v2l.load gives: a Dataset.")
    used = [column for columns in data.views.columns.values() for column in columns]
    require("insulin_given" not in used, "Insulin follows the diagnosis, so it leaks the label.")
    require(sorted(data.view_names) == ["blood", "body"], 'Name the two views "blood" and "body".')
    for view, want in {"blood": ["lab_glucose", "lab_iron"], "body": ["height", "weight"]}.items():
        got = data.views.columns.get(view, [])
        require(sorted(got) == want, f"The view {view!r} should have the columns {want}, but has {got}.")
    require(sorted(data.label_names) == ["has_anaemia", "has_diabetes"], "The labels are the has_ columns.")
    require(len(data) == 3, "Keep every patient, even one with gaps.")
    require(np.isnan(data.labels).any() and not data.views.mask.all(), "Leave the gaps as they are.")
    return "In the checker's table, one patient has no blood test: a missing view, not a lost row."


def exercise_2(function: Any) -> str:
    groups = np.array(["b", "a", "c", "a", "d", "b", "c", "a"])
    rest, test = unpack(call(function, groups, ["a", "d"]), "rest", "test")
    require(np.asarray(test).dtype != bool, "Return row numbers, not a mask: see np.flatnonzero.")
    held, others = [1, 3, 4, 7], [0, 2, 5, 6]
    mistakes = {
        "The order is (rest, test).": others,
        "Every row of a test group goes to the test, not only its first.": [1, 4],
    }
    compare(np.sort(as_array(test)), held, "the test rows", mistakes)
    mistakes = {"The test rows must not be in `rest` as well.": list(range(len(groups)))}
    compare(np.sort(as_array(rest)), others, "the other rows", mistakes)
    return "No group is on both sides."


def exercise_3(function: Any) -> str:
    p = np.array([0.05, 0.15, 0.16, 0.17, 0.18, 0.25, 0.35, 0.36, 0.37, 0.45, 0.46, 0.7, 0.9])
    y = np.array([0, 0, 0, 0, 0, 1, np.nan, np.nan, np.nan, 0, 0, 1, 1])
    candidates = [0.1, 0.2, 0.5, 0.8]
    mistakes = {"Weigh each miss by miss_cost, and do not count an unknown label as a false alarm.": 0.5}
    mistakes["Return the threshold itself, not its cost or its position."] = 2
    compare(call(function, p, y, 4, candidates), 0.2, "the threshold when a miss costs 4", mistakes)
    compare(call(function, p, y, 1, candidates), 0.5, "the threshold when a miss costs 1")
    return "The dearer a miss, the lower the threshold."
