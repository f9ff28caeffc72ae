import numpy as np
import pytest
import torch

from v2l_lite.teaching import check, exercises
from v2l_lite.teaching.exercises._checking import Wrong, call, compare, unpack


def doubling(function):
    x = np.array([1.0, 3.0])
    compare(call(function, x), 2 * x, mistakes={"That is the square.": x**2})
    return "Well doubled."


def not_written(x):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda x: x + x, "passed. Well doubled."),
        (lambda x: [2, 6], "passed."),
        (lambda x: 2 * torch.tensor(x, requires_grad=True), "passed."),
        (lambda x: np.multiply(x, 2, out=x), "passed."),
        (..., "not attempted yet."),
        (lambda x: ..., "not attempted yet."),
        (lambda x: (..., ...), "not attempted yet."),
        (not_written, "not attempted yet."),
        (lambda x: None, "`return` missing"),
        (np.array([2, 6]), "without calling it"),
        (lambda x: x[5], "Your code raised IndexError"),
        (lambda x: "2, 6", "got a str"),
        (lambda x: [[1], [1, 2]], "got a list"),
        (lambda x: 2 * x[None], "Expected shape (2,) for the result, but got shape (1, 2)"),
        (lambda x: x * np.nan, "NaN"),
        (lambda x: x * x, "not right yet. That is the square."),
        (lambda x: x + 1, "Expected 6 for the result at index [1], but got 4."),
    ],
)
def test_verdicts(answer, message, monkeypatch, capsys):
    monkeypatch.setattr(exercises, "_checker", lambda name: doubling)
    check("04.1", answer)
    assert message in capsys.readouterr().out


def test_an_answer_that_trips_the_checker_does_not_raise(monkeypatch, capsys):
    monkeypatch.setattr(exercises, "_checker", lambda name: lambda answer: answer.mean)
    check("04.1", 3)
    assert "could not be checked" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["99.1", "02.99", 2.1, "", None])
def test_an_unknown_exercise(name, capsys):
    check(name, 1)
    assert "no such exercise" in capsys.readouterr().out


def test_unpack():
    assert unpack([1, 2], "mean", "var") == (1, 2)
    with pytest.raises(Wrong, match=r"\(mean, var\)"):
        unpack(np.zeros(2), "mean", "var")
