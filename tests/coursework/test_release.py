"""What students get: up to date, and without a solution or a hidden test."""

import io
import os
import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest

from tools.coursework import export, masters
from tools.coursework.__main__ import main
from tools.coursework.masters import ASSIGNMENTS, MASTERS, ROOT

NAMES = [path.stem for path in masters.find_masters([])]


def secrets(name, longer_than=40):
    """Read without Otter: the longer lines of solutions and rubrics, and the hidden tests' names."""
    found, public, inside = set(), "", False
    for cell in nbformat.read(MASTERS / f"{name}.ipynb", 4).cells:
        if cell.cell_type == "raw":
            inside = cell.source == "# BEGIN SOLUTION"
        elif cell.source.startswith("# HIDDEN"):
            found.add(re.search(r"def (\w+)", cell.source)[1])
        elif inside:
            blocks = re.findall(r"# BEGIN SOLUTION\n(.*?)# END SOLUTION", cell.source, re.DOTALL)
            text = cell.source if cell.cell_type == "markdown" else "\n".join(blocks)
            found |= {line.strip() for line in text.splitlines() if len(line.strip()) > longer_than}
        else:
            public += cell.source
    return {line for line in found if line not in public}


def text_of(path):
    if path.suffix != ".ipynb":
        return path.read_text(encoding="utf-8", errors="replace")
    notebook = nbformat.read(path, 4)
    return "\n".join([*(cell.source for cell in notebook.cells), str(notebook.metadata)])


def test_there_is_one_student_copy_per_master():
    assert sorted(path.stem for path in ASSIGNMENTS.glob("*.ipynb")) == NAMES and len(NAMES) >= 4


@pytest.mark.parametrize("name", NAMES)
def test_the_student_copy_is_up_to_date(assignments, name):
    stored = (ASSIGNMENTS / f"{name}.ipynb").read_text(encoding="utf-8")
    assert stored == assignments[name].student, "Run: python -m tools.coursework build"


@pytest.mark.parametrize("name", NAMES)
def test_the_student_copy_holds_no_secret(name):
    path, lines = ASSIGNMENTS / f"{name}.ipynb", secrets(name)
    text = text_of(path)
    assert len(lines) > 25 and not [line for line in lines if line in text]
    assert "hidden=True" not in text and not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells)


@pytest.mark.parametrize("name", NAMES)
def test_an_assignment_has_all_its_parts(assignments, name):
    each, text = assignments[name], text_of(ASSIGNMENTS / f"{name}.ipynb")
    for words in "You will be able to", "Builds on", "Binder keeps nothing", "File > Download":
        assert words in text
    points = [int(x) for x in re.findall(r"_Points:_ (\d+)", text)]
    assert len(points) == len(each.code) + len(each.written) and sum(points) == 100
    assert f"of which {100 - sum(each.written.values())} are for code" in text
    assert each.solutions.count("**Rubric.**") == len(each.written) > 0
    with zipfile.ZipFile(io.BytesIO(each.autograder)) as archive:
        for question in each.code:
            tests = archive.read(f"tests/{question}.py").decode()
            assert "hidden=True" in tests and "hidden=False" in tests
        assert "pytorch-cpu" in archive.read("environment.yml").decode()
        assert {"files/v2l_lite/estimator.py", "files/v2l_lite/data/bundled/digits.npz"} <= set(
            archive.namelist()
        )


@pytest.mark.parametrize("name", NAMES)
def test_links_to_the_lessons_resolve(name):
    for folder in ASSIGNMENTS, MASTERS:
        links = re.findall(r"\]\((\.\./.*?)\)", text_of(folder / f"{name}.ipynb"))
        assert links and not [link for link in links if not (folder / link).exists()]


@pytest.mark.parametrize(
    ("dropped", "added", "complaint"),
    [
        ("# (BEGIN|END) SOLUTION", "", "would show"),
        ("nothing", "# HIDDEN\nassert answer == 42", "would show"),
        ("# END", "", "cannot build"),
    ],
)
def test_a_master_with_misplaced_raw_cells_is_refused(tmp_path, dropped, added, complaint):
    master = nbformat.read(MASTERS / f"{NAMES[0]}.ipynb", 4)
    master.cells = [x for x in master.cells if not (x.cell_type == "raw" and re.match(dropped, x.source))]
    master.cells.append(nbformat.v4.new_code_cell(added))
    nbformat.write(master, tmp_path / "broken.ipynb")
    with pytest.raises(ValueError, match=complaint):
        masters.read_master(tmp_path / "broken.ipynb")


def test_the_export_holds_the_course_and_no_secret(tmp_path):
    main(["export", str(tmp_path)])
    files = {path.relative_to(tmp_path).as_posix(): path for path in tmp_path.rglob("*") if path.is_file()}
    lessons = [f"notebooks/{path.name}" for path in ROOT.glob("notebooks/[0-9]*.ipynb")]
    notebooks = lessons + [f"notebooks/assignments/{name}.ipynb" for name in NAMES]
    assert {name for name in files if name.endswith(".ipynb")} == set(notebooks)
    assert {"binder/environment.yml", "pyproject.toml", "v2l_lite/__init__.py", "docs/data.md"} <= set(files)
    assert all(os.access(files[f"binder/{name}"], os.X_OK) for name in ("postBuild", "start"))
    assert not [name for name in files if re.search(r"masters|^tests/|coursework|\.git/|\.zip$", name)]
    assert all(f"]({name})" in text_of(files["README.md"]) for name in notebooks)

    everything = "\n".join(text_of(path) for path in files.values() if path.suffix != ".npz")
    # A shorter line of code may be an idiom that the package uses too.
    assert not [line for name in NAMES for line in secrets(name, 60) if line in everything]
    for path in files.values():
        if path.suffix in (".md", ".ipynb"):
            for link in re.findall(r"\]\(([\w./-]+\.(?:md|ipynb|png|svg))[)#]", text_of(path)):
                assert (path.parent / link).exists(), f"{path.name} links to {link}"


def test_the_export_follows_a_private_master_and_releases_only_that(tmp_path):
    private = tmp_path / f"{NAMES[1]}.ipynb"
    private.write_text(
        (MASTERS / private.name).read_text("utf-8").replace("Builds on", "Due on Friday."), "utf-8"
    )
    export.export([private], tmp_path / "course")
    (released,) = (tmp_path / "course/notebooks/assignments").iterdir()
    assert "Due on Friday." in text_of(released)
    lessons = "".join(text_of(path) for path in tmp_path.glob("course/notebooks/*.ipynb"))
    assert (
        f"{NAMES[3]}.ipynb)" not in lessons and "teaching.md)" not in lessons and "docs/data.md)" in lessons
    )


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("export full", "not an empty folder"),
        ("export new 9", "must name one of"),
        ("grade 1 absent", "not a folder"),
        ("grade 1 empty", "no files"),
        ("grade 1 full --out full/marks.csv", "may hold your marks"),
        ("grade 1 full --timeout 0", "positive"),
    ],
)
def test_the_command_names_a_fault_and_changes_nothing(tmp_path, monkeypatch, arguments, complaint):
    monkeypatch.chdir(tmp_path)
    for name in "full", "empty":
        (tmp_path / name).mkdir()
    (tmp_path / "full/marks.csv").write_text("mine")
    with pytest.raises(SystemExit, match=complaint):
        main(arguments.split())
    assert len(list(tmp_path.rglob("*"))) == 3 and (tmp_path / "full/marks.csv").read_text() == "mine"


@pytest.mark.slow
def test_the_export_installs_as_binder_would(tmp_path):
    course, site = tmp_path / "course", tmp_path / "site"
    subprocess.run([sys.executable, "-m", "tools.coursework", "export", course, "1"], cwd=ROOT, check=True)
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, course], check=True
    )
    shutil.rmtree(course)
    probe = "import v2l_lite.teaching; print(v2l_lite.__file__, len(v2l_lite.load('digits')))"
    printed = subprocess.check_output([sys.executable, "-c", probe], cwd=site, text=True)
    assert str(site) in printed and "2000" in printed
