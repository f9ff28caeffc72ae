"""Exercises that check themselves. The checker of exercise "04.1" is `exercise_1` in `_lesson04.py`."""

import importlib
import importlib.util
import re
from collections.abc import Callable
from typing import Any

from ._checking import NotAttempted, Wrong, is_blank

__all__ = ["check"]


def check(exercise: str, *answers: Any) -> None:
    """Print whether the answer to an exercise is right and, if not, why. Never raises, so Run All goes on."""
    print(f"Exercise {exercise}: {_verdict(exercise, answers)}")


def _checker(exercise: str) -> Callable[..., str | None] | None:
    name = re.fullmatch(r"(\d\d)\.(\d+)", str(exercise))
    if not name or not importlib.util.find_spec(module := f"{__name__}._lesson{name[1]}"):
        return None
    return getattr(importlib.import_module(module), f"exercise_{name[2]}", None)


def _verdict(exercise: str, answers: tuple[Any, ...]) -> str:
    try:
        checker = _checker(exercise)
        if checker is None:
            return 'there is no such exercise. Names look like "04.1", in quotes.'
        if not answers or any(is_blank(answer) for answer in answers):
            raise NotAttempted
        return f"passed. {checker(*answers) or ''}".rstrip()
    except NotAttempted:
        return "not attempted yet."
    except Wrong as mistake:
        return f"not right yet. {mistake}"
    except Exception as error:
        return (
            f"could not be checked. Is your answer of the kind asked for? ({type(error).__name__}: {error})"
        )
