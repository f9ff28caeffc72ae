"""Run one notebook through its autograder, in a process that can be stopped."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
import psutil

from .masters import Assignment

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


@dataclass
class Result:
    status: str
    reason: str = ""
    scores: dict[str, float] = field(default_factory=dict)
    possible: float | None = None
    failures: str = ""  # what the failed tests said, hidden ones included


def run_notebook(assignment: Assignment, notebook: nbformat.NotebookNode, timeout: float) -> Result:
    # Only the code is taken: the student's kernel may not exist here, and their tests are not ours.
    cells = [
        nbformat.v4.new_code_cell(cell.source, metadata={"position": position})
        for position, cell in enumerate(notebook.cells, 1)
        if cell.cell_type == "code" and "otter_ignore" not in cell.get("metadata", {}).get("tags", [])
    ]
    metadata = {"kernelspec": _KERNEL, "otter": {"assignment_name": assignment.name}}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder, name = Path(temporary), f"{assignment.name}.ipynb"
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), folder / name)
        (folder / "autograder.zip").write_bytes(assignment.autograder)
        # With TMPDIR here, a run that is stopped leaves no files behind.
        environment = os.environ | {"TMPDIR": temporary, "JUPYTER_PREFER_ENV_PATH": "1", "MPLBACKEND": "Agg"}
        environment |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
        command = [sys.executable, str(Path(__file__).with_name("worker.py")), name]
        with (folder / "log").open("wb") as log:
            worker = subprocess.Popen(
                command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        if not _wait_and_stop(worker, timeout):
            return Result("timed out", f"Still running after {timeout:g} seconds.")
        if not (folder / "result.json").exists():
            said = (folder / "log").read_text(errors="replace").strip().splitlines()[-1:]
            return Result("crashed", f"The run ended with status {worker.returncode}. {''.join(said)[:200]}")
        return Result(**json.loads((folder / "result.json").read_text(encoding="utf-8")))


def _wait_and_stop(worker: subprocess.Popen[bytes], timeout: float) -> bool:
    """Did the worker finish in time? Either way, it and its descendants are ended.

    A kernel has a session of its own, so killing a process group would miss it. Descendants are noted as
    they appear, because they cannot be found once their parent has gone.
    """
    family, deadline = {psutil.Process(worker.pid)}, time.monotonic() + timeout

    def note_descendants() -> None:
        for process in list(family):
            with contextlib.suppress(psutil.Error):
                family.update(process.children(recursive=True))

    try:
        while worker.poll() is None and time.monotonic() < deadline:
            note_descendants()
            time.sleep(0.5)
        return worker.poll() is not None
    finally:
        note_descendants()
        for process in family:
            with contextlib.suppress(psutil.Error):
                process.kill()
        worker.wait()
