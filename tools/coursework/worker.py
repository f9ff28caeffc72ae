"""`otter run` on one notebook, as a script. Reads autograder.zip here, and writes result.json."""

import json
import sys
from pathlib import Path

from nbclient.exceptions import DeadKernelError
from otter import run


def result_of(notebook: str) -> dict[str, object]:
    try:
        results = run.main(notebook, autograder="autograder.zip", output_dir=None, no_logo=True)
    except DeadKernelError:
        return {"status": "crashed", "reason": "The kernel died: the code ended it, or ran out of memory."}
    errors = [
        f"cell {cell.metadata.get('position', 'of the tests')}: {output.ename}: {output.evalue}"
        for cell in results.notebook.cells
        for output in cell.get("outputs", [])
        if output.output_type == "error"
    ]
    reason = f"{len(errors)} cell(s) failed, first {' '.join(errors[0].split())[:200]}" if errors else ""
    if results.has_catastrophic_failure():
        return {"status": "crashed", "reason": f"The tests could not be run. {reason}"}
    tests = results.results.values()
    return {
        "status": "graded with errors" if errors else "graded",
        "reason": reason,
        "scores": {test.name: test.score for test in tests},
        "possible": results.possible,
        "failures": "\n\n".join([*errors, *(test.summary() for test in tests if not test.passed_all)]),
    }


if __name__ == "__main__":
    destination = Path("result.json").resolve()
    destination.write_text(json.dumps(result_of(sys.argv[1])), encoding="utf-8")
