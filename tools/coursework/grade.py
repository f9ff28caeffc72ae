"""A folder of submissions in, one row each out."""

import csv
import json
import zipfile
from pathlib import Path, PurePath

import nbformat

from .masters import Assignment, read_master
from .running import Result, run_notebook


def grade(master: Path, folder: Path, out: Path, timeout: float) -> None:
    log = out.with_name(f"{out.stem}-feedback.txt")
    if not timeout > 0:
        raise ValueError(f"The timeout is {timeout:g}; expected a positive number of seconds.")
    if not folder.is_dir():
        raise OSError(f"{folder} is not a folder.")
    if out.exists():
        raise OSError(f"{out} exists, and may hold your marks. Move it, or name another file with --out.")
    files = [path for path in folder.rglob("*") if path.is_file() and not _litter(path.relative_to(folder))]
    if not files:
        raise ValueError(f"There are no files in {folder}.")
    assignment = read_master(master)
    written = [f"{name} (of {points:g})" for name, points in assignment.written.items()]

    out.parent.mkdir(parents=True, exist_ok=True)
    # Excel needs the byte-order mark to read names as UTF-8.
    with (
        out.open("w", encoding="utf-8-sig", errors="replace", newline="") as table,
        log.open("w", encoding="utf-8", errors="replace") as feedback,
    ):
        columns = ["submission", "status", "code", "out of", *assignment.code, *written, "reason"]
        writer = csv.DictWriter(table, columns, quoting=csv.QUOTE_NONNUMERIC, extrasaction="ignore")
        writer.writeheader()
        for path in sorted(files):
            name, result = as_text(path.relative_to(folder)), _grade_file(assignment, path, timeout)
            row = {"submission": name, "status": result.status, "reason": result.reason, **result.scores}
            if result.scores:  # else the marks stay empty: a 0 would be taken for a grade
                row |= {"code": sum(result.scores.values()), "out of": result.possible}
            writer.writerow(row)
            table.flush()  # an interrupted run keeps the rows that it has
            score = f", {row['code']:g} of {result.possible:g}" if result.scores else ""
            print(f"{name!r}: {result.status}{score}", flush=True)
            feedback.write(f"===== {name}: {result.status}{score}\n{result.failures or result.reason}\n\n")
    print(f"Wrote {out} and {log}")


def as_text(path: PurePath) -> str:
    """The path, with ./ before one that a spreadsheet might take for a formula, a number or a date."""
    name = path.as_posix()
    return name if name[0].isalpha() and path.suffix.lower() in (".ipynb", ".zip") else f"./{name}"


def read_submission(path: Path, assignment_name: str) -> nbformat.NotebookNode:
    """A notebook, whatever its file is called, or the only notebook in a zip file."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            names = [x for x in archive.namelist() if x.endswith(".ipynb") and not _litter(PurePath(x))]
            if len(names) != 1:
                raise ValueError(f"the zip file holds {len(names)} notebooks, not one")
            content = archive.read(names[0])
    else:
        content = path.read_bytes()
    try:
        found = json.loads(content)
        cells = [
            {
                "cell_type": cell["cell_type"],
                "source": "".join(cell["source"]),
                "metadata": {"tags": list(cell.get("metadata", {}).get("tags", []))},
            }
            for cell in found["cells"]
        ]
        name = found.get("metadata", {}).get("otter", {}).get("assignment_name")
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ValueError("it is not a notebook, or it is damaged" if content else "it is empty") from error
    if name not in (None, assignment_name):
        raise ValueError(f"it is a copy of {name}, not of {assignment_name}")
    return nbformat.from_dict({"cells": cells})


def _grade_file(assignment: Assignment, path: Path, timeout: float) -> Result:
    try:
        notebook = read_submission(path, assignment.name)
    except Exception as error:  # whatever is wrong with one file, the others must be graded
        return Result("not graded", f"Cannot use this file: {error}.")
    return run_notebook(assignment, notebook, timeout)


def _litter(path: PurePath) -> bool:
    """What Jupyter and file managers leave in a folder."""
    known = {".ipynb_checkpoints", "__MACOSX", ".DS_Store", ".OTTER_LOG", ".git", "Thumbs.db", "desktop.ini"}
    return any(part in known or part.startswith("._") for part in path.parts)
