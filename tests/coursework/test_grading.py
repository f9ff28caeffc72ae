"""The build and grade commands, on whole notebooks."""

import csv
import json
import zipfile
from pathlib import PurePath

import nbformat
import psutil
import pytest

from tools.coursework.__main__ import main
from tools.coursework.build import build
from tools.coursework.grade import as_text
from tools.coursework.masters import ASSIGNMENTS, MASTERS, find_masters

NAMES = [path.stem for path in find_masters([])]
# Binder allows 2 GB. The peak is in bytes on macOS, else in kB.
WITHIN_MEMORY = """import resource, sys
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
assert peak * (1 if sys.platform == "darwin" else 1024) < 1.5e9"""


def grade(name, folder, *options):
    out = folder.parent / "grades.csv"
    main(["grade", name, str(folder), "--out", str(out), *options])
    with out.open(encoding="utf-8-sig", newline="") as file:
        return {row["submission"]: row for row in csv.DictReader(file)}


def notebook(*sources, **metadata):
    return nbformat.writes(
        nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)], metadata=metadata)
    )


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "submissions").mkdir()
    return tmp_path / "submissions"


@pytest.mark.parametrize(
    "name", ["=1+1.ipynb", "+1.ipynb", "-1.zip", "@a.ipynb", "\t=1", "007", "1e5", "TRUE", "Mar.1"]
)
def test_a_name_that_a_spreadsheet_would_interpret_becomes_a_path(name):
    assert as_text(PurePath(name)) == f"./{name}"


def test_files_that_cannot_be_graded_each_get_a_row(folder):
    files = {
        "essay.pdf": "%PDF-1.4",
        "empty.ipynb": "",
        "cut short.ipynb": notebook("1")[:50],
        "list.ipynb": "[1]",
        "odd cells.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": 3}]}),
        'Zoë, "Z"/other.ipynb': notebook("1", otter={"assignment_name": NAMES[1]}),
        "007": "notes",
        ".ipynb_checkpoints/old.ipynb": notebook("1"),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    with zipfile.ZipFile(folder / "two.zip", "w") as archive:
        for name in "a.ipynb", "b.ipynb":
            archive.writestr(name, notebook("1"))
    rows = grade("1", folder)
    reasons = dict.fromkeys(
        ["./essay.pdf", "./007", "cut short.ipynb", "list.ipynb", "odd cells.ipynb"], "not a notebook"
    )
    reasons |= {"empty.ipynb": "empty", 'Zoë, "Z"/other.ipynb': NAMES[1], "two.zip": "2 notebooks"}
    assert rows.keys() == reasons.keys()
    for name, row in rows.items():
        assert (row["status"], row["code"]) == ("not graded", "") and reasons[name] in row["reason"]


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_solutions_score_full_marks_and_an_untouched_copy_none(assignments, folder, name):
    build([MASTERS / f"{name}.ipynb"], folder.parent / "out", check=False, students=folder)
    assert (folder / f"{name}.ipynb").read_bytes() == (ASSIGNMENTS / f"{name}.ipynb").read_bytes()
    solutions = nbformat.read(folder.parent / "out" / f"{name}-solutions.ipynb", 4)
    for cell in solutions.cells:
        cell.metadata.pop("tags", None)  # run the cells that grading skips, too
    solutions.cells.append(nbformat.v4.new_code_cell(WITHIN_MEMORY))
    nbformat.write(solutions, folder / "solved.ipynb")

    rows, full = grade(name, folder), 100 - sum(assignments[name].written.values())
    solved, untouched = rows["solved.ipynb"], rows[f"./{name}.ipynb"]
    assert solved["status"] == "graded", solved["reason"]
    assert float(solved["code"]) == float(solved["out of"]) == full
    assert float(untouched["code"]) == 0 and float(untouched["out of"]) == full


@pytest.mark.slow
def test_crashes_are_reported_and_the_rest_is_graded(assignments, folder):
    cells = nbformat.reads(assignments[NAMES[0]].solutions, 4).cells
    first = next(cell.source for cell in cells if cell.source.startswith("def specific_information"))
    work = notebook(
        "import numpy as np\nfrom scipy.special import rel_entr",
        "1 / 0",
        first,
        kernelspec={"name": "mine", "display_name": "Mine"},
    )
    (folder / "a.ipynb").write_text(notebook("import os; os._exit(1)"))
    with zipfile.ZipFile(folder / "b.zip", "w") as archive:
        archive.writestr("work/renamed (1).ipynb", work)
    dead, partial = grade("1", folder).values()
    assert (dead["status"], dead["code"]) == ("crashed", "") and "kernel died" in dead["reason"]
    assert partial["status"] == "graded with errors" and "cell 2: ZeroDivisionError" in partial["reason"]
    assert float(partial["code"]) == float(partial["q1"]) == 7 and float(partial["q2"]) == 0
    assert "q2 results" in (folder.parent / "grades-feedback.txt").read_text(encoding="utf-8")


@pytest.mark.slow
def test_an_endless_loop_is_ended_with_its_children(folder):
    record = folder.parent / "processes"
    loop = f"""import os, pathlib, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], start_new_session=True)
pathlib.Path({str(record)!r}).write_text(f"{{os.getpid()}} {{child.pid}}")
while True:
    time.sleep(0.1)"""
    (folder / "a.ipynb").write_text(notebook(loop))
    (folder / "b.txt").write_text("the next in line")
    looping, following = grade("1", folder, "--timeout", "60").values()
    assert (looping["status"], looping["code"]) == ("timed out", "") and "60 seconds" in looping["reason"]
    assert following["status"] == "not graded"
    started = {int(pid) for pid in record.read_text().split()}
    left = [each for each in psutil.process_iter() if each.pid in started]
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(left, timeout=5)[1])


@pytest.mark.slow
def test_build_refuses_a_solution_that_fails_its_tests(tmp_path):
    master = nbformat.read(MASTERS / f"{NAMES[0]}.ipynb", 4)
    end = next(i for i, cell in enumerate(master.cells) if cell.source == "# END QUESTION")
    master.cells = master.cells[: end + 1]
    for cell in master.cells:
        cell.source = cell.source.replace(" / np.log(2)", "").replace(
            "from v2l_lite.teaching import setup", "setup = int"
        )
    nbformat.write(master, tmp_path / "nats.ipynb")
    with pytest.raises(ValueError, match="(?s)solutions of nats fail.*q1"):
        build([tmp_path / "nats.ipynb"], tmp_path / "out", students=tmp_path / "out")
    assert not list((tmp_path / "out").iterdir())
