"""Run notebooks from a fresh kernel, on one thread, and store their cleaned outputs.

python tools/refresh_notebooks.py           # all of them
python tools/refresh_notebooks.py 02 07     # those whose names start so, or paths
"""

import argparse
import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
WIDGET = "application/vnd.jupyter.widget-view+json"
WIDGET_NOTE = "(An interactive figure appears here when you run the notebook.)"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
# Run last in the kernel. The peak is `peak_wset` on Windows; `ru_maxrss` is in bytes on macOS, else in kB.
MEASURE = """
import sys, time, psutil
peak = getattr(psutil.Process().memory_info(), "peak_wset", None)
if peak is None:
    import resource
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(f"{time.process_time():.1f} CPU seconds, {peak / 2**20:.0f} MB at the peak", end="")
"""


def clean(notebook):
    """Drop what differs from run to run, and the widgets' state, which GitHub cannot show."""
    notebook.metadata = nbformat.from_dict(METADATA)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number:02}"
        cell.metadata = {key: value for key, value in cell.metadata.items() if key == "tags"}
        for output in cell.get("outputs", []):
            if WIDGET in output.get("data", {}):
                is_explorer = output.data["text/plain"].startswith("Explorer(")
                output.data = {"text/plain": WIDGET_NOTE} if is_explorer else {}  # else a progress bar
        if "outputs" in cell:
            cell.outputs = [output for output in cell.outputs if output.get("data") != {}]


def refresh(path):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(MEASURE))
    environment = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
    environment |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    client = NotebookClient(notebook, kernel_name="python3", coalesce_streams=True, startup_timeout=180)
    client.execute(cwd=path.parent, env=environment)
    cost = notebook.cells.pop().outputs[-1].text
    clean(notebook)
    nbformat.write(notebook, path)
    return f"{cost}, {path.stat().st_size / 1000:.0f} kB stored"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=["[0-9][0-9]_"])
    paths = []
    for name in parser.parse_args().names:
        found = [Path(name)] if Path(name).is_file() else sorted(NOTEBOOKS.glob(f"{Path(name).stem}*.ipynb"))
        if not found:
            parser.error(f"no notebook matches {name!r}")
        paths += found
    failed = False
    for path in paths:
        try:
            print(f"{path.stem}: {refresh(path)}", flush=True)
        except CellExecutionError as error:
            print(f"{path.stem}: failed, and left as it was.\n{error}", file=sys.stderr)
            failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
