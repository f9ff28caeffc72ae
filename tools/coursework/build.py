"""Write what is handed out, and what the instructor keeps."""

from pathlib import Path

import nbformat

from .masters import ASSIGNMENTS, Assignment, read_master
from .running import run_notebook


def build(masters: list[Path], out: Path, check: bool = True, students: Path = ASSIGNMENTS) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for master in masters:
        assignment = read_master(master)
        name, note = assignment.name, "not checked"
        if check:
            note = f"the solutions score all {_check_solutions(assignment):g} points for code"
        (students / f"{name}.ipynb").write_bytes(assignment.student.encode())
        (out / f"{name}-solutions.ipynb").write_bytes(assignment.solutions.encode())
        (out / f"{name}-autograder.zip").write_bytes(assignment.autograder)
        print(f"{name}: {note}", flush=True)
    print(f"Student copies are in {students}\nSolutions and autograders are in {out}")


def _check_solutions(assignment: Assignment) -> float:
    solutions = nbformat.reads(assignment.solutions, as_version=4)
    for cell in solutions.cells:
        cell.metadata.pop("tags", None)  # run the cells that grading skips, too
    result = run_notebook(assignment, solutions, timeout=1800)
    if result.status != "graded" or result.failures:
        raise ValueError(f"The solutions of {assignment.name} fail. {result.reason}\n{result.failures}")
    return sum(result.scores.values())
