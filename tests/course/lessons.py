"""Where the lessons are, and how their exercises are laid out.

An exercise is a code cell (the stub) whose last statement is `check("04.1", ...)`, followed by a Markdown
cell with a folded Hint and a folded Solution. The solution is the first Python fence after its summary.
"""

import re
import runpy
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
NOTEBOOKS = HERE.parents[1] / "notebooks"


@dataclass
class Exercise:
    name: str
    stub: str
    call: str
    solution: str


def exercises(notebook):
    found = []
    for cell, following in zip(notebook.cells, [*notebook.cells[1:], None], strict=True):
        call = cell.cell_type == "code" and re.search(r'^check\(\s*"(\d\d\.\d+)".*', cell.source, re.M | re.S)
        if call:
            folded = following.source if following else ""
            pattern = r"<summary>Hint</summary>.*<summary>Solution</summary>.*?```python\n(.*?)```"
            solution = re.search(pattern, folded, re.S)
            assert solution, f"Exercise {call[1]} needs a folded Hint and Solution in the next cell."
            found.append(Exercise(call[1], cell.source[: call.start()], call[0], solution[1]))
    return found


def wrong_answers(name):
    """The (code, fragment of the expected advice) pairs for one exercise."""
    path = HERE / "wrong_answers" / f"{name[:2]}.py"
    return runpy.run_path(str(path))["WRONG"].get(name, []) if path.exists() else []
