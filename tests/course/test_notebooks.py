"""The notebooks as they are stored, which is how a reader on GitHub meets them."""

import re
from urllib.parse import unquote

import nbformat
import pytest
from course.lessons import NOTEBOOKS, exercises

LITTER = {
    "a warning": r"Warning:",
    "a local path": r"(?<![\w.])/(home|tmp|work|Users|usr|opt|var)/|\b[A-Z]:\\Users",
    "a progress bar": r"\r|\d%\||it/s",
    "an object's repr": r" at 0x|^<Axes|^Text\(",
}
PATHS = sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))
every_notebook = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
every_lesson = pytest.mark.parametrize(
    "path", [path for path in PATHS if not path.name.startswith("00")], ids=lambda path: path.stem
)


def read(path):
    return nbformat.read(path, as_version=4)


def cells(path, kind):
    return [cell for cell in read(path).cells if cell.cell_type == kind]


def outputs(path):
    return [output for cell in cells(path, "code") for output in cell.outputs]


def prose(path):
    return re.sub(r"```.*?```", "", "\n\n".join(cell.source for cell in cells(path, "markdown")), flags=re.S)


def test_the_course_is_complete():
    assert [path.name[:2] for path in PATHS] == [f"{number:02}" for number in range(11)]


@every_notebook
def test_was_run_once_from_top_to_bottom(path):
    nbformat.validate(read(path))
    counts = [cell.execution_count for cell in cells(path, "code")]
    assert counts == list(range(1, len(counts) + 1)), "run tools/refresh_notebooks.py"
    assert outputs(path)


@every_notebook
def test_outputs_are_clean(path):
    assert "widgets" not in read(path).metadata
    assert path.stat().st_size < 1_500_000
    for output in outputs(path):
        assert output.output_type != "error" and output.get("name") != "stderr", output
        data = {
            kind: value for kind, value in output.get("data", {}).items() if not kind.startswith("image/")
        }
        assert not any("widget" in kind for kind in data)
        text = "\n".join([output.get("text", ""), *map(str, data.values())])
        for kind, pattern in LITTER.items():
            assert not re.search(pattern, text, re.M), f"{kind} in {text[:300]!r}"


@every_notebook
def test_relative_links_resolve(path):
    targets = re.findall(
        r"\]\((?!https?:|#)([^)#\s]+)[^)]*\)", re.sub(r"\$\$.*?\$\$|\$.*?\$", "", prose(path), flags=re.S)
    )
    assert [target for target in targets if not (path.parent / unquote(target)).exists()] == []


@every_lesson
def test_is_a_full_lesson(path):
    names = [exercise.name for exercise in exercises(read(path))]
    assert len(names) >= 3
    assert names == [f"{path.name[:2]}.{number + 1}" for number in range(len(names))]
    assert sum("image/png" in output.get("data", {}) for output in outputs(path)) >= 4
    assert any("explore(" in cell.source for cell in cells(path, "code"))
    assert (
        len(re.findall(r"[A-Za-z][\w'-]*", re.sub(r"\$\$.*?\$\$|\$.*?\$", "", prose(path), flags=re.S)))
        >= 1500
    )


@every_lesson
def test_the_source_that_a_lesson_shows_is_current(path):
    package = "".join(
        file.read_text(encoding="utf-8") for file in (NOTEBOOKS.parent / "v2l_lite").rglob("*.py")
    )
    package = "".join(package.split())
    for cell in cells(path, "code"):
        for output in cell.outputs if "show_source(" in cell.source else ():
            shown = re.sub(
                r"^(````.*|# v2l_lite.*)$", "", output.get("data", {}).get("text/markdown", ""), flags=re.M
            )
            for block in shown.split("\n\n\n"):
                assert "".join(block.split()) in package, "The code has changed: run `make notebooks`."
