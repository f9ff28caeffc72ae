"""What Otter makes of one master: the student's copy, the solutions and the autograder."""

import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import nbformat
import yaml
from otter import assign

ROOT = Path(__file__).resolve().parents[2]
ASSIGNMENTS = ROOT / "notebooks" / "assignments"
MASTERS = ASSIGNMENTS / "masters"
_MARKER = re.compile(r"#\s*((BEGIN|END)\s+(SOLUTION|TESTS)|SOLUTION\b|HIDDEN\s*$)", re.MULTILINE)


@dataclass(frozen=True)
class Assignment:
    name: str
    student: str  # the notebooks, as the text of their files
    solutions: str
    autograder: bytes  # a zip file
    code: list[str]  # the questions' names
    written: dict[str, float]  # and points


def find_masters(names: list[str]) -> list[Path]:
    """The masters with these numbers or names; all of them if there is none."""
    masters, found = sorted(MASTERS.glob("*.ipynb")), []
    for name in names:
        matches = [path for path in masters if Path(name).stem in (path.stem, *path.stem.split("_", 1))]
        if len(matches) != 1:
            raise ValueError(f"{name!r} must name one of {', '.join(path.stem for path in masters)}.")
        found += matches
    return found or masters


def read_master(path: Path) -> Assignment:
    """Run `otter assign` on a copy of the master. This runs none of its cells."""
    master = nbformat.read(path, as_version=4)
    raw = [cell for cell in master.cells if cell.cell_type == "raw"]
    if not raw or not raw[0].source.startswith("# ASSIGNMENT CONFIG"):
        raise ValueError(f"{path.name} must begin with a raw cell '# ASSIGNMENT CONFIG'.")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        try:
            config = yaml.safe_load(raw[0].source) | {"name": path.stem} | _grading_environment(folder)
            raw[0].source = f"# ASSIGNMENT CONFIG\n{yaml.safe_dump(config)}"
            nbformat.write(master, folder / path.name)
            assign.main(str(folder / path.name), str(folder / "out"), no_pdfs=True, no_run_tests=True)
        except Exception as error:  # Otter reports a malformed master with many kinds of exception
            raise ValueError(f"Otter cannot build {path.name}: {error}") from error
        student, solutions = (_tidy(folder / "out" / kind / path.name) for kind in ("student", "autograder"))
        autograder = next((folder / "out" / "autograder").glob("*.zip")).read_bytes()

    # Otter strips solutions only between its raw cells, and passes any others on without a word.
    for cell in student.cells:
        if _MARKER.search(cell.source) or "**Rubric.**" in cell.source or "**Model answer" in cell.source:
            raise ValueError(
                f"{path.name} would show students a solution or a hidden test. Put this cell between raw "
                f"cells '# BEGIN SOLUTION' and '# END SOLUTION' (or TESTS):\n{cell.source[:200]}"
            )
    questions = [yaml.safe_load(cell.source) for cell in raw if cell.source.startswith("# BEGIN QUESTION")]
    return Assignment(
        path.stem,
        nbformat.writes(student) + "\n",
        nbformat.writes(solutions) + "\n",
        autograder,
        code=[each["name"] for each in questions if not each.get("manual")],
        written={each["name"]: each.get("points", 0) for each in questions if each.get("manual")},
    )


def copy_package(folder: Path) -> None:
    shutil.copytree(
        ROOT / "v2l_lite", folder / "v2l_lite", ignore=shutil.ignore_patterns("__pycache__", ".*")
    )


def _grading_environment(folder: Path) -> dict[str, object]:
    """The package is on no index, so its source travels in the zip, and Otter puts it beside a submission."""
    copy_package(folder)
    environment = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
    packages = [each for each in environment["dependencies"] if isinstance(each, str)]  # Otter pins itself
    (folder / "environment.yml").write_text(yaml.safe_dump(environment | {"dependencies": packages}))
    python = next(each for each in packages if each.startswith("python=")).removeprefix("python=")
    return {"environment": "environment.yml", "autograder_files": ["v2l_lite"], "python_version": python}


def _tidy(path: Path) -> nbformat.NotebookNode:
    """The same master must give the same file, and links must work from the student's folder."""
    notebook = nbformat.read(path, as_version=4)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number:02}"
        cell.source = cell.source.replace("import otter\ngrader", "import otter\n\ngrader")
        if cell.cell_type == "markdown":
            cell.source = cell.source.replace("](../../", "](../")
    return notebook
